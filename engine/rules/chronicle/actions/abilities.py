"""Using a sheet's abilities. An ability that damages another token is an attack."""

from dataclasses import dataclass, replace

from engine.fight.actions.action import Aim, Forecast
from engine.fight.actions.context import Context
from engine.fight.automation.attacks import is_rerolled, report_attack
from engine.fight.automation.odds import after_reductions, reroll_factor
from engine.fight.automation.passives import in_attack
from engine.fight.dice.odds import Odds
from engine.fight.state.commands import Arguments
from engine.fight.state.log import Callout
from engine.fight.state.situation import Situation
from engine.fight.state.words import if_seen, list_seen, list_words, openly, say
from engine.rules.chronicle.action_costs import FREE, REFLEX
from engine.rules.chronicle.attack_resolution import (
    inflict_critical_condition,
    outcome_of,
    provoke_ripostes,
    roll_against_nobody,
    roll_to_hit,
)
from engine.rules.chronicle.checks import Check, log_check, roll_check
from engine.rules.chronicle.conditions import lose_held_action
from engine.rules.chronicle.damage import IncomingDamage, take_damage
from engine.rules.chronicle.forecasts import forecast_damage, forecast_wounds
from engine.rules.chronicle.reactions import riposte_rows
from engine.rules.chronicle.sheet import Ability
from engine.rules.chronicle.status import Trooper, is_inside
from engine.rules.chronicle.targeting import against_defense, check_exposed
from engine.rules.common import abilities
from engine.rules.common.abilities import AbilityPlan
from engine.rules.common.dice_pools import PoolResult


@dataclass(frozen=True, kw_only=True)
class _AttackAbilityPlan(AbilityPlan):
    checks: tuple[Check, ...]
    """The test to hit each of `aims`; empty if the ability has no skill."""
    user: str
    rank: int
    criticals: tuple[str, ...] = ()
    tally: PoolResult | None = None
    """The ids of those critically hit, set after the roll."""


class UseAbility(abilities.UseAbility):
    slot, reaction_slot = "various", "reflex"
    help = "Use one of the sheet's abilities, at the cost that it gives. A Reflex is for others' turns."

    def plan(self, situation: Situation, actor: Trooper, arguments: Arguments) -> AbilityPlan:
        plan = super().plan(situation, actor, arguments)
        if not plan.ability.is_attack:
            return plan
        if not plan.area:
            check_exposed(situation, actor, situation.token(plan.aims[0].target))
        is_melee = not plan.area and not _is_ranged(plan)
        exposed = (aim for aim in plan.aims if not is_inside(situation.token(aim.target)))
        plan = replace(plan, aims=tuple(Aim(aim.target) if is_melee else aim for aim in exposed))
        checks = _checks_to_hit(situation, actor, plan)
        rows = (*plan.rows, *(checks[0].rows if len(checks) == 1 else ()))
        rows += riposte_rows(situation, actor) if _is_ranged(plan) else ()
        plan = replace(plan, rows=rows, chance=checks[0].chance if len(checks) == 1 else None)
        return _AttackAbilityPlan(**vars(plan), checks=checks, user=actor.id, rank=actor.sheet.rank)

    def perform(self, context: Context, actor: Trooper, plan: AbilityPlan) -> None:
        _stop_holding(context, actor, plan)
        if not _is_ranged(plan) or provoke_ripostes(context, actor.id, "shoots"):
            super().perform(context, context.token(actor.id), plan)

    def forgo(self, context: Context, actor: Trooper, plan: AbilityPlan) -> None:
        _stop_holding(context, actor, plan)
        super().forgo(context, context.token(actor.id), plan)

    def count_attack(self, context: Context, actor: Trooper, plan: AbilityPlan) -> None:
        context.put(actor.losing("hidden", "aiming"))

    def take_effect(self, context: Context, actor: Trooper, plan: AbilityPlan) -> None:
        """An attack with a skill must pass its test. Any other ability's test is for the GM to judge."""
        if isinstance(plan, _AttackAbilityPlan):
            aims, cause = plan.aims, plan.cause
            assert cause
            rolled = _roll_attack(context, actor, plan)
            is_again = aims and not rolled.aims and is_rerolled(context, cause)
            plan = _roll_attack(context, actor, plan) if is_again else rolled
            struck = {aim.target for aim in plan.aims}
            for aim in (aim for aim in aims if aim.target not in struck):
                report_attack(context, replace(cause, target=aim.target), is_hit=False)
        super().take_effect(context, context.token(actor.id), plan)
        if isinstance(plan, _AttackAbilityPlan):
            inflict_critical_condition(context, actor.id, plan.criticals, plan.tally if plan.area else None)
        elif check := _skill_check(context, context.token(actor.id), plan):
            roll_check(context, check)

    def is_critical(self, plan: AbilityPlan, target: str) -> bool:
        return isinstance(plan, _AttackAbilityPlan) and target in plan.criticals

    def strike(self, context: Context, plan: AbilityPlan, aim: Aim, amount: int) -> None:
        assert isinstance(plan, _AttackAbilityPlan)
        incoming, rank = _incoming(plan, aim), plan.rank if aim.target in plan.criticals else None
        take_damage(context, aim.target, amount, incoming.is_evadable, incoming.is_in_cover, rank, plan.user)

    def forecast_strike(self, situation: Situation, plan: AbilityPlan, aim: Aim, harm: Odds[int]) -> Forecast:
        assert isinstance(plan, _AttackAbilityPlan)
        incoming = _incoming(plan, aim)
        if not plan.checks:
            return forecast_damage(situation, incoming, harm, 1, cause=plan.cause)
        check = plan.checks[plan.aims.index(aim)]
        factor = reroll_factor(situation, plan.cause, max(each.chance for each in plan.checks))
        odds = check.chance * factor, check.critical_chance * factor
        return forecast_damage(situation, incoming, harm, *odds, plan.rank, plan.cause)

    def forecast_damage(self, situation: Situation, victim: Trooper, harm: Odds[int]) -> Forecast:
        return forecast_wounds(situation, victim, after_reductions(situation, victim, harm, None))


class HeldAbility(UseAbility):
    """An ability that was paid for when it was held."""

    def usable(self, situation: Situation, actor: Trooper) -> dict[str, abilities.Ability]:
        return {each.name: each for each in actor.sheet.abilities if each.cost not in (REFLEX.id, FREE.id)}

    def obstacle(self, situation: Situation, actor: Trooper) -> str | None:
        return None if self._active(situation, actor) else f"{actor.name} has no ability to hold"


def _stop_holding(context: Context, actor: Trooper, plan: AbilityPlan) -> None:
    if plan.ability.cost != FREE.id:
        lose_held_action(context, actor.id, "it takes another action")


def _is_ranged(plan: AbilityPlan) -> bool:
    return plan.ability.is_attack and plan.ability.range > 1


def _incoming(plan: AbilityPlan, aim: Aim) -> IncomingDamage:
    return IncomingDamage(aim.target, 0, plan.area is not None, aim.cover.level != "none")


def _skill_check(situation: Situation, actor: Trooper, plan: AbilityPlan) -> Check | None:
    ability = plan.ability
    if not isinstance(ability, Ability) or not ability.skill:
        return None
    check = Check.of(situation, actor, ability.skill, aspect="attack" if ability.is_attack else "rolls")
    return check if ability.ds is None else check.meeting(ability.ds)


def _checks_to_hit(situation: Situation, actor: Trooper, plan: AbilityPlan) -> tuple[Check, ...]:
    """The test to hit each aim: against the ability's DS if it has one, or else the target's Defense."""
    check = _skill_check(situation, in_attack(situation, actor, plan.cause), plan)
    if check is None or check.difficulty:
        return (check,) * len(plan.aims) if check else ()
    return tuple(
        against_defense(
            situation, check, actor, in_attack(situation, situation.token(aim.target), plan.cause), aim.cover
        )
        for aim in plan.aims
    )


def _roll_attack(context: Context, actor: Trooper, plan: _AttackAbilityPlan) -> _AttackAbilityPlan:
    """Roll to hit, and return the plan with only the aims that hit."""
    means = if_seen(actor, f" with {plan.ability.name}", "")
    if not (checks := _checks_to_hit(context, actor, plan)):
        check, text = (
            _skill_check(context, in_attack(context, actor, plan.cause), plan),
            say("{} hits nobody{}", actor, means),
        )
        return replace(plan, tally=roll_against_nobody(context, check, text)) if check and plan.area else plan
    tallies, hits, criticals = roll_to_hit(context, plan.aims, checks)
    targets = {aim.target: context.token(aim.target) for aim in plan.aims}
    struck = (list_seen if plan.area else list_words)(targets[aim.target] for aim in hits)
    text = say("{} hits {}{}", actor, openly(struck or "nobody", "nobody"), means)
    demands = (check.explain_needs(target) for target, check in zip(targets.values(), checks, strict=True))
    cues = tuple(Callout(aim.target, "Miss") for aim in plan.aims if aim not in hits)
    cues += tuple(Callout(id, "Critical") for id in criticals)
    log_check(
        context,
        checks[0],
        tallies[0],
        text,
        *demands,
        about=tuple(targets),
        cues=cues,
        outcome=outcome_of(plan, hits, criticals),
    )
    return replace(plan, aims=tuple(hits), criticals=criticals, tally=tallies[0])
