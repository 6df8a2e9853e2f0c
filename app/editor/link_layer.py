"""The editor's arrows from each lever or area to what it works, and the lights that wait for one."""

import math

import shapely
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter

from app.canvas.layers.marks import paint_zone
from app.canvas.painting.drawing import draw_badge, pen, polyline, stroke
from app.editor.draft import Draft
from app.ui.theme import ACCENT_LIGHT, BAD, FAINT, GOLD, INK, faded
from engine.editing.places import is_pair
from engine.space.units import Point

_CLEARANCE = 0.3
"""An arrow stops this short of each end, in cells, so that it covers neither."""
_HEAD_PIXELS = 11
_HEAD_ANGLE = 0.45


def paint_links(painter: QPainter, draft: Draft, pixel: float) -> None:
    for trigger in draft.document.get("triggers", ()) if "triggers" in draft.keys else ():
        on_this_level = filter(is_pair, trigger["when"].get("enters", ()))
        paint_zone(painter, draft.situation.grid, map(tuple, on_this_level), BAD, "alert-decagram-outline")
    for light in (each for each in draft.situation.scenario.lights if not each.on):
        draw_badge(painter, "fire-off", 0.27, QPointF(*light.point), 0.17, FAINT, pen(INK, 0.04))
    for link in draft.links:
        shapes = draft.shapes.by_part
        if link.source in shapes and link.target in shapes:
            colour = (
                GOLD if link.source in draft.selection or link.target in draft.selection else ACCENT_LIGHT
            )
            paint_link(painter, anchor_of(shapes[link.source]), anchor_of(shapes[link.target]), pixel, colour)


def anchor_of(shape: shapely.Geometry) -> Point:
    x, y = shapely.get_coordinates(shapely.centroid(shape))[0].tolist()
    return x, y


def paint_link(painter: QPainter, start: Point, end: Point, pixel: float, colour: QColor) -> None:
    angle = math.atan2(end[1] - start[1], end[0] - start[0])

    def along(point: Point, length: float, turn: float = 0) -> Point:
        return point[0] + length * math.cos(angle + turn), point[1] + length * math.sin(angle + turn)

    clearance = min(_CLEARANCE, math.dist(start, end) / 4)
    tip = along(end, -clearance)
    left, right = (along(tip, -_HEAD_PIXELS * pixel, turn) for turn in (_HEAD_ANGLE, -_HEAD_ANGLE))
    shadow = pen(faded(INK, 0.6), 4.5 * pixel)
    stroke(painter, polyline((along(start, clearance), tip)), shadow, pen(colour, 2 * pixel, (3, 2.5)))
    stroke(painter, polyline((left, tip, right)), shadow, pen(colour, 2 * pixel))
