"""A creature made up on the spot, from its two target numbers, its armour and its damage."""

from typing import Any

from engine.fight.state.commands import Arguments
from engine.rules.common.improvised import dice_field, range_field, whole_field

FIELDS = (
    whole_field("defence", "Evade", 40, 999),
    whole_field("armour", "Armour", 1, 99),
    whole_field("attack", "Combat", 55, 999),
    dice_field("damage", "Damage", "1d8"),
    range_field("m"),
)


def sheet_with(numbers: Arguments) -> dict[str, Any]:
    weapon: dict[str, Any] = {"name": "attack", "damage": str(numbers["damage"])}
    if farthest := numbers.get("range"):
        weapon["ranges"] = [farthest / 4, farthest / 2, farthest]
    skills = {"combat": numbers["attack"], "evade": numbers["defence"]}
    return {"skills": skills, "armour": numbers["armour"], "weapons": [weapon]}
