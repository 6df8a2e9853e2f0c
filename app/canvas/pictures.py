"""A scenario's picture files, decoded once."""

import math
from functools import lru_cache

from PIL import ImageOps
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from app.canvas.drawing import saved
from engine.files.pictures import opened
from engine.scenario.model import PictureSpec
from engine.scenario.problems import BadFile

_MOST_PIXELS = 8192**2
_PORTRAIT = 256
_PIXEL_ART = 33
"""A picture with no more pixels to a cell than this is enlarged without blurring."""


def decoded(data: bytes, most_pixels: int = _MOST_PIXELS) -> QImage | None:
    """Scaled down if it is very large. None if it is damaged."""
    try:
        image = opened(data, "")
        factor = math.ceil(math.sqrt(image.width * image.height / most_pixels))
        image.thumbnail((max(image.width // factor, 1), max(image.height // factor, 1)))
        upright = ImageOps.exif_transpose(image) if image.getexif() else image
        plain = upright if upright.mode == "RGB" else upright.convert("RGBA")
        kind = QImage.Format.Format_RGB888 if plain.mode == "RGB" else QImage.Format.Format_RGBA8888
        pixels = plain.tobytes()
    except (BadFile, OSError, ValueError, SyntaxError):
        return None
    wanted = QImage.Format.Format_RGB32 if plain.mode == "RGB" else QImage.Format.Format_ARGB32_Premultiplied
    return QImage(pixels, plain.width, plain.height, plain.width * len(plain.mode), kind).convertToFormat(
        wanted
    )


@lru_cache(2)
def pyramid_of(data: bytes) -> list[QImage]:
    """The picture, then each halving of it, so that a far view need not read all of its pixels."""
    levels = [image] if (image := decoded(data)) else []
    while levels and min(levels[-1].width(), levels[-1].height()) > _PORTRAIT:
        levels.append(
            levels[-1].scaled(levels[-1].size() / 2, mode=Qt.TransformationMode.SmoothTransformation)
        )
    return levels


@lru_cache(256)
def portrait_of(data: bytes) -> QImage | None:
    """Its middle square."""
    if (image := decoded(data, (2 * _PORTRAIT) ** 2)) is None:
        return None
    side = min(image.width(), image.height())
    return image.copy((image.width() - side) // 2, (image.height() - side) // 2, side, side)


def paint_picture(painter: QPainter, spec: PictureSpec, data: bytes, scale: float) -> None:
    levels = pyramid_of(data)
    if not levels:
        return
    image = next((each for each in reversed(levels) if each.width() >= spec.size[0] * scale), levels[0])
    with saved(painter):
        if levels[0].width() / spec.size[0] <= min(_PIXEL_ART, scale / 2):
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        painter.drawImage(QRectF(*spec.origin, *spec.size), image)
