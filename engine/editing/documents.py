"""Edits to a whole document: creating it, resizing its map, and changing its rule set."""

from collections.abc import Callable, Iterable
from itertools import zip_longest
from typing import Any

from engine.editing.parts import entries_of, shifted, to_json_value, with_entries, without_keys
from engine.fight.state.loaded_scenario import LoadedScenario
from engine.files.scenarios.raw_scenario import Document
from engine.scenario.model import FORMAT, VERSION
from engine.space.grids import Grid, make_grid
from engine.space.units import GROUND

_RULE_SET_KEYS = ("settings", "items", "traps", "devices", "cables", "jamming")


def new_document(name: str, rules: str, shape: str, columns: int, rows: int) -> Document:
    grid = {"shape": shape, "columns": columns, "rows": rows}
    return {"format": FORMAT, "version": VERSION, "name": name, "rules": rules, "grid": grid}


def editable_document(loaded: LoadedScenario) -> Document:
    """Return a loaded scenario as a plain JSON document.

    Each door's generated id is written in, so that later edits cannot renumber the doors.
    """
    document: Document = to_json_value(loaded.scenario.model_dump(mode="json", exclude_unset=True))

    def with_ids(map: Document) -> Document:
        walls = loaded.geometry.layout.all_levels[map.get("id", GROUND)].walls
        pairs = zip_longest(entries_of(map, "walls"), walls[: len(map.get("walls", ()))])
        return with_entries(
            map, "walls", [{"id": wall.id, **entry} if wall and wall.id else entry for entry, wall in pairs]
        )

    return with_each_map(document, with_ids)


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

    Terrain and floor that fall off the map are removed. Everything else is kept, even off the map.
    """
    grid = grid_of(document)
    shift = grid.snapped_offset(grid.centre((0, 0)), grid.centre((left, top)))
    document = shifted(document, grid, shift) if any(shift) else document
    document = {**document, "grid": {**document["grid"], "columns": columns, "rows": rows}}
    grid = grid_of(document)

    def on_the_map(cells: Iterable[Any]) -> list[Any]:
        return [cell for cell in cells if cell in grid]

    def resized(map: Document) -> Document:
        if picture := map.get("picture"):
            x, y = picture.get("origin", (0, 0))
            map = {**map, "picture": {**picture, "origin": to_json_value([x + shift[0], y + shift[1]])}}
        if map.get("cells"):
            map = {**map, "cells": on_the_map(map["cells"])}
        patches = (
            {**each, "cells": on_the_map(each.get("cells", ()))} for each in entries_of(map, "terrain")
        )
        return with_entries(map, "terrain", [patch for patch in patches if patch["cells"]])

    return with_each_map(document, resized)


def with_each_map(document: Document, change: Callable[[Document], Document]) -> Document:
    """Change the document, and each of its levels, which have the same keys for their maps."""
    return with_entries(change(document), "levels", [*map(change, entries_of(document, "levels"))])
