"""From lines with a vertex at every pixel to the few straight segments that a person would draw."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.cluster.hierarchy import DisjointSet

from engine.editing.tracing.lines import Line, lines_in, merged, noded, segments_of

_TOLERANCE = 0.11
_LONGEST_BEVEL = 0.75
_FARTHEST_CORNER = 0.3
_MOST_SLANT = 0.1
_IN_LINE = 0.13
_WIDEST_BREAK = 2.5

_Points = NDArray[Any]
"""As complex numbers."""


class _Fit(NamedTuple):
    """The straight line through some pixels, as the complex numbers of a point on it and its normal."""

    point: complex
    normal: complex
    length: float

    def distance(self, point: complex) -> float:
        return abs(((point - self.point) / self.normal).real)


def straightened(lines: Sequence[Line]) -> list[Line]:
    """Fit segments to the lines, and put each corner where its segments cross. Junctions stay joined."""
    graph: nx.Graph[complex] = nx.Graph()
    for line in lines:
        points = shapely.get_coordinates(line.segmentize(0.1)) @ (1, 1j)
        for start, end in pairwise(_corners(points)):
            if points[start] != points[end]:
                graph.add_edge(
                    complex(points[start]), complex(points[end]), fit=_fit(points[start : end + 1])
                )
    _sharpen(graph)
    places = {node: _crossing([edge["fit"] for edge in graph[node].values()], node) for node in graph}
    ends = [[(places[node].real, places[node].imag) for node in edge] for edge in graph.edges]
    return simplified(merged(map(Line, ends)), _TOLERANCE / 2)


def simplified(lines: Sequence[Line], tolerance: float) -> list[Line]:
    return [each for each in shapely.simplify(lines, tolerance) if each.length]


def _corners(points: _Points) -> list[int]:
    """The indices of the points to keep. Splitting at the farthest point leaves some that are not needed."""
    numbers = {point: number for number, point in enumerate(points.tolist())}
    line = Line(np.column_stack([points.real, points.imag]))
    kept = shapely.get_coordinates(line.simplify(_TOLERANCE, preserve_topology=False)) @ (1, 1j)
    corners = [0]
    for here, after in pairwise(numbers[point] for point in kept[1:].tolist()):
        stretch = points[corners[-1] : after + 1]
        fit = _fit(stretch)
        if (
            abs(((stretch - fit.point) / fit.normal).real).max() > 0.6 * _TOLERANCE
            or stretch[0] == stretch[-1]
        ):
            corners.append(here)
    return [*corners, len(points) - 1]


def _fit(points: _Points) -> _Fit:
    """Leave out the ends, which bend towards the next segment."""
    trim = min(len(points) // 5, 4)
    inner = points[trim : len(points) - trim]
    middle = complex(inner.mean())
    # Squaring doubles each angle, so that opposite offsets agree.
    along = complex(((inner - middle) ** 2).sum()) ** 0.5 or 1
    return _Fit(middle, 1j * along / abs(along), abs(complex(points[-1] - points[0])))


def _crossing(fits: Sequence[_Fit], near: complex) -> complex:
    """The point nearest to all the lines. Where they are almost parallel, it stays by `near`."""
    xx = yy = 0.02
    xy, pull = 0.0, 0j
    for point, normal, length in fits:
        weight, x, y = min(length, 2) + 0.2, normal.real, normal.imag
        xx, xy, yy = xx + weight * x * x, xy + weight * x * y, yy + weight * y * y
        pull += weight * normal * ((point - near) / normal).real
    return near + complex(yy * pull.real - xy * pull.imag, xx * pull.imag - xy * pull.real) / (
        xx * yy - xy**2
    )


def _sharpen(graph: "nx.Graph[complex]") -> None:
    """Take out the short segments that round off a corner or a junction, or hook a loose end."""
    moved: dict[complex, complex] = {}
    edges: list[tuple[complex, complex, _Fit]] = list(graph.edges(data="fit"))
    for first, second, fit in sorted(edges, key=lambda edge: edge[2].length):
        while first in moved:
            first = moved[first]
        while second in moved:
            second = moved[second]
        if fit.length > _LONGEST_BEVEL or not graph.has_edge(first, second):
            continue
        ends = (first, second)
        others = [
            (node, edge["fit"]) for end in ends for node, edge in graph[end].items() if node not in ends
        ]
        fits, middle = [each for _, each in others], (first + second) / 2
        if not fits or {*graph[first]} & {*graph[second]}:
            continue
        if min(graph.degree[first], graph.degree[second]) == 1:
            if len(fits) > 1 or fit.length > 0.4 or fits[0].length < 2 * fit.length:
                continue
            middle = first if graph.degree[first] == 1 else second
        corner = _crossing(fits, middle)
        is_minor = fit.length < 0.25 or fit.length < 0.5 * max(each.length for each in fits)
        is_near = abs(corner - middle) <= _FARTHEST_CORNER and corner not in graph
        # On a curve, the neighbours would meet in a spike.
        is_square = any(abs((each.normal / fits[0].normal).imag) > 0.8 for each in fits)
        is_near &= is_square or len(fits) == 1 or fit.distance(corner) <= _TOLERANCE / 2
        if is_minor and is_near and all(each.distance(corner) <= _TOLERANCE for each in fits):
            graph.remove_nodes_from((first, second))
            graph.add_edges_from((corner, other, {"fit": each}) for other, each in others)
            moved[first] = moved[second] = corner


def squared(lines: Sequence[Line], to_grid: bool) -> list[Line]:
    """Make level or upright what nearly is, in line across breaks and, if asked, with a square grid."""
    if not lines:
        return []
    points, numbers = np.unique(segments_of(lines).reshape(-1, 2), axis=0, return_inverse=True)
    edges, result = numbers.reshape(-1, 2), points.copy()
    for axis in (0, 1):
        across, along = points[edges, axis], np.sort(points[edges, 1 - axis])
        lengths, drifts = along[:, 1] - along[:, 0], abs(across[:, 1] - across[:, 0])
        chosen = np.flatnonzero((lengths > 0.4) & (drifts <= np.minimum(_MOST_SLANT * lengths + 0.04, 0.22)))
        places = across.mean(axis=1)
        reach = np.array([-1, 1]) * _WIDEST_BREAK / 2
        (low, high), middles = (along[chosen] + reach).T, places[chosen]
        boxes = shapely.box(low, middles - _IN_LINE / 2, high, middles + _IN_LINE / 2)
        runs = DisjointSet(range(len(points)))
        for one, other in chosen[shapely.STRtree(boxes).query(boxes).T]:
            runs.merge(edges[one, 0], edges[other, 1])
        members: dict[int, list[int]] = {}
        for edge in chosen.tolist():
            members.setdefault(runs[edges[edge, 0]], []).append(edge)
        for run in members.values():
            place = float(np.average(places[run], weights=lengths[run]))
            if to_grid and math.isclose(place, round(place), abs_tol=_IN_LINE):
                place = round(place)
            vertices = edges[run].ravel()
            result[vertices[abs(points[vertices, axis] - place) <= 1.5 * _IN_LINE], axis] = place
    ends = np.round(result, 2)[edges]
    return simplified(noded(lines_in(shapely.linestrings(ends))), 0.02)
