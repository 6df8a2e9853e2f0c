"""Abilities, including the off-hand attack and the other actions that an ability may grant."""

from dataclasses import dataclass, replace
from typing import Any, cast

from engine.fight.actions.action import Action, Aim, Forecast, Forecasts, Plan
from engine.fight.actions.context import Context
from engine.fight.actions.ruleset import rule_set_of
from engine.fight.automation.effects import plan_extra_action
from engine.fight.dice.formulas import Formula
from engine.fight.dice.odds import Odds
from engine.fight.state.commands import TARGET, Arguments, Parameter
from engine.fight.state.questions import Refusal
from engine.fight.state.situation import Situation
from engine.rules.common import abilities
from engine.rules.common.abilities import Ability, AbilityPlan
from engine.rules.d20 import sheet
from engine.rules.d20.action_costs import attack_obstacle
from engine.rules.d20.attack_plan import AttackPlan, plan_attack
from engine.rules.d20.attack_resolution import forgo_attack, mark_attack_made, resolve_attack
from engine.rules.d20.conditions import GENERIC_POISON_DC
from engine.rules.d20.damage import Damage, RolledDamage, apply_damage, protection_rows
from engine.rules.d20.forecasts import forecast_attack, forecast_harm
from engine.rules.d20.inventory import (
    improvised_weapons,
    is_in_hand,
    weapon_or_improvised,
    weapon_parameter,
    weapons_of,
)
from engine.rules.d20.sheet import OFF_HAND
from engine.rules.d20.status import CarriedWeapon, Fighter
from engine.rules.d20.wielding import wielding_against

_SHOWN = ("title", "rows", "chance", "aims", "cells", "cause")
"""What an ability's plan takes from that of the action that it grants."""


@dataclass(frozen=True, kw_only=True)
class _OffHandPlan(AbilityPlan):
    attack: AttackPlan


@dataclass(frozen=True, kw_only=True)
class _DamagePlan(AbilityPlan):
    damage: Damage
    """Gives the damage type, and the dice that Damage Reduction counts. The ability rolls the amount."""


@dataclass(frozen=True, kw_only=True)
class _GrantedPlan(AbilityPlan):
    action: Action[Any]
    plan: Plan


def _grant(ability: Ability) -> str | None:
    return cast(sheet.Ability, ability).grants


def _granted_action(situation: Situation, ability: Ability) -> Action[Any] | None:
    if (grant := _grant(ability)) in (None, *sheet.ONLY_ON_ONES_TURN):
        return None
    return next((each for each in rule_set_of(situation).actions if each.id == grant), None)


def _fits_the_off_hand(actor: Fighter, weapon: CarriedWeapon) -> bool:
    spec = weapon.spec
    is_handy = spec.kind in ("melee", "thrown") or "light" in spec.properties
    return is_handy and not is_in_hand(actor, weapon) and "concealed" not in spec.properties


def _damage_plan(situation: Situation, actor: Fighter, plan: AbilityPlan) -> _DamagePlan:
    own = cast(sheet.Ability, plan.ability)
    damage = Damage(own.damage or Formula(), own.type, poison_dc=GENERIC_POISON_DC + actor.sheet.intelligence)
    rows = (row for aim in plan.aims for row in protection_rows(situation.token(aim.target), (damage,)))
    return _DamagePlan(**{**vars(plan), "rows": (*plan.rows, *rows)}, damage=damage)


class UseAbility(abilities.UseAbility):
    slot, reaction_slot = "bonus", "reaction"
    help = "Use one of the sheet's abilities, at the cost that it gives. A Reaction is for others' turns."

    def needs(self, situation: Situation, actor: Fighter) -> tuple[Parameter, ...]:
        spare = (weapon for weapon in weapons_of(actor) if _fits_the_off_hand(actor, weapon))
        armed_first = sorted(spare, key=lambda weapon: weapon.is_unarmed)
        second_weapon = weapon_parameter(armed_first, improvised_weapons(actor))
        needs = list(super().needs(situation, actor))
        for name, ability in self._active(situation, actor).items():
            action = _granted_action(situation, ability)
            own = (
                action.needs(situation, actor)
                if action
                else (TARGET, second_weapon) * (_grant(ability) == OFF_HAND)
            )
            needs += (replace(each, when=(("ability", name), *each.when)) for each in own)
        return tuple(needs)

    def plan(self, situation: Situation, actor: Fighter, arguments: Arguments) -> AbilityPlan:
        ability = self.usable(situation, actor)[arguments["ability"]]
        plan = super().plan(situation, actor, arguments)
        if plan.ability.cost == "reaction" and actor.held:
            raise Refusal(f"{actor.name}'s Reaction is held for a readied action")
        if action := _granted_action(situation, ability):
            given = {key: value for key, value in arguments.items() if key != "ability"}
            granted = plan_extra_action(situation, actor, action, given)
            shown = {key: getattr(granted, key) for key in (*_SHOWN, "area")}
            return _GrantedPlan(**shown, ability=ability, cost=plan.cost, action=action, plan=granted)
        if _grant(ability) != OFF_HAND:
            is_damaging = plan.ability.is_attack and plan.ability.damage
            return _damage_plan(situation, actor, plan) if is_damaging else plan
        if reason := attack_obstacle(actor):
            actor.ruling.refuse_unless_waived(reason)
        if "weapon" not in arguments:
            raise Refusal(f"{actor.name} has no second weapon")
        target = situation.token(arguments["targets"][0])
        weapon = weapon_or_improvised(actor, arguments["weapon"])
        attack = plan_attack(situation, wielding_against(situation, actor, weapon, target), target)
        shown = {key: getattr(attack, key) for key in _SHOWN}
        return _OffHandPlan(**shown, ability=plan.ability, cost=plan.cost, attack=attack)

    def forecast(self, situation: Situation, actor: Fighter, plan: AbilityPlan) -> Forecasts:
        if isinstance(plan, _OffHandPlan):
            return forecast_attack(situation, plan.attack)
        if isinstance(plan, _GrantedPlan):
            return plan.action.forecast(situation, actor, plan.plan)
        return super().forecast(situation, actor, plan)

    def perform(self, context: Context, actor: Fighter, plan: AbilityPlan) -> None:
        if not isinstance(plan, _OffHandPlan | _GrantedPlan):
            super().perform(context, actor, plan)
            return
        self.spend(context, actor, plan.ability)
        if isinstance(plan, _OffHandPlan):
            resolve_attack(context, plan.attack)
        else:
            plan.action.perform(context, context.token(actor.id), plan.plan)
        if not context.rules.is_down(context.token(actor.id)):
            self.take_effect(context, context.token(actor.id), self._own_part(actor, plan))

    def _own_part(self, actor: Fighter, plan: AbilityPlan) -> AbilityPlan:
        """Its modifiers, healing and effects go with the granted action. They go to its user."""
        own = plan.ability.model_copy(update={"damage": None, "save": None, "range": 0, "area": None})
        return AbilityPlan(title=plan.title, ability=own, aims=(Aim(actor.id),))

    def forgo(self, context: Context, actor: Fighter, plan: AbilityPlan) -> None:
        if isinstance(plan, _OffHandPlan):
            self.spend(context, actor, plan.ability)
            forgo_attack(context, plan.attack)
        elif isinstance(plan, _GrantedPlan):
            self.spend(context, actor, plan.ability)
            plan.action.forgo(context, context.token(actor.id), plan.plan)
        else:
            super().forgo(context, actor, plan)

    def is_attack(self, plan: AbilityPlan) -> bool:
        if isinstance(plan, _GrantedPlan):
            return plan.action.is_attack(plan.plan)
        return isinstance(plan, _OffHandPlan) or super().is_attack(plan)

    def attack_obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        return attack_obstacle(actor)

    def count_attack(self, context: Context, actor: Fighter, plan: AbilityPlan) -> None:
        mark_attack_made(context, actor.id)

    def strike(self, context: Context, plan: AbilityPlan, aim: Aim, amount: int) -> None:
        assert isinstance(plan, _DamagePlan)
        apply_damage(context, aim.target, RolledDamage.of(plan.damage, amount))

    def forecast_strike(self, situation: Situation, plan: AbilityPlan, aim: Aim, harm: Odds[int]) -> Forecast:
        assert isinstance(plan, _DamagePlan)
        return forecast_harm(situation, situation.token(aim.target), plan.damage, harm, plan.cause)


class ReadiedAbility(UseAbility):
    def usable(self, situation: Situation, actor: Fighter) -> dict[str, Ability]:
        plain = (each for each in actor.sheet.abilities if each.grants in (None, OFF_HAND) and not each.when)
        return {each.name: each for each in plain if each.cost == "standard"}

    def price(self, situation: Situation, ability: Ability) -> dict[str, int]:
        return {}
