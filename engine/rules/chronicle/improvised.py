"""A creature made up on the spot. Its attack's pool is shared between the attribute and the skill."""

from typing import Any

from engine.fight.state.commands import Arguments
from engine.rules.common.improvised import range_field, whole_field

FIELDS = (
    whole_field("defence", "Defense", 1, 99),
    whole_field("armour", "Resilience", 5, 99),
    whole_field("attack", "Attack dice", 4, 50, least=1),
    whole_field("damage", "Damage", 6, 999),
    range_field("spaces"),
)


def sheet_with(numbers: Arguments) -> dict[str, Any]:
    dice, farthest = numbers["attack"], numbers.get("range")
    attribute, skill = ("technique", "small_arms") if farthest else ("grit", "melee")
    return {
        "defense": numbers["defence"],
        "resilience": numbers["armour"],
        attribute: dice - dice // 2,
        "skills": {skill: dice // 2},
        "weapons": [{"name": "attack", "skill": skill, "damage": numbers["damage"], "range": farthest or 1}],
    }
