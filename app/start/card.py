"""One scenario on the start screen, with a picture of its map."""

from pathlib import Path

from PySide6.QtCore import QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QAbstractButton

from app.canvas.backdrop import SMOOTH
from app.canvas.camera import Camera
from app.canvas.cards import draw_elided
from app.canvas.drawing import pen, saved
from app.canvas.picture import picture_of
from app.theme import ACCENT, CARD, GOLD, INK, LINE, MUTED, RAISED, TEXT, font
from engine.fight.situation import Situation
from engine.files.loading import load
from engine.files.problems import BadFile
from engine.scenario.wording import counted

SIZE = QSize(304, 292)
_PICTURE = QSize(304, 160)


class ScenarioCard(QAbstractButton):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path
        self.thumbnail: QImage | None = None
        self.progress = ""
        """Says that a fight on it is under way."""
        self._title, self._facts, self._description = path.stem, "", ""
        self.setFixedSize(SIZE)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setAccessibleName(self._title)

    def load(self) -> None:
        try:
            setup = load(self.path)
        except BadFile as error:
            self._description = str(error)
            return
        situation, scenario = Situation(setup.stage, setup.state), setup.stage.scenario
        self._title, self._description = scenario.name, scenario.description
        grid = f"{scenario.grid.columns} × {scenario.grid.rows} {situation.grid.cell_name}"
        self._facts = f"{situation.rules.name} · {grid} · {counted(len(scenario.tokens), 'token')}"
        size, (width, height) = _PICTURE * self.devicePixelRatioF(), situation.grid.extent
        filling = Camera(max(size.width() / width, size.height() / height))
        self.thumbnail = picture_of(
            situation, size, filling.centred_on((width / 2, height / 2), QSizeF(size))
        )
        self.setAccessibleName(self._title)
        self.setAccessibleDescription(f"{self._facts}. {self._description}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        is_lit = self.underMouse() or self.hasFocus()
        outline = QPainterPath()
        outline.addRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 12, 12)
        text = QRectF(16, _PICTURE.height() + 10, self.width() - 32, 26)
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            painter.fillPath(outline, RAISED if is_lit else CARD)
            if self.thumbnail:
                with saved(painter):
                    painter.setClipPath(outline)
                    painter.drawImage(QRectF(0, 0, _PICTURE.width(), _PICTURE.height()), self.thumbnail)
            painter.strokePath(outline, pen(ACCENT if is_lit else LINE, 2))
            painter.setFont(font(16, bold=True))
            painter.setPen(TEXT)
            draw_elided(painter, text, self._title)
            painter.setFont(font(12))
            painter.setPen(ACCENT)
            draw_elided(painter, text.translated(0, 23), self._facts)
            painter.setPen(MUTED)
            painter.drawText(text.adjusted(0, 52, 0, 88), Qt.TextFlag.TextWordWrap, self._description)
            if self.progress:
                painter.setFont(font(13, bold=True))
                badge = QRectF(12, 12, painter.fontMetrics().horizontalAdvance(self.progress) + 24, 28)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(GOLD)
                painter.drawRoundedRect(badge, 14, 14)
                painter.setPen(INK)
                painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, self.progress)
