"""The abilities that a sheet lists. An ability that harms others is an attack, with defence and soak."""

from dataclasses import dataclass, replace
from typing import cast

from engine.fight.actions.action import Aim, Forecast
from engine.fight.actions.context import Context
from engine.fight.automation.attacks import is_rerolled, report_attack
from engine.fight.automation.passives import in_attack
from engine.fight.dice.odds import Odds, certain, mixed
from engine.fight.dice.rolls import Modifier, explain_sum, modifier
from engine.fight.state.commands import Arguments
from engine.fight.state.situation import Situation
from engine.fight.state.token import Budget
from engine.fight.state.words import say
from engine.rules.common import abilities
from engine.rules.common.abilities import AbilityPlan
from engine.rules.common.dice_pools import DicePool
from engine.rules.sr5.action_costs import total_cost
from engine.rules.sr5.attack_plan import in_melee_penalty, prone_target_bonus, unseen_target_penalty
from engine.rules.sr5.attack_resolution import report_outcome, roll_defence
from engine.rules.sr5.checks import after_test, limit_for, make_pool, roll_test, running_modifier, skill_dice
from engine.rules.sr5.conditions import HIDDEN
from engine.rules.sr5.damage import take_damage
from engine.rules.sr5.defences import Defending, defence_pool, offer_interrupts
from engine.rules.sr5.equipment import Damage
from engine.rules.sr5.forecasts import boxes_after_soak, forecast_boxes, net_hit_odds, with_usual_interrupts
from engine.rules.sr5.sheet import Ability
from engine.rules.sr5.status import Runner

_HITS_WITHOUT_A_TEST = 3
_HITS_LOST_TO_BLINDNESS = 2


@dataclass(frozen=True, kw_only=True)
class _AimedAbilityPlan(AbilityPlan):
    contest: Defending


class UseAbility(abilities.UseAbility):
    slot, reaction_slot = "simple", "banked"

    def price(self, situation: Situation, ability: abilities.Ability) -> Budget:
        cost, actor = super().price(situation, ability), situation.active
        # Only the active token can use a Free ability.
        return total_cost(situation, actor, cost) if actor else cost

    def plan(self, situation: Situation, actor: Runner, arguments: Arguments) -> AbilityPlan:
        plan = super().plan(situation, actor, arguments)
        contest = _contest(situation, actor, plan, plan.aims[0]) if plan.aims else None
        if contest is None:
            return plan
        attack = contest.attack
        own = attack.rows if attack.size or not attack.bonuses else (("Hits", explain_sum(attack.bonuses)),)
        rows = (*own, ("Defence", explain_sum(contest.defence.modifiers)), *plan.rows)
        return _AimedAbilityPlan(**vars(replace(plan, rows=rows, chance=contest.chance)), contest=contest)

    def count_attack(self, context: Context, actor: Runner, plan: AbilityPlan) -> None:
        if isinstance(plan, _AimedAbilityPlan) and _ability(plan).skill:
            actor = after_test(actor, plan.contest.is_melee)
        context.put(actor.losing(HIDDEN))

    def share_of_effect(self, context: Context, actor: Runner, plan: AbilityPlan, aim: Aim) -> float:
        if not isinstance(plan, _AimedAbilityPlan):
            return 1
        contest, target = offer_interrupts(context, plan.contest), context.token(aim.target)
        phrase, cause = say("attacks {} with {}", target, plan.ability.name), plan.cause
        assert cause
        hits = roll_test(context, contest.attack, phrase).successes
        defence_hits = roll_defence(context, contest.defence)
        is_hit = report_outcome(context, contest, hits, defence_hits)
        if not is_hit and is_rerolled(context, cause):
            is_hit = report_outcome(
                context, contest, roll_test(context, contest.attack, phrase).successes, defence_hits
            )
        if not is_hit:
            report_attack(context, cause, is_hit=False)
        return is_hit

    def strike(self, context: Context, plan: AbilityPlan, aim: Aim, amount: int) -> None:
        take_damage(
            context, aim.target, [Modifier("Damage", amount)], _ability(plan).is_stun, _ability(plan).ap
        )

    def forecast_strike(self, situation: Situation, plan: AbilityPlan, aim: Aim, harm: Odds[int]) -> Forecast:
        victim, ability = situation.token(aim.target), _ability(plan)
        contest = plan.contest if isinstance(plan, _AimedAbilityPlan) else None
        hit = (
            net_hit_odds(situation, with_usual_interrupts(situation, contest), plan.cause)[1]
            if contest
            else 1
        )
        damage = mixed((harm, hit), (certain(0), 1 - hit))
        boxes = boxes_after_soak(victim, damage, Damage(0, ability.is_stun), ability.ap)
        return forecast_boxes(situation, victim, boxes, hit, plan.cause)

    def forecast_damage(self, situation: Situation, victim: Runner, harm: Odds[int]) -> Forecast:
        return forecast_boxes(situation, victim, harm.map(lambda amount: (max(amount, 0), False)))


def _ability(plan: AbilityPlan) -> Ability:
    return cast(Ability, plan.ability)


def _contest(situation: Situation, actor: Runner, plan: AbilityPlan, aim: Aim) -> Defending | None:
    """Return None for an ability that nobody defends against, such as an area, or one with only a save."""
    if not plan.ability.is_attack or plan.area or aim.target == actor.id:
        return None
    if plan.ability.save and not _ability(plan).skill:
        return None
    actor, target = (in_attack(situation, each, plan.cause) for each in (actor, situation.token(aim.target)))
    is_melee = plan.ability.range <= 1
    attack = _attack_pool(situation, actor, _ability(plan), target, is_melee)
    defence = defence_pool(situation, target, actor, 0 if is_melee else None)
    return Defending(actor.id, target.id, attack, defence, is_melee)


def _attack_pool(
    situation: Situation, actor: Runner, ability: Ability, target: Runner, is_melee: bool
) -> DicePool:
    blind = unseen_target_penalty(situation, actor, target)
    if ability.skill:
        dice = skill_dice(actor, ability.skill, "agility")
        dice += running_modifier(situation, actor, is_melee) + blind
        dice += prone_target_bonus(target) if is_melee else in_melee_penalty(situation, actor)
        return make_pool(actor, "the attack", dice, limit_for(actor, "agility"))
    hits = Modifier("Ability", _HITS_WITHOUT_A_TEST)
    lost = modifier("Target unseen", -_HITS_LOST_TO_BLINDNESS * bool(blind))
    return replace(make_pool(actor, "the attack", []), bonuses=(hits, *lost))
