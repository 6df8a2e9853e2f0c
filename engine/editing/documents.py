"""A document as a whole: a new one, its size, its game and its picture."""

import math
from typing import Any

from engine.editing.marks import marks_of
from engine.editing.parts import ALL_KEYS, Part, entries_of, moved, tidy, with_entries
from engine.fight.situation import Stage
from engine.files.design import Document
from engine.scenario.model import FORMAT, MOST_CELLS_A_SIDE, VERSION
from engine.space.grids import Grid, make_grid
from engine.space.units import Point

_OF_ONE_GAME = ("settings", "items", "traps", "devices", "cables", "jamming")
_NEARLY_WHOLE = 0.25


def new_document(name: str, rules: str, shape: str, columns: int, rows: int) -> Document:
    grid = {"shape": shape, "columns": columns, "rows": rows}
    return {"format": FORMAT, "version": VERSION, "name": name, "rules": rules, "grid": grid}


def document_of(stage: Stage) -> Document:
    """In its plain forms, and with each door's id written in, as later edits must not renumber them."""
    document: Document = tidy(stage.scenario.model_dump(mode="json", exclude_unset=True))
    walls = zip(stage.geometry.layout.walls, entries_of(document, "walls"), strict=True)
    return with_entries(
        document, "walls", [{"id": wall.id, **each} if wall.id else each for wall, each in walls]
    )


def grid_of(document: Document) -> Grid:
    return make_grid(**{key: document["grid"][key] for key in ("shape", "columns", "rows")})


def with_rules(document: Document, rules: str) -> Document:
    """Tokens keep their places, but no sheet or item means anything in another game."""
    tokens = [
        {key: value for key, value in token.items() if key not in ("sheet", "conditions", "rides")}
        for token in entries_of(document, "tokens")
    ]
    kept = {key: value for key, value in document.items() if key not in _OF_ONE_GAME}
    goals = [goal for goal in entries_of(document, "goals") if goal.get("kind") != "compromise"]
    kept = with_entries(kept, "goals", goals)
    return with_entries({**kept, "rules": rules}, "tokens", tokens)


def resized(document: Document, columns: int, rows: int, left: int = 0, top: int = 0) -> Document:
    """With so many columns added on the left and rows on top. Only terrain is cut off at the edge."""
    grid = grid_of(document)
    shift = grid.whole_shift(grid.centre((0, 0)), grid.centre((left, top)))
    everything = [Part(key, number) for key in ALL_KEYS for number in range(len(entries_of(document, key)))]
    document = moved(document, grid, everything, shift) if any(shift) else document
    document = {**document, "grid": {**document["grid"], "columns": columns, "rows": rows}}
    if picture := document.get("picture"):
        x, y = picture.get("origin", (0, 0))
        document["picture"] = {**picture, "origin": tidy([x + shift[0], y + shift[1]])}
    document = _with_marks_shifted(document, grid, shift) if any(shift) else document
    grid, patches = grid_of(document), []
    for patch in entries_of(document, "terrain"):
        cells = (
            grid.shifted(tuple(cell), shift) if any(shift) else tuple(cell) for cell in patch.get("cells", ())
        )
        patches.append({**patch, "cells": [list(cell) for cell in cells if cell in grid]})
    return with_entries(document, "terrain", [patch for patch in patches if patch["cells"]])


def _with_marks_shifted(document: Document, grid: Grid, by: Point) -> Document:
    for mark in marks_of(document):
        document = mark.with_cells(document, [grid.shifted(cell, by) for cell in mark.cells(document)])
    return document


def with_picture(
    document: Document, file: str, pixels: tuple[int, int], cells: tuple[int, int] | None
) -> Document:
    """Over so many cells, to which the map is resized; or else as large as fits the map."""
    if cells:
        document = resized(document, *(min(count, MOST_CELLS_A_SIDE) for count in cells))
    width, height = grid_of(document).extent
    scale = min(width / pixels[0], height / pixels[1])
    size = [width, height] if cells else [pixels[0] * scale, pixels[1] * scale]
    return {**document, "picture": {"file": file, "size": tidy(size)}}


def with_grid_fitted(document: Document, start: Point, end: Point, cells: int) -> Document:
    """Two landmarks of the picture's own grid are so many cells apart. The map then just covers it."""
    grid, picture = grid_of(document), document["picture"]
    scale = cells / grid.run_of(start, end)
    size = [part * scale for part in picture["size"]]
    mark: Any = tuple(
        (part - corner) * scale for part, corner in zip(start, picture.get("origin", (0, 0)), strict=True)
    )
    origin = [there - here for there, here in zip(grid.landmark_near(mark), mark, strict=True)]
    # A hand is never exact, and most pictures are a whole number of cells.
    rounded = [max(round(part), 1) for part in size]
    is_whole = all(
        abs(a - b) <= _NEARLY_WHOLE for a, b in zip([*origin, *size], [0, 0, *rounded], strict=True)
    )
    if is_whole and grid.landmark_near((0, 0)) == (0, 0):
        origin, size = [0, 0], [*rounded]
    far = grid.cell_at((origin[0] + size[0] - _NEARLY_WHOLE, origin[1] + size[1] - _NEARLY_WHOLE))
    document = resized(document, *(min(max(math.floor(part) + 1, 1), MOST_CELLS_A_SIDE) for part in far))
    return {**document, "picture": {**picture, "origin": tidy(origin), "size": tidy(size)}}
