"""A scenario's devices, cables and jamming zones, checked and put on the map."""

from collections.abc import Iterator
from dataclasses import replace
from unicodedata import normalize

from engine.fight.state.devices import device_faults, with_cables_laid
from engine.fight.state.situation import Situation
from engine.fight.state.state import Device, State
from engine.scenario.checks import why_off_map
from engine.scenario.model import DeviceSpec
from engine.scenario.problems import Problem
from engine.scenario.wording import quoted, unknown


def with_devices(situation: Situation, problems: list[Problem]) -> State:
    """The state with the devices that the tokens' sheets and the scenario list."""
    scenario, rules = situation.scenario, situation.rules
    if not rules.has_networks:
        used = (key for key in ("cables", "jamming") if getattr(scenario, key))
        problems += [Problem(key, f"the rule set {quoted(rules.id)} has none") for key in used]
    listed = [
        (f"tokens[{number}].sheet.devices[{index}]", spec)
        for number, token in enumerate(scenario.tokens)
        for index, spec in enumerate(rules.built_in_devices(situation.token(token.id)))
    ]
    listed += [(f"devices[{number}]", spec) for number, spec in enumerate(scenario.devices)]
    devices: dict[str, Device] = {}
    for place, spec in listed:
        faults = list(device_faults(situation, spec))
        faults += [("id", f"{quoted(spec.id)} is already the id of a device")] * (spec.id in devices)
        problems += [Problem(f"{place}.{key}".rstrip("."), cause) for key, cause in faults]
        if not faults:
            devices[spec.id] = Device.of(spec)
    problems += _cable_problems(situation, {spec.id: spec for _, spec in listed})
    problems += _similar_network_names(listed)
    for number, zone in enumerate(scenario.jamming):
        if (zone.cell is None) == (not zone.cells) or (zone.cells and zone.radius):
            problems.append(
                Problem(f"jamming[{number}]", 'needs either "cells", or a "cell" with a "radius"')
            )
        causes = (why_off_map(situation.layout, cell) for cell in (zone.cell, *zone.cells) if cell)
        problems += [Problem(f"jamming[{number}]", cause) for cause in causes if cause]
    state = replace(situation.state, devices=devices)
    return replace(state, devices=with_cables_laid(Situation(situation.loaded, state)))


def _similar_network_names(listed: list[tuple[str, DeviceSpec]]) -> Iterator[Problem]:
    """Networks are not declared, so a typo in a name would silently make another."""
    spellings: dict[str, str] = {}
    for place, spec in listed:
        for name in spec.networks:
            if name != (first := spellings.setdefault(normalize("NFKC", name).strip().casefold(), name)):
                cause = f"{quoted(name)} and {quoted(first)} are two networks; spell them alike to make one"
                yield Problem(f"{place}.networks", cause, "warning")


def _cable_problems(situation: Situation, devices: dict[str, DeviceSpec]) -> Iterator[Problem]:
    for number, (first, second) in enumerate(situation.scenario.cables):
        place, unknown_ids = f"cables[{number}]", [id for id in (first, second) if id not in devices]
        if unknown_ids:
            yield Problem(place, unknown("device", unknown_ids[0], devices))
        elif first == second:
            yield Problem(place, f"it joins {quoted(first)} to itself")
        elif set(devices[first].networks).isdisjoint(devices[second].networks):
            yield Problem(place, "its ends list no network in common, so it links nothing", "warning")
