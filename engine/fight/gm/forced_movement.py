"""Pushing a token, or making it walk."""

from dataclasses import replace

from engine.fight.actions.action import GmCommand, Plan
from engine.fight.actions.context import Context
from engine.fight.mechanics.movement.forced_movement import (
    bearing,
    ends_in_chasm,
    force_move,
    forced_move_rows,
    forced_route,
)
from engine.fight.mechanics.movement.steps import mover_of, walk
from engine.fight.mechanics.movement.travel import plan_move
from engine.fight.state.commands import ROUTE, TARGET, Arguments, Parameter
from engine.fight.state.questions import Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.token import Pace, Token


class Push(GmCommand):
    id, label, icon = "push", "Push", "arrow-expand-right"
    help = "Force a token along a straight line. It provokes nothing, stops at walls, and can fall."
    parameters = (
        TARGET,
        Parameter("direction", "direction", "Direction", optional=True),
        Parameter("away_from", "text", "Or away from", optional=True),
        Parameter("toward", "text", "Or toward", optional=True),
        Parameter("steps", "whole", "Steps", bounds=(1, 1000)),
    )

    def plan(self, situation: Situation, arguments: Arguments) -> Plan:
        token, length = situation.token(arguments["targets"][0]), situation.rules.length
        route = forced_route(situation, token, _direction(situation, token, arguments), arguments["steps"])
        if not route.steps:
            raise Refusal(f"{token.name} has no room to be pushed that way")
        rows = list(forced_move_rows(situation, token, route))
        if len(route.steps) < arguments["steps"] and not ends_in_chasm(situation, token, route):
            rows.append(("Stopped short of", length(arguments["steps"])))
        title = f"Push {token.name} {length(len(route.steps))}"
        return Plan(title=title, rows=tuple(rows), route=route, traveller=token.id)

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        assert plan.route and plan.traveller
        force_move(context, plan.traveller, plan.route)


def _direction(situation: Situation, token: Token, arguments: Arguments) -> float:
    given = [key for key in ("direction", "away_from", "toward") if key in arguments]
    if len(given) != 1:
        raise Refusal('A push needs one of "direction", "away_from" and "toward"')
    if given == ["direction"]:
        return float(arguments["direction"])
    other = situation.token_named(arguments[given[0]])
    if situation.middle(other) == situation.middle(token):
        raise Refusal(f"{token.name} is just where {other.name} is")
    return bearing(situation, token, other) if given == ["toward"] else bearing(situation, other, token)


class Compel(GmCommand):
    id, label, icon = "compel", "Compel", "account-arrow-right"
    help = "Make a token walk a route, in or out of its turn. It provokes as usual, and spends no movement."
    parameters = TARGET, ROUTE

    def obstacle(self, situation: Situation, token: Token) -> str | None:
        if token.seat or situation.rules.is_down(token):
            return f"{token.name} is {'riding' if token.seat else 'down'}, and cannot walk"
        return situation.movement_obstacle(token)

    def plan(self, situation: Situation, arguments: Arguments) -> Plan:
        token = replace(situation.token(arguments["targets"][0]), pace=Pace())
        mover = mover_of(situation, token, flies=situation.prefers_flight(token))
        try:
            move = plan_move(situation, token, mover, arguments)
        except Refusal:
            # With no safe way there, it walks off the edge.
            move = plan_move(situation, token, replace(mover, jumps=True), arguments)
        return replace(move, title=f"Compel {token.name} to walk {move.title}")

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        assert plan.route and plan.traveller
        token = context.token(plan.traveller)
        context.put(replace(token, pace=Pace()))
        walk(context, token.id, plan.route, "is compelled to walk", is_limited=False)
        context.put(replace(context.token(token.id), pace=token.pace))
