"""A map on paper, at one inch a cell."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import shapely
from PySide6.QtCore import QBuffer, QLocale, QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPageLayout, QPageSize, QPainter, QPdfWriter

from app.canvas.level_stack import floor_region
from app.canvas.map_renderer import MapRenderer, in_patches
from app.canvas.painting.drawing import grown, pen
from app.ui.theme import font
from engine.fight.state.situation import Situation
from engine.files.scenarios.raw_scenario import Progress
from engine.space.units import GROUND, TOUCH, Box

MOST_PAGES = 500
DOTS = 150
"""To an inch of paper."""
MARGIN = 0.5
"""In inches. Printers cannot reach the edge of the paper."""

_SLIVER = 0.01
_INK = QColor("black")


def usual_paper() -> str:
    on_letter = QLocale.system().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
    return "Letter" if on_letter else "A4"


def inches_of(paper: str) -> QSizeF:
    return _page_size(paper).size(QPageSize.Unit.Inch)


def pages_for(box: Box, paper: str) -> list[list[Box]]:
    """The part of the map on each page, row by row. The paper is turned whichever way takes fewer."""
    left, top, right, bottom = box
    size = inches_of(paper)
    short, long = (math.floor(side - 2 * MARGIN + TOUCH) for side in (size.width(), size.height()))
    layouts = (
        (math.ceil((right - left) / wide - TOUCH), math.ceil((bottom - top) / high - TOUCH), wide, high)
        for wide, high in ((short, long), (long, short))
    )
    across, down, wide, high = min(layouts, key=lambda layout: layout[0] * layout[1])
    xs, ys = [left + n * wide for n in range(across)], [top + n * high for n in range(down)]
    return [[(x, y, min(x + wide, right), min(y + high, bottom)) for x in xs] for y in ys]


@contextmanager
def pdf_pages(
    buffer: QBuffer, title: str, paper: str, is_upright: bool
) -> Iterator[tuple[QPdfWriter, QPainter]]:
    """The painter works in `DOTS` from the corner of the paper."""
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("Enfilade")
    writer.setResolution(DOTS)
    turn = QPageLayout.Orientation.Portrait if is_upright else QPageLayout.Orientation.Landscape
    writer.setPageLayout(QPageLayout(_page_size(paper), turn, QMarginsF()))
    with QPainter(writer) as painter:
        yield writer, painter


def title_of(situation: Situation) -> str:
    """The map's name, with that of the level on show if there are several."""
    scenario = situation.scenario
    level = f", {scenario.level_name(situation.shown_level)}" if scenario.levels else ""
    return " ".join(f"{scenario.name}{level}".split())


def is_printed(situation: Situation, page: Box) -> bool:
    """Whether the level on show needs the page. Only the ground needs those on which it has no floor."""
    if situation.shown_level == GROUND:
        return True
    floor = floor_region(situation.loaded.geometry, situation.shown_level)
    return floor.intersects(shapely.box(*grown(page, -_SLIVER)))


def printed(renderers: Sequence[MapRenderer], box: Box, paper: str, progress: Progress) -> bytes:
    """Each page holds a picture and no shapes of the map, so nothing hidden can be lifted out of it."""
    rows, buffer = pages_for(box, paper), QBuffer()
    (left, top, right, bottom), across = rows[0][0], len(rows[0])
    places = [
        (each, row, column) for each in renderers for row in range(len(rows)) for column in range(across)
    ]
    pages = [
        (each, row, column) for each, row, column in places if is_printed(each.situation, rows[row][column])
    ]
    count = len(pages := pages or places[:1])
    is_upright, is_first = right - left <= inches_of(paper).width() - 2 * MARGIN + TOUCH, True
    with pdf_pages(buffer, renderers[0].situation.scenario.name, paper, is_upright) as (writer, painter):
        corner = QPointF(writer.width() - (right - left) * DOTS, writer.height() - (bottom - top) * DOTS) / 2
        for number, (renderer, row, column) in enumerate(pages):
            part = part_of(progress, number, count)
            image = in_patches(rows[row][column], DOTS, renderer.picture, part)
            if renderer.situation.viewer and _is_blank(image) and not (is_first and number == count - 1):
                continue
            if not is_first:
                writer.newPage()
            is_first = False
            place = f"row {row + 1} of {len(rows)}, column {column + 1} of {across}"
            _paint_page(painter, image, corner, title_of(renderer.situation), place)
    return bytes(buffer.data().data())


def part_of(progress: Progress, page: int, pages: int) -> Progress:
    return lambda share, _: progress((page + share) / pages, f"Drawing page {page + 1} of {pages}")


def _page_size(paper: str) -> QPageSize:
    return QPageSize(QPageSize.PageSizeId[paper])


def _is_blank(image: QImage) -> bool:
    blank = QImage(image.size(), image.format())
    blank.fill(image.pixel(0, 0))
    return image == blank and image.pixelColor(0, 0) in (_INK, QColor("white"))


def _paint_page(painter: QPainter, image: QImage, corner: QPointF, name: str, place: str) -> None:
    rect = QRectF(corner, image.size())
    painter.drawImage(rect, image)
    painter.setPen(pen(_INK, 1, flat=True))
    for x, outward in ((rect.left(), -1), (rect.right(), 1)):
        for y, upward in ((rect.top(), -1), (rect.bottom(), 1)):
            painter.drawLine(QPointF(x + 6 * outward, y), QPointF(x + 26 * outward, y))
            # Above the map they would cross the label.
            if upward == 1:
                painter.drawLine(QPointF(x, y + 6), QPointF(x, y + 26))
    painter.setFont(font(18))
    title = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, 350)
    label = f"{title}: {place}. Print at 100%: a cell is one inch."
    painter.drawText(QPointF((MARGIN + 0.2) * DOTS, rect.top() - 12), label)
