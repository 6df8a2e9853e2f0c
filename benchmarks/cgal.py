"""CGAL's exact visibility polygons, as the yardstick for ours."""

from collections.abc import Callable
from typing import Any

import pyvispoly
import shapely

from benchmarks.caves import Cave
from engine.space.units import Point


def cgal_vision(cave: Cave) -> Callable[[Point], Callable[[], Any]]:
    """Gives, for an eye, a call that does nothing but CGAL's query."""
    parts = [shapely.orient_polygons(part) for part in shapely.get_parts(cave.floor)]
    calculators = [
        pyvispoly.VisibilityPolygonCalculator(
            pyvispoly.PolygonWithHoles(_polygon(part.exterior), [_polygon(hole) for hole in part.interiors])
        )
        for part in parts
    ]

    def prepare(eye: Point) -> Callable[[], Any]:
        calculator = calculators[int(shapely.contains_xy(parts, *eye).argmax())]
        point = pyvispoly.Point(*eye)
        return lambda: calculator.compute_visibility_polygon(point)

    return prepare


def _polygon(ring: shapely.LinearRing) -> Any:
    return pyvispoly.Polygon([pyvispoly.Point(x, y) for x, y in ring.coords[:-1]])
