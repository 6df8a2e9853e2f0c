"""Fits the grid to the one that is drawn on the picture."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, ClassVar, TypeVar

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QApplication

from app.canvas.painting.drawing import lines_of, pen, polyline
from app.editor.tools.base import EditorTool, labelled_choice, paint_handle, paint_outline, ring_of
from app.play.clicking.form_tool import Button
from app.ui.background_work import Cancelled, run_in_background
from app.ui.dialogs import SHAPE_NAMES
from app.ui.theme import GOLD, TEXT, faded
from engine.editing.grid_fitting import dragged_lattice, picture_box, rounded_to_picture, with_grid_fitted
from engine.fight.state.commands import Parameter
from engine.fight.state.questions import Refusal
from engine.files.importers.drawn_grid.lattice import Lattice
from engine.files.importers.drawn_grid.marks import LineMarks, line_marks
from engine.files.importers.drawn_grid.search import find_grid, snapped_to_lines
from engine.scenario.problems import BadFile
from engine.space.units import Point

_T = TypeVar("_T")
_GRID_COLOUR = QColor("#ff1fd0")
"""Hardly any map is magenta, and the pale edge that the lines are given shows on one that is."""
_FINEST_SHOWN = 5
"""In pixels of the screen."""


class FitGridTool(EditorTool):
    label, icon, shortcut, help = "Fit the grid", "grid", "F", "Line the grid up with the picture's own"
    defaults: ClassVar = {"cells": 3, "moves_parts": True}
    edits = "tokens"

    @property
    def is_available(self) -> bool:
        return super().is_available and bool(self.draft.document.get("picture"))

    @property
    def hint(self) -> str:
        mark = self.draft.situation.grid.landmark
        way = "on a slant" if self.arguments.get("is_squashed") else "along"
        return f"Drag from a cell's {mark} to the {mark} so many cells {way}"

    @property
    def needs(self) -> Sequence[Parameter]:
        return (
            labelled_choice("shape", "Grid", SHAPE_NAMES),
            Parameter("cells", "whole", "Cells dragged over", bounds=(1, 1000)),
            Parameter("is_squashed", "flag", "Squashed", optional=True),
            Parameter("moves_parts", "flag", "Walls stay on the art", optional=True),
        )

    @property
    def buttons(self) -> list[Button]:
        return [Button("Find", "magnify", self._find)]

    def fill_in_options(self) -> None:
        shape, shown = self.draft.document["grid"]["shape"], self.arguments.get("shape")
        self.arguments["shape"] = shape
        if shown not in (None, shape):
            self.form_changed.emit()

    def set_argument(self, key: str, value: Any) -> None:
        if key == "shape" and value != self.arguments.get(key):
            self._fit(Lattice.of(value))
        super().set_argument(key, value)

    def click(self, point: Point) -> None:
        rough = self._dragged_to(point)
        self.start = None if self.start else point
        if rough:
            with suppress(Cancelled):
                exact = self._search(lambda marks: snapped_to_lines(marks, self._on_pixels(rough, marks)))
                lattice = self._on_map(*exact) if exact else rounded_to_picture(self.draft.document, rough)
                self._fit(lattice, True if exact else None)
        elif not self.start:
            self.refuse_blank_field()

    def paint(self, painter: QPainter, pixel: float) -> None:
        dragged = self._dragged_to(self.pointer) if self.pointer else None
        lattice = dragged or Lattice.of(self.draft.document["grid"]["shape"])
        if min(lattice.unit) >= _FINEST_SHOWN * pixel:
            self._paint_lattice(painter, lattice, pixel)
        if self.start and self.pointer:
            is_box = self.draft.situation.grid.landmark == "corner"
            ends = [self.start, self.pointer]
            paint_outline(painter, polyline(ring_of(*ends) if is_box else ends), pixel / 2)
        for point in filter(None, (self.start, self.pointer)):
            paint_handle(painter, point, pixel, GOLD, 2.5)

    def _paint_lattice(self, painter: QPainter, lattice: Lattice, pixel: float) -> None:
        mapping = lattice.covering(picture_box(self.draft.document))
        view = painter.transform().inverted()[0].mapRect(QRectF(painter.window()))
        corners = (view.left(), view.top()), (view.right(), view.bottom())
        box = (*mapping.convert_point(corners[0]), *mapping.convert_point(corners[1]))
        lines = lines_of(mapping.grid.lines_near(box) * mapping.unit + mapping.origin)
        # Qt draws hairlines many times faster than wider ones.
        for colour, shift in ((faded(TEXT, 0.45), pixel), (_GRID_COLOUR, 0)):
            painter.setPen(pen(colour, 0))
            painter.translate(shift, shift)
            painter.drawLines(lines)
            painter.translate(-shift, -shift)

    def _dragged_to(self, end: Point) -> Lattice | None:
        start, cells = self.start, int(self.arguments["cells"] or 0)
        if not (
            start and cells and self.draft.situation.grid.cells_between_landmarks(start, end) > self.grip
        ):
            return None
        return dragged_lattice(
            self.draft.document, start, end, cells, bool(self.arguments.get("is_squashed"))
        )

    def _find(self) -> None:
        with suppress(Cancelled):
            if result := self._search(find_grid):
                found, marks = result
                self._fit(self._on_map(found.lattice, marks), found.is_sure or None)
                if not found.is_sure:
                    self.draft.refuse("This grid is a guess. Check it against the picture")
            else:
                self.draft.refuse("No grid was found in the picture. Drag over a few of its cells")

    def _search(self, search: Callable[[LineMarks], _T | None]) -> tuple[_T, LineMarks] | None:
        """What the search finds, with the marks that it searched. Raises Cancelled."""
        data = self.draft.pictures.get(self.draft.document["picture"]["file"], b"")
        window = QApplication.activeWindow()
        try:
            result = run_in_background(window, "Finding the grid", lambda progress: search(line_marks(data)))
        except BadFile:
            return None
        return (result, line_marks(data)) if result else None

    def _on_pixels(self, lattice: Lattice, marks: LineMarks) -> Lattice:
        picture = self.draft.document["picture"]
        return lattice.on_pixels(picture.get("origin", (0, 0)), picture["size"], marks.pixels)

    def _on_map(self, lattice: Lattice, marks: LineMarks) -> Lattice:
        picture = self.draft.document["picture"]
        scale = picture["size"][0] / marks.pixels[0], picture["size"][1] / marks.pixels[1]
        return lattice.transformed(scale, picture.get("origin", (0, 0)))

    def _fit(self, lattice: Lattice, has_grid: bool | None = None) -> None:
        moves_parts = bool(self.arguments.get("moves_parts"))
        try:
            self.draft.edit(self.label, with_grid_fitted(self.draft.document, lattice, has_grid, moves_parts))
        except Refusal as refusal:
            self.draft.refuse(str(refusal))
