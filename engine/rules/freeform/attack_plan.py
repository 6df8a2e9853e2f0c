"""Working out an attack: its weapon, roll, range and odds."""

from dataclasses import dataclass

from engine.rules import api
from engine.rules.common.forecasts import attack_damage_odds, forecast_hit_points, if_countable
from engine.rules.common.targets import distance_beyond
from engine.rules.freeform.sheet import Weapon
from engine.rules.freeform.status import Figure


@dataclass(frozen=True, kw_only=True)
class AttackPlan(api.Plan):
    test: api.FormulaTest
    weapon: Weapon
    is_in_range: bool


def weapons_of(figure: Figure) -> dict[str, Weapon]:
    return {each.name: each for each in figure.sheet.weapons or (Weapon(),)}


def plan_attack(
    situation: api.Situation, actor: Figure, target: Figure, weapon: Weapon | None = None
) -> AttackPlan:
    length, cover, defence = situation.rules.length, situation.cover(actor, target), target.sheet.defence
    distance = situation.gap_with_height(situation.cells(actor), situation.cells(target))
    weapon = weapon or _best_weapon(actor, distance)
    cause = api.Cause(actor.id, target.id, weapon.name, not weapon.range_cells)
    actor, target = (api.in_attack(situation, each, cause) for each in (actor, target))
    test = api.FormulaTest.of(actor, "an attack", weapon.roll, "attack", against=target)
    word, limit = ("range", weapon.range_cells) if weapon.range_cells else ("reach", actor.status.reach)
    is_too_far = bool(distance_beyond(distance, limit))
    within = "beyond" if is_too_far else "within"
    rows = (
        *test.rows,
        *[("Defence", str(defence))] * (defence is not None),
        ("Distance", f"{length(distance)}, {within} a {word} of {length(limit)}"),
        ("Cover", cover.describe()),
        ("Damage", str(weapon.damage)),
    )
    is_in_range = cover.sees and not is_too_far
    return AttackPlan(
        title=f"{api.sentence_case(weapon.name)} → {target.name}",
        rows=rows,
        chance=test.chance_of(defence) if is_in_range and defence is not None else None,
        aims=(api.Aim(target.id, cover),),
        cause=cause,
        test=test,
        weapon=weapon,
        is_in_range=is_in_range,
    )


@if_countable
def forecast_attack(situation: api.Situation, plan: AttackPlan) -> tuple[api.Forecast, ...]:
    """Assume a plain hit whenever the roll meets the Defence, and always if the target has no Defence."""
    attacker, target = situation.token(plan.test.roller), situation.token(plan.aims[0].target)
    hit = 1 if target.sheet.defence is None else plan.chance
    if hit is None or not plan.is_in_range:
        return ()
    hit *= api.reroll_factor(situation, plan.cause, hit)
    damage = attack_damage_odds(api.in_attack(situation, attacker, plan.cause), plan.weapon.damage)
    on_hit = forecast_hit_points(
        situation, target, api.after_reductions(situation, target, damage, plan.cause)
    )
    return (api.Forecast(target.id, hit, 0, hit * on_hit.drop, hit * on_hit.damage, hit * on_hit.share),)


def _best_weapon(actor: Figure, distance: float) -> Weapon:
    """The first melee weapon if the target is in reach, or else the first in range, or else the longest."""

    def rank(weapon: Weapon) -> tuple[float, bool]:
        return distance_beyond(distance, weapon.range_cells or actor.status.reach), bool(weapon.range_cells)

    return min(weapons_of(actor).values(), key=rank)
