"""Draws lines on the map during play, and rubs them out."""

from collections.abc import Callable

import shapely
from PySide6.QtGui import QPainter

from app.canvas.layers.marks import paint_sketches
from app.play.clicking.form_tool import Button, FormTool
from app.play.session import Session
from engine.fight.gm.sketches import Draw, Erase
from engine.fight.state.commands import Command, Parameter
from engine.fight.state.questions import Option
from engine.fight.state.state import Sketch
from engine.space.units import Point

_HOW = Parameter("how", "option", "Pen", options=(Option(Draw.id, "Draw"), Option(Erase.id, "Erase")))
_FINEST = 0.02


class SketchTool(FormTool):
    title = "Sketch"
    hint = "Drag to draw. A sketch stops nothing: for real walls, edit the map"

    def __init__(
        self, session: Session, show_layer: Callable[[str, Callable[[QPainter], None] | None], None]
    ) -> None:
        super().__init__(session)
        self.arguments = {"how": Draw.id, "colour": "white"}
        self._show_layer = show_layer
        self._stroke: list[Point] = []

    @property
    def needs(self) -> list[Parameter]:
        return [_HOW, *Draw().needs(self._session.situation)[1:3]]

    @property
    def buttons(self) -> list[Button]:
        return [Button("Erase all", Erase.icon, lambda: self._perform(Erase.id))]

    def _perform(self, id: str, **arguments: object) -> None:
        situation = self._session.situation
        level = {"level": situation.shown_level} if situation.layout.levels else {}
        self._session.perform(Command(id, None, arguments | level))

    def reset(self) -> None:
        self._stroke = []
        self._show_layer("stroke", None)
        super().reset()

    def grabs(self, point: Point) -> bool:
        return True

    def start_drag(self, point: Point) -> None:
        self._stroke = [self._on_map(point)]

    def hover(self, point: Point | None) -> None:
        if point and self._stroke:
            self._stroke.append(self._on_map(point))
            sketch = Sketch(tuple(self._stroke), self.arguments["colour"], self.arguments["how"] == Erase.id)
            self._show_layer("stroke", lambda painter: paint_sketches(painter, [sketch]))

    def click(self, point: Point) -> None:
        x, y = self._on_map(point)
        line = shapely.LineString([*(self._stroke or [self._on_map((x - _FINEST, y))]), (x, y)])
        points = tuple(map(tuple, shapely.get_coordinates(shapely.simplify(line, _FINEST)).round(3).tolist()))
        how = self.arguments["how"]
        pen = {key: self.arguments.get(key) for key in ("colour", "secret") if how == Draw.id}
        self.reset()
        self._perform(how, points=points, **pen)

    def _on_map(self, point: Point) -> Point:
        width, height = self._session.situation.grid.extent
        return min(max(point[0], 0), width - _FINEST), min(max(point[1], 0), height - _FINEST)
