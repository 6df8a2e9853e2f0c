"""Adding, copying, reordering and deleting the levels of a whole document."""

from collections.abc import Callable
from typing import Any

import shapely

from engine.editing import parts
from engine.editing.documents import grid_of
from engine.editing.level_view import seen_from, whole_from
from engine.editing.parts import Part, entries_of, to_json_value, with_entries, without_keys
from engine.editing.places import places_in, points_in, with_places
from engine.editing.rooms import cells_under, enclosure_of
from engine.editing.terrain import with_floor
from engine.fight.state.questions import Refusal
from engine.files.scenarios.raw_scenario import Document
from engine.scenario.model import MAP_KEYS, MOST_LEVELS, STOREY, Scenario
from engine.scenario.wording import unused_name
from engine.space.units import GROUND, PlanCell, level_of, on_level

_BESIDE_A_WALL = 0.3
_OUTDOORS = ("dirt", "grass", "sand", "snow", "cobbles")
"""Ground that a new storey does not inherit."""


def elevations_of(document: Document) -> dict[str, float]:
    """By id, from the lowest level up."""
    levels = {GROUND: 0} | {each["id"]: each["elevation"] for each in entries_of(document, "levels")}
    return dict(sorted(levels.items(), key=lambda each: each[1]))


def next_level(document: Document, level: str, direction: int) -> str | None:
    """The level above, for a direction of 1, or below for -1."""
    ids = list(elevations_of(document))
    number = ids.index(level) + direction
    return ids[number] if 0 <= number < len(ids) else None


def with_new_level(document: Document, beside: str, direction: int) -> tuple[Document, str]:
    """Add a level with no floor yet, one storey above or below another. Raises Refusal.

    The levels beyond it make room, if they must.
    """
    levels, elevations = entries_of(document, "levels"), elevations_of(document)
    if len(levels) >= MOST_LEVELS:
        raise Refusal(f"A map can have {MOST_LEVELS} levels besides the ground")
    elevation = elevations[beside] + direction * STOREY
    ids = list(elevations)[::direction]
    beyond = ids[ids.index(beside) + 1 :]
    lacking = STOREY - direction * (elevations[beyond[0]] - elevation) if beyond else 0
    elevations |= {id: elevations[id] + direction * max(lacking, 0) for id in beyond}
    stem = "Upper floor" if elevation > elevations[GROUND] else "Cellar"
    id = unused_name(stem.split()[0].lower(), elevations, "-")
    name = unused_name(stem, {each.get("name") for each in levels})
    level = {"id": id, "name": name, "elevation": elevation, "cells": []}
    if document.get("ground", Scenario.model_fields["ground"].default) in _OUTDOORS:
        level["ground"] = "planks" if elevation > elevations[GROUND] else "flagstones"
    added = {**document, "levels": [*levels, level]}
    return _with_elevations(added, elevations | {id: elevation}), id


def with_level_copied(document: Document, level: str) -> tuple[Document, str]:
    """Copy a level's map to a new one above it, or below a cellar. Of the ground, only the buildings go."""
    source, grid = seen_from(document, level), grid_of(document)
    own = {key: source[key] for key in (*MAP_KEYS, "cells") if key in source}
    if level == GROUND and not shapely.is_empty(buildings := enclosure_of(entries_of(source, "walls"))):
        floor, near = set(cells_under(grid, buildings)), shapely.buffer(buildings, _BESIDE_A_WALL)
        for key in filter(own.__contains__, parts.PART_KEYS):
            own[key] = [each for each in own[key] if near.covers(shapely.MultiPoint([*points_in(each)]))]
        patches = with_places(entries_of(own, "terrain"), lambda cell: cell if cell in floor else None)
        own = with_entries(own, "terrain", [each for each in patches if each.get("cells")])
        own = with_floor({**own, "cells": []}, floor)
    added, id = with_new_level(document, level, -1 if elevations_of(document)[level] < 0 else 1)
    view = without_keys(seen_from(added, id), "cells") | without_keys(own, *parts.PART_KEYS)
    lists = {key: own[key] for key in parts.PART_KEYS if own.get(key)}
    return whole_from(parts.paste_parts(view, grid, lists, (0, 0))[0], id, added), id


def with_level_changed(document: Document, level: str, name: str, elevation: float) -> Document:
    changes = {"name": name, "elevation": to_json_value(elevation)}
    return _with_each_level(document, lambda each: each | changes if each["id"] == level else each)


def with_level_moved(document: Document, level: str, direction: int) -> Document:
    """Exchange a level with the one above or below. Raises Refusal."""
    elevations, other = elevations_of(document), next_level(document, level, direction)
    if other is None:
        raise Refusal(f"It is the {'highest' if direction > 0 else 'lowest'} level already")
    if elevations[other] == elevations[level]:
        raise Refusal("The next level is at the same height. Give one of them another")
    return _with_elevations(document, elevations | {level: elevations[other], other: elevations[level]})


def without_level(document: Document, level: str) -> Document:
    """Delete a level other than the ground, with all that is on it and the stairs to it."""
    view = seen_from(document, level)
    on_it = [
        Part(key, number)
        for key in parts.PART_KEYS
        for number, entry in enumerate(entries_of(view, key))
        if _goes_with_the_level(key, entry)
    ]
    whole = whole_from(parts.remove_parts(view, on_it), level, document)
    whole = with_entries(whole, "levels", [each for each in whole["levels"] if each["id"] != level])
    whole = with_places(whole, lambda place: None if level_of(place) == level else place)
    return with_entries(whole, "start_cells", entries_of(whole, "start_cells"))


def with_stairs(
    document: Document, start: tuple[str, PlanCell], end: tuple[str, PlanCell], kind: str
) -> tuple[Document, Part]:
    """Join two cells, each given with its level. An end that has no floor is given one."""
    for level, cell in (start, end):
        document = whole_from(with_floor(seen_from(document, level), [cell]), level, document)
    ends = {key: on_level(cell, level) for key, (level, cell) in (("from", start), ("to", end))}
    return parts.add_entry(document, "stairs", ends | ({} if kind == "stairs" else {"kind": kind}))


def _goes_with_the_level(key: str, entry: Any) -> bool:
    if key in MAP_KEYS or key == "cables":
        return key in MAP_KEYS
    are_here = [len(place) == 2 for place in places_in(entry.get("when", entry))]
    return any(are_here) and (key == "stairs" or all(are_here))


def _with_elevations(document: Document, elevations: dict[str, float]) -> Document:
    """The ground is always at 0, so if it is given another height the others move instead."""

    def moved(level: Document) -> Document:
        return level | {"elevation": to_json_value(elevations[level["id"]] - elevations[GROUND])}

    return _with_each_level(document, moved)


def _with_each_level(document: Document, change: Callable[[Document], Document]) -> Document:
    return {**document, "levels": [*map(change, document["levels"])]}
