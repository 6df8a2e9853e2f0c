"""What the level on show has of the others: the depth of those below, and the edge of the one overhead."""

import shapely
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter

from app.canvas.level_stack import Below, stack_of
from app.canvas.painting.drawing import cells_path, path_of, pen, saved, stroke
from app.canvas.painting.overlay import Bands
from app.ui.theme import ACCENT, INK, TEXT, faded
from engine.fight.state.situation import Situation
from engine.space.layout import DEEPEST_STEP_DOWN
from engine.space.segments import region_of
from engine.space.units import GROUND, level_of

_HAZE = QColor(10, 16, 34)
_LEAST_HAZE, _HAZE_A_CELL, _MOST_HAZE = 0.2, 0.09, 0.66
_EDGE_SHADOWS = (0.9, 0.55, 0.28)


class OtherLevels:
    def __init__(self, situation: Situation, bands: Bands) -> None:
        self._situation, self._stack = situation, (stack := stack_of(situation))
        self.below = [(each, path_of(each.region)) for each in stack.below]
        self.void = path_of(stack.opening if stack.level != GROUND else shapely.Polygon())
        """Where a level is not, unlike a hole in the ground, which is a chasm."""
        self.opening = path_of(shapely.union_all([each.region for each in stack.below]))
        self._hazes = [(path_of(self._deep_part(each)), _haze(each.depth)) for each in stack.below]
        self._edge, self._overhead = path_of(stack.edge_of(stack.level)), path_of(stack.edge_overhead)
        levels = situation.layout.all_levels
        above = {
            id
            for id in levels
            if stack.elevation < levels[id].elevation <= situation.layout.top_of(stack.level)
        }
        is_here = situation.active and level_of(situation.active.cell) == stack.level
        reached = (cell for band in bands.cells[:1] for cell in band if is_here and level_of(cell) in above)
        self._reach_overhead = cells_path(situation.grid, reached)

    def paint_depth(self, painter: QPainter) -> None:
        for region, colour in self._hazes:
            painter.fillPath(region, colour)
        if self.below:
            with saved(painter):
                painter.setClipPath(self.opening, Qt.ClipOperation.IntersectClip)
                for width in _EDGE_SHADOWS:
                    painter.strokePath(self._edge, pen(QColor(0, 0, 0, 46), width))
            stroke(painter, self._edge, pen(INK, 0.09), pen(faded(TEXT, 0.7), 0.035))

    def paint_overhead(self, painter: QPainter) -> None:
        """Dashed, as on a builder's plan."""
        painter.strokePath(self._overhead, pen(faded(INK, 0.25), 0.09))
        painter.strokePath(self._overhead, pen(faded(TEXT, 0.6), 0.04, (4, 4), flat=True))
        painter.strokePath(self._reach_overhead, pen(faded(ACCENT, 0.9), 0.06, (0.1, 2.5)))

    def _deep_part(self, below: Below) -> shapely.Geometry:
        """A hill that comes up to the level on show is not dimmed."""
        terrain = self._situation.layout.all_levels[below.level].terrain
        least = max(below.depth - DEEPEST_STEP_DOWN / 2, DEEPEST_STEP_DOWN / 2)
        high = [cell for cell, ground in terrain.items() if ground.elevation >= least]
        return shapely.difference(below.region, region_of(self._situation.grid, high))


def _haze(depth: float) -> QColor:
    return faded(_HAZE, min(_LEAST_HAZE + _HAZE_A_CELL * depth, _MOST_HAZE) if depth else 0)
