"""Pathfinding. The best route is the cheapest, then provokes the fewest foes, then is the straightest."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import count, pairwise
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from engine.space.moves import Moves, Node
from engine.space.steps import COST_UNIT, Link
from engine.space.units import SKIMMING, TOUCH, Cell, air_cell, plan_array, plan_of

Provokes = Callable[[Cell, Cell], frozenset[str]]
"""Gives the ids of the tokens that may react to a step from one cell to the next."""

_ARRIVED = "arrived"
_LARGEST_SEALED_ROOM = 600
_MOST_CANDIDATES = 16


@dataclass(frozen=True)
class Step:
    link: Link
    cost: float
    odd_after: bool
    climbed: bool
    flown: bool = False

    @property
    def to(self) -> Cell:
        return self.link.to

    @property
    def altitude(self) -> float:
        """The mover's, after the step."""
        return self.link.altitude

    @property
    def is_fall(self) -> bool:
        return self.link.is_fall and not self.climbed


@dataclass(frozen=True)
class Route:
    start: Cell
    steps: tuple[Step, ...] = ()

    @property
    def cells(self) -> tuple[Cell, ...]:
        return (self.start, *(step.to for step in self.steps))

    def places(self, altitude: float) -> tuple[Cell, ...]:
        """As `cells`, from a first altitude. Those of a flight have their own, and only its end lands."""
        if not any(step.flown for step in self.steps):
            return self.cells
        goes_on = [*(step.flown for step in self.steps[1:]), False]
        later = (
            air_cell(step.to, step.altitude or SKIMMING * (step.flown and flies_on))
            for step, flies_on in zip(self.steps, goes_on, strict=True)
        )
        return (air_cell(self.start, altitude), *later)

    @property
    def end(self) -> Cell:
        return self.steps[-1].to if self.steps else self.start

    @property
    def cost(self) -> float:
        return math.fsum(step.cost for step in self.steps)


class _Candidate(NamedTuple):
    length: float
    drift: float
    """How far its cells stray from the straight line to the goal, in total."""
    node: Node
    previous: "_Candidate | None"


class Reach:
    """One search from a cell. It gives the cost of each cell reached, and the best route to any of them."""

    def __init__(
        self, moves: Moves, start: Node, previous: dict[Node, list[Node]], costs: dict[Node, int]
    ) -> None:
        self._moves = moves
        self._start = start
        self._previous = previous
        self._costs = costs

    @cached_property
    def costs(self) -> dict[Cell, float]:
        """The cost of each cell that the mover can stop on, the start included."""
        cheapest: dict[Cell, float] = {}
        for node, cost in self._moves.ends_among(self._costs).items():
            if (cell := node[0]) not in cheapest and (cell == self._start[0] or self._moves.can_stop(cell)):
                cheapest[cell] = cost / COST_UNIT
        return cheapest

    def route(self, goal: Cell, provokes: Provokes | None = None) -> Route | None:
        arcurrents = [node for node in self._moves.ends_at(goal) if node in self._costs]
        if not arcurrents:
            return None
        least = min(self._costs[node] for node in arcurrents)
        arcurrents = [node for node in arcurrents if self._costs[node] == least]
        found = self._candidates(arcurrents, provokes)
        _, last = min(
            (item for node in arcurrents for item in found[node].items()),
            key=lambda item: (len(item[0]), item[1].length, item[1].node[1], item[1].drift),
        )
        nodes = []
        way: _Candidate | None = last
        while way:
            nodes.append(way.node)
            way = way.previous
        return Route(self._start[0], tuple(self._step(*pair) for pair in pairwise(reversed(nodes))))

    def _candidates(
        self, arcurrents: list[Node], provokes: Provokes | None
    ) -> dict[Node, dict[frozenset[str], _Candidate]]:
        """For each node on a cheapest route, the straightest route to it for each set of foes provoked."""
        on_the_way = dict.fromkeys(arcurrents)
        waiting = list(arcurrents)
        while waiting:
            fresh = [node for node in self._previous[waiting.pop()] if node not in on_the_way]
            on_the_way.update(dict.fromkeys(fresh))
            waiting += fresh
        nodes = sorted(on_the_way, key=lambda node: (self._costs[node], node))
        centres = self._moves.grid.centres(plan_array(node[0] for node in nodes))
        offsets, heading = centres - centres[0], centres[-1] - centres[0]
        drifts = np.abs(offsets[:, 0] * heading[1] - offsets[:, 1] * heading[0]).tolist()
        if self._moves.mover.flies:
            centres = np.c_[centres, [self._moves.height_of(node) for node in nodes]]
        places = dict(zip(nodes, centres.tolist(), strict=True))

        found = {self._start: {frozenset[str](): _Candidate(0.0, 0.0, self._start, None)}}
        for node, drift in zip(nodes[1:], drifts[1:], strict=True):
            best: dict[frozenset[str], _Candidate] = {}
            for before in self._previous[node]:
                stride = round(math.dist(places[before], places[node]), 6)
                newly = provokes(_place(before), _place(node)) if provokes else frozenset()
                for provoked, way in found[before].items():
                    longer = _Candidate(round(way.length + stride, 6), round(way.drift + drift, 6), node, way)
                    current = best.get(provoked | newly)
                    if current is None or longer[:2] < current[:2]:
                        best[provoked | newly] = longer
            if len(best) > _MOST_CANDIDATES:
                best = dict(sorted(best.items(), key=lambda item: len(item[0]))[:_MOST_CANDIDATES])
            found[node] = best
        return found

    def _step(self, before: Node, node: Node) -> Step:
        cost, link = self._moves.options(before)[node]
        climbed, flown = self._moves.climb_factor(link) != 1, self._moves.mover.flies and not link.stairs
        return Step(link, cost / COST_UNIT, node[1], climbed, flown)


def _place(node: Node) -> Cell:
    return air_cell(node[0], node[2] or SKIMMING) if len(node) == 3 else node[0]


class _Adjacency(dict[Any, Any]):
    def __init__(self, successors: Callable[[Any], dict[Any, int]]) -> None:
        super().__init__()
        self._successors = successors

    def __missing__(self, node: Any) -> dict[Any, int]:
        return self._successors(node)


class _LazyGraph(nx.DiGraph):  # type: ignore[type-arg]
    """A graph that asks a function for a node's successors when a search needs them. Edges hold weights."""

    def __init__(self, successors: Callable[[Any], dict[Any, int]]) -> None:
        super().__init__()
        # networkx's own graph views swap in their adjacency the same way.
        self._adj = _Adjacency(successors)

    def __contains__(self, node: object) -> bool:
        return True


def _edge_weight(start: Any, end: Any, weight: Any) -> Any:
    return weight


def reach_from(moves: Moves, start: tuple[Cell, bool], budget: float) -> Reach:
    first, cutoff = moves.start_at(*start), (budget + TOUCH) * COST_UNIT
    previous, costs = _search(moves.successors, first, cutoff)
    return Reach(moves, first, previous, costs)


def route_through(
    moves: Moves, start: tuple[Cell, bool], stops: tuple[Cell, ...], provokes: Provokes | None
) -> Route | None:
    """The best route through each stop in turn, at any cost. Diagonals are counted across the stops."""
    steps: tuple[Step, ...] = ()
    place = moves.start_at(*start)
    for stop in stops:
        leg = _route_to(moves, place, stop, provokes)
        if leg is None:
            return None
        steps += leg.steps
        place = moves.node_after(steps[-1].link, steps[-1].odd_after) if steps else place
    return Route(start[0], steps)


def _route_to(moves: Moves, start: Node, goal: Cell, provokes: Provokes | None) -> Route | None:
    if not moves.can_stand(goal) or _is_sealed_off(moves, start[0], goal):
        return None
    # Slightly under the true bound, so that rounding cannot make an estimate too high.
    scale = COST_UNIT * moves.steps.least_cost_per_cell * moves.mover.cost_factor * (1 - 1e-7)
    ends = moves.ends_at(goal)

    def estimate(node: Any, _: object = None) -> int:
        return 0 if node == _ARRIVED else int(moves.grid.distance(node[0], goal, node[1]) * scale)

    def onward(node: Node) -> dict[Any, int]:
        return {_ARRIVED: 0} if node in ends else moves.successors(node)

    def detours(node: Node) -> dict[Node, int]:
        here = estimate(node)
        return {to: cost + estimate(to) - here for to, cost in moves.successors(node).items()}

    try:
        cost = nx.astar_path_length(_LazyGraph(onward), start, _ARRIVED, estimate, weight=_edge_weight)
    except nx.NetworkXNoPath:
        return None
    # A* finds one cheapest route. Dijkstra on costs less the estimate finds all, over the same cells.
    previous, extra = _search(detours, start, cost - estimate(start))
    costs = {node: detour - estimate(node) + estimate(start) for node, detour in extra.items()}
    return Reach(moves, start, previous, costs).route(goal, provokes)


def is_found_within(moves: Moves, start: Cell, goal: Cell, most_cells: int) -> bool:
    """Whether a greedy search reaches the goal before it has tried `most_cells` cells."""
    tried = count()

    def onward(node: Node) -> dict[Any, int]:
        if next(tried) > most_cells:
            return {}
        return {_ARRIVED: 0} if node[0] == goal else dict.fromkeys(moves.successors(node), 0)

    def estimate(node: Any, _: object = None) -> float:
        return 0 if node == _ARRIVED else math.dist(plan_of(node[0]), plan_of(goal))

    try:
        nx.astar_path(
            _LazyGraph(onward), moves.start_at(start, False), _ARRIVED, estimate, weight=_edge_weight
        )
    except nx.NetworkXNoPath:
        return False
    return True


def _search(
    successors: Callable[[Node], dict[Node, int]], start: Node, cutoff: float
) -> tuple[dict[Node, list[Node]], dict[Node, int]]:
    found: Any = nx.dijkstra_predecessor_and_distance(_LazyGraph(successors), start, cutoff, _edge_weight)
    return found[0], found[1]


def _is_sealed_off(moves: Moves, start: Cell, goal: Cell) -> bool:
    """Whether the goal is in a small closed room without the start. This avoids searching the whole map."""
    backwards = moves.backwards()
    waiting = deque(moves.ends_at(goal)[:1])
    room, cells = set(waiting), {goal}
    while waiting and start not in cells and len(room) < _LARGEST_SEALED_ROOM:
        for link in backwards.links_from(waiting.popleft()):
            if (node := moves.node_after(link, False)) not in room and (
                moves.mover.climbs or not link.barricade
            ):
                room.add(node)
                cells.add(link.to)
                waiting.append(node)
    return not waiting and start not in cells and moves.can_stand(start)
