"""The dialog that orders, names and lines up the files that are to be a building's floors."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPointF, QSize, QSizeF
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QApplication, QDoubleSpinBox, QGridLayout, QLineEdit, QWidget

from app.canvas.painting.camera import Camera
from app.canvas.painting.drawing import pen, rect_of
from app.canvas.painting.picture_cache import decoded
from app.canvas.painting.strip_cache import SMOOTH
from app.ui.dialogs import Dialog
from app.ui.layouts import hbox, vbox
from app.ui.theme import GOLD, INK, TEXT
from app.ui.widgets import ElidedLabel, closing_buttons, icon_button, label, named, number_box, scroll_area
from engine.editing.building.floor_files import FloorFile, stacked
from engine.editing.building.stacking import check_floors, ground_among
from engine.editing.documents import grid_of
from engine.editing.grid_fitting import picture_box
from engine.editing.parts import entries_of
from engine.scenario.fields import LONGEST_NAME
from engine.scenario.model import MOST_CELLS_A_SIDE
from engine.scenario.problems import BadFile
from engine.scenario.wording import sentence
from engine.space.units import Box, Point

_HEADINGS = ("FILE", "NAME", "ELEVATION", "COLUMN", "ROW")
_HINT = "Elevations are in cells, and the floor at 0 is the ground. Column and row place a file's corner."
_HIGHEST = 1000
_PREVIEW_PIXELS = 1000**2
_MOST_ROWS_SHOWN = 6


class FloorsDialog(Dialog):
    """Its rows run from the highest floor down. With `keeps_ground`, the ground is the open scenario."""

    def __init__(self, parent: QWidget, floors: Sequence[FloorFile], keeps_ground: bool) -> None:
        super().__init__(parent, "Add a level from a file" if keeps_ground else "Import floors")
        self.floors, self._kept = list(floors), ground_among(floors).raw if keeps_ground else None
        self._preview, self.summary = _Preview(), label(wrap=True)
        self._shown = max(range(len(floors)), key=lambda number: abs(floors[number].elevation))
        table, scroll = QGridLayout(page := QWidget()), scroll_area()
        for column, heading in enumerate(_HEADINGS):
            table.addWidget(label(heading, "heading"), 0, column)
        self.rows = [_Row(self, number) for number in range(len(floors))]
        for number, row in enumerate(self.rows):
            for column, widget in enumerate(row.widgets):
                table.addWidget(widget, len(floors) - number, column)
        for column in (0, 1):
            table.setColumnStretch(column, 1)
        scroll.setWidget(page)
        scroll.setFixedHeight(
            page.sizeHint().height() * (min(len(floors), _MOST_ROWS_SHOWN) + 1) // (len(floors) + 1) + 4
        )
        cancel, self.confirm = closing_buttons(self, "Add" if keeps_ground else "Import", self.accept)
        vbox(scroll, (self._preview, 1), hbox((self.summary, 1), cancel, self.confirm), on=self)
        if isinstance(application := QApplication.instance(), QApplication):
            application.focusChanged.connect(self._follow_focus)
        self._fill()

    def change(self, number: int, floor: FloorFile) -> None:
        self.floors[number], self._shown = floor, number
        self._refresh()

    def move_floor(self, number: int, direction: int) -> None:
        """The ground stays the same file, unless it is the one that is moved."""
        floors, other = self.floors, number + direction
        ground = ground_among(floors)
        place = floors.index(ground)
        is_kept = self._kept or floors[number] is not ground
        floors[number], floors[other], self._shown = floors[other], floors[number], other
        self.floors = stacked(floors, floors.index(ground) if is_kept else place)
        self._fill()

    def _fill(self) -> None:
        for row, floor in zip(self.rows, self.floors, strict=True):
            row.show(floor, is_fixed=floor.raw is self._kept)
        self._refresh()

    def _follow_focus(self, _: QWidget | None, widget: QWidget | None) -> None:
        self._shown = next((n for n, row in enumerate(self.rows) if widget in row.fields), self._shown)
        self._preview.show_floors(ground_among(self.floors), self.floors[self._shown])

    def _refresh(self) -> None:
        ground, refusal = ground_among(self.floors), ""
        try:
            check_floors(self.floors)
        except BadFile as error:
            refusal = (
                f"{getattr(error.file, 'name', '')} cannot be a floor. {sentence(error.problems[0].cause)}."
            )
        for row, floor in zip(self.rows, self.floors, strict=True):
            row.show_name(floor, is_ground=floor is ground)
        self.summary.setText(refusal or _HINT)
        self.confirm.setEnabled(not refusal)
        self._preview.show_floors(ground, self.floors[self._shown])


class _Row:
    def __init__(self, dialog: FloorsDialog, number: int) -> None:
        self._dialog, self._number, self._is_filling = dialog, number, False
        self._file, self.name = ElidedLabel(), named(QLineEdit(maxLength=LONGEST_NAME), "Name")
        self.elevation = named(QDoubleSpinBox(minimum=-_HIGHEST, maximum=_HIGHEST), "Elevation")
        self.elevation.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        self.column, self.row = (
            named(number_box(-MOST_CELLS_A_SIDE, MOST_CELLS_A_SIDE), each) for each in ("Column", "Row")
        )
        self.up, self.down = (
            icon_button(name, icon, partial(dialog.move_floor, number, direction))
            for name, icon, direction in (
                ("Move it higher", "arrow-up", 1),
                ("Move it lower", "arrow-down", -1),
            )
        )
        self.up.setEnabled(number < len(dialog.floors) - 1)
        self.down.setEnabled(number > 0)
        self.fields: tuple[QWidget, ...] = self.name, self.elevation, self.column, self.row
        self.widgets = self._file, *self.fields, self.up, self.down
        for signal in (
            self.name.textEdited,
            self.elevation.valueChanged,
            self.column.valueChanged,
            self.row.valueChanged,
        ):
            signal.connect(self._read)

    def show(self, floor: FloorFile, is_fixed: bool) -> None:
        self._is_filling = True
        self._file.setText(floor.path.name)
        self.elevation.setValue(floor.elevation)
        self.column.setValue(floor.offset[0])
        self.row.setValue(floor.offset[1])
        for field in self.fields:
            field.setEnabled(not is_fixed)
        self._is_filling = False

    def show_name(self, floor: FloorFile, is_ground: bool) -> None:
        self.name.setEnabled(not is_ground)
        if self.name.text() != (name := "Ground" if is_ground else floor.name):
            self.name.setText(name)

    def _read(self) -> None:
        if not self._is_filling:
            floor, offset = self._dialog.floors[self._number], (self.column.value(), self.row.value())
            name = self.name.text() if self.name.isEnabled() else floor.name
            self._dialog.change(
                self._number, replace(floor, name=name, elevation=self.elevation.value(), offset=offset)
            )


class _Preview(QWidget):
    """One floor, in gold, over the ground."""

    def __init__(self) -> None:
        super().__init__()
        self._floors: tuple[FloorFile, ...] = ()
        self._pictures: dict[bytes, QImage | None] = {}
        self.setAccessibleName("Preview")
        self.setMinimumSize(640, 240)

    def sizeHint(self) -> QSize:
        return QSize(760, 400)

    def show_floors(self, ground: FloorFile, other: FloorFile) -> None:
        self._floors = (ground,) if other is ground else (ground, other)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        lefts, tops, rights, bottoms = zip(*map(_box_of, self._floors), strict=True)
        camera = Camera.fitting((min(lefts), min(tops), max(rights), max(bottoms)), QSizeF(self.size()), 10)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), INK)
            painter.setRenderHints(SMOOTH)
            for floor, colour, opacity in zip(self._floors, (TEXT, GOLD), (0.7, 0.6), strict=False):
                painter.setTransform(camera.transform)
                painter.translate(*_corner_of(floor))
                painter.setOpacity(opacity)
                self._paint_picture(painter, floor)
                painter.setOpacity(1)
                painter.setPen(pen(colour, 1 / camera.scale))
                painter.drawRect(rect_of((0, 0, *grid_of(floor.raw.document).extent)))
                painter.setPen(pen(colour, 2 / camera.scale))
                for wall in entries_of(floor.raw.document, "walls"):
                    painter.drawPolyline(QPolygonF([QPointF(*point) for point in wall["points"]]))

    def _paint_picture(self, painter: QPainter, floor: FloorFile) -> None:
        if data := floor.raw.pictures.get((floor.raw.document.get("picture") or {}).get("file", "")):
            if data not in self._pictures:
                self._pictures[data] = decoded(data, _PREVIEW_PIXELS)
            if image := self._pictures[data]:
                painter.drawImage(rect_of(picture_box(floor.raw.document)), image)


def _corner_of(floor: FloorFile) -> Point:
    grid = grid_of(floor.raw.document)
    return grid.snapped_offset(grid.centre((0, 0)), grid.centre(floor.offset))


def _box_of(floor: FloorFile) -> Box:
    (left, top), (width, height) = _corner_of(floor), grid_of(floor.raw.document).extent
    return left, top, left + width, top + height
