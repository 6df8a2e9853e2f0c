"""The ground that walls enclose, and floors that follow their walls."""

from collections.abc import Iterable
from typing import Any

import shapely

from engine.space.grids import Grid
from engine.space.units import PlanCell

_PRECISION = 1e-6


def enclosure_of(walls: Iterable[Any]) -> shapely.Geometry:
    """All that lies inside these walls, doors and windows."""
    lines = shapely.union_all([shapely.LineString(wall["points"]) for wall in walls], grid_size=_PRECISION)
    return shapely.union_all(shapely.get_parts(shapely.polygonize(shapely.get_parts(lines))))


def cells_in(grid: Grid, region: shapely.Geometry) -> list[PlanCell]:
    """The cells whose centres are in a region."""
    if region.is_empty:
        return []
    near = grid.cells_near(region.bounds)
    return [
        (column, row) for column, row in near[shapely.intersects_xy(region, *grid.centres(near).T)].tolist()
    ]
