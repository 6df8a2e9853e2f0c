"""Painting terrain and heights on cells."""

from collections.abc import Collection
from typing import Any

import numpy as np

from engine.editing.parts import entries_of, with_entries
from engine.files.design import Document
from engine.space.segments import Kind
from engine.space.space import Geometry
from engine.space.units import Cell

GROUND = ("kind", "cost", "look")
HEIGHT = ("elevation",)
"""The two layers, by the keys of a patch that belong to each."""

LARGEST_FILL = 40_000


def painted(
    document: Document, layer: tuple[str, ...], paint: dict[str, Any], cells: Collection[Cell]
) -> Document:
    """With no paint, the layer is erased there. The other layer stays as it is."""
    wanted, patches = set(cells), list[dict[str, Any]]()
    for patch in entries_of(document, "terrain"):
        values = {key: value for key, value in patch.items() if key != "cells"}
        own = [tuple(cell) for cell in patch.get("cells", ())]
        rest = {key: value for key, value in values.items() if key not in layer}
        if rest == values or wanted.isdisjoint(own):
            patches.append(patch)
        else:
            patches.append({**values, "cells": [list(cell) for cell in own if cell not in wanted]})
            patches += [{**rest, "cells": [list(cell) for cell in own if cell in wanted]}] * bool(rest)
    if paint:
        same = next((each for each in patches if each == {**paint, "cells": each.get("cells")}), None)
        cells = sorted(wanted.union(map(tuple, same["cells"] if same else ())), key=lambda cell: cell[::-1])
        fresh = {**paint, "cells": [list(cell) for cell in cells]}
        patches = [fresh if each is same else each for each in patches] + [fresh] * (same is None)
    return with_entries(document, "terrain", [patch for patch in patches if patch.get("cells")])


def flooded(document: Document, geometry: Geometry, layer: tuple[str, ...], start: Cell) -> list[Cell] | None:
    """The cells like this one that join it without crossing a wall. None if they are too many."""
    grid, segments = geometry.layout.grid, geometry.segments
    paints: dict[Cell, dict[str, Any]] = {}
    for patch in entries_of(document, "terrain"):
        for cell in map(tuple, patch.get("cells", ())):
            paints[cell] = {**paints.get(cell, {}), **{key: patch[key] for key in layer if key in patch}}
    sides = len(grid.corner_offsets)

    def is_like(cell: Cell) -> bool:
        is_rock = geometry.layout.ground(cell).solid != geometry.layout.ground(start).solid
        return cell in grid and not is_rock and paints.get(cell, {}) == paints.get(start, {})

    found, frontier = {start}, [start]
    while frontier and len(found) <= LARGEST_FILL:
        steps = [
            (cell, to)
            for cell in frontier
            for to in grid.around(cell)[:sides]
            if to not in found and is_like(to)
        ]
        lines, touched = segments.touching(
            grid.centres(np.array(steps, np.intp).reshape(-1, 2)).reshape(-1, 2, 2)
        )
        walled = set(lines[segments.kinds[touched] < Kind.SOLID].tolist())
        frontier = list(dict.fromkeys(to for number, (_, to) in enumerate(steps) if number not in walled))
        found.update(frontier)
    return None if frontier else sorted(found)
