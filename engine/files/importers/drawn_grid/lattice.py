"""A grid without edges, laid over a picture."""

import math
from dataclasses import dataclass, replace

from engine.files.importers.grid_mapping import ROW_PITCH, GridMapping
from engine.space.grids import Shape, make_grid
from engine.space.units import Box, Point

_SLIVER = 0.02
"""A strip of picture beyond the last line that is thinner than this, in cells, is an error of measuring."""


@dataclass(frozen=True)
class Lattice:
    """Its coordinates are those of whatever it lies on: a picture's pixels, or the cells of another grid."""

    shape: Shape
    unit: Point
    """The length of one cell in x and in y. They differ if the cells are squashed."""
    centre: Point
    """The centre of any one cell."""

    @classmethod
    def of(cls, shape: Shape, unit: Point = (1, 1), origin: Point = (0, 0)) -> "Lattice":
        """The lattice of a map whose top left corner is at `origin`."""
        return cls(shape, (1, 1), make_grid(shape, 1, 1).centre((0, 0))).transformed(unit, origin)

    def transformed(self, scale: Point, shift: Point = (0, 0)) -> "Lattice":
        (width, height), (x, y) = self.unit, self.centre
        centre = x * scale[0] + shift[0], y * scale[1] + shift[1]
        return replace(self, unit=(width * scale[0], height * scale[1]), centre=centre)

    def on_pixels(self, origin: Point, size: Point, pixels: tuple[int, int]) -> "Lattice":
        """Convert from a map's coordinates to those of the picture that lies at `origin` with this `size`."""
        across, down = pixels[0] / size[0], pixels[1] / size[1]
        return self.transformed((across, down), (-origin[0] * across, -origin[1] * down))

    def cells_from_a_centre(self, point: Point) -> float:
        """How far the point is from the centre of its cell."""
        grid = make_grid(self.shape, 1, 1)
        x, y = ((point[n] - self.centre[n]) / self.unit[n] + grid.centre((0, 0))[n] for n in (0, 1))
        return math.dist((x, y), grid.centre(grid.cell_at((x, y))))

    def covering(self, box: Box) -> GridMapping:
        """The smallest map of these cells whose rectangle holds the whole box."""
        if self.shape == "hex-flat":
            pointy = Lattice("hex-pointy", self.unit[::-1], self.centre[::-1])
            turned = pointy.covering((box[1], box[0], box[3], box[2]))
            return GridMapping(
                self.shape, turned.rows, turned.columns, turned.origin[::-1], turned.unit[::-1]
            )
        is_hex = self.shape != "square"
        (width, height), (x, y) = self.unit, self.centre
        pitch, tall = (ROW_PITCH, 1 / ROW_PITCH) if is_hex else (1, 1)
        first_row, rows, top, height = _span(box[1], box[3], y - height * tall / 2, height, pitch, tall)
        indent = first_row % 2 / 2 if is_hex else 0
        wide = 1.5 if is_hex and rows > 1 else 1
        _, columns, left, width = _span(box[0], box[2], x + (indent - 0.5) * width, width, 1, wide)
        return GridMapping(self.shape, columns, rows, (left, top), (width, height))


def _span(
    low: float, high: float, edge: float, unit: float, pitch: float, first: float
) -> tuple[int, int, float, float]:
    """Cover a range with rows, one starting at `edge`. The first is `first` long, and others `pitch`.

    Returns the first row's number, the count, where they start, and the unit, adjusted to leave no sliver.
    """
    number = math.floor(((low - edge) / unit + _SLIVER) / pitch)
    start = edge + number * pitch * unit
    count = max(math.ceil(((high - start) / unit - first - _SLIVER) / pitch), 0) + 1
    length = first + (count - 1) * pitch
    end = start + length * unit
    start = low if low - start < _SLIVER * unit else start
    end = high if end - high < _SLIVER * unit else end
    return number, count, start, (end - start) / length
