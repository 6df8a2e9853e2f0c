"""A scenario's picture files, decoded once."""

import math
from functools import lru_cache

import numpy as np
from PIL import Image, ImageOps
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath

from app.canvas.painting.drawing import rect_of, saved
from engine.fight.state.loaded_scenario import LoadedScenario
from engine.files.pictures import in_8_bits, open_picture
from engine.scenario.model import PictureSpec
from engine.scenario.problems import BadFile
from engine.space.units import Box, Floats

MOST_PIXELS = 8192**2
_PICTURES_KEPT = 4
"""Several levels may show at once."""
_PORTRAIT = 256
_BAND = 64
_SAMPLED_CELL = 50
_PIXEL_ART = 33
"""A picture with no more pixels to a cell than this is enlarged without blurring."""


def decoded(data: bytes, most_pixels: int = MOST_PIXELS) -> QImage | None:
    """The image, scaled down if it is very large. None if it is damaged."""
    try:
        image = in_8_bits(open_picture(data, ""))
        factor = math.ceil(math.sqrt(image.width * image.height / most_pixels))
        image.thumbnail((max(image.width // factor, 1), max(image.height // factor, 1)))
        ImageOps.exif_transpose(image, in_place=True)
        return _copied(image)
    except (BadFile, OSError, ValueError, SyntaxError):
        return None


def _copied(image: Image.Image) -> QImage:
    """Copy in bands, as a whole copy of a large picture would take hundreds of megabytes."""
    has_alpha = image.has_transparency_data
    kind = QImage.Format.Format_ARGB32_Premultiplied if has_alpha else QImage.Format.Format_RGB32
    copy = QImage(image.width, image.height, kind)
    with QPainter(copy) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
        for top in range(0, image.height, _BAND):
            band = image.crop((0, top, image.width, min(top + _BAND, image.height))).convert("RGBA")
            pixels = band.tobytes()
            painter.drawImage(0, top, QImage(pixels, *band.size, QImage.Format.Format_RGBA8888))
    return copy


@lru_cache(_PICTURES_KEPT)
def pyramid_of(data: bytes) -> list[QImage]:
    """The picture, then each halving of it, so that a far view need not read all of its pixels."""
    levels = [image] if (image := decoded(data)) else []
    while levels and min(levels[-1].width(), levels[-1].height()) > _PORTRAIT:
        half = levels[-1].size() / 2
        levels.append(levels[-1].scaled(half, mode=Qt.TransformationMode.SmoothTransformation))
    return levels


@lru_cache(256)
def portrait_of(data: bytes) -> QImage | None:
    """The middle square of a picture."""
    if (image := decoded(data, (2 * _PORTRAIT) ** 2)) is None:
        return None
    side = min(image.width(), image.height())
    return image.copy((image.width() - side) // 2, (image.height() - side) // 2, side, side)


class MapPicture:
    def __init__(self, spec: PictureSpec, data: bytes) -> None:
        self.spec, self.data = spec, data
        (left, top), (width, height) = spec.origin, spec.size
        self.box = left, top, left + width, top + height
        self._levels = pyramid_of(data)

    def hides(self, box: Box) -> bool:
        """Whether the picture is opaque over all of a box."""
        return not self._levels[0].hasAlphaChannel() and self.covers(box)

    def covers(self, box: Box, margin: float = 0.0) -> bool:
        return rect_of(self.box, margin).contains(rect_of(box))

    def clip(self, painter: QPainter, margin: float = 0.0) -> None:
        painter.setClipRect(rect_of(self.box, margin), Qt.ClipOperation.IntersectClip)

    def clip_out(self, painter: QPainter, box: Box, margin: float = 0.0) -> None:
        """Clip to the part of a box that the picture does not cover."""
        outside, around = QPainterPath(), rect_of(box, 1)
        outside.addRect(around)
        outside.addRect(rect_of(self.box, margin) & around)
        painter.setClipPath(outside, Qt.ClipOperation.IntersectClip)

    def colours_at(self, points: Floats) -> Floats:
        """The three channels of the pixel at each point of the map. Beyond the picture, its edge repeats."""
        image = self._level_for(_SAMPLED_CELL)
        size = np.array([image.width(), image.height()])
        pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4)
        spots = ((points - self.spec.origin) / self.spec.size * size).clip(0, size - 1).astype(np.intp)
        return pixels[spots[..., 1], spots[..., 0], :3].astype(np.float64)

    def paint(self, painter: QPainter, scale: float) -> None:
        with saved(painter):
            if self._levels[0].width() / self.spec.size[0] <= min(_PIXEL_ART, scale / 2):
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
            painter.drawImage(rect_of(self.box), self._level_for(scale))

    def _level_for(self, scale: float) -> QImage:
        width = self.spec.size[0] * scale
        return next((each for each in reversed(self._levels) if each.width() >= width), self._levels[0])


def picture_of(loaded: LoadedScenario) -> MapPicture | None:
    """The map's picture, unless it has none or the file is missing or damaged."""
    spec = loaded.scenario.picture
    return _picture(spec, data) if spec and (data := loaded.pictures.get(spec.file)) else None


@lru_cache(_PICTURES_KEPT)
def _picture(spec: PictureSpec, data: bytes) -> MapPicture | None:
    return MapPicture(spec, data) if pyramid_of(data) else None
