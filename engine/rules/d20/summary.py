"""A d20 sheet, laid out for reading."""

from engine.fight.actions import Row
from engine.fight.ruleset import Gauge, Summary
from engine.rules.d20.dying import is_dying
from engine.rules.d20.status import Arm, Fighter
from engine.rules.d20.wielding import Wielding, usual_mode
from engine.scenario.wording import sentence, signed


def summary_of(fighter: Fighter) -> Summary:
    sheet, status = fighter.sheet, fighter.status
    figures = (
        ("AC", str(sheet.ac)),
        ("Speed", f"{sheet.speed:g}"),
        ("Phy", signed(sheet.physique)),
        ("Agi", signed(sheet.agility)),
        ("Per", signed(sheet.perception)),
        ("Int", signed(sheet.intelligence)),
    )
    weapons = tuple(
        _weapon_row(fighter, arm) for arm in status.arms if not arm.is_unarmed or arm.name == status.in_hand
    )
    defences = (
        (
            "Death saves",
            f"{status.saves_made} made, {status.saves_failed} failed" if is_dying(fighter) else "",
        ),
        ("Damage Reduction", str(sheet.dr)),
        ("Resistant", ", ".join(sheet.resistant)),
        ("Vulnerable", ", ".join(sheet.vulnerable)),
    )
    sections = (("Weapons", weapons), ("Defences", tuple(row for row in defences if row[1])))
    health = Gauge("Hit points", status.hp / sheet.hp, f"{status.hp} of {sheet.hp}")
    return Summary((health,), figures, tuple(section for section in sections if section[1]))


def _weapon_row(fighter: Fighter, arm: Arm) -> Row:
    damage = Wielding(fighter, arm, usual_mode(arm, is_adjacent=False)).damage
    rounds = f"{arm.rounds}/{arm.weapon.ammo}" if arm.weapon.is_gun else f"×{arm.rounds}"
    parts = (str(damage), "" if arm.rounds is None else rounds, arm.fault)
    name = sentence(arm.name) + (
        " (in hand)" if arm.name == fighter.status.in_hand and not arm.is_unarmed else ""
    )
    return name, " · ".join(part for part in parts if part)
