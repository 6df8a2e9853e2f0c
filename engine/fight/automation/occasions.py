"""The occasion on which an ability or a trigger is considered, and whether its conditions hold then."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from engine.fight.state.events import Cause, Event
from engine.fight.state.situation import Situation
from engine.fight.state.token import Token
from engine.scenario.triggers import ALLY, OTHER, SELF, ConditionSpec
from engine.space.units import TOUCH


@dataclass(frozen=True)
class Occasion:
    bearer: str | None
    """None for a scenario's trigger."""
    other: str | None = None
    cause: Cause | None = None
    """The attack under way."""
    event: Event | None = None
    ally: str | None = None

    def id_of(self, name: str) -> str | None:
        """The id that a stand-in such as "other" stands for. Any other name is itself."""
        return {SELF: self.bearer, OTHER: self.other, ALLY: self.ally}.get(name, name)


def all_hold(situation: Situation, conditions: Iterable[ConditionSpec], occasion: Occasion) -> bool:
    return all(_holds(situation, each, occasion) for each in conditions)


def _holds(situation: Situation, condition: ConditionSpec, occasion: Occasion) -> bool | None:
    """None if it asks about a token or an attack that is not there. Its `not` does not hold either."""
    results = list(_results(situation, condition, occasion))
    return False if False in results else None if None in results else True


def _results(situation: Situation, condition: ConditionSpec, occasion: Occasion) -> Iterator[bool | None]:
    if condition.flag:
        yield condition.flag in situation.state.flags
    if condition.weapon:
        yield _is_with(occasion.cause, condition.weapon)
    if condition.unless:
        inner = _holds(situation, condition.unless, occasion)
        yield None if inner is None else not inner
    if condition.any_of:
        inners = [_holds(situation, each, occasion) for each in condition.any_of]
        yield True if True in inners else None if None in inners else False
    if (condition.has, condition.health_below, condition.within, condition.flanked) == (None,) * 4:
        return
    tokens = situation.state.tokens
    bearer = tokens.get(occasion.bearer or occasion.other or "")
    who = tokens.get(occasion.id_of(condition.who) or "") if condition.who else bearer
    if who is None:
        yield None
        return
    if condition.has:
        ids = (each.replace("-", " ") for each in situation.rules.conditions_of(who))
        yield condition.has.replace("-", " ") in ids
    if condition.health_below is not None:
        yield situation.rules.health(who).share < condition.health_below - TOUCH
    if condition.within is not None:
        most = condition.within / situation.rules.units_per_cell + TOUCH
        yield None if bearer is None else situation.distance(bearer, who) <= most
    if condition.flanked is not None:
        yield None if bearer is None else _is_flanked(situation, who, bearer) == condition.flanked


def _is_with(cause: Cause | None, weapon: str) -> bool | None:
    if cause is None or not cause.weapon:
        return None
    return weapon in (cause.weapon.lower(), "melee" if cause.is_melee else "ranged")


def _is_flanked(situation: Situation, who: Token, bearer: Token) -> bool:
    return any(
        each.id not in (bearer.id, who.id)
        and situation.scenario.are_allied(bearer.side, each.side)
        and not (each.asleep or situation.rules.is_down(each))
        and situation.reaches(each, situation.cells(who), 1)
        for each in situation.tokens
    )
