"""The tool that joins two places with stairs or a ladder."""

from PySide6.QtGui import QPainter

from app.canvas.painting.drawing import cells_path, polyline
from app.editor.tools.base import EditorTool, choice, labelled_choice, paint_outline
from engine.editing.levels import elevations_of, with_stairs
from engine.fight.state.commands import Parameter
from engine.space.units import Point


class StairsTool(EditorTool):
    label, icon, shortcut = "Stairs", "stairs", "U"
    help = "Click where they stand, or drag from where they start to where they arrive"
    _offered: list[Parameter] | None = None

    @property
    def hint(self) -> str:
        is_alone = not self.draft.whole.get("levels")
        return (
            "Drag from the foot of a cliff to its top, or add a level for them to lead to"
            if is_alone
            else self.help
        )

    @property
    def needs(self) -> list[Parameter]:
        """The level above is offered first, and then those below."""
        draft, ids = self.draft, list(elevations_of(self.draft.whole))
        number, name = ids.index(draft.level), draft.whole_situation.scenario.level_name
        above = {id: f"↑ {name(id)}" for id in ids[number + 1 :]}
        below = {id: f"↓ {name(id)}" for id in reversed(ids[:number])}
        ways = above | below | {"": "This level"}
        return [choice("kind", "Kind", ("stairs", "ladder")), labelled_choice("way", "To", ways)]

    def fill_in_options(self) -> None:
        """Choose afresh when the levels on offer change."""
        if (offered := self.needs) != self._offered:
            self._offered, self.arguments["way"] = offered, None
            super().fill_in_options()
            self.form_changed.emit()

    def click(self, point: Point) -> None:
        draft, grid = self.draft, self.draft.situation.grid
        start, end = grid.cell_at(self.start or point), grid.cell_at(point)
        to = self.arguments["way"] or draft.level
        self.reset()
        if start not in grid or end not in grid:
            draft.refuse("That is off the map")
        elif to == draft.level and start == end:
            draft.refuse("On one level, drag from one end of the stairs to the other")
        else:
            whole, part = with_stairs(draft.whole, (draft.level, start), (to, end), self.arguments["kind"])
            draft.edit_whole(f"Add: {self.arguments['kind']}", whole, selection=[part])

    def paint(self, painter: QPainter, pixel: float) -> None:
        if self.pointer:
            grid = self.draft.situation.grid
            ends = [grid.cell_at(each) for each in (self.start or self.pointer, self.pointer)]
            paint_outline(painter, cells_path(grid, ends), pixel / 2)
            paint_outline(painter, polyline(map(grid.centre, ends)), pixel)
