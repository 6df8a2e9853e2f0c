"""One token's sheet, as its rule set summarises it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from typing import Any, Literal

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QGridLayout,
    QLabel,
    QLayout,
    QScrollArea,
    QScroller,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from app.canvas.layers.tokens import health_colour, paint_bar
from app.play.clicking.hover_card import device_state
from app.ui.layouts import STRETCH, hbox, vbox
from app.ui.theme import ACCENT, font
from app.ui.widgets import ElidedLabel, button, clear, icon_button, label, tooltip
from engine.fight.gm.edit_sheet import counters_of
from engine.fight.mechanics.conditions import describe_effects
from engine.fight.state.devices import devices_of
from engine.fight.state.situation import Situation
from engine.fight.state.summary import Gauge, Row, Summary
from engine.fight.state.token import Token
from engine.scenario.model import PLAYERS
from engine.scenario.wording import sentence

_FIGURES_A_ROW = 6
_CHIPS_A_ROW = 2
_TALLEST = 380
_WIDEST_NAME = 170
_PROSE = ("Abilities", "Notes")
"""The sections in which each text goes under its name."""

_Content = tuple[Literal["row", "bar", "figures", "chips", "heading", "paragraph", "counter"], Any]


class SheetPanel(QScrollArea):
    def __init__(self, scale: float = 1.0) -> None:
        super().__init__(widgetResizable=True)
        self._scale = scale
        self.token: str | None = None
        self._content: object = None
        self._lines: list[_Line] = []
        self._title, self._buttons = ElidedLabel(role="title"), hbox()
        self._page = page = QWidget()
        self._column = vbox(self._title, self._buttons, STRETCH, on=page, margins=(0, 0, 4, 0), spacing=5)
        self.setWidget(page)
        self.buttons: Callable[[Token], Sequence[QWidget]] = lambda token: ()
        """Makes the buttons that go under a token's name."""
        self.count: Callable[[str, int], object] | None = None
        """Adds to a counter of the token that is shown. Without it, counters have no buttons."""
        QScroller.grabGesture(self.viewport(), QScroller.ScrollerGestureType.TouchGesture)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def sizeHint(self) -> QSize:
        """A sheet that must scroll is cut off after a whole row, and never after a heading."""
        if self.token is None:
            return QSize(0, 0)
        width, tallest = self.viewport().width(), round(_TALLEST * self._scale)
        if (whole := self._page.heightForWidth(width) + 2) <= tallest:
            return QSize(0, whole)
        self._column.setGeometry(QRect(0, 0, width, whole))
        ends = (line.geometry().bottom() + 2 for line in self._lines if line.can_be_last)
        return QSize(0, max((end for end in ends if end <= tallest), default=tallest))

    def show_token(self, situation: Situation, token: Token) -> None:
        summary, chips = situation.summary(token), _chips_of(situation, token)
        devices = tuple(
            (sentence(each.name), device_state(situation, each)) for each in devices_of(situation, token)
        )
        sections = (
            *summary.sections,
            ("Notes", (("", notes),) if (notes := getattr(token.sheet, "notes", "")) else ()),
            ("Devices", devices),
            ("Known to the players", () if situation.viewer else situation.found_out(PLAYERS, token)),
        )
        content = (token.id, token.name, replace(summary, sections=sections), chips, counters_of(token))
        place = self.verticalScrollBar().value() * (token.id == self.token)
        if content != self._content:
            # Or the window would be laid out again for each widget that is added.
            self._page.hide()
            self._lay_out(*content[1:])
        self.token, self._content = token.id, content
        clear(self._buttons)
        for each in self.buttons(token):
            self._buttons.addWidget(each)
            each.show()
        self._page.show()
        self.updateGeometry()
        self.verticalScrollBar().setValue(place)

    def _lay_out(
        self, name: str, summary: Summary, chips: Sequence[Row], counters: Mapping[str, int]
    ) -> None:
        contents: list[_Content] = []
        for gauge in summary.gauges:
            contents += [("row", (gauge.label, gauge.text)), ("bar", gauge)]
        contents += [("figures", summary.figures), ("chips", chips)]
        for each, value in counters.items():
            contents.append(
                ("counter", (each, value, self.count))
                if self.count
                else ("row", (sentence(each), str(value)))
            )
        for heading, rows in (section for section in summary.sections if section[1]):
            contents.append(("heading", heading))
            contents += [("paragraph" if heading in _PROSE else "row", row) for row in rows]
        while len(self._lines) < len(contents):
            self._lines.append(_Line(self._scale))
            self._column.insertLayout(self._column.count() - 1, self._lines[-1])
        for line, content in zip_longest(self._lines, contents):
            line.fill(content)
        self._title.setText(name)
        self.setAccessibleName(f"Sheet of {name}")


class _Line(QVBoxLayout):
    """One line of the sheet. It keeps its widgets where it can, because they are slow to make."""

    def __init__(self, scale: float) -> None:
        super().__init__()
        self._scale = scale
        self._content: _Content | None = None
        self._row: tuple[QLabel, ...] = ()

    @property
    def can_be_last(self) -> bool:
        return self._content is not None and self._content[0] != "heading"

    def fill(self, content: _Content | None) -> None:
        if content == self._content:
            return
        self._content = content
        if not (self._row and content and content[0] == "row"):
            self._row = ()
            clear(self)
        match content:
            case "row", row:
                self._row = self._row or self._add_row()
                for part, text in zip(self._row, row, strict=True):
                    part.setText(text)
                    part.setToolTip(tooltip(*row))
            case "paragraph", row:
                for text, role in zip(row, ("muted", ""), strict=True):
                    if text:
                        self.addWidget(part := label(text, role, wrap=True))
                        part.setFont(font(12))
                        part.setMinimumWidth(1)
            case "counter", (name, value, count):
                self.addLayout(_counter(name, value, count))
            case "bar", gauge:
                self.addWidget(_Bar(gauge, self._scale))
            case "figures", figures:
                self.addLayout(_figures(figures))
            case "chips", chips:
                self.addLayout(_chips(chips))
            case "heading", heading:
                self.addSpacing(3)
                self.addWidget(label(heading.upper(), "heading"))

    def _add_row(self) -> tuple[QLabel, QLabel]:
        name, value = ElidedLabel(role="muted"), label(wrap=True)
        name.setMaximumWidth(round(_WIDEST_NAME * self._scale))
        value.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop)
        value.setMinimumWidth(1)
        for part in (name, value):
            part.setFont(font(12))
        self.addLayout(row := hbox((value, 1)))
        row.insertWidget(0, name, 0, Qt.AlignmentFlag.AlignTop)
        return name, value


def _counter(name: str, value: int, count: Callable[[str, int], object]) -> QLayout:
    less = icon_button(f"One less: {name}", "minus", partial(count, name, -1), 14)
    more = icon_button(f"One more: {name}", "plus", partial(count, name, 1), 14)
    return hbox((ElidedLabel(sentence(name), "muted"), 1), less, label(str(value)), more)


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
