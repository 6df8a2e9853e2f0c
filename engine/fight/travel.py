"""The base of every action that takes a token along a route."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar

from engine.fight.actions import Action, Plan, Row
from engine.fight.arguments import Arguments
from engine.fight.commands import ROUTE, Need
from engine.fight.context import Context
from engine.fight.movement import mover_of, walk
from engine.fight.questions import Refusal
from engine.fight.situation import Situation
from engine.fight.state import Token
from engine.fight.threats import Threats
from engine.space.graph import Mover
from engine.space.routes import Reach, Route
from engine.space.units import TOUCH, Cell


@dataclass(frozen=True, kw_only=True)
class Journey(Plan):
    route: Route
    allowance: float


class Travel(Action[Journey]):
    intent = "move"
    verb: ClassVar[str] = "moves"
    avoids: ClassVar[tuple[str, ...]] = ()
    climbs: ClassVar[bool] = False
    jumps: ClassVar[bool] = False
    is_limited: ClassVar[bool] = True
    """If not, the allowance is shown but not enforced."""
    is_plain: ClassVar[bool] = False
    """Whether a click on a cell may use it without its being chosen."""
    has_band: ClassVar[bool] = False
    """Whether its reach is lit without being asked for."""

    @abstractmethod
    def allowance(self, situation: Situation, actor: Token) -> float:
        """How far the actor could go by taking this action now, in cells."""

    def needs(self, situation: Situation, actor: Token) -> tuple[Need, ...]:
        return (ROUTE,)

    def obstacle(self, situation: Situation, actor: Token) -> str | None:
        if hindrance := situation.rules.movement_obstacle(situation, actor):
            return hindrance
        if self.is_limited and self.allowance(situation, actor) <= TOUCH:
            return f"{actor.name} has no movement left"
        return None

    def mover(self, situation: Situation, actor: Token) -> Mover:
        return replace(mover_of(situation, actor), climbs=self.climbs, jumps=self.jumps)

    def reach(self, situation: Situation, actor: Token) -> Reach:
        allowance, mover = self.allowance(situation, actor), self.mover(situation, actor)
        return situation.space.reach(actor.cell, allowance, mover, actor.pace.odd_diagonals)

    def plan(self, situation: Situation, actor: Token, arguments: Arguments) -> Journey:
        goal, waypoints = arguments["to"], arguments.get("via", ())
        mover = self.mover(situation, actor)
        self._check_destination(situation, actor, mover, goal, waypoints)
        threats = Threats(situation, actor, actor.pace.avoids + self.avoids)
        route = None if waypoints else self.reach(situation, actor).route(goal, threats.dangers)
        route = route or situation.space.route(
            actor.cell, (*waypoints, goal), mover, actor.pace.odd_diagonals, threats.dangers
        )
        if route is None:
            raise Refusal("There is no way there")
        allowance, length = self.allowance(situation, actor), situation.rules.length
        if self.is_limited and route.cost > allowance + TOUCH:
            raise Refusal(f"Too far: it takes {length(route.cost)}, and {actor.name} has {length(allowance)}")
        provocations = threats.along(route)
        rows: list[Row] = [(f"Provokes {situation.token(p.reactor).name}", p.reaction) for p in provocations]
        rows += [("Falls", length(-step.link.rise)) for step in route.steps if step.is_fall]
        if any(map(threats.is_burning, route.cells[1:])):
            rows.append(("Passes through", "fire"))
        return Journey(
            title=f"{self.label} {length(route.cost)} of {length(allowance)}",
            rows=tuple(rows),
            route=route,
            traveller=actor.id,
            provocations=provocations,
            allowance=allowance,
        )

    def perform(self, context: Context, actor: Token, plan: Journey) -> None:
        avoids = tuple(dict.fromkeys(actor.pace.avoids + self.avoids))
        context.put(actor.with_pace(left=plan.allowance, avoids=avoids))
        walk(context, actor.id, plan.route, self.verb, self.is_limited)

    def _check_destination(
        self, situation: Situation, actor: Token, mover: Mover, goal: Cell, waypoints: tuple[Cell, ...]
    ) -> None:
        moves = situation.space.moves(mover)
        if goal == actor.cell and not any(stop != goal for stop in waypoints):
            raise Refusal(f"{actor.name} is already there")
        if not moves.can_stand(goal):
            raise Refusal(f"{actor.name} cannot stand there")
        if not moves.can_stop(goal):
            there = situation.tokens_on(situation.cells(actor, goal))
            other = min((token for token in there if token.id != actor.id), key=situation.rules.is_down)
            raise Refusal(f"{other.name} is in the way")
