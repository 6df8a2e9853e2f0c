"""Whether segments touch, for many pairs at once. Points are complex numbers, for speed."""

import math

import numpy as np
from numpy.typing import NDArray

from engine.space.units import TOUCH, Flags, Floats, Ints

_NO_LENGTH = 1e-100
_NEAR_ORIGIN = 1e-3
_MARGIN = 10 * TOUCH / _NEAR_ORIGIN
_ORIGIN_SPACING = 8 * math.pi
"""Added to the angles from each further origin, so that one sorted array holds them all."""


def as_complex(segments: Floats) -> NDArray[np.complex128]:
    """Segments with shape (n, 2, 2) as a row of starts and a row of ends."""
    return np.ascontiguousarray(segments).view(np.complex128)[..., 0].T


def do_touch(first: Floats, second: Floats) -> Flags:
    """For each pair of segments, whether they cross, or an end of one is within TOUCH of the other."""
    count, ends = len(first), np.empty((2, 2, len(first)), np.complex128)
    ends[:, 0], ends[:, 1] = as_complex(first), as_complex(second)
    along = ends[1] - ends[0]
    length = abs(along)
    is_dot = length < _NO_LENGTH
    # The ends of each segment, turned so that the other one runs from 0 along the x axis.
    turned = ends[:, ::-1] - ends[0]
    turned *= (along.conj() + is_dot) * (1 / (length + is_dot))
    y = turned.imag
    is_astride = (np.minimum(y[0], y[1]) < -TOUCH) & (np.maximum(y[0], y[1]) > TOUCH)
    touch: Flags = is_astride[0] & is_astride[1]
    if len(close := (abs(y) <= TOUCH).ravel().nonzero()[0]):
        end = turned.take(close)
        nearest = np.minimum(np.maximum(end.real, 0), length.take(close, mode="wrap"))
        touch[close[abs(end - nearest) <= TOUCH] % count] = True
    return touch


def touching_by_angle(lines: Floats, origin_of: Ints, segments: Floats) -> tuple[Ints, Ints]:
    """The (line, segment) pairs that touch, for lines that fan out from a few origins.

    Each segment is tested only against the lines that point at it, and `do_touch` settles close calls.
    Lines that start at one point are consecutive, and `origin_of` numbers those points from 0.
    """
    starts, ends = as_complex(lines)
    origins = np.empty((origin_of[-1] + 1, 1), np.complex128)
    origins[origin_of, 0] = starts
    rays = ends - starts
    angles = np.angle(rays) + origin_of * _ORIGIN_SPACING
    order = angles.argsort()
    angles = angles[order]

    a, b = ((end - origins).ravel() for end in as_complex(segments))
    turn, margin = a.conj() * b, _NEAR_ORIGIN * (abs(a - b) + _NEAR_ORIGIN)
    is_edge_on = abs(turn.imag) <= margin
    low = np.angle(np.where(turn.imag < 0, b, a))
    high = low + abs(np.angle(turn))
    # A segment that passes by the origin may touch a line in any direction.
    is_near = is_edge_on & (turn.real <= margin)
    low[is_near], high[is_near] = -math.pi, math.pi
    # Angles start again due west, so a segment that lies across it is looked up on both sides.
    rows = np.arange(len(a)).repeat(1 + ((low < _MARGIN - math.pi) | (high > math.pi - _MARGIN)))
    shifts = rows // len(segments) * _ORIGIN_SPACING
    shifts[1:] -= (rows[1:] == rows[:-1]) * np.copysign(math.tau, high + low)[rows[1:]]
    low, high = low[rows] + shifts, high[rows] + shifts
    first = angles.searchsorted(low - _MARGIN)
    counts = angles.searchsorted(high + _MARGIN) - first
    ranks = np.arange(counts.sum()) + (first - counts.cumsum() + counts).repeat(counts)
    line, segment, angle = order[ranks], (rows % len(segments)).repeat(counts), angles[ranks]

    # The line's length over the segment's distance along it. Seen edge on, it is 0 and settles nothing.
    scale = (a - b).conj() * (~is_edge_on / np.where(is_edge_on, 1, turn.imag))
    depth = (scale[rows].repeat(counts) * rays[line]).imag
    touch = (depth > 1 + _MARGIN) & (angle > low.repeat(counts)) & (angle < high.repeat(counts))
    if len(close := np.flatnonzero(~touch & ((depth > 1 - _MARGIN) | (depth == 0)))):
        touch[close] = do_touch(lines.take(line[close], 0), segments.take(segment[close], 0))
    return line[touch], segment[touch]


def shares_touched(lines: Floats, segments: Floats) -> tuple[Floats, Floats]:
    """Where each line first and last touches its segment, from 0 at its start to 1 at its end.

    The two differ only if the line runs along the segment, or has no length.
    """
    (start, end), ends = as_complex(lines), as_complex(segments)
    ray = end - start
    length = abs(ray)
    is_dot = length < TOUCH
    # The segment's ends, turned so that the line runs along the x axis from 0 to 1.
    a, b = (ends - start) / (ray + is_dot)
    across = a.imag - b.imag
    is_along = is_dot | (abs(across) * length <= 2 * TOUCH)
    first = a.real + (b.real - a.real) * _within_0_to_1(a.imag / np.where(is_along, 1, across))
    first = last = _within_0_to_1(first)
    if is_along.any():
        first = np.where(is_along, np.minimum(a.real, b.real).clip(0, 1) * ~is_dot, first)
        last = np.where(is_along, np.maximum(np.maximum(a.real, b.real), is_dot).clip(0, 1), last)
    return first, last


def _within_0_to_1(values: Floats) -> Floats:
    """Several times as quick as `clip` on a small array."""
    return np.minimum(np.maximum(values, 0), 1)
