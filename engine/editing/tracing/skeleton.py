"""From the pixels that are set in an image to lines along their middles, or round their edges."""

import numpy as np
import shapely
from scipy import ndimage

from engine.editing.tracing.lines import Line, merged, without_spurs
from engine.editing.tracing.raster import PIXELS_A_CELL, Frame, Pixels

_MARGIN = PIXELS_A_CELL // 2
_LONGEST_SPUR = 0.5
_CLOCKWISE = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))


def without_specks(mask: Pixels, area: float) -> Pixels:
    """Clear each patch that covers less than so many cells."""
    labels, _ = ndimage.label(mask)
    is_large: Pixels = np.bincount(labels.ravel()) >= area * PIXELS_A_CELL**2
    is_large[0] = False
    kept: Pixels = is_large[labels]
    return kept


def centre_lines(mask: Pixels, frame: Frame) -> list[Line]:
    """With a vertex at every pixel. They meet only at their ends."""
    # Mirrored, a line along the picture's edge has its middle there, and one that leaves it reaches the edge.
    padded = _thinned(np.pad(mask, _MARGIN, "symmetric"))
    inner = _MARGIN - 1
    pixels = np.pad(padded[inner:-inner, inner:-inner], 1)
    y, x = np.nonzero(pixels)
    starts, links = np.column_stack([x, y]) - 2, []
    for right, down in ((1, 0), (0, 1), (1, 1), (-1, 1)):
        is_linked = pixels[y + down, x + right]
        if right and down:
            is_linked &= ~pixels[y, x + right] & ~pixels[y + down, x]
        links.append(np.stack([starts[is_linked], np.add(starts[is_linked], (right, down))], axis=1))
    ends = frame.to_map(np.concatenate(links))
    return without_spurs(merged(np.asarray(shapely.linestrings(ends))), _LONGEST_SPUR)


def outlines(mask: Pixels, frame: Frame) -> list[Line]:
    """With a vertex at every pixel. The picture's own edge is left open."""
    upright, level = (np.argwhere(np.diff(mask, axis=axis))[:, None, ::-1] for axis in (1, 0))
    sides = np.add(upright, [(0.5, -0.5), (0.5, 0.5)]), np.add(level, [(-0.5, 0.5), (0.5, 0.5)])
    return merged(np.asarray(shapely.linestrings(frame.to_map(np.concatenate(sides)))))


def _thinned(mask: Pixels) -> Pixels:
    """Peel the shapes down to lines one pixel wide, by Guo and Hall's method."""
    mask = np.pad(mask, 1)
    y, x = np.nonzero(mask)
    while True:
        count = len(y)
        for way in (1, -1):
            around = np.array([mask[y + way * down, x + way * right] for right, down in _CLOCKWISE])
            sides, corners = around[::2], around[1::2]
            next_sides = np.roll(sides, -1, axis=0)
            groups = (~sides & (corners | next_sides)).sum(axis=0)
            neighbours = np.minimum((sides | corners).sum(axis=0), (corners | next_sides).sum(axis=0))
            must_wait = (around[0] | around[1] | ~around[3]) & around[2]
            is_peeled = (groups == 1) & (neighbours >= 2) & (neighbours <= 3) & ~must_wait
            mask[y[is_peeled], x[is_peeled]] = False
            y, x = y[~is_peeled], x[~is_peeled]
        if len(y) == count:
            return mask[1:-1, 1:-1]
