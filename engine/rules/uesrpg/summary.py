"""A uesrpg sheet, laid out for reading, and what other sides can tell of it."""

from typing import ClassVar

from engine.fight.state.estimator import Rounding
from engine.fight.state.learned import Facts
from engine.fight.state.rules_protocol import Rules
from engine.fight.state.summary import Gauge, Row, Summary
from engine.rules.common.inventory import Item
from engine.rules.common.summary import (
    CommonEstimator,
    ability_rows,
    flight_figure,
    gauge,
    hit_point_gauge,
    joined,
    make_summary,
    weapon_rows,
)
from engine.rules.uesrpg.action_costs import ATTACKS_A_ROUND, ap_of
from engine.rules.uesrpg.actions.spells import lasting_effects
from engine.rules.uesrpg.conditions import STANCE
from engine.rules.uesrpg.equipment import LOCATIONS, Armour, Gear, Spell, in_words
from engine.rules.uesrpg.sheet import Sheet
from engine.rules.uesrpg.status import Fighter, WeaponState, shield_of, speed_of, wound_threshold
from engine.scenario.wording import counted, sentence


def summary_of(rules: Rules, token: Fighter) -> Summary:
    sheet, status = token.sheet, token.status
    attacks = counted(0 if token.has(STANCE) else ATTACKS_A_ROUND - status.attacks_made, "attack")
    ap = ap_of(token)
    points = Gauge("Action Points", ap / max(sheet.ap, 1), f"{ap} of {sheet.ap} · {attacks}", "other")
    figures = {
        "Str": sheet.strength,
        "End": sheet.endurance,
        "Agi": sheet.agility,
        "Wil": sheet.willpower,
        "Spd": f"{speed_of(token):g}",
        **flight_figure(token),
        "Sta": status.stamina,
    }
    magicka = [gauge("Magicka", status.magicka, sheet.magicka)] if sheet.spells else []
    skills = dict.fromkeys(("combat", "evade", *(spell.skill for spell in sheet.spells), *sheet.skills))
    sections = {
        "Weapons": weapon_rows(token, status.inventory.weapons, _weapon_row),
        "Spells": map(_spell_row, sheet.spells),
        "Skills": [(sentence(skill), str(sheet.target_number(skill))) for skill in skills],
        "Defences": _defence_rows(token),
        "Gear": map(_gear_row, status.inventory.gear),
        "Abilities": ability_rows(rules, token),
    }
    return make_summary((hit_point_gauge(token), points, *magicka), figures, sections)


def _weapon_row(token: Fighter, weapon: WeaponState) -> Row:
    spec = weapon.spec
    extent = "/".join(f"{bound:g}" for bound in spec.ranges or (spec.reach,))
    return weapon.name, joined(spec.damage, weapon.to_reload and "unloaded", f"{extent} m", *spec.qualities)


def _spell_row(spell: Spell) -> Row:
    amounts = (spell.is_attack and spell.damage, spell.healing and f"{spell.healing} HP")
    return sentence(spell.name), joined(spell.form, *amounts, *lasting_effects(spell), f"costs {spell.cost}")


def _gear_row(item: Item[Gear]) -> Row:
    gear = item.spec
    amounts = {"Block Rating": gear.block, "HP": gear.hp, "Stamina": gear.stamina, "magicka": gear.magicka}
    return sentence(item.name), joined(*(f"{what} {amount}" for what, amount in amounts.items() if amount))


def _defence_rows(token: Fighter) -> list[Row]:
    sheet, status = token.sheet, token.status
    ratings = {in_words(place): sheet.armour.at(place) for place in LOCATIONS}
    usual = max(ratings.values(), key=list(ratings.values()).count)
    for limb in ("arm", "leg"):
        if ratings[f"right {limb}"] == ratings[f"left {limb}"]:
            del ratings[f"left {limb}"]
            ratings[f"{limb}s"] = ratings.pop(f"right {limb}")
    exceptions = (f"{place} {rating}" for place, rating in ratings.items() if rating != usual)
    return [
        ("Armour", joined(str(usual), *exceptions, sheet.magic_armour and f"magic {sheet.magic_armour}")),
        ("Wound Threshold", str(wound_threshold(token))),
        *(
            (sentence(in_words(limb)), "lost" if limb in status.lost else "crippled")
            for limb in status.crippled
        ),
        *[("Eye or ear", "lost")] * ("head" in status.lost),
    ]


class UesrpgEstimator(CommonEstimator):
    unknown: ClassVar = {"weapons": [{"name": "weapon"}]}
    typical: ClassVar = {"base": "boar hunter", "weapons": ["arming sword", "yew bow"]}

    def rough(self, sheet: Sheet, rounded: Rounding) -> Facts:
        skills = {
            skill: rounded(sheet.target_number(skill), 20) for skill in ("combat", "evade", "athletics")
        }
        attributes = {key: rounded(getattr(sheet, key), 20) for key in ("strength", "endurance", "willpower")}
        return {
            **attributes,
            "skills": skills,
            "armour": Armour.model_validate(rounded(sheet.armour.body, 3)),
        }

    def shown_by_attacking(self, token: Fighter) -> Facts:
        shield = shield_of(token)
        return {**super().shown_by_attacking(token), **({"gear": (shield.spec,)} if shield else {})}

    def with_evident_status(self, stand_in: Fighter, token: Fighter) -> Fighter:
        status = token.status
        return stand_in.with_status(
            attacks_made=status.attacks_made, crippled=status.crippled, lost=status.lost
        )
