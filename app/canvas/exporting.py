"""A map as Universal VTT, PNG or PDF. It needs a QApplication, and may run on any thread."""

import math
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QPoint, QRect, QRectF, QSize
from PySide6.QtGui import QImage, QPainter

from app.canvas.layers.ground import GroundLayer
from app.canvas.layers.walls import WallLayer
from app.canvas.map_renderer import MapRenderer, encoded
from app.canvas.painting.camera import Camera
from app.canvas.painting.strip_cache import SMOOTH
from app.canvas.printing import MOST_PAGES, pages_for, printed
from app.canvas.without_secrets import without_secrets
from app.ui.theme import INK
from engine.fight.state.situation import Situation
from engine.files.disk import write_atomically
from engine.files.exporters.uvtt import cells_covered, losses_in_uvtt, uvtt_of
from engine.files.overwriting import check_not_a_picture
from engine.files.scenarios.raw_scenario import Progress, no_progress
from engine.scenario.model import PLAYERS
from engine.scenario.problems import Problem, bad_file
from engine.scenario.wording import listed
from engine.space.units import Point

UVTT_SUFFIXES = (".uvtt", ".dd2vtt", ".df2vtt")
SUFFIXES = (*UVTT_SUFFIXES, ".png", ".pdf")

_PIXELS_A_CELL = 100
_LONGEST_SIDE = 8000
_PATCH = 1024


def export(
    situation: Situation, path: Path, for_players: bool = False, progress: Progress = no_progress
) -> tuple[Problem, ...]:
    """The suffix picks the format. Returns warnings, and raises BadFile."""
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise bad_file(path, f"the name should end in {listed(SUFFIXES, 'or')}")
    if suffix == ".pdf" and (pages := math.prod(pages_for(situation.grid.extent)[1:])) > MOST_PAGES:
        raise bad_file(path, f"it would take {pages:,} pages, more than the limit of {MOST_PAGES}")
    check_not_a_picture(path, situation.loaded.pictures.values())
    progress(0, "Drawing the map")
    if suffix in UVTT_SUFFIXES:
        data, warnings = _uvtt(situation, for_players, progress)
    else:
        renderer, warnings = _renderer(situation, for_players)
        data = printed(renderer, progress) if suffix == ".pdf" else _png(renderer, progress)
    progress(1, "Writing the file")
    try:
        write_atomically(path, data)
    except OSError as error:
        raise bad_file(path, f"cannot be written: {error.strerror}") from None
    return warnings


def _renderer(situation: Situation, for_players: bool) -> tuple[MapRenderer, tuple[Problem, ...]]:
    knowledge = situation.state.knowledge[PLAYERS]
    has_players = any(token.side == PLAYERS for token in situation.tokens)
    if not for_players or has_players or knowledge.explored.ground or knowledge.fog:
        return MapRenderer(situation, for_players), ()
    cause = "the players have no token, so all of the map is drawn, without tokens or secrets"
    return MapRenderer(without_secrets(situation)), (Problem("", cause, "warning"),)


def _png(renderer: MapRenderer, progress: Progress) -> bytes:
    extent = renderer.situation.grid.extent
    return encoded(_in_patches(extent, _scale_for(extent), renderer.picture, progress), "PNG")


def _uvtt(situation: Situation, for_players: bool, progress: Progress) -> tuple[bytes, tuple[Problem, ...]]:
    bare, extent = without_secrets(situation), cells_covered(situation)
    loaded, scale = bare.loaded, _scale_for(extent)
    layers: list[GroundLayer | WallLayer] = [GroundLayer(loaded)]
    # Other tools draw no walls, and expect the picture to show them.
    if not (loaded.scenario.picture and loaded.scenario.picture.file in loaded.pictures):
        layers.append(WallLayer(loaded))

    def ground(size: QSize, camera: Camera) -> QImage:
        image = QImage(size, QImage.Format.Format_RGB32)
        image.fill(INK)
        with QPainter(image) as painter:
            painter.setRenderHints(SMOOTH)
            painter.setTransform(camera.transform)
            for layer in layers:
                layer.paint(painter, camera.box_of(QRectF(image.rect())), camera.scale)
        return image

    picture = encoded(_in_patches(extent, scale, ground, progress), "JPEG")
    written = bare if for_players else situation
    return uvtt_of(written, picture, scale), losses_in_uvtt(written)


def _scale_for(extent: Point) -> int:
    return min(_PIXELS_A_CELL, int(_LONGEST_SIDE / max(extent)))


def _in_patches(
    extent: Point, scale: int, paint: Callable[[QSize, Camera], QImage], progress: Progress
) -> QImage:
    width, height = (math.ceil(side * scale - 1e-6) for side in extent)
    image = QImage(width, height, QImage.Format.Format_RGB32)
    corners = [QPoint(x, y) for y in range(0, height, _PATCH) for x in range(0, width, _PATCH)]
    with QPainter(image) as painter:
        for number, corner in enumerate(corners):
            progress(0.9 * number / len(corners), "Drawing the map")
            size = QRect(corner, QSize(_PATCH, _PATCH)).intersected(image.rect()).size()
            painter.drawImage(corner, paint(size, Camera(scale, -corner.x(), -corner.y())))
    progress(0.9, "Packing the picture")
    return image
