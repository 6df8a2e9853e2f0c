"""One token's sheet, as its rule set summarises it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QGridLayout,
    QHBoxLayout,
    QScrollArea,
    QScroller,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from app.canvas.layers.tokens import health_colour, paint_bar
from app.play.hover_card import device_state
from app.ui.layouts import vbox
from app.ui.theme import ACCENT, font
from app.ui.widgets import ElidedLabel, button, clear, label, tooltip
from engine.fight.mechanics.conditions import describe_effects
from engine.fight.state.devices import devices_of
from engine.fight.state.situation import Situation
from engine.fight.state.state import Token
from engine.fight.state.summary import Gauge, Row, Summary
from engine.scenario.model import PLAYERS
from engine.scenario.wording import sentence

_FIGURES_A_ROW = 6
_CHIPS_A_ROW = 2
_TALLEST = 380
_WIDEST_NAME = 170


class SheetPanel(QScrollArea):
    def __init__(self, scale: float = 1.0) -> None:
        super().__init__(widgetResizable=True)
        self._scale = scale
        self.token: str | None = None
        self._content: object = None
        self._buttons = QHBoxLayout()
        self.buttons: Callable[[Token], Sequence[QWidget]] = lambda token: ()
        """Makes the buttons that go under a token's name."""
        QScroller.grabGesture(self.viewport(), QScroller.ScrollerGestureType.TouchGesture)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def sizeHint(self) -> QSize:
        """A sheet that must scroll is cut off after a whole row, and never after a heading."""
        page = self.widget()
        if page is None or (column := page.layout()) is None:
            return QSize(0, 0)
        width, tallest = self.viewport().width(), round(_TALLEST * self._scale)
        if (whole := page.heightForWidth(width) + 2) <= tallest:
            return QSize(0, whole)
        column.setGeometry(QRect(0, 0, width, whole))
        rows = (column.itemAt(number) for number in range(column.count()))
        ends = (row.geometry().bottom() + 2 for row in rows if row and row.layout())
        return QSize(0, max((end for end in ends if end <= tallest), default=tallest))

    def show_token(self, situation: Situation, token: Token) -> None:
        summary, chips = situation.summary(token), _chips_of(situation, token)
        devices = tuple(
            (sentence(each.name), device_state(situation, each)) for each in devices_of(situation, token)
        )
        sections = (
            *summary.sections,
            ("Devices", devices),
            ("Known to the players", () if situation.viewer else situation.found_out(PLAYERS, token)),
        )
        content = (token.id, token.name, replace(summary, sections=sections), chips)
        place = self.verticalScrollBar().value() * (token.id == self.token)
        if content != self._content:
            self._lay_out(*content[1:])
        self.token, self._content = token.id, content
        clear(self._buttons)
        for each in self.buttons(token):
            self._buttons.addWidget(each)
            each.show()
        self.updateGeometry()
        self.verticalScrollBar().setValue(place)

    def _lay_out(self, name: str, summary: Summary, chips: Sequence[Row]) -> None:
        page, self._buttons = QWidget(), QHBoxLayout()
        column = vbox(ElidedLabel(name, "title"), self._buttons, on=page, margins=(0, 0, 4, 0), spacing=5)
        for gauge in summary.gauges:
            column.addLayout(_row((gauge.label, gauge.text), self._scale))
            column.addWidget(_Bar(gauge, self._scale))
        column.addLayout(_figures(summary.figures))
        column.addLayout(_chips(chips))
        for heading, rows in (section for section in summary.sections if section[1]):
            column.addSpacing(3)
            column.addWidget(label(heading.upper(), "heading"))
            for row in rows:
                column.addLayout(_row(row, self._scale))
        column.addStretch()
        self.setAccessibleName(f"Sheet of {name}")
        self.setWidget(page)


def _row(row: Row, scale: float) -> QHBoxLayout:
    line = QHBoxLayout()
    name, value = ElidedLabel(row[0], "muted"), label(row[1], wrap=True)
    name.setMaximumWidth(round(_WIDEST_NAME * scale))
    value.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop)
    value.setMinimumWidth(1)
    for part in (name, value):
        part.setFont(font(12))
        part.setToolTip(tooltip(*row))
    line.addWidget(name, 0, Qt.AlignmentFlag.AlignTop)
    line.addWidget(value, 1)
    return line


def _figures(figures: tuple[Row, ...]) -> QGridLayout:
    grid = QGridLayout()
    grid.setSpacing(4)
    for number, (name, value) in enumerate(figures):
        figure = label(f"{name}\n{value}", "figure")
        figure.setFont(font(11))
        figure.setAlignment(Qt.AlignmentFlag.AlignCenter)
        figure.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        grid.addWidget(figure, *divmod(number, _FIGURES_A_ROW))
    return grid


def _chips_of(situation: Situation, token: Token) -> list[Row]:
    """The name of each condition, and what it does."""
    known, chips = {condition.id: condition for condition in situation.rules.conditions}, []
    for id in situation.rules.conditions_of(token):
        name, held = known[id].label if id in known else sentence(id), token.condition(id)
        effects = describe_effects(situation, held) if held and situation.viewer in (None, token.side) else ()
        help = [*([known[id].help] if id in known else []), *(f"{sentence(each)}." for each in effects)]
        chips.append((name, " ".join(help)))
    return chips


def _chips(chips: Sequence[Row]) -> QVBoxLayout:
    """A button for each condition, which shows its explanation when pressed."""
    column, grid, explanation = QVBoxLayout(), QGridLayout(), label(role="muted", wrap=True)
    explanation.setAccessibleName("Explanation")

    def explain(text: str) -> None:
        explanation.setText("" if explanation.text() == text else text)
        explanation.setVisible(bool(explanation.text()))
        if panel := explanation.window().findChild(SheetPanel):
            panel.updateGeometry()

    for number, (name, help) in enumerate(chips):
        chip = button(name, "chip")
        chip.setToolTip(tooltip(name, help))
        chip.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        chip.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        chip.clicked.connect(
            lambda _=False, text=f"{name}: {help or 'the GM says what it does.'}": explain(text)
        )
        grid.addWidget(chip, *divmod(number, _CHIPS_A_ROW))
    column.addLayout(grid)
    column.addWidget(explanation)
    explanation.hide()
    return column


class _Bar(QWidget):
    def __init__(self, gauge: Gauge, scale: float) -> None:
        super().__init__()
        self._gauge = gauge
        self.setFixedHeight(round(10 * scale))

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = health_colour(self._gauge.share) if self._gauge.kind == "health" else ACCENT
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_bar(painter, QRectF(0, 0, self.width(), self.height() * 0.7), self._gauge.share, colour)
