"""How often a token has used its abilities, and when the uses come back."""

from dataclasses import replace
from typing import Any, get_args

from engine.fight.state.state import Token
from engine.scenario.triggers import Period

_PERIODS: tuple[Period, ...] = get_args(Period)


def uses_left(token: Token, ability: Any) -> int | None:
    """None if the ability has no limit."""
    return None if ability.uses is None else max(int(ability.uses) - token.used.get(ability.name, 0), 0)


def with_use_spent(token: Token, ability: Any) -> Token:
    if not uses_left(token, ability):
        return token
    return replace(token, used={**token.used, ability.name: token.used.get(ability.name, 0) + 1})


def with_uses_back(token: Token, period: Period) -> Token:
    """Give back the uses that last for this period, or for a shorter one."""
    if not token.used:
        return token
    longer = _PERIODS[_PERIODS.index(period) + 1 :]
    kept = {each.name for each in token.sheet.abilities if each.per in longer}
    used = {name: count for name, count in token.used.items() if name in kept}
    return token if used == token.used else replace(token, used=used)
