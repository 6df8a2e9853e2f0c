"""The handles that turn and scale the one prop that is selected, and the cells that a prop's rule is on."""

import math
from collections.abc import Iterable, Mapping
from typing import Literal

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from app.canvas.layers.props_and_labels import PropLayer
from app.canvas.painting.drawing import draw_badge, grown, paint_cells, pen, polyline, saved
from app.editor.draft import Draft
from app.editor.tools.base import SNAP, EditorTool, paint_handle, paint_outline
from app.ui.theme import GOLD, INK, TEXT, faded
from engine.editing import props
from engine.editing.arranging.selection import is_locked
from engine.editing.parts import entry_of
from engine.editing.props import Entry
from engine.scenario.model import PropSpec
from engine.scenario.props import cells_under, extent_of, meaning_of, point_on
from engine.space.units import Point

Grip = Literal["turn", "scale"]

_STALK_PIXELS = 24
_TURN_STEP = 15
_SCALE_STEP = 0.25


class PropHandles:
    def __init__(self, tool: EditorTool) -> None:
        self._tool, self._draft = tool, tool.draft
        self.held: Grip | None = None

    def take(self, point: Point) -> bool:
        """Take hold of the handle at a point, if there is one."""
        near = (grip for grip, place in self._grips() if math.dist(place, point) <= self._tool.grip)
        self.held = next(near, None)
        return self.held is not None

    def drop(self, point: Point) -> None:
        draft = self._draft
        document = props.with_props_changed(draft.document, draft.selection, lambda _: self._dragged(point))
        draft.edit("Turn" if self.held == "turn" else "Scale", document, draft.selection)
        self.held = None

    def paint(self, painter: QPainter, pixel: float) -> None:
        if (entry := self._entry) is None:
            return
        if self.held and self._tool.start and self._tool.pointer:
            paint_ghosts(painter, self._draft, [props.spec_of(self._dragged(self._tool.pointer))], pixel)
            return
        prop = props.spec_of(entry)
        paint_rule_cells(painter, self._draft, [prop], pixel)
        for grip, place in self._grips():
            if grip == "scale":
                paint_handle(painter, place, pixel)
            else:
                stalk = polyline((point_on(prop, 0, -extent_of(prop)[1] / 2), place))
                paint_outline(painter, stalk, pixel / 2, TEXT)
                draw_badge(
                    painter, "rotate-right", 15 * pixel, QPointF(*place), 9 * pixel, TEXT, pen(INK, pixel)
                )

    @property
    def _entry(self) -> Entry | None:
        selection = self._draft.selection
        is_one_prop = len(selection) == 1 and selection[0].key == "props"
        is_free = is_one_prop and not is_locked(self._draft.document, selection[0])
        return entry_of(self._draft.document, selection[0]) if is_free else None

    def _grips(self) -> list[tuple[Grip, Point]]:
        if (entry := self._entry) is None:
            return []
        prop = props.spec_of(entry)
        # A small prop keeps room between its handles, to be dragged by.
        across, down = (max(side / 2, 2 * self._tool.grip) for side in extent_of(prop))
        corners = (point_on(prop, x, y) for x in (-across, across) for y in (-down, down))
        grips: list[tuple[Grip, Point]] = [("scale", corner) for corner in corners]
        return [("turn", point_on(prop, 0, -down - _STALK_PIXELS * self._tool.pixel())), *grips]

    def _dragged(self, to: Point) -> Entry:
        entry, snaps = self._entry or {}, self._tool.arguments.get(SNAP.key)
        prop = props.spec_of(entry)
        if self.held == "turn":
            heading = math.degrees(math.atan2(to[1] - prop.point[1], to[0] - prop.point[0])) + 90
            if not snaps:
                return props.turned(entry, round(heading) - prop.rotation)
            degrees = round(heading / _TURN_STEP) * _TURN_STEP - prop.rotation
            return props.turned_on_grid(entry, self._draft.situation.grid, degrees)
        scale = prop.scale * math.dist(to, prop.point) / math.dist(self._grips()[-1][1], prop.point)
        if snaps:
            scale = max(round(scale / _SCALE_STEP), 1) * _SCALE_STEP
        return props.scaled(entry, scale / prop.scale)


def paint_ghosts(
    painter: QPainter,
    draft: Draft,
    ghosts: list[PropSpec],
    pixel: float,
    pictures: Mapping[str, bytes] | None = None,
) -> None:
    """Props that are not on the map yet."""
    with saved(painter):
        painter.setOpacity(0.85)
        whole = grown((0, 0, *draft.situation.grid.extent), 1)
        scale = painter.device().devicePixelRatioF() / pixel
        PropLayer(ghosts, pictures or draft.pictures).paint(painter, whole, scale)
    paint_rule_cells(painter, draft, ghosts, pixel)


def paint_rule_cells(painter: QPainter, draft: Draft, shown: Iterable[PropSpec], pixel: float) -> None:
    grid = draft.situation.grid
    cells = {cell for prop in shown if meaning_of(prop) != "none" for cell in cells_under(grid, prop)}
    paint_cells(painter, grid, cells, faded(GOLD, 0.14), pen(GOLD, 1.5 * pixel, (4, 3)))
