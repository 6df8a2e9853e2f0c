"""What the players have not seen, and what they only remember."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import shapely
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath

from app.canvas.layers.lighting import paint_dim_light, paint_lights, paint_seen_darkness
from app.canvas.layers.reach import paint_shade
from app.canvas.painting.drawing import Shapes, grown, path_of, saved
from app.canvas.painting.picture_cache import picture_of
from app.canvas.painting.picture_features import DEEPEST_WALL_ART, wall_art_of
from engine.fight.visibility.view import View
from engine.space import masks
from engine.space.explored_map import SAMPLES
from engine.space.units import Box

_REMEMBERED = QColor(10, 14, 28, 150)
_BLACK = QColor("black")
_OPACITIES = (255,) * 6 + (190, 110, 40, 0)
"""The fog's, by how many of the nine samples around a point are known."""
_OPACITIES_OVER_A_PICTURE = (255,) * 9 + (0,)
"""It fades sooner there, as no drawn wall covers the end of the fade."""
_OPAQUE_KINDS = ("wall", "door", "curtain")


class FogLayer:
    """Black over what a side has not seen. Sight has a sharp edge, and remembered ground fades out.

    A wall hides half of its own art in a picture, so the fog is cleared from the art of each known wall.
    """

    def __init__(self, view: View) -> None:
        self._view, self._wall_art = view, shapely.STRtree(_wall_art(view))
        self._opacities = _OPACITIES_OVER_A_PICTURE if picture_of(view.loaded) else _OPACITIES
        self._sight = path_of(view.sight)
        self._fog = path_of(shapely.intersection(view.map.fog, shapely.box(0, 0, *view.grid.extent)))

    def paint_memory(self, painter: QPainter) -> None:
        """Shade what is dimly lit, and what is only remembered."""
        view = self._view
        if view.scenario.dark:
            paint_dim_light(painter, view, self._with_wall_art(view.brightly_lit))
        else:
            paint_seen_darkness(painter, view)
        with saved(painter):
            painter.setClipPath(self._sight, Qt.ClipOperation.IntersectClip)
            paint_lights(painter, view)
        paint_shade(painter, view.grid, self._with_wall_art(view.sight), _REMEMBERED)

    def paint(self, painter: QPainter, box: Box) -> None:
        width, height = self._view.grid.extent
        left, top, right, bottom = (round(part * SAMPLES) for part in grown(box, 1))
        # A sample beyond the map, or its edge would show as a hairline.
        left, top = max(left, -1), max(top, -1)
        right, bottom = min(right, round(width * SAMPLES) + 1), min(bottom, round(height * SAMPLES) + 1)
        if right > left and bottom > top:
            area = (left, top, right - left, bottom - top)
            unseen = QPainterPath(self._sight)
            unseen.addRect(QRectF(-3, -3, width + 6, height + 6))
            strips = self._wall_art.geometries[self._wall_art.query(shapely.box(*box))]
            with saved(painter), _sparing(painter, strips) as fog:
                fog.setClipPath(unseen, Qt.ClipOperation.IntersectClip)
                place = QRectF(*(part / SAMPLES for part in area))
                fog.drawImage(place, _shade(self._view.map.ground, self._opacities, *area))
        painter.fillPath(self._fog, _BLACK)

    def _with_wall_art(self, region: shapely.Geometry) -> shapely.Geometry:
        """The region, with the art of the walls that bound it."""
        strips = self._wall_art.geometries[self._wall_art.query(region, "intersects")]
        if not len(strips):
            return region
        near = shapely.buffer(region, DEEPEST_WALL_ART, join_style="mitre", mitre_limit=1.5)
        art = shapely.intersection_all(
            [shapely.union_all(strips), near, shapely.box(0, 0, *self._view.grid.extent)]
        )
        parts = shapely.get_parts(art)
        return shapely.union_all([region, *parts[shapely.area(parts) > 0]])


def _wall_art(view: View) -> list[shapely.Geometry]:
    if not (picture := picture_of(view.loaded)):
        return []
    walls = (wall for wall in view.space.layout.walls if wall.kind in _OPAQUE_KINDS and not wall.drawn)
    return [wall_art_of(picture).strip_along(wall.points) for wall in walls]


@contextmanager
def _sparing(painter: QPainter, regions: Shapes) -> Iterator[QPainter]:
    """Give a painter that leaves these regions alone. A clip would need their union, which is slow."""
    if not len(regions):
        yield painter
        return
    device = painter.device()
    layer = QImage(device.width(), device.height(), QImage.Format.Format_ARGB32_Premultiplied)
    layer.fill(0)
    with QPainter(layer) as inner:
        inner.setRenderHints(painter.renderHints())
        inner.setTransform(painter.deviceTransform())
        yield inner
        inner.setCompositionMode(QPainter.CompositionMode.CompositionMode_Clear)
        inner.setClipping(False)
        for region in regions:
            inner.fillPath(path_of(region), _BLACK)
    layer.setDevicePixelRatio(device.devicePixelRatioF())
    painter.resetTransform()
    painter.drawImage(0, 0, layer)


def _shade(
    ground: masks.Mask, opacities: Sequence[int], left: int, top: int, width: int, height: int
) -> QImage:
    """The fog's mask. It clears only well inside what is known, so that no ground shows beyond a wall."""
    side = masks.SIDE
    columns = range(left // side, (left + width) // side + 1)
    rows = range(top // side, (top + height) // side + 1)
    blank = bytes(len(masks.FULL))
    known = np.block(
        [[masks.bits_of(ground.get((column, row), blank)) for row in rows] for column in columns]
    )
    known = np.pad(known[left % side :, top % side :][:width, :height].T, 1, "edge")
    around = sum(known[y : y + height, x : x + width].astype(np.uint8) for y in range(3) for x in range(3))
    alpha = np.array(opacities, np.uint8)[around]
    return QImage(alpha.tobytes(), width, height, width, QImage.Format.Format_Alpha8).copy()
