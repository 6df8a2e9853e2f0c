"""A creature made up on the spot. Each dice pool is shared between the two ratings that make it."""

from typing import Any

from engine.fight.state.commands import Arguments, Parameter
from engine.rules.common.improvised import range_field, whole_field

FIELDS = (
    whole_field("defence", "Defence dice", 6, 99),
    whole_field("armour", "Armour", 6, 99),
    whole_field("attack", "Attack dice", 8, 99, least=1),
    Parameter("damage", "text", "Damage", optional=True, if_absent="7P"),
    range_field("m"),
)
_RANGE_BANDS_IN_TENTHS = (1, 3, 6, 10)


def sheet_with(numbers: Arguments) -> dict[str, Any]:
    """The weapon's Accuracy is the whole pool, and a bare number is Physical damage."""
    defence, attack, damage = numbers["defence"], numbers["attack"], numbers["damage"].strip()
    weapon = {"name": "attack", "accuracy": attack, "damage": damage + "P" * damage.isdecimal()}
    if farthest := numbers.get("range"):
        weapon |= {"kind": "gun", "ranges": [farthest * tenths / 10 for tenths in _RANGE_BANDS_IN_TENTHS]}
    return {
        "reaction": defence - defence // 2,
        "intuition": defence // 2,
        "armour": numbers["armour"],
        "agility": attack // 2,
        "skills": {"firearms" if farthest else "melee": attack - attack // 2},
        "weapons": [weapon],
    }
