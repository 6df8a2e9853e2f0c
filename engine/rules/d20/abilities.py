"""The abilities that a sheet lists."""

from dataclasses import dataclass, replace
from typing import Any

from engine.fight.actions import Action, Plan
from engine.fight.arguments import Arguments
from engine.fight.commands import TARGET, Need
from engine.fight.context import Context
from engine.fight.questions import Refusal
from engine.fight.situation import Situation
from engine.fight.state import Budget
from engine.rules.common.deeds import option_need, record, roll_aloud
from engine.rules.d20.attacks import wielding_against
from engine.rules.d20.blows import Blow, land, plan_blow
from engine.rules.d20.handling import weapon_need
from engine.rules.d20.sheet import OFF_HAND, Ability
from engine.rules.d20.status import Fighter, arm_named


@dataclass(frozen=True, kw_only=True)
class Feat(Plan):
    ability: Ability
    blow: Blow | None = None


def cost_with_perks(situation: Situation, actor: Fighter, action: Action[Any]) -> Budget:
    """An ability that moves an action to another type is used whenever it can be paid for."""
    usual = action.cost(situation, actor)
    granted = (
        situation.rules.slot(each.cost).cost for each in actor.sheet.abilities if each.grants == action.id
    )
    return next((cost for cost in granted if usual and situation.can_afford(actor, cost)), usual)


class UseAbility(Action[Feat]):
    id, label, icon, slot, intent = "ability", "Ability", "star-four-points", "bonus", "interact"
    help = (
        "Use one of the sheet's abilities, at the cost that it gives. A Reaction ability works on any turn."
    )
    at_any_time = True

    def needs(self, situation: Situation, actor: Fighter) -> tuple[Need, ...]:
        spare = [
            arm
            for arm in actor.status.arms
            if arm.name != actor.status.in_hand and "concealed" not in arm.weapon.properties
        ]
        second_weapon = weapon_need(
            sorted(spare, key=lambda arm: (arm.weapon.kind == "explosive", arm.is_unarmed))
        )
        usable = self._usable(situation, actor)
        return (
            option_need("ability", "Ability", usable),
            *(
                replace(need, when=(("ability", name),))
                for name, ability in usable.items()
                if ability.grants == OFF_HAND
                for need in (TARGET, second_weapon)
            ),
        )

    def cost(self, situation: Situation, actor: Fighter) -> Budget:
        return {}

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        costs = [situation.rules.slot(each.cost).cost for each in self._usable(situation, actor).values()]
        if not costs:
            return f"{actor.name} has no ability to use now"
        return (
            None
            if any(situation.can_afford(actor, cost) for cost in costs)
            else f"{actor.name} has no action left for an ability"
        )

    def plan(self, situation: Situation, actor: Fighter, arguments: Arguments) -> Feat:
        ability = self._usable(situation, actor)[arguments["ability"]]
        feat = Feat(title=ability.name, ability=ability, cost=situation.rules.slot(ability.cost).cost)
        if ability.cost == "reaction" and actor.held:
            raise Refusal(f"{actor.name}'s Reaction is held for a readied action")
        if ability.grants != OFF_HAND:
            return feat
        if "weapon" not in arguments:
            raise Refusal(f"{actor.name} has no second weapon")
        target = situation.token(arguments["targets"][0])
        blow = plan_blow(
            situation,
            wielding_against(situation, actor, arm_named(actor, arguments["weapon"]), target),
            target,
        )
        return replace(
            feat,
            title=blow.title,
            rows=blow.rows,
            chance=blow.chance,
            aims=blow.aims,
            cells=blow.cells,
            blow=blow,
        )

    def perform(self, context: Context, actor: Fighter, plan: Feat) -> None:
        record(context, actor, f"uses {plan.ability.name}")
        if plan.ability.roll:
            roll_aloud(context, actor, plan.ability.name, plan.ability.roll)
        if plan.blow:
            land(context, plan.blow)

    def _usable(self, situation: Situation, actor: Fighter) -> dict[str, Ability]:
        """Those that change another action are used by taking that action."""
        is_own_turn = situation.active is not None and situation.active.id == actor.id
        abilities = (each for each in actor.sheet.abilities if each.grants in (None, OFF_HAND))
        return {each.name: each for each in abilities if is_own_turn or each.cost == "reaction"}
