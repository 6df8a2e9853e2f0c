"""Declaring an attack, which lets others react before it is rolled."""

from collections.abc import Callable

from engine.fight.actions.action import PlanT
from engine.fight.actions.context import Context
from engine.fight.state.events import Attacking
from engine.fight.state.log import Entry
from engine.fight.state.questions import Refusal
from engine.fight.state.state import Token
from engine.fight.state.words import reason_of, say


def declare_attack(context: Context, id: str, target: str | None) -> bool:
    """Announce an attack. Return whether the attacker is still up after any reactions."""
    context.announce(Attacking(id, target))
    return not context.rules.is_down(context.token(id))


def declare_and_replan(
    context: Context, id: str, target: str | None, plan: Callable[[Token], PlanT]
) -> PlanT | None:
    """Announce an attack and plan it again, since a reaction may have moved, tripped or disarmed somebody."""
    if not declare_attack(context, id, target):
        return None
    try:
        return plan(context.token(id))
    except Refusal as refusal:
        context.log(
            Entry(
                say("{}'s attack is spoilt", context.token(id)), (say("{}", reason_of(refusal)),), about=(id,)
            )
        )
        return None
