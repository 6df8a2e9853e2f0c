"""The whole map as one picture: for `enfilade render`, and for thumbnails."""

import math
from dataclasses import replace
from functools import cache, partial

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter

from app.canvas.layers.map_objects import paint_objects
from app.canvas.layers.networks import NetworkLayer
from app.canvas.layers.token_layer import TokenLayer
from app.canvas.painting.camera import Camera
from app.canvas.painting.drawing import grown
from app.canvas.painting.strip_cache import SMOOTH
from app.canvas.scenery import Scenery, SceneryLayer
from engine.fight.state.situation import Situation
from engine.fight.visibility.knowledge import updated_knowledge
from engine.fight.visibility.view import View
from engine.scenario.model import PLAYERS

_PIXELS_A_CELL = 72
_LONGEST_SIDE = 4096
_MARGIN = 0.25


class MapRenderer:
    """Renders pictures of the map as one viewer sees it."""

    def __init__(self, situation: Situation, for_players: bool = False, shows_guides: bool = False) -> None:
        if for_players:
            state = replace(situation.state, knowledge={PLAYERS: updated_knowledge(situation, PLAYERS)})
            situation = View(Situation(situation.loaded, state), PLAYERS)
        self.situation = situation
        self._scenery, self._tokens = Scenery(situation), TokenLayer(situation)
        self._networks = NetworkLayer(situation, situation.state.devices.values())
        self._scenery_layer = cache(
            partial(SceneryLayer, situation, networks=self._networks, shows_guides=shows_guides)
        )

    def picture(self, size: QSize, camera: Camera) -> QImage:
        situation, image = self.situation, QImage(size, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            self._scenery.paint(painter, self._scenery_layer(camera.scale), camera, QSizeF(size))
            painter.setRenderHints(SMOOTH)
            painter.setTransform(camera.transform)
            self._tokens.paint(painter, camera.box_of(QRectF(image.rect())), situation.tokens, {})
            paint_objects(painter, situation)
            self._networks.paint_devices(painter)
        return image


def encoded(image: QImage, format: str) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    image.save(buffer, format, 80)  # type: ignore[call-overload]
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
