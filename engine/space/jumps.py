"""A straight jump: the cells where it could land, and the height that it must clear."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from engine.space.layout import HEADROOM, HIGHEST_STEP_UP, Layout
from engine.space.moves import Mover
from engine.space.routes import Step
from engine.space.segments import STOPS_BODIES, SegmentKind, any_of
from engine.space.space import Space
from engine.space.steps import Link
from engine.space.units import TOUCH, Cell, level_of, on_level, plan_array

_BARRICADES = any_of(SegmentKind.BARRICADE)
_NUDGE = np.array([1e-4, 2e-4])
"""Moves the line off the borders between cells, so that each point lies in just one."""


@dataclass(frozen=True)
class Landing:
    step: Step
    """The whole jump, as one step that costs its distance."""
    height: float
    """How far above its start it must rise on the way. A barricade is one cell high."""
    has_foothold: bool
    """Whether the mover can stand just before each obstacle that it must clear."""


def landings_towards(space: Space, mover: Mover, start: Cell, goal: Cell) -> tuple[Landing, ...]:
    """The cells on the line that a mover could stop on, nearest first, up to the first wall or ceiling."""
    grid, layout, moves = space.grid, space.layout, space.moves(mover)
    count = grid.steps_between(start, goal)
    points = np.linspace(grid.centre(start), grid.centre(goal), count + 1) + _NUDGE
    base = layout.elevation(layout.footprint(start, mover.size))
    cells, highest = [start], max(base, layout.surface(goal))
    for x, y in points[1:].tolist():
        cells.append(_place_under(layout, on_level(grid.cell_at((x, y)), level_of(cells[-1])), highest))
    landings, height, has_foothold = [], 0.0, True
    for before, cell in pairwise(cells):
        origins, ends = (layout.footprint(each, mover.size) for each in (before, cell))
        rise, high = layout.elevation(ends) - base, max(base, layout.elevation(origins + ends))
        lines = np.stack([grid.centres(plan_array(origins)), grid.centres(plan_array(ends))], axis=1)
        lines = space.obstacles.at_heights(lines, high + HEADROOM / 2)
        if not all(end in grid for end in ends) or space.obstacles.are_blocked(lines, STOPS_BODIES).any():
            break
        if any(map(moves.steps.passes_a_floor, origins, ends)) or any(
            layout.ceiling(own, layout.elevation(own)) < high + HEADROOM - TOUCH for own in (origins, ends)
        ):
            break
        top = max(
            rise,
            layout.elevation(origins) - base + 1
            if space.obstacles.are_blocked(lines, _BARRICADES).any()
            else 0,
        )
        if top > max(height, HIGHEST_STEP_UP):
            height, has_foothold = top, has_foothold and moves.can_stand(before)
        if moves.can_stand(cell) and moves.can_stop(cell):
            link = Link(cell, 0, (0, 0), False, rise=rise)
            distance = grid.distance(start, cell)
            landings.append(
                Landing(Step(link, distance, odd_after=False, climbed=False), height, has_foothold)
            )
    return tuple(landings)


def _place_under(layout: Layout, cell: Cell, highest: float) -> Cell:
    """The place that a jump passes over: the highest that is this one, or is no higher than `highest`."""
    floors = layout.floors_at(cell)
    return next(
        (each.cell for each in floors[::-1] if each.cell == cell or each.surface <= highest + TOUCH), cell
    )
