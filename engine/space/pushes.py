"""The straight line of cells along which something is pushed."""

import math
from itertools import compress

import numpy as np

from engine.space.layout import HIGHEST_STEP_UP
from engine.space.moves import Moves
from engine.space.routes import Route, Step
from engine.space.units import TOUCH, Cell, plan_array


def straight_route(moves: Moves, start: Cell, direction: float, count: int) -> Route:
    """Take up to `count` steps, each the nearest to the direction. Stop when all such steps are blocked."""
    grid, heading = moves.grid, math.radians(direction % 360)
    ahead, aside = (math.cos(heading), math.sin(heading)), (-math.sin(heading), math.cos(heading))
    origin, node = grid.centre(start), moves.start_at(start, False)
    steps: list[Step] = []
    for _ in range(count):
        cell = node[0]
        others = {
            number: other
            for number, other in enumerate(grid.neighbours(cell))
            if grid.step_cost(number, False)
        }
        centres = grid.centres(plan_array(others.values()))
        strides = centres - grid.centre(cell)
        is_onward = strides @ ahead > np.hypot(*strides.T) / 2 + TOUCH
        drifts = np.where(is_onward, np.abs((centres - origin) @ aside), np.inf)
        straightest = set(compress(others, drifts <= drifts.min() + TOUCH))
        links = (
            link
            for link in moves.links_from(node)
            if link.direction in straightest
            and moves.climb_factor(link)
            and abs(link.lift) <= HIGHEST_STEP_UP
        )
        link = next(links, None)
        if link is None:
            break
        steps.append(Step(link, 0.0, odd_after=False, climbed=False, flown=moves.mover.flies))
        node = moves.node_after(link, False)
    return Route(start, tuple(steps))
