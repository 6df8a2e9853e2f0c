"""What an attack or a blast is likely to do, after defence and soak."""

from collections.abc import Iterable
from functools import lru_cache

from engine.fight.actions.action import Forecast, Forecasts
from engine.fight.automation.odds import after_reductions, reroll_for, with_reroll
from engine.fight.automation.passives import in_attack
from engine.fight.dice.odds import CACHED, Odds, added, certain
from engine.fight.state.events import Cause
from engine.fight.state.situation import Situation
from engine.rules.common.dice_pools import net_successes
from engine.rules.common.forecasts import extra_damage_odds, if_countable
from engine.rules.sr5.attack_plan import AttackPlan
from engine.rules.sr5.damage import Monitors, armour_against, becomes_stun, soak_pool
from engine.rules.sr5.defences import INTERRUPTS, Defending, with_interrupts
from engine.rules.sr5.equipment import Damage
from engine.rules.sr5.status import Runner

Boxes = tuple[int, bool]
"""A number of boxes, and whether they are Stun."""


@if_countable
def forecast_attacks(situation: Situation, attacks: Iterable[AttackPlan]) -> Forecasts:
    forecasts = []
    for attack in attacks:
        victim, contest = situation.token(attack.target), with_usual_interrupts(situation, attack.contest)
        damage, (net_hits, hit) = certain(0), net_hit_odds(situation, contest, attack.cause)
        if attack.called in (None, "damage"):
            attacker = in_attack(situation, situation.token(contest.token), attack.cause)
            damage = _with_net_hits(net_hits, added(certain(attack.base_damage), extra_damage_odds(attacker)))
        boxes = boxes_after_soak(victim, damage, attack.damage, attack.ap)
        forecasts.append(forecast_boxes(situation, victim, boxes, hit, attack.cause))
    return tuple(forecasts)


def net_hit_odds(situation: Situation, contest: Defending, cause: Cause | None) -> tuple[Odds[int], float]:
    """With the chance to hit. When a miss is rolled again, the defence stands."""
    attack, defence = contest.attack.odds, contest.defence.odds
    if not reroll_for(situation, cause):
        return net_successes(attack, defence), contest.chance
    net = defence.then(lambda hits: with_reroll(attack.map(lambda own: own - hits), lambda net: net <= 0))
    return net, net.chance(lambda each: each > 0)


def with_usual_interrupts(situation: Situation, contest: Defending) -> Defending:
    """Assume that the target takes only the interrupts whose reaction policy is "always"."""
    victim, table_settings = situation.token(contest.target), situation.state.table_settings
    policies = [each.id for each in INTERRUPTS if table_settings.policy(victim, each.id) == "always"]
    return with_interrupts(situation, contest, policies)


def boxes_after_soak(victim: Runner, damage: Odds[int], kind: Damage, ap: int) -> Odds[Boxes]:
    return _after_soak(damage, soak_pool(victim, ap).odds, kind.is_stun, armour_against(victim, ap))


def forecast_boxes(
    situation: Situation, victim: Runner, boxes: Odds[Boxes], hit: float = 1, cause: Cause | None = None
) -> Forecast:
    def reduced(each: Boxes) -> Odds[Boxes]:
        return after_reductions(situation, victim, certain(each[0]), cause).map(lambda left: (left, each[1]))

    if any(each.when == "would-be-damaged" for each in victim.sheet.abilities):
        boxes = boxes.then(reduced)
    losses = _monitor_loss(boxes, Monitors.of(victim), situation.rules.is_down(victim))
    return Forecast(victim.id, hit, 0, *losses)


@lru_cache(CACHED)
def _with_net_hits(net_hits: Odds[int], base: Odds[int]) -> Odds[int]:
    return net_hits.combine(base, lambda net, value: value + net if net > 0 else 0)


@lru_cache(CACHED)
def _after_soak(damage: Odds[int], soak: Odds[int], is_stun: bool, armour: int) -> Odds[Boxes]:
    return damage.combine(
        soak, lambda value, hits: (max(value - hits, 0), is_stun or becomes_stun(value, armour))
    )


@lru_cache(CACHED)
def _monitor_loss(boxes: Odds[Boxes], before: Monitors, is_down: bool) -> tuple[float, float, float]:
    after = boxes.map(lambda each: before.filled(*each))
    most = before.physical_boxes
    physical = after.mean(lambda each: min(each.physical, most) - min(before.physical, most))
    stun = after.mean(lambda each: each.stun - before.stun)
    drop = 0.0 if is_down else after.chance(lambda each: each.is_full)
    return drop, physical + stun, min(physical / most + stun / before.stun_boxes, 1.0)
