"""Painting terrain and heights on cells."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

import numpy as np

from engine.editing.parts import entries_of, with_entries, without_keys
from engine.files.scenarios.raw_scenario import Document
from engine.space.grids import Grid
from engine.space.segments import SegmentKind
from engine.space.space import Geometry
from engine.space.units import Cell

GROUND_KEYS = ("kind", "cost", "look", "drawn")
HEIGHT_KEYS = ("elevation",)
"""Terrain is painted in two layers. Each is given by the keys of a terrain patch that belong to it."""

LARGEST_FILL = 40_000


def paint_cells(
    document: Document, layer: tuple[str, ...], paint: dict[str, Any], cells: Collection[Cell]
) -> Document:
    """Paint one layer of the cells, and leave the other layer as it is. An empty `paint` erases."""
    wanted, patches = set(cells), list[dict[str, Any]]()
    for patch in entries_of(document, "terrain"):
        values = without_keys(patch, "cells")
        patch_cells = [tuple(cell) for cell in patch.get("cells", ())]
        other_layer = without_keys(values, *layer)
        if other_layer == values or wanted.isdisjoint(patch_cells):
            patches.append(patch)
        else:
            patches.append({**values, "cells": [list(cell) for cell in patch_cells if cell not in wanted]})
            if other_layer:
                painted = [list(each) for each in patch_cells if each in wanted]
                patches.append({**other_layer, "cells": painted})
    if paint:
        same = next((each for each in patches if each == {**paint, "cells": each.get("cells")}), None)
        cells = sorted(wanted.union(map(tuple, same["cells"] if same else ())), key=lambda cell: cell[::-1])
        new_patch = {**paint, "cells": [list(cell) for cell in cells]}
        patches = [new_patch if each is same else each for each in patches] + [new_patch] * (same is None)
    return with_entries(document, "terrain", [patch for patch in patches if patch.get("cells")])


def with_floor(document: Document, cells: Collection[Cell], has_floor: bool = True) -> Document:
    """Lay the floor on cells, or cut it away. A level that lists its `cells` keeps its holes in that list."""
    wanted, patches = set(cells), entries_of(document, "terrain")
    if document.get("cells") is not None and wanted:
        floor = set(map(tuple, document["cells"]))
        floor = floor | wanted if has_floor else floor - wanted
        document = {**document, "cells": [list(cell) for cell in sorted(floor, key=lambda cell: cell[::-1])]}
    elif not has_floor:
        return paint_cells(document, GROUND_KEYS, {"kind": "hole"}, wanted)
    holes = wanted.intersection(
        tuple(cell) for each in patches if is_hole(each) for cell in each.get("cells", ())
    )
    return paint_cells(document, GROUND_KEYS, {}, holes) if holes else document


def paint_on(document: Document, layer: tuple[str, ...], cells: Collection[Cell]) -> list[dict[str, Any]]:
    """The patches that give these cells their paint in one layer."""
    return [
        {**paint, "cells": own}
        for patch in (entries_of(document, "terrain") if cells else ())
        if (paint := {key: patch[key] for key in layer if key in patch})
        and (own := [cell for cell in patch.get("cells", ()) if tuple(cell) in cells])
    ]


def with_patches(document: Document, patches: list[dict[str, Any]]) -> Document:
    """Put down what `paint_on` gave, in place of the paint that those cells had in the same layer."""
    for layer in (GROUND_KEYS, HEIGHT_KEYS):
        if cells := [tuple(cell) for each in patches if set(layer) & set(each) for cell in each["cells"]]:
            document = paint_cells(document, layer, {}, cells)
    for patch in patches:
        document = paint_cells(document, (), without_keys(patch, "cells"), [*map(tuple, patch["cells"])])
    return document


def connected_groups(grid: Grid, cells: set[Cell], touching: Iterable[Cell]) -> Iterator[set[Cell]]:
    """The groups of neighbours among `cells` that hold any of `touching`."""
    seeds = cells.intersection(touching)
    while seeds:
        group, frontier = set[Cell](), {seeds.pop()}
        while frontier:
            group |= frontier
            frontier = {each for cell in frontier for each in grid.neighbours(cell) if each in cells} - group
        seeds -= group
        yield group


def is_hole(patch: dict[str, Any]) -> bool:
    return patch.get("kind") == "hole" and patch.get("cost") is None


def flood_fill_cells(
    document: Document, geometry: Geometry, layer: tuple[str, ...], start: Cell
) -> list[Cell] | None:
    """Return the cells with the same paint as `start` that connect to it without crossing a wall.

    Returns None if there are more than LARGEST_FILL.
    """
    grid, segments = geometry.layout.grid, geometry.segments
    paints: dict[Cell, dict[str, Any]] = {}
    for patch in entries_of(document, "terrain"):
        for cell in map(tuple, patch.get("cells", ())):
            paints[cell] = {**paints.get(cell, {}), **{key: patch[key] for key in layer if key in patch}}
    sides = len(grid.corner_offsets)

    def matches_start(cell: Cell) -> bool:
        here, there = geometry.layout.ground(cell), geometry.layout.ground(start)
        is_alike = (here.solid, here.is_hole) == (there.solid, there.is_hole)
        return cell in grid and is_alike and paints.get(cell, {}) == paints.get(start, {})

    found, frontier = {start}, [start]
    while frontier and len(found) <= LARGEST_FILL:
        steps = [
            (cell, to)
            for cell in frontier
            for to in grid.neighbours(cell)[:sides]
            if to not in found and matches_start(to)
        ]
        ends = grid.centres(np.array(steps, np.intp).reshape(-1, 2))
        lines, touched = segments.touching(ends.reshape(-1, 2, 2))
        blocked = set(lines[segments.kinds[touched] < SegmentKind.SOLID].tolist())
        frontier = list(dict.fromkeys(to for number, (_, to) in enumerate(steps) if number not in blocked))
        found.update(frontier)
    return None if frontier else sorted(found)
