"""What a map's picture already shows: its own grid, and the art of its walls."""

from functools import lru_cache

import numpy as np
import shapely

from app.canvas.painting.picture_cache import MapPicture
from engine.files.importers.drawn_grid.search import shows_grid
from engine.space.grids import Shape
from engine.space.units import Floats, Point

_DEEPEST_WALL_ART = 0.3
"""How far from a wall's line its art may reach, in cells."""

_STEP = 0.015
_SHALLOWEST_WALL_ART = 0.03
_MOST_WALL_SAMPLES = 64
_FAINTEST_EDGE = 6


def has_grid(picture: MapPicture, shape: Shape) -> bool:
    """Whether the picture has its own grid. If the scenario does not say, look for lines where ours lie."""
    spec = picture.spec
    if spec.has_grid is None:
        return bool(_shows_grid(picture.data, shape, spec.origin, spec.size))
    return spec.has_grid


_shows_grid = lru_cache(2)(shows_grid)


class WallArt:
    """The strips of a picture that depict walls. Each is measured, so that it ends before the next room."""

    def __init__(self, picture: MapPicture) -> None:
        self._picture = picture
        self.strip_along = lru_cache(8192)(self._strip_along)

    def _strip_along(self, points: tuple[Point, ...]) -> shapely.Geometry:
        corners = np.array(points, np.float64)
        edges = np.stack([corners[:-1], corners[1:]], axis=1)[np.diff(corners, axis=0).any(axis=1)]
        if not len(edges):
            return shapely.Polygon()
        along = edges[:, 1] - edges[:, 0]
        normals = along[:, ::-1] * (1, -1) / np.hypot(*along.T)[:, None]
        left, right = self._depths(edges, normals)
        sides = np.concatenate(
            [edges + normals[:, None] * left, edges[:, ::-1] - normals[:, None] * right], axis=1
        )
        joints = shapely.LineString(points).buffer(
            min(left, right), cap_style="flat", join_style="mitre", mitre_limit=1.5
        )
        return shapely.union(joints, shapely.union_all(shapely.polygons(sides)))

    def _depths(self, edges: Floats, normals: Floats) -> tuple[float, float]:
        """How far the art reaches on each side: to the first sharp change of colour that runs along it."""
        lengths = np.hypot(*(edges[:, 1] - edges[:, 0]).T)
        ends = lengths.cumsum()
        count = int(np.clip(ends[-1] * 12, 8, _MOST_WALL_SAMPLES))
        distances = (np.arange(count) + 0.5) / count * ends[-1]
        numbers = ends.searchsorted(distances)
        shares = ((ends[numbers] - distances) / lengths[numbers])[:, None]
        spots = edges[numbers, 0] * shares + edges[numbers, 1] * (1 - shares)
        depths = np.arange(0, _DEEPEST_WALL_ART + _STEP, _STEP)
        outward = normals[numbers][:, None] * depths[:, None]
        colours = self._picture.colours_at(spots[:, None] + np.stack([outward, -outward]))
        changes = np.abs(colours[:, :, 2:] - colours[:, :, :-2]).max(axis=3).mean(axis=1)
        least = max(0.35 * changes.max(), _FAINTEST_EDGE)
        # A change on the line itself is the wall's face, with its art to one side.
        changes, depths = changes[:, 1:], depths[1:]
        is_edge = changes >= np.maximum(0.7 * changes.max(axis=1, keepdims=True), least)
        left, right = np.maximum(depths[is_edge.argmax(axis=1)], _SHALLOWEST_WALL_ART).tolist()
        return left, right


wall_art_of = lru_cache(1)(WallArt)
