"""A broken prop: shards of its own art, strewn over a stain."""

import cmath
import math
from random import Random

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPolygonF, QRadialGradient

from app.canvas.painting.drawing import pen, saved
from app.canvas.painting.prop_art import Art, paint_art
from engine.scenario.model import PropSpec
from engine.scenario.props import extent_of, kind_of, made_of

_SHARDS_A_CELL = 9
_MOST_SHARDS = 60
_PLAIN = {"metal": QColor(112, 118, 126), "stone": QColor(128, 124, 118)}
_WOOD = QColor(128, 94, 58)
_EDGE = QColor(20, 14, 10, 200)
_SHADOW = QColor(0, 0, 0, 90)


def paint_wreckage(painter: QPainter, prop: PropSpec, art: Art | None, scale: float) -> None:
    """About the origin. The same prop always falls the same way."""
    (width, depth), chance = extent_of(prop), Random(str(prop.point))
    whole, spread = QRectF(-width / 2, -depth / 2, width, depth), max(kind_of(prop).core, 0.5)
    _paint_stain(painter, width * spread, depth * spread)
    length = min(width, depth, 1) * 0.24
    slimness = 0.36 if made_of(prop) in ("wood", "timber") else 0.75
    for _ in range(min(math.ceil(_SHARDS_A_CELL * max(width * depth * spread**2, 1)), _MOST_SHARDS)):
        shard = _shard(chance, length * chance.uniform(0.55, 1.25), slimness)
        x, y = (chance.uniform(-1, 1) * max(side * spread / 2 - length * 0.7, 0) for side in (width, depth))
        cut_from = QPointF(*(chance.uniform(-0.28, 0.28) * side for side in (width, depth)))
        with saved(painter):
            painter.translate(x, y)
            painter.rotate(chance.uniform(0, 360))
            painter.strokePath(shard, pen(_SHADOW, 0.07))
            painter.fillPath(shard, _PLAIN.get(made_of(prop), _WOOD))
            if art:
                with saved(painter):
                    painter.setClipPath(shard, Qt.ClipOperation.IntersectClip)
                    paint_art(painter, art, whole.translated(-cut_from), scale)
            painter.strokePath(shard, pen(_EDGE, 0.02))


def _paint_stain(painter: QPainter, width: float, depth: float) -> None:
    stain = QRadialGradient(QPointF(), 0.55)
    stain.setStops([(0.0, QColor(16, 12, 8, 130)), (0.6, QColor(16, 12, 8, 90)), (1.0, QColor(16, 12, 8, 0))])
    with saved(painter):
        painter.scale(width, depth)
        painter.fillRect(QRectF(-0.55, -0.55, 1.1, 1.1), stain)


def _shard(chance: Random, length: float, slimness: float) -> QPainterPath:
    turns = ((number + chance.uniform(-0.3, 0.3)) * math.tau / 5 for number in range(5))
    corners = (cmath.rect(length * chance.uniform(0.75, 1.1), turn) for turn in turns)
    path = QPainterPath()
    path.addPolygon(QPolygonF([QPointF(each.real, each.imag * slimness) for each in corners]))
    path.closeSubpath()
    return path
