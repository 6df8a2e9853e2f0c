"""A layer that never changes, painted once for each zoom and kept as tiles."""

import math
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QImage, QPainter

from app.canvas.camera import Camera
from app.canvas.ground import GroundLayer
from app.canvas.walls import WallLayer

SMOOTH = (
    QPainter.RenderHint.Antialiasing
    | QPainter.RenderHint.SmoothPixmapTransform
    | QPainter.RenderHint.TextAntialiasing
)
_TILE = 512
_TILES_KEPT = 96


class Backdrop:
    def __init__(self, layer: GroundLayer | WallLayer, background: QColor) -> None:
        self._layer, self._background = layer, background
        self._tile = lru_cache(_TILES_KEPT)(self._paint_tile)

    def paint(self, painter: QPainter, camera: Camera, size: QSizeF, pixel_ratio: float) -> None:
        """`painter` works in the view's pixels."""
        left, top = round(camera.left * pixel_ratio), round(camera.top * pixel_ratio)
        for row in range(-top // _TILE, math.ceil((size.height() * pixel_ratio - top) / _TILE)):
            for column in range(-left // _TILE, math.ceil((size.width() * pixel_ratio - left) / _TILE)):
                corner = QPointF(left + column * _TILE, top + row * _TILE) / pixel_ratio
                painter.drawImage(corner, self._tile(camera.scale, pixel_ratio, column, row))

    def _paint_tile(self, scale: float, pixel_ratio: float, column: int, row: int) -> QImage:
        # Not a QPixmap, which only the GUI thread may use.
        is_opaque = self._background.alpha() == 255
        kind = QImage.Format.Format_RGB32 if is_opaque else QImage.Format.Format_ARGB32_Premultiplied
        tile = QImage(_TILE, _TILE, kind)
        tile.fill(self._background)
        camera = Camera(scale * pixel_ratio, -column * _TILE, -row * _TILE)
        with QPainter(tile) as painter:
            painter.setRenderHints(SMOOTH)
            painter.setTransform(camera.transform)
            self._layer.paint(painter, camera.box_of(QRectF(tile.rect())), camera.scale)
        tile.setDevicePixelRatio(pixel_ratio)
        return tile
