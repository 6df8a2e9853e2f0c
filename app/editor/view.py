"""The map in the editor, with the selection and what the tool in hand is about to do."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent

from app.canvas.layers.lighting import paint_light_markers
from app.canvas.layers.marks import paint_zone
from app.canvas.layers.reach import paint_shade
from app.canvas.painting.drawing import path_of, pen
from app.canvas.painting.strip_cache import SMOOTH
from app.canvas.view import MapView
from app.editor.draft import Draft
from app.editor.level_layers import ghost_layer, paint_stairs
from app.editor.link_layer import paint_links
from app.editor.tools.base import EditorTool, paint_outline
from app.ui.theme import ACCENT, ACCENT_LIGHT, BAD, LINE, faded
from engine.editing.parts import entry_of
from engine.fight.visibility.side_sight import vision_of

_UNSEEN = QColor(4, 6, 12, 215)


class EditorView(MapView):
    tool: EditorTool

    def __init__(self, draft: Draft, tool: EditorTool) -> None:
        super().__init__(draft.situation, tool)
        self._draft = draft
        self.shows_token_sight = False
        """Whether it shows only what the selected tokens see."""
        self.shows_ghost = True
        draft.selected.connect(self.update)

    def show_draft(self) -> None:
        self.show_situation(self._draft.situation)
        self.show_ghost(self.shows_ghost)

    def show_ghost(self, is_shown: bool) -> None:
        self.shows_ghost = is_shown
        self.show_layer("ghost", ghost_layer(self._draft) if is_shown else None)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        draft, situation, pixel = self._draft, self.situation, 1 / self.camera.scale
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            painter.setTransform(self.camera.transform)
            painter.setPen(pen(LINE, pixel))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(QRectF(QPointF(), QPointF(*situation.grid.extent)))
            if not situation.scenario.dark:
                paint_light_markers(painter, situation)
            scenario = situation.scenario
            paint_zone(painter, situation.grid, scenario.start_cells, ACCENT, "shoe-print")
            for each in scenario.reinforcements:
                paint_zone(painter, situation.grid, each.enters, BAD, "bugle")
            paint_links(painter, draft, pixel)
            paint_stairs(painter, draft)
            ids = (entry_of(draft.document, part)["id"] for part in draft.selection if part.key == "tokens")
            if viewers := [situation.token(id) for id in ids if self.shows_token_sight]:
                paint_shade(painter, situation.grid, vision_of(situation, viewers), _UNSEEN)
            for part in draft.selection:
                if part in draft.shapes.by_part:
                    outline = path_of(draft.shapes.by_part[part])
                    if part.key == "walls":
                        painter.strokePath(outline, pen(faded(ACCENT, 0.4), 0.25 + 6 * pixel))
                    else:
                        paint_outline(painter, outline, pixel, ACCENT_LIGHT)
            self.tool.paint(painter, pixel)
