"""Walls of every kind, and doors."""

import math
from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np
import shapely
from networkx.utils import UnionFind
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath

from app.canvas.painting.drawing import (
    SHADOW,
    Shapes,
    draw_badge,
    grown,
    is_within,
    path_of,
    pen,
    pieces_of,
    polyline,
    saved,
    stroke,
)
from app.canvas.painting.picture_cache import picture_of
from app.ui.theme import GOLD, GOOD, INK, TEXT, faded
from engine.fight.state.situation import LoadedScenario, Situation
from engine.fight.state.state import Door
from engine.space.layout import Wall
from engine.space.units import Box, Ints, Point

_EDGE = QColor(17, 19, 24)
_STONE = QColor(190, 198, 210)
_TIMBER = QColor(196, 138, 66)
_SMALLEST_CELL_WITH_DETAIL = 12
_WALLS_AT_ONCE = 2
_SHORT_WALLS = 100
_SHADOW_WIDTHS = (0.5, 0.34)
_FARTHEST_SHADOW = 0.36
_PICTURE_MARGIN = 0.5
"""A wall this close to the edge of a picture counts as part of it."""
_GUIDE_COLOURS = {
    "wall": TEXT,
    "door": QColor(255, 176, 84),
    "window": QColor(110, 200, 255),
    "curtain": QColor(240, 120, 170),
    "low": QColor(170, 220, 130),
    "barricade": QColor(250, 220, 70),
}


class WallLayer:
    """Every wall but the doors, which can change.

    A picture shows its own walls. Over it, those not marked as drawn get at most a thin line as a guide.
    """

    def __init__(self, loaded: LoadedScenario, shows_guides: bool = False) -> None:
        self._picture, self._shows_guides = picture_of(loaded), shows_guides
        self._walls = [wall for wall in loaded.geometry.layout.walls if wall.kind != "door"]
        self._kinds = np.array([wall.kind for wall in self._walls], np.str_)
        self._is_drawn = np.array([wall.drawn or not self._picture for wall in self._walls], np.bool_)
        self._tree = shapely.STRtree([shapely.LineString(wall.points) for wall in self._walls])

    def paint(self, painter: QPainter, box: Box, scale: float) -> None:
        around = grown(box, max(_FARTHEST_SHADOW, 2 / scale))
        near = np.sort(self._tree.query(shapely.box(*around)))
        if self._picture:
            pictured = near[~self._is_drawn[near]]
            for kind in _GUIDE_COLOURS if self._shows_guides else ():
                lines = self._tree.geometries[pictured[self._kinds[pictured] == kind]]
                _paint_guide(painter, kind, path_of(shapely.clip_by_rect(lines, *around)), scale)
            with saved(painter):
                self._picture.clip_out(painter, box, _PICTURE_MARGIN)
                on_it = shapely.box(*grown(self._picture.box, _PICTURE_MARGIN))
                beyond = pictured[~shapely.covers(on_it, self._tree.geometries[pictured])]
                self._paint_walls(painter, beyond, around, scale)
        self._paint_walls(painter, near[self._is_drawn[near]], around, scale)

    def _paint_walls(self, painter: QPainter, numbers: Ints, box: Box, scale: float) -> None:
        is_solid = self._kinds[numbers] == "wall"
        for wall in (self._walls[number] for number in numbers[~is_solid]):
            _PAINTERS[wall.kind](painter, wall.points)
        solid = shapely.clip_by_rect(self._tree.geometries[numbers[is_solid]], *box)
        if len(solid):
            _paint_solid_walls(painter, shapely.get_parts(solid), scale)


def _paint_guide(painter: QPainter, kind: str, path: QPainterPath, scale: float) -> None:
    width = max(0.025, 1.3 / scale)
    pens = pen(faded(INK, 0.55), width * 2.2), pen(_GUIDE_COLOURS[kind], width)
    for each, piece in product(pens, pieces_of(path, _WALLS_AT_ONCE)):
        painter.strokePath(piece, each)


def _clusters(lines: Shapes) -> list[QPainterPath]:
    """Group touching walls. Qt strokes small paths far faster, but shadows that meet need one path."""
    if shapely.length(lines).sum() < _SHORT_WALLS:
        return [path_of(lines)]
    clusters = UnionFind(range(len(lines)))
    for pair in shapely.STRtree(lines).query(lines, "dwithin", _SHADOW_WIDTHS[0]).T.tolist():
        clusters.union(*pair)
    return [path_of(lines[sorted(numbers)]) for numbers in clusters.to_sets()]


def _paint_solid_walls(painter: QPainter, lines: Shapes, scale: float) -> None:
    if scale < _SMALLEST_CELL_WITH_DETAIL:
        painter.strokePath(path_of(lines), pen(_STONE, max(0.13, 1 / scale), flat=True))
        return
    clusters = _clusters(lines)
    for width, path in product(_SHADOW_WIDTHS, clusters):
        painter.strokePath(path.translated(0.05, 0.08), pen(QColor(0, 0, 0, 44), width))
    pieces = [piece for path in clusters for piece in pieces_of(path, _WALLS_AT_ONCE)]
    for each, piece in product((pen(_EDGE, 0.23), pen(_STONE.darker(135), 0.15)), pieces):
        painter.strokePath(piece, each)
    for piece in pieces:
        painter.strokePath(piece.translated(-0.014, -0.018), pen(_STONE, 0.095))


def _paint_window(painter: QPainter, points: Sequence[Point]) -> None:
    path = polyline(points)
    painter.strokePath(path, pen(_EDGE, 0.17, flat=True))
    painter.strokePath(path, pen(QColor(132, 206, 238), 0.11, flat=True))
    painter.strokePath(path, pen(QColor(236, 250, 255), 0.025, flat=True))


def _paint_curtain(painter: QPainter, points: Sequence[Point]) -> None:
    folds = []
    for (x, y), (to_x, to_y) in pairwise(points):
        across, down = to_x - x, to_y - y
        length = math.hypot(across, down)
        count = min(max(round(length * 4), 1), 400) * 8
        for number in range(count + 1) if length else ():
            share, sway = number / count, math.sin(number * math.pi / 4) * 0.05 / length
            folds.append((x + across * share - down * sway, y + down * share + across * sway))
    path = polyline(folds)
    painter.strokePath(path.translated(0.03, 0.05), pen(SHADOW, 0.14))
    stroke(painter, path, pen(_EDGE, 0.11), pen(QColor(186, 78, 108), 0.065))


def _paint_low_wall(painter: QPainter, points: Sequence[Point]) -> None:
    painter.strokePath(polyline(points).translated(0.03, 0.05), pen(SHADOW, 0.24))
    for start, end in pairwise(points):
        line = QLineF(QPointF(*start), QPointF(*end))
        count = min(max(round(line.length() * 3), 1), 3000)
        bag = line.length() / count
        with saved(painter):
            painter.translate(*start)
            painter.rotate(-line.angle())
            painter.setPen(pen(QColor(48, 40, 28), 0.025))
            for number in range(count):
                painter.setBrush(QColor(208, 188, 138).darker(100 + number * 7 % 3 * 8))
                painter.drawRoundedRect(QRectF(number * bag - 0.01, -0.095, bag + 0.02, 0.19), 0.08, 0.08)


def _paint_barricade(painter: QPainter, points: Sequence[Point]) -> None:
    path = polyline(points)
    painter.strokePath(path.translated(0.05, 0.08), pen(SHADOW, 0.3))
    stroke(painter, path, pen(_EDGE, 0.25), pen(QColor(70, 62, 56), 0.17))
    painter.strokePath(path, pen(QColor(214, 160, 70), 0.17, (0.9, 0.9), flat=True))


_PAINTERS = {
    "window": _paint_window,
    "curtain": _paint_curtain,
    "low": _paint_low_wall,
    "barricade": _paint_barricade,
}


def paint_doors(painter: QPainter, situation: Situation, box: Box, scale: float, shows_guides: bool) -> None:
    left, top, right, bottom = grown(box, 1)
    layout, picture = situation.space.layout, picture_of(situation.loaded)
    for wall in layout.doors:
        xs, ys = zip(*wall.points, strict=True)
        if wall.id is None or max(xs) < left or min(xs) > right or max(ys) < top or min(ys) > bottom:
            continue
        door, path = situation.state.doors[wall.id], polyline(wall.points)
        middle = path.pointAtPercent(0.5) if path.length() else QPointF(*wall.points[0])
        is_pictured = picture and is_within(grown(picture.box, _PICTURE_MARGIN), (middle.x(), middle.y()))
        if not is_pictured or (layout.appearance(wall).drawn if door.secret else wall.drawn):
            _paint_whole_door(painter, wall, door, middle, scale)
            continue
        if shows_guides:
            _paint_guide(painter, "door", path, scale)
        _paint_handle(painter, door, middle)


def _paint_handle(painter: QPainter, door: Door, middle: QPointF) -> None:
    if door.state == "open":
        draw_badge(painter, "door-open", 0.24, middle, 0.16, GOOD, pen(INK, 0.025))
    elif door.secret:
        draw_badge(painter, "eye-off", 0.24, middle, 0.18, INK, pen(TEXT, 0.025))
    elif door.state == "locked":
        draw_badge(painter, "lock", 0.24, middle, 0.18, INK, pen(GOLD, 0.025))
    else:
        draw_badge(painter, "door", 0.22, middle, 0.15, INK, pen(_TIMBER.lighter(125), 0.02))


def _paint_whole_door(painter: QPainter, wall: Wall, door: Door, middle: QPointF, scale: float) -> None:
    if door.state == "open":
        _paint_open_door(painter, wall.points[0], wall.points[-1])
    elif door.secret:
        _paint_solid_walls(painter, np.array([shapely.LineString(wall.points)]), scale)
    else:
        _paint_leaf(painter, path := polyline(wall.points), 0.17)
        painter.strokePath(path, pen(QColor(74, 48, 22), 0.17, (0.2, 1.3), flat=True))
    if door.state == "locked" or (door.secret and door.state != "open"):
        _paint_handle(painter, door, middle)
    painter.setPen(pen(_EDGE, 0.035))
    painter.setBrush(_STONE)
    for x, y in () if door.secret else (wall.points[0], wall.points[-1]):
        painter.drawRoundedRect(QRectF(x - 0.11, y - 0.11, 0.22, 0.22), 0.04, 0.04)


def _paint_leaf(painter: QPainter, path: QPainterPath, width: float) -> None:
    painter.strokePath(path.translated(0.04, 0.06), pen(SHADOW, width + 0.08))
    stroke(painter, path, pen(_EDGE, width + 0.07), pen(_TIMBER, width))


def _paint_open_door(painter: QPainter, start: Point, end: Point) -> None:
    painter.strokePath(polyline((start, end)), pen(_TIMBER, 0.035, (2, 3)))
    for hinge, far, swing in ((start, end, 100), (end, start, -100)):
        leaf = QLineF(QPointF(*hinge), QPointF(*far))
        leaf.setLength(min(leaf.length() / 2, 0.55))
        leaf.setAngle(leaf.angle() + swing)
        _paint_leaf(painter, polyline((hinge, (leaf.x2(), leaf.y2()))), 0.08)
