"""Animation. It follows the state, and nothing waits for it to finish."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby

from PySide6.QtCore import QElapsedTimer, QLineF, QObject, QPointF, QTimer, Signal
from PySide6.QtGui import QPainter, QPainterPath

from app.canvas.level_stack import stack_of
from app.canvas.painting.camera import Camera
from app.canvas.painting.drawing import cells_path, pen
from app.ui.theme import GOLD, INK, TEXT, TONES, faded, font
from engine.fight.state.log import Callout, Cue, Flash, Slide, Strike
from engine.fight.state.situation import Situation
from engine.space.units import Point

_SECONDS_A_STEP = 0.07
_LONGEST_SLIDE = 0.6
_STRIKE = 0.24
_FLASH = 0.5
_CALLOUT = 1.1
_CALLOUT_STAGGER = 0.3


@dataclass(frozen=True)
class _Timed:
    cue: Cue
    start: float
    length: float
    points: tuple[Point, ...] = ()
    shape: QPainterPath = field(default_factory=QPainterPath)
    lane: int = 0
    """How many callouts on the same token are still showing when this one starts."""

    def progress(self, now: float) -> float:
        return (now - self.start) / self.length


class Animation(QObject):
    advanced = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.is_enabled = True
        self._playing: list[_Timed] = []
        self._clock = QElapsedTimer()
        self._timer = QTimer(self, interval=16)
        self._timer.timeout.connect(self._advance)

    @property
    def is_running(self) -> bool:
        return self._timer.isActive()

    def play(self, before: Situation, after: Situation, cues: Iterable[Cue]) -> None:
        """Stop what is playing, and play these cues in order, starting from the earlier situation."""
        self._playing = _schedule(before, after, cues) if self.is_enabled else []
        self._clock.invalidate()
        if self._playing:
            self._timer.start()

    def places(self) -> dict[str, Point]:
        """Where to draw the tokens that have not yet arrived."""
        now, places = self._now, {}
        for timed in reversed(self._playing):
            if isinstance(timed.cue, Slide) and (progress := max(timed.progress(now), 0.0)) < 1:
                along = progress * progress * (3 - 2 * progress) * (len(timed.points) - 1)
                x, y = timed.points[int(along)]
                to_x, to_y = timed.points[min(int(along) + 1, len(timed.points) - 1)]
                places[timed.cue.token] = (x + (to_x - x) * (along % 1), y + (to_y - y) * (along % 1))
        return places

    def paint(self, painter: QPainter, camera: Camera) -> None:
        """`painter` works in the view's pixels."""
        for timed in self._playing:
            progress = timed.progress(self._now)
            if not 0 <= progress < 1:
                continue
            points = [camera.to_view(point) for point in timed.points]
            if isinstance(timed.cue, Flash):
                colour = faded(GOLD.lighter(130), 0.8 * (1 - progress) ** 2)
                painter.fillPath(camera.transform.map(timed.shape), colour)
            elif isinstance(timed.cue, Strike):
                _paint_strike(painter, QLineF(*points), timed.cue.hit, progress, camera.scale)
            elif isinstance(timed.cue, Callout):
                _paint_callout(painter, points[0], timed.cue, timed.lane, progress, camera.scale)

    @property
    def _now(self) -> float:
        """The time since the first frame. On a large map, preparing that can take as long as a slide."""
        if not self._clock.isValid():
            self._clock.start()
        return self._clock.elapsed() / 1000

    def _advance(self) -> None:
        self._playing = [timed for timed in self._playing if timed.progress(self._now) < 1]
        if not self._playing:
            self._timer.stop()
        self.advanced.emit()


def _schedule(before: Situation, after: Situation, cues: Iterable[Cue]) -> list[_Timed]:
    tokens = {**after.state.tokens, **before.state.tokens}
    cells = {id: token.cell for id, token in tokens.items()}

    stack = stack_of(after)

    def middle(id: str) -> Point:
        marker = stack.markers.get(id)
        return marker.point if marker else before.grid.middle(cells[id], tokens[id].size)

    def is_drawn(id: str) -> bool:
        return id in stack.markers or stack.shows(cells[id])

    timeline, now, slides_start = [], 0.0, 0.0
    arrivals: dict[str, float] = {}
    for cue in cues:
        match cue:
            case Slide(id, route) if id in tokens:
                # After a question, part of the route has been shown already.
                is_under_way = cells[id] in route and id in before.state.tokens
                ahead = route[route.index(cells[id]) :] if is_under_way else route
                runs = [tuple(run) for is_shown, run in groupby(ahead, stack.shows) if is_shown]
                if id not in stack.markers and not runs:
                    cells[id] = route[-1]
                    continue
                shown = ahead if id in stack.markers else runs[-1]
                points = tuple(before.grid.middle(cell, tokens[id].size) for cell in shown)
                length = min(_SECONDS_A_STEP * len(points), _LONGEST_SLIDE)
                # Consecutive slides start together.
                start = max(slides_start, arrivals.get(id, 0.0))
                timeline.append(_Timed(cue, start, length, points))
                cells[id], now = route[-1], max(now, start + length)
                arrivals[id] = start + length
            case Strike(attacker, target) if (
                attacker in tokens and target in tokens and (is_drawn(attacker) or is_drawn(target))
            ):
                timeline.append(_Timed(cue, now, _STRIKE * 1.5, (middle(attacker), middle(target))))
                now += _STRIKE * 0.6
            case Flash(lit):
                timeline.append(
                    _Timed(cue, now, _FLASH, shape=cells_path(before.grid, filter(stack.shows, lit)))
                )
                now += _FLASH / 3
            case Callout(id) if id in tokens and is_drawn(id):
                earlier = [t.start for t in timeline if isinstance(t.cue, Callout) and t.cue.token == id]
                start = max([now, *(start + _CALLOUT_STAGGER for start in earlier)])
                lane = sum(other + _CALLOUT > start for other in earlier)
                timeline.append(_Timed(cue, start, _CALLOUT, (middle(id),), lane=lane))
        if not isinstance(cue, Slide):
            slides_start = now
    return timeline


def _paint_strike(painter: QPainter, line: QLineF, is_hit: bool, progress: float, scale: float) -> None:
    if not is_hit and line.length():
        line.setAngle(line.angle() + min(28 * scale / line.length(), 25))
        line.setLength(line.length() + scale * 0.6)
    tracer = QLineF(line.pointAt(max(progress * 2 - 1, 0)), line.pointAt(min(progress * 2.5, 1)))
    for colour, width in ((faded(GOLD, 0.4), 7), (TEXT, 2.5)):
        painter.setPen(pen(colour, width))
        painter.drawLine(tracer)
    if is_hit and progress > 0.4:
        painter.setPen(pen(faded(GOLD, 1 - progress), 3))
        painter.setBrush(faded(TEXT, 0.8 * (1 - progress)))
        painter.drawEllipse(line.p2(), scale * 0.7 * progress, scale * 0.7 * progress)


def _paint_callout(
    painter: QPainter, origin: QPointF, cue: Callout, lane: int, progress: float, scale: float
) -> None:
    size = min(max(scale * 0.42, 17), 34)
    text = QPainterPath()
    text.addText(0, 0, font(size, bold=True), cue.text)
    rise = size * (0.5 * progress + lane - 0.2)
    text.translate(origin - QPointF(text.boundingRect().center().x(), rise))
    opacity = min((1 - progress) * 3, 1)
    painter.strokePath(text, pen(faded(INK, opacity), 4.5))
    painter.fillPath(text, faded(TONES[cue.tone], opacity))
