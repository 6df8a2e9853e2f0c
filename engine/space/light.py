"""Light: which cells it reaches, and the region that it fills."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import shapely

from engine.space.segments import STOPS_SIGHT
from engine.space.sight.lines import Obstacles
from engine.space.units import TOUCH, Cell, Flags, Floats, Point

Brightness = Literal["dark", "dim", "bright"]

_SEGMENTS_PER_QUARTER = 24


@dataclass(frozen=True)
class Light:
    """Both radii are straight distances from `point`, on every grid."""

    point: Point
    bright: float
    dim: float
    colour: str | None = None

    @property
    def radius(self) -> float:
        return max(self.bright, self.dim)


def brightness_on(obstacles: Obstacles, lights: Sequence[Light], cells: tuple[Cell, ...]) -> Brightness:
    """The best light that falls on the centre of any of these cells."""
    centres = obstacles.layout.grid.centres(np.array(cells))
    best: Brightness = "dark"
    for light in lights:
        distances = np.hypot(*(centres - light.point).T)
        near = distances <= light.radius + TOUCH
        if not near.any():
            continue
        reached = distances[near][~obstacles.are_blocked_from(light.point, centres[near], STOPS_SIGHT)]
        if light.bright and (reached <= light.bright + TOUCH).any():
            return "bright"
        if len(reached):
            best = "dim"
    return best


def in_darkness(obstacles: Obstacles, sources: Sequence[Light], points: Floats) -> Flags:
    """Whether any of these sources of darkness reaches each point. Darkness spreads as light does."""
    is_dark = np.zeros(len(points), np.bool_)
    for source in sources:
        near = np.hypot(*(points - source.point).T) <= source.radius + TOUCH
        if near.any():
            is_dark[near] |= ~obstacles.are_blocked_from(source.point, points[near], STOPS_SIGHT)
    return is_dark


def brightness_of_each(
    obstacles: Obstacles, lights: Sequence[Light], cells: Sequence[Cell]
) -> dict[Cell, Brightness]:
    """The light on each cell's centre. Dark cells are left out."""
    centres = obstacles.layout.grid.centres(np.array(cells, np.intp).reshape(-1, 2))
    is_lit, is_bright = np.zeros((2, len(cells)), np.bool_)
    for light in lights:
        distances = np.hypot(*(centres - light.point).T)
        reached = (distances <= light.radius + TOUCH) & ~is_bright
        if reached.any():
            reached[reached] = ~obstacles.are_blocked_from(light.point, centres[reached], STOPS_SIGHT)
            is_lit |= reached
            is_bright |= reached & (distances <= light.bright + TOUCH) & bool(light.bright)
    return {cells[n]: "bright" if is_bright[n] else "dim" for n in np.flatnonzero(is_lit).tolist()}


def disc(centre: Point, radius: float) -> shapely.Polygon:
    """A circle for drawing. Rules measure distances instead, as a polygon misses points on the radius."""
    return shapely.Point(centre).buffer(radius, quad_segs=_SEGMENTS_PER_QUARTER)
