"""Darkness, and the lights that push it back."""

from collections.abc import Sequence

import shapely
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter, QRadialGradient

from app.canvas.layers.reach import paint_shade
from app.canvas.painting.drawing import draw_badge, path_of, pen, saved
from app.canvas.painting.picture_cache import picture_of
from app.ui.theme import GOLD, INK, faded
from engine.fight.state.situation import Situation
from engine.fight.visibility.side_sight import darkened_region, lit_region
from engine.fight.visibility.view import View
from engine.space.light import Light

_NIGHT = QColor(6, 10, 32)
_LAMPLIGHT = QColor(255, 176, 84)
_GLOOM = QColor(150, 110, 230)
_DIMNESS = 0.3
_SLIVER = 1e-4
_GLOW = ((0, 0.26), (0.35, 0.1), (1, 0.01))
_TINT = ((0, 0.6), (0.5, 0.4), (1, 0.06))
_TINT_BY_DAY = ((0, 0.25), (0.5, 0.1), (1, 0))
"""The strength of each, by the share of a light's radius."""


def paint_lighting(painter: QPainter, situation: Situation, darkness: float) -> None:
    """Bright, dim and dark keep hard edges, because the rules do."""
    if situation.has_darkness:
        paint_dim_light(painter, situation, lit_region(situation, bright_only=True))
        paint_shade(painter, situation.grid, lit_region(situation), faded(_NIGHT, darkness - _DIMNESS / 2))
    paint_lights(painter, situation)
    if situation.loaded.darkness_sources:
        painter.fillPath(edge := path_of(darkened_region(situation)), faded(_GLOOM, 0.15))
        painter.strokePath(edge, pen(_GLOOM, 0.035, (3, 3)))
    for source in situation.loaded.darkness_sources:
        draw_badge(painter, "weather-night", 0.24, QPointF(*source.point), 0.17, INK, pen(_GLOOM, 0.03))


def paint_dim_light(painter: QPainter, situation: Situation, bright: shapely.Geometry) -> None:
    paint_shade(painter, situation.grid, bright, faded(_NIGHT, _DIMNESS))


def paint_seen_darkness(painter: QPainter, view: View) -> None:
    """Shade what darkvision shows of the darkness on a map that is otherwise lit."""
    if view.brightly_lit is not view.sight:
        parts = shapely.get_parts(shapely.difference(view.sight, view.brightly_lit))
        painter.fillPath(path_of(parts[shapely.area(parts) > _SLIVER]), faded(_NIGHT, 2 * _DIMNESS))


def paint_lights(painter: QPainter, situation: Situation) -> None:
    """A coloured light tints the ground, and in the dark a light glows. A picture's own do neither twice."""
    picture, is_dark = picture_of(situation.loaded), situation.scenario.dark
    is_baked = picture and picture.spec.has_lighting
    baked = {light for light in situation.fixed_lights if is_baked and not light.is_prop}
    with saved(painter):
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
        for light in situation.lights:
            if light.colour and (is_dark or light not in baked):
                _paint_light(painter, situation, light, _TINT if is_dark else _TINT_BY_DAY)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Plus)
        for light in situation.lights:
            if is_dark and light not in baked:
                _paint_light(painter, situation, light, _GLOW)
    if is_dark and not (picture and situation.viewer):
        paint_light_markers(painter, situation)


def _paint_light(
    painter: QPainter, situation: Situation, light: Light, strengths: Sequence[tuple[float, float]]
) -> None:
    gradient = QRadialGradient(QPointF(*light.point), light.radius)
    for share, strength in strengths:
        gradient.setColorAt(share, faded(_hue_of(light, _LAMPLIGHT), strength))
    painter.fillPath(path_of(situation.space.lit_by(light.point, light.radius)), gradient)


def _hue_of(light: Light, default: QColor) -> QColor:
    """The light's colour at full brightness, as its radii say how bright it is."""
    if not light.colour:
        return default
    colour = QColor(light.colour)
    return QColor.fromHsv(colour.hue(), colour.saturation(), 255)


def paint_light_markers(painter: QPainter, situation: Situation) -> None:
    for fixed in (light for light in situation.fixed_lights if not light.is_prop):
        draw_badge(painter, "fire", 0.27, QPointF(*fixed.point), 0.17, _hue_of(fixed, GOLD), pen(INK, 0.04))
