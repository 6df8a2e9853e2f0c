"""The tool that places props."""

from typing import Any

from app.editor.tools.stamps import Stamp
from engine.fight.gm.base import options
from engine.fight.state.commands import Parameter
from engine.space.units import Cell, Point

_PROPS = (
    "barrel",
    "table-furniture",
    "bed",
    "bookshelf",
    "treasure-chest",
    "pillar",
    "campfire",
    "stairs",
    "ladder",
    "anvil",
    "grave-stone",
    "pine-tree",
    "tent",
    "server",
    "skull",
)


class PropTool(Stamp):
    label, icon, shortcut = "Prop", "table-furniture", "P"
    help = "Click to dress the map. A prop changes no rule"
    adds_to, is_on_a_cell = "props", False
    needs = (Parameter("icon", "option", "Prop", options=options(_PROPS)),)

    def entry(self, point: Point, cell: Cell) -> dict[str, Any]:
        return {"icon": self.arguments["icon"], "point": point}
