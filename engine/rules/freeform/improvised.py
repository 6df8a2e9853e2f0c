"""A creature made up on the spot."""

from typing import Any

from engine.rules import api
from engine.rules.common.improvised import dice_field, range_field, whole_field

FIELDS = (
    whole_field("defence", "Defence", 12, 9999),
    dice_field("attack", "Attack", "1d20+3"),
    dice_field("damage", "Damage", "1d6+1"),
    range_field("cells"),
)


def sheet_with(numbers: api.Arguments) -> dict[str, Any]:
    """An attack with no dice is a bonus to a d20."""
    roll = numbers["attack"] if numbers["attack"].handfuls else api.parse_formula("1d20") + numbers["attack"]
    weapon = {
        "roll": str(roll),
        "damage": str(numbers["damage"]),
        "range_cells": numbers.get("range") or None,
    }
    return {"defence": numbers["defence"], "weapons": [weapon]}
