"""What one eye sees on each level.

A point of a level is in view if the head of someone standing there could be seen. Walls cut the view
exactly. Hills and floors are made of cells, so they hide whole cells: those whose head centre they hide.

One sweep at the eye's height bounds everything. A line to a higher or lower head leaves the nearest wall's
heights at some distance, so that wall hides all that lies beyond a known multiple of its own depth.
"""

import math
from collections.abc import Iterator
from functools import cached_property, partial

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from engine.space.floors import widened
from engine.space.segments import STOPS_SIGHT, SegmentKind, disc, region_of_array
from engine.space.sight.lines import Obstacles
from engine.space.sight.vision import Occluders, polygon_of, spread_of
from engine.space.touching import as_complex
from engine.space.units import HEAD, TOUCH, Box, Cell, Eye, Flags, Floats, Ints, places_on

_GREATEST_STRETCH = 1e6
_OVERLAP = 1e-6
"""Shadows are made this much larger, so that rounding leaves no crack between two."""
_SLIVER = 1e-5
_OUTLINE_STEP = 1.0
_HOLE_RADIUS = 1.2
"""A hole at the rim of a hex map also opens the notch beside it."""
_CELL_RADIUS = 0.71
_FEW_HOLES = 200
_DIRECTIONS = 128
_SECTORS = (np.arange(_DIRECTIONS) + 0.5) * math.tau / _DIRECTIONS - math.pi
"""The angle of the middle of each."""
_NO_CELLS = np.empty((0, 2), np.intp)


class LevelViews:
    """`occluders` hold the walls at the eye's height. Nothing farther than `limit` is seen."""

    def __init__(self, obstacles: Obstacles, occluders: Occluders, eye: Eye, limit: float) -> None:
        wedges = occluders.view_from(eye.point, limit, partial(obstacles.stop_view, eye))
        self._obstacles, self._eye, self._wedges, self._limit = obstacles, eye, wedges, limit
        self._layout, self._grid, self._segments = obstacles.layout, obstacles.layout.grid, obstacles.segments
        self._floors, self._corners = obstacles.segments.floors, wedges.corners()
        self._holes: dict[int, Ints] = {}
        bottoms, tops = occluders.heights_of(wedges, eye.height)
        self._room_above, self._room_below = tops - eye.height, eye.height - bottoms
        self._level_range = eye.height - self._room_below.min(), eye.height + self._room_above.min()

    def regions(self) -> dict[str, BaseGeometry]:
        """The region in view on each level that has one. It includes the holes that are seen to be holes."""
        found = ((level, self._region_on(level)) for level in self._layout.all_levels)
        return {level: region for level, region in found if region is not None and not region.is_empty}

    def places(self) -> Iterator[Cell]:
        """The places whose head centre is in sight."""
        obstacles = self._obstacles
        for level in self._layout.all_levels:
            cells = obstacles.with_floors(self.candidates(level), level)
            heads = obstacles.heads(cells, level)
            is_seen = ~obstacles.are_blocked_from(obstacles.position(self._eye), heads, STOPS_SIGHT)
            yield from places_on(cells[is_seen], level)

    def candidates(self, level: str, lowest: float = HEAD) -> Ints:
        """The cells of a level where something might be seen, from `lowest` above the surface to the head."""
        floors, number, height = self._floors, self._layout.level_numbers[level], self._eye.height
        low, high = floors.lows[number] + lowest, floors.highs[number] + HEAD
        windows, ways = [], np.ones(_DIRECTIONS, np.bool_)
        for other in sorted(range(len(floors.lows)), key=lambda other: abs(floors.lows[other] - height)):
            is_below = self._sides[other] > 0 and high < floors.lows[other]
            if is_below or (self._sides[other] < 0 and (low > floors.highs[other] or other == number)):
                # The other level's floor lies between, so every line goes through one of its holes.
                if not len(holes := self._holes_in_view(other)):
                    return _NO_CELLS
                if len(holes) <= _FEW_HOLES:
                    windows.append(self._seen_through(other, holes, low, high, -1 if is_below else 1))
                    ways &= self._directions_of(holes)
        first, last = self._grid.corners_near(self._bound_box(low, high))
        is_kept = np.ones((last[0] - first[0] + 1, last[1] - first[1] + 1), np.bool_)
        for boxes in windows:
            is_seen = np.zeros_like(is_kept)
            for (left, top), (right, bottom) in np.maximum(boxes - first, 0).tolist():
                is_seen[left:right, top:bottom] = True
            is_kept &= is_seen
        columns, rows = is_kept.nonzero()
        cells = np.stack([columns + first[0], rows + first[1]], axis=1)
        if ways.all():
            return cells
        # Some point of a cell may be in a direction that its centre is not.
        x, y = (self._grid.centres(cells) - self._eye.point).T
        sectors = (np.arctan2(y, x) + math.pi) * (_DIRECTIONS / math.tau) + _DIRECTIONS
        spreads = spread_of(np.hypot(x, y), _CELL_RADIUS) * (_DIRECTIONS / math.tau)
        counts = np.r_[0, np.tile(ways, 3).cumsum()]
        before, after = (sectors - spreads).astype(np.intp), (sectors + spreads).astype(np.intp) + 1
        return cells.compress(counts[after] > counts[before], axis=0)

    def _directions_of(self, holes: Ints) -> Flags:
        """Whether a hole may lie in each of the sectors round the eye."""
        x, y = (self._grid.centres(holes) - self._eye.point).T
        spreads = spread_of(np.hypot(x, y), _HOLE_RADIUS)[:, None] + math.pi / _DIRECTIONS
        turns = (_SECTORS - np.arctan2(y, x)[:, None] + math.pi) % math.tau - math.pi
        return np.asarray((abs(turns) <= spreads).any(axis=0))

    def may_see(self, points: Floats) -> Flags:
        """Whether each point, with its height, is short of where the nearest wall hides everything."""
        x, y = (points[..., axis] - self._eye.point[axis] for axis in (0, 1))
        wedge, rises = self._wedges.at(x, y), points[..., 2] - self._eye.height
        stretch = _stretch(rises, np.where(rises > 0, self._room_above[wedge], self._room_below[wedge]))
        return self._wedges.contain(x / stretch, y / stretch)

    def _is_level_with(self, low: float, high: float) -> bool:
        """Whether all the nearest walls span these heights."""
        return bool(self._level_range[0] <= low and high <= self._level_range[1])

    def _stretch_at(self, height: float) -> Floats:
        """For each wedge, the multiple of its depth beyond which nothing at a height is seen."""
        rise = height - self._eye.height
        return _stretch(rise, self._room_above if rise > 0 else self._room_below)

    @cached_property
    def _level_bound(self) -> shapely.Polygon:
        return polygon_of(self._corners, self._eye.point)

    def _bound(self, low: float, high: float) -> shapely.Polygon:
        """The region outside which nothing between two heights is seen."""
        if self._is_level_with(low, high):
            return self._level_bound
        return polygon_of(self._bound_corners(low, high), self._eye.point)

    def _bound_corners(self, low: float, high: float) -> Floats:
        return self._corners * np.maximum(self._stretch_at(low), self._stretch_at(high))[:, None, None]

    @cached_property
    def _level_box(self) -> Box:
        return self._box_round(self._corners)

    def _bound_box(self, low: float, high: float) -> Box:
        if self._is_level_with(low, high):
            return self._level_box
        return self._box_round(self._bound_corners(low, high))

    def _box_round(self, corners: Floats) -> Box:
        (x, y), limit, across, down = self._eye.point, self._limit, corners[..., 0], corners[..., 1]
        return (
            x + max(float(across.min()), -limit),
            y + max(float(down.min()), -limit),
            x + min(float(across.max()), limit),
            y + min(float(down.max()), limit),
        )

    @cached_property
    def _sides(self) -> list[int]:
        """For each level: 1 if the eye is above its floor, -1 if below, and 0 if among its heights."""
        floors, height, cell = self._floors, self._eye.height, self._grid.cell_at(self._eye.point)
        if cell not in self._grid:
            return [0] * len(floors.lows)
        surfaces, has_floor = floors.heights[:, *cell].tolist(), floors.has_floor[:, *cell].tolist()
        ranges = (
            (surface, surface) if is_floor else (low, high)
            for surface, is_floor, low, high in zip(
                surfaces, has_floor, floors.lows, floors.highs, strict=True
            )
        )
        return [(height > high + TOUCH) - (height < low - TOUCH) for low, high in ranges]

    def _holes_in_view(self, number: int) -> Ints:
        """The cells where a level has no floor, less some that are out of view."""
        if number not in self._holes:
            heights = self._floors.lows[number], self._floors.highs[number]
            holes = self._floors.holes_near(number, self._bound_box(*heights))
            if 0 < len(holes) <= _FEW_HOLES:
                rises = self._floors.heights_round(number, holes) - self._eye.height
                stretch = np.maximum(
                    _stretch(rises.max(axis=1, keepdims=True, initial=0), self._room_above),
                    _stretch(rises.min(axis=1, keepdims=True, initial=0), self._room_below),
                )
                centres = self._grid.centres(holes) - self._eye.point
                holes = holes[self._wedges.may_reach(centres, _HOLE_RADIUS, stretch)]
            self._holes[number] = holes
        return self._holes[number]

    def _seen_through(self, number: int, holes: Ints, low: float, high: float, sign: int) -> Ints:
        """For each hole, the first cell and one past the last where two heights can be seen through it.

        `sign` is 1 looking up, and -1 looking down.
        """
        height, eye = self._eye.height, np.array(self._eye.point)
        rims = (self._floors.heights_round(number, holes) - height) * sign
        least, most = sorted(((low - height) * sign, (high - height) * sign))
        scales = np.stack(
            [least / np.maximum(rims.max(axis=1), TOUCH), most / np.maximum(rims.min(axis=1), TOUCH)]
        )
        scales[0, rims.max(axis=1) <= TOUCH] = 1
        scales[1, rims.min(axis=1) <= TOUCH] = _GREATEST_STRETCH
        sides = self._grid.centres(holes) - eye + np.array([-_HOLE_RADIUS, _HOLE_RADIUS])[:, None, None]
        spots = (sides[:, None] * scales.clip(1, _GREATEST_STRETCH)[..., None]).reshape(4, -1, 2) + eye
        corners = self._grid.cells_at(np.stack([spots.min(axis=0), spots.max(axis=0)], axis=1))
        corners += np.array([[-1], [2]])
        return corners

    def _region_on(self, level: str) -> BaseGeometry | None:
        obstacles, grid, eye = self._obstacles, self._grid, self._eye
        cells, is_own = self.candidates(level), level == eye.level
        if not is_own:
            cells = self._floors.by_floor(self._layout.level_numbers[level], cells)
        if not len(cells):
            return None
        heads = obstacles.heads(cells, level)
        low, high = float(heads[:, 2].min()), float(heads[:, 2].max())
        is_level = self._is_level_with(low, high)
        if is_own and is_level:
            is_near = self._may_overlap(self._level_bound, cells)
            cells, heads = cells[is_near], heads[is_near]
        is_clear = np.ones(len(cells), np.bool_)
        if not (is_own and self._only_risers_hide(level, low, high)):
            is_clear = ~obstacles.are_behind_floors(obstacles.position(eye), heads)
        if not is_own:
            is_clear[is_clear] = self.may_see(self._points_of(cells[is_clear], heads[is_clear, 2:])).any(
                axis=1
            )
        if not is_clear.any():
            return None
        walls, ground = self._sheets_before(heads[is_clear], is_level)
        is_clear[is_clear] = ~obstacles.are_hidden_by(ground, obstacles.position(eye), heads[is_clear])
        if is_own and is_level and not len(walls) and (low == high or self._limit == math.inf):
            whole = self._within_limit(self._level_bound, low)
            return (
                whole
                if is_clear.all()
                else _areas_of(whole.difference(region_of_array(grid, cells[~is_clear])))
            )
        parts = [
            self._part_at(height, cells[is_clear & (heads[:, 2] == height)], walls, ground, is_own)
            for height in np.unique(heads[is_clear, 2]).tolist()
        ]
        parts = [part for part in parts if not part.is_empty]
        return parts[0] if len(parts) == 1 else shapely.union_all(parts)

    def _points_of(self, cells: Ints, heights: Floats | float) -> Floats:
        return self._obstacles.at_heights(self._obstacles.candidate_points(cells), heights)

    def _only_risers_hide(self, level: str, low: float, high: float) -> bool:
        """Whether no floor need be tried: a line that enters a level with no holes leaves it by a riser."""
        floors, number, height = self._floors, self._layout.level_numbers[level], self._eye.height
        low, high = min(low, height), max(high, height)
        others = (other for other in range(len(floors.lows)) if other != number)
        return (
            self._sides[number] > 0
            and all(floors.highs[other] <= low or floors.lows[other] >= high for other in others)
            and not len(self._holes_in_view(number))
        )

    def _sheets_before(self, heads: Floats, is_level: bool) -> tuple[Ints, Ints]:
        """What may hide these heads besides the nearest walls: the sheets that cast shadows, and the rest.

        `is_level` says that the nearest walls span all the heights of the heads.
        """
        segments, eye = self._segments, self._eye
        low, high = heads[:, 2].min(initial=eye.height), heads[:, 2].max(initial=eye.height)
        near = segments.near(_box_of(np.concatenate([heads[:, :2], [eye.point]]), 1.0))
        near = near[self._obstacles.stop_view(eye, near, (low, high))]
        if is_level:
            # The sweep has dealt with the walls that span these heights too.
            is_partial = (segments.bottoms[near] > low) | (segments.tops[near] < high)
            is_terrain = segments.is_terrain[near]
            is_left = is_partial | (is_terrain & is_partial[is_terrain].any())
            near = near[is_left | (segments.kinds[near] == SegmentKind.RISER)]
        is_by_cell = (segments.kinds[near] == SegmentKind.RISER) | segments.is_terrain[near]
        return near[~is_by_cell], near[is_by_cell]

    def _part_at(self, height: float, cells: Ints, walls: Ints, ground: Ints, is_own: bool) -> BaseGeometry:
        """What walls leave in view of some cells, whose heads are all at one height."""
        obstacles, grid = self._obstacles, self._grid
        region = self._within_limit(self._bound(height, height), height)
        if not is_own:
            # A floor may hide one part of a cell and a wall the rest. It stays only if one point clears both.
            points = self._points_of(cells, height)
            origin, is_seen = obstacles.position(self._eye), self.may_see(points)
            is_seen[is_seen] = ~obstacles.are_behind_floors(origin, points[is_seen])
            is_seen[is_seen] = ~obstacles.are_hidden_by(np.r_[walls, ground], origin, points[is_seen])
            cells = cells[is_seen.any(axis=1)]
        if not len(cells):
            return shapely.Polygon()
        region = _areas_of(region.intersection(region_of_array(grid, cells)))
        if not len(walls) or region.is_empty:
            return region
        shadows = self._shadows(walls, height)
        shapely.prepare(region)
        shadows = shadows[shapely.intersects(region, shadows)]
        return _areas_of(region.difference(shapely.union_all(shadows))) if len(shadows) else region

    def _may_overlap(self, region: BaseGeometry, cells: Ints) -> Flags:
        """Whether each cell has its centre in a region, or is at most a cell from its outline."""
        first, last = cells.min(axis=0) - 1, cells.max(axis=0) + 1
        outline = self._grid.cells_at(shapely.get_coordinates(shapely.segmentize(region, _OUTLINE_STEP)))
        marks = np.zeros(last - first + 1, np.bool_)
        columns, rows = (outline - first).T
        np.put(marks, np.ravel_multi_index((columns, rows), marks.shape, mode="clip"), True)
        shapely.prepare(region)
        overlaps: Flags = widened(marks)[*(cells - first).T]
        overlaps[~overlaps] = shapely.intersects_xy(region, *self._grid.centres(cells[~overlaps]).T)
        return overlaps

    def _within_limit(self, region: BaseGeometry, height: float) -> BaseGeometry:
        if self._limit == math.inf:
            return region
        radius = math.sqrt(max(self._limit**2 - (height - self._eye.height) ** 2, 0.0))
        return region.intersection(disc(self._eye.point, radius))

    def _shadows(self, walls: Ints, height: float) -> NDArray[np.object_]:
        """The quadrilateral in which each wall hides whatever is at a height."""
        eye, rise = self._eye, height - self._eye.height
        bottoms = self._segments.bottoms[walls] - eye.height - _OVERLAP
        tops = self._segments.tops[walls] - eye.height + _OVERLAP
        # The share of a line at which it enters the wall's heights, and at which it leaves them.
        with np.errstate(divide="ignore", invalid="ignore"):
            enters, leaves = np.sort(np.stack([bottoms, tops]) / rise, axis=0).clip(0, 1)
        a, b = as_complex(self._segments.ends.take(walls, 0)) - complex(*eye.point)
        casts = (enters < leaves) & (abs((a.conj() * b).imag) > TOUCH)
        a, b, enters, leaves = a[casts], b[casts], enters[casts], leaves[casts]
        along = b - a
        distances = abs(a - along * ((a * along.conj()).real / abs(along) ** 2).clip(-1, 0))
        beyond_the_map = math.hypot(*self._grid.extent) / distances
        near, far = 1 / leaves, np.minimum(1 / np.maximum(enters, TOUCH), beyond_the_map)
        a, b = a - along / abs(along) * _OVERLAP, b + along / abs(along) * _OVERLAP
        corners = np.stack([a * near, b * near, b * far, a * far], axis=1)[near < far] + complex(*eye.point)
        return np.asarray(shapely.polygons(np.stack([corners.real, corners.imag], axis=2)))


def _stretch(rise: Floats | float, room: Floats) -> Floats:
    stretch: Floats = (abs(rise) / np.maximum(room, TOUCH)).clip(1, _GREATEST_STRETCH)
    return stretch


def _box_of(points: Floats, margin: float) -> Box:
    xs, ys = points[:, 0], points[:, 1]
    return xs.min() - margin, ys.min() - margin, xs.max() + margin, ys.max() + margin


def _areas_of(region: BaseGeometry) -> BaseGeometry:
    """The region without the lines and slivers that an overlay leaves where two edges coincide."""
    parts = shapely.get_parts(region)
    parts = parts[shapely.area(parts) > _SLIVER]
    return parts[0] if len(parts) == 1 else shapely.MultiPolygon(list(parts))
