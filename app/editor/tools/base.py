"""What the editor's tools share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath

from app.canvas.painting.drawing import pen, stroke
from app.editor.draft import Draft
from app.play.clicking.form_tool import FormTool
from app.ui.theme import GOLD, INK, TEXT, faded
from engine.editing.parts import Part
from engine.editing.walls import snap_point
from engine.fight.state.commands import Parameter
from engine.fight.state.questions import Option
from engine.scenario.wording import sentence
from engine.space.units import Point

SNAP = Parameter("snap", "flag", "Snap to the grid", optional=True)
DRAWN = Parameter("drawn", "flag", "Drawn over the picture", optional=True)
_GRIP_PIXELS = 9


class EditorTool(FormTool):
    label: ClassVar[str]
    icon: ClassVar[str]
    shortcut: ClassVar[str] = ""
    help: ClassVar[str]
    defaults: ClassVar[dict[str, Any]] = {}
    edits: ClassVar[str] = ""
    """The list of the document that it adds to, if it is one that cannot be edited in every draft."""

    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self.draft = draft
        self.arguments = dict(self.defaults)
        self.pointer: Point | None = None
        self.start: Point | None = None
        """Where the drag that is under way began."""
        self.pixel: Callable[[], float] = lambda: 1 / 48
        """The width of a pixel, in cells."""

    @property
    def is_available(self) -> bool:
        return not self.edits or self.edits in self.draft.keys

    @property
    def title(self) -> str:
        return self.label

    @property
    def hint(self) -> str:
        return self.help

    @property
    def shown_needs(self) -> Sequence[Parameter]:
        return [each for each in self.needs if each is not DRAWN or self.draft.document.get("picture")]

    @property
    def drawn(self) -> dict[str, Any]:
        """The field that marks a new wall, floor or patch of terrain as drawn, if that is asked for."""
        return {DRAWN.key: True} if DRAWN in self.shown_needs and self.arguments.get(DRAWN.key) else {}

    @property
    def grip(self) -> float:
        return min(_GRIP_PIXELS * self.pixel(), 0.45)

    @property
    def is_under_way(self) -> bool:
        return self.start is not None

    def leave_level(self) -> tuple[Part, ...]:
        """End the gesture, unless it joins this level to another. Returns what stays selected."""
        self.reset()
        return ()

    def fill_in_options(self) -> None:
        """Choose the first option for each parameter that has no choice yet, or one no longer offered."""
        for parameter in self.needs:
            ids = [option.id for option in parameter.options]
            if parameter.kind == "option" and ids and self.arguments.get(parameter.key) not in ids:
                self.arguments[parameter.key] = ids[0]

    def grabs(self, point: Point) -> bool:
        return True

    def start_drag(self, point: Point) -> None:
        self.start = point

    def hover(self, point: Point | None) -> None:
        self.pointer = point
        self.changed.emit()

    def reset(self) -> None:
        self.start = None
        self.changed.emit()

    def snap(self, point: Point, ignoring: Point | None = None) -> Point:
        geometry = self.draft.situation.loaded.geometry
        return snap_point(geometry, point, self.grip, bool(self.arguments.get(SNAP.key)), ignoring)

    def paint(self, painter: QPainter, pixel: float) -> None: ...


def choice(key: str, label: str, words: Iterable[str]) -> Parameter:
    return labelled_choice(key, label, {word: sentence(word) for word in words})


def labelled_choice(key: str, label: str, labels_by_id: Mapping[str, str]) -> Parameter:
    return Parameter(key, "option", label, options=tuple(Option(*each) for each in labels_by_id.items()))


def paint_outline(painter: QPainter, path: QPainterPath, pixel: float, colour: QColor = GOLD) -> None:
    stroke(painter, path, pen(faded(INK, 0.7), 5 * pixel), pen(colour, 2.5 * pixel))


def paint_handle(
    painter: QPainter, point: Point, pixel: float, colour: QColor = TEXT, size: float = 4.5
) -> None:
    painter.setPen(pen(INK, 1.5 * pixel))
    painter.setBrush(colour)
    corner = QPointF(size, size) * pixel
    painter.drawRect(QRectF(QPointF(*point) - corner, QPointF(*point) + corner))


def ring_of(start: Point, end: Point) -> list[Point]:
    (left, right), (top, bottom) = sorted((start[0], end[0])), sorted((start[1], end[1]))
    return [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
