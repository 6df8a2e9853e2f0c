"""Declaring an attack, which lets others react before it is rolled."""

from collections.abc import Callable
from typing import TypeVar

from engine.fight.actions.action import PlanT
from engine.fight.actions.context import Context
from engine.fight.state.events import Attacking, Cause
from engine.fight.state.log import Entry
from engine.fight.state.questions import Refusal
from engine.fight.state.state import Token
from engine.fight.state.words import reason_of, say

T = TypeVar("T")


def declare_attack(context: Context, id: str, target: str | None, cause: Cause | None = None) -> bool:
    """Announce an attack. Return False if a reaction downs the attacker. A death burst's is down already."""
    was_down = context.rules.is_down(context.token(id))
    context.announce(Attacking(id, target, cause))
    return was_down or not context.rules.is_down(context.token(id))


def declare_and_replan(
    context: Context, id: str, target: str | None, plan: Callable[[Token], PlanT]
) -> PlanT | None:
    """Announce an attack and plan it again, since a reaction may have moved, tripped or disarmed somebody."""
    if not declare_attack(context, id, target):
        return None
    return _replanned(context, id, plan)


def declare_planned(context: Context, cause: Cause, planned: T, plan: Callable[[Token], T]) -> T | None:
    """Announce an attack. Its plan stands unless an ability has answered, and so may have changed things."""
    firings, is_up = context.firings, not context.rules.is_down(context.token(cause.token))
    context.announce(Attacking(cause.token, cause.target, cause))
    if context.firings == firings:
        return planned
    return (
        None
        if is_up and context.rules.is_down(context.token(cause.token))
        else _replanned(context, cause.token, plan)
    )


def _replanned(context: Context, id: str, plan: Callable[[Token], T]) -> T | None:
    try:
        return plan(context.token(id))
    except Refusal as refusal:
        context.log(
            Entry(
                say("{}'s attack is spoilt", context.token(id)), (say("{}", reason_of(refusal)),), about=(id,)
            )
        )
        return None
