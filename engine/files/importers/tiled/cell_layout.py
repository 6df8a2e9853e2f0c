"""The positions of a Tiled map's cells, in its pixels, and how they match our grid."""

import math

import numpy as np

from engine.files.importers.grid_mapping import ROW_PITCH, GridMapping, hex_grid_over, square_grid_over
from engine.files.importers.stamps import rotation, translation
from engine.files.importers.tiled.entries import TilesetEntry
from engine.files.importers.tiled.model import SWAPPED, TURNED, Map
from engine.files.importers.tiled.transforms import fit_scaling, mirroring
from engine.space.units import Box, Cell, Floats, Point

_UNNOTICED_STRETCH = 0.02


class CellLayout:
    def __init__(self, map: Map) -> None:
        self._map = map
        self._size = self._pitch = map.tile_size
        if map.is_hex:
            # Round as Tiled does: the slope to whole pixels, and the breadth to an even number.
            side = map.entry.hexsidelength
            length, breadth = map.tile_size if map.is_flat else map.tile_size[::-1]
            slope, breadth = int((length - side) / 2), max(breadth & ~1, 2)
            length, step = max(side + 2 * slope, 1), max(side + slope, 1)
            self._size, self._pitch = (
                ((length, breadth), (step, breadth)) if map.is_flat else ((breadth, length), (breadth, step))
            )
        left, top, right, bottom = self._bounds = self._cell_bounds()
        # Take two rows and columns at each edge, to include both a shifted and an unshifted one.
        columns, rows = {left, min(left + 1, right), max(right - 1, left), right}, {top, bottom}
        rows |= {min(top + 1, bottom), max(bottom - 1, top)}
        corners = np.array([self.corner(column, row) for column in columns for row in rows])
        (x, y), (to_x, to_y) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
        self.box: Box = x, y, to_x + self._size[0], to_y + self._size[1]
        self.mapping = self._grid_mapping()

    @property
    def is_stretched(self) -> bool:
        return not math.isclose(*self.mapping.unit, rel_tol=_UNNOTICED_STRETCH)

    def corner(self, column: int, row: int) -> Point:
        """Return the top left of a cell's bounding box."""
        map, x, y = self._map, column * self._pitch[0], row * self._pitch[1]
        if not map.is_hex or (column if map.is_flat else row) % 2 == map.shifts_even:
            return x, y
        return (x, y + self._size[1] / 2) if map.is_flat else (x + self._size[0] / 2, y)

    def centre(self, column: int, row: int) -> Point:
        x, y = self.corner(column, row)
        return x + self._size[0] / 2, y + self._size[1] / 2

    def extra_cells(self) -> list[Cell]:
        """Return the hexes at the edge of our grid that the Tiled map does not have."""
        if not self._map.is_hex:
            return []
        grid, flat = self.mapping.grid, self._map.is_flat
        left, top, right, bottom = self._bounds
        lines = range(grid.columns if flat else grid.rows)
        ends = {0, (grid.rows if flat else grid.columns) - 1}
        our_edge = {(line, end) if flat else (end, line) for line in lines for end in ends}
        tiled_edge = [(column, row) for column in range(left, right + 1) for row in (top, bottom)]
        tiled_edge += [(column, row) for row in range(top, bottom + 1) for column in (left, right)]
        return sorted(
            our_edge - {grid.cell_at(self.mapping.convert_point(self.centre(*cell))) for cell in tiled_edge}
        )

    def tile_transform(self, gid: int, tileset: TilesetEntry, size: Point) -> Floats:
        """Return the transform from a tile's pixels to map pixels, relative to its cell's `corner`."""
        width, height = self._map.tile_size if tileset.tilerendersize == "grid" else size
        mirror = mirroring(gid)
        centred = fit_scaling(tileset, size, (width, height)) @ translation(-size[0] / 2, -size[1] / 2)
        if self._map.is_hex:
            turn = rotation(60 * bool(gid & SWAPPED) + 120 * bool(gid & TURNED)) @ mirror
        elif gid & SWAPPED:
            turn, width, height = mirror @ np.eye(3)[[1, 0, 2]], height, width
        else:
            turn = mirror
        x, y = tileset.tileoffset.point
        return translation(x + width / 2, y + self._size[1] - height / 2) @ turn @ centred

    def _cell_bounds(self) -> tuple[int, int, int, int]:
        """Return the first and last column and row. An infinite map is cropped to its tiles."""
        used = (each.placed_tiles()[:, :2] for each in self._map.layers) if self._map.entry.infinite else ()
        ends = [end for cells in used if len(cells) for end in (cells.min(axis=0), cells.max(axis=0))]
        if not ends:
            return 0, 0, max(self._map.entry.width - 1, 0), max(self._map.entry.height - 1, 0)
        (left, top), (right, bottom) = np.min(ends, axis=0).tolist(), np.max(ends, axis=0).tolist()
        return left, top, right, bottom

    def _grid_mapping(self) -> GridMapping:
        if not self._map.is_hex:
            return square_grid_over(self.box, self._size)
        (across, down), (width, height), (left, top, right, bottom) = self._pitch, self._size, self.box
        unit = (across / ROW_PITCH, down) if self._map.is_flat else (across, down / ROW_PITCH)
        centres = left + width / 2, top + height / 2, right - width / 2, bottom - height / 2
        return hex_grid_over(centres, unit, self.centre(0, 0), self._map.is_flat)
