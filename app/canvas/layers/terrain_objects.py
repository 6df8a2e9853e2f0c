"""Terrain that is drawn as one object to a cell."""

import math
import random

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QRadialGradient

from app.canvas.painting.drawing import SHADOW, pen, saved
from app.canvas.painting.textures import texture
from engine.space.units import Cell, Point


def _crate(painter: QPainter, cell: Cell, centre: Point, scale: float) -> None:
    rng = random.Random(str(cell))
    lid, timber = QRectF(-0.42, -0.42, 0.84, 0.84), QColor(164, 124, 78).darker(rng.randint(96, 124))
    with saved(painter):
        painter.translate(*centre)
        painter.rotate(rng.uniform(-6, 6))
        for offset in (0.14, 0.07):
            painter.fillRect(lid.translated(offset * 0.7, offset), SHADOW)
        painter.fillRect(lid, texture("planks", scale))
        frame = QPainterPath()
        frame.addRect(lid.adjusted(0.05, 0.05, -0.05, -0.05))
        frame.moveTo(-0.36, 0.36)
        frame.lineTo(0.36, -0.36)
        painter.strokePath(frame, pen(QColor(40, 27, 16), 0.15))
        painter.strokePath(frame, pen(timber, 0.1))


def _tree(painter: QPainter, cell: Cell, centre: Point, scale: float) -> None:
    rng = random.Random(str(cell))
    turn = rng.uniform(0, math.tau)
    boughs = [
        (QPointF(math.cos(angle), math.sin(angle)) * rng.uniform(0.26, 0.34), rng.uniform(0.22, 0.28))
        for angle in (turn + math.tau * number / 7 for number in range(7))
    ] + [(QPointF(-0.03, -0.04), 0.3)]
    crown = QPainterPath()
    crown.setFillRule(Qt.FillRule.WindingFill)
    for place, radius in boughs:
        crown.addEllipse(place, radius, radius)
    with saved(painter):
        painter.translate(*centre)
        for offset in (0.2, 0.1):
            painter.fillPath(crown.translated(offset * 0.7, offset), SHADOW)
        painter.strokePath(crown, pen(QColor(16, 30, 18), 0.05))
        painter.setPen(Qt.PenStyle.NoPen)
        for place, radius in boughs:
            light = QRadialGradient(place - QPointF(0.07, 0.09), radius * 1.35)
            light.setColorAt(0, QColor(92, 134, 66))
            light.setColorAt(1, QColor(30, 60, 36))
            painter.setBrush(light)
            painter.drawEllipse(place, radius, radius)
        painter.setOpacity(0.35 * painter.opacity())
        painter.fillPath(crown, texture("brush", scale))


TERRAIN_OBJECTS = {"crates": _crate, "trees": _tree}
