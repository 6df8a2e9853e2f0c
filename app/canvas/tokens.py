"""Tokens."""

import math
from collections.abc import Iterable, Mapping
from functools import cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QRadialGradient

from app.canvas.drawing import draw_glyph, path_of, pen, polyline, region_of, saved
from app.canvas.pictures import portrait_of
from app.theme import BAD, FAINT, GOLD, GOOD, INK, MUTED, TEXT, faded, side_colour
from engine.fight.situation import Situation
from engine.fight.state import Token
from engine.scenario.model import NEUTRAL, PLAYERS
from engine.space.units import Point

RADIUS = 0.4
_INSIDE_RADIUS = 0.24
_MOST_BADGES = 3


@cache
def _outline(sides: int) -> QPainterPath:
    path = QPainterPath()
    if sides == 0:
        path.addEllipse(QPointF(), 1, 1)
    elif sides == 4:
        path.addRoundedRect(QRectF(-0.92, -0.92, 1.84, 1.84), 0.35, 0.35)
    else:
        angles = [math.tau * (number + 0.5) / sides for number in range(sides)]
        path = polyline((1.07 * math.cos(angle), 1.07 * math.sin(angle)) for angle in angles)
        path.closeSubpath()
    return path


def _shape(situation: Situation, token: Token) -> QPainterPath:
    """So that colour is not the only signal: friends are round, foes angular, neutrals square."""
    if token.side == NEUTRAL:
        return _outline(4)
    return _outline(8 if situation.stage.scenario.are_hostile(PLAYERS, token.side) else 0)


def radius_of(situation: Situation, token: Token) -> float:
    if token.seat and token.seat.is_inside:
        return _INSIDE_RADIUS
    return RADIUS if token.size == 1 else 0.48 * math.sqrt(len(situation.cells(token)))


def place_of(situation: Situation, token: Token) -> Point:
    """Those inside a vehicle stand along its left rim."""
    if token.seat is None or not token.seat.is_inside:
        return situation.middle(token)
    carrier = situation.token(token.seat.carrier)
    (x, y), radius = situation.middle(carrier), radius_of(situation, carrier) * 0.85
    angle = math.radians(172) - token.seat.number * 2.1 * _INSIDE_RADIUS / radius
    return x + radius * math.cos(angle), y + radius * math.sin(angle)


def paint_emblem(
    painter: QPainter, situation: Situation, token: Token, centre: QPointF, radius: float
) -> None:
    is_down = situation.rules.is_down(token)
    colour = side_colour(situation, token.side)
    shape = _shape(situation, token)
    body = QRadialGradient(QPointF(-0.3, -0.4), 1.5)
    body.setColorAt(0, FAINT.darker(190) if is_down else colour.darker(230))
    body.setColorAt(1, INK if is_down else colour.darker(520))
    with saved(painter):
        painter.translate(centre)
        painter.scale(radius, radius)
        painter.strokePath(shape, pen(INK, 0.27))
        painter.fillPath(shape, body)
        file = situation.stage.pictures.get(token.portrait or "")
        if portrait := file and portrait_of(file):
            with saved(painter):
                painter.setClipPath(shape, Qt.ClipOperation.IntersectClip)
                painter.setOpacity(painter.opacity() * (0.35 if is_down else 1))
                painter.drawImage(QRectF(-1, -1, 2, 2), portrait)
        painter.strokePath(
            shape, pen(colour.darker(190) if is_down else colour, 0.15, (2, 1.7) if token.hidden else ())
        )
        icon = "skull" if token.has("dead") else token.icon
        if not portrait or token.has("dead"):
            draw_glyph(painter, icon, QPointF(), 1.22, MUTED if is_down else TEXT)


def paint_tokens(
    painter: QPainter,
    situation: Situation,
    tokens: Iterable[Token],
    places: Mapping[str, Point] | None = None,
) -> None:
    """`places` overrides where tokens are drawn."""
    rules, active = situation.rules, situation.active
    for token in sorted(
        tokens, key=lambda token: (not rules.is_down(token), bool(token.seat), token is active)
    ):
        centre = QPointF(*((places or {}).get(token.id) or place_of(situation, token)))
        if token.seat and (carried_to := (places or {}).get(token.seat.carrier)):
            centre += QPointF(*carried_to) - QPointF(*situation.middle(situation.token(token.seat.carrier)))
        radius = radius_of(situation, token) * (0.8 if rules.is_gone(token) else 1)
        with saved(painter):
            painter.setOpacity(0.62 if token.hidden or token.has("hidden") or rules.is_gone(token) else 1)
            if token.size > 1:
                _paint_footprint(painter, situation, token, centre)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(0, 0, 0, 80))
            painter.drawEllipse(centre + QPointF(0.04, 0.07), radius * 1.13, radius * 1.13)
            if token is active:
                paint_ring(painter, centre, radius + 0.105, TEXT)
            paint_emblem(painter, situation, token, centre, radius)
        if not rules.is_gone(token):
            _paint_health(painter, situation, token, centre, radius)
            if radius > _INSIDE_RADIUS:
                _paint_badges(painter, situation, token, centre, radius)


def _paint_footprint(painter: QPainter, situation: Situation, token: Token, centre: QPointF) -> None:
    colour = side_colour(situation, token.side)
    cells = path_of(region_of(situation.grid, situation.cells(token)))
    cells.translate(centre - QPointF(*situation.middle(token)))
    painter.fillPath(cells, faded(colour, 0.22))
    painter.strokePath(cells, pen(faded(colour, 0.7), 0.03))


def paint_ring(painter: QPainter, centre: QPointF, radius: float, colour: QColor) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for stroke in (pen(QColor(0, 0, 0, 110), 0.09), pen(colour, 0.045)):
        painter.setPen(stroke)
        painter.drawEllipse(centre, radius, radius)


def health_colour(share: float) -> QColor:
    return GOOD if share > 0.5 else GOLD if share > 0.25 else BAD


def paint_bar(painter: QPainter, bar: QRectF, share: float, colour: QColor, border: float = 0.0) -> None:
    round_ = bar.height() / 2
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(INK)
    painter.drawRoundedRect(bar.adjusted(-border, -border, border, border), round_ + border, round_ + border)
    if share > 0:
        painter.setBrush(colour)
        painter.drawRoundedRect(bar.adjusted(0, 0, -bar.width() * (1 - min(share, 1)), 0), round_, round_)


def _paint_health(
    painter: QPainter, situation: Situation, token: Token, centre: QPointF, radius: float
) -> None:
    share = situation.health(token).share
    bar = QRectF(centre.x() - radius * 0.85, centre.y() + radius - 0.02, radius * 1.7, 0.085)
    paint_bar(painter, bar, share, health_colour(share), 0.025)


def _paint_badges(
    painter: QPainter, situation: Situation, token: Token, centre: QPointF, radius: float
) -> None:
    icons = {condition.id: condition.icon for condition in situation.rules.conditions}
    badges = ["sleep"] * token.asleep + [icons.get(id, "tag") for id in situation.rules.conditions_of(token)]
    for number, icon in enumerate(badges[:_MOST_BADGES]):
        angle = math.radians(-52 + 44 * number)
        place = centre + QPointF(math.cos(angle), math.sin(angle)) * (radius + 0.02)
        painter.setPen(pen(INK, 0.025))
        painter.setBrush(GOLD)
        painter.drawEllipse(place, 0.14, 0.14)
        draw_glyph(painter, icon, place, 0.21, INK)
