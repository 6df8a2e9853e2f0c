"""The floor round a clicked point: the connected part of the picture that has about its colour."""

import numpy as np
from PIL import Image, ImageFilter
from scipy import ndimage

from engine.editing.tracing.raster import PIXELS_A_CELL, Frame, Pixels, on_black
from engine.editing.tracing.skeleton import without_specks
from engine.space.units import Point

_TOLERANCES = np.geomspace(3, 36, 15)
_SMALLEST_ISLAND = 0.8
_NARROWEST = 3
"""In pixels. A leak through a narrower crack is not followed."""


def smooth_colours(picture: Image.Image) -> Pixels:
    """Without grid lines and grit. Brightness counts for less than hue, as lamps and shadows change it."""
    median = on_black(picture).filter(ImageFilter.MedianFilter(3))
    colours = np.asarray(median.convert("YCbCr")) * np.array([0.28, 0.9, 0.9], np.float32)
    smooth: Pixels = ndimage.gaussian_filter(colours, (1, 1, 0))
    return smooth


class Region:
    def __init__(self, colours: Pixels, frame: Frame, point: Point) -> None:
        x, y = np.rint(frame.to_pixels(np.array(point))).astype(int)
        reach = PIXELS_A_CELL // 3
        self._patch = np.s_[max(y - reach, 0) : y + reach + 1, max(x - reach, 0) : x + reach + 1]
        unlike = np.linalg.norm(colours - np.median(colours[self._patch], axis=(0, 1)), axis=2)
        slope = np.sqrt(sum((each**2).sum(axis=2) for each in np.gradient(colours, axis=(0, 1))))
        # A slow change of colour, as lamplight gives, is less of a barrier than a sudden one.
        self._barrier = np.maximum(0.5 * unlike, 2.5 * slope)
        areas, is_open = np.array([_extent(self._flooded(each)) for each in _TOLERANCES]).T
        # At a real edge, the region stops growing for a while as the tolerance rises.
        growth = (areas[2:] + 1) / (areas[:-2] + 1) + 0.02 * np.arange(len(areas) - 2)
        doubt = growth + 100 * (areas[1:-1] < 2) + 10 * is_open[1:-1]
        self._tolerance = _TOLERANCES[1 + doubt.argmin()]

    def mask(self, looseness: float) -> Pixels:
        """A looseness of 1 stops at the clearest edge."""
        mask = ndimage.maximum_filter(self._flooded(self._tolerance * looseness), _NARROWEST + 4)
        return ~without_specks(~mask, _SMALLEST_ISLAND)

    def _flooded(self, tolerance: float) -> Pixels:
        """The region, shrunk by half the narrowest passage."""
        is_floor = ~without_specks(self._barrier > tolerance, 0.1)
        labels, _ = ndimage.label(ndimage.minimum_filter(is_floor, _NARROWEST))
        counts = np.bincount(labels[self._patch].ravel())
        counts[0] = 0
        flooded: Pixels = labels == (counts.argmax() or -1)
        return flooded


def _extent(mask: Pixels) -> tuple[float, bool]:
    """Its area in cells, and whether it reaches so much of the picture's edge that it has likely leaked."""
    edge = np.concatenate([mask[0], mask[-1], mask[:, 0], mask[:, -1]])
    return mask.sum() / PIXELS_A_CELL**2, edge.mean() > 0.2
