"""The ground that walls enclose, and floors that follow their walls."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

import shapely

from engine.editing.documents import grid_of
from engine.editing.openings import is_opening, runs_of
from engine.editing.parts import entries_of, marks_of, to_json_value, with_entries
from engine.editing.terrain import with_floor
from engine.files.scenarios.raw_scenario import Document
from engine.space.grids import Grid
from engine.space.units import PlanCell, Point

_PRECISION = 1e-6
_SLIVER, _HAIR = 0.01, 0.02
_ON_THE_OUTLINE = 0.2
"""A door in a round room is a chord, and strays this far at most from the floor's edge."""


def enclosure_of(walls: Iterable[Any]) -> shapely.Geometry:
    """All that lies inside these walls, doors and windows."""
    lines = shapely.union_all([shapely.LineString(wall["points"]) for wall in walls], grid_size=_PRECISION)
    return shapely.union_all(shapely.get_parts(shapely.polygonize(shapely.get_parts(lines))))


def closed_off_by(points: Sequence[Point], walls: Sequence[Any]) -> shapely.Geometry:
    """What a new wall encloses: alone if it is a ring, or else with the walls that its ends meet."""
    new = {"points": points}
    if points[0] == points[-1]:
        return enclosure_of([new])
    lines = shapely.MultiLineString([wall["points"] for wall in walls])
    if not shapely.dwithin(lines, shapely.points([points[0], points[-1]]), _PRECISION).all():
        return shapely.Polygon()
    return shapely.difference(enclosure_of([*walls, new]), enclosure_of(walls), grid_size=_PRECISION)


def outlines_of(region: shapely.Geometry) -> list[list[Point]]:
    """The corners of each part of a region."""
    areas = (part for part in shapely.get_parts(region) if part.area > _SLIVER)
    return [part.exterior.simplify(_PRECISION).coords[:-1] for part in areas]


def cells_in(grid: Grid, region: shapely.Geometry) -> list[PlanCell]:
    """The cells whose centres are in a region."""
    if shapely.is_empty(region):
        return []
    near = grid.cells_near(tuple(shapely.bounds(region).tolist()))
    return [
        (column, row) for column, row in near[shapely.intersects_xy(region, *grid.centres(near).T)].tolist()
    ]


def cells_under(grid: Grid, region: shapely.Geometry) -> list[PlanCell]:
    """The cells that a room needs for its floor to have no gaps: all that it covers any part of."""
    inner = shapely.buffer(region, -_HAIR, join_style="mitre")
    if shapely.is_empty(inner):
        return []
    near = grid.cells_near(tuple(shapely.bounds(shapely.buffer(inner, 1, quad_segs=1)).tolist()))
    shapely.prepare(inner)
    outlines = shapely.polygons(grid.centres(near)[:, None] + grid.corner_offsets)
    return [
        (column, row)
        for column, row in near[shapely.intersects(inner, outlines)].tolist()
        if (column, row) in grid
    ]


def floors_of(document: Document, walls: Collection[int]) -> list[int]:
    """The numbers of the floors that these walls go all round, but for doors."""
    entries = entries_of(document, "walls")
    return [
        number
        for number, own in _walls_by_floor(document, walls).items()
        if _goes_round(
            [entries[each] for each in own if each in walls or is_opening(entries[each])],
            document["floors"][number],
        )
    ]


def with_floors_following(before: Document, after: Document) -> Document:
    """Reshape the floors of the rooms whose walls an edit has reshaped. It must not renumber the walls."""
    old, new, floors = entries_of(before, "walls"), entries_of(after, "walls"), entries_of(after, "floors")
    changed = [number for number, wall in enumerate(new) if wall is not old[number]]
    for number, own in _walls_by_floor(before, changed).items():
        room = enclosure_of(new[each] for each in own)
        is_its_room = _goes_round([old[each] for each in own], before["floors"][number])
        if is_its_room and isinstance(room, shapely.Polygon) and not marks_of(floors[number]).get("locked"):
            corners = room.exterior.simplify(_PRECISION).coords[:-1]
            floors[number] = {**floors[number], "points": to_json_value(corners)}
    after = with_entries(after, "floors", floors)
    if after.get("cells") is None:
        return after
    grid, run = grid_of(after), set[int]().union(*runs_of(old, changed))
    was, now = (set(cells_under(grid, enclosure_of(walls[each] for each in run))) for walls in (old, new))
    vacated = was.difference(cells_under(grid, enclosure_of(new))) if now else set()
    return with_floor(with_floor(after, now - was), vacated, has_floor=False)


def _walls_by_floor(document: Document, some: Collection[int]) -> dict[int, list[int]]:
    """The walls that lie along each floor's edge, for the floors that have any of `some` among them."""
    floors = entries_of(document, "floors") if some else []
    tree = shapely.STRtree(
        [shapely.LineString(each["points"]) for each in entries_of(document, "walls") if floors]
    )
    found = (tree.query(_edge_of(floor).buffer(_ON_THE_OUTLINE), "covers").tolist() for floor in floors)
    return {number: own for number, own in enumerate(found) if any(each in some for each in own)}


def _goes_round(walls: list[Any], floor: Any) -> bool:
    lines = shapely.MultiLineString([wall["points"] for wall in walls])
    return lines.buffer(_ON_THE_OUTLINE).covers(_edge_of(floor))


def _edge_of(floor: Any) -> shapely.LineString:
    return shapely.LineString([*floor["points"], floor["points"][0]])
