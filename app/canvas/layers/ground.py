"""The ground: its texture, floors, terrain, heights and grid lines."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np
import shapely
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from app.canvas.layers.props_and_labels import PropLayer, paint_label
from app.canvas.layers.terrain_objects import TERRAIN_OBJECTS
from app.canvas.painting.drawing import (
    SHADOW,
    grown,
    is_within,
    lines_of,
    path_of,
    pen,
    rect_of,
    rounded,
    saved,
)
from app.canvas.painting.picture_cache import MapPicture, picture_of
from app.canvas.painting.picture_features import has_grid
from app.canvas.painting.textures import mottling, texture
from engine.fight.state.situation import LoadedScenario
from engine.scenario.model import FloorSpec, TerrainSpec
from engine.space.grids import Grid
from engine.space.layout import Layout
from engine.space.segments import region_of
from engine.space.units import Box, Cell

_DEFAULT_LOOKS = {
    "difficult": "rubble",
    "solid": "rock",
    "impassable": "chasm",
    "hole": "chasm",
    "obscured": "smoke",
}
_SOFT_EDGED = {"dirt", "grass", "sand", "snow", "mud", "rubble", "brush", "water", "smoke"}
_SUNKEN = {"water": QColor(24, 26, 22, 150), "chasm": QColor(52, 44, 38)}
_SMALLEST_CELL_WITH_LINES = 9
_GRID = QColor(8, 10, 14, 66)
_GUIDE_OPACITY = 0.3


class GroundLayer:
    """Over a picture it paints only what is marked as drawn, and a faint guide to the rest if asked."""

    def __init__(
        self,
        loaded: LoadedScenario,
        is_known: Callable[[Cell], bool] = lambda cell: True,
        shows_guides: bool = False,
    ) -> None:
        """Terrain spills a little beyond its cells, so clipping alone would not keep it secret."""
        scenario, layout = loaded.scenario, loaded.geometry.layout
        self._grid, self._base, self._picture = layout.grid, scenario.ground, picture_of(loaded)
        self._props, self._labels = PropLayer(scenario.props, loaded.pictures), scenario.labels
        self._terrain = _Terrain(layout, scenario.floors, scenario.terrain, is_known)
        self._shows_guides = shows_guides
        if self._picture:
            floors = [floor for floor in scenario.floors if floor.drawn]
            self._drawn = _Terrain(
                layout, floors, [each for each in scenario.terrain if each.drawn], is_known
            )
            self._has_own_grid = has_grid(self._picture, scenario.grid.shape)

    def paint(self, painter: QPainter, box: Box, scale: float) -> None:
        picture, whole = self._picture, rect_of((0, 0, *self._grid.extent))
        with saved(painter):
            painter.setClipRect(whole, Qt.ClipOperation.IntersectClip)
            if not (picture and picture.hides(box)):
                painter.fillRect(whole, texture(self._base, scale))
            if not (picture and (picture.covers(box) or picture.covers((0, 0, *self._grid.extent)))):
                with saved(painter):
                    if picture:
                        picture.clip_out(painter, box)
                    self._terrain.paint_flat(painter, box, scale)
                    painter.fillRect(whole, mottling())
                    self._terrain.paint_heights(painter, box)
                    paint_grid(painter, self._grid, box, scale)
                    self._terrain.paint_upright(painter, box, scale)
            if picture:
                self._paint_picture(painter, picture, box, scale)
            self._props.paint(painter, box, scale)
            for label in self._labels:
                if is_within(grown(box, label.size * len(label.text)), label.point):
                    paint_label(painter, label)

    def _paint_picture(self, painter: QPainter, picture: MapPicture, box: Box, scale: float) -> None:
        picture.paint(painter, scale)
        with saved(painter):
            picture.clip(painter)
            if self._shows_guides:
                self._terrain.paint_heights(painter, box)
                painter.setOpacity(_GUIDE_OPACITY)
                self._terrain.paint_flat(painter, box, scale)
                self._terrain.paint_upright(painter, box, scale)
                painter.setOpacity(1)
            self._drawn.paint_flat(painter, box, scale)
            self._drawn.paint_heights(painter, box)
            with saved(painter):
                if self._has_own_grid:
                    # What is drawn hides the picture's grid, so ours carries on over it.
                    painter.setClipPath(self._drawn.flat_area(box), Qt.ClipOperation.IntersectClip)
                paint_grid(painter, self._grid, box, scale)
            self._drawn.paint_upright(painter, box, scale)


def paint_grid(painter: QPainter, grid: Grid, box: Box, scale: float, colour: QColor = _GRID) -> None:
    if scale >= _SMALLEST_CELL_WITH_LINES:
        painter.setPen(pen(colour, max(1 / scale, 0.016), flat=True))
        painter.drawLines(lines_of(grid.lines_near(box)))


class _Terrain:
    """Some floors and patches of terrain, ready to paint."""

    def __init__(
        self,
        layout: Layout,
        floors: Sequence[FloorSpec],
        patches: Sequence[TerrainSpec],
        is_known: Callable[[Cell], bool],
    ) -> None:
        self._grid = grid = layout.grid
        self._patches: list[tuple[str, shapely.Geometry]] = [
            (floor.look, shapely.make_valid(shapely.Polygon(floor.points))) for floor in floors
        ]
        self._objects: dict[Cell, str] = {}
        solid: dict[str, list[Cell]] = defaultdict(list)
        heights: dict[Cell, float] = {}
        for patch in patches:
            cells = list(filter(is_known, patch.cells))
            look = patch.look or _DEFAULT_LOOKS.get(patch.kind) or ("mud" if (patch.cost or 1) > 1 else None)
            if patch.elevation:
                heights |= {cell: height for cell in cells if (height := layout.ground(cell).elevation)}
            if look in TERRAIN_OBJECTS:
                self._objects.update(dict.fromkeys(cells, look))
            elif look and patch.kind == "solid":
                solid[look] += cells
            elif look and cells:
                region = region_of(grid, cells)
                self._patches.append((look, rounded(region) if look in _SOFT_EDGED else region))
        self._blocks = [(look, region_of(grid, cells)) for look, cells in solid.items()]
        self._terraces = [
            (level, region_of(grid, (cell for cell, height in heights.items() if height / level >= 1)))
            for level in sorted(set(heights.values()))
        ]
        self._object_cells = list(self._objects)
        self._object_centres = grid.centres(np.array(self._object_cells, np.intp).reshape(-1, 2))

    def flat_area(self, box: Box) -> QPainterPath:
        regions = [shapely.intersection(region, shapely.box(*grown(box, 1))) for _, region in self._patches]
        return path_of(shapely.union_all(regions))

    def paint_flat(self, painter: QPainter, box: Box, scale: float) -> None:
        for look, region in self._patches:
            _paint_patch(painter, look, _visible(region, box), scale)

    def paint_heights(self, painter: QPainter, box: Box) -> None:
        for height, region in self._terraces:
            _paint_terrace(painter, _visible(region, box), height)

    def paint_upright(self, painter: QPainter, box: Box, scale: float) -> None:
        for look, region in self._blocks:
            _paint_block(painter, look, _visible(region, box), scale)
        around, centres = grown(box, 2), self._object_centres
        for number in np.flatnonzero(((centres >= around[:2]) & (centres <= around[2:])).all(axis=1)):
            cell = self._object_cells[number]
            TERRAIN_OBJECTS[self._objects[cell]](painter, cell, self._grid.centre(cell), scale)


def _visible(region: shapely.Geometry, box: Box) -> QPainterPath:
    return path_of(shapely.clip_by_rect(region, *grown(box, 1)))


def _paint_patch(painter: QPainter, look: str, path: QPainterPath, scale: float) -> None:
    if path.isEmpty():
        return
    brush = texture(look, scale)
    if look in _SUNKEN:
        painter.strokePath(path, pen(_SUNKEN[look], 0.12))
    elif look in _SOFT_EDGED:
        with saved(painter):
            painter.setOpacity(0.3 * painter.opacity())
            for width in (0.26, 0.17, 0.08):
                painter.strokePath(path, pen(brush, width))
    painter.fillPath(path, brush)


def _paint_terrace(painter: QPainter, path: QPainterPath, height: float) -> None:
    outside = QPainterPath(path)
    outside.addRect(path.boundingRect().adjusted(-1, -1, 1, 1))
    with saved(painter):
        painter.setClipPath(outside if height > 0 else path, Qt.ClipOperation.IntersectClip)
        for width in (0.5, 0.3, 0.14):
            painter.strokePath(path.translated(0.03, 0.05), pen(QColor(0, 0, 0, 48), width))
    painter.fillPath(path, QColor(255, 244, 220, 30) if height > 0 else QColor(0, 0, 10, 50))
    painter.strokePath(path, pen(QColor(240, 228, 200, 150), 0.04))


def _paint_block(painter: QPainter, look: str, path: QPainterPath, scale: float) -> None:
    for offset in (0.16, 0.08):
        painter.fillPath(path.translated(offset * 0.7, offset), SHADOW)
    painter.fillPath(path, texture(look, scale))
    with saved(painter):
        painter.setClipPath(path, Qt.ClipOperation.IntersectClip)
        painter.strokePath(path.translated(0.03, 0.04), pen(QColor(255, 255, 255, 46), 0.1))
    painter.strokePath(path, pen(QColor(20, 21, 26), 0.05))
