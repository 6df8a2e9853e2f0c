"""Which of many tokens can be seen from one place. It agrees with cover, and settles most of them at once."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from weakref import WeakKeyDictionary

import numpy as np

from engine.space.obstacles import Obstacles
from engine.space.segments import STOPS_SIGHT, do_touch
from engine.space.space import Space
from engine.space.units import Cell, Flags, Floats, Ints

Footprint = tuple[Cell, ...]

_FEW = 3
_PLACES_KEPT = 256
_EXTENTS = (0.0, 10.0, 24.0, 48.0)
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
    owners = np.tile(np.repeat(np.arange(len(targets)), [len(each) for each in points]), len(eyes))
    marks = np.concatenate(points)
    origins = np.repeat(np.arange(len(eyes)), len(marks))
    lines = np.stack([eyes[origins], np.tile(marks, (len(eyes), 1))], axis=1)
    left, lengths = np.arange(len(lines)), abs(lines[:, 1] - eyes[0]).max(axis=1)
    for beyond, extent in pairwise(_EXTENTS):
        is_tried = lengths[left] >= beyond
        if len(tried := left[is_tried]):
            reach = min(extent, lengths[tried].max())
            is_tried[is_tried] = _are_crossed(obstacles, eyes, origins[tried], lines[tried], reach)
            left = left[~is_tried]
    doubtful, firsts = np.unique(owners[left], return_index=True)
    is_clear = ~obstacles.are_stopped(lines[left[firsts]], STOPS_SIGHT)
    verdicts = dict(zip(doubtful.tolist(), is_clear.tolist(), strict=True))
    return [
        verdicts[number] or space.cover(watcher, target).sees
        if number in verdicts
        else not set(watcher).isdisjoint(target)
        for number, target in enumerate(targets)
    ]


def _are_crossed(obstacles: Obstacles, eyes: Floats, origins: Ints, lines: Floats, extent: float) -> Flags:
    """By a wall within so many cells. Each wall is tried only against the lines that head for it."""
    near = obstacles.segments.near((*eyes[0] - extent, *eyes[0] + extent))
    walls = obstacles.segments.ends[near[STOPS_SIGHT[obstacles.kinds[near]]]]
    bearings = _bearings(lines[:, 1] - lines[:, 0]) + origins * _LAP
    # Each comes twice, for the walls that lie across the bearing at which angles start again.
    twice = np.r_[bearings, bearings + math.tau]
    order = np.argsort(twice)
    order, bearings = order % len(lines), twice[order]
    ends = _bearings(walls - eyes[:, None, None, :])
    low, high = np.minimum(ends[..., 0], ends[..., 1]), np.maximum(ends[..., 0], ends[..., 1])
    wraps, laps = high - low > math.pi, np.arange(len(eyes))[:, None] * _LAP
    first = np.searchsorted(bearings, (np.where(wraps, high, low) + laps).ravel())
    counts = (
        np.searchsorted(bearings, (np.where(wraps, low + math.tau, high) + laps).ravel(), "right") - first
    )
    pairs = np.repeat(np.arange(len(counts)), counts)
    tried = order[first[pairs] + np.arange(len(pairs)) - (np.cumsum(counts) - counts)[pairs]]
    crossed = np.zeros(len(lines), np.bool_)
    crossed[tried[do_touch(lines[tried], walls[pairs % max(len(walls), 1)])]] = True
    return crossed


def _bearings(offsets: Floats) -> Floats:
    return np.arctan2(offsets[..., 1], offsets[..., 0])
