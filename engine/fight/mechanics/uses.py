"""How often a token has used its abilities, and when the uses come back."""

from dataclasses import replace
from typing import Any, get_args

from engine.fight.actions.context import Context
from engine.fight.dice.formula_parser import parse_formula
from engine.fight.state.log import Entry
from engine.fight.state.token import Token
from engine.fight.state.words import if_known, say
from engine.scenario.triggers import Period

_PERIODS: tuple[Period, ...] = get_args(Period)
_RECHARGE_DIE = parse_formula("1d6")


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


def recharge(context: Context, id: str) -> None:
    """Roll for each ability that recharges and has a use spent."""
    token = context.token(id)
    for ability in token.sheet.abilities if token.used and not context.rules.is_down(token) else ():
        if ability.recharge and token.used.get(ability.name):
            face = context.roll_formula(id, "recharge", _RECHARGE_DIE).total
            is_back = face >= ability.recharge
            used = {**token.used, ability.name: token.used[ability.name] - is_back}
            context.put(token := replace(token, used={name: count for name, count in used.items() if count}))
            text = say("{}'s {} {}", token, ability.name, "recharges" if is_back else "does not recharge")
            working = if_known(token, f"{face} on a d6, and it needs {ability.recharge}")
            context.log(Entry(if_known(token, text), (working,), about=(id,)))
