"""Placing one picture on another by an affine transform, which is a 3 by 3 matrix."""

import math

import numpy as np
from PIL import Image

from engine.space.units import Floats

Stamp = tuple[Image.Image, int, int]
"""A picture that is ready to draw, and the offset of its top left corner."""


def transform_points(points: object, transform: Floats) -> Floats:
    return np.array(points, np.float64).reshape(-1, 2) @ transform[:2, :2].T + transform[:2, 2]


def translation(x: float, y: float) -> Floats:
    return np.array([(1, 0, x), (0, 1, y), (0, 0, 1)], np.float64)


def scaling(x: float, y: float) -> Floats:
    return np.diag([float(x), y, 1])


def rotation(degrees: float) -> Floats:
    cos, sin = (round(part(math.radians(degrees)), 12) for part in (math.cos, math.sin))
    return np.array([(cos, -sin, 0), (sin, cos, 0), (0, 0, 1)], np.float64)


def make_stamp(
    picture: Image.Image,
    transform: Floats,
    tint: tuple[float, ...],
    within: tuple[int, int, int, int],
    is_pixel_art: bool = True,
) -> Stamp | None:
    """Transform and tint a picture, and crop it to a box. An opaque result has no alpha channel."""
    corners = transform_points([(0, 0), (picture.width, 0), (0, picture.height), picture.size], transform)
    low, high = np.floor(corners.min(axis=0) + 0.5), np.ceil(corners.max(axis=0) - 1e-6)
    is_upright = np.count_nonzero(transform[:2, :2]) == 2
    if is_upright:
        # Stretch it to whole pixels, so that no seam shows between tiles.
        span = np.ceil(np.ptp(corners, axis=0) - 1e-6)
        fitted = np.diag([*span / np.maximum(np.ptp(corners, axis=0), 1e-9), 1])
        transform, high = (
            translation(*low) @ fitted @ translation(*-corners.min(axis=0)) @ transform,
            low + span,
        )
    (left, top), (right, bottom) = (
        np.clip(end, within[:2], within[2:]).astype(int).tolist() for end in (low, high)
    )
    if left >= right or top >= bottom or abs(np.linalg.det(transform)) < 1e-12:
        return None
    inverse = np.linalg.inv(transform) @ translation(left, top)
    growth = abs(np.linalg.det(transform))
    is_smooth = not is_upright or growth < 0.99 or (growth > 1.01 and not is_pixel_art)
    resample = Image.Resampling.BILINEAR if is_smooth else Image.Resampling.NEAREST
    result = picture.transform(
        (right - left, bottom - top), Image.Transform.AFFINE, inverse[:2].ravel().tolist(), resample
    )
    if min(tint) < 1:
        result = result.point([round(level * factor) for factor in tint for level in range(256)])
    return result.convert("RGB") if result.getchannel("A").getextrema()[0] == 255 else result, left, top


def paste(canvas: Image.Image, picture: Image.Image, x: int, y: int) -> None:
    if picture.mode == "RGB":
        canvas.paste(picture, (x, y))
    else:
        canvas.alpha_composite(picture, (max(x, 0), max(y, 0)), (max(-x, 0), max(-y, 0)))
