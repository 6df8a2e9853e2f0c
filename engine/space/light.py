"""Light: which cells it reaches."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import shapely

from engine.space.layout import Layout
from engine.space.segments import STOPS_SIGHT
from engine.space.sight.lines import Obstacles
from engine.space.units import GROUND, HEAD, TOUCH, BodyLike, Cell, Eye, Flags, Point, as_body, plan_array

Brightness = Literal["dark", "dim", "bright"]


@dataclass(frozen=True)
class Light:
    """Both radii are straight distances from its `eye`, on every grid."""

    point: Point
    bright: float
    dim: float
    colour: str | None = None
    level: str = GROUND
    altitude: float = 0.0
    is_prop: bool = False
    """Whether a prop gives it, and so shows where it is."""

    def eye(self, layout: Layout) -> Eye:
        """Where it shines from: at the height of a head."""
        return layout.eye_at(self.point, self.level, HEAD + self.altitude)

    @property
    def radius(self) -> float:
        return max(self.bright, self.dim)


class FixedLights:
    """The lights that stay where they are, indexed by the ground that they may reach."""

    def __init__(self, lights: Iterable[Light]) -> None:
        self._lights = tuple(lights)
        x, y, radii = np.array([(*each.point, each.radius + TOUCH) for each in self._lights]).reshape(-1, 3).T
        self._tree = shapely.STRtree(shapely.box(x - radii, y - radii, x + radii, y + radii))

    def __iter__(self) -> Iterator[Light]:
        return iter(self._lights)

    def __len__(self) -> int:
        return len(self._lights)

    def near(self, shape: shapely.Geometry) -> list[Light]:
        """In their order. Some may fall a little short of the shape."""
        return [self._lights[number] for number in sorted(self._tree.query(shape, "intersects").tolist())]


def brightness_on(obstacles: Obstacles, lights: Sequence[Light], body: BodyLike) -> Brightness:
    """The best light that falls on the centre of any of a body's cells, at the height of a small head."""
    layout = obstacles.layout
    centres, height = layout.grid.centres(plan_array(as_body(body).cells)), layout.base(body) + HEAD
    best: Brightness = "dark"
    for light in lights:
        distances = np.hypot(*(centres - light.point).T)
        near = distances <= light.radius + TOUCH
        if not near.any():
            continue
        eye, heads = light.eye(layout), obstacles.at_heights(centres[near], height)
        distances = np.hypot(distances[near], height - eye.height)
        is_blocked = obstacles.are_blocked_from(obstacles.position(eye), heads, STOPS_SIGHT)
        reached = distances[~is_blocked & (distances <= light.radius + TOUCH)]
        if light.bright and (reached <= light.bright + TOUCH).any():
            return "bright"
        if len(reached):
            best = "dim"
    return best


def in_darkness(obstacles: Obstacles, sources: Sequence[Light], spots: Sequence[Eye]) -> Flags:
    """Whether any of these sources of darkness reaches each spot. Darkness spreads as light does."""
    is_dark = np.zeros(len(spots), np.bool_)
    points = np.array([(*spot.point, spot.height) for spot in spots]).reshape(-1, 3)
    for source in sources:
        eye = source.eye(obstacles.layout)
        near = np.linalg.norm(points - (*eye.point, eye.height), axis=1) <= source.radius + TOUCH
        if near.any():
            ends = obstacles.at_heights(points[near, :2], points[near, 2])
            is_dark[near] |= ~obstacles.are_blocked_from(obstacles.position(eye), ends, STOPS_SIGHT)
    return is_dark


def brightness_of_each(
    obstacles: Obstacles, lights: Sequence[Light], cells: Sequence[Cell]
) -> dict[Cell, Brightness]:
    """The light on each place's head centre. Dark places are left out."""
    layout = obstacles.layout
    centres = layout.grid.centres(plan_array(cells))
    heights = HEAD + (np.array([*map(layout.surface, cells)]) if layout.has_heights else np.zeros(len(cells)))
    heads = obstacles.at_heights(centres, heights)
    is_lit, is_bright = np.zeros((2, len(cells)), np.bool_)
    for light in lights:
        eye = light.eye(layout)
        distances = np.hypot(np.hypot(*(centres - light.point).T), heights - eye.height)
        reached = (distances <= light.radius + TOUCH) & ~is_bright
        if reached.any():
            reached[reached] = ~obstacles.are_blocked_from(
                obstacles.position(eye), heads[reached], STOPS_SIGHT
            )
            is_lit |= reached
            is_bright |= reached & (distances <= light.bright + TOUCH) & bool(light.bright)
    return {cells[n]: "bright" if is_bright[n] else "dim" for n in np.flatnonzero(is_lit).tolist()}
