"""The tokens of a view, each painted once for a zoom and then copied."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QImage, QPainter

from app.canvas.backdrop import SMOOTH
from app.canvas.camera import Camera
from app.canvas.drawing import grown, is_within, saved
from app.canvas.tokens import Look, paint_token, place_of, standing
from engine.fight.situation import Situation
from engine.fight.state import Token
from engine.space.units import Point

_PHASES = 4
"""A sprite is made for a place within a quarter of a pixel, so that it sits true in its cell."""
_LARGEST_SPRITE = 240


class TokenLayer:
    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        self._looks: dict[str, Look] = {}
        self._places: dict[str, Point] = {}

    def place_of(self, token: Token) -> Point:
        if token.id not in self._places:
            self._places[token.id] = place_of(self._situation, token)
        return self._places[token.id]

    def paint(
        self,
        painter: QPainter,
        camera: Camera,
        size: QSizeF,
        tokens: Sequence[Token],
        moving: Mapping[str, Point],
    ) -> None:
        """`painter` works in the view's pixels. `moving` overrides where tokens are drawn."""
        box, ratio = camera.box_of(QRectF(QPointF(), size)), painter.device().devicePixelRatioF()
        places = {token.id: self._place_while(token, moving) for token in tokens}
        in_view = (token for token in tokens if is_within(grown(box, token.size), places[token.id]))
        for token in standing(self._situation, in_view):
            if token.id not in self._looks:
                self._looks[token.id] = Look.of(self._situation, token)
            look, place = self._looks[token.id], places[token.id]
            half = math.ceil(look.extent * camera.scale * ratio) + 1
            if 2 * half > _LARGEST_SPRITE or place != self.place_of(token):
                with saved(painter):
                    painter.setRenderHints(SMOOTH)
                    painter.setTransform(camera.transform)
                    paint_token(painter, look, QPointF(*place))
            else:
                spot = camera.to_view(place) * (ratio * _PHASES)
                (x, across), (y, down) = divmod(round(spot.x()), _PHASES), divmod(round(spot.y()), _PHASES)
                sprite = _sprite(look, camera.scale, ratio, half, across, down)
                painter.drawImage(QPointF(x - half, y - half) / ratio, sprite)

    def _place_while(self, token: Token, moving: Mapping[str, Point]) -> Point:
        x, y = moving.get(token.id) or self.place_of(token)
        if token.seat and (carried_to := moving.get(token.seat.carrier)):
            from_x, from_y = self._situation.middle(self._situation.token(token.seat.carrier))
            return x + carried_to[0] - from_x, y + carried_to[1] - from_y
        return x, y


@lru_cache(400)
def _sprite(look: Look, scale: float, ratio: float, half: int, across: int, down: int) -> QImage:
    sprite = QImage(2 * half, 2 * half, QImage.Format.Format_ARGB32_Premultiplied)
    sprite.fill(0)
    with QPainter(sprite) as painter:
        painter.setRenderHints(SMOOTH)
        painter.setTransform(Camera(scale * ratio, half + across / _PHASES, half + down / _PHASES).transform)
        paint_token(painter, look, QPointF())
    sprite.setDevicePixelRatio(ratio)
    return sprite
