"""Making imported doorways passable."""

import math
from collections.abc import Sequence
from dataclasses import replace

import networkx
import numpy as np
import shapely

from engine.files.importers.walls import PLAIN, ImportedWall, cut_gaps
from engine.space.units import Point

_SAME_DOORWAY = 0.25
"""How far apart two doors or windows may lie, side by side, and still fill one doorway."""
_STATES = ("open", "closed", "locked")
_TOUCHING = 1e-4
_HALF_GAP = 0.2
"""A gap in the walls must be twice this wide to count as a way through."""
_SMALLEST_ROOM = 0.1


def merge_duplicates(walls: Sequence[ImportedWall], kind: str) -> list[ImportedWall]:
    """Merge doors, or windows, that share a doorway. The result is locked or secret if any of them is."""
    numbers = [number for number, wall in enumerate(walls) if wall.kind == kind and len(wall.points) == 2]
    if len(numbers) < 2:
        return list(walls)
    tree = shapely.STRtree(shapely.linestrings([walls[number].points for number in numbers]))
    plain_walls = shapely.STRtree([shapely.LineString(wall.points) for wall in walls if wall.kind == "wall"])
    kept, settled = dict(enumerate(walls)), set[int]()
    for index in np.argsort(-shapely.length(tree.geometries), kind="stable"):
        if (number := numbers[index]) in settled:
            continue
        settled.add(number)
        near = {numbers[each] for each in tree.query(tree.geometries[index], "dwithin", _SAME_DOORWAY)}
        if duplicates := sorted(each for each in near - settled if _lies_along(walls[each], walls[number])):
            settled.update(duplicates)
            kept[number] = _merge([walls[number], *map(kept.pop, duplicates)], plain_walls)
    return list(kept.values())


def cut_windows_at_doors(walls: Sequence[ImportedWall]) -> tuple[list[ImportedWall], int]:
    """Cut a gap in each window that a door lies along, and return all walls and how many were cut.

    A sliver of window that remains is the door's frame, and becomes plain wall.
    """
    parts, count = cut_gaps(walls, "window", ("door",), _SAME_DOORWAY)
    slivers = {
        each for each in set(parts) - set(walls) if shapely.LineString(each.points).length <= _SAME_DOORWAY
    }
    return [replace(each, kind="wall") if each in slivers else each for each in parts], count


def open_sealed_rooms(walls: Sequence[ImportedWall], extent: Point) -> tuple[list[ImportedWall], list[Point]]:
    """Turn one window into an open door wherever only windows lead into a room.

    Returns all the walls, and the midpoint of each new door.
    """
    windows = [
        number
        for number, wall in enumerate(walls)
        if wall.kind == "window" and math.dist(wall.points[0], wall.points[-1]) > 2 * _HALF_GAP
    ]
    if not windows:
        return list(walls), []
    whole = shapely.box(0, 0, *extent)
    barriers = [shapely.LineString(wall.points) for wall in walls if wall.kind != "door"]
    blocked = shapely.union_all(shapely.buffer(barriers, _HALF_GAP, quad_segs=2))
    parts = shapely.get_parts(whole.difference(blocked))
    rooms = shapely.STRtree(parts[shapely.area(parts) > _SMALLEST_ROOM])
    is_outside = shapely.intersects(rooms.geometries, whole.boundary)
    graph: networkx.MultiGraph[int] = networkx.MultiGraph()
    for number in windows:
        window = shapely.LineString(walls[number].points)
        sides = rooms.query(window.centroid, "dwithin", 1.5 * _HALF_GAP)
        if len(sides) == 2:
            # The likeliest door is indoors, and about a cell wide.
            rank = int(is_outside[sides].any()) + abs(window.length - 1) / (window.length + 1)
            graph.add_edge(*sides.tolist(), number=number, weight=rank)
    doors = {data["number"] for *_, data in networkx.minimum_spanning_edges(graph)}
    middles = shapely.centroid([shapely.LineString(walls[number].points) for number in sorted(doors)])
    return (
        [replace(wall, kind="door", state="open") if n in doors else wall for n, wall in enumerate(walls)],
        [(middle.x, middle.y) for middle in middles],
    )


def _project(point: Point, wall: ImportedWall) -> Point:
    """Return the point's distance along the wall, and its distance from the wall's line."""
    (x, y), (to_x, to_y) = wall.points
    across, down, length = to_x - x, to_y - y, math.dist(*wall.points)
    x, y = point[0] - x, point[1] - y
    return (x * across + y * down) / length, abs(y * across - x * down) / length


def _lies_along(wall: ImportedWall, longer: ImportedWall) -> bool:
    (start, start_off), (end, end_off) = sorted(_project(point, longer) for point in wall.points)
    overlap = min(end, math.dist(*longer.points)) - max(start, 0)
    return max(start_off, end_off) <= _SAME_DOORWAY and overlap > math.dist(*wall.points) / 2


def _merge(walls: Sequence[ImportedWall], plain_walls: shapely.STRtree) -> ImportedWall:
    """Return one door or window that spans them all. It prefers ends on a wall, so that no sight leaks."""

    def end(direction: int) -> Point:
        reach = {point: direction * _project(point, walls[0])[0] for wall in walls for point in wall.points}
        outermost = max(reach.values()) - min(_SAME_DOORWAY, math.dist(*walls[0].points) / 3)
        ends = (point for point in reach if reach[point] >= outermost)
        return max(ends, key=lambda point: (is_on_a_wall(point), reach[point]))

    def is_on_a_wall(point: Point) -> bool:
        return len(plain_walls.query(shapely.Point(point), "dwithin", _TOUCHING)) > 0

    state = max((wall.state for wall in walls), key=_STATES.index)
    options = walls[0].options if len({wall.options for wall in walls}) == 1 else PLAIN
    secret = any(wall.secret for wall in walls)
    return ImportedWall((end(-1), end(1)), walls[0].kind, state, secret, options=options)
