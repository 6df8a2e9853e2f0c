"""A prop's picture and its shadow. Each is made upright, once for a range of zooms, and turned when drawn."""

import math
from functools import lru_cache

from PIL import Image, ImageFilter
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from app.canvas.painting.picture_cache import decoded
from app.canvas.painting.strip_cache import SMOOTH
from engine.editing.own_props import KEPT_SIDE
from engine.scenario.prop_catalogue import drawing_of

Art = str | bytes
"""The id of a kind in the catalogue, or the bytes of a picture file."""

_LARGEST_CACHED = 320
_SIZES_A_DOUBLING = 3
_SHADOW_SIDE = 64
_SHADOW_MARGIN = 12


def paint_art(painter: QPainter, art: Art, place: QRectF, scale: float) -> None:
    """`scale` is in pixels to a cell."""
    pixels = max(place.width(), place.height()) * scale
    if pixels <= _LARGEST_CACHED:
        steps = math.ceil(math.log2(max(pixels, 4)) * _SIZES_A_DOUBLING)
        painter.drawImage(place, _image(art, round(2 ** (steps / _SIZES_A_DOUBLING))))
    elif isinstance(art, str):
        _renderer(art).render(painter, place)
    else:
        painter.drawImage(place, _picture(art))


def paint_shadow(painter: QPainter, art: Art, place: QRectF, softness: float) -> None:
    """The art's silhouette in black, blurred by `softness` cells."""
    blur = softness * _SHADOW_SIDE / max(place.width(), place.height())
    shadow = _shadow(art, min(math.ceil(blur), _SHADOW_MARGIN // 3))
    across, down = (
        side * _SHADOW_MARGIN / (pixels - 2 * _SHADOW_MARGIN)
        for side, pixels in ((place.width(), shadow.width()), (place.height(), shadow.height()))
    )
    painter.drawImage(place.adjusted(-across, -down, across, down), shadow)


@lru_cache(400)
def can_be_drawn(art: Art) -> bool:
    return drawing_of(art) is not None if isinstance(art, str) else not _picture(art).isNull()


def _renderer(kind: str) -> QSvgRenderer:
    """A new one each time, as exports paint on another thread."""
    return QSvgRenderer(drawing_of(kind) or b"")


@lru_cache(12)
def _picture(data: bytes) -> QImage:
    image = decoded(data, KEPT_SIDE**2)
    return QImage() if image is None else image


@lru_cache(400)
def _image(art: Art, side: int) -> QImage:
    source = _renderer(art) if isinstance(art, str) else _picture(art)
    whole = source.size() if isinstance(source, QImage) else source.defaultSize()
    size = whole.scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSize(1, 1))
    kind = QImage.Format.Format_ARGB32_Premultiplied
    if isinstance(source, QImage):
        return source.scaled(size, mode=Qt.TransformationMode.SmoothTransformation).convertToFormat(kind)
    image = QImage(size, kind)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHints(SMOOTH)
        source.render(painter)
    return image


@lru_cache(400)
def _shadow(art: Art, blur: int) -> QImage:
    image = _image(art, _SHADOW_SIDE).convertToFormat(QImage.Format.Format_RGBA8888)
    shape = Image.frombytes("RGBA", (image.width(), image.height()), bytes(image.constBits()))
    shadow = Image.new("RGBA", (shape.width + 2 * _SHADOW_MARGIN, shape.height + 2 * _SHADOW_MARGIN))
    shadow.paste("black", (_SHADOW_MARGIN, _SHADOW_MARGIN), shape)
    pixels = shadow.filter(ImageFilter.GaussianBlur(blur)).tobytes()
    return QImage(pixels, *shadow.size, QImage.Format.Format_ARGB32_Premultiplied).copy()
