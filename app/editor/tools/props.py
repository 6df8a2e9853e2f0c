"""The tool that places props, one at a time or scattered with a brush."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from typing import ClassVar

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QPainterPath

from app.editor.draft import Draft
from app.editor.tools.base import SNAP, EditorTool, labelled_choice, paint_outline
from app.editor.tools.prop_handles import paint_ghosts
from app.play.clicking.form_tool import Button
from engine.editing import parts, props
from engine.editing.props import Entry, Scatter
from engine.fight.state.commands import Parameter
from engine.scenario.problems import BadFile
from engine.scenario.props import MEANING_LABELS
from engine.scenario.wording import sentence
from engine.space.units import Point

_USUAL = "usual"
_MEANINGS = {_USUAL: "Its usual one"} | {str(id): sentence(text) for id, text in MEANING_LABELS.items()}
_BRUSH_RADII = (0.5, 20)
_BRUSH = Parameter("radius", "number", "Brush radius", bounds=_BRUSH_RADII)


class PropTool(EditorTool):
    label, icon, shortcut, edits = "Prop", "table-furniture", "P", "props"
    help = "Click to place it. Q and E turn it, X flips it, and comma and full stop scale it"
    defaults: ClassVar = {SNAP.key: True, _BRUSH.key: 2}

    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self.choices: list[Entry] = [{"kind": "table"}]
        """A click places the first, and the brush mixes them all."""
        self._pictures: dict[str, bytes] = {}
        self._pose: Entry = {"point": [0, 0]}
        self._stroke: Scatter | None = None

    @property
    def needs(self) -> list[Parameter]:
        scatter = Parameter("scatter", "flag", "Scatter", optional=True)
        return [labelled_choice("meaning", "Meaning", _MEANINGS), scatter, _BRUSH if self._scatters else SNAP]

    @property
    def hint(self) -> str:
        return "Drag to scatter. Ctrl-click several in the list to mix them" if self._scatters else self.help

    @property
    def buttons(self) -> list[Button]:
        if self._scatters:
            return []
        return [
            Button("Turn", "rotate-right", partial(self.turn, 1)),
            Button("Flip", "flip-horizontal", partial(self.adjust, props.flipped)),
        ]

    def choose(self, choices: Sequence[Entry], pictures: dict[str, bytes]) -> None:
        """`pictures` are those that the choices name. The draft gets each when it is first placed."""
        self.choices, self._pictures = list(choices), pictures
        self._pose = parts.without_keys(self._pose, "scale")
        self.set_argument("meaning", _USUAL)

    def adjust(self, change: Callable[[Entry], Entry]) -> None:
        """Turn, flip or scale the prop in hand."""
        self._pose = change(self._pose)
        self.changed.emit()

    def turn(self, steps: int) -> None:
        self.adjust(lambda pose: props.turned(pose, steps * turn_step(self.draft)))

    def grabs(self, point: Point) -> bool:
        return self._scatters

    def start_drag(self, point: Point) -> None:
        self.start, self._stroke = point, self._new_stroke()
        self._stroke.move_to(point)

    def hover(self, point: Point | None) -> None:
        if self._stroke and point:
            self._stroke.move_to(point)
        super().hover(point)

    def reset(self) -> None:
        self._stroke = None
        super().reset()

    def click(self, point: Point) -> None:
        if self._scatters:
            stroke = self._stroke or self._new_stroke()
            stroke.move_to(point)
            self.reset()
            self._add("Scatter props", stroke.entries, "There is no room for any there")
        else:
            is_on_map = self.draft.situation.grid.encloses(point)
            self._add("Add: prop", [self._at(point)] * is_on_map, "That is off the map")

    def paint(self, painter: QPainter, pixel: float) -> None:
        if not self.pointer:
            return
        entries = self._stroke.entries if self._stroke else [] if self._scatters else [self._at(self.pointer)]
        paint_ghosts(painter, self.draft, [*map(props.spec_of, entries)], pixel, self._pictures)
        if self._scatters:
            brush = QPainterPath()
            brush.addEllipse(QPointF(*self.pointer), self._radius, self._radius)
            paint_outline(painter, brush, pixel / 2)

    @property
    def _scatters(self) -> bool:
        return bool(self.arguments.get("scatter"))

    @property
    def _radius(self) -> float:
        return min(max(float(self.arguments.get(_BRUSH.key) or 0), _BRUSH_RADII[0]), _BRUSH_RADII[1])

    def _posed(self, choice: Entry) -> Entry:
        meaning = self.arguments.get("meaning", _USUAL)
        return choice | self._pose | ({} if meaning == _USUAL else {"meaning": meaning})

    def _at(self, point: Point) -> Entry:
        entry = self._posed(self.choices[0]) | {"point": [round(point[0], 2), round(point[1], 2)]}
        return props.snapped(entry, self.draft.situation.grid) if self.arguments.get(SNAP.key) else entry

    def _new_stroke(self) -> Scatter:
        return Scatter(self.draft.situation, [*map(self._posed, self.choices)], self._radius, Random())

    def _add(self, label: str, entries: list[Entry], if_none: str) -> None:
        draft = self.draft
        if not entries:
            draft.refuse(if_none)
            return
        used = {each["picture"] for each in entries if "picture" in each}
        try:
            names = {name: draft.keep_picture(name, self._pictures.get(name, b"")) for name in sorted(used)}
        except BadFile as error:
            draft.refuse(str(error))
            return
        added = [
            each | {"picture": names[each["picture"]]} if "picture" in each else each for each in entries
        ]
        everything = parts.entries_of(draft.document, "props") + parts.to_json_value(added)
        draft.edit(label, parts.with_entries(draft.document, "props", everything))


def turn_step(draft: Draft) -> float:
    """The degrees from one side of a cell to the next. On hexes it is half that, to reach the corners too."""
    return 90 if draft.situation.scenario.grid.shape == "square" else 30
