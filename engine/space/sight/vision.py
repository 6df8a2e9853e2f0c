"""The exact region visible from a point, for fog and light.

Walls are split where they cross, once. Seen from the eye, their ends then cut the circle into wedges, each
with one nearest wall. Near walls are swept first, and farther ones are fetched only for the wedges that
are still open, so the cost depends on the size of the view and not of the map.
"""

import math
from collections.abc import Callable
from typing import NamedTuple, cast

import numpy as np
import shapely

from engine.space.segments import Segments, shapes_of
from engine.space.units import TOUCH, Flags, Floats, Ints, Point

_THINNEST_WEDGE = 1e-8
"""In radians. Thinner wedges are the cracks that rounding leaves between walls that touch."""
_SAME_VERTEX = 1e-9
_SAME_DEPTH = 1 - 1e-9
_FIRST_RADIUS = 15.0
_WIDENING = 3.0
_FEW_PIECES = 200
"""Up to this many, one sweep out to the limit is quicker than widening."""


class Wedges(NamedTuple):
    """A view as a fan, in order of angle: each wedge's wall, and the angle and depth of its two sides.

    All coordinates, in and out, are relative to the eye.
    """

    walls: Floats
    pieces: Ints
    """The number of each wall among its `Occluders`."""
    start: Floats
    end: Floats
    start_depth: Floats
    end_depth: Floats

    def corners(self) -> Floats:
        """The two far corners of each wedge, with shape (wedges, 2, 2)."""
        corners = np.empty((len(self.start), 2, 2))
        corners[:, 0, 0] = self.start_depth * np.cos(self.start)
        corners[:, 0, 1] = self.start_depth * np.sin(self.start)
        corners[:, 1, 0] = self.end_depth * np.cos(self.end)
        corners[:, 1, 1] = self.end_depth * np.sin(self.end)
        return corners

    def at(self, x: Floats, y: Floats) -> Ints:
        """The wedge in whose direction each point lies."""
        angles = np.arctan2(y, x)
        angles[angles < self.start[0]] += math.tau
        return self.start.searchsorted(angles, "right") - 1

    def may_reach(self, centres: Floats, radius: float, stretch: Floats) -> Flags:
        """False for a disc that is surely beyond the wedges, with their depths times `stretch`."""
        spans = np.hypot(centres[:, :1], centres[:, 1:])
        spreads = spread_of(spans, radius)
        turns = np.arctan2(centres[:, 1:], centres[:, :1]) - (self.start + self.end) / 2
        is_ahead = abs((turns + math.pi) % math.tau - math.pi) <= spreads + (self.end - self.start) / 2
        depths = np.maximum(self.start_depth, self.end_depth) * stretch
        return np.asarray((is_ahead & (depths >= spans - radius)).any(axis=1))

    def contain(self, x: Floats, y: Floats) -> Flags:
        from_x, from_y, to_x, to_y = self.walls.T.take(self.at(x, y), axis=1)
        inside: Flags = (from_x - x) * (to_y - y) > (from_y - y) * (to_x - x)
        return inside


def spread_of(distances: Floats, radius: float) -> Floats:
    """The angle from the centre to the edge of a disc at each distance."""
    return np.where(distances > radius, np.arcsin(radius / np.maximum(distances, radius)), math.pi)


class Occluders:
    """The `chosen` segments and the map's border, split so that no two pieces cross."""

    def __init__(self, segments: Segments, chosen: Flags, extent: Point) -> None:
        width, height = extent
        corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], dtype=np.float64)
        border = np.stack([corners, np.roll(corners, -1, axis=0)], axis=1)
        has_length = (segments.ends[:, 0] != segments.ends[:, 1]).any(axis=1)
        numbers = np.flatnonzero(chosen & has_length)
        pieces, parents = _split_at_crossings(segments.ends[numbers], border)
        self._pieces = np.concatenate([pieces, border]).reshape(-1, 4)
        self._border = np.arange(len(pieces), len(self._pieces))
        self._segment_of: Ints = numbers[parents]
        self._bottoms = np.r_[segments.bottoms[self._segment_of], [-math.inf] * len(border)]
        self._tops = np.r_[segments.tops[self._segment_of], [math.inf] * len(border)]
        is_terrain = np.r_[segments.is_terrain[self._segment_of], [False] * len(border)]
        self._is_terrain = is_terrain if is_terrain.any() else None
        self._terrain_heights = np.unique(np.c_[self._bottoms, self._tops][is_terrain], axis=0)
        self._tree = shapely.STRtree(shapes_of(pieces))

    def view_from(self, eye: Point, limit: float, opaque: Callable[[Ints], Flags]) -> Wedges:
        """`opaque` says which of some segments stop sight now. Those beyond `limit` may be ignored."""
        shift = np.array([*eye, *eye])
        radius = limit if len(self._pieces) <= _FEW_PIECES and limit < math.inf else min(_FIRST_RADIUS, limit)
        near = self._fetch(eye, np.array([-radius, -radius, radius, radius]), opaque)
        pieces = np.concatenate([self._border, near])
        walls = _anticlockwise(self._pieces.take(pieces, axis=0) - shift)
        wedges = _sweep(walls, pieces, self._is_terrain)
        while radius < limit:
            still_open = (np.maximum(wedges.start_depth, wedges.end_depth) > radius).nonzero()[0]
            if not len(still_open):
                break
            radius = min(radius * _WIDENING, limit)
            corners = wedges.corners()[still_open].reshape(-1, 2)
            low, high = corners.min(axis=0, initial=0), corners.max(axis=0, initial=0)
            farther = self._fetch(eye, np.concatenate([low, high]).clip(-radius, radius), opaque)
            more = _anticlockwise(self._pieces.take(farther, axis=0) - shift)
            if len(useful := _overlap(more, wedges, still_open).nonzero()[0]):
                # The first terrain wall in a wedge is not its nearest, but must still be counted.
                if self._is_terrain is None:
                    walls, pieces = wedges.walls, wedges.pieces
                walls = np.concatenate([walls, more.take(useful, axis=0)])
                pieces = np.concatenate([pieces, farther[useful]])
                wedges = _sweep(walls, pieces, self._is_terrain)
        return wedges

    def heights_of(self, wedges: Wedges, height: float) -> tuple[Floats, Floats]:
        """The bottom and top between which each wedge's wall is sure to block, for an eye at a height."""
        bottoms, tops = self._bottoms[wedges.pieces], self._tops[wedges.pieces]
        if self._is_terrain is not None:
            # A terrain wall blocks only the lines that met a nearer one, which may be any of them.
            lows, highs = self._terrain_heights.T
            spans, is_terrain = (
                (lows <= height + TOUCH) & (highs >= height - TOUCH),
                self._is_terrain[wedges.pieces],
            )
            bottoms[is_terrain] = lows[spans].max(initial=-math.inf)
            tops[is_terrain] = highs[spans].min(initial=math.inf)
        return bottoms, tops

    def _fetch(self, eye: Point, box: Floats, opaque: Callable[[Ints], Flags]) -> Ints:
        """The opaque pieces near a box, which is relative to the eye."""
        # The tree compares bounding boxes only, and a diagonal is the cheapest shape that has this one.
        found: Ints = self._tree.query(shapely.linestrings(box.reshape(2, 2) + eye))
        return found[opaque(self._segment_of[found])]


def _split_at_crossings(ends: Floats, border: Floats) -> tuple[Floats, Ints]:
    """The pieces of these segments between crossings, and the segment that each came from."""
    cutters = np.concatenate([ends, border])
    shapes = shapes_of(cutters)
    cut, cutter = shapely.STRtree(shapes).query(shapes[: len(ends)], predicate="crosses")
    along, across = ends[cut, 1] - ends[cut, 0], cutters[cutter, 1] - cutters[cutter, 0]
    apart = cutters[cutter, 0] - ends[cut, 0]
    with np.errstate(divide="ignore", invalid="ignore"):
        shares = (apart[:, 0] * across[:, 1] - apart[:, 1] * across[:, 0]) / (
            along[:, 0] * across[:, 1] - along[:, 1] * across[:, 0]
        )
    inside = (shares > 0) & (shares < 1)
    everyone = np.arange(len(ends))
    parents = np.concatenate([everyone, cut[inside], everyone])
    shares = np.concatenate([np.zeros(len(ends)), shares[inside], np.ones(len(ends))])
    order = np.lexsort((shares, parents))
    parents, shares = parents[order], shares[order, None]
    points = ends[parents, 0] * (1 - shares) + ends[parents, 1] * shares
    joined = np.flatnonzero(parents[:-1] == parents[1:])
    return np.stack([points[joined], points[joined + 1]], axis=1), parents[joined]


def _anticlockwise(walls: Floats) -> Floats:
    """Rows of (x, y, x, y) relative to the eye, each turned to run towards higher angles."""
    backwards = walls[:, 0] * walls[:, 3] < walls[:, 1] * walls[:, 2]
    # As complex numbers a wall is just two values, which numpy swaps several times faster than four.
    ends = walls.view(np.complex128)
    turned: Floats = np.where(backwards[:, None], ends[:, ::-1], ends).view(np.float64)
    return turned


def _angles(walls: Floats) -> Floats:
    """The angle of each wall's start, then of its end, interleaved."""
    points = walls.reshape(-1, 2)
    return np.arctan2(points[:, 1], points[:, 0])


def _sweep(walls: Floats, pieces: Ints, is_terrain: Flags | None) -> Wedges:
    """Find the nearest wall in every direction, not counting the first terrain wall.

    The walls run anticlockwise and surround the eye. `is_terrain` is indexed by the numbers in `pieces`.
    """
    angles = _angles(walls)
    order = angles.argsort()
    ordered = angles[order]
    following = np.concatenate([ordered[1:], ordered[:1] + math.tau])
    opens_wedge = following - ordered > _THINNEST_WEDGE
    start, end = ordered[opens_wedge], following[opens_wedge]
    count = len(start)
    wedge_after = np.empty(len(angles), dtype=np.intp)
    wedge_after[order] = opens_wedge.cumsum() - opens_wedge
    first = wedge_after[0::2]
    spans = (wedge_after[1::2] - first) % count

    wall = np.arange(len(walls)).repeat(spans)
    wedge = np.arange(len(wall)) + (first - spans.cumsum() + spans).repeat(spans)
    wedge[wedge >= count] -= count
    middle = (start + end) / 2
    # The inverse of the depth along a ray (cos, sin) is linear in it, with these coefficients.
    event = walls[:, 0] * walls[:, 3] - walls[:, 1] * walls[:, 2]
    event[spans == 0] = 1.0
    by_cos, by_sin = (walls[:, 3] - walls[:, 1]) / event, (walls[:, 0] - walls[:, 2]) / event
    nearness = by_cos[wall] * np.cos(middle)[wedge] + by_sin[wall] * np.sin(middle)[wedge]
    if is_terrain is not None:
        terrain, closest = is_terrain[pieces][wall].nonzero()[0], np.zeros(count)
        np.maximum.at(closest, wedge[terrain], nearness[terrain])
        nearness[terrain[nearness[terrain] >= closest[wedge[terrain]] * _SAME_DEPTH]] = -1
    greatest = np.full(count, -np.inf)
    np.maximum.at(greatest, wedge, nearness)
    is_nearest = nearness == greatest[wedge]
    nearest = np.empty(count, dtype=np.intp)
    nearest[wedge[is_nearest]] = wall[is_nearest]

    changes = np.ones(count + 1, dtype=bool)
    changes[1:-1] = nearest[1:] != nearest[:-1]
    nearest, start, end = nearest[changes[:-1]], start[changes[:-1]], end[changes[1:]]
    by_cos, by_sin = by_cos[nearest], by_sin[nearest]
    start_depth = 1 / (by_cos * np.cos(start) + by_sin * np.sin(start))
    end_depth = 1 / (by_cos * np.cos(end) + by_sin * np.sin(end))
    return Wedges(walls.take(nearest, axis=0), pieces[nearest], start, end, start_depth, end_depth)


def _overlap(walls: Floats, wedges: Wedges, chosen: Ints) -> Flags:
    """Whether each wall reaches into any of the chosen wedges."""
    angles = _angles(walls)
    # The wedges cover one turn from the first one's start, so the last may end beyond pi.
    angles[angles < wedges.start[0]] += math.tau
    first, last = angles[0::2], angles[1::2]
    ended_before = wedges.end[chosen].searchsorted(first)
    begun_by = wedges.start[chosen].searchsorted(last, side="right")
    overlaps: Flags = begun_by + len(chosen) * (last < first) > ended_before
    return overlaps


def polygon_of(corners: Floats, eye: Point) -> shapely.Polygon:
    """The outline through the corners of some wedges."""
    points = corners.reshape(-1, 2)
    strides = np.abs(points - np.concatenate([points[-1:], points[:-1]]))
    outline = points.compress(strides[:, 0] + strides[:, 1] > _SAME_VERTEX, axis=0) + eye
    polygon = cast(shapely.Polygon, shapely.polygons(outline))
    if polygon.is_valid:
        return polygon
    # With a wall very close to the eye, rounding can pinch the outline.
    parts = shapely.get_parts(shapely.make_valid(polygon, method="structure", keep_collapsed=False))
    largest: shapely.Polygon = max(parts, key=shapely.area, default=shapely.Polygon())
    return largest
