"""Doors and windows in their walls: cutting a wall for one, and healing it when one leaves."""

import math
from collections import ChainMap, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import accumulate, islice, pairwise
from typing import Any, NamedTuple

import networkx as nx
import shapely
from shapely.ops import substring

from engine.editing.parts import to_json_value, without_keys
from engine.space.layout import OPENINGS
from engine.space.units import Point

Wall = dict[str, Any]

TOUCHING = 1e-6
_SHORTEST_PIECE = 1e-3
_IN_LINE = math.cos(math.radians(61))
"""A wall that follows hexes turns by 60 degrees."""


class _End(NamedTuple):
    number: int
    side: int
    """0 for the wall's first point, and -1 for its last."""


def is_opening(wall: Wall) -> bool:
    return wall.get("kind") in OPENINGS


def vertex_distances(points: Sequence[Point]) -> list[float]:
    """Return the distance along the line to each of its vertices."""
    return list(accumulate((math.dist(*edge) for edge in pairwise(points)), initial=0.0))


def cut(wall: Wall, openings: Iterable[Sequence[Point]]) -> list[Wall]:
    """What is left of a wall beside these openings, each of which is given by its points."""
    pieces = [wall]
    for start, end in (edge for points in openings for edge in pairwise(points)):
        pieces = [each for piece in pieces for each in _pieces_beside(piece, start, end)]
    return pieces


def cut_where_they_land(walls: Sequence[Wall], moved: Collection[int]) -> tuple[list[Wall], list[int]]:
    """Cut each wall that now lies under an opening. Returns the walls, and the numbers of the moved ones."""
    lines = [shapely.LineString(wall["points"]) for wall in walls]
    openings = [number for number, wall in enumerate(walls) if is_opening(wall)]
    tree, over = shapely.STRtree(lines), defaultdict[int, list[Sequence[Point]]](list)
    for opening in openings:
        for number in tree.query(lines[opening], "dwithin", TOUCHING).tolist():
            is_new_pair = (number in moved) != (opening in moved)
            # A wall with a bottom may be the lintel over the door.
            if is_new_pair and not is_opening(walls[number]) and not walls[number].get("bottom"):
                over[number].append(walls[opening]["points"])
    pieces = [(number, piece) for number, wall in enumerate(walls) for piece in cut(wall, over[number])]
    return [piece for _, piece in pieces], [new for new, (old, _) in enumerate(pieces) if old in moved]


def pulled_apart(walls: Sequence[Wall], leaving: Collection[int]) -> tuple[list[Wall], list[int]]:
    """Heal the walls that some are about to leave. Returns the walls, and the numbers of those that leave.

    A wall closes over an opening that leaves it. One that leaves closes over an opening that it shared.
    """
    joints, healed = _Joints(walls), dict(enumerate(walls))

    def leaves_a_gap(opening: int) -> bool:
        goes = opening in leaving
        has_twin = any((each in leaving) != goes for each in joints.twins_of(opening))
        return not has_twin and (goes or joints.is_shared(opening, leaving))

    gaps = {number for number, wall in enumerate(walls) if is_opening(wall) and leaves_a_gap(number)}
    rows = nx.Graph((each, other) for each in gaps for other in (each, *joints.beside(each)) if other in gaps)
    for row in map(sorted, nx.connected_components(rows)):
        near = {other for each in row for other in joints.beside(each)}
        leaves_alone = len(row) > 1 and all((each in leaving) == (each in row) for each in near)
        # In a row of openings, one may have no wall to grow from until its neighbour has healed.
        while closed := [
            each
            for each in row
            if _heal(healed, walls[each], {n for n in near if (n in leaving) != (each in leaving)}, joints)
        ] or (leaves_alone and _heal_round_a_corner(healed, row, near.difference(leaving), joints)):
            row = [each for each in row if each not in closed]
    kept = [number for number in range(len(walls)) if number in healed]
    walls = [healed[number] for number in kept] + [
        healed[number] for number in healed if number >= len(walls)
    ]
    return walls, [new for new, old in enumerate(kept) if old in leaving]


def runs_of(walls: Sequence[Wall], numbers: Iterable[int]) -> list[set[int]]:
    """Each of these walls as it was drawn: with the openings that were cut in it, and its other pieces."""
    joints, runs, seen = _Joints(walls), [], set[int]()
    for first in (each for each in numbers if each not in seen and not is_opening(walls[each])):
        run, waiting = {first}, [first]
        while waiting:
            number = waiting.pop()
            found = {each for side in (0, -1) for each in joints.beyond(_End(number, side))} - run
            run |= found
            waiting += (each for each in found if not is_opening(walls[each]))
        runs.append(run)
        seen |= run
    return runs


def without_shared_openings(walls: Sequence[Wall], numbers: set[int]) -> set[int]:
    """Leave out the openings that are also in a wall that is not among these."""
    joints = _Joints(walls)
    return {each for each in numbers if not (is_opening(walls[each]) and joints.is_shared(each, numbers))}


class _Joints:
    """Which walls end where."""

    def __init__(self, walls: Sequence[Wall]) -> None:
        self.walls, self._ends = walls, defaultdict[Point, list[_End]](list)
        self.joined_to: dict[int, int] = {}
        """For each piece that healing has made part of another."""
        for end in (_End(number, side) for number in range(len(walls)) for side in (0, -1)):
            self._ends[_key(walls[end.number]["points"][end.side])].append(end)

    def at(self, end: _End) -> list[_End]:
        """The other ends that meet this one."""
        return [each for each in self._ends[_key(self.walls[end.number]["points"][end.side])] if each != end]

    def number_now(self, number: int) -> int:
        while number in self.joined_to:
            number = self.joined_to[number]
        return number

    def beside(self, number: int) -> set[int]:
        return {end.number for side in (0, -1) for end in self.at(_End(number, side))}

    def is_held_at_both_ends(self, number: int) -> bool:
        ends = shapely.points([self.walls[number]["points"][side] for side in (0, -1)])
        return all(len(self._tree.query(end, "dwithin", TOUCHING)) > 1 for end in ends)

    @cached_property
    def _tree(self) -> shapely.STRtree:
        return shapely.STRtree([shapely.LineString(wall["points"]) for wall in self.walls])

    def twins_of(self, opening: int) -> set[int]:
        """The other openings in the same gap."""
        first, last = ({end.number for end in self.at(_End(opening, side))} for side in (0, -1))
        return {each for each in first & last if is_opening(self.walls[each])}

    def is_shared(self, opening: int, some: Collection[int]) -> bool:
        """Whether it is cut both in one of these walls and in another."""
        for end in (_End(opening, 0), _End(opening, -1)):
            pieces = (each for each in self.at(end) if not is_opening(self.walls[each.number]))
            if {each.number in some for each in pieces if _is_in_line(self.walls, each, end)} == {
                True,
                False,
            }:
                return True
        return False

    def beyond(self, start: _End) -> list[int]:
        """The openings that a piece runs into, and the piece that it carries on as."""
        walls, chain, end = self.walls, list[_End](), start
        while openings := [
            each
            for each in self.at(end)
            if is_opening(walls[each.number]) and each.number not in (one.number for one in chain)
        ]:
            chain.append(max(openings, key=lambda each: _is_in_line(walls, end, each)))
            end = _End(chain[-1].number, ~chain[-1].side)
            if partner := _partner(walls, start, chain[0], end, self.at(end)):
                return [*(each.number for each in chain), partner.number]
        return [each.number for each in chain if _is_in_line(walls, start, chain[0])]


def _key(point: Point) -> Point:
    return round(point[0], 4), round(point[1], 4)


def _is_in_line(walls: Any, first: _End, second: _End) -> bool:
    """Whether two walls that meet at these ends run on in much the same direction."""
    tips = (walls[end.number]["points"][:: 1 if end.side == 0 else -1][:2] for end in (first, second))
    one, other = (complex(*inner) - complex(*tip) for tip, inner in tips)
    return bool(one and other) and -(one * other.conjugate()).real / abs(one * other) >= _IN_LINE


def _partner(walls: Any, piece: _End, near: _End, far: _End, ends: Iterable[_End]) -> _End | None:
    """Of the ends across an opening from a piece, the one that was cut from the same wall."""

    def was_one_wall(other: _End) -> bool:
        is_alike = _fields(walls[other.number]) == _fields(walls[piece.number])
        is_next = other.side != piece.side and abs(other.number - piece.number) <= 1
        return is_alike and (is_next or _is_in_line(walls, piece, near) or _is_in_line(walls, other, far))

    found = (end for end in ends if end != piece and was_one_wall(end))
    return min(found, key=lambda end: (end.side == piece.side, abs(end.number - piece.number)), default=None)


def _fields(wall: Wall) -> Wall:
    return without_keys(wall, "id", "points", "editor")


def _heal_round_a_corner(
    walls: dict[int, Wall], row: list[int], near: set[int], joints: _Joints
) -> list[int]:
    """Close one of a row that is a whole side of a room, and so is in line with no wall. Returns it."""
    held = [each for each in row if near and joints.is_held_at_both_ends(each)]
    held.sort(key=lambda each: near.isdisjoint(joints.beside(each)))
    return [*islice((each for each in held if _heal(walls, joints.walls[each], near, joints, True)), 1)]


def _heal(
    walls: dict[int, Wall], opening: Wall, near: set[int], joints: _Joints, turns: bool = False
) -> bool:
    """Close the `near` walls over an opening, in place. Returns whether the gap is closed.

    A wall grows only straight on, unless it `turns`.
    """
    lookup = ChainMap({-1: opening}, walls)
    sides = (_End(-1, 0), _End(-1, -1))

    def ends_at(side: _End, are_openings: bool = False) -> list[_End]:
        numbers = sorted({joints.number_now(each) for each in near})
        ends = (
            _End(each, end) for each in numbers for end in (0, -1) if is_opening(walls[each]) == are_openings
        )
        return [
            end
            for end in ends
            if _key(walls[end.number]["points"][end.side]) == _key(opening["points"][side.side])
        ]

    def join(piece: _End, side: _End, other: _End | None) -> None:
        points = walls[piece.number]["points"][:: -1 if piece.side == 0 else 1]
        bridge = opening["points"][:: 1 if side.side == 0 else -1]
        joined = [*points, *bridge[1:]]
        if other and other.number != piece.number:
            joined += walls.pop(other.number)["points"][:: 1 if other.side == 0 else -1][1:]
            joints.joined_to[other.number] = piece.number
        joined = _straightened(joined, {_key(bridge[0]), _key(bridge[-1])})
        walls[piece.number] = {**walls[piece.number], "points": joined[:: -1 if piece.side == 0 else 1]}

    def next_pair() -> tuple[_End, _End] | None:
        pairs = ((each, _partner(lookup, each, *sides, ends_at(sides[1]))) for each in ends_at(sides[0]))
        return next(((piece, other) for piece, other in pairs if other), None)

    is_healed = False
    while pair := next_pair():
        join(pair[0], sides[0], pair[1])
        is_healed = True
    if is_healed:
        return True
    meeting = ((end, side) for side in sides for end in ends_at(side))
    if growing := next((each for each in meeting if turns or _is_in_line(lookup, *each)), None):
        join(*growing, None)
        return True
    is_in_a_row = any(_is_in_line(lookup, end, side) for side in sides for end in ends_at(side, True))
    if turns or (is_in_a_row and all(ends_at(side) or ends_at(side, True) for side in sides)):
        models = [end.number for side in sides for end in ends_at(side)] or sorted(near) * turns
        like = _fields(walls[joints.number_now(models[0])]) if models else {}
        walls[max(len(joints.walls), max(walls) + 1)] = {**like, "points": opening["points"]}
        return True
    return False


def _straightened(points: list[Any], seams: Collection[Point]) -> list[Any]:
    """Without the seams at which the line runs straight on. A ring stays closed."""
    is_ring = _key(points[0]) == _key(points[-1])
    corners = points[:-1] if is_ring else points

    def is_needed(index: int) -> bool:
        if _key(corners[index]) not in seams or (not is_ring and index in (0, len(corners) - 1)):
            return True
        chord = shapely.LineString([corners[index - 1], corners[(index + 1) % len(corners)]])
        return not chord.dwithin(shapely.Point(corners[index]), TOUCHING)

    kept = [point for index, point in enumerate(corners) if is_needed(index)]
    return kept + kept[:1] * is_ring


def _pieces_beside(wall: Wall, start: Point, end: Point) -> list[Wall]:
    line = shapely.LineString(wall["points"])
    is_near = line.dwithin(shapely.LineString((start, end)), TOUCHING)
    if not (cuts := _spans_to_cut(wall["points"], start, end) if is_near else []):
        return [wall]
    bounds = [0.0, *(offset for each in cuts for offset in each), line.length]
    spans = [(a, b) for a, b in zip(bounds[::2], bounds[1::2], strict=True) if b - a > _SHORTEST_PIECE]
    pieces = [list(substring(line, *span).coords) for span in spans]
    if line.is_closed and pieces[1:] and pieces[0][0] == pieces[-1][-1]:
        pieces = [pieces[-1] + pieces[0][1:], *pieces[1:-1]]
    return [
        {**(without_keys(wall, "id") if number else wall), "points": to_json_value(points)}
        for number, points in enumerate(pieces)
    ]


def _spans_to_cut(points: Sequence[Point], start: Point, end: Point) -> list[tuple[float, float]]:
    """Return the spans of a wall that an opening replaces, as distances along the wall.

    These are where the two overlap. If they do not, but both ends of the opening are on the wall, it is the
    short bend between those ends.
    """
    opening, distances_along, spans = shapely.LineString((start, end)), vertex_distances(points), []
    for offset, ends in zip(distances_along, pairwise(points), strict=False):
        edge = shapely.LineString(ends)
        shared = [
            position
            for position in shapely.points([*ends, start, end])
            if edge.dwithin(position, TOUCHING) and opening.dwithin(position, TOUCHING)
        ]
        along = sorted(map(edge.project, shared)) if edge.length else []
        if along and along[-1] - along[0] > _SHORTEST_PIECE:
            spans.append((offset + along[0], offset + along[-1]))
    line, positions = shapely.LineString(points), shapely.points([start, end])
    if not spans and shapely.dwithin(line, positions, TOUCHING).all():
        near, far = sorted(map(line.project, positions))
        spans += [(near, far)] * (far - near <= 1.3 * opening.length)
    return spans
