"""What has been seen of a map: its ground, finer than a cell, and the stretches of each wall."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import shapely

from engine.space import masks
from engine.space.grids import Grid
from engine.space.layout import Layout
from engine.space.masks import SIDE, Mask
from engine.space.segments import STOPS_SIGHT, Kind, Segments, shapes_of
from engine.space.units import Cell, Flags, Floats, Ints, Point

SAMPLES = 4
"""Along a cell's width."""

Edge = tuple[Point, Point]
Stretches = tuple[tuple[float, float], ...]
"""Each from and to a share of an edge's length."""

_HAIR = 1e-4
_LEAST_STRETCH = 0.01
_PROBE_SPREAD = 0.55
_OFFSETS = (np.indices((SIDE, SIDE)) + 0.5) / SAMPLES


@dataclass(frozen=True)
class Chart:
    ground: Mask = field(default_factory=dict)
    walls: Mapping[Edge, Stretches] = field(default_factory=dict)

    def plus(self, other: "Chart") -> "Chart":
        """This very chart, if the other adds nothing."""
        ground = masks.united(self.ground, other.ground)
        longer = {
            edge: joined
            for edge, stretches in other.walls.items()
            if (own := self.walls.get(edge, ())) != stretches
            and (joined := _joined(edge, own + stretches)) != own
        }
        if ground is self.ground and not longer:
            return self
        return Chart(ground, {**self.walls, **longer} if longer else self.walls)

    def knows(self, grid: Grid, cells: Ints) -> Flags:
        """Whether more than the rim of each cell has been seen."""
        known = np.zeros(len(cells), np.bool_)
        centres = grid.centres(cells)
        for offset in ((0, 0), *grid.corner_offsets * _PROBE_SPREAD):
            known[~known] = masks.holds(
                self.ground, np.floor((centres[~known] + offset) * SAMPLES).astype(np.intp)
            )
        return known

    def runs(self, points: Sequence[Point]) -> list[list[Point]]:
        """The unbroken parts of a wall that have been seen."""
        runs: list[list[Point]] = []
        for edge in filter(self.walls.__contains__, pairwise(points)):
            for start, end in self.walls[edge]:
                if start or not runs or runs[-1][-1] != edge[0]:
                    runs.append([_along(edge, start)])
                runs[-1].append(_along(edge, end))
        return runs


def chart_of(layout: Layout, segments: Segments, region: shapely.Geometry) -> Chart:
    """What one look at a region shows. Sight ends at a solid cell's side, but the cell itself is seen."""
    if shapely.is_empty(region):
        return Chart()
    rim = shapely.buffer(region, _HAIR, quad_segs=1)
    shapely.prepare(rim)
    near = segments.near(rim.bounds)
    near = near[
        (segments.kinds[near] != Kind.IMPASSABLE) & shapely.intersects(rim, shapes_of(segments.ends[near]))
    ]
    walls: dict[Edge, Stretches] = {}
    faces: list[tuple[Point, Cell]] = []
    for number, start, end in _stretches_in(rim, segments.ends[near]):
        (x, y), (to_x, to_y) = segments.ends[near[number]].tolist()
        if segments.kinds[near[number]] == Kind.SOLID:
            middle, across = np.array([x + to_x, y + to_y]) / 2, np.array([to_y - y, x - to_x]) / 10
            spot = _along(((x, y), (to_x, to_y)), (start + end) / 2)
            faces += [(spot, layout.grid.cell_at(tuple(middle + side))) for side in (across, -across)]
        else:
            edge = ((x, y), (to_x, to_y))
            walls[edge] = _joined(edge, (*walls.get(edge, ()), (start, end)))
    screens = near[STOPS_SIGHT[segments.kinds[near]] & (segments.kinds[near] != Kind.SOLID)]
    bare = _not_behind(segments.ends[screens], faces)
    rock = np.array(sorted({cell for cell in bare if layout.ground(cell).solid}), np.intp).reshape(-1, 2)
    return Chart(masks.united(_ground_in(region), ground_of(layout.grid, rock)), walls)


def ground_of(grid: Grid, cells: Ints) -> Mask:
    """The samples that lie in these cells."""
    span = np.arange(-SAMPLES + 1, SAMPLES)
    centres = grid.centres(cells)[:, None, :]
    near = np.floor(centres * SAMPLES).astype(np.intp) + np.stack(np.meshgrid(span, span), -1).reshape(-1, 2)
    offsets = (near + 0.5) / SAMPLES - centres
    near = near[shapely.intersects_xy(shapely.Polygon(grid.corner_offsets), offsets[..., 0], offsets[..., 1])]
    return masks.mask_of(near)


def _not_behind(walls: Floats, faces: list[tuple[Point, Cell]]) -> list[Cell]:
    """A crate that stands against the far side of a wall is not seen through it."""
    spots = shapely.points(np.array([spot for spot, _ in faces]).reshape(-1, 2))
    covered = set(shapely.STRtree(shapes_of(walls)).query(spots, "dwithin", _LEAST_STRETCH / 5)[0].tolist())
    return [cell for number, (_, cell) in enumerate(faces) if number not in covered]


def _ground_in(region: shapely.Geometry) -> Mask:
    width = SIDE / SAMPLES
    left, top, right, bottom = (math.floor(part / width) for part in shapely.bounds(region))
    keys = np.mgrid[left : right + 1, top : bottom + 1].reshape(2, -1).T
    boxes = shapely.box(*(keys * width).T, *((keys + 1) * width).T)
    shapely.prepare(region)
    are_whole = shapely.covers(region, boxes)
    ground = dict.fromkeys(map(tuple, keys[are_whole].tolist()), masks.FULL)
    are_cut = ~are_whole & shapely.intersects(region, boxes)
    # Much of a view is narrow beams, which cross only a corner of most chunks.
    parts = shapely.bounds(shapely.intersection(np.asarray(boxes)[are_cut], region)).reshape(-1, 2, 2)
    spans = np.nan_to_num((parts - keys[are_cut, None] * width) * SAMPLES).astype(np.intp).tolist()
    for (column, row), ((left, top), (right, bottom)) in zip(keys[are_cut].tolist(), spans, strict=True):
        bits, (xs, ys) = np.zeros((SIDE, SIDE), np.bool_), _OFFSETS[:, left : right + 1, top : bottom + 1]
        bits[left : right + 1, top : bottom + 1] = shapely.contains_xy(
            region, xs + column * width, ys + row * width
        )
        if bits.any():
            ground[column, row] = masks.chunk_of(bits)
    return ground


def _stretches_in(region: shapely.Geometry, ends: Floats) -> list[tuple[int, float, float]]:
    """For each piece of a segment within the region: the segment's number, and where it starts and ends."""
    lines = shapes_of(ends)
    pieces = lines.copy()
    are_cut = ~shapely.covers(region, lines)
    pieces[are_cut] = shapely.intersection(lines[are_cut], region)
    parts, numbers = shapely.get_parts(pieces, return_index=True)
    lengths = shapely.length(parts)
    count = (lengths >= _LEAST_STRETCH) | (~are_cut[numbers] & (lengths > 0))
    parts, numbers = parts[count], numbers[count]
    shares = [
        shapely.line_locate_point(lines[numbers], shapely.get_point(parts, end), normalized=True).round(9)
        for end in (0, -1)
    ]
    return list(
        zip(numbers.tolist(), np.minimum(*shares).tolist(), np.maximum(*shares).tolist(), strict=True)
    )


def _joined(edge: Edge, stretches: Stretches) -> Stretches:
    gap, joined = _LEAST_STRETCH / math.dist(*edge), list[tuple[float, float]]()
    for start, end in sorted(stretches):
        if joined and start <= joined[-1][1] + gap:
            start, end = joined[-1][0], max(joined.pop()[1], end)
        joined.append((start, end))
    return tuple(joined)


def _along(edge: Edge, share: float) -> Point:
    """Rounded, so that it does not depend on where an end that is unseen lies."""
    if share in (0, 1):
        return edge[int(share)]
    (x, y), (to_x, to_y) = edge
    return round(x + (to_x - x) * share, 3), round(y + (to_y - y) * share, 3)
