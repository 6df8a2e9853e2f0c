"""The whole map as one picture: for `enfilade render`, and for thumbnails."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

from PySide6.QtCore import QBuffer, QMargins, QMarginsF, QPoint, QPointF, QRect, QRectF, QSize, QSizeF
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter, QPdfWriter

from app.canvas.layers.ground import paint_grid
from app.canvas.layers.map_objects import paint_objects
from app.canvas.layers.networks import NetworkLayer
from app.canvas.layers.token_layer import TokenLayer
from app.canvas.painting.camera import Camera
from app.canvas.painting.drawing import grown
from app.canvas.painting.ink_saver import line_art, margin_for
from app.canvas.painting.picture_cache import picture_of
from app.canvas.painting.picture_features import has_grid
from app.canvas.painting.strip_cache import SMOOTH
from app.canvas.scenery import Scenery, SceneryLayer
from engine.fight.state.situation import Situation
from engine.fight.visibility.knowledge import updated_knowledge
from engine.fight.visibility.view import View
from engine.files.scenarios.raw_scenario import Progress
from engine.scenario.model import PLAYERS
from engine.space.units import Box

_PIXELS_A_CELL = 72
_LONGEST_SIDE = 4096
_MARGIN = 0.25
_EXPORTED_CELL = 100
_LONGEST_EXPORTED_SIDE = 8000
_PATCH = 1024
_DARKER_GRID = QColor(0, 0, 0, 110)


class MapRenderer:
    """Renders pictures of the map as one viewer sees it, at the situation's `shown_level`."""

    def __init__(
        self,
        situation: Situation,
        for_players: bool = False,
        shows_guides: bool = False,
        saves_ink: bool = False,
    ) -> None:
        if for_players:
            situation = players_view(situation)
        self.situation, self._saves_ink = situation, saves_ink
        self._scenery, self._tokens = Scenery(situation), TokenLayer(situation)
        self._networks = NetworkLayer(situation, situation.state.devices.values())
        self._scenery_layer = cache(
            partial(SceneryLayer, situation, networks=self._networks, shows_guides=shows_guides)
        )

    def picture(self, size: QSize, camera: Camera) -> QImage:
        situation, image = (
            self.situation,
            (self._line_art if self._saves_ink else self._background)(size, camera),
        )
        with QPainter(image) as painter:
            painter.setRenderHints(SMOOTH)
            painter.setTransform(camera.transform)
            self._tokens.paint(painter, camera.box_of(QRectF(image.rect())), self._tokens.drawn, {})
            paint_objects(painter, situation)
            self._networks.paint_devices(painter)
        return image

    def _background(self, size: QSize, camera: Camera) -> QImage:
        image = QImage(size, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            self._scenery.paint(painter, self._scenery_layer(camera.scale), camera, QSizeF(size))
        return image

    def _line_art(self, size: QSize, camera: Camera) -> QImage:
        margin = margin_for(camera.scale)
        camera, grid, picture = (
            camera.panned(QPointF(margin, margin)),
            self.situation.grid,
            picture_of(self.situation.loaded.on_level(self.situation.shown_level)),
        )
        wider = self._background(size.grownBy(QMargins() + margin), camera)
        if not (picture and has_grid(picture, self.situation.scenario.grid.shape)):
            # The usual grid is too faint to come through.
            with QPainter(wider) as painter:
                painter.setRenderHints(SMOOTH)
                painter.setTransform(camera.transform)
                paint_grid(painter, grid, camera.box_of(QRectF(wider.rect())), camera.scale, _DARKER_GRID)
        return line_art(wider, camera.scale).copy(QRect(QPoint(margin, margin), size))


def players_view(situation: Situation) -> View:
    """With what they see now, which a fight that has not started has yet to record."""
    state = replace(situation.state, knowledge={PLAYERS: updated_knowledge(situation, PLAYERS)})
    return View(Situation(situation.loaded, state), PLAYERS).showing(situation.shown_level)


def export_scale(box: Box) -> int:
    """The pixels to a cell in an exported picture of this part of a map."""
    return min(_EXPORTED_CELL, int(_LONGEST_EXPORTED_SIDE / max(box[2] - box[0], box[3] - box[1])))


def in_patches(
    box: Box, scale: float, paint: Callable[[QSize, Camera], QImage], progress: Progress
) -> QImage:
    """A large picture of part of a map, painted in patches to save memory and to allow cancelling."""
    left, top = (round(part * scale) for part in box[:2])
    width, height = (max(math.ceil((box[n + 2] - box[n]) * scale - 1e-6), 1) for n in (0, 1))
    image = QImage(width, height, QImage.Format.Format_RGB32)
    corners = [QPoint(x, y) for y in range(0, height, _PATCH) for x in range(0, width, _PATCH)]
    with QPainter(image) as painter:
        for number, corner in enumerate(corners):
            progress(number / len(corners), "Drawing the map")
            size = QRect(corner, QSize(_PATCH, _PATCH)).intersected(image.rect()).size()
            painter.drawImage(corner, paint(size, Camera(scale, -left - corner.x(), -top - corner.y())))
    return image


def encoded(image: QImage, format: str, quality: int = 80) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    image.save(buffer, format, quality)  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def png_of(situation: Situation, for_players: bool) -> bytes:
    return encoded(_whole_map(situation, for_players), "PNG")


def pdf_of(situation: Situation, for_players: bool) -> bytes:
    """A PDF of one page. It holds a picture and no shapes, so nothing hidden can be lifted out of it."""
    image = _whole_map(situation, for_players)
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(situation.scenario.name)
    exact = QPageSize.SizeMatchPolicy.ExactMatch
    writer.setPageSize(QPageSize(QSizeF(image.size()), QPageSize.Unit.Point, "", exact))
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        painter.drawImage(painter.viewport(), image)
    return bytes(buffer.data().data())


def _whole_map(situation: Situation, for_players: bool) -> QImage:
    left, top, right, bottom = grown((0, 0, *situation.grid.extent), _MARGIN)
    scale = min(_PIXELS_A_CELL, _LONGEST_SIDE / max(right - left, bottom - top))
    size = QSize(math.ceil((right - left) * scale - 1e-6), math.ceil((bottom - top) * scale - 1e-6))
    return MapRenderer(situation, for_players, shows_guides=True).picture(
        size, Camera(scale, _MARGIN * scale, _MARGIN * scale)
    )
