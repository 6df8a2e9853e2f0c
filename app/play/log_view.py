"""The log, newest last, with the dice that were rolled."""

import math

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter
from PySide6.QtWidgets import QListWidget, QStyledItemDelegate, QStyleOptionViewItem

from app.canvas.backdrop import SMOOTH
from app.canvas.drawing import pen, polygon_of, saved
from app.theme import CARD, FAINT, GOLD, INK, MUTED, TEXT, TONES, font
from engine.fight.log import Die, Entry

_PADDING = 8
_DIE = 27
_SCROLL_BAR = 10
_WRAP = int(Qt.TextFlag.TextWordWrap)
_CORNERS = {4: 3, 6: 4, 8: 4, 10: 5, 12: 5, 20: 6}


class LogView(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Entry] = []
        self.setAccessibleName("Log")
        self.setItemDelegate(_Cards(self))
        self.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        bar = self.verticalScrollBar()
        bar.rangeChanged.connect(lambda _, end: bar.setValue(end))

    def show_entries(self, entries: list[Entry]) -> None:
        kept = 0
        while kept < min(len(entries), len(self.entries)) and entries[kept] is self.entries[kept]:
            kept += 1
        self.model().removeRows(kept, self.count() - kept)
        self.entries = entries
        self.addItems([str(entry) for entry in entries[kept:]])
        self.scrollToBottom()


class _Cards(QStyledItemDelegate):
    def __init__(self, view: LogView) -> None:
        super().__init__(view)
        self._view = view
        self._heights: dict[tuple[str, int, float], float] = {}

    @property
    def _width(self) -> float:
        return self._view.width() - _SCROLL_BAR - 2 * _PADDING

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        entry = self._view.entries[index.row()]
        rows_of_dice = math.ceil(len(entry.dice) / max(self._width // _DIE, 1))
        text = sum(self._height(text, font) for text, font in _paragraphs(entry))
        return QSize(0, math.ceil(text + rows_of_dice * (_DIE + 2) + 2 * _PADDING + 3))

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        entry = self._view.entries[index.row()]
        card = QRectF(
            option.rect.left(), option.rect.top(), self._width + 2 * _PADDING, option.rect.height() - 5
        )
        with saved(painter):
            painter.setRenderHints(SMOOTH)
            if entry.tone != "heading":
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(CARD)
                painter.drawRoundedRect(card, 7, 7)
            top = card.top() + _PADDING - 1
            for (text, face), colour in zip(_paragraphs(entry), (TONES[entry.tone], MUTED), strict=False):
                painter.setFont(face)
                painter.setPen(colour)
                painter.drawText(QRectF(card.left() + _PADDING, top, self._width, card.height()), _WRAP, text)
                top += self._height(text, face)
            for number, die in enumerate(entry.dice):
                row, column = divmod(number, max(int(self._width // _DIE), 1))
                centre = QPointF(
                    card.left() + _PADDING + (column + 0.5) * _DIE, top + (row + 0.5) * (_DIE + 2) + 1
                )
                _paint_die(painter, die, centre)

    def _height(self, text: str, face: QFont) -> float:
        key = (text, face.pixelSize(), self._width)
        if key not in self._heights:
            self._heights[key] = (
                QFontMetricsF(face).boundingRect(QRectF(0, 0, key[2], 9999), _WRAP, text).height() + 1
            )
        return self._heights[key]


def _paragraphs(entry: Entry) -> list[tuple[str, QFont]]:
    details = [("\n".join(entry.details), font(11))] if entry.details else []
    return [(entry.text, font(12, bold=True)), *details]


def _paint_die(painter: QPainter, die: Die, centre: QPointF) -> None:
    corners = _CORNERS.get(die.sides, 10)
    radius = _DIE * (0.52 if corners < 5 else 0.45)
    turn = math.pi / 4 if die.sides == 6 else -math.pi / 2
    angles = [turn + math.tau * number / corners for number in range(corners)]
    colour = {"plain": TEXT, "ignored": FAINT, "special": GOLD}[die.style]
    painter.setPen(pen(colour, 2))
    painter.setBrush(colour)
    painter.drawPolygon(
        polygon_of((centre.x() + radius * math.cos(a), centre.y() + radius * math.sin(a)) for a in angles)
    )
    painter.setPen(INK)
    painter.setFont(font(11 if die.face < 100 else 9, bold=True))
    painter.drawText(
        QRectF(centre.x() - 15, centre.y() - 15, 30, 30), Qt.AlignmentFlag.AlignCenter, str(die.face)
    )
