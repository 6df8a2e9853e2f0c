"""A d20 sheet, laid out for reading, and what other sides can tell of it."""

from typing import ClassVar

from engine.fight.state.estimator import Rounding
from engine.fight.state.learned import Facts
from engine.fight.state.rules_protocol import Rules
from engine.fight.state.summary import Row, Summary
from engine.rules.common.inventory import Item
from engine.rules.common.summary import (
    CommonEstimator,
    ability_rows,
    flight_figure,
    hit_point_gauge,
    joined,
    make_summary,
    weapon_rows,
)
from engine.rules.d20.action_costs import attacks_left
from engine.rules.d20.damage import is_dying, reduction_of
from engine.rules.d20.equipment import Gear
from engine.rules.d20.inventory import gear_items, weapons_of
from engine.rules.d20.sheet import Sheet
from engine.rules.d20.status import CarriedWeapon, Fighter
from engine.rules.d20.wielding import Wielding, best_rate, usual_mode
from engine.scenario.wording import sentence, signed


def summary_of(rules: Rules, token: Fighter) -> Summary:
    sheet, status = token.sheet, token.status
    figures = {
        "AC": sheet.armour_class,
        "Speed": f"{sheet.speed:g}",
        **flight_figure(token),
        "Phy": signed(sheet.physique),
        "Agi": signed(sheet.agility),
        "Per": signed(sheet.perception),
        "Int": signed(sheet.intelligence),
    }
    weapons = list(weapon_rows(token, weapons_of(token), _weapon_row))
    if left := attacks_left(token, best_rate(token)):
        weapons.append(("Attacks left", str(left)))
    death_saves = f"{status.saves_made} made, {status.saves_failed} failed"
    defences = (
        ("Death saves", death_saves if is_dying(token) else ""),
        ("Reduction", reduction_of(token).in_words),
        ("Resistant", ", ".join(sheet.resistances)),
        ("Vulnerable", ", ".join(sheet.vulnerable)),
    )
    sections = {
        "Weapons": weapons,
        "Defences": (row for row in defences if row[1]),
        "Gear": map(_gear_row, gear_items(token)),
        "Abilities": ability_rows(rules, token),
    }
    return make_summary((hit_point_gauge(token),), figures, sections)


def _weapon_row(token: Fighter, weapon: CarriedWeapon) -> Row:
    spec, damage = weapon.spec, Wielding(token, weapon, usual_mode(weapon)).damages[0]
    rounds = f"{weapon.rounds}/{spec.ammo}" if spec.reloads else f"×{weapon.rounds}"
    parts = (
        str(damage) if spec.damage.formula else spec.leaves,
        "" if weapon.rounds is None else rounds,
        weapon.fault,
        "poisoned" if weapon.coating else "",
        "corroded" if weapon.corrosion else "",
    )
    return " + ".join([weapon.name, *(part.name for part in spec.modifications)]), joined(*parts)


def _gear_row(item: Item[Gear]) -> Row:
    return sentence(item.name), f"{'stowed · ' * item.is_stowed}×{item.spec.count}"


class D20Estimator(CommonEstimator):
    unknown: ClassVar = {"ac": 12}
    typical: ClassVar = {"base": "rail guard", "hp": 16}
    labels: ClassVar = {"ac": "Armour Class", "hp": "Full hit points", "dr": "Reduction"}

    def rough(self, sheet: Sheet, rounded: Rounding) -> Facts:
        statistics = {key: rounded(getattr(sheet, key), 3) for key in ("physique", "agility", "intelligence")}
        return {"ac": rounded(sheet.armour_class, 4), "speed": rounded(int(sheet.speed), 10), **statistics}

    def in_plain_sight(self, token: Fighter) -> Facts:
        return {"seats": token.sheet.seats} if token.size > 1 else {}

    def with_evident_status(self, stand_in: Fighter, token: Fighter) -> Fighter:
        return stand_in.with_status(is_harvested=token.status.is_harvested)
