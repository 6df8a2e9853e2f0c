"""Ready-made devices, and cables that put their ends on one network."""

from collections.abc import Mapping
from typing import Any

from engine.editing.parts import Part, add_entry, entries_of, entry_of, replace_entry, without_keys
from engine.fight.state.situation import Situation
from engine.files.scenarios.raw_scenario import Document
from engine.scenario.model import NETWORK_KEYS
from engine.scenario.wording import unused_name

LOCK, TURRET = "lock", "turret"
DEVICE_PRESETS: Mapping[str, Mapping[str, Any]] = {
    "terminal": {"icon": "monitor", "range": 6, "ds": 3},
    "camera": {"icon": "cctv", "camera": True, "alarm": True, "range": 6, "ds": 3},
    LOCK: {"icon": "lock", "range": 3, "ds": 4},
    TURRET: {"icon": "target", "range": 3, "ds": 4},
    "jammer": {"icon": "wifi-off", "jams": 3, "ds": 3},
    "relay": {"icon": "access-point", "range": 12, "ds": 4},
    "server": {"icon": "server", "ds": 6},
    "bug": {"icon": "bug", "range": 4, "ds": 2, "hidden": True},
}


def device_presets(has_networks: bool) -> Mapping[str, Mapping[str, Any]]:
    """Without networks, only a camera and a lock do anything."""
    if has_networks:
        return DEVICE_PRESETS
    return {name: without_keys(dict(DEVICE_PRESETS[name]), *NETWORK_KEYS) for name in ("camera", LOCK)}


def with_cable(document: Document, situation: Situation, ends: tuple[str, str]) -> tuple[Document, Part]:
    """Add a cable. If its ends share no network, the second joins the first's, or the reverse."""
    first, second = (situation.state.devices[id] for id in ends)
    if set(first.networks).isdisjoint(second.networks):
        numbers = {each["id"]: number for number, each in enumerate(entries_of(document, "devices"))}
        taken = {name for each in situation.state.devices.values() for name in each.networks}
        # A device on a sheet is not in the list, so the other end must join its network.
        leaders = sorted((first, second), key=lambda each: each.id in numbers)
        network = next((name for each in leaders for name in each.networks), unused_name("wired", taken))
        for device in (
            each for each in (first, second) if each.id in numbers and network not in each.networks
        ):
            part = Part("devices", numbers[device.id])
            entry = entry_of(document, part) | {"networks": [*device.networks, network]}
            document = replace_entry(document, part, entry)
    return add_entry(document, "cables", ends)
