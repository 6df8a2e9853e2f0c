"""Forced movement, which provokes nothing."""

from dataclasses import replace

from engine.fight.actions.context import Context
from engine.fight.actions.ruleset import rule_set_of
from engine.fight.mechanics.movement import finish_step, mover_of
from engine.fight.mechanics.threats import hazard_rows
from engine.fight.state.log import Callout, Entry, Slide
from engine.fight.state.situation import Situation
from engine.fight.state.state import Token
from engine.fight.state.summary import Row
from engine.fight.state.words import say
from engine.space.routes import Route
from engine.space.units import degrees_towards


def bearing(situation: Situation, token: Token, other: Token) -> float:
    """The direction from one token straight through another, in degrees."""
    return degrees_towards(situation.middle(token), situation.middle(other))


def forced_route(situation: Situation, token: Token, direction: float, steps: int) -> Route:
    mover = mover_of(situation, token, omniscient=True)
    mover = replace(mover, blocked=mover.blocked | mover.crowded, jumps=True)
    return situation.space.push_route(token.cell, direction, steps, mover)


def ends_in_chasm(situation: Situation, token: Token, route: Route) -> bool:
    return bool(route.steps) and situation.is_in_chasm(token, route.end)


def force_move(context: Context, id: str, route: Route, verb: str = "pushed") -> int:
    """Move a token along a route against its will. Returns how many steps it went."""
    token, place, count = context.token(id), len(context.entries), 0
    if not route.steps:
        context.log(Entry(say("{} has no room to be {}", token, verb), about=(id,)))
        return 0

    def account(steps: int) -> Entry:
        slide = Slide(id, route.cells[: steps + 1])
        return Entry(say("{} is {} {}", token, verb, context.rules.length(steps)), about=(id,), cues=(slide,))

    context.take_halt(id)
    context.log(account(1))
    for count, (origin, step) in enumerate(zip(route.cells, route.steps, strict=False), 1):
        context.put(replace(context.token(id), cell=step.to))
        context.log(account(count), in_place_of=place)
        if context.is_in_chasm(context.token(id)):
            _fall_into_chasm(context, context.token(id))
            break
        finish_step(context, id, origin, step, forced=True)
        if context.take_halt(id) or context.token(id).cell != step.to:
            break
    context.halt(id)
    return count


def forced_move_rows(situation: Situation, token: Token, route: Route) -> tuple[Row, ...]:
    if ends_in_chasm(situation, token, route):
        on_ground = forced_move_rows(situation, token, Route(route.start, route.steps[:-1]))
        return (*on_ground, ("Falls", "into the chasm, and dies"))
    falls = (("Falls", situation.rules.length(-step.link.rise)) for step in route.steps if step.is_fall)
    return (*falls, *hazard_rows(situation, token, route, is_forced=True))


def _fall_into_chasm(context: Context, token: Token) -> None:
    """Kill the token and its riders."""
    cue = Callout(token.id, "Falls", "bad")
    context.log(Entry(say("{} falls into the chasm", token), about=(token.id,), tone="bad", cues=(cue,)))
    context.put(replace(token, seat=None, held=None))
    rule_set_of(context).kill(context, token.id)
    for rider in context.riders_of(token):
        _fall_into_chasm(context, rider)
