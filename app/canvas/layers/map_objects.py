"""What lies on the map beside tokens: items, heavy objects and traps."""

from collections import Counter

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from app.canvas.level_stack import stack_of
from app.canvas.painting.drawing import SHADOW, draw_glyph, paint_cells, pen
from app.ui.theme import ACCENT_LIGHT, BAD, GOLD, INK, TEXT, faded
from engine.fight.state.situation import Situation
from engine.scenario.model import PLAYERS
from engine.scenario.triggers import FixtureSpec
from engine.space.units import Cell


def paint_dangers(painter: QPainter, situation: Situation) -> None:
    edge = pen(faded(BAD, 0.8), 0.03, (2, 3))
    for map_object in situation.state.map_objects.values():
        paint_cells(painter, situation.grid, map_object.danger, faded(BAD, 0.16), edge)


def paint_objects(painter: QPainter, situation: Situation) -> None:
    """An object that the players have not found has a dashed edge."""
    corners = situation.grid.corner_offsets * 0.55
    occupied = {cell for token in situation.tokens for cell in situation.cells(token)}
    counts: Counter[Cell] = Counter()
    shows = stack_of(situation).shows
    for map_object in (each for each in situation.state.map_objects.values() if shows(each.cell)):
        place, half = QPointF(*situation.grid.centre(map_object.cell)), 0.4 if map_object.blocks else 0.25
        if not map_object.blocks and map_object.cell in occupied:
            # In a heap at one side, clear of the token's face and health.
            place, half = place + QPointF(-0.38, 0.16 - 0.07 * min(counts[map_object.cell], 3)), 0.15
        elif not map_object.blocks and counts[map_object.cell]:
            place, half = place + QPointF(*corners[(counts[map_object.cell] + 2) % len(corners)]), 0.18
        counts[map_object.cell] += 1
        is_loot = map_object.known_to is None and not map_object.danger
        colour = TEXT if map_object.blocks else GOLD if is_loot else BAD
        if isinstance(map_object.content, FixtureSpec):
            colour, half = ACCENT_LIGHT, half * 1.3
        tile = QRectF(place.x() - half, place.y() - half, 2 * half, 2 * half)
        painter.setPen(pen(SHADOW, 0.06))
        painter.setBrush(SHADOW)
        painter.drawRoundedRect(tile.translated(0.03, 0.05), 0.08, 0.08)
        painter.setPen(pen(colour, 0.03, () if map_object.is_known_to(PLAYERS) else (2, 2.5)))
        painter.setBrush(QColor(92, 68, 44) if map_object.blocks else INK)
        painter.drawRoundedRect(tile, 0.08, 0.08)
        draw_glyph(painter, map_object.icon, place, half * 1.5, colour)
