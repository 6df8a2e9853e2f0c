"""Abilities, and the attack with a second weapon that one may grant."""

from dataclasses import dataclass, replace

from engine.fight.arguments import Arguments
from engine.fight.commands import TARGET, Need
from engine.fight.context import Context
from engine.fight.questions import Refusal
from engine.fight.situation import Situation
from engine.rules.common import abilities
from engine.rules.common.abilities import Ability, Feat
from engine.rules.common.forecasting import Forecasts
from engine.rules.d20.attacks import wielding_against
from engine.rules.d20.blows import Blow, land, plan_blow
from engine.rules.d20.forecasts import forecast_blow
from engine.rules.d20.handling import weapon_need
from engine.rules.d20.sheet import OFF_HAND
from engine.rules.d20.status import Arm, Fighter, arm_named


@dataclass(frozen=True, kw_only=True)
class _SecondBlow(Feat):
    blow: Blow


def _grants(actor: Fighter) -> dict[str, str | None]:
    return {each.name: each.grants for each in actor.sheet.abilities}


def _fits_the_off_hand(actor: Fighter, arm: Arm) -> bool:
    weapon = arm.weapon
    is_handy = weapon.kind in ("melee", "thrown") or "light" in weapon.properties
    return is_handy and arm.name != actor.status.in_hand and "concealed" not in weapon.properties


class UseAbility(abilities.UseAbility):
    slot, reaction_slot = "bonus", "reaction"
    help = "Use one of the sheet's abilities, at the cost that it gives. A Reaction is for others' turns."

    def usable(self, situation: Situation, actor: Fighter) -> dict[str, Ability]:
        """Those that change another action are used by taking that action."""
        listed = super().usable(situation, actor)
        return {name: each for name, each in listed.items() if _grants(actor)[name] in (None, OFF_HAND)}

    def needs(self, situation: Situation, actor: Fighter) -> tuple[Need, ...]:
        spare = (arm for arm in actor.status.arms if _fits_the_off_hand(actor, arm))
        second_weapon = weapon_need(sorted(spare, key=lambda arm: arm.is_unarmed))
        return (
            *super().needs(situation, actor),
            *(
                replace(need, when=(("ability", name),))
                for name in self.usable(situation, actor)
                if _grants(actor)[name] == OFF_HAND
                for need in (TARGET, second_weapon)
            ),
        )

    def plan(self, situation: Situation, actor: Fighter, arguments: Arguments) -> Feat:
        feat = super().plan(situation, actor, arguments)
        if feat.ability.cost == "reaction" and actor.held:
            raise Refusal(f"{actor.name}'s Reaction is held for a readied action")
        if _grants(actor)[feat.ability.name] != OFF_HAND:
            return feat
        if actor.status.has_run:
            raise Refusal(f"{actor.name} has run, and can make no attack")
        if "weapon" not in arguments:
            raise Refusal(f"{actor.name} has no second weapon")
        target, arm = situation.token(arguments["targets"][0]), arm_named(actor, arguments["weapon"])
        blow = plan_blow(situation, wielding_against(situation, actor, arm, target), target)
        shown = {key: getattr(blow, key) for key in ("title", "rows", "chance", "aims", "cells")}
        return _SecondBlow(**shown, ability=feat.ability, cost=feat.cost, blow=blow)

    def forecast(self, situation: Situation, actor: Fighter, plan: Feat) -> Forecasts:
        if isinstance(plan, _SecondBlow):
            return forecast_blow(situation, plan.blow)
        return super().forecast(situation, actor, plan)

    def perform(self, context: Context, actor: Fighter, plan: Feat) -> None:
        super().perform(context, actor, plan)
        if isinstance(plan, _SecondBlow):
            land(context, plan.blow)


class ReadiedAbility(UseAbility):
    def usable(self, situation: Situation, actor: Fighter) -> dict[str, Ability]:
        plain = (each for each in actor.sheet.abilities if each.grants in (None, OFF_HAND))
        return {each.name: each for each in plain if each.cost == "standard"}

    def price(self, situation: Situation, ability: Ability) -> dict[str, int]:
        return {}
