"""The tools that make one thing on the map work another: a lever its door, or an area its ambush."""

from PySide6.QtGui import QPainter

from app.canvas.dragged_cells import cells_boxed
from app.canvas.painting.drawing import cells_path, path_of
from app.editor.draft import Draft
from app.editor.link_layer import Anchor, anchor_of, paint_link
from app.editor.tools.base import EditorTool, labelled_choice, paint_outline
from app.play.clicking.proposals import door_at
from app.ui.theme import GOLD, TEXT
from engine.editing import links, parts
from engine.editing.links import Link
from engine.editing.parts import Part
from engine.fight.gm.secrets import TOGGLE
from engine.fight.state.commands import Parameter
from engine.files.scenarios.raw_scenario import Document
from engine.scenario.model import PLAYERS
from engine.scenario.wording import unused_name
from engine.space.units import Point

_DOOR_VERBS = {TOGGLE: "Opens or shuts", "open": "Opens", "closed": "Closes", "locked": "Locks"}


class LinkTool(EditorTool):
    """The link starts from what is selected, so that its triggers show in the form as they are made."""

    label, icon, shortcut = "Link", "link-variant", "J"
    help = "Click a lever, device, door or area, and then what it works"
    edits = "triggers"

    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self._door: str | None = None
        """A door that was taken to another level. It cannot stay selected, as each numbers its own walls."""
        draft.selected.connect(self._drop_door)
        draft.selected.connect(self.form_changed)

    @property
    def source(self) -> Part | None:
        if self._door:
            walls = enumerate(parts.entries_of(self.draft.linkable[0], "walls"))
            return next(
                (Part("walls", number) for number, each in walls if each.get("id") == self._door), None
            )
        selection = self.draft.selection
        is_one = len(selection) == 1 and links.can_start_a_link(self.draft.document, selection[0])
        return selection[0] if is_one else None

    @property
    def is_from_afar(self) -> bool:
        """Whether what is selected is on another level."""
        return any(each not in self.draft.shapes.by_part for each in self.draft.selection)

    def leave_level(self) -> tuple[Part, ...]:
        source = self.source
        self.reset()
        if source and source.key == "walls":
            self._door = parts.entry_of(self.draft.linkable[0], source)["id"]
        return (source,) if source and not self._door else ()

    def reset(self) -> None:
        self._drop_door()
        super().reset()

    def _drop_door(self) -> None:
        self._door = None

    @property
    def hint(self) -> str:
        return (
            "Click a door, a light, foes or a hidden thing, on any level. Click again to unlink it"
            if self.source
            else self.help
        )

    @property
    def needs(self) -> list[Parameter]:
        return [labelled_choice("door", "A linked door", _DOOR_VERBS)]

    @property
    def is_under_way(self) -> bool:
        return self.start is not None or self.source is not None

    def cancel(self) -> None:
        if self.source and self.start is None:
            self.reset()
            self.draft.select(())
            self.form_changed.emit()
        else:
            super().cancel()

    def grabs(self, point: Point) -> bool:
        return False

    def click(self, point: Point) -> None:
        draft, source, part = self.draft, self.source, self._part_at(point)
        if part and source and self._is_target(part):
            self._switch(Link(source, part))
        elif part and links.can_start_a_link(draft.document, part):
            draft.select([part])
        else:
            draft.refuse(self.hint)

    def paint(self, painter: QPainter, pixel: float) -> None:
        shapes, source, part = (
            self.draft.shapes.by_part,
            self.source,
            self.pointer and self._part_at(self.pointer),
        )
        target = part if part and source and self._is_target(part) else None
        if part and (target or links.can_start_a_link(self.draft.document, part)):
            paint_outline(painter, path_of(shapes[part]), pixel, GOLD if target else TEXT)
        if self.pointer and source and (start := anchor_of(self.draft, source)):
            end = (target and anchor_of(self.draft, target)) or Anchor(self.pointer)
            paint_link(painter, start, end, pixel, GOLD)

    def _part_at(self, point: Point) -> Part | None:
        """A door is easier to hit here than a wall, and an area can be hit anywhere inside."""
        draft, cell = self.draft, list(self.draft.situation.grid.cell_at(point))
        part, door = draft.shapes.part_at(point, self.grip), door_at(draft.situation, point)
        if door and (part is None or part.key in ("walls", "floors", "triggers", "props")):
            return Part("walls", [each.get("id") for each in draft.document["walls"]].index(door))
        triggers = enumerate(parts.entries_of(draft.document, "triggers"))
        areas = (
            Part("triggers", number) for number, each in triggers if cell in each["when"].get("enters", ())
        )
        return part or next(areas, None)

    def _is_target(self, part: Part) -> bool:
        """A click on another lever picks it instead, unless it is hidden and so can be revealed."""
        is_in_view = part.key == "fixtures" and not parts.entry_of(self.draft.document, part).get("hidden")
        return part != self.source and not is_in_view and links.can_end_a_link(self.draft.document, part)

    def _switch(self, link: Link) -> None:
        draft, target = self.draft, parts.entry_of(self.draft.document, link.target)
        document, elsewhere = draft.linkable

        def edit(label: str, linked: Document) -> None:
            for key in ("walls", "lights") if elsewhere else ():
                linked = parts.with_entries(linked, key, linked[key][: len(draft.document.get(key, ()))])
            draft.edit(label, linked, [link.source] * (link.source not in elsewhere))

        if link in draft.links:
            edit("Unlink", links.without_link(document, link))
        elif link.target.key == "tokens" and draft.situation.token(target["id"]).side == PLAYERS:
            draft.refuse("The players' own tokens cannot lie in wait")
        else:
            edit("Link", links.with_link(document, link, self.arguments["door"]))


class AmbushTool(LinkTool):
    label, icon, shortcut = "Ambush", "alert-decagram-outline", "A"
    help = "Drag over the ground that springs it, and then click the foes who lie in wait"

    @property
    def source(self) -> Part | None:
        source = super().source
        return source if source and source.key == "triggers" else None

    @property
    def hint(self) -> str:
        return (
            "Click the foes who lie in wait, and any door that slams or opens" if self.source else self.help
        )

    def grabs(self, point: Point) -> bool:
        return True

    def click(self, point: Point) -> None:
        draft, start, part = self.draft, self.start, self._part_at(point)
        self.reset()
        if start is None and part and (self.source or part.key == "triggers"):
            super().click(point)
        elif cells := cells_boxed(draft.situation.grid, [start or point, point]):
            name = unused_name("Ambush", {each.name or "" for each in draft.situation.scenario.triggers})
            trigger = {"name": name, "when": {"enters": cells}, "do": [{"do": "halt"}]}
            document, area = parts.add_entry(draft.document, "triggers", trigger)
            draft.edit("Add: ambush", document, [area])
            self.form_changed.emit()

    def paint(self, painter: QPainter, pixel: float) -> None:
        if self.pointer and (self.start or not self.source):
            grid = self.draft.situation.grid
            cells = cells_boxed(grid, [self.start or self.pointer, self.pointer])
            paint_outline(painter, cells_path(grid, cells), pixel / 2)
        else:
            super().paint(painter, pixel)
