"""Finding where an upper or lower level has a floor, from its picture or its walls."""

import math
from itertools import product
from typing import Literal

import numpy as np
import shapely
from PIL import Image, ImageFilter, ImageOps

from engine.files.pictures import in_8_bits, open_picture
from engine.files.scenarios.raw_scenario import Document
from engine.scenario.problems import BadFile
from engine.space.grids import Grid
from engine.space.units import Flags, Ints, PlanCell

_SAMPLES = 16
"""Along a cell. At this size a grid's lines are at most one sample wide, and a wall's art is wider."""
_MOST_SAMPLES = 2048
_SAME_COLOUR = 14
_LEAST_BLANK_RIM = 0.5
_LEAST_OUTSIDE = 0.01
_SPOTS = np.array([(0, 0), (-0.25, -0.25), (0.25, -0.25), (-0.25, 0.25), (0.25, 0.25)])
_HALF_GAP = 0.3
_LEAST_WALL_INSIDE = 0.8
_LEAST_WALLED = 1 / 3
"""Of what is painted. More than the rest is no balcony."""

_Outside = Literal["transparent", "blank"] | None


def floor_of(
    grid: Grid, picture: Document | None, data: bytes | None, walls: list[Document], is_above: bool
) -> tuple[set[PlanCell], str]:
    """The cells with a floor, and a warning if they are a guess.

    Transparency is trusted. But some tools paint the garden far below round an upper floor, and then only
    its walls tell where it ends.
    """
    cells, outside = _painted(grid, picture, data) if picture and data else (set(), None)
    if not cells:
        cells, outside = set(product(range(grid.columns), range(grid.rows))), None
    if outside == "transparent" or not is_above:
        return cells, ""
    walled = floor_within_walls(grid, walls)
    if outside and not 0 < len(walled) < _LEAST_WALLED * len(cells):
        return cells, ""
    where = "only within its walls" if walled else "all over"
    return walled or cells, f"an upper floor's edge is unclear, so it has floor {where}; see the Floor tool"


def _painted(grid: Grid, picture: Document, data: bytes) -> tuple[set[PlanCell], _Outside]:
    """The cells that the picture paints, and what the rest of it is."""
    origin, size = np.array(picture.get("origin", (0, 0))), np.array(picture["size"])
    outside, kind = _outside(data, size * min(_SAMPLES, _MOST_SAMPLES / size.max()))
    cells, shape = grid.cells_near((0, 0, *grid.extent)), outside.shape[::-1]
    spots = (grid.centres(cells)[:, None] + _SPOTS - origin) / size
    x, y = (spots * shape).astype(int).clip(0, np.subtract(shape, 1)).transpose(2, 0, 1)
    is_painted = ~outside[y, x] & ((spots >= 0) & (spots < 1)).all(axis=2)
    return _as_set(cells[is_painted.mean(axis=1) > 0.5]), kind


def floor_within_walls(grid: Grid, walls: list[Document]) -> set[PlanCell]:
    """The cells that the walls enclose, or none if much of the wall encloses nothing."""
    lines = shapely.MultiLineString([wall["points"] for wall in walls])
    thick = shapely.union_all(shapely.buffer(shapely.get_parts(lines), _HALF_GAP, quad_segs=1))
    filled = shapely.union_all(shapely.polygons(shapely.get_exterior_ring(shapely.get_parts(thick))))
    inside = filled.buffer(-1.2 * _HALF_GAP)
    if lines.intersection(inside.buffer(_HALF_GAP)).length < _LEAST_WALL_INSIDE * lines.length:
        return set()
    return cells_under(grid, inside)


def cells_under(grid: Grid, region: shapely.Geometry) -> set[PlanCell]:
    """The cells whose centres are in a region."""
    if shapely.is_empty(region):
        return set()
    near = grid.cells_near(tuple(shapely.bounds(region).tolist()))
    return _as_set(near[shapely.intersects_xy(region, *grid.centres(near).T)])


def _as_set(cells: Ints) -> set[PlanCell]:
    return {(column, row) for column, row in cells.tolist()}


def _outside(data: bytes, size: np.ndarray) -> tuple[Flags, _Outside]:
    """The transparent part of a picture, or else the part in one flat colour that lies round the rest."""
    width, height = (max(math.ceil(side), 1) for side in size)
    try:
        image = in_8_bits(ImageOps.exif_transpose(open_picture(data, "")))
        image = image.resize((width, height), Image.Resampling.NEAREST).convert("RGBA")
    except (BadFile, OSError, ValueError, SyntaxError):
        return np.zeros((1, 1), np.bool_), None
    outside: Flags = np.asarray(image.getchannel("A")) < 128
    if outside.mean() >= _LEAST_OUTSIDE:
        return outside, "transparent"
    outside = _blank(np.asarray(image.convert("RGB").filter(ImageFilter.MedianFilter(3)), np.int16))
    return (outside, "blank") if _LEAST_OUTSIDE <= outside.mean() < 1 else (np.zeros_like(outside), None)


def _blank(pixels: np.ndarray) -> Flags:
    # Imported here, as it is slow to load and few imports need it.
    from scipy import ndimage

    rim = np.ones(pixels.shape[:2], np.bool_)
    rim[1:-1, 1:-1] = False
    is_alike = np.abs(pixels - np.median(pixels[rim], axis=0)).max(axis=2) <= _SAME_COLOUR
    if is_alike[rim].mean() < _LEAST_BLANK_RIM:
        return np.zeros_like(rim)
    # Specks, as where grid lines cross, are part of the blank. A doorway does not let it into a room.
    painted = ndimage.binary_opening(~is_alike, np.ones((2, 2)))
    reach = _SAMPLES * 3 // 4
    shut = ndimage.maximum_filter(np.pad(painted, reach + 1), 2 * reach + 1)
    filled = ndimage.minimum_filter(ndimage.binary_fill_holes(shut), 2 * reach + 1)
    return np.asarray(~filled[reach + 1 : -reach - 1, reach + 1 : -reach - 1])
