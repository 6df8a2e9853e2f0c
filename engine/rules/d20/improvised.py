"""A creature made up on the spot. Its stats are all 0, so its attack has just the numbers given."""

from typing import Any

from engine.fight.state.commands import Arguments
from engine.rules.common.improvised import dice_field, range_field, whole_field

FIELDS = (
    whole_field("defence", "AC", 12, 99),
    whole_field("attack", "To hit", 3, 99, least=-99),
    dice_field("damage", "Damage", "1d6+1"),
    range_field("ft"),
)


def sheet_with(numbers: Arguments) -> dict[str, Any]:
    weapon = {"name": "attack", "accuracy": numbers["attack"], "damage": str(numbers["damage"])}
    if numbers.get("range"):
        weapon |= {"kind": "bow", "range": numbers["range"]}
    return {"ac": numbers["defence"], "weapons": [weapon]}
