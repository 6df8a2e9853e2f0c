"""The abilities that a sheet lists. An ability that harms others is a melee, ranged or area attack."""

from dataclasses import dataclass, replace
from functools import partial

from engine.fight.actions.action import Aim, Forecast, Forecasts
from engine.fight.actions.context import Context
from engine.fight.automation.odds import after_reductions
from engine.fight.automation.passives import in_attack
from engine.fight.dice.formulas import Formula
from engine.fight.dice.odds import Odds
from engine.fight.state.commands import Arguments
from engine.fight.state.situation import Situation
from engine.fight.state.token import Budget
from engine.rules.common import abilities
from engine.rules.common.abilities import AbilityPlan
from engine.rules.common.forecasts import forecast_hit_points
from engine.rules.uesrpg.action_costs import AP, SecondaryAction, after_attack, attack_obstacle
from engine.rules.uesrpg.actions.attack import replan
from engine.rules.uesrpg.attack_plan import AttackPlan, DeclaredAttack, cover_modifiers, line_of_fire
from engine.rules.uesrpg.attack_resolution import AttackRoll, resolve_roll
from engine.rules.uesrpg.checks import (
    Check,
    Outcome,
    SurePass,
    attack_modifiers,
    combat_check,
    log_test,
    skill_of,
)
from engine.rules.uesrpg.defences import forecast_defended, with_defended_odds
from engine.rules.uesrpg.reactions import Shooting, with_provocations
from engine.rules.uesrpg.sheet import Ability
from engine.rules.uesrpg.status import Fighter


@dataclass(frozen=True, kw_only=True)
class _AbilityAttack(AbilityPlan):
    attack_roll: AttackRoll
    arguments: Arguments


class UseAbility(SecondaryAction, abilities.UseAbility):
    def price(self, situation: Situation, ability: abilities.Ability) -> Budget:
        return {AP: ability.cost}

    def count_attack(self, context: Context, actor: Fighter, plan: AbilityPlan) -> None:
        if not isinstance(plan, _AbilityAttack):
            context.put(after_attack(actor, None))

    def forecast_strike(self, situation: Situation, plan: AbilityPlan, aim: Aim, harm: Odds[int]) -> Forecast:
        victim = situation.token(aim.target)
        armour = victim.sheet.magic_armour if plan.ability.type == "magic" else victim.sheet.armour.body
        harm = after_reductions(
            situation, victim, harm.map(lambda amount: max(amount - armour, 0)), plan.cause
        )
        return forecast_hit_points(situation, victim, harm)

    def attack_obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        return attack_obstacle(actor)

    def plan(self, situation: Situation, actor: Fighter, arguments: Arguments) -> AbilityPlan:
        plan = super().plan(situation, actor, arguments)
        # A save takes the place of the test to hit and the defence.
        if not plan.ability.is_attack or plan.ability.save:
            return plan
        actor = in_attack(situation, actor, plan.cause)
        attacks = [_plan_attack(situation, actor, plan, aim) for aim in plan.aims]
        if plan.area:
            check = _check(situation, actor, plan, None)
            plan = replace(plan, rows=(*check.rows, *plan.rows), chance=check.chance)
            attack_roll = AttackRoll(check, attacks, is_ranged=False, area_damage=plan.ability.damage)
            return _AbilityAttack(**vars(plan), attack_roll=attack_roll, arguments=arguments)
        attack = with_defended_odds(situation, replace(attacks[0], rows=(*attacks[0].check.rows, *plan.rows)))
        plan = replace(plan, rows=attack.rows, chance=attack.check.chance, chance_if=attack.chance_if)
        if _is_shot(plan):
            plan = with_provocations(situation, plan, Shooting(actor.id, self.id))
        uses_aim = _is_shot(plan) and not isinstance(attack.check, SurePass)
        attack_roll = AttackRoll(attack.check, attacks, uses_aim, attack.target)
        return _AbilityAttack(**vars(plan), attack_roll=attack_roll, arguments=arguments)

    def perform(self, context: Context, actor: Fighter, plan: AbilityPlan) -> None:
        current: AbilityPlan | None = plan
        if isinstance(plan, _AbilityAttack) and _is_shot(plan):
            context.announce(Shooting(actor.id, self.id))
            current = replan(context, actor.id, lambda now: self.plan(context, now, plan.arguments))
        if current:
            super().perform(context, context.token(actor.id), current)

    def forecast(self, situation: Situation, actor: Fighter, plan: AbilityPlan) -> Forecasts:
        if not isinstance(plan, _AbilityAttack) or not plan.ability.damage:
            return super().forecast(situation, actor, plan)
        return forecast_defended(situation, *plan.attack_roll.attacks)

    def take_effect(self, context: Context, actor: Fighter, plan: AbilityPlan) -> None:
        if isinstance(plan, _AbilityAttack):
            struck = resolve_roll(context, plan.attack_roll, partial(_log_area_test, context, plan))
            aims = tuple(aim for aim in plan.aims if aim.target in struck)
            plan = replace(plan, aims=aims, ability=plan.ability.model_copy(update={"damage": None}))
        super().take_effect(context, context.token(actor.id), plan)

    def forgo(self, context: Context, actor: Fighter, plan: AbilityPlan) -> None:
        super().forgo(context, actor, plan)
        if isinstance(plan, _AbilityAttack):
            context.put(
                after_attack(context.token(actor.id), plan.attack_roll.target, plan.attack_roll.is_ranged)
            )


def _log_area_test(context: Context, plan: _AbilityAttack, outcome: Outcome) -> None:
    """It has a line of its own, since the players may see none of those whom it is read against."""
    if plan.area and outcome.faces:
        log_test(context, plan.attack_roll.check, outcome, f"rolls for {plan.ability.name}")


def _is_shot(plan: AbilityPlan) -> bool:
    return not plan.area and plan.ability.range > 1


def _check(situation: Situation, actor: Fighter, plan: AbilityPlan, aim: Aim | None) -> Check:
    assert isinstance(plan.ability, Ability)
    target = situation.token(aim.target) if aim else None
    modifiers = cover_modifiers(situation, aim.cover) if aim and plan.area else ()
    if target and _is_shot(plan):
        _, modifiers = line_of_fire(situation, actor, target, plan.ability.range)
    if plan.ability.skill is None:
        return SurePass(actor.id, plan.ability.name, ())
    modifiers += attack_modifiers(situation, actor, None if plan.area else target)
    return combat_check(actor, target, "an attack", skill_of(actor, plan.ability.skill), *modifiers)


def _plan_attack(situation: Situation, actor: Fighter, plan: AbilityPlan, aim: Aim) -> AttackPlan:
    return AttackPlan(
        title=plan.title,
        cells=plan.cells,
        check=_check(situation, actor, plan, aim),
        target=aim.target,
        declared=DeclaredAttack(plan.ability.name),
        damage=plan.ability.damage or Formula(),
        is_melee=not (plan.area or _is_shot(plan) or aim.target == actor.id),
        is_spell=plan.ability.type == "magic",
        is_ability=True,
    )
