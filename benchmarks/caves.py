"""The caves to measure on: from a folder if there is one, or else grown from a seed."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import shapely

from engine.scenario.model import FORMAT, VERSION
from engine.space.units import Cell

_SIDES = {"large": 100, "huge": 300}
_VIEWPOINTS = 100
_ROCK_SHARE = 0.47
"""Gives a median view of about 300 cells, as in the caves that the targets were set on."""


@dataclass(frozen=True)
class Cave:
    path: Path
    viewpoints: list[Cell]

    @property
    def floor(self) -> shapely.Geometry:
        """The first wall is the map's edge, and each other one the outline of a rock."""
        edge, *rocks = (
            shapely.Polygon(wall["points"]) for wall in json.loads(self.path.read_text())["walls"]
        )
        return edge.difference(shapely.union_all(shapely.make_valid(rocks)))


def read_cave(folder: Path, name: str) -> Cave:
    views = map(json.loads, (folder / f"{name}.views.jsonl").read_text().splitlines())
    return Cave(folder / f"{name}.json", [(view["from"][0], view["from"][1]) for view in views])


def grow_cave(folder: Path, name: str) -> Cave:
    side, random = _SIDES[name], np.random.default_rng(1)
    is_rock = random.random((side, side)) < _ROCK_SHARE
    for _ in range(4):
        around = np.sum([np.roll(is_rock, (x, y), (0, 1)) for x in (-1, 0, 1) for y in (-1, 0, 1)], axis=0)
        is_rock = around >= 5
    is_rock[[0, -1], :] = is_rock[:, [0, -1]] = False
    x, y = np.nonzero(is_rock)
    rock = (
        shapely.union_all(shapely.box(x, y, x + 1, y + 1)).buffer(-0.35, quad_segs=1).buffer(0.3, quad_segs=2)
    )
    outlines = [
        shapely.box(0, 0, side, side),
        *(shapely.Polygon(part.exterior) for part in shapely.get_parts(rock)),
    ]
    document = {
        "format": FORMAT,
        "version": VERSION,
        "grid": {"shape": "square", "columns": side, "rows": side},
        "walls": [{"points": shapely.get_coordinates(outline).round(3).tolist()} for outline in outlines],
    }
    cave = Cave(folder / f"{name}.json", [])
    cave.path.write_text(json.dumps(document))
    cells = random.integers(0, side, (_VIEWPOINTS * 3, 2))
    on_floor = cells[shapely.contains_xy(cave.floor, cells[:, 0] + 0.5, cells[:, 1] + 0.5)]
    return Cave(cave.path, [(column, row) for column, row in on_floor[:_VIEWPOINTS].tolist()])
