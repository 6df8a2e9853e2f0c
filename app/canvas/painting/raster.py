"""A coarse picture of part of the map, in which shapes are grown and blurred to make soft shade."""

import math

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QPen

from app.canvas.painting.drawing import lines_of
from engine.space.units import Box, Flags, Floats

Levels = NDArray[np.uint8]

_MOSTLY = 200


class Raster:
    """Its pixels are fixed to the map, so overlapping rasters agree. Arrays go by row, then column."""

    def __init__(self, box: Box, fineness: int) -> None:
        """`fineness` is in pixels to a cell."""
        self.fineness = fineness
        self.left, self.top = (math.floor(part * fineness) for part in box[:2])
        self.width = max(math.ceil(box[2] * fineness) - self.left, 1)
        self.height = max(math.ceil(box[3] * fineness) - self.top, 1)
        self.rect = QRectF(*(part / fineness for part in (self.left, self.top, self.width, self.height)))

    def steps(self, distance: float) -> int:
        """A distance in pixels, and at least one."""
        return max(round(distance * self.fineness), 1)

    def brightest(self, fills: list[tuple[QPainterPath, QBrush]]) -> Levels:
        """For each pixel, the brightest of the greys that these paths are filled with."""
        image = self._blank()
        with self._painter(image) as painter:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Lighten)
            for path, brush in fills:
                painter.fillPath(path, brush)
        return _levels_of(image)

    def inside(self, path: QPainterPath) -> Flags:
        image = self._blank()
        with self._painter(image) as painter:
            painter.fillPath(path, Qt.GlobalColor.white)
        return _levels_of(image) >= _MOSTLY

    def inside_box(self, box: Box) -> Flags:
        """The pixels that lie wholly within it."""
        left, top, right, bottom = (part * self.fineness for part in box)
        across, down = np.arange(self.width) + self.left, np.arange(self.height)[:, None] + self.top
        return ((down >= top) & (down + 1 <= bottom)) & ((across >= left) & (across + 1 <= right))

    def stroked(self, strokes: list[tuple[Floats, float]], level: int = 255) -> Levels:
        """Each stroke is the ends of some segments, and a width in cells."""
        image = self._blank()
        with self._painter(image) as painter:
            for ends, width in strokes:
                painter.setPen(QPen(QColor(level, level, level), width))
                painter.drawLines(lines_of(ends))
        return _levels_of(image)

    def paint(self, painter: QPainter, levels: Levels, colours: NDArray[np.uint32]) -> None:
        """`colours` has a premultiplied colour for each level."""
        pixels = colours.take(levels)
        kind = QImage.Format.Format_ARGB32_Premultiplied
        painter.drawImage(self.rect, QImage(pixels.data, self.width, self.height, 4 * self.width, kind))

    def _blank(self) -> QImage:
        image = QImage(self.width, self.height, QImage.Format.Format_RGB32)
        image.fill(Qt.GlobalColor.black)
        return image

    def _painter(self, image: QImage) -> QPainter:
        painter = QPainter(image)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(-self.left, -self.top)
        painter.scale(self.fineness, self.fineness)
        return painter


BLACKS = (np.arange(256) * 2**24).astype(np.uint32)
"""For `Raster.paint`: black, as opaque as the level."""


def _levels_of(image: QImage) -> Levels:
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4)[..., 1].copy()


def spread(flags: Flags, steps: int, within: Flags | None = None) -> Flags:
    """Grow by a pixel a step, diagonals included, and never out of `within`."""
    for _ in range(steps):
        wider = flags.copy()
        wider[:, 1:] |= flags[:, :-1]
        wider[:, :-1] |= flags[:, 1:]
        flags = wider.copy()
        flags[1:] |= wider[:-1]
        flags[:-1] |= wider[1:]
        if within is not None:
            flags &= within
    return flags


def blurred(levels: Levels, reach: int, within: Flags | None = None) -> Levels:
    """Blur over `reach` pixels each way. Pixels outside `within` have no say, and take after those near."""
    if within is None:
        return _mean(levels, reach).astype(np.uint8)
    weights = _mean(within * np.uint8(255), reach)
    shares: Levels = (_mean(levels * within, reach) * 255 // np.maximum(weights, 1)).astype(np.uint8)
    return shares


def _mean(levels: Levels, reach: int) -> NDArray[np.uint16]:
    """Two box blurs, in whole numbers so that the result does not depend on where the raster starts."""
    height, width = levels.shape
    values = np.pad(levels, reach, "edge").astype(np.uint16)
    for _ in range(2):
        rows = len(values) - reach
        values = sum((values[n : n + rows] for n in range(1, reach + 1)), values[:rows])
        columns = values.shape[1] - reach
        values = sum((values[:, n : n + columns] for n in range(1, reach + 1)), values[:, :columns])
        values //= (reach + 1) ** 2
    return values[:height, :width]
