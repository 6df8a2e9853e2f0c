"""Watabou's One Page Dungeon."""

import math
from typing import Annotated

import shapely
from pydantic import Field

from engine.files.importers.builder import MOST_ENTRIES, ScenarioBuilder
from engine.files.importers.grid_mapping import square_grid_over
from engine.files.importers.source import LARGEST_COORDINATE, XY, ExternalModel, SourceFile, list_length
from engine.files.importers.walls import WallOptions, round_points
from engine.files.scenarios.raw_scenario import RawScenario
from engine.scenario.problems import bad_file
from engine.space.units import Point

_Side = Annotated[int, Field(ge=1, le=LARGEST_COORDINATE)]
_OPENING, _DOOR, _ARCH, _ENTRANCE, _PORTCULLIS, _DOUBLE, _SECRET, _STEEL, _STAIRS, _STEPS = range(10)
_ICONS = {_ENTRANCE: "stairs-up", _STAIRS: "stairs-down", _STEPS: "stairs"}
_COLUMN_RADIUS = 0.16
_MOST_WATER = 10**6


class _Room(XY):
    w: _Side
    h: _Side
    rotunda: bool = False

    @property
    def box(self) -> shapely.Polygon:
        return shapely.box(self.x, self.y, self.x + self.w, self.y + self.h)

    @property
    def middle(self) -> Point:
        return self.x + self.w / 2, self.y + self.h / 2


class _Door(XY):
    dir: XY
    type: int = _DOOR

    @property
    def middle(self) -> Point:
        return self.x + 0.5, self.y + 0.5


class _Note(ExternalModel):
    text: str = ""
    ref: str = ""
    pos: XY


class _Dungeon(ExternalModel):
    title: str = ""
    story: str = ""
    rects: tuple[_Room, ...] = Field(min_length=1)
    doors: tuple[_Door, ...] = ()
    notes: tuple[_Note, ...] = ()
    columns: tuple[XY, ...] = ()
    water: tuple[XY, ...] = ()


def convert(source: SourceFile) -> RawScenario:
    for key in ("rects", "doors", "notes", "columns"):
        source.check_limit(list_length(source.content.get(key)), MOST_ENTRIES, key)
    source.check_limit(list_length(source.content.get("water")), _MOST_WATER, "cells of water")
    dungeon = source.validate(_Dungeon, source.content)
    left, top, right, bottom = shapely.total_bounds([room.box for room in dungeon.rects]).tolist()
    builder = ScenarioBuilder(
        source, square_grid_over((left - 1, top - 1, right + 1, bottom + 1), (1, 1)), dungeon.title
    )
    builder.set_description(dungeon.story)
    floor = _add_floor(builder, dungeon)
    for number, door in enumerate(dungeon.doors):
        if sorted(map(abs, door.dir.point)) != [0, 1]:
            raise bad_file(source.path, "should be one step along x or y", f"doors[{number}].dir")
        _add_door(builder, door)
    for column in dungeon.columns:
        builder.add_wall(_points_of(shapely.Point(column.point).buffer(_COLUMN_RADIUS, quad_segs=2)))
    builder.warn_count("walls", "columns became small rings of wall", len(dungeon.columns))
    water_centres = [(each.x + 0.5, each.y + 0.5) for each in dungeon.water]
    cells = [
        builder.grid.cell_at(builder.mapping.convert_point(point))
        for point in water_centres
        if shapely.contains_xy(floor, *point)
    ]
    builder.add_terrain(cells, kind="difficult", look="water")
    builder.warn_count("terrain", "cells of water became difficult ground", len(cells))
    builder.warn_count(
        "terrain", "cells of water outside the rooms were dropped", len(water_centres) - len(cells)
    )
    for note in dungeon.notes:
        builder.add_note(note.pos.point, f"Note {note.ref}", note.text)
    return builder.build()


def _add_floor(builder: ScenarioBuilder, dungeon: _Dungeon) -> shapely.Geometry:
    shapes: list[shapely.Geometry] = []
    for room in dungeon.rects:
        builder.source.progress(0.2 + 0.4 * len(shapes) / len(dungeon.rects), "Tracing rooms")
        shapes.append(_rotunda_shape(room, dungeon.doors) if room.rotunda else room.box)
    floor = shapely.simplify(shapely.union_all(shapes, grid_size=1e-4), 1e-3)
    for ring in shapely.get_rings(shapely.get_parts(floor)):
        builder.add_wall(_points_of(ring))
    outlines = (
        round_points([builder.mapping.convert_point(point) for point in _points_of(part)])
        for part in shapely.get_parts(shapes)
    )
    builder.document["ground"] = "rock"
    builder.document["floors"] = [
        {"look": "flagstones", "points": list(map(list, each[:-1]))} for each in outlines
    ]
    shapely.prepare(floor)
    return floor


def _rotunda_shape(room: _Room, doors: tuple[_Door, ...]) -> shapely.Geometry:
    """Return a round room and the passages to its doors. The circle meets the corners of a centred door."""
    box, (x, y) = room.box, room.middle
    parts = [shapely.Point(x, y).buffer(math.hypot(min(room.w, room.h) / 2, 0.5), quad_segs=8)]
    for door in doors:
        if abs(door.middle[0] - x) < room.w / 2 + 1 and abs(door.middle[1] - y) < room.h / 2 + 1:
            way_in = shapely.LineString(
                [door.middle, (x, door.middle[1]) if door.dir.x else (door.middle[0], y)]
            )
            parts.append(way_in.buffer(0.5, cap_style="flat"))
    inside = shapely.get_parts(shapely.intersection(shapely.union_all(parts), box))
    return shapely.MultiPolygon([part for part in inside if isinstance(part, shapely.Polygon)])


def _add_door(builder: ScenarioBuilder, door: _Door) -> None:
    """Put the door on the near edge of its cell. A door through the centre would make the cell unusable."""
    (x, y), across, down = door.middle, door.dir.x / 2, door.dir.y / 2
    edge = [(x - across - down, y - down - across), (x - across + down, y - down + across)]
    if door.type in _ICONS:
        builder.add_prop(door.middle, _ICONS[door.type])
        builder.warn_count("props", "entrances, stairs and steps are only drawn, and lead nowhere")
    elif door.type == _PORTCULLIS:
        builder.add_wall(edge, "door", options=WallOptions(see_through=True))
    elif door.type not in (_OPENING, _ARCH):
        builder.add_wall(edge, "door", secret=door.type == _SECRET)
        builder.warn_count(
            "walls", "double, steel and other doors became plain ones", door.type not in (_DOOR, _SECRET)
        )


def _points_of(shape: shapely.Geometry) -> list[Point]:
    return [(x, y) for x, y in shapely.get_coordinates(shape).tolist()]
