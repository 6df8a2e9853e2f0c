"""Painting dice."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from app.canvas.painting.drawing import pen, polygon_of, saved
from app.ui.theme import FAINT, GOLD, INK, TEXT, font
from engine.fight.dice.rolls import FUDGE, Die

DIE = 28
"""The side of the square that a die is painted in."""
_PIPS = ((4,), (2, 6), (2, 4, 6), (0, 2, 6, 8), (0, 2, 4, 6, 8), (0, 2, 3, 5, 6, 8))
_CORNERS = {FUDGE: 4, 4: 3, 6: 4, 8: 4, 10: 5, 12: 5, 20: 6}


def paint_dice(painter: QPainter, dice: Sequence[Die], columns: int, spin: float = 0.0) -> None:
    """In rows from the origin, each turned by `spin` degrees."""
    for number, die in enumerate(dice):
        with saved(painter):
            painter.translate((number % columns + 0.5) * DIE, (number // columns + 0.5) * DIE)
            painter.rotate(spin)
            paint_die(painter, die, QPointF())


def paint_die(painter: QPainter, die: Die, centre: QPointF) -> None:
    corners = _CORNERS.get(die.sides, 10)
    radius = DIE * (0.52 if corners < 5 else 0.45)
    turn = math.pi / 4 if die.sides in (6, FUDGE) else -math.pi / 2
    angles = [turn + math.tau * number / corners for number in range(corners)]
    colour = {"plain": TEXT, "ignored": FAINT, "special": GOLD}[die.style]
    painter.setPen(pen(colour, 2))
    painter.setBrush(colour)
    painter.drawPolygon(
        polygon_of((centre.x() + radius * math.cos(a), centre.y() + radius * math.sin(a)) for a in angles)
    )
    if die.sides == 6:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(INK)
        for pip in _PIPS[die.face - 1]:
            painter.drawEllipse(centre + QPointF(pip % 3 - 1, pip // 3 - 1) * 5.8, 2.2, 2.2)
        return
    painter.setPen(INK)
    painter.setFont(font(16 if die.sides == FUDGE else 11 if die.face < 100 else 9, bold=True))
    text = ("−", "", "+")[die.face + 1] if die.sides == FUDGE else str(die.face)
    painter.drawText(QRectF(centre.x() - 15, centre.y() - 15, 30, 30), Qt.AlignmentFlag.AlignCenter, text)
