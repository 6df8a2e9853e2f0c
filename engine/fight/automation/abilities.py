"""What the engine needs of a game's abilities, and which of them are ready for an event."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Protocol

from engine.fight.actions.action import Action, Plan, PlanT
from engine.fight.actions.context import Context
from engine.fight.actions.ruleset import RuleSet, rule_set_of
from engine.fight.automation.occasions import Occasion, all_hold
from engine.fight.mechanics.uses import uses_left
from engine.fight.state.situation import Situation
from engine.fight.state.token import Budget, Condition, Token
from engine.scenario.triggers import AbilityEvent, ConditionSpec, EffectSpec

_ON_BEING_HURT = ("would-be-damaged", "is-damaged", "is-hit", "is-downed")


class SheetAbility(Protocol):
    """`Ability` in engine.rules implements and documents it."""

    name: str
    text: str
    uses: int | None
    when: AbilityEvent | None
    optional: bool
    passive: bool
    conditions: tuple[ConditionSpec, ...]
    do: tuple[EffectSpec, ...]
    heals: Any
    is_free: bool
    is_conditional: bool

    def condition(self, units_per_cell: float) -> Condition: ...


class AbilityAction(Action[PlanT]):
    """A rule set that lists one among its actions has `abilities` on its sheets."""

    @abstractmethod
    def price(self, situation: Situation, ability: Any) -> Budget: ...

    @abstractmethod
    def fault_of(self, situation: Situation, ability: Any) -> str | None: ...

    @abstractmethod
    def plan_response(
        self, situation: Situation, bearer: Token, ability: Any, occasion: Occasion
    ) -> Plan | None:
        """Plan an ability that an event sets off. None if it has nothing but `do`. Raises Refusal."""

    @abstractmethod
    def perform_response(self, context: Context, bearer: Token, plan: Any) -> None:
        """Carry out that plan, with those of its effects that do not change the event."""


@lru_cache(16)
def ability_action(rules: RuleSet) -> AbilityAction[Any] | None:
    return next((each for each in rules.actions if isinstance(each, AbilityAction)), None)


def abilities_of(situation: Situation, token: Token) -> Sequence[SheetAbility]:
    abilities: Sequence[SheetAbility] = getattr(token.sheet, "abilities", ())
    return abilities if abilities and ability_action(rule_set_of(situation)) else ()


def response_price(situation: Situation, ability: SheetAbility) -> Budget:
    action = ability_action(rule_set_of(situation))
    return {} if ability.is_free or action is None else action.price(situation, ability)


def is_asked(ability: SheetAbility) -> bool:
    return ability.optional or not ability.is_free


def has_effect(ability: SheetAbility, effect: str) -> bool:
    return any(each["do"] == effect for each in ability.do)


def ready_abilities(situation: Situation, when: AbilityEvent, occasion: Occasion) -> list[SheetAbility]:
    """The bearer's abilities that this event sets off, that it can pay for, and whose conditions hold."""
    bearer = situation.state.tokens.get(occasion.bearer or "")
    if bearer is None:
        return []
    return [
        each
        for each in abilities_of(situation, bearer)
        if each.when == when
        and uses_left(bearer, each) != 0
        and _is_able(situation, bearer, each)
        and all_hold(situation, each.conditions, occasion)
    ]


def _is_able(situation: Situation, bearer: Token, ability: SheetAbility) -> bool:
    """What just happens to a hurt creature, such as thorns, needs no wits. What it is asked about does."""
    is_out = bearer.asleep or situation.rules.is_down(bearer)
    if not is_asked(ability):
        return not is_out or ability.when in _ON_BEING_HURT
    if is_out and ability.when != "is-downed":
        return False
    if ability.is_free:
        return True
    combat, action = situation.state.combat, ability_action(rule_set_of(situation))
    return not (
        (combat and bearer.id in combat.surprised)
        or bearer.why_forbidden("react")
        or situation.rules.shortfall(bearer, response_price(situation, ability))
        or (bearer.held and response_price(situation, ability))
        or situation.rules.prohibition(situation, bearer, action)
    )
