"""What walls look like from above: a strip that repeats along a wall, and a post for its corners and ends.

A strip is drawn along the x axis, with the light coming from above.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import pairwise
from math import cos, sin, tau
from random import Random

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QTransform

from app.canvas.painting.drawing import pen, polygon_of, saved
from app.canvas.painting.strip_cache import SMOOTH
from engine.space.layout import WallKind, WallLook

OUTLINE = QColor("#1f1815")
IRON = QColor("#484b52")
STEEL = QColor("#8794a1")
WOOD = QColor("#a9783f")
HAZARD = QColor("#e0b03c")
STRIP_WIDTH = 0.5

_PERIOD = 6
_FINENESSES = (16, 24, 36, 52, 76, 112, 164, 240)
_STONE, _ROCK, _BRICK = QColor("#aaa79f"), QColor("#857c72"), QColor("#a9573f")
_BEAM, _WEATHERED, _LEAVES = QColor("#8a5d34"), QColor("#a58d68"), QColor("#4c7d3b")
_PLASTER, _SACKING, _GLASS = QColor("#d9cbab"), QColor("#c4b083"), QColor("#9fd4ea")

Art = Callable[[QPainter, Random], None]


@dataclass(frozen=True, eq=False)
class Style:
    strip: Art
    post: Art | None
    width: float
    colour: QColor
    """What it comes to when it is too small for detail."""
    shadow: float = 1.0
    is_rough: bool = False
    """Whether it has a post at every bend, however slight."""


@dataclass(frozen=True)
class Post:
    """A sprite."""

    style: Style
    variant: int = 0
    extent = 0.3

    def paint(self, painter: QPainter) -> None:
        if self.style.post:
            self.style.post(painter, Random(self.variant))


def strip_brush(style: Style, scale: float) -> QBrush:
    return _strip_brush(style, next((each for each in _FINENESSES if each >= scale), _FINENESSES[-1]))


@lru_cache(48)
def _strip_brush(style: Style, fineness: int) -> QBrush:
    image = QImage(
        _PERIOD * fineness, round(STRIP_WIDTH * fineness), QImage.Format.Format_ARGB32_Premultiplied
    )
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHints(SMOOTH)
        for start in (-_PERIOD, 0, _PERIOD):
            painter.setTransform(QTransform(fineness, 0, 0, fineness, start * fineness, image.height() / 2))
            style.strip(painter, Random(1))
    brush = QBrush(image)
    brush.setTransform(QTransform(1 / fineness, 0, 0, 1 / fineness, 0, -STRIP_WIDTH / 2))
    return brush


def slab(
    painter: QPainter, rect: QRectF, colour: QColor, rounding: float = 0.012, edge: float = 0.022
) -> None:
    """An outlined block, lit from the upper left."""
    painter.setPen(Qt.PenStyle.NoPen)
    bevel = min(0.026, rect.height() / 4, rect.width() / 4)
    for shade, inset in (
        (colour.darker(132), (0, 0, 0, 0)),
        (colour.lighter(122), (0, 0, -bevel, -bevel)),
        (colour, (bevel, bevel, -bevel, -bevel)),
    ):
        painter.setBrush(shade)
        painter.drawRoundedRect(rect.adjusted(*inset), rounding, rounding)
    painter.setPen(pen(OUTLINE, edge))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(rect, rounding, rounding)


def _varied(colour: QColor, chance: Random, by: int = 12) -> QColor:
    return colour.darker(100 + chance.randint(-by, by))


def _spans(
    chance: Random, length: float, jitter: float = 0.0, start: float = 0.0
) -> Iterator[tuple[float, float]]:
    """The start and length of pieces that fill one period."""
    count = round(_PERIOD / length)
    cuts = [
        (n + chance.uniform(-jitter, jitter) * (0 < n < count)) * _PERIOD / count for n in range(count + 1)
    ]
    return ((start + x, end - x) for x, end in pairwise(cuts))


def _band(painter: QPainter, width: float, colour: QColor, middle: float = 0.0) -> None:
    painter.fillRect(QRectF(0, middle - width / 2, _PERIOD, width), colour)


def _bar(painter: QPainter, width: float, colour: QColor, middle: float = 0.0) -> None:
    """An outlined band with no joints."""
    _band(painter, width + 0.04, OUTLINE, middle)
    _band(painter, width, colour, middle)
    _band(painter, width / 4, colour.lighter(128), middle - width * 3 / 8)


def _dot(painter: QPainter, x: float, y: float, radius: float, colour: QColor, edge: float = 0.0) -> None:
    painter.setPen(pen(OUTLINE, edge) if edge else Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawEllipse(QPointF(x, y), radius, radius)


def _board(painter: QPainter, chance: Random, rect: QRectF, colour: QColor) -> None:
    slab(painter, rect, colour := _varied(colour, chance, 9))
    painter.setPen(pen(colour.darker(138), 0.009))
    for _ in range(round(rect.width() * rect.height() * 34)):
        x = rect.left() + chance.uniform(0.05, 0.7) * rect.width()
        y = rect.top() + chance.uniform(0.25, 0.75) * rect.height()
        painter.drawLine(QLineF(x, y, x + chance.uniform(0.1, 0.25) * rect.width(), y))


def _boulder(painter: QPainter, chance: Random, x: float, y: float, radius: float, colour: QColor) -> None:
    turn, colour = chance.uniform(0, tau), _varied(colour, chance, 16)
    angles = [turn + (n + chance.uniform(-0.3, 0.3)) * tau / 7 for n in range(7)]
    rim = [(cos(angle) * (far := radius * chance.uniform(0.85, 1.1)), sin(angle) * far) for angle in angles]
    painter.setPen(pen(OUTLINE, 0.022))
    painter.setBrush(colour.darker(128))
    painter.drawPolygon(polygon_of((x + across, y + down) for across, down in rim))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour.lighter(110))
    lift = radius * 0.13
    painter.drawPolygon(
        polygon_of((x + across * 0.68 - lift, y + down * 0.68 - lift) for across, down in rim)
    )


def _foliage(painter: QPainter, chance: Random, spots: list[tuple[float, float]], radius: float) -> None:
    clumps = [(x, y, radius * chance.uniform(0.8, 1.15)) for x, y in spots]
    for x, y, size in clumps:
        _dot(painter, x, y, size + 0.02, QColor("#16230f"))
    for x, y, size in clumps:
        _dot(painter, x, y, size, _varied(_LEAVES.darker(140), chance))
    for x, y, size in clumps:
        _dot(painter, x - size * 0.15, y - size * 0.25, size * 0.62, _varied(_LEAVES, chance))
        for _ in range(3):
            across, down = chance.uniform(-0.7, 0.4) * size, chance.uniform(-0.7, 0.3) * size
            _dot(painter, x + across, y + down, 0.014, _LEAVES.lighter(142))


def _ashlar(width: float, length: float, painter: QPainter, chance: Random) -> None:
    _band(painter, width, OUTLINE)
    for x, span in _spans(chance, length, 0.24):
        half, colour = width / 2 + chance.uniform(-0.008, 0.012), _varied(_STONE, chance)
        slab(painter, QRectF(x, -half, span, 2 * half), colour, 0.03)
        for _ in range(4):
            spot = x + chance.uniform(0.15, 0.85) * span, chance.uniform(-0.6, 0.6) * half
            _dot(painter, *spot, chance.uniform(0.006, 0.014), colour.darker(122))


def _bricks(courses: int, painter: QPainter, chance: Random) -> None:
    width = courses * 0.09
    _band(painter, width + 0.045, OUTLINE)
    _band(painter, width, QColor("#c2b19a"))
    for course in range(courses):
        for x, span in _spans(chance, 0.25, start=course % 2 / 8):
            top = course * 0.09 - width / 2 + 0.007 * (course > 0)
            depth = 0.09 - 0.007 * (course > 0) - 0.007 * (course < courses - 1)
            painter.fillRect(QRectF(x + 0.008, top, span - 0.016, depth), _varied(_BRICK, chance, 16))


def _timber_frame(painter: QPainter, chance: Random) -> None:
    _bar(painter, 0.24, _PLASTER)
    for top in (-0.13, 0.045):
        for x, span in _spans(chance, 2, start=top * 6):
            _board(painter, chance, QRectF(x, top, span, 0.085), _BEAM)
    for x, _ in _spans(chance, 1):
        slab(painter, QRectF(x - 0.07, -0.14, 0.14, 0.28), _BEAM.darker(112))


def _counter(painter: QPainter, chance: Random) -> None:
    for top in (-0.15, 0):
        for x, span in _spans(chance, 3, start=top * 8):
            _board(painter, chance, QRectF(x, top, span, 0.15), WOOD.lighter(108))


def _plates(width: float, painter: QPainter, chance: Random) -> None:
    for x, span in _spans(chance, 1):
        slab(painter, QRectF(x, -width / 2, span, width), _varied(STEEL, chance, 6))
        painter.fillRect(QRectF(x + 0.22, -width / 8, span - 0.44, width / 4), IRON)
        for rivet in (x + 0.11, x + span - 0.11):
            _dot(painter, rivet, 0, 0.022, STEEL.lighter(140), 0.01)


def _rocks(radius: float, colour: QColor, painter: QPainter, chance: Random) -> None:
    _band(painter, 1.6 * radius, colour.darker(230))
    for x, _ in _spans(chance, 1.5 * radius, 0.3):
        side = chance.choice((-1, 1)) * radius * chance.uniform(0.6, 0.9)
        _boulder(painter, chance, x + 0.7 * radius, side, radius * 0.5, colour)
        _boulder(
            painter,
            chance,
            x,
            chance.uniform(-0.2, 0.2) * radius,
            radius * chance.uniform(0.85, 1.15),
            colour,
        )


def _hedge(radius: float, painter: QPainter, chance: Random) -> None:
    spots = [
        (x, side * radius * chance.uniform(0.5, 0.9))
        for x, _ in _spans(chance, radius * 1.3, 0.3)
        for side in (-1, 1)
    ]
    _foliage(painter, chance, spots, radius)


def _stake(painter: QPainter, chance: Random, x: float, radius: float) -> None:
    _dot(painter, x, 0, radius, (colour := _varied(_WEATHERED, chance)).darker(135), 0.022)
    _dot(painter, x - 0.008, -0.01, radius * 0.66, colour.lighter(115))
    _dot(painter, x - 0.008, -0.01, radius * 0.22, colour.darker(120))


def _palisade(painter: QPainter, chance: Random) -> None:
    _bar(painter, 0.2, _BEAM.darker(150))
    for x, _ in _spans(chance, 0.25):
        _stake(painter, chance, x, chance.uniform(0.12, 0.135))


def _fence(painter: QPainter, chance: Random) -> None:
    for number, (x, span) in enumerate(_spans(chance, 1)):
        _board(painter, chance, QRectF(x, -0.06 + number % 2 * 0.035, span, 0.085), _WEATHERED)
    for x, _ in _spans(chance, 1):
        _stake(painter, chance, x, 0.085)


def _railing(painter: QPainter, chance: Random) -> None:
    for x, _ in _spans(chance, 0.25):
        _dot(painter, x, 0, 0.05, IRON.lighter(125), 0.018)
    _bar(painter, 0.04, STEEL.lighter(125))
    for x, _ in _spans(chance, 1):
        _knob(painter, chance, x, 0.07)


def _screen(painter: QPainter, chance: Random) -> None:
    """A rail that cannot be seen through stands on a solid base."""
    _bar(painter, 0.23, IRON.lighter(135))
    _railing(painter, chance)


def _knob(painter: QPainter, chance: Random, x: float = 0.0, radius: float = 0.09) -> None:
    _dot(painter, x, 0, radius, STEEL, 0.022)
    _dot(painter, x - radius / 4, -radius / 4, radius * 0.4, STEEL.lighter(150))


def _sandbags(rows: tuple[float, ...], painter: QPainter, chance: Random) -> None:
    for number, middle in enumerate(rows):
        for x, span in _spans(chance, 1 / 3, start=number % 2 / 6):
            slab(painter, QRectF(x - 0.01, middle - 0.09, span + 0.02, 0.18), _varied(_SACKING, chance), 0.07)


def _piled_boards(colour: QColor, painter: QPainter, chance: Random) -> None:
    for x, span in _spans(chance, 1.5):
        _board(painter, chance, QRectF(x, -0.075, span, 0.15), colour.darker(135))
    for number, (x, _) in enumerate(_spans(chance, 0.33, 0.2)):
        with saved(painter):
            painter.translate(x, 0)
            painter.rotate(chance.uniform(22, 38) * (-1) ** number)
            _board(painter, chance, QRectF(-0.29, -0.045, 0.58, 0.09), colour)


def _barrier(painter: QPainter, chance: Random) -> None:
    for x, _ in _spans(chance, 1, start=0.5):
        slab(painter, QRectF(x - 0.07, -0.2, 0.14, 0.4), STEEL)
    _bar(painter, 0.18, HAZARD)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(OUTLINE)
    for x, _ in _spans(chance, 1 / 3):
        painter.drawPolygon(polygon_of([(x, 0.09), (x + 0.12, -0.09), (x + 0.27, -0.09), (x + 0.15, 0.09)]))


def _glazing(sill: QColor, pane: float, painter: QPainter, chance: Random) -> None:
    _bar(painter, 0.22, sill)
    _bar(painter, 0.09, _GLASS)
    for x, _ in _spans(chance, pane):
        painter.fillRect(QRectF(x - 0.016, -0.06, 0.032, 0.12), OUTLINE)


def _grille(colour: QColor, painter: QPainter, chance: Random) -> None:
    _bar(painter, 0.035, colour)
    for x, _ in _spans(chance, 1 / 6):
        _dot(painter, x, 0, 0.042, colour.lighter(135), 0.02)


def _curtain(painter: QPainter, chance: Random) -> None:
    folds = polygon_of((n / 32, sin(n * tau / 8) * 0.05) for n in range(32 * _PERIOD + 1))
    for colour, width in ((OUTLINE, 0.125), (QColor("#9c3550"), 0.08), (QColor("#c9607a"), 0.025)):
        painter.setPen(pen(colour, width))
        painter.drawPolyline(folds)


def _block(colour: QColor, side: float) -> Art:
    def paint(painter: QPainter, chance: Random) -> None:
        slab(painter, QRectF(-side / 2, -side / 2, side, side), _varied(colour, chance, 5), 0.03, 0.026)

    return paint


def _lump(radius: float, colour: QColor) -> Art:
    return lambda painter, chance: _boulder(painter, chance, 0, 0, radius, colour)


def _bush(radius: float) -> Art:
    spots = [(cos(n * tau / 5) * radius * 0.8, sin(n * tau / 5) * radius * 0.8) for n in range(5)]
    return lambda painter, chance: _foliage(painter, chance, [*spots, (0, 0)], radius)


def _log(radius: float) -> Art:
    return lambda painter, chance: _stake(painter, chance, 0, radius)


def _sack(painter: QPainter, chance: Random) -> None:
    slab(painter, QRectF(-0.13, -0.13, 0.26, 0.26), _varied(_SACKING, chance), 0.1)


_WALLS: dict[WallLook, Style] = {
    "stone": Style(partial(_ashlar, 0.28, 0.46), _block(_STONE, 0.34), 0.3, _STONE),
    "timber": Style(_timber_frame, _block(_BEAM, 0.32), 0.28, WOOD),
    "brick": Style(partial(_bricks, 3), _block(_BRICK, 0.33), 0.3, _BRICK),
    "metal": Style(partial(_plates, 0.27), _block(IRON.lighter(140), 0.33), 0.29, STEEL),
    "cave": Style(partial(_rocks, 0.17, _ROCK), _lump(0.2, _ROCK), 0.34, _ROCK, is_rough=True),
    "hedge": Style(partial(_hedge, 0.11), _bush(0.12), 0.38, _LEAVES, is_rough=True),
    "fence": Style(_palisade, _log(0.16), 0.27, _WEATHERED),
    "rail": Style(_screen, _block(IRON.lighter(135), 0.3), 0.27, STEEL),
    "sandbags": Style(partial(_sandbags, (-0.09, 0.09, 0)), _block(_SACKING, 0.36), 0.36, _SACKING),
}
_LOW_WALLS: dict[WallLook, Style] = {
    "stone": Style(partial(_ashlar, 0.15, 0.22), _block(_STONE, 0.19), 0.17, _STONE, 0.5),
    "timber": Style(_counter, _block(WOOD, 0.31), 0.3, WOOD, 0.5),
    "brick": Style(partial(_bricks, 2), _block(_STONE, 0.22), 0.2, _BRICK, 0.5),
    "metal": Style(partial(_plates, 0.15), _block(STEEL, 0.19), 0.17, STEEL, 0.5),
    "cave": Style(partial(_rocks, 0.095, _ROCK), _lump(0.12, _ROCK), 0.19, _ROCK, 0.5, is_rough=True),
    "hedge": Style(partial(_hedge, 0.06), _bush(0.065), 0.22, _LEAVES, 0.5, is_rough=True),
    "fence": Style(_fence, _log(0.095), 0.12, _WEATHERED, 0.5),
    "rail": Style(_railing, _knob, 0.09, STEEL, 0.4),
    "sandbags": Style(partial(_sandbags, (0,)), _sack, 0.2, _SACKING, 0.5),
}
_BARRIER = Style(_barrier, _block(IRON.lighter(130), 0.24), 0.22, HAZARD, 0.7)
_BARRICADES: dict[WallLook, Style] = {
    "stone": Style(partial(_piled_boards, WOOD), _lump(0.16, _STONE), 0.3, WOOD, 0.7),
    "timber": Style(partial(_piled_boards, WOOD), _log(0.12), 0.3, WOOD, 0.7),
    "brick": Style(partial(_rocks, 0.125, _BRICK), _lump(0.15, _BRICK), 0.26, _BRICK, 0.7, is_rough=True),
    "metal": _BARRIER,
    "cave": Style(partial(_rocks, 0.125, _STONE), _lump(0.15, _STONE), 0.26, _STONE, 0.7, is_rough=True),
    "hedge": Style(partial(_piled_boards, QColor("#6b7040")), _bush(0.08), 0.3, _LEAVES, 0.7),
    "fence": Style(partial(_piled_boards, _WEATHERED), _log(0.12), 0.3, _WEATHERED, 0.7),
    "rail": _BARRIER,
    "sandbags": Style(partial(_sandbags, (-0.08, 0.08)), _sack, 0.32, _SACKING, 0.7),
}
GRILLE = Style(partial(_grille, IRON.lighter(150)), None, 0.1, _GLASS, 0.4)
_LATTICE = Style(partial(_grille, _WEATHERED), None, 0.1, _GLASS, 0.4)
_WINDOWS: dict[WallLook, Style] = {
    "stone": Style(partial(_glazing, _STONE, 1 / 3), None, 0.26, _GLASS, 0.6),
    "timber": Style(partial(_glazing, _BEAM, 1 / 2), None, 0.26, _GLASS, 0.6),
    "brick": Style(partial(_glazing, _PLASTER, 1 / 2), None, 0.26, _GLASS, 0.6),
    "metal": Style(partial(_glazing, IRON, 1), None, 0.26, _GLASS, 0.6),
    **dict.fromkeys(("cave", "rail", "sandbags"), GRILLE),
    **dict.fromkeys(("hedge", "fence"), _LATTICE),
}
_CURTAIN = Style(_curtain, None, 0.12, QColor("#c9607a"), 0.5)


def style_of(kind: WallKind, look: WallLook) -> Style:
    """A door's is that of its wall, whose posts it hangs on."""
    if kind == "curtain":
        return _CURTAIN
    return {"low": _LOW_WALLS, "barricade": _BARRICADES, "window": _WINDOWS}.get(kind, _WALLS)[look]
