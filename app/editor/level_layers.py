"""The ghost of the next level, which the editor shows to line walls up by."""

import shapely
from PySide6.QtGui import QColor, QPainter

from app.canvas.painting.drawing import path_of, pen
from app.canvas.scenery import Layer
from app.editor.draft import Draft
from app.ui.theme import faded
from engine.editing.levels import next_level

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
