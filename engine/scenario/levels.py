"""One level of a scenario as a scenario of its own, for whatever draws or exports a flat map.

The level becomes the ground: its places lose their level's id, and where it has no floor there is a first
terrain patch of the kind "hole". Whatever is on other levels is left out, and so are stairs.
"""

from collections.abc import Sequence
from itertools import product
from typing import Any

from engine.scenario.layout import walls_of
from engine.scenario.model import MAP_KEYS, Scenario
from engine.space.units import GROUND

Document = dict[str, Any]

_PLACED = ("tokens", "items", "traps", "devices", "jamming", "fixtures")
"""Lists whose entries are each on one level."""
_CELL_LISTS = {"goals": "cells", "reinforcements": "enters"}
"""Lists whose entries may name places on any levels, and the key under which they do."""
INHERITED_KEYS = ("ground", "wall_look", "dark")


def scenario_on(scenario: Scenario, level: str) -> Scenario:
    """A level as a flat scenario. Its doors have the ids that they have in the whole."""
    if not scenario.levels and not scenario.stairs:
        return scenario
    flat = Scenario.model_validate(document_on(scenario.model_dump(exclude_unset=True), level))
    pairs = zip(flat.walls, walls_of(scenario)[level], strict=True)
    walls = tuple(spec.model_copy(update={"id": wall.id}) if wall.id else spec for spec, wall in pairs)
    return flat.model_copy(update={"walls": walls})


def document_on(document: Document, level: str) -> Document:
    """A level of a valid document as a flat document."""
    flat = {key: value for key, value in document.items() if key not in ("levels", "stairs")}
    if level != GROUND:
        own = next(each for each in document["levels"] if each["id"] == level)
        flat = {key: value for key, value in flat.items() if key not in MAP_KEYS or key in INHERITED_KEYS}
        flat |= {key: own[key] for key in MAP_KEYS if own.get(key) is not None}
        if own.get("cells") is not None and (holes := _other_cells(document, own["cells"])):
            flat["terrain"] = [{"kind": "hole", "cells": holes}, *flat.get("terrain", ())]
    for key in filter(document.__contains__, _PLACED):
        flat[key] = [_moved(each, level, GROUND) for each in document[key] if _level_of_entry(each) == level]
    for key, field in _CELL_LISTS.items():
        if key in document:
            flat[key] = [_only_on(each, field, level) for each in document[key]]
    if "triggers" in document:
        flat["triggers"] = [
            each | {"when": _only_on(each["when"], "enters", level)} for each in document["triggers"]
        ]
    return _only_on(flat, "start_cells", level)


def _other_cells(document: Document, cells: Sequence[Sequence[int]]) -> list[list[int]]:
    listed, grid = set(map(tuple, cells)), document["grid"]
    return [list(cell) for cell in product(range(grid["columns"]), range(grid["rows"])) if cell not in listed]


def _level_of(place: Sequence[Any]) -> str:
    return place[2] if len(place) == 3 else GROUND


def _level_of_entry(entry: Document) -> str:
    """Something with no place, such as a carried device, counts as on the ground."""
    return _level_of(entry.get("cell") or next(iter(entry.get("cells", ())), ()))


def _on(place: Sequence[Any], level: str) -> list[Any]:
    return [*place[:2], *([] if level == GROUND else [level])]


def _moved(entry: Document, old: str, new: str) -> Document:
    """The entry with its places on two levels exchanged, so that none is lost if it reaches across both."""

    def moved(place: Sequence[Any]) -> list[Any]:
        return _on(place, {old: new, new: old}.get(_level_of(place), _level_of(place)))

    changes: Document = {"cell": moved(entry["cell"])} if entry.get("cell") else {}
    return entry | changes | ({"cells": list(map(moved, entry["cells"]))} if entry.get("cells") else {})


def _only_on(holder: Document, key: str, level: str) -> Document:
    if key not in holder:
        return holder
    return {**holder, key: [_on(place, GROUND) for place in holder[key] if _level_of(place) == level]}
