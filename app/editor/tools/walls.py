"""Tools that draw walls: rooms, chains, freehand outlines, and openings in them."""

import math
from functools import partial
from typing import Any, ClassVar, get_args

import shapely
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from app.canvas.painting.drawing import draw_tag, polyline
from app.editor.draft import Draft
from app.editor.tools.base import (
    DRAWN,
    SNAP,
    EditorTool,
    choice,
    labelled_choice,
    paint_handle,
    paint_outline,
    ring_of,
)
from app.ui.theme import GOLD
from engine.editing import parts, rooms, terrain, walls
from engine.scenario.model import Material
from engine.scenario.wording import sentence
from engine.space.layout import WallKind, WallLook
from engine.space.units import Point

_KIND = choice("kind", "Kind", get_args(WallKind))
_LOOK = labelled_choice(
    "look", "Look", {"": "As the map", **{each: sentence(each) for each in get_args(WallLook)}}
)
_FLOOR = choice("floor", "Floor", ("none", *get_args(Material)[:8]))
_SMOOTHING = 0.04
_CLOSING_DISTANCE = 0.6
_DOOR_GRIP = 0.45
_OPENINGS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "door": ("Door", "door", {}),
    "locked": ("Locked door", "door", {"state": "locked"}),
    "secret": ("Secret door", "door", {"secret": True}),
    "portcullis": ("Portcullis", "door", {"see_through": True}),
    "window": ("Window", "window", {}),
    "curtain": ("Curtain", "curtain", {}),
    "gap": ("Open doorway", "", {}),
}


class _Drawing(EditorTool):
    defaults: ClassVar = {SNAP.key: True}

    @property
    def sketch(self) -> list[Point]:
        """The wall that a click would now make."""
        raise NotImplementedError

    def commit(self, points: list[Point], kind: str = "wall", **fields: Any) -> None:
        self.reset()
        if len(set(points)) < 2:
            return
        if look := self.arguments.get(_LOOK.key):
            fields["look"] = look
        document, part = walls.with_wall(self.draft.document, kind, points, **fields, **self.drawn)
        floor = self.arguments.get(_FLOOR.key, "none")
        # A rail goes round a hole as often as round a floor.
        if floor != "none" or (kind == "wall" and document.get("cells") is not None):
            room = rooms.closed_off_by(points, parts.entries_of(self.draft.document, "walls"))
            outlines = [points[:-1]] if points[0] == points[-1] else rooms.outlines_of(room)
            for corners in (each for each in outlines if floor != "none" and len(each) > 2):
                document, _ = parts.add_entry(
                    document, "floors", {"look": floor, **self.drawn, "points": corners}
                )
            if document.get("cells") is not None:
                document = terrain.with_floor(document, rooms.cells_under(self.draft.situation.grid, room))
        self.draft.edit(f"Draw a {self.label.lower()}", document, [part])

    def paint(self, painter: QPainter, pixel: float) -> None:
        if self.pointer:
            paint_outline(painter, polyline(self.sketch), pixel)
            paint_handle(painter, self.sketch[-1] if self.sketch else self.snap(self.pointer), pixel, GOLD)


class RoomTool(_Drawing):
    label, icon, shortcut, help = "Room", "vector-rectangle", "R", "Drag from one corner to the opposite one"
    needs = (_LOOK, _FLOOR, SNAP, DRAWN)

    @property
    def grip(self) -> float:
        """Snap from afar, or on hexes a room would catch a corner beside its neighbour's wall."""
        return 0.49 if self.arguments.get(SNAP.key) else super().grip

    @property
    def sketch(self) -> list[Point]:
        return ring_of(self.snap(self.start), self.snap(self.pointer)) if self.start and self.pointer else []

    def click(self, point: Point) -> None:
        if self.start is None:
            self.start = point
        else:
            self.commit(self.sketch if len(set(self.sketch)) == 4 else [])

    def paint(self, painter: QPainter, pixel: float) -> None:
        super().paint(painter, pixel)
        if self.sketch:
            (left, top), _, (right, bottom), *_ = self.sketch
            centre = QPointF(left + right, top + bottom) / 2
            draw_tag(painter, f"{right - left:.3g} × {bottom - top:.3g}", centre, GOLD)


class CircleTool(_Drawing):
    label, icon, shortcut, help = "Circle", "circle-outline", "Shift+R", "Drag from the middle to the edge"
    needs = (_KIND, _LOOK, _FLOOR, SNAP, DRAWN)

    @property
    def sketch(self) -> list[Point]:
        return walls.circle(*self._circle(self.start, self.pointer)) if self.start and self.pointer else []

    def click(self, point: Point) -> None:
        if self.start is None:
            self.start = point
        else:
            self.commit(self.sketch, self.arguments[_KIND.key])

    def snap(self, point: Point, ignoring: Point | None = None) -> Point:
        """The middle goes to a cell's corner or centre."""
        if not self.arguments.get(SNAP.key):
            return round(point[0], 2), round(point[1], 2)
        grid = self.draft.situation.grid
        return min(grid.corner_near(point), grid.centre(grid.cell_at(point)), key=partial(math.dist, point))

    def paint(self, painter: QPainter, pixel: float) -> None:
        super().paint(painter, pixel)
        if self.start and self.pointer:
            centre, radius = self._circle(self.start, self.pointer)
            draw_tag(painter, f"{2 * radius:.3g} across", QPointF(*centre), GOLD)

    def _circle(self, start: Point, end: Point) -> tuple[Point, float]:
        radius = math.dist(centre := self.snap(start), end)
        return centre, round(2 * radius) / 2 if self.arguments.get(SNAP.key) else round(radius, 2)


class WallTool(_Drawing):
    label, icon, shortcut = "Wall", "vector-polyline", "W"
    help = "Drag, or click each corner. A right click or Esc ends the wall"
    needs = (_KIND, _LOOK, SNAP, DRAWN)

    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self._corners: list[Point] = []

    @property
    def is_under_way(self) -> bool:
        return bool(self._corners)

    @property
    def sketch(self) -> list[Point]:
        if not self._corners or self.pointer is None:
            return self._corners
        is_closing = math.dist(self.pointer, self._corners[0]) <= self.grip
        return [*self._corners, self._corners[0] if is_closing else self.snap(self.pointer)]

    def start_drag(self, point: Point) -> None:
        if not self._corners:
            self.start, self._corners = point, [self.snap(point)]

    def click(self, point: Point) -> None:
        corners = self.sketch or [self.snap(point)]
        if corners[-1] in corners[-2:-1]:
            self.cancel()
            return
        self._corners = corners
        is_complete = corners[-1] == corners[0] or self.arguments[_KIND.key] == "door"
        if self.start or (len(corners) > 1 and is_complete):
            self.cancel()

    def reset(self) -> None:
        """Finish the wall that has been drawn so far."""
        corners, self._corners = self._corners, []
        super().reset()
        if corners:
            self.commit(corners, self.arguments[_KIND.key])


class CaveTool(_Drawing):
    label, icon, shortcut = "Cave", "draw", "C"
    help = "Draw an outline by hand. End near its start to close it, or go from wall to wall"
    needs = (_KIND, _LOOK, _FLOOR, DRAWN)
    defaults: ClassVar = {_LOOK.key: "cave"}

    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self._trail: list[Point] = []

    @property
    def sketch(self) -> list[Point]:
        return self._trail

    def start_drag(self, point: Point) -> None:
        self.start, self._trail = point, [self.snap(point)]

    def hover(self, point: Point | None) -> None:
        if self.start and point:
            self._trail.append((round(point[0], 2), round(point[1], 2)))
        super().hover(point)

    def click(self, point: Point) -> None:
        if self.start:
            first, *trail = self._trail
            farthest = max(math.dist(each, first) for each in self._trail)
            is_ring = math.dist(point, first) <= _CLOSING_DISTANCE < farthest
            line = shapely.LineString([first, *trail[:-2], first if is_ring else self.snap(point)])
            points = [(x, y) for x, y in line.simplify(_SMOOTHING, preserve_topology=False).coords]
            self.commit(points, self.arguments[_KIND.key])

    def reset(self) -> None:
        self._trail = []
        super().reset()


class DoorTool(_Drawing):
    label, icon, shortcut = "Door", "door", "D"
    help = "Click a wall to put a door or a window in it, or drag for any width"
    needs = (labelled_choice("opening", "Kind", {id: each[0] for id, each in _OPENINGS.items()}), SNAP, DRAWN)

    @property
    def sketch(self) -> list[Point]:
        if self.start and self.pointer:
            return [self.snap(self.start), self.snap(self.pointer)]
        if self.pointer and (wall := self.draft.shapes.part_at(self.pointer, _DOOR_GRIP, only="walls")):
            return list(walls.doorway_at(self.draft.document, wall, self.pointer))
        return []

    def click(self, point: Point) -> None:
        _, kind, fields = _OPENINGS[self.arguments["opening"]]
        if (sketch := self.sketch) and not kind:
            self.reset()
            self.draft.edit("Cut a doorway", walls.with_gap(self.draft.document, sketch))
        elif sketch:
            self.commit(sketch, kind, **fields)
        else:
            self.draft.refuse("Click on a wall, or drag to draw one where there is none")
