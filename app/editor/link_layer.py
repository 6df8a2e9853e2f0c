"""The editor's arrows from each lever or area to what it works, and the lights that wait for one."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import shapely
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter

from app.canvas.layers.marks import paint_zone
from app.canvas.painting.drawing import draw_badge, draw_disc, draw_tag, pen, polyline, stroke
from app.editor.draft import Draft
from app.ui.theme import ACCENT_LIGHT, BAD, FAINT, GOLD, INK, faded
from engine.editing.parts import Part, entry_of
from engine.editing.places import is_pair, places_in, points_in
from engine.space.units import Point, level_of

_CLEARANCE = 0.3
"""An arrow stops this short of each end, in cells, so that it covers neither."""
_HEAD_PIXELS = 11
_HEAD_ANGLE = 0.45


class Anchor(NamedTuple):
    """Where a link or a cable ends."""

    point: Point
    sign: str = ""
    """Names its level, if that is not the one on show."""


def paint_links(painter: QPainter, draft: Draft, pixel: float) -> None:
    for trigger in draft.document.get("triggers", ()) if "triggers" in draft.keys else ():
        on_this_level = filter(is_pair, trigger["when"].get("enters", ()))
        paint_zone(painter, draft.situation.grid, map(tuple, on_this_level), BAD, "alert-decagram-outline")
    for light in (each for each in draft.situation.scenario.lights if not each.on):
        draw_badge(painter, "fire-off", 0.27, QPointF(*light.point), 0.17, FAINT, pen(INK, 0.04))
    signed = set[Anchor]()
    for link in draft.links:
        start, end = (anchor_of(draft, part) for part in link)
        if start and end and not (start.sign and end.sign):
            is_selected = link.source in draft.selection or link.target in draft.selection
            first, last = (Anchor(each.point) if each in signed else each for each in (start, end))
            paint_link(painter, first, last, pixel, GOLD if is_selected else ACCENT_LIGHT)
            signed |= {start, end}
    for cable in draft.document.get("cables", ()):
        ends = [*filter(None, (device_anchor(draft, id) for id in cable))]
        if sum(bool(each.sign) for each in ends) == 1:
            paint_cable(painter, ends, pixel, ACCENT_LIGHT)


def anchor_of(draft: Draft, part: Part) -> Anchor | None:
    if part in draft.shapes.by_part:
        return Anchor(_middle_of(draft.shapes.by_part[part]))
    document, levels = draft.linkable
    entry = entry_of(document, part)
    if part in levels:
        return _on_level(draft, levels[part], _middle_of(shapely.MultiPoint([*points_in(entry)])))
    if part.key == "devices":
        return device_anchor(draft, entry["id"])
    # Seen from a level, every place that is elsewhere names its own.
    places = [each for each in places_in(entry.get("when", entry)) if not is_pair(each)]
    centres = shapely.MultiPoint([*map(draft.situation.grid.centre, places)])
    return _on_level(draft, level_of(places[0]), _middle_of(centres)) if places else None


def device_anchor(draft: Draft, id: str) -> Anchor | None:
    whole = draft.whole_situation
    device = whole.state.devices.get(id)
    cell = device and (device.cell or whole.token(device.carrier or "").cell)
    return _on_level(draft, level_of(cell), whole.grid.centre(cell)) if cell else None


def _on_level(draft: Draft, level: str, point: Point) -> Anchor:
    levels, name = draft.whole_situation.layout.all_levels, draft.whole_situation.scenario.level_name
    if level == draft.level or level not in levels:
        return Anchor(point)
    return Anchor(
        point, f"{'↑' if levels[level].elevation > levels[draft.level].elevation else '↓'} {name(level)}"
    )


def _middle_of(shape: shapely.Geometry) -> Point:
    x, y = shapely.get_coordinates(shapely.centroid(shape))[0].tolist()
    return x, y


def paint_cable(painter: QPainter, ends: Sequence[Anchor], pixel: float, colour: QColor) -> None:
    line = polyline(each.point for each in ends)
    stroke(painter, line, pen(faded(INK, 0.6), 4.5 * pixel), pen(colour, 2 * pixel))
    _paint_signs(painter, ends, pixel, colour)


def paint_link(painter: QPainter, start: Anchor, end: Anchor, pixel: float, colour: QColor) -> None:
    _paint_arrow(painter, start.point, end.point, pixel, colour)
    _paint_signs(painter, (start, end), pixel, colour)


def _paint_signs(painter: QPainter, ends: Sequence[Anchor], pixel: float, colour: QColor) -> None:
    middle = sum(each.point[1] for each in ends) / len(ends)
    for point, sign in (each for each in ends if each.sign):
        draw_disc(painter, QPointF(*point), _CLEARANCE, faded(INK, 0.45), pen(colour, 2 * pixel, (1.5, 2)))
        draw_tag(painter, sign, QPointF(*point) + QPointF(0, math.copysign(0.55, point[1] - middle)), colour)


def _paint_arrow(painter: QPainter, start: Point, end: Point, pixel: float, colour: QColor) -> None:
    angle = math.atan2(end[1] - start[1], end[0] - start[0])

    def along(point: Point, length: float, turn: float = 0) -> Point:
        return point[0] + length * math.cos(angle + turn), point[1] + length * math.sin(angle + turn)

    clearance = min(_CLEARANCE, math.dist(start, end) / 4)
    tip = along(end, -clearance)
    left, right = (along(tip, -_HEAD_PIXELS * pixel, turn) for turn in (_HEAD_ANGLE, -_HEAD_ANGLE))
    shadow = pen(faded(INK, 0.6), 4.5 * pixel)
    stroke(painter, polyline((along(start, clearance), tip)), shadow, pen(colour, 2 * pixel, (3, 2.5)))
    stroke(painter, polyline((left, tip, right)), shadow, pen(colour, 2 * pixel))
