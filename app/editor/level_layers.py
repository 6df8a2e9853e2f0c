"""What the editor shows of the other levels: a ghost of the next one, and where the stairs lead."""

import shapely
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter

from app.canvas.painting.drawing import draw_badge, draw_tag, path_of, pen, polyline, stroke
from app.canvas.scenery import Layer
from app.editor.draft import Draft
from app.ui.theme import INK, TEXT, faded
from engine.editing.levels import next_level
from engine.space.units import level_of

_GHOST = QColor("#8fd3ff")


def ghost_layer(draft: Draft) -> Layer | None:
    """The walls of the level below. The lowest level shows those above, to line a cellar up by."""
    level = next_level(draft.whole, draft.level, -1) or next_level(draft.whole, draft.level, 1)
    if level is None:
        return None
    levels = draft.whole_situation.layout.all_levels
    walls, own = (
        levels[level].walls,
        shapely.MultiLineString([wall.points for wall in levels[draft.level].walls]),
    )
    solid, others = (
        path_of(
            shapely.MultiLineString([wall.points for wall in walls if (wall.kind == "wall") == is_solid])
            - own
        )
        for is_solid in (True, False)
    )

    def paint(painter: QPainter) -> None:
        painter.strokePath(solid, pen(faded(_GHOST, 0.33), 0.14))
        painter.strokePath(others, pen(faded(_GHOST, 0.5), 0.06, (1, 2)))

    return paint


def paint_stairs(painter: QPainter, draft: Draft) -> None:
    situation = draft.whole_situation
    grid, surface = situation.grid, situation.layout.surface
    for stairs in situation.scenario.stairs:
        for here, there in ((stairs.start, stairs.end), (stairs.end, stairs.start)):
            if level_of(here) != draft.level:
                continue
            line, centre = polyline(map(grid.centre, (here, there))), QPointF(*grid.centre(here))
            stroke(painter, line, pen(faded(INK, 0.6), 0.1), pen(TEXT, 0.045, (1, 2.5)))
            is_up = surface(there) > surface(here)
            icon = "ladder" if stairs.kind == "ladder" else "stairs-up" if is_up else "stairs-down"
            draw_badge(painter, icon, 0.5, centre, 0.36, faded(INK, 0.85), pen(TEXT, 0.04))
            if level_of(there) != draft.level:
                name = situation.scenario.level_name(level_of(there))
                draw_tag(painter, f"{'↑' if is_up else '↓'} {name}", centre + QPointF(0, 0.55), TEXT)
