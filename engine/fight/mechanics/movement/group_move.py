"""Moving a whole side together while exploring."""

import math
from dataclasses import dataclass, replace
from itertools import chain, repeat

from engine.fight.actions.context import Context
from engine.fight.mechanics.movement.steps import (
    fall_back_to_free_cell,
    move_to_free_cell,
    mover_of,
    take_steps,
)
from engine.fight.mechanics.movement.threats import Threats
from engine.fight.mechanics.movement.travel import MovePlan, Travel
from engine.fight.state.commands import Arguments
from engine.fight.state.log import Entry
from engine.fight.state.situation import Situation
from engine.fight.state.token import Budget, Token
from engine.fight.visibility.view import View
from engine.scenario.wording import counted
from engine.space.routes import Route
from engine.space.units import Cell, level_of

_CLOSE_ORDER = 2.0
_LOOSEST_ORDER = 12


@dataclass(frozen=True, kw_only=True)
class _GroupMovePlan(MovePlan):
    viewer: str | None = None
    """The side on whose knowledge the others find their ways, if the leader has."""


class GroupMove(Travel):
    id, label, icon, slot = "march", "Move together", "account-group", ""
    help = (
        "While exploring, lead all of one's side who can follow. All halt when a foe or trap comes to light."
    )
    is_plain, is_limited, can_be_waived = True, False, False

    def cost(self, situation: Situation, actor: Token) -> Budget:
        return {}

    def allowance(self, situation: Situation, actor: Token) -> float:
        return 0.0

    def obstacle(self, situation: Situation, actor: Token) -> str | None:
        return (
            super().obstacle(situation, actor) if situation.is_exploring else "In a combat, each moves alone"
        )

    def plan(self, situation: Situation, actor: Token, arguments: Arguments) -> _GroupMovePlan:
        journey = super().plan(situation, actor, arguments)
        company = ("With", counted(len(followers(situation, actor)), "other"))
        return _GroupMovePlan(**{**vars(journey), "rows": (company, *journey.rows)}, viewer=situation.viewer)

    def perform(self, context: Context, actor: Token, plan: MovePlan) -> None:
        assert isinstance(plan, _GroupMovePlan)
        leader = context.steered_by(actor)
        known = View(context, plan.viewer) if plan.viewer else Situation(context.loaded, context.state)
        routes = {leader.id: plan.route, **_routes_behind(known, leader, plan.route, followers(known, actor))}
        visited = _walk_in_step(context, routes)
        for id in reversed(routes):
            fall_back_to_free_cell(context, id, visited[id])
        for id in reversed(routes):
            move_to_free_cell(context, id)


def followers(situation: Situation, actor: Token) -> list[Token]:
    leader, rules = situation.steered_by(actor), situation.rules
    return [
        token
        for token in situation.tokens
        if (token.side, token.hidden) == (actor.side, actor.hidden)
        and token.id != leader.id
        and not (token.seat or token.asleep or rules.is_down(token))
        and not situation.movement_obstacle(token)
    ]


def _routes_behind(
    situation: Situation, leader: Token, route: Route, others: list[Token]
) -> dict[str, Route]:
    """A route for each follower to its place in the formation. One with no route stays behind."""
    grid, goal, routes = situation.grid, route.cells[-1], {}
    taken = set(situation.cells(leader, goal))
    leaving = {cell for token in (leader, *others) for cell in situation.cells(token)}
    for token in sorted(others, key=lambda token: situation.distance(leader, token)):
        mover, dangers = (
            mover_of(situation, token, flies=situation.prefers_flight(token)),
            Threats(situation, token, ()).dangers,
        )
        mover = replace(mover, crowded=(mover.crowded - leaving) | taken)
        offset = complex(*grid.centre(token.cell)) - complex(*grid.centre(leader.cell))
        wanted = complex(*grid.centre(goal)) + offset * min(_CLOSE_ORDER / abs(offset or 1), 1)
        near = situation.space.reach(goal, _LOOSEST_ORDER, mover).costs
        traps = {
            cell
            for map_object in situation.state.map_objects.values()
            if map_object.is_known_to(token.side)
            for cell in map_object.danger
        }
        places = {
            cell: math.dist(grid.centre(cell), (wanted.real, wanted.imag))
            + 2 * max(cost - _CLOSE_ORDER, 0)
            + _LOOSEST_ORDER * (level_of(cell) != level_of(goal))
            for cell, cost in near.items()
            if taken.isdisjoint(own := situation.cells(token, cell)) and traps.isdisjoint(own)
        }
        place = min(places, key=places.__getitem__, default=token.cell)
        if place != token.cell and (
            way := situation.space.route(token.cell, (place,), mover, False, dangers)
        ):
            routes[token.id] = way
        taken.update(situation.cells(token, place if token.id in routes else None))
    return routes


def _walk_in_step(context: Context, routes: dict[str, Route]) -> dict[str, list[Cell]]:
    """Walk all the routes at once, timed so that nobody passes the leader. If one stops, all do."""
    lines: dict[str, Entry] = {}
    longest = len(next(iter(routes.values())).steps)
    walks = {
        id: chain(
            repeat(None, longest - len(route.steps)), take_steps(context, id, route, "moves", False, lines)
        )
        for id, route in routes.items()
    }
    visited = {id: [route.places(context.token(id).altitude)[0]] for id, route in routes.items()}
    while walking := [id for id in routes if len(visited[id]) < len(routes[id].cells)]:
        for id in walking:
            try:
                visited[id] += filter(None, [next(walks[id])])
            except StopIteration:
                return visited
            if context.take_halt(id) or context.rules.is_down(context.token(id)):
                return visited
    return visited


GROUP_MOVE = GroupMove()
