"""Painting a token: its shape, icon, health bar and badges."""

import math
import re
from dataclasses import dataclass
from functools import cache
from typing import ClassVar

import shapely
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QRadialGradient

from app.canvas.level_stack import stack_of
from app.canvas.painting.drawing import (
    draw_badge,
    draw_disc,
    draw_glyph,
    draw_tag,
    path_of,
    pen,
    polyline,
    saved,
    text_path,
)
from app.canvas.painting.picture_cache import portrait_of
from app.canvas.painting.sprites import stamp
from app.ui.theme import ACCENT_LIGHT, BAD, FAINT, GOLD, GOOD, INK, MUTED, TEXT, faded, side_colour
from engine.fight.state.situation import Situation
from engine.fight.state.token import Token
from engine.scenario.model import NEUTRAL, PLAYERS
from engine.space.grids import Grid
from engine.space.segments import region_of
from engine.space.units import Point

RADIUS = 0.4
_INSIDE_RADIUS = 0.24
_MOST_BADGES = 3
_FARTHEST_SHADOW = 0.45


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


@dataclass(frozen=True)
class TokenFace:
    sides: int
    """So that colour is not the only signal: friends are round, foes angular, neutrals square."""
    colour: str
    icon: str
    portrait: bytes | None
    is_down: bool
    is_dead: bool
    is_hidden: bool

    extent: ClassVar[float] = 1.25

    @classmethod
    def of(cls, situation: Situation, token: Token) -> "TokenFace":
        is_foe = situation.scenario.are_hostile(PLAYERS, token.side)
        return cls(
            4 if token.side == NEUTRAL else 8 if is_foe else 0,
            side_colour(situation, token.side).name(),
            token.icon,
            situation.loaded.pictures.get(token.portrait or ""),
            situation.rules.is_down(token),
            token.has("dead"),
            token.hidden,
        )

    def paint(self, painter: QPainter) -> None:
        """With a radius of 1."""
        colour, shape, is_down = QColor(self.colour), _outline(self.sides), self.is_down
        body = QRadialGradient(QPointF(-0.3, -0.4), 1.5)
        body.setColorAt(0, FAINT.darker(190) if is_down else colour.darker(230))
        body.setColorAt(1, INK if is_down else colour.darker(520))
        painter.strokePath(shape, pen(INK, 0.27))
        painter.fillPath(shape, body)
        if portrait := self.portrait and portrait_of(self.portrait):
            with saved(painter):
                painter.setClipPath(shape, Qt.ClipOperation.IntersectClip)
                painter.setOpacity(painter.opacity() * (0.35 if is_down else 1))
                painter.drawImage(QRectF(-1, -1, 2, 2), portrait)
        dashes = (2, 1.7) if self.is_hidden else ()
        painter.strokePath(shape, pen(colour.darker(190) if is_down else colour, 0.15, dashes))
        if not portrait or self.is_dead:
            icon = "skull" if self.is_dead else self.icon
            draw_glyph(painter, icon, QPointF(), 1.22, MUTED if is_down else TEXT)


@dataclass(frozen=True)
class TokenLook:
    """Everything that a token is painted from. Tokens that look alike share a sprite."""

    face: TokenFace
    radius: float
    is_faint: bool
    is_active: bool
    health: float | None
    badges: tuple[str, ...]
    footprint: shapely.Geometry | None
    """The cells of a large one, about its middle."""
    number: str
    """The number that ends its name, which tells copies apart."""
    altitude: float = 0.0
    altitude_text: str = ""
    is_dimmed: bool = False
    """Whether it is seen on a level below."""
    arrow: str = ""
    """The icon of a marker, which points to its token's level."""

    @classmethod
    def of(cls, situation: Situation, token: Token) -> "TokenLook":
        is_gone = situation.rules.is_gone(token)
        stack = stack_of(situation)
        marker = stack.markers.get(token.id)
        radius = (marker.radius if marker else radius_of(situation, token)) * (0.8 if is_gone else 1)
        altitude = 0 if token.seat else token.altitude
        return cls(
            TokenFace.of(situation, token),
            radius,
            token.hidden or token.has("hidden") or is_gone,
            token is situation.active,
            None if is_gone else situation.health(token).share,
            () if is_gone or radius <= _INSIDE_RADIUS else _badges(situation, token),
            _footprint(situation.grid, token.size) if token.size > 1 and not marker else None,
            "" if is_gone else "".join(re.findall(r"(?<= )\d{1,3}$", token.name)),
            altitude,
            situation.rules.length(altitude) if altitude else "",
            not marker and stack.is_below(token),
            ("arrow-up-bold" if marker.is_above else "arrow-down-bold") if marker else "",
        )

    @property
    def extent(self) -> float:
        corners = float(abs(shapely.bounds(self.footprint)).max()) if self.footprint else 0.0
        return max(self.radius * TokenFace.extent, corners) + (
            0.65 if self.altitude or self.is_active else 0.2
        )

    def paint(self, painter: QPainter) -> None:
        radius = self.radius
        with saved(painter):
            painter.setOpacity(0.62 if self.is_faint else 1)
            if self.footprint:
                colour, cells = QColor(self.face.colour), path_of(self.footprint)
                painter.fillPath(cells, faded(colour, 0.22))
                painter.strokePath(cells, pen(faded(colour, 0.7), 0.03))
            if self.altitude:
                offset = QPointF(0.7, 1) * min(0.2 + 0.05 * self.altitude, _FARTHEST_SHADOW)
                for share in (1.1, 0.98, 0.86):
                    draw_disc(painter, offset, radius * share, QColor(0, 0, 0, 60))
            else:
                draw_disc(painter, QPointF(0.04, 0.07), radius * 1.13, QColor(0, 0, 0, 80))
            if self.is_active:
                _paint_halo(painter, radius)
            painter.scale(radius, radius)
            self.face.paint(painter)
            if self.is_dimmed:
                painter.fillPath(_outline(self.face.sides), faded(INK, 0.35))
        if self.health is not None:
            bar = QRectF(-radius * 0.85, radius - 0.02, radius * 1.7, 0.085)
            paint_bar(painter, bar, self.health, health_colour(self.health), 0.025)
        if self.number:
            digits = text_path(self.number, 0.3, QPointF(radius * 0.78, radius * 0.52))
            painter.strokePath(digits, pen(INK, 0.1))
            painter.fillPath(digits, TEXT)
        for number, icon in enumerate(self.badges):
            angle = math.radians((-96 if self.number else -52) + 44 * number)
            place = QPointF(math.cos(angle), math.sin(angle)) * (radius + 0.02)
            draw_badge(painter, icon, 0.21, place, 0.14, GOLD, pen(INK, 0.025))
        if self.arrow:
            draw_badge(painter, self.arrow, 0.24, QPointF(-0.8, -0.8) * radius, 0.15, TEXT, pen(INK, 0.025))
        if self.altitude:
            draw_tag(painter, self.altitude_text, QPointF(0, -radius - 0.16), ACCENT_LIGHT)


@cache
def _footprint(grid: Grid, size: int) -> shapely.Geometry:
    middle = grid.middle((0, 0), size)
    return shapely.transform(region_of(grid, grid.footprint((0, 0), size)), lambda points: points - middle)


def _badges(situation: Situation, token: Token) -> tuple[str, ...]:
    icons = {condition.id: condition.icon for condition in situation.rules.conditions}
    badges = ["sleep"] * token.asleep + [icons.get(id, "tag") for id in situation.rules.conditions_of(token)]
    return tuple(badges[:_MOST_BADGES])


def radius_of(situation: Situation, token: Token) -> float:
    if token.seat and token.seat.is_inside:
        return _INSIDE_RADIUS
    return RADIUS if token.size == 1 else 0.48 * math.sqrt(len(situation.cells(token)))


def place_of(situation: Situation, token: Token) -> Point:
    """Where a token is drawn. Those inside a vehicle stand along its left rim."""
    stack = stack_of(situation)
    if token.seat is None or not token.seat.is_inside or token.id in stack.markers:
        return stack.middle(token)
    carrier = situation.token(token.seat.carrier)
    (x, y), radius = situation.middle(carrier), radius_of(situation, carrier) * 0.85
    angle = math.radians(172) - token.seat.number * 2.1 * _INSIDE_RADIUS / radius
    return x + radius * math.cos(angle), y + radius * math.sin(angle)


def paint_token_face(
    painter: QPainter, situation: Situation, token: Token, centre: QPointF, radius: float
) -> None:
    stamp(painter, TokenFace.of(situation, token), centre, radius)


def paint_ring(painter: QPainter, centre: QPointF, radius: float, colour: QColor) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for stroke in (pen(QColor(0, 0, 0, 110), 0.09), pen(colour, 0.045)):
        painter.setPen(stroke)
        painter.drawEllipse(centre, radius, radius)


def _paint_halo(painter: QPainter, radius: float) -> None:
    """A pool of light and a broad ring, for the token that is acting."""
    glow = QRadialGradient(QPointF(), radius + 0.6)
    glow.setColorAt(radius / (radius + 0.6), faded(TEXT, 0.75))
    glow.setColorAt(1, faded(TEXT, 0))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(glow)
    painter.drawEllipse(QPointF(), radius + 0.6, radius + 0.6)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for stroke in (pen(INK, 0.16), pen(TEXT, 0.1)):
        painter.setPen(stroke)
        painter.drawEllipse(QPointF(), radius + 0.13, radius + 0.13)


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
