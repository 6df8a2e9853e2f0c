"""Doors, each to match its wall. Over a picture, a door that is not drawn is only a handle."""

import math

import numpy as np
import shapely
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from app.canvas.layers.walls import PICTURE_MARGIN, paint_guide, paint_strips, paint_wall_marks
from app.canvas.painting.drawing import (
    SHADOW,
    draw_badge,
    draw_disc,
    grown,
    is_within,
    lines_of,
    pen,
    polyline,
    saved,
    segments_in,
)
from app.canvas.painting.picture_cache import picture_of
from app.canvas.painting.sprites import stamp_all
from app.canvas.painting.wall_looks import GRILLE, HAZARD, IRON, OUTLINE, STEEL, WOOD, Post, slab, style_of
from app.ui.theme import BAD, GOLD, GOOD, INK, TEXT
from engine.fight.state.situation import Situation
from engine.fight.state.state import Door
from engine.scenario.model import COMPASS
from engine.space.layout import Wall, WallLook
from engine.space.units import Box

_OAK = QColor("#c98c42")
_LEAVES: dict[WallLook, QColor] = {
    "timber": QColor("#b8483a"),
    "brick": QColor("#4f8f7b"),
    "metal": STEEL.lighter(130),
    "rail": STEEL.lighter(130),
    "cave": WOOD,
    "hedge": QColor("#ddd3ba"),
    "fence": QColor("#c9ad7c"),
}
_GATES = ("hedge", "fence", "rail", "sandbags")
_WIDEST_SINGLE_LEAF = 1.45
_LONGEST_OPEN_LEAF = 0.8
_SWING = 100
_BAR_OFFSET = 0.22
_SPLINTERS = ((0, 0, 0.3, 0.1), (1, 0, 0.76, -0.12), (0.26, -0.34, 0.56, -0.2), (0.44, 0.36, 0.74, 0.2))
"""The two ends of each piece of a broken door, as a share of its length and cells to one side."""


def paint_doors(painter: QPainter, situation: Situation, box: Box, scale: float, shows_guides: bool) -> None:
    left, top, right, bottom = grown(box, 1)
    layout, picture = situation.space.layout, picture_of(situation.loaded)
    for wall in layout.doors:
        xs, ys = zip(*wall.points, strict=True)
        if wall.id is None or max(xs) < left or min(xs) > right or max(ys) < top or min(ys) > bottom:
            continue
        door, path = situation.state.doors[wall.id], polyline(wall.points)
        middle = path.pointAtPercent(0.5) if path.length() else QPointF(*wall.points[0])
        is_pictured = picture and is_within(grown(picture.box, PICTURE_MARGIN), (middle.x(), middle.y()))
        is_drawn = not is_pictured or (layout.appearance(wall) if door.secret else wall).drawn
        is_hidden = door.secret and door.state != "open"
        if is_drawn and not is_hidden:
            _paint_door(painter, wall, door, scale)
        elif shows_guides and not is_drawn:
            paint_guide(painter, "door", path, scale)
        if not situation.viewer and (is_drawn or shows_guides):
            paint_wall_marks(painter, wall)
        _paint_bar(painter, wall, door)
        if not is_drawn or is_hidden or door.state == "locked":
            _paint_handle(painter, door, middle)


def _paint_handle(painter: QPainter, door: Door, middle: QPointF) -> None:
    if door.is_broken:
        draw_badge(painter, "hammer", 0.24, middle, 0.16, BAD, pen(INK, 0.025))
    elif door.state == "open":
        draw_badge(painter, "door-open", 0.24, middle, 0.16, GOOD, pen(INK, 0.025))
    elif door.secret:
        draw_badge(painter, "eye-off", 0.24, middle, 0.18, INK, pen(TEXT, 0.025))
    elif door.state == "locked":
        draw_badge(painter, "lock", 0.24, middle, 0.18, INK, pen(GOLD, 0.025))
    else:
        draw_badge(painter, "door", 0.22, middle, 0.15, INK, pen(_OAK.lighter(125), 0.02))


def _paint_door(painter: QPainter, wall: Wall, door: Door, scale: float) -> None:
    ends = segments_in(np.array([line := shapely.LineString(wall.points)]), line.bounds)
    if door.is_broken:
        _paint_broken_door(painter, wall)
    elif door.state == "open":
        _paint_open_door(painter, wall)
    elif wall.see_through:
        painter.strokePath(polyline(wall.points), pen(SHADOW, 0.22, flat=True))
        paint_strips(painter, GRILLE, ends, scale)
    else:
        for leaf in (leaf for each in lines_of(ends) for leaf in _leaves_of(each, wall.look)):
            _paint_leaf(painter, leaf, wall.look)
    post = Post(style_of("door", wall.look))
    stamp_all(painter, [(post, QPointF(*wall.points[end])) for end in (0, -1)])


def _beside(wall: Wall, share: float, aside: float) -> QPointF:
    """The point that is a share of the way along a door, and so many cells to one side."""
    frame = QLineF(QPointF(*wall.points[0]), QPointF(*wall.points[-1]))
    across = frame.normalVector().unitVector()
    return frame.pointAt(share) + QPointF(across.dx(), across.dy()) * aside if frame.length() else frame.p1()


def _paint_bar(painter: QPainter, wall: Wall, door: Door) -> None:
    if door.barred:
        facing = QPointF.dotProduct(_beside(wall, 0, 1) - _beside(wall, 0, 0), QPointF(*COMPASS[door.barred]))
        bar = QLineF(*(_beside(wall, share, math.copysign(_BAR_OFFSET, facing)) for share in (0.08, 0.92)))
        for each in (pen(OUTLINE, 0.14), pen(GOLD, 0.075)):
            painter.setPen(each)
            painter.drawLine(bar)


def _paint_broken_door(painter: QPainter, wall: Wall) -> None:
    colour = _LEAVES.get(wall.look, _OAK).darker(115)
    for piece in _SPLINTERS:
        for each in (pen(OUTLINE, 0.14, flat=True), pen(colour, 0.09, flat=True)):
            painter.setPen(each)
            painter.drawLine(_beside(wall, *piece[:2]), _beside(wall, *piece[2:]))


def _paint_open_door(painter: QPainter, wall: Wall) -> None:
    """A portcullis is raised, a metal door slides into its wall, and any other swings."""
    start, end = QPointF(*wall.points[0]), QPointF(*wall.points[-1])
    sill = (
        pen(OUTLINE, 0.06, (0.1, 2.7))
        if wall.see_through
        else pen(_LEAVES.get(wall.look, _OAK), 0.035, (2, 3))
    )
    painter.strokePath(polyline(wall.points), sill)
    leaves = [] if wall.see_through else _leaves_of(QLineF(start, end), wall.look)
    for leaf, swing in zip(leaves, (_SWING, -_SWING), strict=False):
        leaf.setLength(min(leaf.length(), 0.26 if wall.look == "metal" else _LONGEST_OPEN_LEAF))
        leaf.setAngle(leaf.angle() + swing * (wall.look != "metal"))
        _paint_leaf(painter, leaf, wall.look, 0.7)


def _leaves_of(line: QLineF, look: WallLook) -> list[QLineF]:
    """Each runs from its hinge."""
    is_double = look == "metal" or line.length() > _WIDEST_SINGLE_LEAF
    return [QLineF(end, line.center()) for end in (line.p1(), line.p2())] if is_double else [line]


def _paint_leaf(painter: QPainter, line: QLineF, look: WallLook, thickness: float = 1.0) -> None:
    length, half = line.length(), (0.06 if look in _GATES else 0.095) * thickness
    painter.setPen(pen(SHADOW, 2 * half + 0.06, flat=True))
    painter.drawLine(line.translated(0.04, 0.06))
    with saved(painter):
        painter.translate(line.p1())
        painter.rotate(-line.angle())
        slab(painter, QRectF(0, -half, length, 2 * half), colour := _LEAVES.get(look, _OAK), edge=0.028)
        if look == "metal":
            painter.fillRect(QRectF(length - 0.1, 0.014 - half, 0.086, 2 * half - 0.028), HAZARD)
            return
        if look in _GATES:
            for share in (0.3, 0.5, 0.7):
                slab(
                    painter, QRectF(length * share - 0.035, -1.6 * half, 0.07, 3.2 * half), colour, edge=0.018
                )
            return
        painter.fillRect(QRectF(0, -0.005, length, 0.01), colour.darker(160))
        for share in (0.28, 0.56):
            painter.fillRect(QRectF(length * share - 0.025, -half, 0.05, 2 * half), IRON)
        for side in (-1, 1):
            knob = QPointF(max(length * 0.75, length - 0.25), side * (half + 0.025))
            draw_disc(painter, knob, 0.035 * thickness, HAZARD, pen(OUTLINE, 0.016))
