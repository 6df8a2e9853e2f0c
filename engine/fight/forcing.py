"""Movement against a token's will: forced, which provokes nothing, and compelled, which does."""

from dataclasses import replace

from engine.fight.actions import Directive, Plan, Row
from engine.fight.arguments import Arguments
from engine.fight.commands import ROUTE, TARGET, Need
from engine.fight.context import Context
from engine.fight.log import Entry, Slide
from engine.fight.movement import arrive, mover_of, walk
from engine.fight.questions import Refusal
from engine.fight.situation import Situation
from engine.fight.state import Pace, Token
from engine.fight.threats import hazard_rows
from engine.fight.travel import plan_journey
from engine.space.routes import Route
from engine.space.sliding import slide
from engine.space.units import degrees_towards


def bearing(situation: Situation, token: Token, other: Token) -> float:
    """The direction from one token straight through another, in degrees."""
    return degrees_towards(situation.middle(token), situation.middle(other))


def forced_route(situation: Situation, token: Token, direction: float, steps: int) -> Route:
    mover = mover_of(situation, token, omniscient=True)
    moves = situation.space.moves(replace(mover, blocked=mover.blocked | mover.crowded, jumps=True))
    return slide(moves, token.cell, direction, steps)


def force(context: Context, id: str, route: Route, verb: str = "pushed") -> int:
    """Returns how many steps it was carried."""
    name, place, count = context.token(id).name, len(context.entries), 0
    if not route.steps:
        context.log(Entry(f"{name} has no room to be {verb}", about=(id,)))
        return 0

    def account(steps: int) -> Entry:
        slide = Slide(id, route.cells[: steps + 1])
        return Entry(f"{name} is {verb} {context.rules.length(steps)}", about=(id,), cues=(slide,))

    context.log(account(1))
    for count, (origin, step) in enumerate(zip(route.cells, route.steps, strict=False), 1):
        context.put(replace(context.token(id), cell=step.to))
        context.log(account(count), in_place_of=place)
        arrive(context, id, origin, step, forced=True)
        if context.take_halt(id) or context.token(id).cell != step.to:
            break
    context.halt(id)
    return count


def forcing_rows(situation: Situation, token: Token, route: Route) -> tuple[Row, ...]:
    falls = (("Falls", situation.rules.length(-step.link.rise)) for step in route.steps if step.is_fall)
    return (*falls, *hazard_rows(situation, token, route, is_forced=True))


class Push(Directive):
    id, label, icon = "push", "Push", "arrow-expand-right"
    help = "Force a token along a straight line. It provokes nothing, stops at walls, and can fall."

    def needs(self, situation: Situation) -> tuple[Need, ...]:
        return (
            TARGET,
            Need("direction", "direction", "Direction"),
            Need("steps", "whole", "Steps", bounds=(1, 1000)),
        )

    def plan(self, situation: Situation, arguments: Arguments) -> Plan:
        token, length = situation.token(arguments["targets"][0]), situation.rules.length
        route = forced_route(situation, token, arguments["direction"], arguments["steps"])
        if not route.steps:
            raise Refusal(f"{token.name} has no room to be pushed that way")
        rows = list(forcing_rows(situation, token, route))
        if len(route.steps) < arguments["steps"]:
            rows.append(("Stopped short of", length(arguments["steps"])))
        title = f"Push {token.name} {length(len(route.steps))}"
        return Plan(title=title, rows=tuple(rows), route=route, traveller=token.id)

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        assert plan.route and plan.traveller
        force(context, plan.traveller, plan.route)


class Compel(Directive):
    id, label, icon = "compel", "Compel", "account-arrow-right"
    help = "Make a token walk a route, in or out of its turn. It provokes as usual, and spends no movement."

    def needs(self, situation: Situation) -> tuple[Need, ...]:
        return TARGET, ROUTE

    def obstacle(self, situation: Situation, token: Token) -> str | None:
        if token.seat or situation.rules.is_down(token):
            return f"{token.name} is {'riding' if token.seat else 'down'}, and cannot walk"
        return situation.rules.movement_obstacle(situation, token)

    def plan(self, situation: Situation, arguments: Arguments) -> Plan:
        token = replace(situation.token(arguments["targets"][0]), pace=Pace())
        journey = plan_journey(situation, token, mover_of(situation, token), arguments)
        return replace(journey, title=f"Compel {token.name} to walk {journey.title}")

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        assert plan.route and plan.traveller
        token = context.token(plan.traveller)
        context.put(replace(token, pace=Pace()))
        walk(context, token.id, plan.route, "is compelled to walk", is_limited=False)
        context.put(replace(context.token(token.id), pace=token.pace))
