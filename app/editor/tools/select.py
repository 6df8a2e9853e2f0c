"""Selects and moves anything, and drags, inserts and deletes the vertices of walls and floors."""

import math
from itertools import pairwise
from typing import ClassVar, NamedTuple

from PySide6.QtGui import QPainter

from app.canvas.painting.drawing import path_of, polyline
from app.editor.draft import Draft
from app.editor.tools.base import SNAP, EditorTool, paint_handle, paint_outline, ring_of
from app.editor.tools.prop_handles import PropHandles
from app.ui.theme import ACCENT, GOLD, TEXT, faded
from engine.editing import parts, walls
from engine.editing.parts import Part
from engine.space.units import Point

_MOST_WITH_HANDLES = 12
_LEAST_GRIPS_APART = 4


class Handle(NamedTuple):
    part: Part
    number: int
    point: Point
    is_new: bool
    """Whether it stands in the middle of an edge, where dragging it makes a vertex."""


class SelectTool(EditorTool):
    label, icon, shortcut = "Select", "cursor-default-outline", "S"
    help = "Click, Shift-click or drag a box. Drag a wall's squares to reshape it"
    defaults: ClassVar = {SNAP.key: True}
    close_label = "Select none"
    needs = (SNAP,)

    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self._dragged: Handle | Part | None = None
        self._vertex: Handle | None = None
        self._prop_handles = PropHandles(self)
        draft.changed.connect(self._forget_vertex)
        draft.selected.connect(self._forget_vertex)

    def close(self) -> None:
        self.draft.select(())

    def start_drag(self, point: Point) -> None:
        self.start = point
        if self._prop_handles.take(point):
            return
        self._dragged = self._handle_at(point) or self.draft.shapes.part_at(point, self.grip)
        if isinstance(self._dragged, Part) and self._dragged not in self.draft.selection:
            self.draft.select([self._dragged])

    def click(self, point: Point) -> None:
        self._finish(point, ())

    def add_waypoint(self, point: Point) -> None:
        self._finish(point, self.draft.selection)

    def delete(self) -> None:
        draft = self.draft
        if self._vertex:
            document = walls.without_vertex(draft.document, self._vertex.part, self._vertex.number)
            key = self._vertex.part.key
            is_still_there = len(document.get(key, ())) == len(draft.document[key])
            draft.edit("Delete a vertex", document, draft.selection if is_still_there else ())
        else:
            draft.edit("Delete", parts.remove_parts(draft.document, draft.selection))

    def paint(self, painter: QPainter, pixel: float) -> None:
        shapes, dragged, start, pointer = self.draft.shapes, self._dragged, self.start, self.pointer
        self._prop_handles.paint(painter, pixel)
        if start and self._prop_handles.held:
            return
        if start and pointer and isinstance(dragged, Handle):
            points = [tuple(point) for point in parts.entry_of(self.draft.document, dragged.part)["points"]]
            around = [*points[max(dragged.number - 1, 0) : dragged.number], self._place_of(dragged, pointer)]
            around += points[dragged.number + (not dragged.is_new) :][:1]
            paint_outline(painter, polyline(around), pixel)
        elif start and pointer and dragged:
            offset = self._offset(start, pointer)
            for part in (part for part in self.draft.selection if part in shapes.by_part):
                paint_outline(painter, path_of(shapes.by_part[part]).translated(*offset), pixel)
        elif start and pointer:
            painter.fillPath(polyline(ring_of(start, pointer)), faded(ACCENT, 0.15))
            paint_outline(painter, polyline(ring_of(start, pointer)), pixel / 2, ACCENT)
        elif pointer and (under := shapes.part_at(pointer, self.grip)):
            paint_outline(painter, path_of(shapes.by_part[under]), pixel / 2, TEXT)
        for handle in self._handles():
            colour = GOLD if handle == self._vertex else ACCENT if handle.is_new else TEXT
            paint_handle(painter, handle.point, pixel, colour, 3 if handle.is_new else 4.5)

    def _finish(self, point: Point, add_to: tuple[Part, ...]) -> None:
        draft, dragged, start, self.start = self.draft, self._dragged, self.start, None
        if start is None:
            self._pick(point, add_to)
        elif self._prop_handles.held:
            self._prop_handles.drop(point)
        elif isinstance(dragged, Handle):
            reshape = walls.with_vertex_inserted if dragged.is_new else walls.with_vertex_moved
            document = reshape(draft.document, dragged.part, dragged.number, self._place_of(dragged, point))
            draft.edit("Insert a vertex" if dragged.is_new else "Move a vertex", document, draft.selection)
        elif dragged:
            offset = self._offset(start, point)
            document = parts.move_parts(draft.document, draft.situation.grid, draft.selection, offset)
            draft.edit("Move", document, draft.selection)
        else:
            corner, _, opposite, *_ = ring_of(start, point)
            draft.select([*add_to, *draft.shapes.parts_within((*corner, *opposite))])
        self.changed.emit()

    def _pick(self, point: Point, add_to: tuple[Part, ...]) -> None:
        handle, part = self._handle_at(point), self.draft.shapes.part_at(point, self.grip)
        self._vertex = handle if handle and not handle.is_new and not add_to else None
        if self._vertex is None:
            others = [each for each in add_to if each != part]
            self.draft.select([*others, part] if part and part not in add_to else others)

    def _place_of(self, handle: Handle, pointer: Point) -> Point:
        return self.snap(pointer, None if handle.is_new else handle.point)

    def _offset(self, start: Point, end: Point) -> Point:
        entries = (parts.entry_of(self.draft.document, part) for part in self.draft.selection)
        if self.arguments[SNAP.key] or any(
            key in entry for entry in entries for key in ("cell", "cells", "when")
        ):
            grid = self.draft.situation.grid
            x, y = middle = grid.centre(grid.cell_at(start))
            return grid.snapped_offset(middle, (x + end[0] - start[0], y + end[1] - start[1]))
        return round(end[0] - start[0], 2), round(end[1] - start[1], 2)

    def _handles(self) -> list[Handle]:
        selection, handles = self.draft.selection, []
        for part in selection if len(selection) <= _MOST_WITH_HANDLES else ():
            has_points = part.key in ("walls", "floors")
            points = parts.entry_of(self.draft.document, part)["points"] if has_points else []
            handles += [Handle(part, number, (x, y), False) for number, (x, y) in enumerate(points)]
            for number, (a, b) in enumerate(pairwise(points + points[:1] * (part.key == "floors")), 1):
                if math.dist(a, b) > _LEAST_GRIPS_APART * self.grip and len(points) + math.dist(a, b) > 3.5:
                    handles.append(Handle(part, number, ((a[0] + b[0]) / 2, (a[1] + b[1]) / 2), True))
        return handles

    def _handle_at(self, point: Point) -> Handle | None:
        near = (handle for handle in self._handles() if math.dist(handle.point, point) <= self.grip)
        return min(near, key=lambda handle: math.dist(handle.point, point), default=None)

    def _forget_vertex(self) -> None:
        self._vertex = None
