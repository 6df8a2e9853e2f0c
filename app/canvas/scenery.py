"""All of a map that a hover or a frame of animation leaves as it was."""

import shapely
from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter

from app.canvas.backdrop import SMOOTH, Backdrop
from app.canvas.camera import Camera
from app.canvas.drawing import path_of, pen, region_of, saved
from app.canvas.dressing import paint_notes
from app.canvas.fog import paint_memory, paint_unknown
from app.canvas.ground import GroundLayer
from app.canvas.lighting import paint_lighting
from app.canvas.marks import paint_marks
from app.canvas.networks import NetworkLayer
from app.canvas.overlay import Bands
from app.canvas.reach import paint_bands, paint_shade
from app.canvas.templates import paint_templates
from app.canvas.things import paint_dangers
from app.canvas.walls import WallLayer, paint_doors
from app.theme import INK, MUTED, faded
from engine.fight.sightings import vision_of
from engine.fight.situation import Situation, Stage
from engine.fight.view import View
from engine.scenario.model import PLAYERS
from engine.space.masks import points_of

_UNSEEN = QColor(8, 10, 20, 112)
_UNSEEN_IN_THE_DARK = QColor(8, 10, 20, 64)
_GMS_DARKNESS = 0.42
_IN_THE_TILES = ("ground", "picture", "floors", "terrain", "props", "labels")


class Scenery:
    """It keeps the tiles of one stage. Given a view, it draws as that side knows the map."""

    def __init__(self, situation: Situation) -> None:
        self.stage = situation.stage
        if isinstance(situation, View):
            self._ground = Backdrop(GroundLayer(self.stage, situation.map.knows), QColor("black"))
        else:
            self._ground = Backdrop(GroundLayer(self.stage), INK)
        self._walls = Backdrop(WallLayer(situation.space.layout.walls), QColor(0, 0, 0, 0))

    def suits(self, stage: Stage) -> bool:
        """Whether its tiles are those of another stage too."""
        return stage is self.stage or (
            stage.geometry is self.stage.geometry
            and all(
                getattr(stage.scenario, key) == getattr(self.stage.scenario, key) for key in _IN_THE_TILES
            )
        )

    def paint(
        self,
        painter: QPainter,
        situation: Situation,
        camera: Camera,
        size: QSizeF,
        networks: NetworkLayer | None,
        bands: Bands = Bands(),
        shows_sight: bool = False,
    ) -> None:
        """`painter` works in the view's pixels, and is left working in cells."""
        ratio = painter.device().devicePixelRatioF()
        self._ground.paint(painter, camera, size, ratio)
        painter.setRenderHints(SMOOTH)
        painter.setTransform(camera.transform)
        if isinstance(situation, View):
            paint_memory(painter, situation)
        else:
            _paint_gms_shades(painter, situation, shows_sight and not bands.shows_unexplored)
        paint_marks(painter, situation)
        paint_templates(painter, situation, camera.scale)
        paint_dangers(painter, situation, situation.state.things.values())
        if networks:
            networks.paint_zones(painter)
        box = camera.box_of(QRectF(0, 0, size.width(), size.height()))
        if isinstance(situation, View):
            paint_unknown(painter, situation, box)
        elif bands.shows_unexplored:
            with saved(painter):
                painter.setOpacity(0.55)
                paint_unknown(painter, View(situation, PLAYERS), box)
        paint_bands(painter, situation.grid, bands, camera.scale)
        with saved(painter):
            painter.resetTransform()
            self._walls.paint(painter, camera, size, ratio)
        paint_doors(painter, situation.space.layout.doors, situation.state.doors, camera.scale)
        paint_notes(painter, situation.stage.scenario.notes)
        if networks:
            networks.paint_fields(painter)


def _paint_gms_shades(painter: QPainter, situation: Situation, shows_sight: bool) -> None:
    paint_lighting(painter, situation, _GMS_DARKNESS)
    if shows_sight and situation.active:
        shade = _UNSEEN_IN_THE_DARK if situation.stage.scenario.dark else _UNSEEN
        paint_shade(painter, situation.grid, vision_of(situation, [situation.active]), shade)
    fog = region_of(situation.grid, map(tuple, points_of(situation.state.knowledge[PLAYERS].fog).tolist()))
    if not shapely.is_empty(fog):
        painter.fillPath(path_of(fog), faded(INK, 0.5))
        painter.strokePath(path_of(fog), pen(MUTED, 0.04, (1, 2)))
