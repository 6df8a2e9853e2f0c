"""Tools that put one thing down with a click. It is then selected, so that its form shows."""

from functools import cache
from typing import Any, ClassVar

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from app.canvas.layers.networks import NetworkLayer
from app.canvas.painting.drawing import draw_glyph, polyline
from app.editor.tools.base import EditorTool, choice, labelled_choice, paint_outline
from app.library.entries import Creature, creatures_for, own_sections
from app.ui.theme import GOLD, INK, faded
from engine.editing import library, parts
from engine.editing.crowds import Crowd, with_crowd
from engine.fight.actions.ruleset import rule_set_of
from engine.fight.gm.add_tokens import MOST_COPIES
from engine.fight.state.commands import Parameter
from engine.fight.state.questions import Refusal
from engine.scenario.model import NEUTRAL, PLAYERS
from engine.space.units import Cell, Point

_presets = cache(library.placement_presets)


class _Stamp(EditorTool):
    adds_to: ClassVar[str]
    is_on_a_cell: ClassVar[bool] = True

    @property
    def is_available(self) -> bool:
        return self.adds_to in self.draft.keys

    def grabs(self, point: Point) -> bool:
        return False

    def entry(self, point: Point, cell: Cell) -> dict[str, Any]:
        raise NotImplementedError

    def click(self, point: Point) -> None:
        grid = self.draft.situation.grid
        if (cell := grid.cell_at(point)) not in grid:
            self.draft.refuse("That is off the map")
            return
        entry = self.entry((round(point[0], 2), round(point[1], 2)), cell)
        document, part = parts.add_entry(self.draft.document, self.adds_to, entry)
        self.draft.edit(f"Add: {self.label.lower()}", document, [part])

    def paint(self, painter: QPainter, pixel: float) -> None:
        if self.pointer:
            grid = self.draft.situation.grid
            place = QPointF(*(grid.centre(grid.cell_at(self.pointer)) if self.is_on_a_cell else self.pointer))
            for colour, size in ((faded(INK, 0.6), 0.68), (faded(GOLD, 0.9), 0.6)):
                draw_glyph(painter, self.arguments.get("icon", self.icon), place, size, colour)


class TokenTool(_Stamp):
    label, icon, shortcut, help = "Token", "account-plus", "K", "Click to place a creature"
    adds_to = "tokens"

    @property
    def needs(self) -> list[Parameter]:
        sides = dict.fromkeys((PLAYERS, "foes", NEUTRAL, *self.draft.situation.sides))
        return [
            labelled_choice("creature", "Creature", {label: label for label in self._creatures}),
            choice("side", "Side", sides),
            Parameter("count", "whole", "Copies", optional=True, bounds=(1, MOST_COPIES), if_absent="1"),
            Parameter("shared", "flag", "One initiative", optional=True),
        ]

    @property
    def _creatures(self) -> dict[str, Creature]:
        creatures = creatures_for(type(rule_set_of(self.draft.situation)), self.draft.refuse)
        return {**{each.label: each for each in creatures}, "Blank": Creature("Token", {})}

    def click(self, point: Point) -> None:
        draft, cell = self.draft, self.draft.situation.grid.cell_at(point)
        if cell not in draft.situation.grid:
            draft.refuse("That is off the map")
            return
        creature, count = self._creatures[self.arguments["creature"]], int(self.arguments.get("count") or 1)
        fields = {"side": self.arguments["side"], **creature.fields}
        if creature.portrait:
            fields["portrait"] = draft.keep_picture(fields["portrait"], creature.portrait)
        try:
            crowd = Crowd(creature.name, fields, min(count, MOST_COPIES), bool(self.arguments.get("shared")))
            document, added = with_crowd(draft.document, draft.situation, crowd, cell)
        except Refusal as refusal:
            draft.refuse(str(refusal))
        else:
            draft.edit("Add: token", document, added)


class LightTool(_Stamp):
    label, icon, shortcut = "Light", "lightbulb-on-outline", "L"
    help = "Click to place a light. Its form gives it a colour, or makes it a source of darkness"
    adds_to, is_on_a_cell = "lights", False

    def entry(self, point: Point, cell: Cell) -> dict[str, Any]:
        return {"point": point}


class _Placement(_Stamp):
    @property
    def is_available(self) -> bool:
        return super().is_available and self.adds_to in rule_set_of(self.draft.situation).placements

    @property
    def presets(self) -> dict[str, dict[str, Any]]:
        return _presets(type(self.draft.situation.rules), self.adds_to) or {self.label.lower(): {}}

    @property
    def needs(self) -> list[Parameter]:
        return [choice("preset", self.label, self.presets)]

    def entry(self, point: Point, cell: Cell) -> dict[str, Any]:
        return {**self.presets[self.arguments["preset"]], "cell": cell}


class ItemTool(_Placement):
    label, icon, shortcut, help = "Item", "sword", "I", "Click to leave an item on the ground"
    adds_to = "items"

    @property
    def presets(self) -> dict[str, dict[str, Any]]:
        weapons = own_sections(self.draft)["weapons"]
        return {f"{name} (yours)": {"weapon": each} for name, each in weapons.items()} | super().presets


class TrapTool(_Placement):
    label, icon, help = "Trap", "mine", "Click to set a trap. Its form has its trigger and who knows of it"
    adds_to = "traps"


class _NetworkStamp(_Stamp):
    @property
    def is_available(self) -> bool:
        return super().is_available and self.draft.situation.rules.has_networks


class DeviceTool(_NetworkStamp):
    label, icon, help = "Device", "router-wireless", "Click a cell, or the token that carries it"
    adds_to = "devices"
    defaults: ClassVar = {"network": "site", "range": 6}
    needs = (
        Parameter("network", "text", "Network", optional=True),
        Parameter("range", "number", "Wireless range", True, bounds=(0, 1000), if_absent="none"),
    )

    def entry(self, point: Point, cell: Cell) -> dict[str, Any]:
        carrier = next(iter(self.draft.situation.tokens_on((cell,))), None)
        return {
            "id": parts.unused_id(self.draft.document, self.adds_to, "device"),
            **({"carrier": carrier.id} if carrier else {"cell": cell}),
            "range": self.arguments["range"] or 0,
            "networks": [*filter(None, [self.arguments["network"]])],
        }


class CableTool(_NetworkStamp):
    label, icon, help = "Cable", "ethernet-cable", "Click one device and then another, or drag between them"
    adds_to = "cables"

    def grabs(self, point: Point) -> bool:
        return self._device_at(point) is not None

    def click(self, point: Point) -> None:
        first, second = self._device_at(self.start or point), self._device_at(point)
        if second is None:
            self.draft.refuse("A cable runs from one device to another")
        elif first == second:
            self.start = point
        else:
            self.reset()
            document, part = parts.add_entry(self.draft.document, self.adds_to, [first, second])
            self.draft.edit("Add: cable", document, [part])

    def paint(self, painter: QPainter, pixel: float) -> None:
        if self.start and self.pointer:
            paint_outline(painter, polyline((self.start, self.pointer)), pixel)

    def _device_at(self, point: Point) -> str | None:
        situation = self.draft.situation
        device = NetworkLayer(situation, situation.state.devices.values()).device_at(point)
        return device.id if device else None


class JammingTool(_NetworkStamp):
    label, icon, help = "Jamming", "wifi-off", "Click the middle of a jamming zone"
    adds_to = "jamming"
    defaults: ClassVar = {"radius": 2}
    needs = (Parameter("radius", "number", "Radius in cells", bounds=(0, 1000)),)

    def entry(self, point: Point, cell: Cell) -> dict[str, Any]:
        return {"cell": cell, "radius": self.arguments["radius"] or 0}


class LabelTool(_Stamp):
    label, icon = "Label", "format-text"
    help = "Type the words, and click where they go. The players see them"
    adds_to, is_on_a_cell = "labels", False
    needs = (Parameter("text", "text", "Words"),)

    def entry(self, point: Point, cell: Cell) -> dict[str, Any]:
        return {"text": self.arguments.get("text") or "Label", "point": point}


class NoteTool(_Stamp):
    label, icon, shortcut = "GM note", "note-text-outline", "N"
    help = "Click to pin a note that only the GM sees"
    adds_to, is_on_a_cell = "notes", False

    def entry(self, point: Point, cell: Cell) -> dict[str, Any]:
        return {"title": f"Note {len(self.draft.document.get('notes', ())) + 1}", "point": point}
