"""A list of the levels in a corner of the map, which shows who is on each. A map with one level has none."""

from collections import Counter

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from app.canvas.level_stack import levels_upward
from app.canvas.painting.drawing import draw_disc, pen
from app.canvas.view import MapView
from app.ui.layouts import vbox
from app.ui.theme import ACCENT, INK, MUTED, RAISED, TEXT, font, side_colour
from app.ui.widgets import Floating, clear, draw_elided, tooltip
from engine.fight.state.situation import Situation
from engine.fight.state.token import Token
from engine.space.units import level_of

_ROW, _TOUCHED_ROW = 26, 34
_WIDEST_NAME = 120
_DISC = 21
_MOST_SIDES = 4
_MOST_NAMES = 12
_MARGIN = 6


class LevelSwitcher(Floating):
    picked = Signal(str)

    def __init__(self, view: MapView) -> None:
        super().__init__(view)
        self.setAccessibleName("Levels")
        self._view, self._column = view, vbox(on=self, margins=4, spacing=0)
        self._rows: dict[str, _LevelButton] = {}
        view.installEventFilter(self)

    def show_situation(self, situation: Situation) -> None:
        ids = levels_upward(situation)[::-1]
        if len(ids) < 2:
            self.hide()
            return
        if ids != list(self._rows):
            clear(self._column)
            self._rows = {id: _LevelButton(self, self._view.scale) for id in ids}
            for id, row in self._rows.items():
                row.clicked.connect(lambda _=False, id=id: self.picked.emit(id))
                self._column.addWidget(row)
        standing = [token for token in situation.tokens if not situation.rules.is_gone(token)]
        for id, row in self._rows.items():
            row.show_level(situation, id, [token for token in standing if level_of(token.cell) == id])
        self.reveal()
        self.lower()
        self._fit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self._rows:
            self._fit()
        return False

    def _fit(self) -> None:
        """The rows get thinner if there are too many for the map's height."""
        self.adjustSize()
        self.resize(self.width(), min(self.sizeHint().height(), self._view.height() - 2 * _MARGIN))
        self.move(self._view.width() - self.width() - _MARGIN, _MARGIN)


class _LevelButton(QAbstractButton):
    """The level's name, and a numbered disc for each side there. The acting token's side has a ring."""

    def __init__(self, parent: QWidget, scale: float) -> None:
        super().__init__(parent)
        self._scale, self._height = scale, _ROW
        self._is_shown, self._sides = False, list[tuple[QColor, int, bool]]()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)

    def show_level(self, situation: Situation, level: str, tokens: list[Token]) -> None:
        name, counts = situation.scenario.level_name(level), Counter(token.side for token in tokens)
        acting = next((token.side for token in tokens if situation.has_the_turn(token)), None)
        sides = sorted(counts, key=situation.sides.index)[:_MOST_SIDES]
        self._sides = [(side_colour(situation, side), counts[side], side == acting) for side in sides]
        self._is_shown, self._height = (
            level == situation.shown_level,
            _TOUCHED_ROW if situation.viewer else _ROW,
        )
        who = ", ".join(token.name for token in tokens[:_MOST_NAMES]) + "…" * (len(tokens) > _MOST_NAMES)
        self.setAccessibleName(name)
        self.setAccessibleDescription(who)
        self.setToolTip(tooltip(name, who, "Page Up and Page Down change level"))
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        name = min(QFontMetrics(font(13, bold=True)).horizontalAdvance(self.accessibleName()), _WIDEST_NAME)
        return QSize(name + 30 + _DISC * len(self._sides), self._height) * self._scale

    def paintEvent(self, event: QPaintEvent) -> None:
        row = QRectF(0, 0, self.width() / self._scale, self.height() / self._scale)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(self._scale, self._scale)
            if self._is_shown:
                painter.setPen(pen(ACCENT, 1))
                painter.setBrush(RAISED)
                painter.drawRoundedRect(row.adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
            painter.setFont(font(13, bold=self._is_shown))
            painter.setPen(TEXT if self._is_shown else MUTED)
            draw_elided(painter, row.adjusted(9, 0, -10 - _DISC * len(self._sides), 0), self.accessibleName())
            painter.setFont(font(11, bold=True))
            for number, (colour, count, is_acting) in enumerate(reversed(self._sides)):
                centre = QPointF(row.right() - 14 - _DISC * number, row.center().y())
                draw_disc(
                    painter, centre, 8.5, colour, pen(TEXT if is_acting else colour, 2 if is_acting else 0.5)
                )
                painter.setPen(INK)
                box = QRectF(centre - QPointF(12, 12), centre + QPointF(12, 12))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, str(count))
