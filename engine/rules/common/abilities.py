"""The abilities that a sheet lists: each spends its cost, rolls if it has a roll, and takes its effect."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar

from engine.fight.actions import Action, Forecast, Plan
from engine.fight.afflictions import roll_aloud
from engine.fight.arguments import Arguments
from engine.fight.commands import Need
from engine.fight.context import Context
from engine.fight.odds import Odds, total_of
from engine.fight.questions import Refusal
from engine.fight.situation import Situation
from engine.fight.state import Budget, Token
from engine.rules.common.deeds import option_need, record
from engine.rules.common.effects import Effect, plan_effect, take_effect
from engine.rules.common.forecasting import Forecasts, hit_point_toll, if_countable
from engine.rules.common.notation import FormulaField
from engine.rules.common.turns import has_the_turn


class Ability(Effect):
    """A game narrows `cost` to what it can be."""

    cost: Any = None
    roll: FormulaField | None = None


@dataclass(frozen=True, kw_only=True)
class Feat(Plan):
    ability: Ability


class UseAbility(Action[Feat]):
    id, label, icon, intent = "ability", "Ability", "star-four-points", "interact"
    help = "Use one of the sheet's abilities, at the cost that it gives."
    at_any_time = True
    reaction_slot: ClassVar[str | None] = None
    """Abilities of this cost are used on others' turns, and all the rest on one's own."""

    def price(self, situation: Situation, ability: Ability) -> Budget:
        return situation.rules.slot(ability.cost).cost

    def usable(self, situation: Situation, actor: Token) -> dict[str, Ability]:
        is_own_turn = has_the_turn(situation, actor)
        return {
            each.name: each
            for each in actor.sheet.abilities
            if is_own_turn != (each.cost == self.reaction_slot)
        }

    def needs(self, situation: Situation, actor: Token) -> tuple[Need, ...]:
        usable = self._active(situation, actor)
        aiming = (replace(need, when=(("ability", name),)) for name in usable for need in usable[name].aiming)
        return option_need("ability", "Ability", usable), *aiming

    def cost(self, situation: Situation, actor: Token) -> Budget:
        return {}

    def obstacle(self, situation: Situation, actor: Token) -> str | None:
        prices = [self.price(situation, each) for each in self._active(situation, actor).values()]
        if not prices:
            return f"{actor.name} has no ability to use now"
        is_affordable = any(situation.can_afford(actor, price) for price in prices)
        return None if is_affordable else f"{actor.name} has no action left for an ability"

    def plan(self, situation: Situation, actor: Token, arguments: Arguments) -> Feat:
        ability = self.usable(situation, actor)[arguments["ability"]]
        effect = plan_effect(situation, actor, ability, arguments)
        return Feat(**vars(replace(effect, cost=self.price(situation, ability))), ability=ability)

    def perform(self, context: Context, actor: Token, plan: Feat) -> None:
        record(context, actor, f"uses {plan.ability.name}")
        if plan.ability.roll:
            roll_aloud(context, actor, plan.ability.name, plan.ability.roll)
        take_effect(context, actor, plan.ability, plan, partial(self.share_for, context, actor, plan.ability))

    def forgo(self, context: Context, actor: Token, plan: Feat) -> None:
        if not plan.ability.damage:
            raise Refusal("A hit or a miss can only be declared for an ability that deals damage")
        record(context, actor, f"uses {plan.ability.name}")

    @if_countable
    def forecast(self, situation: Situation, actor: Token, plan: Feat) -> Forecasts:
        if not plan.ability.damage:
            return ()
        harm = total_of(plan.ability.damage)
        return tuple(
            Forecast(aim.target, 1, 0, *self.toll(situation, situation.token(aim.target), harm))
            for aim in plan.aims
        )

    def toll(self, situation: Situation, victim: Token, harm: Odds[int]) -> tuple[float, float, float]:
        """What the game's `hurt` makes of these amounts."""
        return hit_point_toll(situation, victim, harm)

    def share_for(self, context: Context, actor: Token, ability: Ability, target: str) -> float:
        """How much of the effect a token takes."""
        return 1

    def _active(self, situation: Situation, actor: Token) -> dict[str, Ability]:
        return {name: each for name, each in self.usable(situation, actor).items() if not each.passive}
