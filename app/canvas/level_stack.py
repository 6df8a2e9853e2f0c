"""The levels as seen from above the one on show: which is drawn at each point, and where each token is."""

from collections import Counter
from functools import cached_property, lru_cache
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from engine.editing.rooms import cells_under, enclosure_of
from engine.fight.state.situation import Situation
from engine.fight.state.token import Token
from engine.fight.visibility.known_levels import StairEnd, stair_ends_of
from engine.fight.visibility.view import View
from engine.space.grids import Grid
from engine.space.layout import Level
from engine.space.moves import Mover
from engine.space.segments import region_of
from engine.space.space import Geometry
from engine.space.units import GROUND, Cell, PlanCell, Point, level_of, on_level, plan_of

_NOTHING = shapely.Polygon()
_SNAP = 1e-4
_SLIVER = 1e-4
_ALONE, _ASIDE = 0.33, 0.23
_CORNERS = ((0.3, -0.3), (-0.3, -0.3), (0.3, 0.25), (-0.3, 0.25))


class Below(NamedTuple):
    """The part of a lower level that shows."""

    level: str
    region: BaseGeometry
    depth: float


class Marker(NamedTuple):
    """Stands for a token that is in sight on a floor which is not drawn."""

    point: Point
    radius: float
    is_above: bool


def stack_of(situation: Situation) -> "LevelStack":
    return situation.cached((LevelStack, situation.shown_level), lambda: LevelStack(situation))


def cell_at(situation: Situation, point: Point) -> Cell:
    """The place that is drawn under a point."""
    return stack_of(situation).place_at(situation.grid.cell_at(point))


def level_to_show(situation: Situation, token: Token) -> str:
    """Its own, or from the top of a ramp, the level overhead that it can step on to."""
    layout, own = situation.layout, level_of(token.cell)
    if not layout.ground(token.cell).elevation:
        return own
    links = (
        each for cell in situation.cells(token) for each in situation.space.moves(Mover()).open_links(cell)
    )
    beside = (level_of(each.to) for each in links if not each.stairs)
    return max((own, *beside), key=lambda id: layout.all_levels[id].elevation)


def levels_upward(situation: Situation) -> list[str]:
    """The levels that can be shown, lowest first."""
    levels = situation.layout.all_levels
    ids = sorted(levels, key=lambda id: levels[id].elevation)
    if isinstance(situation, View) and len(ids) > 1 and not situation.map.levels[GROUND].cells.any():
        ids.remove(GROUND)
    return ids


class LevelStack:
    def __init__(self, situation: Situation) -> None:
        self._situation, self._layout, self.level = situation, situation.layout, situation.shown_level
        self.elevation = self._layout.all_levels[self.level].elevation
        self._levels_at: dict[PlanCell, str] = {}

    def place_at(self, cell: Cell) -> Cell:
        """The place that is drawn at a column and row. Where no floor shows, it is on the level on show."""
        if not self.below:
            return on_level(cell, self.level)
        if (plan := plan_of(cell)) not in self._levels_at:
            centre = self._layout.grid.centre(plan)
            showing = (each.level for each in self.below if shapely.intersects_xy(each.region, *centre))
            self._levels_at[plan] = next(showing, self.level)
        return on_level(plan, self._levels_at[plan])

    def shows(self, cell: Cell) -> bool:
        return level_of(cell) == self.level or self.place_at(cell) == cell

    def shows_token(self, token: Token) -> bool:
        """Whether the floor that it stands on is drawn."""
        return not self._layout.levels or any(map(self.shows, self._situation.cells(token)))

    def draws(self, token: Token) -> bool:
        return self.shows_token(token) or token.id in self.markers

    def is_below(self, token: Token) -> bool:
        """Whether it is on a lower level, and too far down to step to."""
        base = self._layout.base(self._situation.body(token))
        return level_of(token.cell) != self.level and base < self.elevation - 1

    def middle(self, token: Token) -> Point:
        marker = self.markers.get(token.id)
        return marker.point if marker else self._situation.middle(token)

    @cached_property
    def markers(self) -> dict[str, Marker]:
        """By token id. One moves to a corner of its cell if anyone else is drawn there."""
        situation, markers = self._situation, {}
        if not (others := self._in_sight_elsewhere()):
            return {}
        shown = filter(self.shows_token, situation.tokens)
        taken = {plan_of(cell) for token in shown for cell in situation.cells(token)}
        counts, placed = Counter(plan_of(token.cell) for token in others), Counter[PlanCell]()
        for token in others:
            (x, y), cell, radius = situation.middle(token), plan_of(token.cell), _ALONE
            if counts[cell] > 1 or situation.grid.cell_at((x, y)) in taken:
                across, down = _CORNERS[placed[cell] % len(_CORNERS)]
                x, y, radius = x + across, y + down, _ASIDE
            placed[cell] += 1
            is_above = self._layout.all_levels[level_of(token.cell)].elevation > self.elevation
            markers[token.id] = Marker((x, y), radius, is_above)
        return markers

    def _in_sight_elsewhere(self) -> list[Token]:
        """For the players, those seen from this level. For the GM, those that the acting token sees."""
        situation, active = self._situation, self._situation.active
        others = [each for each in situation.tokens if not self.shows_token(each)]
        if isinstance(situation, View):
            return [each for each in others if situation.is_in_line_with(each, self.level)]
        if not (others and active and self.shows_token(active)):
            return []
        sight = situation.space.sight_from(situation.body(active))
        sight.precompute(map(situation.body, others))
        return [each for each in others if sight.sees(situation.body(each))]

    @cached_property
    def stair_ends(self) -> dict[Cell, list[StairEnd]]:
        """Those on every level, by place, the way up first."""
        situation = self._situation
        known = situation.map.stair_ends if isinstance(situation, View) else stair_ends_of(self._layout)
        ends: dict[Cell, list[StairEnd]] = {}
        for end in sorted(known, key=lambda end: not end.goes_up):
            ends.setdefault(end.cell, []).append(end)
        return ends

    @cached_property
    def opening(self) -> BaseGeometry:
        """Where the level on show has no floor to draw."""
        situation = self._situation
        if not self._layout.levels:
            return _NOTHING
        if not isinstance(situation, View):
            return _areas(self._whole_map.difference(floor_region(situation.loaded.geometry, self.level)))
        # What is in sight below also shows where this level is unknown, as the air over a dark room is.
        known = situation.map.levels[self.level]
        in_sight = shapely.union_all([situation.sights[level].region for level in self._lower])
        # An unseen lamp can shift its edges by a rounding error, which would show in a pixel.
        in_sight = shapely.simplify(shapely.set_precision(in_sight, _SNAP), _SNAP)
        return _areas(shapely.union(known.hole_region, _areas(in_sight).difference(known.region)))

    @cached_property
    def below(self) -> tuple[Below, ...]:
        """Highest first."""
        found, left, geometry = [], self.opening, self._situation.loaded.geometry
        for number, level in enumerate(self._lower):
            if left.is_empty:
                break
            floor = floor_region(geometry, level)
            if level == GROUND:
                # The ground draws its own chasms.
                deeper = shapely.union_all([floor_region(geometry, id) for id in self._lower[number + 1 :]])
                floor = floor.union(self._whole_map.difference(deeper))
            if not (region := _areas(left.intersection(floor))).is_empty:
                shapely.prepare(region)
                found.append(Below(level, region, self.elevation - self._layout.all_levels[level].elevation))
                left = _areas(left.difference(floor))
        return tuple(found)

    @cached_property
    def edge_overhead(self) -> BaseGeometry:
        """The lines where the floor of the next level up ends, other than on the walls that carry it."""
        situation, levels = self._situation, self._layout.all_levels
        above = next((id for id in levels_upward(situation) if levels[id].elevation > self.elevation), None)
        if not above:
            return _NOTHING
        walls = (each.points for each in levels[self.level].walls if each.kind not in ("low", "barricade"))
        return self.edge_of(above).difference(shapely.MultiLineString([*walls]))

    def edge_of(self, level: str) -> BaseGeometry:
        """The lines where a level's floor is known to end, other than at the map's rim."""
        situation = self._situation
        floor = floor_region(situation.loaded.geometry, level)
        if floor.is_empty:
            return _NOTHING
        if isinstance(situation, View):
            beyond = shapely.buffer(situation.map.levels[level].hole_region, _SLIVER, quad_segs=1)
        else:
            beyond = self._whole_map.buffer(-_SLIVER, quad_segs=1)
        return floor.boundary.intersection(beyond)

    @cached_property
    def _lower(self) -> list[str]:
        levels = self._layout.all_levels
        ids = (id for id in levels if id != self.level and levels[id].elevation <= self.elevation)
        return sorted(ids, key=lambda id: -levels[id].elevation)

    @property
    def _whole_map(self) -> BaseGeometry:
        return shapely.box(0, 0, *self._layout.grid.extent)


@lru_cache(32)
def floor_region(geometry: Geometry, level: str) -> BaseGeometry:
    grid, own = geometry.layout.grid, geometry.layout.all_levels[level]
    holes = {cell for cell, ground in own.terrain.items() if ground.is_hole}
    if own.cells is None:
        return _areas(shapely.box(0, 0, *grid.extent).difference(region_of(grid, holes)))
    floor = own.cells - holes
    return _areas(shapely.difference(region_of(grid, floor), _ledges(grid, own, floor)))


def _ledges(grid: Grid, level: Level, floor: frozenset[PlanCell]) -> BaseGeometry:
    """The corners of floor that stick out through a curved wall, and lead to no other floor."""
    if shapely.is_empty(rooms := enclosure_of({"points": wall.points} for wall in level.walls)):
        return _NOTHING
    outside = _areas(shapely.difference(region_of(grid, floor), rooms))
    outdoors = region_of(grid, floor.difference(cells_under(grid, rooms)))
    return _areas(outside.difference(shapely.buffer(outdoors, 1, join_style="mitre")))


def _areas(region: shapely.Geometry) -> BaseGeometry:
    """Without the lines and slivers that are left where two edges coincide."""
    parts = shapely.get_parts(shapely.get_parts(region))
    return shapely.MultiPolygon(list(parts[shapely.area(parts) > _SLIVER]))
