"""Natural outlines for patches of ground."""

import numpy as np
import shapely

_STEP = 0.125
_WAVES = ((2.1, 0.9, 0.5), (-1.3, 3.4, 0.4), (6.1, -4.3, 0.25), (7.9, 9.7, 0.17), (-15.1, 8.3, 0.1))
"""Each wave's frequency across and down the map, and its height."""


def weathered(
    region: shapely.Geometry, rounding: float, roughness: float, extent: tuple[float, float]
) -> shapely.Geometry:
    """Round the corners over about `rounding` cells, and shift the edge by up to about `roughness`.

    The shift depends only on the place. An edge that lies along the map's own is pushed off the map instead.
    """
    parts = shapely.get_parts(
        shapely.get_parts(shapely.clip_by_rect(region, -1, -1, extent[0] + 1, extent[1] + 1))
    )
    parts = shapely.segmentize(parts[shapely.area(parts) > 0], _STEP)
    if not len(parts):
        return shapely.Polygon()
    rings, owners = shapely.get_rings(parts, return_index=True)
    points, numbers = shapely.get_coordinates(rings, return_index=True)
    points += 0.5 * ((points >= np.subtract(extent, 1e-6)).astype(float) - (points <= 1e-6))
    sizes = np.bincount(numbers)
    starts, counts = (sizes.cumsum() - sizes)[numbers], sizes[numbers] - 1
    places, reach = np.arange(len(points)) - starts, round(2 * rounding / _STEP)
    weights = np.hanning(2 * reach + 3)[1:-1]
    around = (points[starts + (places + n - reach) % counts] * weight for n, weight in enumerate(weights))
    points = sum(around, np.zeros_like(points)) / weights.sum()
    shifts = sum(
        np.sin(points @ ((across, down), (down, -across)) + (height * 9, height * 23)) * height
        for across, down, height in _WAVES
    )
    rings = shapely.linearrings(points + shifts * roughness, indices=numbers)
    shape: shapely.Geometry = shapely.simplify(
        shapely.multipolygons(shapely.polygons(rings, indices=owners)), 0.01, preserve_topology=False
    )
    return shape if shapely.is_valid(shape) else shapely.buffer(shape, 0)
