"""The preview in the export dialog, on which a crop is dragged."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from app.canvas.gm_key import GmKey
from app.canvas.map_renderer import MapRenderer
from app.canvas.painting.camera import Camera
from app.canvas.painting.drawing import pen, rect_of, stroke
from app.ui.theme import GOLD, INK, TEXT, faded
from engine.space.grids import Grid
from engine.space.units import Box, PlanCell

_MARGIN = 10
_LEAST_DRAG = 5


class ExportPreview(QWidget):
    cropped = Signal(object)
    """Carries the Crop that has been dragged so far."""

    def __init__(self, grid: Grid) -> None:
        super().__init__()
        self._grid, self._whole = grid, (0, 0, *grid.extent)
        self._source: MapRenderer | GmKey | None = None
        self._image = QImage()
        self._box: Box = self._whole
        self._pages: list[Box] = []
        self._pressed: QPointF | None = None
        self._can_crop = False
        self.setAccessibleName("Preview")
        self.setMinimumSize(420, 360)

    def sizeHint(self) -> QSize:
        return QSize(680, 560)

    def show_source(self, source: MapRenderer | GmKey, box: Box, pages: list[Box], can_crop: bool) -> None:
        if source is not self._source:
            self._source, self._image = source, QImage()
        self._box, self._pages, self._can_crop = box, pages, can_crop
        self.setCursor(Qt.CursorShape.CrossCursor if can_crop else Qt.CursorShape.ArrowCursor)
        self.update()

    @property
    def camera(self) -> Camera:
        return Camera.fitting(self._whole, QSizeF(self.size()), _MARGIN)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), INK)
            if isinstance(key := self._source, GmKey):
                self._paint_picture(painter, key.size, key.picture)
            elif isinstance(renderer := self._source, MapRenderer):
                extent = QSizeF(*self._grid.extent)
                self._paint_picture(
                    painter, extent, lambda zoom: renderer.picture((extent * zoom).toSize(), Camera(zoom))
                )
                self._paint_crop_and_pages(painter)

    def _paint_picture(self, painter: QPainter, size: QSizeF, render: Callable[[float], QImage]) -> None:
        box = 0, 0, size.width(), size.height()
        camera = Camera.fitting(box, QSizeF(self.size()), _MARGIN)
        zoom = max(camera.scale * self.devicePixelRatioF(), 1 / min(box[2:]))
        if self._image.size() != (size * zoom).toSize():
            self._image = render(zoom)
        painter.drawImage(camera.transform.mapRect(rect_of(box)), self._image)

    def _paint_crop_and_pages(self, painter: QPainter) -> None:
        on_screen, cut_off, pages, crop = self.camera.transform.mapRect, *(QPainterPath() for _ in range(3))
        crop.addRect(on_screen(rect_of(self._box)))
        cut_off.addRect(QRectF(self.rect()))
        cut_off.addPath(crop)
        painter.fillPath(cut_off, faded(INK, 0.75))
        for page in self._pages:
            pages.addRect(on_screen(rect_of(page)))
        stroke(painter, pages, pen(faded(INK, 0.7), 3), pen(TEXT, 1))
        if self._box != self._whole:
            painter.strokePath(crop, pen(GOLD, 2))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position() if self._can_crop else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None and (event.position() - self._pressed).manhattanLength() >= _LEAST_DRAG:
            ends = self._cell_at(self._pressed), self._cell_at(event.position())
            (left, right), (top, bottom) = map(sorted, zip(*ends, strict=True))
            self.cropped.emit((left, top, right, bottom))

    def _cell_at(self, position: QPointF) -> PlanCell:
        column, row = self._grid.cell_at(self.camera.to_map(position))
        return min(max(column, 0), self._grid.columns - 1), min(max(row, 0), self._grid.rows - 1)
