"""An overlay as it is painted on the map, and its legend."""

from collections import defaultdict

from PySide6.QtCore import QMargins, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QTransform
from PySide6.QtWidgets import QFrame, QLabel, QLayout

from app.canvas.painting.drawing import path_of, pen, text_path
from app.canvas.view import MapView
from app.play.overlays.kinds import MarkStyle, OverlayKind
from app.ui.icons import glyph
from app.ui.layouts import hbox, vbox
from app.ui.theme import INK, LINE, PANEL, TEXT, faded, icon
from app.ui.widgets import clear, label
from engine.fight.session.previews import Band, Chance, chance_in_words
from engine.space.grids import Grid
from engine.space.segments import region_of
from engine.space.units import Cell
from engine.tactics.overlays import Mark, OverlayMarks

_SMALLEST_MARKED_CELL = 14
_GLYPH = 0.42
_FIGURES = 0.3
_MARGIN = 3


class OverlayMarksLayer:
    def __init__(self, grid: Grid, kind: OverlayKind, survey: OverlayMarks) -> None:
        cells: dict[Mark, list[Cell]] = defaultdict(list)
        for cell, mark in survey.marks.items():
            cells[mark].append(cell)
        self._regions = [(kind.styles[mark], path_of(region_of(grid, own))) for mark, own in cells.items()]
        self._regions.sort(key=lambda region: region[0].is_strong)
        figures = {chance: _figures(chance) for chance in set(survey.chances.values())}
        glyphs = {
            mark: QTransform.fromScale(_GLYPH, _GLYPH).map(glyph(kind.styles[mark].icon)) for mark in cells
        }
        self._signs = [
            (QPointF(*grid.centre(cell)), figures[survey.chances[cell]], TEXT)
            if cell in survey.chances
            else (QPointF(*grid.centre(cell)), glyphs[mark], kind.styles[mark].colour)
            for cell, mark in survey.marks.items()
        ]

    def __call__(self, painter: QPainter) -> None:
        scale = painter.transform().m11()
        for style, region in self._regions:
            painter.fillPath(region, faded(style.colour, 0.24 if style.is_strong else 0.1))
            dashes = () if style.is_strong else (2, 2.5)
            painter.strokePath(region, pen(faded(style.colour, 0.9), max(0.035, 1.3 / scale), dashes))
        whole = painter.transform().inverted()[0].mapRect(QRectF(painter.window()))
        shown = (painter.clipBoundingRect() if painter.hasClipping() else whole).adjusted(-1, -1, 1, 1)
        for centre, sign, colour in self._signs if scale >= _SMALLEST_MARKED_CELL else ():
            if shown.contains(centre):
                painter.fillPath(sign.translated(centre + QPointF(0.025, 0.025)), INK)
                painter.fillPath(sign.translated(centre), colour)


def _figures(chance: Chance) -> QPainterPath:
    """A whole band would not fit in a cell, so its middle stands for it."""
    text = f"~{(chance.low + chance.high) // 2}" if isinstance(chance, Band) else chance_in_words(chance)
    path = text_path(text, _FIGURES)
    return path.translated(-path.boundingRect().center())


class Legend(QFrame):
    def __init__(self, view: MapView) -> None:
        super().__init__(view)
        self._scale = view.scale
        self.setObjectName("legend")
        self.setAccessibleName("Legend")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setStyleSheet(
            f"#legend {{ background: {PANEL.name()}; border: 1px solid {LINE.name()}; border-radius: 8px; }}"
        )
        self.title, self.note = label("", "heading"), label("", "muted")
        gap = round(5 * self._scale)
        self._heading, self._keys = hbox(self.title, (self.note, 1), spacing=gap), hbox(spacing=gap)
        margins = QMargins(8, 1, 8, 3) * self._scale
        column = vbox(self._heading, self._keys, on=self, margins=margins, spacing=0)
        column.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.move(_MARGIN, _MARGIN)
        self.hide()

    def explain(self, kind: OverlayKind | None) -> None:
        clear(self._keys)
        if kind:
            self.title.setText(kind.label.upper())
            for style in kind.styles.values():
                for part in (self._swatch(style), label(style.label)):
                    self._keys.addWidget(part)
                    part.show()
                self._keys.addSpacing(round(6 * self._scale))
            self._keys.addStretch()
        self.setVisible(kind is not None)

    def say(self, note: str) -> None:
        self.note.setText(note)

    def _swatch(self, style: MarkStyle) -> QLabel:
        swatch, side = QLabel(), round(16 * self._scale)
        swatch.setPixmap(icon(style.icon, style.colour).pixmap(side, side))
        return swatch
