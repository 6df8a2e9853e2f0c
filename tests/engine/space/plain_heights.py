"""The definitions of heights in docs/geometry.md, written slowly and plainly, with no index or library."""

import math
from itertools import pairwise
from typing import NamedTuple

from engine.space.layout import Wall
from engine.space.units import level_of, on_level
from tests.engine.space.plain import STOPS_MOVEMENT, TOUCH, _between, _cross, touch

STOPS_AREAS = {"wall", "door", "solid", "riser"}
OPAQUE = STOPS_AREAS | {"curtain"}
_NO_WALL = Wall("wall", ())


class Sheet(NamedTuple):
    kind: str
    a: tuple
    b: tuple
    bottom: float
    top: float
    level: str
    wall: Wall = _NO_WALL

    def is_left(self, point):
        return _cross(self.a, self.b, point) < -TOUCH * math.dist(self.a, self.b)

    def shares(self, start, end):
        """Where a line that touches it in plan does so, first and last."""
        length = math.dist(start, end)
        if length < TOUCH:
            return 0, 1
        sides = [_cross(start, end, point) / length for point in (self.a, self.b)]
        along = [
            ((x - start[0]) * (end[0] - start[0]) + (y - start[1]) * (end[1] - start[1])) / length**2
            for x, y in (self.a, self.b)
        ]
        if abs(sides[0] - sides[1]) > 2 * TOUCH:
            along = [along[0] + (along[1] - along[0]) * min(max(sides[0] / (sides[0] - sides[1]), 0), 1)]
        return min(max(min(along), 0), 1), min(max(max(along), 0), 1)


class PlainHeights:
    def __init__(self, layout):
        self.layout, self.grid, levels = layout, layout.grid, layout.all_levels.values()
        cells = [(column, row) for column in range(self.grid.columns) for row in range(self.grid.rows)]
        self.corners = {
            cell: [(x + across, y + down) for across, down in self.grid.corner_offsets.tolist()]
            for cell in cells
            for x, y in [self.grid.centre(cell)]
        }
        self.surfaces = {
            on_level(cell, level.id): level.elevation + layout.ground(on_level(cell, level.id)).elevation
            for level in levels
            for cell in cells
            if not layout.ground(on_level(cell, level.id)).is_hole
        }
        self.sheets = [sheet for level in levels for sheet in self._sheets_of(level)]

    def _sheets_of(self, level):
        own = {place[:2]: height for place, height in self.surfaces.items() if level_of(place) == level.id}
        above = [
            each.elevation for each in self.layout.all_levels.values() if each.elevation > level.elevation
        ]
        low, high = min(own.values(), default=level.elevation), min(above, default=math.inf)
        for wall in level.walls:
            bottom = low if wall.bottom is None else level.elevation + wall.bottom
            top = high if wall.top is None else level.elevation + wall.top
            kind = "window" if wall.see_through else wall.kind
            yield from (Sheet(kind, a, b, bottom, top, level.id, wall) for a, b in pairwise(wall.points))
        for cell, corners in self.corners.items():
            for (a, b), other in zip(
                pairwise([*corners, corners[0]]), self.grid.neighbours(cell), strict=False
            ):
                for kind in ("solid", "impassable"):
                    is_in = [
                        each in level.terrain and getattr(level.terrain[each], kind) for each in (cell, other)
                    ]
                    if is_in == [True, False]:
                        yield Sheet(kind, a, b, low, high, level.id)
                other = self._nearest_on_map(other) if self.layout.levels else other
                if cell in own and other in own and own[other] != own[cell]:
                    yield Sheet("riser", a, b, *sorted((own[other], own[cell])), level.id)

    def _nearest_on_map(self, cell):
        return min(max(cell[0], 0), self.grid.columns - 1), min(max(cell[1], 0), self.grid.rows - 1)

    def passes_a_floor(self, start, end):
        for height in set(self.surfaces.values()):
            if min(start[2], end[2]) + TOUCH < height < max(start[2], end[2]) - TOUCH:
                point = _between(start, end, (height - start[2]) / (end[2] - start[2]))
                first = self.grid.cell_at(point)
                spans = {
                    cell: math.dist(point, self.grid.centre(cell)) for cell in self.grid.neighbours(first)
                }
                nearest = math.dist(point, self.grid.centre(first))
                cells = (first, *(cell for cell in spans if spans[cell] <= nearest + TOUCH))
                for cell in map(self._nearest_on_map, cells):
                    if any(self.surfaces.get(on_level(cell, id)) == height for id in self.layout.all_levels):
                        return True
        return False

    def is_blocked(self, start, end, kinds=OPAQUE, passes=("sight", "both")):
        """With no `passes`, one-way and terrain walls are as any other."""
        a, b, crossings = start[:2], end[:2], []
        for sheet in self.sheets:
            if sheet.kind not in kinds or not touch(a, b, sheet.a, sheet.b):
                continue
            shares = sheet.shares(a, b)
            heights = sorted(start[2] + (end[2] - start[2]) * share for share in shares)
            if max(heights[0], sheet.bottom) > min(heights[1], sheet.top) + TOUCH:
                continue
            if sheet.wall.one_way in passes and sheet.is_left(a):
                continue
            if not (sheet.wall.terrain and passes) or shares[0] < 1e-7 or shares[1] > 1 - 1e-7:
                return True
            crossings += shares
        return max(crossings, default=0) - min(crossings, default=0) > 1e-7 or self.passes_a_floor(start, end)

    def centre(self, place, height):
        return (*self.grid.centre(place), self.surfaces[place] + height)

    def points(self, place, altitude):
        for centre in (self.centre(place, altitude + 0.9), self.centre(place, altitude + 0.4)):
            corners = [(*_between(corner, centre, 0.1), centre[2]) for corner in self.corners[place[:2]]]
            yield from [centre, *(each for each in corners if not self.is_blocked(centre, each, passes=()))]

    def cover(self, attacker, target, altitudes=(0, 0)):
        rise = self.surfaces[attacker] + altitudes[0] - self.surfaces[target] - altitudes[1]
        is_above = altitudes[1] >= 1 or rise >= 1 - TOUCH
        scores = {"low": 0.5, "barricade": 0.75}
        low = [each for each in self.sheets if each.kind in scores and each.level == level_of(target)]

        def score(eye, mark):
            if self.is_blocked(eye, mark):
                return 1
            near = _between(mark, eye, 1.5 / max(math.dist(eye[:2], mark[:2]), 1.5))
            met = [scores[each.kind] for each in low if touch(near, mark[:2], each.a, each.b)]
            return 0 if is_above else max(met, default=0)

        marks = list(self.points(target, altitudes[1]))
        return min(
            sum(score(eye, mark) for mark in marks) for eye in self.points(attacker, altitudes[0])
        ) / len(marks)

    def visible(self, viewer, altitude=0):
        eye = self.centre(viewer, altitude + 0.9)
        return {viewer} | {
            place for place in self.surfaces if not self.is_blocked(eye, self.centre(place, 0.9))
        }

    def distance(self, a, b):
        flat, rise = self.grid.distance(a, b), abs(self.surfaces[a] - self.surfaces[b])
        whole = math.floor(rise + TOUCH)
        return {
            "equal": max(flat, whole),
            "alternating": max(flat, whole) + min(flat, whole) // 2,
            "exact": math.hypot(flat, rise),
            "none": flat + whole,
        }[getattr(self.grid, "diagonals", "equal")]

    def burst(self, origin, length):
        is_square, knee = hasattr(self.grid, "diagonals"), self.centre(origin, 0.4)
        return {origin} | {
            place
            for place in self.surfaces
            if (math.dist(knee, self.centre(place, 0.4)) if is_square else self.distance(origin, place))
            <= length + TOUCH
            and not self.is_blocked(knee, self.centre(place, 0.9), STOPS_AREAS, ("both",))
        }

    def passage(self, a, b, heights, kinds=STOPS_MOVEMENT):
        """The sheets that a step touches in plan, or None if a floor or a sheet stops it at these heights."""
        high, start, end = max(heights), self.grid.centre(a), self.grid.centre(b)
        for own in (a, b):
            floors = (self.surfaces.get(on_level(own, id), math.inf) for id in self.layout.all_levels)
            if any(self.surfaces[own] < height < high + 1 - TOUCH for height in floors):
                return None
        for id in self.layout.all_levels:
            floors = [self.surfaces.get(on_level(own, id)) for own in (a, b)]
            if None not in floors and (self.surfaces[a] < floors[0]) != (self.surfaces[b] < floors[1]):
                return None
        touched = [
            sheet
            for sheet in self.sheets
            if sheet.bottom < sheet.top
            and touch(start, end, sheet.a, sheet.b)
            and not (
                sheet.wall.one_way in ("movement", "both")
                and sheet.is_left(start)
                and sheet._replace(a=sheet.b, b=sheet.a).is_left(end)
            )
        ]
        is_stopped = any(
            each.kind in kinds and each.bottom < high + 1 - TOUCH and each.top > high + TOUCH
            for each in touched
        )
        return None if is_stopped else touched

    def steps(self, place, odd):
        for direction, cell in enumerate(self.grid.neighbours(place[:2])):
            base = self.grid.step_cost(direction, odd)
            flips = base != self.grid.step_cost(direction, not odd)
            for to in (on_level(cell, id) for id in self.layout.all_levels):
                if not (base and to in self.surfaces and self.layout.ground(to).can_be_entered):
                    continue
                heights = self.surfaces[place], self.surfaces[to]
                if (
                    -1 <= heights[1] - heights[0] <= 0.5
                    and (met := self.passage(place, to, heights)) is not None
                ):
                    low = any(each.kind == "low" and each.level in map(level_of, (place, to)) for each in met)
                    yield (to, odd != flips), base * self.layout.ground(to).cost + low
        for stairs in self.layout.stairs:
            cost = stairs.cost or max(self.distance(stairs.start, stairs.end), 1) * (1 + stairs.is_ladder)
            for start, end in ((stairs.start, stairs.end), (stairs.end, stairs.start)):
                if start == place:
                    yield (end, odd), cost

    def costs(self, start):
        settled, waiting = {}, {(start, False): 0}
        while waiting:
            node = min(waiting, key=waiting.get)
            settled[node] = waiting.pop(node)
            for after, price in self.steps(*node):
                if after not in settled:
                    waiting[after] = min(waiting.get(after, math.inf), settled[node] + price)
        return {place: cost for (place, _), cost in reversed(settled.items())}
