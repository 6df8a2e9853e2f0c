"""The card beside the pointer. It is painted in the view's pixels, and its text is never markup."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from app.canvas.drawing import pen
from app.canvas.overlay import Card
from app.theme import BAD, GOLD, LINE, MUTED, PANEL, TEXT, faded, font

_PADDING = 11
_ROW = 19
_WIDEST = 400
_GUTTER = 18
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def place_beside(
    anchor: QPointF, size: QSizeF, gap: float, within: QRectF, avoid: Sequence[QPointF]
) -> QRectF:
    """The place next to a point that stays in view and covers the fewest of the points to avoid."""
    width, height = size.width(), size.height()
    sides = (anchor.x() + gap, anchor.x() - gap - width)
    levels = (anchor.y() - gap - height, anchor.y() + gap)
    corners = [
        *((anchor.x() - width / 2, y) for y in levels),
        *((x, anchor.y() - height / 2) for x in sides),
        *((x, y) for x in sides for y in levels),
    ]
    places = [
        QRectF(
            max(min(x, within.right() - width), within.left()),
            max(min(y, within.bottom() - height), within.top()),
            width,
            height,
        )
        for x, y in corners
    ]

    def nuisance(place: QRectF) -> int:
        margin = gap * 0.5
        covered = place.adjusted(-margin, -margin, margin, margin)
        return 100 * covered.contains(anchor) + sum(covered.contains(point) for point in avoid)

    return min(places, key=nuisance)


def size_of(card: Card) -> QSizeF:
    title, body = QFontMetricsF(font(14, not card.is_refusal)), QFontMetricsF(font(12))
    widths = [title.horizontalAdvance(card.title) + (72 if card.chance is not None else 2)]
    widths += [body.horizontalAdvance(label + value) + _GUTTER + 2 for label, value in card.rows]
    return QSizeF(min(max(widths), _WIDEST) + 2 * _PADDING, _heading(card) + _ROW * len(card.rows) + 14)


def _heading(card: Card) -> float:
    if card.is_refusal:
        room = QRectF(0, 0, _WIDEST, 200)
        return QFontMetricsF(font(14)).boundingRect(room, Qt.TextFlag.TextWordWrap, card.title).height() + 4
    return 28 if card.chance is not None else 21


def paint_card(painter: QPainter, card: Card, place: QRectF) -> None:
    painter.setPen(pen(BAD if card.is_refusal else LINE, 1))
    painter.setBrush(faded(PANEL, 0.94))
    painter.drawRoundedRect(place, 9, 9)
    line = QRectF(place.left() + _PADDING, place.top() + 6, place.width() - 2 * _PADDING, _heading(card))
    if card.chance is not None:
        painter.setFont(font(20, bold=True))
        painter.setPen(GOLD)
        painter.drawText(line, _RIGHT, f"{card.chance:.0%}")
    painter.setFont(font(14, not card.is_refusal))
    painter.setPen(TEXT)
    if card.is_refusal:
        painter.drawText(line, _LEFT | Qt.TextFlag.TextWordWrap, card.title)
    else:
        draw_elided(painter, line.adjusted(0, 0, -68 * (card.chance is not None), 0), card.title)
    painter.setFont(font(12))
    line = QRectF(line.left(), line.bottom(), line.width(), _ROW)
    for label, value in card.rows:
        taken = min(QFontMetricsF(painter.font()).horizontalAdvance(value) + 1, line.width() * 0.68)
        painter.setPen(MUTED)
        draw_elided(painter, line.adjusted(0, 0, -taken - 8, 0), label)
        painter.setPen(TEXT)
        draw_elided(painter, line.adjusted(line.width() - taken, 0, 0, 0), value)
        line.translate(0, _ROW)


def draw_elided(painter: QPainter, line: QRectF, text: str) -> None:
    fitted = QFontMetricsF(painter.font()).elidedText(text, Qt.TextElideMode.ElideRight, line.width())
    painter.drawText(line, _LEFT | Qt.TextFlag.TextSingleLine, fitted)
