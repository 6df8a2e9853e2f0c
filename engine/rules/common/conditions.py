"""Conditions that follow from a token's status, such as a jam."""

from collections.abc import Callable, Mapping

from engine.fight.actions.context import Context
from engine.fight.state.token import Token


def end_undone_conditions(context: Context, status_conditions: Callable[[Token], Mapping[str, bool]]) -> None:
    """End each condition that the GM or the scenario set, once the status no longer has its effect."""
    for token in (each for each in context.tokens if each.conditions):
        holds = status_conditions(token)
        if ended := [each.id for each in token.conditions if holds.get(each.id) is False]:
            context.put(token.losing(*ended))
