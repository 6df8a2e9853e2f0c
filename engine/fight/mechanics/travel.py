"""The base of every action that takes a token along a route."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar

from engine.fight.actions.action import Action, Plan
from engine.fight.actions.context import Context
from engine.fight.mechanics.device_links import links_lost_along
from engine.fight.mechanics.movement import mover_of, walk
from engine.fight.mechanics.threats import Threats, hazard_rows
from engine.fight.state.commands import ROUTE, Arguments
from engine.fight.state.questions import Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.state import Pace, Seat, Token
from engine.space.moves import Mover
from engine.space.routes import Reach, Route
from engine.space.units import TOUCH, Cell

_EXPLORING_REACH = 24
"""How far the search for routes is kept at hand while nothing limits a move."""


@dataclass(frozen=True, kw_only=True)
class MovePlan(Plan):
    route: Route
    allowance: float = 0.0


class Travel(Action[MovePlan]):
    intent, can_be_waived = "move", True
    verb: ClassVar[str] = "moves"
    avoids: ClassVar[tuple[str, ...]] = ()
    """The reactions that no step provokes for the rest of the turn."""
    slips_past: ClassVar[tuple[str, ...]] = ()
    """Those that only its own steps do not provoke."""
    climbs: ClassVar[bool] = False
    jumps: ClassVar[bool] = False
    is_limited: ClassVar[bool] = True
    """If not, the allowance is shown but not enforced."""
    is_plain: ClassVar[bool] = False
    """Whether a click on a cell may use it without its being chosen."""
    has_band: ClassVar[bool] = False
    """Whether its reach is lit without being asked for."""
    parameters = (ROUTE,)

    @abstractmethod
    def allowance(self, situation: Situation, actor: Token) -> float:
        """How far the actor could go by taking this action now, in cells."""

    def has_limit(self, situation: Situation) -> bool:
        return self.is_limited and not situation.is_exploring

    def obstacle(self, situation: Situation, actor: Token) -> str | None:
        traveller = situation.steered_by(actor)
        if traveller.seat:
            return f"{actor.name} is a passenger"
        if traveller is actor and (
            rider := next((r for r in situation.riders_of(actor) if r.seat == Seat(actor.id)), None)
        ):
            return f"{actor.name} moves on {rider.name}'s turn"
        if hindrance := situation.movement_obstacle(traveller):
            return hindrance
        if self.has_limit(situation) and self.allowance(situation, actor) <= TOUCH:
            return f"{actor.name} has no movement left"
        return None

    def mover(self, situation: Situation, actor: Token) -> Mover:
        return replace(mover_of(situation, situation.steered_by(actor)), climbs=self.climbs, jumps=self.jumps)

    def reach(self, situation: Situation, actor: Token) -> Reach:
        allowance = _EXPLORING_REACH if situation.is_exploring else self.allowance(situation, actor)
        mover = self.mover(situation, actor)
        return situation.space.reach(
            situation.steered_by(actor).cell, allowance, mover, actor.pace.odd_diagonals
        )

    def plan(self, situation: Situation, actor: Token, arguments: Arguments) -> MovePlan:
        traveller = replace(situation.steered_by(actor), pace=self._pace(actor))
        if traveller.seat:
            raise Refusal(f"{actor.name} must get off first")
        journey = plan_move(
            situation, traveller, self.mover(situation, actor), arguments, self.reach(situation, actor)
        )
        cost, allowance, length = journey.route.cost, self.allowance(situation, actor), situation.rules.length
        if self.has_limit(situation) and cost > allowance + TOUCH:
            actor.ruling.refuse_unless_waived(
                f"Too far: it takes {length(cost)}, and {actor.name} has {length(allowance)}"
            )
        return replace(
            journey,
            title=f"{self.label} {length(cost)}" + f" of {length(allowance)}" * (not situation.is_exploring),
            allowance=allowance,
        )

    def perform(self, context: Context, actor: Token, plan: MovePlan) -> None:
        traveller = context.steered_by(actor)
        context.put(replace(traveller, pace=replace(self._pace(actor), left=plan.allowance)))
        is_level = not any(step.climbed or step.link.rise for step in plan.route.steps)
        verb = Travel.verb if is_level and (self.climbs or self.jumps) else self.verb
        walk(context, traveller.id, plan.route, verb, self.has_limit(context) and not actor.ruling.waives)
        # A mount walks on its rider's movement, so the account goes back to the rider.
        pace = context.token(traveller.id).pace
        pace = replace(pace, avoids=tuple(id for id in pace.avoids if id not in self.slips_past))
        context.put(replace(context.token(traveller.id), pace=Pace()))
        context.put(replace(context.token(actor.id), pace=pace))

    def _pace(self, actor: Token) -> Pace:
        return replace(
            actor.pace, avoids=tuple(dict.fromkeys(actor.pace.avoids + self.avoids + self.slips_past))
        )


def plan_move(
    situation: Situation, traveller: Token, mover: Mover, arguments: Arguments, reach: Reach | None = None
) -> MovePlan:
    """The best route at any cost, and what it risks. A `reach` that is at hand spares a search."""
    goal, waypoints = arguments["to"], arguments.get("via", ())
    _check_destination(situation, traveller, mover, goal, waypoints)
    threats, pace, length = (
        Threats(situation, traveller, traveller.pace.avoids),
        traveller.pace,
        situation.rules.length,
    )
    route = reach.route(goal, threats.dangers) if reach and not waypoints else None
    route = route or situation.space.route(
        traveller.cell, (*waypoints, goal), mover, pace.odd_diagonals, threats.dangers
    )
    if route is None:
        raise Refusal("There is no way there")
    provocations = threats.along(route)
    losses = links_lost_along(situation, traveller, route)
    rows = (
        *((f"Provokes {situation.token(each.reactor).name}", each.reaction) for each in provocations),
        *(("Falls", length(-step.link.rise)) for step in route.steps if step.is_fall),
        *hazard_rows(situation, traveller, route),
        *((f"Drops the link to {network}", device) for _, device, network in losses),
    )
    return MovePlan(
        title=length(route.cost),
        rows=rows,
        route=route,
        traveller=traveller.id,
        provocations=provocations,
        alerts=tuple(cell for cell, _, _ in losses),
    )


def _check_destination(
    situation: Situation, traveller: Token, mover: Mover, goal: Cell, waypoints: tuple[Cell, ...]
) -> None:
    moves = situation.space.moves(mover)
    if goal == traveller.cell and not any(stop != goal for stop in waypoints):
        raise Refusal(f"{traveller.name} is already there")
    if not moves.can_stand(goal):
        raise Refusal(f"{traveller.name} cannot stand there")
    if not moves.can_stop(goal):
        there = sorted(situation.tokens_on(situation.cells(traveller, goal)), key=situation.rules.is_gone)
        names = [token.name for token in there if token.id != traveller.id and not token.seat]
        raise Refusal(f"{next(iter(names), 'Something')} is in the way")
