"""The odds of damage, for a victim that evades or hunkers down if it can, and then rolls Fortitude."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from engine.fight.actions.action import Forecast, Forecasts
from engine.fight.automation.odds import after_reductions, reroll_factor
from engine.fight.automation.passives import in_attack
from engine.fight.dice.odds import CACHED, Odds, added, certain, mixed
from engine.fight.dice.rolls import total
from engine.fight.state.events import Cause
from engine.fight.state.situation import Situation
from engine.rules.chronicle.attack_plan import AttackPlan
from engine.rules.chronicle.checks import plain_pool
from engine.rules.chronicle.damage import Damage, IncomingDamage, IncomingWounds, wounds_from, wounds_removed
from engine.rules.chronicle.defences import Evade, Fortitude, HunkerDown
from engine.rules.chronicle.status import Trooper
from engine.rules.common.forecasts import (
    automatic_reactions,
    extra_damage_odds,
    forecast_losses,
    if_countable,
    usual_reactions,
)
from engine.scenario.wording import listed

_REFLEXES, _FORTITUDE = (Evade(), HunkerDown()), Fortitude()


class _Defences(NamedTuple):
    reduction: Odds[int]
    resilience: int
    fortitude: Odds[int]
    vigour: int


def damage_odds(situation: Situation, roller: Trooper, damage: Damage) -> Odds[int]:
    """The odds of an attack's damage, with the roller's boosts."""
    rolled = added(plain_pool(situation, roller, "damage", damage.dice).odds, certain(total(damage.fixed)))
    return added(rolled, extra_damage_odds(roller))


@if_countable
def forecast_attack(situation: Situation, plan: AttackPlan) -> Forecasts:
    targets = list(zip(plan.aims, plan.checks, strict=True))
    factor = reroll_factor(situation, plan.cause, max((check.chance for check in plan.checks), default=0))
    if plan.declared.is_harmless:
        return tuple(Forecast(aim.target, check.chance * factor) for aim, check in targets)
    attacker, forecasts = in_attack(situation, situation.token(plan.attacker), plan.cause), []
    amount = damage_odds(situation, attacker, plan.damage)
    for aim, check in targets:
        incoming = IncomingDamage(aim.target, 0, plan.damage.is_evadable, aim.cover.level != "none")
        odds = check.chance * factor, check.critical_chance * factor
        forecasts.append(forecast_damage(situation, incoming, amount, *odds, attacker.sheet.rank, plan.cause))
    return tuple(forecasts)


def forecast_damage(
    situation: Situation,
    incoming: IncomingDamage,
    amount: Odds[int],
    hit: float,
    critical: float = 0,
    rank: int = 0,
    cause: Cause | None = None,
) -> Forecast:
    victim = situation.token(incoming.victim)
    reflex = next(iter(usual_reactions(situation, victim, _REFLEXES, incoming)), None)
    vigour = victim.status.vigour - (reflex.vigour if reflex else 0)
    spent = victim if vigour == victim.status.vigour else victim.with_status(vigour=vigour)
    is_up = not situation.rules.is_down(victim)
    fortitude = automatic_reactions(situation, spent, [_FORTITUDE] * is_up, IncomingWounds(victim.id, 1))
    defences = _Defences(
        reflex.odds(situation, victim) if reflex else certain(0),
        victim.sheet.resilience,
        _FORTITUDE.pool(situation, victim).odds if fortitude else certain(0),
        vigour,
    )
    wounds = after_reductions(situation, victim, _wound_odds(amount, defences, hit, critical, rank), cause)
    defence = listed([each.label for each in (reflex, *fortitude) if each])
    return replace(forecast_wounds(situation, victim, wounds), hit=hit, critical=critical, defence=defence)


def forecast_wounds(situation: Situation, victim: Trooper, wounds: Odds[int]) -> Forecast:
    most = victim.sheet.max_wounds
    losses = forecast_losses(wounds, most - victim.status.wounds, most, situation.rules.is_down(victim))
    return Forecast(victim.id, 1, 0, *losses)


@lru_cache(CACHED)
def _wound_odds(amount: Odds[int], defences: _Defences, hit: float, critical: float, rank: int) -> Odds[int]:
    reductions, resilience, fortitude, vigour = defences
    wounds = amount.combine(reductions, lambda dealt, reduction: wounds_from(dealt - reduction, resilience))
    plain = wounds.combine(
        fortitude, lambda count, successes: count - wounds_removed(count, successes, vigour)
    )
    return mixed((plain, hit - critical), (added(wounds, certain(rank)), critical), (certain(0), 1 - hit))
