"""Paints and clears the table display's fog, by brush or by rectangle."""

from app.canvas.dragged_cells import cells_boxed, cells_brushed
from app.canvas.painting.overlay import Bands, Overlay
from app.play.clicking.form_tool import FormTool
from app.play.session import Session
from engine.fight.gm.secrets import ClearFog, PaintFog
from engine.fight.state.commands import Command, Parameter
from engine.fight.state.questions import Option
from engine.space.units import Cell, Point, on_level

_BRUSH_RADIUS = 1.05
_HOW = Parameter("how", "option", "Fog", options=(Option(PaintFog.id, "Paint"), Option(ClearFog.id, "Clear")))
_SHAPES = (Option("box", "Box"), Option("brush", "Brush"))


class FogTool(FormTool):
    title = "Fog"
    hint = "Drag over the map. What the players have not seen is darkened"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.arguments = {"how": PaintFog.id, "shape": "box"}
        self.bands = Bands(shows_unexplored=True)
        self._stroke: list[Point] = []

    @property
    def needs(self) -> list[Parameter]:
        whole = Option("all", "Whole level" if self._session.situation.layout.levels else "Whole map")
        return [_HOW, Parameter("shape", "option", "By", options=(*_SHAPES, whole))]

    @property
    def can_confirm(self) -> bool:
        return bool(self.arguments["shape"] == "all")

    def confirm(self) -> None:
        if self.can_confirm:
            situation = self._session.situation
            arguments = {"level": situation.shown_level} if situation.layout.levels else {}
            self._session.perform(Command(self.arguments["how"], None, arguments))

    def reset(self) -> None:
        self._stroke = []
        super().reset()

    def grabs(self, point: Point) -> bool:
        return not self.can_confirm

    def start_drag(self, point: Point) -> None:
        self._stroke = [point]

    def hover(self, point: Point | None) -> None:
        if point and self._stroke:
            self._stroke.append(point)
        self.show(Overlay(picked=self._cells(self._stroke or [point]) if point else ()))

    def click(self, point: Point) -> None:
        cells, self._stroke = self._cells([*self._stroke, point]), []
        self.show(Overlay())
        if cells:
            self._session.perform(Command(self.arguments["how"], None, {"cells": cells}))

    def _cells(self, stroke: list[Point]) -> tuple[Cell, ...]:
        if self.can_confirm:
            return ()
        grid, level = self._session.situation.grid, self._session.situation.shown_level
        is_brush = self.arguments["shape"] == "brush"
        cells = cells_brushed(grid, stroke, _BRUSH_RADIUS) if is_brush else cells_boxed(grid, stroke)
        return tuple(on_level(cell, level) for cell in cells)
