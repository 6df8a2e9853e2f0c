"""The GM's key: the map on one page, with a numbered list of what is on it."""

import textwrap
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import shapely
from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPageLayout, QPainter

from app.canvas.map_renderer import MapRenderer, in_patches
from app.canvas.painting.drawing import draw_disc, is_within, pen, text_path
from app.canvas.painting.strip_cache import SMOOTH
from app.canvas.printing import DOTS, MARGIN, inches_of, part_of, pdf_pages, title_of
from app.canvas.without_secrets import in_daylight
from app.ui.theme import font
from app.ui.widgets import draw_elided
from engine.fight.state.one_level import situation_on
from engine.fight.state.situation import Situation
from engine.fight.visibility.known_levels import stair_ends_of
from engine.files.scenarios.raw_scenario import Progress, no_progress
from engine.scenario.model import PLAYERS
from engine.scenario.problems import Problem
from engine.scenario.wording import sentence
from engine.space.units import Box, Point, level_of

_BLACK, _WHITE = QColor("black"), QColor("white")
_TITLE_HEIGHT = 56
_GAP = 24
_COLUMN_WIDTH = 340
_PIN = 11
_LARGEST_LIST = 0.55
"""Its share of the page."""
_FITS = ((19, 20_000), (16, 20_000), (14, 20_000), (14, 400), (14, 120), (14, 0))
"""The size of type and the longest text to try, until the list fits."""
_WRAPPED = int(Qt.TextFlag.TextWordWrap | Qt.TextFlag.TextExpandTabs)


@dataclass(frozen=True)
class KeyEntry:
    title: str
    text: str
    points: tuple[Point, ...]

    def shortened(self, longest: int) -> "KeyEntry":
        if len(self.text) <= longest:
            return self
        return replace(self, text=textwrap.shorten(self.text, longest, placeholder="…") if longest else "")


class _Layout:
    """Where the map and the entries go on a page of this size, in `DOTS`."""

    def __init__(self, size: QSizeF, box: Box, entries: list[KeyEntry]) -> None:
        self.size = size
        self.area = area = QRectF(QPointF(), size).marginsRemoved(QMarginsF() + MARGIN * DOTS)
        for self.type_size, longest in _FITS:
            self.placed = self._in_columns([entry.shortened(longest) for entry in entries])
            if len(self.placed) == len(entries):
                break
        self.left_out = len(entries) - len(self.placed)
        self.cut_short = sum(len(each.text) > longest for each in entries)
        list_height = max((place.bottom() for _, place in self.placed), default=0)
        width, height = box[2] - box[0], box[3] - box[1]
        self.scale = min(
            area.width() / width, (area.height() - _TITLE_HEIGHT - _GAP - list_height) / height, DOTS
        )
        corner = QPointF(area.center().x() - width * self.scale / 2, area.top() + _TITLE_HEIGHT)
        self.frame = QRectF(corner, QSizeF(width, height) * self.scale)

    def text_height(self, text: str, width: float, is_bold: bool) -> float:
        metrics = QFontMetricsF(font(self.type_size, is_bold))
        return metrics.boundingRect(QRectF(0, 0, width, 1), _WRAPPED, text).height() if text else 0.0

    def _in_columns(self, entries: list[KeyEntry]) -> list[tuple[KeyEntry, QRectF]]:
        """The entries that fit, with their places in columns of about equal height."""
        columns = int(self.area.width() // _COLUMN_WIDTH)
        pitch = (self.area.width() + _GAP) / columns
        width, room = pitch - _GAP - 3 * _PIN, self.area.height() * _LARGEST_LIST
        heights = [
            max(
                self.text_height(each.title, width, True) + self.text_height(each.text, width, False),
                2 * _PIN,
            )
            + 8
            for each in entries
        ]
        placed, column, top, left_over = [], 0, 0.0, sum(heights)
        for entry, height in zip(entries, heights, strict=True):
            is_full = column < columns - 1 and top >= (top + left_over) / (columns - column)
            if top and (is_full or top + height > room):
                column, top = column + 1, 0.0
            if column == columns or height > room:
                break
            placed.append((entry, QRectF(column * pitch + 3 * _PIN, top, width, height)))
            top, left_over = top + height, left_over - height
        return placed


class GmKey:
    """The page for the level on show."""

    def __init__(self, situation: Situation, box: Box, paper: str, saves_ink: bool) -> None:
        at_rest = Situation(situation.loaded, replace(situation.state, combat=None, lead=None))
        self._renderer = MapRenderer(in_daylight(at_rest.showing(situation.shown_level)), saves_ink=saves_ink)
        self._box, self._name = box, title_of(situation)
        upright, entries = inches_of(paper) * DOTS, key_entries(situation, box)
        self._layout = min(
            (_Layout(size, box, entries) for size in (upright, upright.transposed())),
            key=lambda layout: (layout.left_out, layout.cut_short, -layout.scale),
        )
        self.size = self._layout.size
        self.is_upright = self.size.width() < self.size.height()
        counts = {
            "entries of the key were cut short, to fit one page": self._layout.cut_short,
            "entries were left out of the key, to fit one page": self._layout.left_out,
        }
        self.warnings = tuple(Problem("", f"{cause} ({n:,})", "warning") for cause, n in counts.items() if n)

    def picture(self, zoom: float = 1.0, progress: Progress = no_progress) -> QImage:
        image = QImage((self.size * zoom).toSize(), QImage.Format.Format_RGB32)
        image.fill(_WHITE)
        with QPainter(image) as painter:
            painter.scale(zoom, zoom)
            self.paint(painter, zoom, progress)
        return image

    def paint(self, painter: QPainter, detail: float, progress: Progress) -> None:
        """`detail` is the pixels of map to a dot."""
        area, frame, scale = self._layout.area, self._layout.frame, self._layout.scale
        painter.setRenderHints(SMOOTH)
        painter.setPen(_BLACK)
        painter.setFont(font(32, bold=True))
        draw_elided(painter, QRectF(area.topLeft(), QSizeF(area.width(), _TITLE_HEIGHT - 12)), self._name)
        painter.drawImage(frame, in_patches(self._box, scale * detail, self._renderer.picture, progress))
        # Each pin stands beside its thing, so as not to hide it.
        origin = (
            frame.topLeft() - QPointF(*self._box[:2]) * scale + QPointF(1, -1) * (0.25 * scale + 0.6 * _PIN)
        )
        for number, (entry, place) in enumerate(self._layout.placed, 1):
            for point in entry.points:
                _paint_pin(painter, number, origin + QPointF(*point) * scale)
            self._paint_entry(painter, number, entry, place.translated(area.left(), frame.bottom() + _GAP))

    def _paint_entry(self, painter: QPainter, number: int, entry: KeyEntry, place: QRectF) -> None:
        _paint_pin(painter, number, place.topLeft() + QPointF(-2 * _PIN, _PIN))
        painter.setPen(_BLACK)
        for text, is_bold in ((entry.title, True), (entry.text, False)):
            painter.setFont(font(self._layout.type_size, is_bold))
            painter.drawText(place, _WRAPPED, text)
            place.translate(0, self._layout.text_height(text, place.width(), is_bold))


def pdf_of_keys(keys: Sequence[GmKey], title: str, paper: str, progress: Progress) -> bytes:
    buffer = QBuffer()
    with pdf_pages(buffer, title, paper, keys[0].is_upright) as (writer, painter):
        for number, key in enumerate(keys):
            if number:
                turns = QPageLayout.Orientation
                writer.setPageOrientation(turns.Portrait if key.is_upright else turns.Landscape)
                writer.newPage()
            key.paint(painter, 1.5, part_of(progress, number, len(keys)))
    return bytes(buffer.data().data())


def _paint_pin(painter: QPainter, number: int, centre: QPointF) -> None:
    draw_disc(painter, centre, _PIN, _WHITE, pen(_BLACK, 1.5))
    painter.fillPath(text_path(str(number), _PIN * (1.25 if number < 100 else 0.9), centre), _BLACK)


def key_entries(whole: Situation, box: Box) -> list[KeyEntry]:
    """Notes, stairs, doors, objects, devices and creatures on the level on show. Like ones share an entry."""
    situation = situation_on(whole, whole.shown_level)
    state, centre = situation.state, situation.grid.centre
    things = [(note.title, note.text, note.point) for note in situation.scenario.notes]
    for end in stair_ends_of(whole.layout):
        if end.to and level_of(end.cell) == whole.shown_level:
            way = f"{'Ladder' if end.is_ladder else 'Stairs'} {'up' if end.goes_up else 'down'}"
            is_within_level = level_of(end.to) == whole.shown_level
            to = "" if is_within_level else f" to {whole.scenario.level_name(level_of(end.to))}"
            things.append((way + to, "", centre(end.cell)))
    for wall in situation.space.layout.doors:
        door = state.doors[wall.id or ""]
        if (
            words := ["secret"] * door.secret
            + ["locked"] * (door.state == "locked")
            + ["barred"] * bool(door.barred)
        ):
            middle = shapely.LineString(wall.points).interpolate(0.5, normalized=True)
            things.append((sentence(f"{', '.join(words)} door"), "", (middle.x, middle.y)))
    for each in state.map_objects.values():
        things.append(
            (sentence(each.name), "" if each.is_known_to(PLAYERS) else "Not yet found", centre(each.cell))
        )
    things += [(sentence(each.name), "", centre(each.cell)) for each in state.devices.values() if each.cell]
    for token in situation.tokens:
        words = [
            token.side,
            situation.health(token).text,
            *["hidden"] * token.hidden,
            *["asleep"] * token.asleep,
        ]
        things.append((token.name, sentence(", ".join(filter(None, words))), situation.middle(token)))
    points: dict[tuple[str, str], list[Point]] = defaultdict(list)
    for title, text, point in things:
        if is_within(box, point):
            points[title, text].append(point)
    return [
        KeyEntry(f"{title} × {len(spots)}" if spots[1:] else title, text, tuple(spots))
        for (title, text), spots in points.items()
    ]
