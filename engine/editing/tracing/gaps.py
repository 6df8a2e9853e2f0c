"""The gaps at the loose ends of traced lines: breaks to bridge, and doorways."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely
from scipy.spatial import KDTree

from engine.editing.tracing.lines import Line, end_counts, points_of, segments_of

NARROWEST_DOOR = 0.55
WIDEST_DOOR = 2.4
_WIDEST_BY_A_CORNER = 1.5
_OUT_OF_LINE = 0.2
_LONGEST_ARM = 0.9


class Gap(NamedTuple):
    line: Line
    is_doorway: bool
    """Whether it is as wide as a door, and carries a wall straight on."""


class _End(NamedTuple):
    point: complex
    heading: complex


def gaps_in(lines: Sequence[Line]) -> list[Gap]:
    """At most one for each loose end, the likeliest."""
    counts, ends = end_counts(lines), []
    for points in map(points_of, lines):
        for end, before in (points[:2], points[:-3:-1]):
            if counts[end] == 1:
                heading = complex(*end) - complex(*before)
                ends.append(_End(complex(*end), heading / abs(heading)))
    if not ends:
        return []
    taken, gaps = set[int](), []
    for _, numbers, gap in sorted([*_between(ends), *_ahead(ends, lines)], key=lambda each: each[:2]):
        if taken.isdisjoint(numbers):
            taken.update(numbers)
            gaps.append(gap)
    return gaps


_Choice = tuple[float, tuple[int, ...], Gap]
"""A cost, the ends that it uses up, and the gap."""


def _line(*points: complex) -> Line:
    return Line([(point.real, point.imag) for point in points])


def _between(ends: Sequence[_End]) -> Iterator[_Choice]:
    """From one loose end to another: straight on, round a corner, or a short way in any direction."""
    for pair in KDTree([(end.point.real, end.point.imag) for end in ends]).query_pairs(WIDEST_DOOR):
        first, second = (ends[number] for number in pair)
        apart = second.point - first.point
        width, straight = abs(apart), _line(first.point, second.point)
        # Each end's view of the other: how far ahead it is, and how far to the side.
        views = apart / first.heading, -apart / second.heading
        turn = (second.heading / first.heading).imag
        arms = (-views[1].imag / -turn, views[0].imag / -turn) if abs(turn) > 0.7 else (np.inf, np.inf)
        if all(abs(view.imag) <= _OUT_OF_LINE + 0.15 * view.real and view.real > 0 for view in views):
            yield 0.5 * width, pair, Gap(straight, width >= NARROWEST_DOOR)
        elif all(0 < arm <= _LONGEST_ARM for arm in arms):
            corner = first.point + arms[0] * first.heading
            yield 0.7 * sum(arms), pair, Gap(_line(first.point, corner, second.point), False)
        elif width < NARROWEST_DOOR or (width < 1.2 and all(view.real > 0.6 * width for view in views)):
            yield width, pair, Gap(straight, False)


def _ahead(ends: Sequence[_End], lines: Sequence[Line]) -> Iterator[_Choice]:
    """From a loose end straight on to another line."""
    segments = np.asarray(shapely.linestrings(segments_of(lines)))
    tree = shapely.STRtree(segments)
    for number, (point, heading) in enumerate(ends):
        ray = _line(point + 0.02 * heading, point + _WIDEST_BY_A_CORNER * heading)
        hits = shapely.get_coordinates(shapely.intersection(ray, segments[tree.query(ray)])) @ (1, 1j)
        if len(hits):
            hit = complex(hits[abs(hits - point).argmin()])
            width = abs(hit - point)
            yield width + 0.05, (number,), Gap(_line(point, hit), width >= NARROWEST_DOOR)
