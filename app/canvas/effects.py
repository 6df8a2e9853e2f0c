"""Painting the beats of an animation. Painters work in pixels from the map's corner."""

import math

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPainterPath, QRadialGradient, QTransform

from app.canvas.layers.tokens import TokenLook
from app.canvas.painting.dice import DIE, paint_dice
from app.canvas.painting.drawing import draw_disc, pen, saved
from app.canvas.sequence import Beat
from app.ui.theme import BAD, GOLD, INK, MUTED, TEXT, TONES, faded, font
from engine.space.units import Point

_IMPACTS = {
    "graze": (0.45, 0, TEXT),
    "hit": (0.8, 6, GOLD),
    "critical": (1.7, 14, GOLD),
    "kill": (1.5, 10, BAD),
}
"""How far each force of blow reaches in cells, its rays, and its colour."""
_MOST_DICE, _DICE_A_ROW = 15, 5
_HELD_AT = 0.16
"""The seconds after which a blow hangs short of its target, while the dice roll."""
_TUMBLE = 0.3


def displaced(beat: Beat, now: float) -> Point | None:
    """Where a beat puts its token, if it moves it."""
    progress = max(beat.progress(now), 0.0)
    if beat.kind == "slide":
        along = progress * progress * (3 - 2 * progress) * (len(beat.points) - 1)
        ahead = beat.points[min(int(along) + 1, len(beat.points) - 1)]
        return _towards(beat.points[int(along)], ahead, along % 1 * math.dist(beat.points[int(along)], ahead))
    if now < beat.start:
        return None
    if beat.kind == "wind-up":
        return _towards(beat.points[0], beat.points[1], -0.22 * progress)
    if beat.kind == "lunge":
        return _towards(beat.points[0], beat.points[1], 0.35 * min((now - beat.start) / _HELD_AT, 1))
    if beat.kind == "impact" and beat.force != "miss":
        shake = _IMPACTS[beat.force][0] * 0.16 * (1 - progress) * math.cos(progress * 16)
        return _towards(beat.points[0], beat.points[1], -shake)
    return None


def paint_shot(painter: QPainter, beat: Beat, now: float, scale: float) -> None:
    line = _line(beat, scale)
    line.setLength(max(line.length() - scale * 0.55, 1))
    head = min((now - beat.start) / _HELD_AT, 1)
    for colour, width in ((faded(GOLD, 0.4), 7), (TEXT, 2.5)):
        painter.setPen(pen(colour, width))
        painter.drawLine(line.p1(), line.pointAt(head))
    draw_disc(painter, line.pointAt(head), 4, TEXT)


def paint_throw(painter: QPainter, beat: Beat, now: float, scale: float) -> None:
    line, progress = _line(beat, scale), beat.progress(now)
    for age in range(6, -1, -1):
        share = max(progress - age * 0.04, 0)
        spot = line.pointAt(share) - QPointF(0, math.sin(share * math.pi) * line.length() * 0.25)
        draw_disc(painter, spot, max(scale * 0.15, 5) * (1 - age / 8), faded(GOLD, 1 - age / 7), pen(INK, 1))


def paint_impact(painter: QPainter, beat: Beat, now: float, scale: float) -> None:
    line, progress = _line(beat, scale), beat.progress(now)
    centre, left = line.p1(), 1 - progress
    if beat.force == "miss":
        wide = QLineF(line.p2(), centre)
        wide.setAngle(wide.angle() + min(32 * scale / max(wide.length(), 1), 28))
        wide.setLength(wide.length() + scale)
        painter.setPen(pen(faded(MUTED, left), 3, (3, 2)))
        painter.drawLine(QLineF(wide.pointAt(progress * 0.8), wide.p2()))
        return
    reach, rays, colour = _IMPACTS[beat.force]
    radius = scale * reach * (1 - left**3)
    draw_disc(
        painter, centre, radius * 0.7, faded(TEXT, 0.85 * left**2), pen(faded(colour, left), 2 + 3 * reach)
    )
    for number in range(rays):
        ray = QLineF.fromPolar(radius * (1.15 if number % 2 else 0.95), 360 * number / rays + 15)
        painter.drawLine(QLineF(ray.pointAt(0.75), ray.p2()).translated(centre))


def paint_blast(painter: QPainter, beat: Beat, now: float, scale: float, shape: QPainterPath) -> None:
    line, left = _line(beat, scale), 1 - beat.progress(now)
    front = QRadialGradient(line.p1(), (line.length() + scale) * (1.2 - left**3))
    for stop, colour, opacity in (
        (0, TEXT, left**2),
        (0.55, GOLD, left),
        (0.9, BAD, left),
        (1, GOLD, left / 3),
    ):
        front.setColorAt(stop, faded(colour, 0.9 * opacity))
    area = QTransform.fromScale(scale, scale).map(shape)
    painter.fillPath(area, front)
    painter.strokePath(area, pen(faded(GOLD, left), 3))


def paint_fall(painter: QPainter, beat: Beat, now: float, scale: float, standing: TokenLook) -> None:
    progress = beat.progress(now)
    with saved(painter):
        painter.translate(QPointF(*beat.points[0]) * scale)
        painter.setOpacity(1 - progress**2)
        painter.rotate(100 * progress)
        size = scale * standing.radius * (1 + 0.35 * math.sin(progress * math.pi) - 0.2 * progress)
        painter.scale(size, size)
        standing.face.paint(painter)


def label_size(beat: Beat, text_size: float) -> QSizeF:
    """The room that a number or a handful of dice needs."""
    if beat.kind == "dice":
        count = min(len(beat.dice), _MOST_DICE)
        side = text_size * (1.7 if count < 3 else 0.9)
        return QSizeF(min(count, _DICE_A_ROW), math.ceil(count / _DICE_A_ROW)) * side
    size = text_size * (1.15 if any(map(str.isdigit, beat.text)) else 0.8)
    return QSizeF(QFontMetricsF(font(size, bold=True)).horizontalAdvance(beat.text) + size * 0.7, size * 1.3)


def paint_number(painter: QPainter, beat: Beat, now: float, scale: float, place: QRectF) -> None:
    """On a plate, so that it reads against anything, with a stalk to its token."""
    progress, colour = beat.progress(now), TONES[beat.tone]
    with saved(painter):
        painter.setOpacity(min((1 - progress) * 6, 1))
        stalk = QLineF(QPointF(*beat.points[0]) * scale, place.center())
        painter.setPen(pen(colour, 2))
        if stalk.length() > scale * 0.4:
            painter.drawLine(stalk.pointAt(scale * 0.4 / stalk.length()), stalk.p2())
        painter.translate(place.center())
        painter.scale(*[min(0.6 + progress * 6, 1)] * 2)
        plate = place.translated(-place.center())
        painter.setBrush(INK)
        painter.drawRoundedRect(plate, plate.height() / 4, plate.height() / 4)
        painter.setFont(font(plate.height() / 1.3, bold=True))
        painter.drawText(plate, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, beat.text)


def paint_roll(painter: QPainter, beat: Beat, now: float, place: QRectF) -> None:
    dice = beat.dice[:_MOST_DICE]
    columns = min(len(dice), _DICE_A_ROW)
    with saved(painter):
        painter.setOpacity(min((1 - beat.progress(now)) * 6, 1))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(faded(INK, 0.85))
        painter.drawRoundedRect(place, 8, 8)
        painter.translate(place.topLeft())
        painter.scale(*[place.width() / columns / DIE] * 2)
        paint_dice(painter, dice, columns, 540 * max(1 - (now - beat.start) / _TUMBLE, 0) ** 2)


def paint_turn_ring(painter: QPainter, centre: QPointF, radius: float, progress: float) -> None:
    """It closes in on the token whose turn begins."""
    if progress < 1:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(pen(faded(TEXT, min(progress * 3, 1)), 4))
        painter.drawEllipse(centre, *[radius * (1.3 + 6 * (1 - progress) ** 2)] * 2)


def paint_round(painter: QPainter, band: QRectF, number: int, progress: float) -> None:
    with saved(painter):
        painter.setOpacity(min(progress * 8, (1 - progress) * 4, 1))
        painter.setPen(pen(GOLD, 2))
        painter.setBrush(faded(INK, 0.85))
        painter.drawRoundedRect(band, 10, 10)
        painter.setFont(font(band.height() * 0.62, bold=True))
        painter.drawText(band, Qt.AlignmentFlag.AlignCenter, f"Round {number}")


def _line(beat: Beat, scale: float) -> QLineF:
    return QLineF(*(QPointF(*point) * scale for point in beat.points))


def _towards(start: Point, end: Point, distance: float) -> Point:
    share = distance / (math.dist(start, end) or 1)
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
