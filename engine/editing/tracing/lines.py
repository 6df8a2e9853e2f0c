"""Polylines of the map, taken together as a network."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import shapely

from engine.space.units import Floats, Point

Line = shapely.LineString


def lines_in(geometry: Any) -> list[Line]:
    return [each for each in shapely.get_parts(geometry) if isinstance(each, Line) and each.length]


def length_of(lines: Iterable[Line]) -> float:
    return sum(line.length for line in lines)


def points_of(line: Line) -> list[Point]:
    return [(x, y) for x, y in shapely.get_coordinates(line).tolist()]


def segments_of(lines: Sequence[Line]) -> Floats:
    """With shape (n, 2, 2)."""
    points, owners = shapely.get_coordinates(lines, return_index=True)
    segments: Floats = np.stack([points[:-1], points[1:]], axis=1)[owners[:-1] == owners[1:]]
    return segments


def merged(lines: Iterable[Any]) -> list[Line]:
    """Join lines end to end, wherever just two meet."""
    lines = list(lines)
    return lines_in(shapely.line_merge(shapely.multilinestrings(lines))) if lines else []


def noded(lines: Sequence[Line]) -> list[Line]:
    """Round to hundredths of a cell, and split and join the lines so that they meet only at their ends."""
    return merged(lines_in(shapely.union_all(lines, grid_size=0.01)))


def end_counts(lines: Iterable[Line]) -> Counter[Point]:
    """How many lines end at each point. An end that is alone is loose."""
    return Counter(end for line in lines for end in ends_of(line))


def ends_of(line: Line) -> tuple[Point, Point]:
    (x, y), (u, v) = shapely.get_coordinates(line)[[0, -1]].tolist()
    return (x, y), (u, v)


def without_spurs(lines: Sequence[Line], shortest: float) -> list[Line]:
    """Drop the lines that have a loose end and are too short, and then those which that leaves so."""
    for limit in (shortest / 2, shortest):
        counts = end_counts(lines)
        lines = merged(
            line for line in lines if line.length >= limit or min(counts[end] for end in ends_of(line)) > 1
        )
    return list(lines)


def straight_runs(lines: Sequence[Line]) -> Floats:
    """The segments, with those that are level or upright joined straight through their junctions."""
    segments = segments_of(lines)
    is_square = segments[:, 0] == segments[:, 1]
    runs = [run for axis in (0, 1) for run in merged(map(Line, segments[is_square[:, axis]]))]
    return np.concatenate([segments[~is_square.any(axis=1)], np.reshape([*map(ends_of, runs)], (-1, 2, 2))])
