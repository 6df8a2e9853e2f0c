"""A chronicle sheet, laid out for reading, and what other sides can tell of it."""

from typing import ClassVar

from engine.fight.dice.rolls import total
from engine.fight.state.estimator import Rounding
from engine.fight.state.learned import Facts
from engine.fight.state.rules_protocol import Rules
from engine.fight.state.summary import Gauge, Row, Summary
from engine.rules.chronicle.checks import dice_for, skill_name
from engine.rules.chronicle.conditions import speed_of
from engine.rules.chronicle.sheet import SKILLS, Sheet, Weapon
from engine.rules.chronicle.status import Trooper
from engine.rules.common.inventory import Item
from engine.rules.common.summary import (
    CommonEstimator,
    ability_rows,
    flight_figure,
    gauge,
    joined,
    make_summary,
    weapon_rows,
)


def health_of(token: Trooper) -> Gauge:
    wounds, most = token.status.wounds, token.sheet.max_wounds
    return Gauge("Wounds taken", 1 - wounds / most, f"{wounds} of {most}")


def summary_of(rules: Rules, token: Trooper) -> Summary:
    sheet, status, inventory = token.sheet, token.status, token.status.inventory
    vigour = [gauge("Vigour", status.vigour, sheet.vigour)] if sheet.vigour else []
    figures = {
        "Def": sheet.defense,
        "Res": sheet.resilience,
        "IDef": sheet.idef,
        "Speed": speed_of(token),
        **flight_figure(token),
        "Grit": sheet.grit,
        "Tech": sheet.technique,
    }
    worn = [item.spec for item in inventory.gear]
    pools = (f"{skill_name(skill)} {total(dice_for(token, skill, worn))}" for skill in sheet.skills)
    gear = (item.name + " (stowed)" * item.is_stowed for item in inventory.items if not item.is_weapon)
    weight = f" · {sheet.tons:g} tons" * bool(sheet.tons)
    training = (
        ("Rank", f"{sheet.rank} · Fortitude {sheet.fortitude}{weight}"),
        ("Dice", ", ".join(pools)),
        ("Gear", ", ".join(gear)),
        ("Segments", ", ".join(sheet.segments) if sheet.vehicle else ""),
    )
    weapons = weapon_rows(token, (item for item in inventory.items if item.is_weapon), _weapon_row)
    sections = {
        "Weapons": weapons,
        "Training": (row for row in training if row[1]),
        "Abilities": ability_rows(rules, token),
    }
    return make_summary((health_of(token), *vigour), figures, sections)


def _weapon_row(token: Trooper, item: Item[Weapon]) -> Row:
    weapon = item.spec
    reach = weapon.range > 1 and f"range {weapon.range:g}"
    return item.name, joined(f"{weapon.damage} + {weapon.dd} DD", reach, *weapon.traits)


class ChronicleEstimator(CommonEstimator):
    typical: ClassVar = {"base": "line trooper", "resilience": 5, "skills": dict.fromkeys(SKILLS, 2)}
    private: ClassVar = {"base": None, "wounds": 0}
    labels: ClassVar = {"idef": "IDef", "max_wounds": "Max wounds"}

    def rough(self, sheet: Sheet, rounded: Rounding) -> Facts:
        narrow = ("defense", "idef", "grit", "technique", "fortitude", "vigour")
        resisting = ("athletics", "resolve", "interfacing", "piloting")
        return {
            **{key: rounded(getattr(sheet, key), 2) for key in narrow},
            "resilience": rounded(sheet.resilience, 3),
            "tons": rounded(int(sheet.tons), 2),
            "skills": {skill: rounded(sheet.skill(skill), 2) for skill in resisting},
        }

    def in_plain_sight(self, token: Trooper) -> Facts:
        keys = ("vehicle", "seats", "enclosed", "segments") if token.sheet.vehicle else ()
        return {key: getattr(token.sheet, key) for key in keys}

    def with_evident_status(self, stand_in: Trooper, token: Trooper) -> Trooper:
        return stand_in.with_status(benefits=token.status.benefits)
