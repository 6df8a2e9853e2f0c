"""The whole map as one picture: for `enfilade render`, and for thumbnails."""

import math

import numpy as np
import shapely
from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter, QPdfWriter

from app.canvas.backdrop import SMOOTH, Backdrop
from app.canvas.camera import Camera
from app.canvas.drawing import grown, path_of, region_of, saved
from app.canvas.ground import GroundLayer
from app.canvas.lighting import paint_lighting
from app.canvas.networks import NetworkLayer
from app.canvas.things import paint_dangers, paint_things
from app.canvas.tokens import paint_tokens
from app.canvas.walls import WallLayer, paint_doors
from app.theme import INK
from engine.fight.sightings import sighting_of
from engine.fight.situation import Situation
from engine.scenario.model import PLAYERS
from engine.space.layout import Wall
from engine.space.segments import Kind, shapes_of
from engine.space.units import Box, Cell

_PIXELS_A_CELL = 72
_LONGEST_SIDE = 4096
_MARGIN = 0.25
_DARKNESS = 0.55
_HAIR = 1e-4


def picture_of(situation: Situation, size: QSize, camera: Camera, for_players: bool = False) -> QImage:
    image = QImage(size, QImage.Format.Format_RGB32)
    image.fill(QColor("black") if for_players else INK)
    with QPainter(image) as painter:
        painter.setRenderHints(SMOOTH)
        painter.setTransform(camera.transform)
        box, walls = camera.box_of(QRectF(image.rect())), situation.space.layout.walls
        sighting = sighting_of(situation, PLAYERS) if for_players else None
        if sighting:
            walls = _walls_in_sight(situation, sighting.region)
            _paint_seen_ground(
                painter, situation, _with_rock_faces(situation, sighting.region), box, camera.scale
            )
        else:
            GroundLayer(situation.stage).paint(painter, box, camera.scale)
            paint_lighting(painter, situation, _DARKNESS)
        with saved(painter):
            # In tiles, as one stroke along all of a large map's walls takes ten times as long.
            painter.resetTransform()
            Backdrop(WallLayer(walls), QColor(0, 0, 0, 0)).paint(painter, camera, QSizeF(size), 1.0)
        paint_doors(painter, walls, situation.state.doors, camera.scale, shows_locks=not for_players)
        things = sighting.things if sighting else tuple(situation.state.things.values())
        paint_dangers(painter, situation, things)
        paint_things(painter, situation, things)
        networks = NetworkLayer(situation, sighting.devices if sighting else situation.state.devices.values())
        with saved(painter):
            if sighting:
                painter.setClipPath(path_of(sighting.region))
            networks.paint_zones(painter)
        networks.paint_fields(painter)
        tokens = sighting.tokens if sighting else situation.tokens
        paint_tokens(painter, situation, tokens, health_of=PLAYERS if for_players else None)
        networks.paint_devices(painter)
    return image


def png_of(situation: Situation, for_players: bool) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    _whole_map(situation, for_players).save(buffer, "PNG", 80)  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def pdf_of(situation: Situation, for_players: bool) -> bytes:
    """One page. It holds a picture and no shapes, so nothing hidden can be lifted out of it."""
    image = _whole_map(situation, for_players)
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(situation.stage.scenario.name)
    writer.setPageSize(
        QPageSize(QSizeF(image.size()), QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
    )
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        painter.drawImage(painter.viewport(), image)
    return bytes(buffer.data().data())


def _whole_map(situation: Situation, for_players: bool) -> QImage:
    left, top, right, bottom = grown((0, 0, *situation.grid.extent), _MARGIN)
    scale = min(_PIXELS_A_CELL, _LONGEST_SIDE / max(right - left, bottom - top))
    size = QSize(math.ceil((right - left) * scale - 1e-6), math.ceil((bottom - top) * scale - 1e-6))
    return picture_of(situation, size, Camera(scale, _MARGIN * scale, _MARGIN * scale), for_players)


def _paint_seen_ground(
    painter: QPainter, situation: Situation, seen: shapely.Geometry, box: Box, scale: float
) -> None:
    if shapely.is_empty(seen):
        return
    well_inside = shapely.buffer(seen, -10 * _HAIR, quad_segs=1)
    shapely.prepare(well_inside)

    def is_seen(cell: Cell) -> bool:
        return bool(
            shapely.intersects(well_inside, shapely.Polygon(situation.grid.outlines(np.array([cell]))[0]))
        )

    with saved(painter):
        painter.setClipPath(path_of(seen))
        GroundLayer(situation.stage, is_seen).paint(painter, box, scale)
        paint_lighting(painter, situation, _DARKNESS)


def _walls_in_sight(situation: Situation, region: shapely.Geometry) -> tuple[Wall, ...]:
    """Only the parts that are seen, with secret doors made part of their walls."""
    seen = shapely.buffer(region, _HAIR, quad_segs=1)
    shapely.prepare(seen)
    masonry, others = [], []
    for wall in situation.space.layout.walls:
        line = shapely.LineString(wall.points)
        if not shapely.intersects(seen, line):
            continue
        parts = [
            part for part in shapely.get_parts(shapely.intersection(line, seen)) if part.length > 100 * _HAIR
        ]
        door = situation.state.doors[wall.id or ""] if wall.kind == "door" else None
        if wall.kind == "wall" or (door and door.secret and door.state != "open"):
            masonry += parts
        elif door and parts:
            others.append(wall)
        elif not door:
            others += [Wall(wall.kind, tuple(part.coords)) for part in parts]
    joined = shapely.get_parts(
        shapely.normalize(shapely.simplify(shapely.line_merge(shapely.union_all(masonry)), 1e-9))
    )
    return (*(Wall("wall", tuple(line.coords)) for line in joined), *others)


def _with_rock_faces(situation: Situation, region: shapely.Geometry) -> shapely.Geometry:
    """Sight ends at a solid cell's side, but the cell itself should show."""
    segments, grid = situation.stage.geometry.segments, situation.grid
    sides = segments.ends[segments.kinds == Kind.SOLID]
    faces = (
        shapely.length(shapely.intersection(shapes_of(sides), shapely.buffer(region, _HAIR, quad_segs=1)))
        > 100 * _HAIR
    )
    across = (sides[faces, 1] - sides[faces, 0])[:, ::-1] * (0.1, -0.1)
    beside = np.concatenate([sides[faces].mean(axis=1) + across, sides[faces].mean(axis=1) - across])
    cells = [grid.cell_at((x, y)) for x, y in beside.tolist()]
    rock = region_of(grid, (cell for cell in cells if situation.space.layout.ground(cell).solid))
    return shapely.union(shapely.buffer(rock, _HAIR, quad_segs=1), region)
