"""Walls from a mask: a picture in two tones, that shows either the walls or the floor."""

import numpy as np
from PIL import Image
from scipy import ndimage

from engine.editing.tracing.lines import Line
from engine.editing.tracing.raster import PIXELS_A_CELL, Frame, Pixels
from engine.editing.tracing.skeleton import centre_lines, outlines, without_specks

_THICKEST_STROKE = round(0.7 * PIXELS_A_CELL)
_LEAST_CONTRAST = 4


def mask_lines(picture: Image.Image, frame: Frame, smallest: float) -> list[Line]:
    """The middles of strokes, or else the edges of areas, without patches of less than `smallest` cells."""
    tones = _tones(picture)
    if np.ptp(tones) < _LEAST_CONTRAST:
        return []
    is_light = tones > tones.mean()
    for _ in range(3):
        is_light = tones > (tones[is_light].mean() + tones[~is_light].mean()) / 2
    marks = is_light if is_light.mean() < 0.5 else ~is_light
    if ndimage.grey_opening(marks, _THICKEST_STROKE).sum() > 0.25 * marks.sum():
        return outlines(~without_specks(~without_specks(is_light, smallest), smallest), frame)
    # Shrinking the picture has made fine strokes faint.
    contrast = abs(tones - np.median(tones[~marks]))
    strokes = ndimage.maximum_filter(contrast > 0.3 * np.median(contrast[marks]), 3)
    return centre_lines(without_specks(strokes, smallest), frame)


def _tones(picture: Image.Image) -> Pixels:
    """The opacity, if the mask is drawn on a clear ground, and otherwise the brightness."""
    grey, opacity = np.moveaxis(np.asarray(picture.convert("LA"), np.float32), 2, 0)
    is_opaque = opacity > 127
    is_on_clear = is_opaque.mean() < 0.5 or (not is_opaque.all() and grey[is_opaque].std() < 20)
    tones: Pixels = opacity if is_on_clear else grey
    return tones
