"""Walls of every kind but doors, and the guides to those that a picture shows."""

import math
from collections.abc import Collection
from dataclasses import replace
from functools import cached_property
from itertools import product

import numpy as np
import shapely
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath, QTransform

from app.canvas.painting.drawing import (
    are_within,
    grown,
    path_of,
    pen,
    pieces_of,
    polyline,
    saved,
    segments_in,
    stroke,
)
from app.canvas.painting.picture_cache import picture_of
from app.canvas.painting.raster import BLACKS, Raster, blurred
from app.canvas.painting.sprites import stamp_all
from app.canvas.painting.wall_looks import STRIP_WIDTH, Post, Style, strip_brush, style_of
from app.ui.theme import GOLD, INK, TEXT, faded
from engine.fight.state.loaded_scenario import LoadedScenario
from engine.fight.state.situation import Situation
from engine.space.layout import HEADROOM, Wall
from engine.space.units import Box, Floats, Ints

PICTURE_MARGIN = 0.5
"""A wall this close to the edge of a picture counts as part of it."""

_SMALLEST_CELL_WITH_DETAIL = 14
_WALLS_AT_ONCE = 2
_REACH = 0.7
"""How far from its line a wall, its shadow or its arrows may show."""
_SHADOW_OFFSET = (0.07, 0.1)
_SHADOW_FINENESS = 8
_SHADOW_LEVEL = 135
_ARCH_OPACITY = 0.4
_OVERLAP = 0.03
_SHARP_BEND, _SLIGHT_BEND = math.radians(40), math.radians(12)
_POST_VARIANTS = 3
_ARROW_SPACING = 2
_MOST_ARROWS = 500
_TERRAIN_LINE = QColor(150, 240, 190)
_GUIDE_COLOURS = {
    "wall": TEXT,
    "door": QColor(255, 176, 84),
    "window": QColor(110, 200, 255),
    "curtain": QColor(240, 120, 170),
    "low": QColor(170, 220, 130),
    "barricade": QColor(250, 220, 70),
}


def hidden_doors(situation: Situation) -> frozenset[str]:
    """The doors that look like wall."""
    return frozenset(id for id, door in situation.state.doors.items() if door.secret and door.state != "open")


class WallLayer:
    """Every wall, and the `hidden` doors. Other doors change too often to belong here.

    A picture shows its own walls. Over it, those not marked as drawn get at most a thin line as a guide.
    """

    def __init__(
        self,
        loaded: LoadedScenario,
        shows_guides: bool = False,
        hidden: Collection[str] = (),
    ) -> None:
        self._picture, self._shows_guides = picture_of(loaded), shows_guides
        layout = loaded.geometry.layout
        self._walls = [
            replace(layout.appearance(wall), points=wall.points) if wall.kind == "door" else wall
            for wall in layout.walls
            if wall.kind != "door" or wall.id in hidden
        ]
        self._kinds = np.array([wall.kind for wall in self._walls], np.str_)
        self._is_drawn = np.array([wall.drawn or not self._picture for wall in self._walls], np.bool_)
        self._is_marked = np.array(
            [shows_guides and bool(wall.one_way or wall.terrain) for wall in self._walls], np.bool_
        )
        self._tree = shapely.STRtree([shapely.LineString(wall.points) for wall in self._walls])

    def paint(self, painter: QPainter, box: Box, scale: float) -> None:
        around = grown(box, max(_REACH, 2 / scale))
        near = np.sort(self._tree.query(shapely.box(*around)))
        if self._picture:
            pictured = near[~self._is_drawn[near]]
            for kind in _GUIDE_COLOURS if self._shows_guides else ():
                lines = self._tree.geometries[pictured[self._kinds[pictured] == kind]]
                paint_guide(painter, kind, path_of(shapely.clip_by_rect(lines, *around)), scale)
            with saved(painter):
                self._picture.clip_out(painter, box, PICTURE_MARGIN)
                on_it = shapely.box(*grown(self._picture.box, PICTURE_MARGIN))
                beyond = pictured[~shapely.covers(on_it, self._tree.geometries[pictured])]
                self._paint_walls(painter, beyond, around, scale)
        self._paint_walls(painter, near[self._is_drawn[near]], around, scale)
        for number in near[self._is_marked[near]]:
            paint_wall_marks(painter, self._walls[number])

    @cached_property
    def _styles(self) -> tuple[list[tuple[Style, bool]], Ints]:
        """Each style and whether it is an arch, lowest first, and then each wall's place in that list."""
        keys = [(wall.kind, wall.look, (wall.bottom or 0) >= HEADROOM) for wall in self._walls]
        ordered = sorted(
            set(keys), key=lambda key: (key[2], (style := style_of(*key[:2])).shadow, style.width, key)
        )
        places = {key: place for place, key in enumerate(ordered)}
        styles = [(style_of(kind, look), is_arch) for kind, look, is_arch in ordered]
        return styles, np.array([places[key] for key in keys], np.intp)

    def _paint_walls(self, painter: QPainter, numbers: Ints, box: Box, scale: float) -> None:
        if not len(numbers):
            return
        styles, places = self._styles
        groups = []
        for place in np.unique(places[numbers]).tolist():
            style, is_arch = styles[int(place)]
            groups.append(
                (style, is_arch, segments_in(self._tree.geometries[numbers[places[numbers] == place]], box))
            )
        if scale >= _SMALLEST_CELL_WITH_DETAIL:
            _paint_shadows(painter, [(style, ends) for style, is_arch, ends in groups if not is_arch], box)
        for style, is_arch, ends in groups:
            with saved(painter):
                painter.setOpacity(_ARCH_OPACITY if is_arch else 1)
                if scale < _SMALLEST_CELL_WITH_DETAIL:
                    line = pen(style.colour.lighter(115), max(style.width * 0.6, 1 / scale), flat=True)
                    painter.strokePath(path_of(shapely.linestrings(ends)), line)
                else:
                    paint_strips(painter, style, ends, scale)
                    _paint_posts(painter, style, ends, grown(box, Post.extent - _REACH))


def _paint_shadows(painter: QPainter, groups: list[tuple[Style, Floats]], box: Box) -> None:
    """All in one picture, so that shadows do not darken where they meet."""
    points = np.concatenate([np.empty((0, 2)), *(ends.reshape(-1, 2) for _, ends in groups)])
    if not len(points):
        return
    low, high = (
        np.maximum(points.min(axis=0) - _REACH, box[:2]),
        np.minimum(points.max(axis=0) + _REACH, box[2:]),
    )
    raster = Raster((*low, *high), _SHADOW_FINENESS)
    strokes = [
        (ends + np.multiply(_SHADOW_OFFSET, style.shadow), style.width + 0.1 * style.shadow)
        for style, ends in groups
    ]
    raster.paint(painter, blurred(raster.stroked(strokes, _SHADOW_LEVEL), 1), BLACKS)


def paint_strips(painter: QPainter, style: Style, ends: Floats, scale: float) -> None:
    """The pattern is fixed to the map and not to a segment's ends, so it cannot show how a wall was split."""
    along = ends[:, 1] - ends[:, 0]
    along /= np.hypot(*along.T)[:, None]
    # Turned so that the strip's lit side faces the light.
    along[along @ (_SHADOW_OFFSET[1], -_SHADOW_OFFSET[0]) < 0] *= -1
    starts, stops = np.sort(np.einsum("nek,nk->ne", ends, along)).T
    offsets = ends[:, 0, 1] * along[:, 0] - ends[:, 0, 0] * along[:, 1]
    brush, to_view = strip_brush(style, scale), painter.transform()
    with saved(painter):
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for x, y, offset, start, stop in np.c_[along, offsets, starts - _OVERLAP, stops + _OVERLAP].tolist():
            painter.setTransform(QTransform(x, y, -y, x, -y * offset, x * offset) * to_view)
            painter.fillRect(QRectF(start, -STRIP_WIDTH / 2, stop - start, STRIP_WIDTH), brush)


def _paint_posts(painter: QPainter, style: Style, ends: Floats, box: Box) -> None:
    """One wherever the wall does not simply run on: at its ends, corners and junctions."""
    if not style.post or not len(ends):
        return
    away = (ends[:, ::-1] - ends).reshape(-1, 2) @ (1, 1j)
    spots, numbers, counts = np.unique(
        ends.reshape(-1, 2).round(3) @ (1, 1j), return_inverse=True, return_counts=True
    )
    pulls = np.zeros(len(spots), np.complex128)
    np.add.at(pulls, numbers, away / abs(away))
    is_bent = abs(pulls) > 2 * math.sin((_SLIGHT_BEND if style.is_rough else _SHARP_BEND) / 2)
    posts = [Post(style, variant) for variant in range(_POST_VARIANTS)]
    figures = (
        (
            posts[int(spot.real * 7 + spot.imag * 13) % len(posts) * style.is_rough],
            QPointF(spot.real, spot.imag),
        )
        for spot in spots[((counts != 2) | is_bent) & are_within(np.c_[spots.real, spots.imag], box)].tolist()
    )
    stamp_all(painter, figures)


def paint_guide(painter: QPainter, kind: str, path: QPainterPath, scale: float) -> None:
    width = max(0.025, 1.3 / scale)
    pens = pen(faded(INK, 0.55), width * 2.2), pen(_GUIDE_COLOURS[kind], width)
    for each, piece in product(pens, pieces_of(path, _WALLS_AT_ONCE)):
        painter.strokePath(piece, each)


def paint_wall_marks(painter: QPainter, wall: Wall) -> None:
    """For the GM: a dotted line along a terrain wall, and arrows the way that a one-way wall is passed."""
    if wall.terrain:
        stroke(
            painter, polyline(wall.points), pen(faded(INK, 0.8), 0.12), pen(_TERRAIN_LINE, 0.07, (0.1, 2.2))
        )
    line = shapely.LineString(wall.points)
    count = min(math.ceil(line.length / _ARROW_SPACING), _MOST_ARROWS) if wall.one_way else 0
    for number in range(count):
        before, after = (
            line.interpolate((number + share) / count, normalized=True) for share in (0.24, 0.26)
        )
        with saved(painter):
            painter.translate(before.x, before.y)
            painter.rotate(-QLineF(before.x, before.y, after.x, after.y).angle())
            arrow = polyline([(-0.13, 0.16), (0, 0.32), (0.13, 0.16), (0, 0.32), (0, -0.3)])
            stroke(painter, arrow, pen(INK, 0.11), pen(GOLD, 0.055))
