"""One token's sheet, as its rule set summarises it."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QScrollArea, QSizePolicy, QVBoxLayout, QWidget

from app.canvas.tokens import health_colour, paint_bar
from app.play.tips import device_state
from app.theme import ACCENT, font
from app.widgets import ElidedLabel, label, tooltip
from engine.fight.actions import Row
from engine.fight.networking import devices_of
from engine.fight.ruleset import Gauge
from engine.fight.situation import Situation
from engine.fight.state import Token
from engine.scenario.model import PLAYERS
from engine.scenario.wording import sentence

_FIGURES_A_ROW = 6
_CHIPS_A_ROW = 2
_TALLEST = 380
_WIDEST_NAME = 170


class SheetPanel(QScrollArea):
    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def sizeHint(self) -> QSize:
        page = self.widget()
        return QSize(0, min(page.heightForWidth(self.viewport().width()) + 2, _TALLEST) if page else 0)

    def show_token(self, situation: Situation, token: Token) -> None:
        summary = situation.rules.summary(token)
        page = QWidget()
        column = QVBoxLayout(page)
        column.setContentsMargins(0, 0, 4, 0)
        column.setSpacing(5)
        column.addWidget(ElidedLabel(token.name, "title"))
        for gauge in summary.gauges:
            column.addLayout(_row((gauge.label, gauge.text)))
            column.addWidget(_Bar(gauge))
        column.addLayout(_figures(summary.figures))
        column.addLayout(_chips(situation, token))
        devices = tuple(
            (sentence(each.name), device_state(situation, each)) for each in devices_of(situation, token)
        )
        sections = (
            *summary.sections,
            ("Devices", devices),
            ("Known to the players", situation.rules.learned(token, PLAYERS)),
        )
        for heading, rows in (section for section in sections if section[1]):
            column.addSpacing(3)
            column.addWidget(label(heading.upper(), "heading"))
            for row in rows:
                column.addLayout(_row(row))
        column.addStretch()
        self.setAccessibleName(f"Sheet of {token.name}")
        self.setWidget(page)
        self.updateGeometry()


def _row(row: Row) -> QHBoxLayout:
    line = QHBoxLayout()
    name, value = ElidedLabel(row[0], "muted"), label(row[1], wrap=True)
    name.setMaximumWidth(_WIDEST_NAME)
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


def _chips(situation: Situation, token: Token) -> QGridLayout:
    known = {condition.id: condition for condition in situation.rules.conditions}
    grid = QGridLayout()
    for number, id in enumerate(situation.rules.conditions_of(token)):
        chip = label(known[id].label if id in known else id, "chip")
        chip.setToolTip(tooltip(chip.text(), known[id].help if id in known else ""))
        chip.setAlignment(Qt.AlignmentFlag.AlignCenter)
        chip.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        grid.addWidget(chip, *divmod(number, _CHIPS_A_ROW))
    return grid


class _Bar(QWidget):
    def __init__(self, gauge: Gauge) -> None:
        super().__init__()
        self._gauge = gauge
        self.setFixedHeight(10)

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = health_colour(self._gauge.share) if self._gauge.kind == "health" else ACCENT
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_bar(painter, QRectF(0, 0, self.width(), 7), self._gauge.share, colour)
