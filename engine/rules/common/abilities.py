"""Using an ability from the sheet: pay its cost, make its roll and apply its effect."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar, Literal

from pydantic import ConfigDict, Field, model_validator

from engine.fight.actions.action import Action, Aim, Forecast, Forecasts, Plan
from engine.fight.actions.context import Context
from engine.fight.dice.odds import Odds, formula_odds
from engine.fight.dice.rolls import total
from engine.fight.mechanics.conditions import roll_and_log
from engine.fight.state.commands import Arguments, Parameter
from engine.fight.state.log import Entry, Flash
from engine.fight.state.questions import Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.state import Budget, Token
from engine.fight.state.words import if_seen
from engine.rules.common.attacks import declare_attack
from engine.rules.common.checks import roll_extra_damage
from engine.rules.common.dice_fields import FormulaField
from engine.rules.common.effects import Effect, give_condition, plan_effect
from engine.rules.common.forecasts import attack_damage_odds, forecast_hit_points, if_countable
from engine.rules.common.simple_actions import option_parameter, put_and_log
from engine.scenario.fields import Count, Keyword, Name, Text, Whole
from engine.scenario.triggers import Conditions, Effects, EventField, Period
from engine.scenario.wording import sentence


class Ability(Effect):
    """Each game narrows the type of `cost` to its own slots."""

    model_config = ConfigDict(serialize_by_alias=True)
    free_cost: ClassVar[Any] = "free"
    """The cost of an ability that has a `when` and gives no cost."""

    text: Text = ""
    cost: Any = None
    roll: FormulaField | None = None
    uses: Annotated[Count, Field(ge=1, le=999)] | None = None
    per: Keyword[Period] = "rest"
    when: EventField | None = None
    optional: bool = False
    conditions: Conditions = Field((), alias="if")
    save: Keyword[Name] | None = None
    against: Whole | None = None
    """The save's number. The default is the game's usual one."""
    on_save: Keyword[Literal["half", "none"]] = "half"
    type: Keyword[Name] | None = None
    do: Effects = ()

    @model_validator(mode="before")
    @classmethod
    def _free_if_set_off(cls, data: Any) -> Any:
        return {"cost": cls.free_cost, **data} if isinstance(data, dict) and data.get("when") else data

    @property
    def action_id(self) -> str | None:
        """The action that its button takes. One that works by itself has none."""
        return None if self.passive or self.when else UseAbility.id


@dataclass(frozen=True, kw_only=True)
class AbilityPlan(Plan):
    ability: Ability


class UseAbility(Action[AbilityPlan]):
    id, label, icon, intent = "ability", "Ability", "star-four-points", "interact"
    help = "Use one of the sheet's abilities, at the cost that it gives."
    at_any_time = True
    reaction_slot: ClassVar[str | None] = None
    """An ability with this cost is used on other tokens' turns, and any other on the token's own.
    If the game has no such slot, every ability is usable on any turn."""

    def price(self, situation: Situation, ability: Ability) -> Budget:
        return situation.rules.slot(ability.cost).cost

    def usable(self, situation: Situation, actor: Token) -> dict[str, Ability]:
        is_own_turn, abilities = situation.has_the_turn(actor), actor.sheet.abilities
        if self.reaction_slot:
            abilities = [each for each in abilities if is_own_turn != (each.cost == self.reaction_slot)]
        return {each.name: each for each in abilities}

    def needs(self, situation: Situation, actor: Token) -> tuple[Parameter, ...]:
        usable = self._active(situation, actor)
        aims = (
            replace(each, when=(("ability", name),))
            for name in usable
            for each in usable[name].target_parameters
        )
        return option_parameter("ability", "Ability", usable), *aims

    def cost(self, situation: Situation, actor: Token) -> Budget:
        return {}

    def obstacle(self, situation: Situation, actor: Token) -> str | None:
        active = self._active(situation, actor).values()
        if not active:
            return f"{actor.name} has no ability to use now"
        affordable = [each for each in active if situation.can_afford(actor, self.price(situation, each))]
        if not affordable:
            return f"{actor.name} has no action left for an ability"
        return self.attack_obstacle(situation, actor) if all(each.is_attack for each in affordable) else None

    def plan(self, situation: Situation, actor: Token, arguments: Arguments) -> AbilityPlan:
        ability = self.usable(situation, actor)[arguments["ability"]]
        if ability.is_attack and (reason := self.attack_obstacle(situation, actor)):
            actor.ruling.refuse_unless_waived(reason)
        effect = plan_effect(situation, actor, ability, arguments)
        return AbilityPlan(**vars(replace(effect, cost=self.price(situation, ability))), ability=ability)

    def is_attack(self, plan: AbilityPlan) -> bool:
        return plan.ability.is_attack

    def perform(self, context: Context, actor: Token, plan: AbilityPlan) -> None:
        ability = plan.ability
        put_and_log(context, actor, f"uses {ability.name}")
        if ability.is_attack:
            if not declare_attack(context, actor.id, None if plan.area else plan.aims[0].target):
                return
            self.count_attack(context, context.token(actor.id), plan)
        if ability.roll:
            roll_and_log(context, actor, ability.name, ability.roll)
        if plan.cells:
            text = if_seen(actor, f"{sentence(ability.name)} covers its area", "Something covers an area")
            context.log(Entry(text, about=(actor.id,), cues=(Flash(plan.cells),)))
        self.take_effect(context, context.token(actor.id), plan)

    def take_effect(self, context: Context, actor: Token, plan: AbilityPlan) -> None:
        """Roll once for all targets. A target that takes less than the full effect gains no condition."""
        ability = plan.ability
        shares = {aim.target: self.share_of_effect(context, actor, plan, aim) for aim in plan.aims}
        aims = [aim for aim in plan.aims if shares[aim.target] and not context.token(aim.target).has("dead")]
        if ability.damage and aims:
            amount = roll_and_log(context, actor, "damage", ability.damage)
            extra = total(roll_extra_damage(context, actor.id)) if ability.is_attack else 0
            amount = max(amount + extra, 0)
            for aim in aims:
                if ability.is_attack:
                    self.strike(context, plan, aim, int(amount * shares[aim.target]))
                else:
                    context.rules.hurt(context, aim.target, int(amount * shares[aim.target]))
        if ability.heals and aims:
            amount = max(roll_and_log(context, actor, "healing", ability.heals), 0)
            for aim in (aim for aim in aims if not context.token(aim.target).has("dead")):
                context.rules.mend(context, aim.target, int(amount * shares[aim.target]))
        for aim in (aim for aim in aims if shares[aim.target] == 1):
            give_condition(context, actor, ability, aim.target)

    def forgo(self, context: Context, actor: Token, plan: AbilityPlan) -> None:
        if not plan.ability.damage:
            raise Refusal("A hit or a miss can only be declared for an ability that deals damage")
        put_and_log(context, actor, f"uses {plan.ability.name}")
        if plan.ability.is_attack:
            self.count_attack(context, context.token(actor.id), plan)

    @if_countable
    def forecast(self, situation: Situation, actor: Token, plan: AbilityPlan) -> Forecasts:
        if not plan.ability.damage:
            return ()
        if not plan.ability.is_attack:
            return (self.forecast_damage(situation, actor, formula_odds(plan.ability.damage)),)
        harm = attack_damage_odds(actor, plan.ability.damage).map(lambda amount: max(amount, 0))
        return tuple(self.forecast_strike(situation, plan, aim, harm) for aim in plan.aims)

    def attack_obstacle(self, situation: Situation, actor: Token) -> str | None:
        """Return why the game's limits on attacking forbid an attacking ability now, or None."""
        return None

    def count_attack(self, context: Context, actor: Token, plan: AbilityPlan) -> None:
        """Apply what follows from having attacked, such as one attack fewer or an end to hiding."""

    def share_of_effect(self, context: Context, actor: Token, plan: AbilityPlan, aim: Aim) -> float:
        """Roll any test to hit, defend or save, and return the target's share of the effect, from 0 to 1."""
        return 1

    def strike(self, context: Context, plan: AbilityPlan, aim: Aim, amount: int) -> None:
        """Deal an attack's damage, through the game's armour."""
        context.rules.hurt(context, aim.target, amount)

    def forecast_strike(self, situation: Situation, plan: AbilityPlan, aim: Aim, harm: Odds[int]) -> Forecast:
        """Forecast `share_of_effect` and `strike` for this damage."""
        return self.forecast_damage(situation, situation.token(aim.target), harm)

    def forecast_damage(self, situation: Situation, victim: Token, harm: Odds[int]) -> Forecast:
        """Forecast this damage, as dealt by the game's `hurt`."""
        return forecast_hit_points(situation, victim, harm)

    def _active(self, situation: Situation, actor: Token) -> dict[str, Ability]:
        return {name: each for name, each in self.usable(situation, actor).items() if not each.passive}
