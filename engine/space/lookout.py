"""Which of many tokens can be seen from one place. It agrees with cover, and settles most of them at once."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from engine.space.obstacles import Obstacles
from engine.space.segments import STOPS_SIGHT
from engine.space.space import Space
from engine.space.units import Cell, Flags, Floats, Ints

Footprint = tuple[Cell, ...]

_Vectors = NDArray[np.complex128]

_FEW = 3
_SECTORS = 96
_PLAINLY = 1e-6
_PLACES_KEPT = 256
_EXTENTS = (0.0, 16.0, 48.0)
"""Most lines end at a near wall, so farther ones are fetched only for those that are left."""
_LAP = 4 * math.pi
"""Added to the bearings from each further eye, so that one sorted list holds them all."""


_VERDICTS: WeakKeyDictionary[Space, Callable[[Footprint], dict[Footprint, bool]]] = WeakKeyDictionary()


class Lookout:
    """What it finds is shared with any other on the same cells, for as long as the doors stay as they are."""

    def __init__(self, space: Space, cells: Footprint) -> None:
        if space not in _VERDICTS:
            _VERDICTS[space] = lru_cache(_PLACES_KEPT)(lambda cells: {})
        self._space, self._cells, self._verdicts = space, cells, _VERDICTS[space](cells)

    def survey(self, targets: Iterable[Footprint]) -> None:
        """Settle these ahead of being asked, unless they are too few for that to pay."""
        unknown = [target for target in targets if target not in self._verdicts]
        if len(unknown) > _FEW:
            self._verdicts.update(zip(unknown, _seen_among(self._space, self._cells, unknown), strict=True))

    def may_see(self, target: Footprint) -> bool:
        """False only if it is already known not to."""
        return self._verdicts.get(target, True)

    def sees(self, target: Footprint) -> bool:
        if target not in self._verdicts:
            self._verdicts[target] = self._space.cover(self._cells, target).sees
        return self._verdicts[target]


def _seen_among(space: Space, watcher: Footprint, targets: Sequence[Footprint]) -> list[bool]:
    obstacles = space.obstacles
    eyes = obstacles.points_of(watcher)
    if obstacles.is_in_rock((eyes[0, 0], eyes[0, 1])):
        return [space.cover(watcher, target).sees for target in targets]
    points = [obstacles.points_of(target) for target in targets]
    owners = np.repeat(np.arange(len(targets)), [len(each) for each in points])
    marks = np.concatenate(points)
    origins, aims = _lines_not_crossed(obstacles, eyes, marks)
    doubtful, firsts = np.unique(owners[aims], return_index=True)
    is_clear = ~obstacles.are_stopped(np.stack([eyes[origins[firsts]], marks[aims[firsts]]], 1), STOPS_SIGHT)
    verdicts = dict(zip(doubtful.tolist(), is_clear.tolist(), strict=True))
    return [
        verdicts[number] or space.cover(watcher, target).sees
        if number in verdicts
        else not set(watcher).isdisjoint(target)
        for number, target in enumerate(targets)
    ]


def _lines_not_crossed(obstacles: Obstacles, eyes: Floats, marks: Floats) -> tuple[Ints, Ints]:
    """The eye and the mark of each line from one to the other that no near wall plainly crosses."""
    places = _complex(eyes)[:, None]
    rays = (_complex(marks) - places).ravel()
    bearings = np.angle(rays) + np.arange(len(eyes)).repeat(len(marks)) * _LAP
    lengths = np.tile(abs(marks - eyes[0]).max(axis=1), len(eyes))
    left = bearings.argsort()
    for beyond, extent in pairwise(_EXTENTS):
        is_tried = lengths[left] >= beyond
        if len(tried := left[is_tried]):
            walls = _walls_towards(obstacles, eyes[0], rays[tried], min(extent, lengths[tried].max()))
            is_tried[is_tried] = _are_crossed(
                rays[tried], bearings[tried], walls[:, 0] - places, walls[:, 1] - places
            )
            left = left[~is_tried]
    return np.divmod(np.sort(left), len(marks))


def _walls_towards(obstacles: Obstacles, eye: Floats, rays: _Vectors, reach: float) -> _Vectors:
    """If the rays are few, only those that lie roughly their way. One missed costs only an exact test."""
    near = obstacles.segments.near((*eye - reach, *eye + reach))
    walls = _complex(obstacles.segments.ends.take(near[STOPS_SIGHT[obstacles.kinds[near]]], axis=0))
    if len(rays) < len(walls):
        is_wanted = np.zeros(_SECTORS, np.bool_)
        is_wanted[(_sectors(rays)[:, None] + (-1, 0, 1)) % _SECTORS] = True
        walls = walls[is_wanted[_sectors(walls[:, 0] - complex(*eye))] | (abs(walls[:, 1] - walls[:, 0]) > 1)]
    return walls


def _sectors(vectors: _Vectors) -> Ints:
    return np.floor(np.angle(vectors) * (_SECTORS / math.tau)).astype(np.intp)


def _are_crossed(rays: _Vectors, bearings: Floats, starts: _Vectors, ends: _Vectors) -> Flags:
    """The walls are given about each eye. Each is tried only against the rays that head for it."""
    moments = (starts.conj() * ends).imag
    from_start, from_end = np.angle(starts), np.angle(ends)
    low, high = np.minimum(from_start, from_end), np.maximum(from_start, from_end)
    is_plain = abs(moments) > _PLAINLY
    # Times one of these, a ray's imaginary part is the ratio of its length to the wall's depth along it.
    gauges = (starts - ends)[is_plain].conj() / moments[is_plain]
    low, high, laps = low[is_plain], high[is_plain], is_plain.nonzero()[0] * _LAP
    # A wall that lies across the bearing at which angles start again is taken in two parts.
    wraps = high - low > math.pi
    lows = np.r_[np.where(wraps, -math.pi, low) + laps, (high + laps)[wraps]]
    highs = np.r_[np.where(wraps, low, high) + laps, math.pi + laps[wraps]]
    first = bearings.searchsorted(lows)
    counts = bearings.searchsorted(highs, "right") - first
    tried = np.arange(counts.sum()) + (first - counts.cumsum() + counts).repeat(counts)
    gauges = np.r_[gauges, gauges[wraps]]
    crossed = np.zeros(len(rays), np.bool_)
    crossed[tried[(gauges.repeat(counts) * rays[tried]).imag > 1 + _PLAINLY]] = True
    return crossed


def _complex(points: Floats) -> _Vectors:
    return points.view(np.complex128)[..., 0]
