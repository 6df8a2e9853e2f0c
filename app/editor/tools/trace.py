"""Traces the walls of the picture: by example, round a clicked region, or from a mask."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar

import shapely
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from app.canvas.painting.drawing import polyline
from app.editor.draft import Draft
from app.editor.tools.base import EditorTool, labelled_choice, paint_outline
from app.editor.tools.trace_review import Review
from app.library.portraits import ask_for_picture
from app.play.clicking.form_tool import Button, Slider
from app.ui.background_work import Cancelled, run_in_background
from engine.editing.parts import entries_of, entry_of
from engine.editing.tracing.proposals import AMOUNTS, ProposedWall, with_proposals
from engine.editing.walls import with_wall
from engine.files.disk import read_bytes
from engine.files.pictures import LARGEST_PICTURE
from engine.files.scenarios.raw_scenario import Progress, RawScenario, share_of
from engine.scenario.problems import BadFile
from engine.scenario.wording import sentence
from engine.space.units import Point

if TYPE_CHECKING:
    from engine.editing.tracing.tracer import Tracer, Tracing

_WAY = labelled_choice("way", "From", {"example": "Examples", "region": "Region", "mask": "Mask"})
_HINTS = {
    "example": "Drag along two or three walls, one of each look",
    "region": "Click the floor of a cave to trace its edge",
    "mask": "Take the walls from a picture of them, or of the floor, in two tones",
}
_REVIEW_HINTS = {
    "example": "Click a line to reject it, or Shift-click a part. Drag along a missed wall",
    "region": "Click a line to reject it, or more floor to add it",
    "mask": "Click a line to reject it",
}
_WOBBLE = 0.15
_SHORTEST_EXAMPLE = 0.5
_SHARE_FOR_TIDYING = 0.2


class TraceTool(EditorTool):
    label, icon, shortcut, help = "Trace", "auto-fix", "Shift+T", "Find the walls in the picture"
    defaults: ClassVar = {_WAY.key: "example"}
    needs = (_WAY,)
    confirm_label = "Accept"

    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self.review = Review()
        self._tracer: Tracer | None = None
        self._trail: list[Point] = []
        self._floors: list[Point] = []
        self._sketches: list[Any] = []
        """The walls that were drawn as examples. Accepting replaces them with tidy ones."""
        self._traced: object = None
        """The map that the proposals are for. They hide when it changes, and come back with an undo."""
        self._is_reviewing, self._picture = False, draft.document.get("picture")
        draft.changed.connect(self._follow_draft)

    @property
    def _way(self) -> str:
        return str(self.arguments[_WAY.key])

    @property
    def hint(self) -> str:
        return (_REVIEW_HINTS if self._is_reviewing else _HINTS)[self._way]

    @property
    def slider(self) -> Slider | None:
        return (
            Slider("Fewer", "More", AMOUNTS, self.review.amount, self._slide) if self._is_reviewing else None
        )

    @property
    def buttons(self) -> list[Button]:
        by_way = {
            "example": [Button("Find more like these", "auto-fix", self._find_more)],
            "mask": [Button("Choose a mask…", "image-outline", self._choose_mask)],
        }
        return by_way.get(self._way, [])

    @property
    def can_confirm(self) -> bool:
        return self._is_reviewing

    def set_argument(self, key: str, value: Any) -> None:
        if value != self._way:
            self._discard()
        super().set_argument(key, value)

    def grabs(self, point: Point) -> bool:
        return self._way == "example"

    def start_drag(self, point: Point) -> None:
        self.start, self._trail = point, [point]

    def hover(self, point: Point | None) -> None:
        if self.start and point:
            self._trail.append(point)
        super().hover(point)

    def click(self, point: Point) -> None:
        if self.start:
            self._add_example(point)
        elif self._is_reviewing and self.review.toggle(point, self.grip):
            self.changed.emit()
        elif self._way == "region":
            floors, raw = [*self._floors, point] if self._is_reviewing else [point], self._raw
            if self._trace(lambda tracer, progress: tracer.round_regions(raw, floors, progress)):
                self._floors = floors
        else:
            self.draft.refuse(self.hint)

    def add_waypoint(self, point: Point) -> None:
        if not self.start and self._is_reviewing and self.review.reject_part(point, self.grip):
            self.changed.emit()
        else:
            self.click(point)

    def confirm(self) -> None:
        if self._is_reviewing and self.review.kept:
            self.draft.edit(
                "Trace walls", with_proposals(self.draft.document, self.review.kept, self._sketches)
            )
        else:
            self.draft.refuse("There is nothing to accept")

    def reset(self) -> None:
        self._trail = []
        super().reset()

    def cancel(self) -> None:
        """A stray right click leaves the tool, but the proposals wait there."""
        (self.reset if self.start else self.closed.emit)()

    def close(self) -> None:
        if self._is_reviewing:
            self._discard()
        else:
            super().close()

    def paint(self, painter: QPainter, pixel: float) -> None:
        if self._is_reviewing:
            self.review.paint(painter, pixel, None if self.start else self.pointer, self.grip)
        else:
            for wall in entries_of(self.draft.document, "walls"):
                if wall in self._sketches:
                    paint_outline(painter, polyline(wall["points"]), pixel)
        paint_outline(painter, polyline(self._trail), pixel)

    def _add_example(self, end: Point) -> None:
        line = shapely.LineString([*self._trail, end]).simplify(_WOBBLE)
        self.reset()
        if line.length < _SHORTEST_EXAMPLE:
            self.draft.refuse("Drag further: an example should be a cell or more long")
            return
        points = [(round(x, 2), round(y, 2)) for x, y in line.coords]
        document, part = with_wall(self.draft.document, "wall", points)
        self._sketches.append(entry_of(document, part))
        self.draft.edit("Draw an example", document)
        if self._is_reviewing:
            self._find_more()

    def _find_more(self) -> None:
        raw, sketches, rejected = self._raw, list(self._sketches), self.review.rejected_walls
        self._trace(lambda tracer, progress: tracer.by_example(raw, sketches, rejected, progress))

    def _choose_mask(self) -> None:
        document, path = self.draft.document, ask_for_picture(self._screen, "Choose a mask")
        if path:
            self._trace(lambda tracer, _: tracer.from_mask(document, read_bytes(path, LARGEST_PICTURE), path))

    def _trace(self, begin: Callable[["Tracer", Progress], "Tracing"]) -> bool:
        """Show the proposals and return True, unless the user cancels or something is wrong."""

        def work(progress: Progress) -> dict[int, list[ProposedWall]]:
            from engine.editing.tracing.tracer import Tracer

            self._tracer = self._tracer or Tracer("")
            tracing, found = begin(self._tracer, share_of(progress, 0, 1 - _SHARE_FOR_TIDYING)), {}
            for number, amount in enumerate(AMOUNTS):
                share_of(progress, 1 - _SHARE_FOR_TIDYING, 1)(number / len(AMOUNTS), "Tidying the lines")
                found[amount] = tracing(amount)
            return found

        try:
            self.review.show(run_in_background(self._screen, "Getting ready to trace", work))
        except BadFile as error:
            self.draft.refuse(sentence(error.problems[0].cause))
            return False
        except Cancelled:
            return False
        self._traced = self._map
        self._follow_draft()
        if not self.review.kept:
            self.draft.refuse("Nothing new was found. Try the slider")
        self.changed.emit()
        return True

    def _slide(self, amount: int) -> None:
        self.review.set_amount(amount)
        self.changed.emit()

    def _discard(self) -> None:
        self.review, self._traced = Review(), None
        self._follow_draft()

    def _follow_draft(self) -> None:
        if (picture := self.draft.document.get("picture")) != self._picture:
            self._picture, self.review, self._traced = picture, Review(), None
        if (is_reviewing := self._traced is not None and self._traced == self._map) != self._is_reviewing:
            self._is_reviewing, self.close_label = is_reviewing, "Discard" if is_reviewing else "Done"
            self.form_changed.emit()
            self.changed.emit()

    @property
    def _raw(self) -> RawScenario:
        return RawScenario(self.draft.document, self.draft.pictures)

    @property
    def _map(self) -> object:
        document = self.draft.document
        walls = [each for each in entries_of(document, "walls") if each not in self._sketches]
        return self.draft.level, document["grid"], walls

    @property
    def _screen(self) -> QWidget:
        screen = self.draft.parent()
        assert isinstance(screen, QWidget)
        return screen
