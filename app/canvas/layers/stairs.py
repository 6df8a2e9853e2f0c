"""Stairs and ladders, and where they lead."""

import cmath
import math

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from app.canvas.level_stack import stack_of
from app.canvas.painting.drawing import draw_badge, draw_tag, grown, is_within, pen, polyline, saved, stroke
from app.ui.theme import INK, TEXT, faded
from engine.fight.state.situation import Situation
from engine.fight.visibility.known_levels import StairEnd
from engine.space.grids import Grid
from engine.space.units import Box, level_of

_TREAD = QColor(222, 212, 192)
_TIMBER = QColor(214, 160, 88)
_TREADS = 5
_HALF = 0.38
_LONGEST_FLIGHT = 4
_SMALLEST_LABELLED_CELL = 22


def paint_stairs(painter: QPainter, situation: Situation, level: str, box: Box, scale: float) -> None:
    """The situation is the whole one, since that knows where they lead."""
    grid = situation.grid
    for cell, ends in stack_of(situation).stair_ends.items():
        if level_of(cell) != level:
            continue
        for end in (each for each in ends if each.to and level_of(each.to) == level and each.goes_up):
            line = polyline(map(grid.centre, (cell, end.to or cell)))
            stroke(painter, line, pen(faded(INK, 0.6), 0.1), pen(TEXT, 0.045, (1, 2.5)))
        if is_within(grown(box, 4), grid.centre(cell)):
            with saved(painter):
                painter.translate(*grid.centre(cell))
                _paint_end(painter, grid, ends[0])
                # On a level below, a name would be cut in two by the floor above it.
                has_names = scale >= _SMALLEST_LABELLED_CELL and level == situation.shown_level
                _paint_signs(painter, situation, ends, has_names)


def destination_of(situation: Situation, end: StairEnd) -> str:
    """The name of the level that they lead to, if that is another and has been seen."""
    is_named = end.to and level_of(end.to) != level_of(end.cell)
    return situation.scenario.level_name(level_of(end.to)) if end.to and is_named else ""


def _paint_end(painter: QPainter, grid: Grid, end: StairEnd) -> None:
    """It faces the other end. From their foot, stairs to another level are drawn as far as their head."""
    way = complex(*grid.centre(end.to or end.cell)) - complex(*grid.centre(end.cell))
    with saved(painter):
        if way:
            painter.rotate(math.degrees(cmath.phase(way)) + (90 if end.goes_up else -90))
        if end.is_ladder:
            _paint_ladder(painter, end.goes_up)
        else:
            is_flight = end.goes_up and end.to and level_of(end.to) != level_of(end.cell)
            reach = abs(way) - 0.5 if is_flight and 1 <= abs(way) <= _LONGEST_FLIGHT else _HALF
            _paint_treads(painter, end.goes_up, reach)


def _paint_treads(painter: QPainter, goes_up: bool, reach: float) -> None:
    """Going up they get lighter and wider, and going down they sink into the dark."""
    length = reach + _HALF
    painter.fillRect(QRectF(-_HALF, -reach, 2 * _HALF, length).adjusted(-0.04, -0.04, 0.04, 0.04), INK)
    count = round(_TREADS * length / (2 * _HALF))
    depth = length / count
    for number in range(count):
        descent = number / (count - 1)
        half, shade = _HALF - 0.1 * descent, 100 + round(descent * (72 if goes_up else 240))
        tread = QRectF(-half, -reach + number * depth, 2 * half, depth - 0.025)
        painter.fillRect(tread, _TREAD.darker(shade))


def _paint_ladder(painter: QPainter, goes_up: bool) -> None:
    if not goes_up:
        painter.setPen(pen(_TIMBER.darker(170), 0.06))
        painter.setBrush(INK)
        painter.drawRect(QRectF(-_HALF, -_HALF, 2 * _HALF, 2 * _HALF))
    rails = [QLineF(x, -_HALF, x, _HALF) for x in (-0.19, 0.19)]
    rungs = [QLineF(-0.19, y, 0.19, y) for y in (-0.27, -0.09, 0.09, 0.27)]
    for line in (pen(INK, 0.12), pen(_TIMBER, 0.06)):
        painter.setPen(line)
        painter.drawLines([*rungs, *rails])


def _paint_signs(painter: QPainter, situation: Situation, ends: list[StairEnd], has_names: bool) -> None:
    """The ways up are named above the cell, and the ways down below it. A lone name keeps off its flight."""
    to_the_south = ends[0].to[1] - ends[0].cell[1] if ends[0].to and not ends[1:] else 0
    for goes_up in (True, False):
        way = -math.copysign(1, to_the_south or (1 if goes_up else -1))
        for number, end in enumerate(each for each in ends if each.goes_up == goes_up):
            if has_names and (name := destination_of(situation, end)):
                spot = QPointF(0, way * (0.62 + 0.4 * number))
                draw_tag(painter, f"{'↑' if goes_up else '↓'} {name}", spot, TEXT)
            else:
                icon = "arrow-up-bold" if goes_up else "arrow-down-bold"
                draw_badge(painter, icon, 0.26, QPointF(-0.34, 0.34 * way), 0.17, INK, pen(TEXT, 0.025))
