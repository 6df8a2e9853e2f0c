"""The tools for networks: devices, cables and jamming zones."""

from typing import Any, ClassVar

from PySide6.QtGui import QPainter

from app.canvas.layers.networks import NetworkLayer
from app.editor.link_layer import Anchor, device_anchor, paint_cable
from app.editor.tools.base import choice
from app.editor.tools.stamps import Stamp
from app.play.clicking.proposals import door_at
from app.ui.theme import GOLD
from engine.editing import parts
from engine.editing.crowds import Crowd, with_crowd
from engine.editing.devices import DEVICE_PRESETS, LOCK, TURRET, device_presets, with_cable
from engine.editing.parts import Part
from engine.fight.actions.ruleset import rule_set_of
from engine.fight.gm.base import options
from engine.fight.state.commands import Parameter
from engine.scenario.model import NETWORK_KEYS
from engine.scenario.wording import spelled_as
from engine.space.units import Cell, Point

_LOCKS_REACH = 1.6


class _NetworkStamp(Stamp):
    @property
    def is_available(self) -> bool:
        return super().is_available and self.draft.situation.rules.has_networks


class DeviceTool(Stamp):
    label, icon = "Device", "router-wireless"
    help = "Click a cell, or the token that carries it. A lock takes the door beside it"
    adds_to = "devices"
    defaults: ClassVar = {"network": "site"}

    @property
    def needs(self) -> list[Parameter]:
        if not self.draft.situation.rules.has_networks:
            return [choice("preset", "Device", device_presets(has_networks=False))]
        networks = dict.fromkeys(
            name for each in self.draft.situation.state.devices.values() for name in each.networks
        )
        return [
            choice("preset", "Device", DEVICE_PRESETS),
            Parameter("network", "text", "Network", True, options=options(networks), if_absent="none"),
            Parameter("wired", "flag", "No wireless", optional=True),
        ]

    @property
    def _networks(self) -> list[str]:
        """A network's name keeps the spelling that it has on the map."""
        known = {name for each in self.draft.situation.state.devices.values() for name in each.networks}
        name = (self.arguments["network"] or "").strip()
        return [spelled_as(name, known)] if name else []

    def click(self, point: Point) -> None:
        draft, situation = self.draft, self.draft.situation
        cell, preset = situation.grid.cell_at(point), self.arguments["preset"]
        turret = next(
            (name for name in rule_set_of(situation).library().get("creatures", ()) if TURRET in name), None
        )
        if preset == TURRET and turret and cell in situation.grid and not situation.tokens_on((cell,)):
            sheet = {"base": turret, "networks": self._networks}
            draft.edit(
                "Add: turret", *with_crowd(draft.document, situation, Crowd("Turret", {"sheet": sheet}), cell)
            )
        elif preset == LOCK and not door_at(situation, point, _LOCKS_REACH):
            draft.refuse("Put a lock beside its door")
        else:
            super().click(point)

    def entry(self, point: Point, cell: Cell) -> dict[str, Any]:
        situation, preset = self.draft.situation, self.arguments["preset"]
        carrier, id = (
            next(iter(situation.tokens_on((cell,))), None),
            parts.unused_id(self.draft.document, "devices", preset),
        )
        entry = {"id": id, "name": id.replace("-", " "), **DEVICE_PRESETS[preset], "networks": self._networks}
        if preset == LOCK:
            entry["door"] = door_at(situation, point, _LOCKS_REACH)
        elif preset == TURRET and carrier and carrier.sheet.weapons:
            entry["weapon"] = carrier.sheet.weapons[0].name
        entry |= {"carrier": carrier.id} if carrier else {"cell": cell}
        if not situation.rules.has_networks:
            return parts.without_keys(entry, *NETWORK_KEYS)
        return parts.without_keys(entry, "range") if self.arguments.get("wired") else entry


class CableTool(_NetworkStamp):
    label, icon, help = "Cable", "ethernet-cable", "Click one device and then another. They join one network"
    adds_to = "cables"
    _first: str | None = None
    """The device that the cable starts from. It stays in hand when the level changes."""

    @property
    def is_under_way(self) -> bool:
        return self._first is not None

    def grabs(self, point: Point) -> bool:
        return self._device_at(point) is not None

    def start_drag(self, point: Point) -> None:
        self._first = self._device_at(point)

    def leave_level(self) -> tuple[Part, ...]:
        return ()

    def reset(self) -> None:
        self._first = None
        super().reset()

    def click(self, point: Point) -> None:
        first, second = self._first, self._device_at(point)
        if second is None:
            self.draft.refuse("A cable runs from one device to another")
        elif first is None or first == second or first not in self.draft.whole_situation.state.devices:
            self._first = second
        else:
            self.reset()
            document, part = with_cable(self.draft.document, self.draft.whole_situation, (first, second))
            self.draft.edit("Add: cable", document, [part])

    def paint(self, painter: QPainter, pixel: float) -> None:
        if self._first and self.pointer and (start := device_anchor(self.draft, self._first)):
            paint_cable(painter, (start, Anchor(self.pointer)), pixel, GOLD)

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
