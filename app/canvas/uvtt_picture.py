"""The picture that goes into a Universal VTT file."""

import math
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QImage, QPainter

from app.canvas.layers.ground import GroundLayer
from app.canvas.layers.walls import WallLayer
from app.canvas.map_renderer import encoded, export_scale, in_patches
from app.canvas.painting.camera import Camera
from app.canvas.painting.picture_cache import MOST_PIXELS, picture_of
from app.canvas.painting.picture_features import has_grid
from app.canvas.painting.strip_cache import SMOOTH
from app.ui.theme import INK
from engine.fight.state.loaded_scenario import LoadedScenario
from engine.fight.state.situation import Situation
from engine.files.exporters.uvtt import cells_covered
from engine.files.pictures import LONGEST_SIDE, open_picture, upright_size
from engine.files.scenarios.raw_scenario import Progress

_WIDELY_READ = ("PNG", "JPEG", "WEBP")


class UvttPicture(NamedTuple):
    data: bytes
    pixels_per_cell: int
    has_grid: bool


def uvtt_picture(bare: Situation, progress: Progress) -> UvttPicture:
    """The ground and the walls. A map's own picture keeps its resolution and, if it can, its very bytes."""
    loaded, (columns, rows), picture = bare.loaded, cells_covered(bare), picture_of(bare.loaded)
    box = 0, 0, columns, rows
    if picture is None:
        scale = export_scale(box)
        return UvttPicture(encoded(_painted(loaded, (columns, rows), scale, progress), "JPEG"), scale, True)
    image, has_own_grid = open_picture(picture.data, ""), has_grid(picture, bare.scenario.grid.shape)
    scale = max(round(upright_size(image)[0] / picture.spec.size[0]), 1)
    # Other tools draw squares themselves, but no hexes.
    needs_grid = bare.scenario.grid.shape != "square" and not has_own_grid
    fits = picture.box == box and image.size == upright_size(image) == (columns * scale, rows * scale)
    if fits and image.format in _WIDELY_READ and not needs_grid and not _has_additions(loaded):
        return UvttPicture(picture.data, scale, has_own_grid)
    scale = min(scale, LONGEST_SIDE // max(columns, rows), int(math.sqrt(MOST_PIXELS / (columns * rows))))
    spec = picture.spec.model_copy(update={"has_grid": not needs_grid})
    loaded = replace(loaded, scenario=loaded.scenario.model_copy(update={"picture": spec}))
    data = encoded(_painted(loaded, (columns, rows), scale, progress), "JPEG", quality=95)
    return UvttPicture(data, scale, has_own_grid or needs_grid)


def _has_additions(loaded: LoadedScenario) -> bool:
    scenario = loaded.scenario
    is_drawn = any(
        each.drawn for parts in (scenario.walls, scenario.floors, scenario.terrain) for each in parts
    )
    return is_drawn or bool(scenario.props or scenario.labels)


def _painted(loaded: LoadedScenario, cells: tuple[int, int], scale: int, progress: Progress) -> QImage:
    layers = GroundLayer(loaded), WallLayer(loaded)

    def patch(size: QSize, camera: Camera) -> QImage:
        image = QImage(size, QImage.Format.Format_RGB32)
        image.fill(INK)
        with QPainter(image) as painter:
            painter.setRenderHints(SMOOTH)
            painter.setTransform(camera.transform)
            for layer in layers:
                layer.paint(painter, camera.box_of(QRectF(image.rect())), camera.scale)
        return image

    return in_patches((0, 0, *cells), scale, patch, progress)
