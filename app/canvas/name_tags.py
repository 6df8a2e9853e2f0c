"""The names beside the tokens, and the markers where foes were last seen."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from app.canvas.layers.tokens import RADIUS, place_of, radius_of
from app.canvas.level_stack import stack_of
from app.canvas.painting.camera import Camera
from app.canvas.painting.drawing import draw_badge, draw_disc, draw_glyph, pen, saved
from app.canvas.painting.free_room import BELOW_FIRST, FreeRoom, rect_about, square_about
from app.ui.theme import INK, MUTED, TEXT, faded, font, side_colour
from engine.fight.state.state import LastSeen
from engine.fight.state.token import Token
from engine.fight.visibility.view import View

_TEXT = 13
_WIDEST = 10
"""In heights of its text."""
_SMALLEST_NAMED_CELL = 16
_BELOW_THE_BAR = 0.09


@dataclass(frozen=True)
class _Tag:
    token: str | None
    text: str
    place: QRectF
    ink: QColor
    plate: QColor


class NameTags:
    """Laid out for one view and zoom. A name that has no room is left out, unless its token is acting."""

    def __init__(
        self, view: View, tokens: Iterable[Token], room: FreeRoom, scale: float, text_scale: float
    ) -> None:
        self._room = room
        self._font = font(_TEXT * text_scale, bold=True)
        self._tags: list[_Tag] = []
        marks = [(each, _square_of(view, each, scale)) for each in _marks_shown(view)]
        for _, square in marks:
            room.take(square)
        for token in sorted(tokens, key=lambda each: (each is not view.active, each.side != view.viewer)):
            square = square_about(place_of(view, token), radius_of(view, token) + _BELOW_THE_BAR, scale)
            if token is view.active:
                self._add(token.id, token.name, square, INK, TEXT, is_needed=True)
            elif scale >= _SMALLEST_NAMED_CELL:
                colour = side_colour(view, token.side).lighter(135)
                self._add(token.id, token.name, square, colour, faded(INK, 0.78))
        for mark, square in marks if scale >= _SMALLEST_NAMED_CELL else ():
            self._add(None, f"{mark.name}?", square, MUTED, faded(INK, 0.6))

    def paint(
        self, painter: QPainter, camera: Camera, moving: Container[str], covered: Sequence[QRectF]
    ) -> None:
        """A name gives way while its token moves, or a number stands on it."""
        within = QRectF(-camera.left, -camera.top, painter.device().width(), painter.device().height())
        with saved(painter):
            painter.translate(camera.left, camera.top)
            painter.setFont(self._font)
            for tag in self._tags:
                is_clear = tag.token not in moving and not any(map(tag.place.intersects, covered))
                if is_clear and within.intersects(tag.place):
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(tag.plate)
                    painter.drawRoundedRect(tag.place, 4, 4)
                    painter.setPen(tag.ink)
                    painter.drawText(tag.place, Qt.AlignmentFlag.AlignCenter, tag.text)

    def _add(
        self, id: str | None, name: str, square: QRectF, ink: QColor, plate: QColor, is_needed: bool = False
    ) -> None:
        metrics, height = QFontMetricsF(self._font), self._font.pixelSize()
        text = metrics.elidedText(" ".join(name.split()), Qt.TextElideMode.ElideRight, _WIDEST * height)
        size = QSizeF(metrics.horizontalAdvance(text) + height / 2, height * 1.2)
        place = self._room.take_beside(square, size, BELOW_FIRST)
        if place is None and is_needed:
            self._room.take(
                place := rect_about(QPointF(square.center().x(), square.bottom() + height / 2), size)
            )
        if place:
            self._tags.append(_Tag(id, text, place, ink, plate))


def paint_last_seen(painter: QPainter, view: View) -> None:
    """`painter` works in cells."""
    for mark in _marks_shown(view):
        centre, colour = QPointF(*view.grid.middle(mark.cell, mark.size)), side_colour(view, mark.side)
        radius = RADIUS * mark.size
        draw_disc(painter, centre, radius, faded(INK, 0.55), pen(colour, 0.06, (1.5, 1.8)))
        draw_glyph(painter, mark.icon, centre, radius * 1.15, faded(colour, 0.75))
        draw_badge(
            painter, "help", 0.24, centre + QPointF(0.75, -0.75) * radius, 0.16, colour, pen(INK, 0.025)
        )


def _marks_shown(view: View) -> list[LastSeen]:
    return [each for each in view.last_seen if stack_of(view).shows(each.cell)]


def _square_of(view: View, mark: LastSeen, scale: float) -> QRectF:
    return square_about(view.grid.middle(mark.cell, mark.size), RADIUS * mark.size, scale)
