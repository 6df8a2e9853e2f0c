"""Joining the maps of several files as the levels of one scenario."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from engine.editing.building.floor_files import FloorFile
from engine.editing.documents import grid_of, resize_map, with_rules
from engine.editing.levels import elevations_of
from engine.editing.parts import entries_of, to_json_value, with_entries, without_keys
from engine.editing.places import with_places
from engine.files.importers.builder import clean_text, id_for_level
from engine.files.importers.floor_cells import floor_of
from engine.files.scenarios.raw_scenario import Document, RawScenario, pictures_named
from engine.files.scenarios.scenario_files import with_picture_names
from engine.scenario.fields import LONGEST_NAME
from engine.scenario.levels import INHERITED_KEYS
from engine.scenario.model import (
    DEFAULT_RULES,
    MAP_KEYS,
    MOST_CELLS,
    MOST_CELLS_A_SIDE,
    MOST_LEVELS,
    Scenario,
)
from engine.scenario.problems import Problem, bad_file
from engine.scenario.wording import listed, quoted, unused_name
from engine.space.units import GROUND, PlanCell, level_of, on_level

_SHAPES = {"square": "squares", "hex-pointy": "hexes with pointed tops", "hex-flat": "hexes with flat tops"}
_LEFT_OUT = ("items", "traps", "devices", "jamming", "goals", "reinforcements", "fixtures", "triggers")


def ground_among(floors: Sequence[FloorFile]) -> FloorFile:
    return min(floors, key=lambda each: abs(each.elevation))


def building_of(floors: Sequence[FloorFile]) -> RawScenario:
    """The floor nearest to an elevation of 0 is the ground, and gives all but the levels. Raises BadFile."""
    ground = ground_among(floors)
    check_floors(floors)
    (columns, rows), (left, top) = _size_and_corner(floors)

    def placed(floor: FloorFile, document: Document) -> Document:
        return resize_map(document, columns, rows, floor.offset[0] - left, floor.offset[1] - top)

    document, pictures = placed(ground, ground.raw.document), dict(ground.raw.pictures)
    notes = [*_notes_of(ground, ground.raw.notes)]
    for floor in (each for each in floors if each is not ground):
        cells, warnings = _floor_of(floor, is_above=floor.elevation > ground.elevation)
        own = _with_pictures_in(pictures, floor.raw) | {"cells": [list(cell) for cell in sorted(cells)]}
        document = _with_level(document, placed(floor, own), floor.name, floor.elevation - ground.elevation)
        if lost := [key for key in _LEFT_OUT if own.get(key)]:
            warnings.append(Problem("", f"its {listed(lost)} were left out", "warning"))
        notes += _notes_of(floor, (*floor.raw.notes, *warnings))
    notes.append(
        Problem("stairs", "no stairs join the floors yet; add them with the editor's Stairs tool", "warning")
    )
    return RawScenario(document, pictures, tuple(notes))


def check_floors(floors: Sequence[FloorFile]) -> None:
    """Raises BadFile if they make no building."""
    ground, heights = ground_among(floors), dict[float, FloorFile]()
    for floor in floors:
        shape, wanted = (_SHAPES[each.raw.document["grid"]["shape"]] for each in (floor, ground))
        if shape != wanted:
            cause = f"it has {shape}, but {quoted(ground.path.name)} has {wanted}; all floors share one grid"
            raise bad_file(floor.path, cause)
        for own in elevations_of(floor.raw.document).values():
            if (other := heights.setdefault(floor.elevation + own, floor)) is not floor:
                raise bad_file(floor.path, f"it is at the same elevation as {quoted(other.path.name)}")
    count = sum(len(elevations_of(each.raw.document)) for each in floors)
    (columns, rows), _ = _size_and_corner(floors)
    for amount, limit, what in (
        (count - 1, MOST_LEVELS, "levels besides the ground"),
        (max(columns, rows), MOST_CELLS_A_SIDE, "cells a side"),
        (count * columns * rows, MOST_CELLS, "cells on all levels"),
    ):
        if amount > limit:
            raise bad_file(floors[-1].path, f"it would make {amount:,} {what}, and the limit is {limit:,}")


def _size_and_corner(floors: Sequence[FloorFile]) -> tuple[PlanCell, PlanCell]:
    """Of the least grid that holds them all."""
    left, top = (min(each.offset[axis] for each in floors) for axis in (0, 1))
    columns = rows = 0
    for floor in floors:
        grid, by = grid_of(floor.raw.document), (floor.offset[0] - left, floor.offset[1] - top)
        shift = grid.snapped_offset(grid.centre((0, 0)), grid.centre(by))
        # On hexes, the last row or column but one may end farther out than the last.
        for back in (1, 2):
            column, row, *_ = grid.shifted((grid.columns - 1, max(grid.rows - back, 0)), shift)
            columns, rows = max(columns, column + 1), max(rows, row + 1)
            column, row, *_ = grid.shifted((max(grid.columns - back, 0), grid.rows - 1), shift)
            columns, rows = max(columns, column + 1), max(rows, row + 1)
    return (columns, rows), (left, top)


def _floor_of(floor: FloorFile, is_above: bool) -> tuple[set[PlanCell], list[Problem]]:
    document, picture = floor.raw.document, floor.raw.document.get("picture")
    data = floor.raw.pictures.get(picture["file"]) if picture else None
    cells, doubt = floor_of(grid_of(document), picture, data, entries_of(document, "walls"), is_above)
    return cells, [Problem("cells", doubt, "warning")] if doubt else []


def _with_pictures_in(pictures: dict[str, bytes], raw: RawScenario) -> Document:
    """Add its pictures to these, under names of their own."""
    names = {}
    for name in filter(raw.pictures.__contains__, pictures_named(raw.document)):
        path, taken = PurePath(name), {PurePath(each).stem for each in pictures}
        names[name] = unused_name(path.stem, taken, "-") + path.suffix
        pictures[names[name]] = raw.pictures[name]
    return with_picture_names(raw.document, names)


def _with_level(document: Document, own: Document, name: str, elevation: float) -> Document:
    """Add another document's ground and levels, with their stairs and tokens."""
    rules, levels, ids = document.get("rules", DEFAULT_RULES), [*entries_of(document, "levels")], {}
    own = own if own.get("rules", DEFAULT_RULES) == rules else with_rules(own, rules)
    defaults = {key: Scenario.model_fields[key].default for key in INHERITED_KEYS}
    looks = {key: own.get(key, default) for key, default in defaults.items()}
    looks = {key: value for key, value in looks.items() if value != document.get(key, defaults[key])}
    own_ground: Document = own | {"id": GROUND, "name": name, "elevation": 0}
    for map in (own_ground, *entries_of(own, "levels")):
        title = clean_text((map.get("name") or map["id"]).strip() or "Floor", LONGEST_NAME)
        title = unused_name(title, {"Ground", *(each.get("name") for each in levels)})
        ids[map["id"]] = id = id_for_level(title, {each["id"] for each in levels})
        level = {"id": id, "name": title, "elevation": to_json_value(elevation + map["elevation"]), **looks}
        level |= {key: map[key] for key in ("cells", *MAP_KEYS) if map.get(key) is not None}
        for key in ("walls", "lights"):
            level = with_entries(level, key, [without_keys(each, "id") for each in entries_of(level, key)])
        levels.append(level)
    moving = {key: entries_of(own, key) for key in ("stairs", "tokens")}
    moving = with_places(moving, lambda place: on_level(place, ids[level_of(place)]))
    document = with_entries(document, "stairs", [*entries_of(document, "stairs"), *moving["stairs"]])
    return _with_tokens(document | {"levels": levels}, moving["tokens"])


def _with_tokens(document: Document, tokens: list[Document]) -> Document:
    taken, ids = {each["id"] for each in entries_of(document, "tokens")}, {}
    for token in tokens:
        ids[token["id"]] = unused_name(token["id"], taken, "-")
        taken.add(ids[token["id"]])
    renamed = [each | {key: ids[each[key]] for key in ("id", "rides") if each.get(key)} for each in tokens]
    return with_entries(document, "tokens", [*entries_of(document, "tokens"), *renamed])


def _notes_of(floor: FloorFile, notes: Sequence[Problem]) -> list[Problem]:
    return [replace(each, cause=f"in {quoted(floor.path.name)}, {each.cause}") for each in notes]
