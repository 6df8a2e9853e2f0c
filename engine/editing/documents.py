"""Edits to a whole document: creating it, resizing its map, and changing its rule set."""

from engine.editing import parts
from engine.editing.parts import PART_KEYS, Part, entries_of, to_json_value, with_entries, without_keys
from engine.editing.story_cells import story_cells_of
from engine.fight.state.situation import LoadedScenario
from engine.files.scenarios.raw_scenario import Document
from engine.scenario.model import FORMAT, VERSION
from engine.space.grids import Grid, make_grid
from engine.space.units import Point

_RULE_SET_KEYS = ("settings", "items", "traps", "devices", "cables", "jamming")


def new_document(name: str, rules: str, shape: str, columns: int, rows: int) -> Document:
    grid = {"shape": shape, "columns": columns, "rows": rows}
    return {"format": FORMAT, "version": VERSION, "name": name, "rules": rules, "grid": grid}


def editable_document(loaded: LoadedScenario) -> Document:
    """Return a loaded scenario as a plain JSON document.

    Each door's generated id is written in, so that later edits cannot renumber the doors.
    """
    document: Document = to_json_value(loaded.scenario.model_dump(mode="json", exclude_unset=True))
    pairs = zip(loaded.geometry.layout.walls, entries_of(document, "walls"), strict=True)
    walls = [{"id": wall.id, **entry} if wall.id else entry for wall, entry in pairs]
    return with_entries(document, "walls", walls)


def grid_of(document: Document) -> Grid:
    return make_grid(**{key: document["grid"][key] for key in ("shape", "columns", "rows")})


def with_rules(document: Document, rules: str) -> Document:
    """Switch to another rule set. Tokens keep their cells; sheets, items and other game data are dropped."""
    tokens = [without_keys(each, "sheet", "conditions", "rides") for each in entries_of(document, "tokens")]
    goals = [goal for goal in entries_of(document, "goals") if goal.get("kind") != "compromise"]
    kept = with_entries(without_keys(document, *_RULE_SET_KEYS), "goals", goals)
    return with_entries({**kept, "rules": rules}, "tokens", tokens)


def resize_map(document: Document, columns: int, rows: int, left: int = 0, top: int = 0) -> Document:
    """Resize the grid. `left` and `top` say how many columns and rows to add on those sides.

    Terrain that falls off the map is removed. Everything else is kept, even off the map.
    """
    grid = grid_of(document)
    shift = grid.snapped_offset(grid.centre((0, 0)), grid.centre((left, top)))
    everything = [Part(key, number) for key in PART_KEYS for number in range(len(entries_of(document, key)))]
    document = parts.move_parts(document, grid, everything, shift) if any(shift) else document
    document = {**document, "grid": {**document["grid"], "columns": columns, "rows": rows}}
    if picture := document.get("picture"):
        x, y = picture.get("origin", (0, 0))
        document["picture"] = {**picture, "origin": to_json_value([x + shift[0], y + shift[1]])}
    document = _shift_story_cells(document, grid, shift) if any(shift) else document
    grid, patches = grid_of(document), []
    for patch in entries_of(document, "terrain"):
        cells = (
            grid.shifted(tuple(cell), shift) if any(shift) else tuple(cell) for cell in patch.get("cells", ())
        )
        patches.append({**patch, "cells": [list(cell) for cell in cells if cell in grid]})
    return with_entries(document, "terrain", [patch for patch in patches if patch["cells"]])


def _shift_story_cells(document: Document, grid: Grid, by: Point) -> Document:
    for story_cells in story_cells_of(document):
        cells = [grid.shifted(cell, by) for cell in story_cells.cells(document)]
        document = story_cells.with_cells(document, cells)
    return document
