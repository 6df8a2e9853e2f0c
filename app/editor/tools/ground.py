"""Tools that paint cells: terrain, floor and heights."""

from collections.abc import Collection
from typing import Any, ClassVar, get_args

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from app.canvas.dragged_cells import cells_boxed, cells_brushed
from app.canvas.painting.drawing import cells_path, draw_tag
from app.editor.draft import Draft
from app.editor.tools.base import DRAWN, EditorTool, choice, labelled_choice, paint_outline
from app.ui.theme import GOLD, TEXT, faded
from engine.editing import terrain
from engine.editing.parts import to_json_value
from engine.fight.state.commands import Parameter
from engine.files.scenarios.raw_scenario import Document
from engine.scenario.model import Material
from engine.scenario.wording import sentence
from engine.space.units import Cell, Point

_SHAPE = choice("shape", "By", ("brush", "box", "fill"))
_WIDTH = Parameter("width", "whole", "Brush", optional=True, bounds=(1, 25), if_absent="1")
_KINDS = {
    "difficult": ("rubble", "brush", "mud", "water"),
    "solid": ("rock", "crates", "trees"),
    "impassable": ("chasm", "water"),
    "obscured": ("smoke",),
    "open": get_args(Material)[:8],
}
_PAINTS = {f"{kind} {look}": f"{sentence(look)} ({kind})" for kind in _KINDS for look in _KINDS[kind]}


class _Painter(EditorTool):
    layer: ClassVar[tuple[str, ...]]

    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self._stroke: list[Point] = []

    def painted(self, cells: Collection[Cell]) -> Document:
        raise NotImplementedError

    def grabs(self, point: Point) -> bool:
        return bool(self.arguments[_SHAPE.key] != "fill")

    def start_drag(self, point: Point) -> None:
        self.start, self._stroke = point, [point]

    def hover(self, point: Point | None) -> None:
        self._stroke += [point] if self.start and point else []
        super().hover(point)

    def reset(self) -> None:
        self._stroke = []
        super().reset()

    def click(self, point: Point) -> None:
        draft, grid = self.draft, self.draft.situation.grid
        cells: Any = self._cells([*self._stroke, point])
        self.reset()
        if self.arguments[_SHAPE.key] == "fill" and cells:
            geometry = draft.situation.loaded.geometry
            cells = terrain.flood_fill_cells(draft.document, geometry, self.layer, grid.cell_at(point))
        if cells is None:
            draft.refuse(
                f"That would fill more than {terrain.LARGEST_FILL:,} cells. Set the map's ground instead"
            )
        elif cells:
            draft.edit(f"Paint {self.label.lower()}", self.painted(cells))

    def paint(self, painter: QPainter, pixel: float) -> None:
        if self.pointer:
            outline = cells_path(self.draft.situation.grid, self._cells(self._stroke or [self.pointer]))
            painter.fillPath(outline, faded(GOLD, 0.25))
            paint_outline(painter, outline, pixel / 2)

    def _cells(self, stroke: list[Point]) -> tuple[Cell, ...]:
        grid, width = self.draft.situation.grid, min(self.arguments.get(_WIDTH.key) or 1, _WIDTH.bounds[1])
        if self.arguments[_SHAPE.key] == "brush":
            return cells_brushed(grid, stroke, max(width / 2 + 0.01 * (width > 1), 0.5))
        return cells_boxed(grid, stroke)


class TerrainTool(_Painter):
    label, icon, shortcut, help = "Terrain", "brush", "B", "Drag to paint. Fill stops at walls"
    layer = terrain.GROUND_KEYS
    needs = (labelled_choice("paint", "Paint", {**_PAINTS, "": "Erase"}), _SHAPE, _WIDTH, DRAWN)

    def painted(self, cells: Collection[Cell]) -> Document:
        paint = dict(zip(("kind", "look"), self.arguments["paint"].split(), strict=False))
        document = terrain.with_floor(self.draft.document, cells) if paint else self.draft.document
        return terrain.paint_cells(document, self.layer, paint and paint | self.drawn, cells)


class FloorTool(_Painter):
    label, icon, shortcut = "Floor", "floor-plan", "Y"
    help = "Drag to lay this level's floor, or to cut a hole that looks down on the level below"
    layer = ()
    defaults: ClassVar = {_SHAPE.key: "box"}
    needs = (labelled_choice("paint", "Paint", {"floor": "Floor", "hole": "Hole"}), _SHAPE, _WIDTH)

    def painted(self, cells: Collection[Cell]) -> Document:
        return terrain.with_floor(self.draft.document, cells, self.arguments["paint"] == "floor")


class HeightTool(_Painter):
    label, icon, shortcut = "Height", "elevation-rise", "H"
    help = "Drag to raise or lower the ground. A height of 0 levels it"
    layer = terrain.HEIGHT_KEYS
    defaults: ClassVar = {"height": 1}
    needs = (Parameter("height", "number", "Height in cells", bounds=(-1000, 1000)), _SHAPE, _WIDTH)

    def painted(self, cells: Collection[Cell]) -> Document:
        paint = {"elevation": to_json_value(self.arguments["height"])} if self.arguments["height"] else {}
        return terrain.paint_cells(self.draft.document, self.layer, paint, cells)

    def paint(self, painter: QPainter, pixel: float) -> None:
        super().paint(painter, pixel)
        layout = self.draft.situation.space.layout
        if self.pointer and (height := layout.ground(layout.grid.cell_at(self.pointer)).elevation):
            draw_tag(painter, f"{height:g}", QPointF(*self.pointer) - QPointF(0, 0.5), TEXT)
