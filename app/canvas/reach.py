"""The lit reach of a token, and the shade over what it cannot see."""

import shapely
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from app.canvas.drawing import path_of, pen, region_of, saved
from app.canvas.overlay import Bands
from app.theme import ACCENT, BAD, GOLD, faded
from engine.space.grids import Grid

_BAND_STYLES = ((ACCENT, 0.17), (GOLD, 0.07))
_HATCH_PITCH = 0.2


def paint_bands(painter: QPainter, grid: Grid, bands: Bands, scale: float) -> None:
    inner: frozenset[tuple[int, int]] = frozenset()
    outlines = []
    for number, cells in enumerate(bands.cells):
        colour, opacity = _BAND_STYLES[min(number, len(_BAND_STYLES) - 1)]
        painter.fillPath(path_of(region_of(grid, cells - inner)), faded(colour, opacity))
        inner |= cells
        # Dashes tell the outer band from the inner without colour.
        outlines.append((path_of(region_of(grid, inner)), colour, (3, 2.2) if number else ()))
    width = max(0.04, 1.5 / scale)
    for path, colour, dashes in reversed(outlines):
        painter.strokePath(path, pen(faded(colour, 0.95), width, dashes))
    if bands.threatened:
        paint_hatching(painter, region_of(grid, bands.threatened), faded(BAD, 0.62))


def paint_hatching(painter: QPainter, region: shapely.Geometry, colour: QColor) -> None:
    left, top, right, bottom = shapely.bounds(region).tolist()
    first, last = int((left + top) / _HATCH_PITCH), int((right + bottom) / _HATCH_PITCH) + 1
    sums = [number * _HATCH_PITCH for number in range(first, last)]
    with saved(painter):
        painter.setClipPath(path_of(region), Qt.ClipOperation.IntersectClip)
        painter.setPen(pen(colour, 0.03))
        painter.drawLines([QLineF(total - top, top, total - bottom, bottom) for total in sums])


def paint_shade(painter: QPainter, grid: Grid, seen: shapely.Geometry, colour: QColor) -> None:
    outside = path_of(seen)
    outside.addRect(QRectF(0, 0, *grid.extent))
    painter.fillPath(outside, colour)
