"""Doors that are painted shut, and so were traced as part of their walls."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from scipy import ndimage

from engine.editing.tracing.gaps import WIDEST_DOOR
from engine.editing.tracing.lines import Line, noded, straight_runs
from engine.editing.tracing.profiles import OFFSETS, Profiles, direction_at
from engine.editing.tracing.raster import Pixels
from engine.editing.tracing.straightening import simplified
from engine.space.units import Floats

_SPACING = 0.125
_NARROWEST = 0.7
_SHORTEST_WALL = 1.4
_UNLIKE = 2.3
"""How many times further than the rest of its wall a door is from the wall's usual colour."""
_LEAST_NOISE = 3.0


def split_at_doors(lines: Sequence[Line], profiles: Profiles) -> tuple[list[Line], list[Line]]:
    """The walls, and the stretches as wide as a door that look unlike the straight wall on either side."""
    walls, doors = list[Line](), list[Line]()
    for start, end in straight_runs(lines):
        for leaf in _leaves(start, end, profiles):
            walls.append(Line([start, leaf[0]]))
            doors.append(Line(leaf))
            start = leaf[1]
        walls.append(Line([start, end]))
    return simplified(noded(walls), 0.01), doors


def _leaves(start: Floats, end: Floats, profiles: Profiles) -> Iterator[Floats]:
    if (length := math.dist(start, end)) < _SHORTEST_WALL:
        return
    points = np.linspace(start, end, round(length / _SPACING) + 1)
    colours = _colours(profiles, points)
    difference = np.sqrt(((colours - np.median(colours, axis=0)) ** 2).mean(axis=1))
    limit = _UNLIKE * max(float(np.median(difference)), _LEAST_NOISE)
    for (run,) in ndimage.find_objects(ndimage.label(difference > 0.65 * limit)[0]):
        peak = np.quantile(difference[run], 0.7)
        first, last = run.start + np.flatnonzero(difference[run] > peak / 2)[[0, -1]]
        if peak > limit and first > 0 and last < len(points) - 1:
            ends = np.round((points[[first - 1, last]] + points[[first, last + 1]]) / 2, 2)
            if _NARROWEST <= math.dist(*ends) <= WIDEST_DOOR:
                yield ends


def _colours(profiles: Profiles, points: Floats) -> Pixels:
    """Across the middle of a straight wall, at these points along it. Hue counts for more than shade."""
    x, y = points[-1] - points[0]
    directions = direction_at(np.full(len(points), math.atan2(y, x)))
    middles = profiles.near(profiles.frame.to_pixels(points), directions)[:, abs(OFFSETS) <= 1, :3]
    colours: Pixels = (middles * (0.9, 2.6, 2.6)).reshape(len(points), -1)
    return colours
