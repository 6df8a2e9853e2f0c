"""The lines along which a picture looks most like a wall."""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import shapely
from scipy import ndimage

from engine.editing.tracing.gaps import gaps_in
from engine.editing.tracing.lines import Line, end_counts, ends_of, noded, without_spurs
from engine.editing.tracing.pruning import pruned
from engine.editing.tracing.raster import PIXELS_A_CELL, Frame, Pixels
from engine.editing.tracing.skeleton import centre_lines, without_specks
from engine.editing.tracing.straightening import straightened
from engine.space.units import Point

_CREST = 0.67
"""A pixel is on a ridge if it has this share of the highest likelihood within a quarter of a cell."""
_FAINTEST = 0.4
_FAINTEST_BRIDGE = 0.2
"""The shares of the threshold that a line needs to be considered, and that a doorway needs to be a wall."""
_FAINTEST_SHORTCUT = 0.7
_LONGEST_SHORTCUT = 1.3
_CLUTTER = 0.06, 0.3
"""The range of likelihood of a faint ridge."""


class Ridges:
    def __init__(self, likelihood: Pixels, frame: Frame, existing: Sequence[Line]) -> None:
        """The existing walls count as certain, so that lines run on into them."""
        self._frame, self._drawn = frame, frame.drawn(existing, 3)
        self._likelihood = np.maximum(likelihood, self._drawn)
        highest = ndimage.maximum_filter(likelihood, PIXELS_A_CELL // 2 + 1)
        self._crests = likelihood * (likelihood >= _CREST * highest)

    @property
    def usual_threshold(self) -> float:
        """Higher on a busy picture, where most ridges are faint and few of those are walls."""
        crests = self._crests[self._crests > _CLUTTER[0]]
        return 0.15 + 0.4 * np.count_nonzero(crests < _CLUTTER[1]) / max(len(crests), 1)

    def lines(self, threshold: float) -> list[Line]:
        def strength(start: Point, end: Point) -> float:
            points = np.linspace(start, end, 2 + int(math.dist(start, end) * PIXELS_A_CELL))
            return float(self._frame.values_at(self._likelihood, points).mean()) / threshold

        mask = ndimage.grey_closing((self._crests > _FAINTEST * threshold) | self._drawn, 3)
        lines = straightened(centre_lines(~without_specks(~mask, 0.15), self._frame))
        bridges = [
            line
            for line, is_doorway in gaps_in(lines)
            if not is_doorway or strength(*ends_of(line)) > _FAINTEST_BRIDGE
        ]
        lines = without_spurs(pruned(noded([*lines, *bridges]), strength), 0.3)
        return noded([*lines, *_shortcuts(lines, strength)])


def _shortcuts(lines: Sequence[Line], strength: Callable[[Point, Point], float]) -> Iterator[Line]:
    """From loose ends to a line close by. A short wall beside a stronger one leaves no ridge of its own."""
    tree, counts = shapely.STRtree(lines), end_counts(lines)
    for line in lines:
        for end in (shapely.Point(end) for end in ends_of(line) if counts[end] == 1):
            near = tree.geometries[np.sort(tree.query(end, "dwithin", _LONGEST_SHORTCUT))]
            ways = (shapely.shortest_line(end, other) for other in near if other is not line)
            away = [way for way in ways if line.distance(way.centroid) > 0.4 * way.length]
            if likely := [way for way in away if strength(*ends_of(way)) > _FAINTEST_SHORTCUT]:
                yield min(likely, key=lambda way: way.length)
