"""The log, newest last, with the dice that were rolled."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter
from PySide6.QtWidgets import QListWidget, QStyledItemDelegate, QStyleOptionViewItem

from app.canvas.layers.cards import with_unbroken_terms
from app.canvas.painting.dice import DIE, paint_die
from app.canvas.painting.drawing import saved
from app.canvas.painting.strip_cache import SMOOTH
from app.ui.theme import CARD, MUTED, TONES, font
from engine.fight.dice.rolls import Die
from engine.fight.state.log import Entry

_PAGE = 40
_LAYOUTS_KEPT = 2048
_PADDING = 8
_GAP = 5
_SCROLL_BAR = 10
_WRAP = int(Qt.TextFlag.TextWordWrap)


class LogView(QListWidget):
    """Lays out only the latest lines, so that a long fight is as quick as a short one."""

    def __init__(self, scale: float = 1.0) -> None:
        super().__init__()
        self.scale = scale
        self.entries: list[Entry] = []
        self.steps: list[int] = []
        """The number of the record that each line is from."""
        self._earlier: Iterator[tuple[int, Entry]] = iter(())
        self._distance_from_end = 0
        self.setAccessibleName("Log")
        self.setItemDelegate(_Cards(self))
        self.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        bar = self.verticalScrollBar()
        bar.rangeChanged.connect(lambda _, end: bar.setValue(end - self._distance_from_end))
        bar.actionTriggered.connect(lambda: self.show_earlier() if bar.sliderPosition() == 0 else None)

    def show_lines(self, backwards: Iterator[tuple[int, Entry]]) -> None:
        self.clear()
        self.entries, self.steps, self._earlier = [], [], backwards
        self.show_earlier()
        self._distance_from_end = 0
        self.scrollToBottom()

    def show_earlier(self) -> None:
        lines = list(islice(self._earlier, max(_PAGE, len(self.entries))))[::-1]
        if lines:
            self._distance_from_end = self.verticalScrollBar().maximum()
            self.steps[:0], self.entries[:0] = [number for number, _ in lines], [entry for _, entry in lines]
            self.insertItems(0, [str(entry) for _, entry in lines])


class _Cards(QStyledItemDelegate):
    def __init__(self, view: LogView) -> None:
        super().__init__(view)
        self._view = view

    @property
    def _width(self) -> float:
        return self._view.width() / self._view.scale - _SCROLL_BAR - 2 * _PADDING

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        texts, dice = self._lay_out(self._view.entries[index.row()])
        bottom = max([texts[-1].bottom(), *(centre.y() + DIE / 2 for centre in dice)])
        return QSize(0, math.ceil((bottom + _PADDING + _GAP - 2) * self._view.scale))

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        entry = self._view.entries[index.row()]
        texts, dice = self._lay_out(entry)
        with saved(painter):
            painter.setRenderHints(SMOOTH)
            painter.translate(option.rect.topLeft())
            painter.scale(self._view.scale, self._view.scale)
            if entry.tone != "heading":
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(CARD)
                height = option.rect.height() / self._view.scale - _GAP
                painter.drawRoundedRect(QRectF(0, 0, self._width + 2 * _PADDING, height), 7, 7)
            for (text, face), place, colour in zip(
                _paragraphs(entry.text, entry.details), texts, (TONES[entry.tone], MUTED), strict=False
            ):
                painter.setFont(face)
                painter.setPen(colour)
                painter.drawText(place, _WRAP, text)
            for die, centre in zip(entry.dice, dice, strict=True):
                paint_die(painter, die, centre)

    def _lay_out(self, entry: Entry) -> tuple[list[QRectF], list[QPointF]]:
        return _laid_out(entry.text, entry.details, entry.dice, self._width)


@lru_cache(_LAYOUTS_KEPT)
def _laid_out(
    text: str, details: tuple[str, ...], dice: tuple[Die, ...], room: float
) -> tuple[list[QRectF], list[QPointF]]:
    """The places of the paragraphs and dice. One die goes beside the text, and several go under it."""
    is_beside = len(dice) == 1
    width, top, texts = room - DIE * is_beside, _PADDING - 1.0, []
    for words, face in _paragraphs(text, details):
        height = QFontMetricsF(face).boundingRect(QRectF(0, 0, width, 9999), _WRAP, words).height()
        texts.append(QRectF(_PADDING, top, width, height + 1))
        top = texts[-1].bottom()
    if is_beside:
        return texts, [QPointF(_PADDING + width + DIE / 2 + 2, _PADDING + DIE / 2)]
    gap = DIE / 3 if dice and dice[0].style == "special" else 0
    places = (divmod(number, max(int((width - gap) // DIE), 1)) for number in range(len(dice)))
    return texts, [
        QPointF(_PADDING + (column + 0.5) * DIE + gap * bool(column), top + 2 + (row + 0.5) * DIE)
        for row, column in places
    ]


def _paragraphs(text: str, details: tuple[str, ...]) -> list[tuple[str, QFont]]:
    return [
        (text, font(12, bold=True)),
        *[(with_unbroken_terms("\n".join(details)), font(11))] * bool(details),
    ]
