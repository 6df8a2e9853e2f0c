"""Goal zones and the GM's sketches."""

from collections.abc import Iterable

import shapely
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter

from app.canvas.painting.drawing import draw_glyph, path_of, pen, polyline
from app.ui.theme import GOLD, INK, faded
from engine.fight.state.one_level import cells_on
from engine.fight.state.situation import Situation
from engine.fight.state.state import Sketch
from engine.space.grids import Grid
from engine.space.segments import region_of
from engine.space.units import GROUND, Cell

CRAYONS = {"white": "#f4f1e8", "black": "#14161c", "red": "#e8684a", "blue": "#56b4e9", "green": "#2fbf8f"}


def paint_marks(painter: QPainter, situation: Situation) -> None:
    for number, goal in enumerate(situation.scenario.goals):
        if goal.cells and number not in situation.state.goals_met:
            paint_zone(painter, situation.grid, cells_on(goal.cells, GROUND), GOLD, "flag-variant")
    paint_sketches(painter, situation.state.sketches)


def paint_zone(painter: QPainter, grid: Grid, cells: Iterable[Cell], colour: QColor, icon: str) -> None:
    region = region_of(grid, cells)
    if not shapely.is_empty(region):
        painter.fillPath(path_of(region), faded(colour, 0.18))
        painter.strokePath(path_of(region), pen(colour, 0.06, (2, 2)))
        x, y = shapely.get_coordinates(shapely.point_on_surface(region))[0]
        draw_glyph(painter, icon, QPointF(x, y), 0.6, faded(colour, 0.8))


def paint_sketches(painter: QPainter, sketches: Iterable[Sketch]) -> None:
    for sketch in sketches:
        line, dashes = polyline(sketch.points), (1.5, 2) if sketch.is_secret else ()
        painter.strokePath(line, pen(faded(INK, 0.35), 0.15))
        painter.strokePath(line, pen(QColor(CRAYONS.get(sketch.colour, CRAYONS["white"])), 0.09, dashes))
