"""Closing the small gaps between walls, which leak sight."""

import math
from collections.abc import Iterable

import numpy as np
import shapely
from shapely.ops import substring

from engine.editing.parts import entries_of, to_json_value, with_entries
from engine.fight.state.situation import Situation
from engine.files.scenarios.likely_mistakes import SEALING, WIDEST_GAP
from engine.files.scenarios.raw_scenario import Document
from engine.space.segments import SegmentKind, shapes_of
from engine.space.units import TOUCH, Point

_REACH = 1.5 * WIDEST_GAP
"""How far an end may slide along its own line."""

_Line = shapely.LineString


def welded(document: Document, situation: Situation) -> tuple[Document, int]:
    """Join each loose end to what it almost touches, and count the gaps. Only points change."""
    entries, segments = entries_of(document, "walls"), situation.loaded.geometry.segments
    numbers = [number for number, entry in enumerate(entries) if entry.get("kind", "wall") in SEALING]
    # Walls come to doors and windows, which keep their width.
    numbers.sort(key=lambda number: entries[number].get("kind", "wall") != "wall")
    walls = [_Line(entries[number]["points"]) for number in numbers]
    welder = _Welder(walls, shapes_of(segments.ends[segments.kinds == SegmentKind.SOLID]))
    is_in_rock = situation.space.obstacles.is_in_rock
    ends = [
        (place, index)
        for place, wall in enumerate(walls)
        for index in (0, -1)
        if welder.is_loose(place, index) and not is_in_rock(welder.towards(place, index)[-1])
    ]
    count = sum(welder.weld(*end) for end in ends)
    # Trimming one wall can loosen an end that was just joined to it.
    for end in ends:
        welder.weld(*end)
    for number, before, after in zip(numbers, walls, welder.lines, strict=False):
        if after is not before:
            entries[number] = {**entries[number], "points": to_json_value(list(after.coords))}
    return with_entries(document, "walls", entries), count


class _Welder:
    """An end is given by its line's place in `lines`, and an index of 0 or -1."""

    def __init__(self, walls: list[_Line], rock: Iterable[_Line]) -> None:
        self.lines, self._movable = [*walls, *rock], len(walls)
        self._tree = shapely.STRtree(self.lines)

    def weld(self, place: int, index: int) -> bool:
        if not self.is_loose(place, index):
            return False
        end, others = self.towards(place, index)[-1], self._others(place, index)
        tip = shapely.Point(end)
        near = [other for other, line in others.items() if line.distance(tip) <= WIDEST_GAP]
        if not near:
            return False
        loose, track = self._loose_ends(near, end, (place, index)), self._track(place, index)
        crossings = [(x, y) for other in near for x, y in shapely.get_coordinates(track & others[other])]
        corner = track & self._track(*loose[0]) if len(loose) == 1 else None
        if len(loose) > 1:
            # Welded in pairs, the ends at a crossroads could still leave a gap between the pairs.
            for each in loose:
                self._move(*each, end)
        elif crossings:
            self._slide(place, index, min(crossings, key=lambda crossing: math.dist(crossing, end)))
        elif isinstance(corner, shapely.Point) and not corner.is_empty:
            for each in ((place, index), *loose):
                self._slide(*each, (corner.x, corner.y))
        else:
            nearest = min((others[other] for other in near), key=tip.distance)
            x, y = shapely.shortest_line(nearest, tip).coords[0]
            return self._move(place, index, (x, y))
        return True

    def _slide(self, place: int, index: int, to: Point) -> None:
        self._set(place, index, [*self.towards(place, index)[:-1], to])

    def _move(self, place: int, index: int, to: Point) -> bool:
        """Add a segment instead, if turning the last one would take it away from a wall that meets it."""
        *rest, end = self.towards(place, index)
        if math.dist(to, rest[-1]) <= TOUCH:
            points = rest
        else:
            points = [*rest, end, to] if self._is_met(place, _Line([rest[-1], end])) else [*rest, to]
        if len(points) > 1:
            self._set(place, index, points)
        return len(points) > 1

    def _loose_ends(self, places: list[int], point: Point, but: tuple[int, int]) -> list[tuple[int, int]]:
        """Those of these lines that are near the point."""
        ends = ((place, index) for place in places if place < self._movable for index in (0, -1))
        near = (end for end in ends if math.dist(self.lines[end[0]].coords[end[1]], point) <= _REACH)
        return [end for end in near if end != but and self.is_loose(*end)]

    def is_loose(self, place: int, index: int) -> bool:
        line = self.lines[place]
        if line.is_closed:
            return False
        tip = shapely.Point(line.coords[index])
        return all(other.distance(tip) > TOUCH for other in self._others(place, index).values())

    def _others(self, place: int, index: int) -> dict[int, _Line]:
        """The lines near an end, with the part of its own that does not merely lead up to it."""
        own = _Line(self.towards(place, index))
        near = self._tree.query(shapely.Point(own.coords[-1]), "dwithin", WIDEST_GAP + _REACH)
        others = {other: self.lines[other] for other in sorted(near.tolist()) if other != place}
        if own.length > 4 * WIDEST_GAP:
            others[place] = _Line(substring(own, 0, own.length - 3 * WIDEST_GAP).coords)
        return others

    def _is_met(self, place: int, stretch: _Line) -> bool:
        """Whether another line touches a segment anywhere but at its start."""
        beyond = substring(stretch, min(0.01, stretch.length / 2), stretch.length)
        near = self._tree.query(stretch, "dwithin", _REACH).tolist()
        return any(other != place and self.lines[other].distance(beyond) <= TOUCH for other in near)

    def _track(self, place: int, index: int) -> _Line:
        """Where an end can go without turning its segment."""
        before, end = np.array(self.towards(place, index)[-2:])
        length = math.dist(before, end)
        heading = (end - before) / length
        return _Line([end - min(_REACH, 0.9 * length) * heading, end + _REACH * heading])

    def towards(self, place: int, index: int) -> list[Point]:
        """A line's points, with this end last."""
        points = [(x, y) for x, y in shapely.remove_repeated_points(self.lines[place]).coords]
        return points if index else points[::-1]

    def _set(self, place: int, index: int, points: list[Point]) -> None:
        self.lines[place] = _Line(points if index else points[::-1])
