"""A player's view and cover on the caves with three levels and hills, against the same caves flat."""

import gc
import json
import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from statistics import mean, median
from typing import Any

import numpy as np

from benchmarks.caves import Cave
from benchmarks.results import Result
from engine.files.scenarios.loading import set_up
from engine.space.explored_map import explored_in
from engine.space.sight.cover import CoverOptions, cover_between
from engine.space.space import Space
from engine.space.units import GROUND, Cell, on_level

_STOREY = 4
_CELLS_A_HILL = 250
_CELLS_A_SHAFT = 1000
_BUDGET = 12
_PASSES = 2


def with_heights(flat: dict[str, Any]) -> dict[str, Any]:
    """The cave between two mirror images of itself. Each level has hills, and the upper two have shafts."""
    side, chance = flat["grid"]["columns"], np.random.default_rng(1)

    def terrain(has_shafts: bool) -> list[dict[str, Any]]:
        columns, rows = np.indices((side, side))
        heights, is_hole = np.zeros((side, side)), np.zeros((side, side), np.bool_)
        for x, y, radius in chance.uniform((0, 0, 2), (side, side, 6), (side**2 // _CELLS_A_HILL, 3)):
            heights = np.maximum(heights, np.ceil((radius - np.hypot(columns - x, rows - y)) / 1.5) / 2)
        for x, y in chance.integers(0, side, (side**2 // _CELLS_A_SHAFT * has_shafts, 2)):
            is_hole[x : x + 3, y : y + 3] = True
        hills = [
            {"elevation": height, "cells": np.argwhere(heights == height).tolist()}
            for height in np.unique(heights[heights > 0]).tolist()
        ]
        return [*hills, {"kind": "hole", "cells": np.argwhere(is_hole).tolist()}]

    def level(id: str, elevation: int, axis: int) -> dict[str, Any]:
        walls = [np.array(wall["points"], np.float64) for wall in flat["walls"]]
        for points in walls:
            points[:, axis] = side - points[:, axis]
        mirrored = [{"points": points.tolist()} for points in walls]
        return {"id": id, "elevation": elevation, "walls": mirrored, "terrain": terrain(elevation > 0)}

    return {
        **flat,
        "terrain": terrain(True),
        "levels": [level("upper", _STOREY, 0), level("lower", -_STOREY, 1)],
    }


def _seconds(call: Callable[[], object]) -> float:
    start = time.process_time()
    call()
    return time.process_time() - start


class _Bench:
    """One map, and its timings by name."""

    def __init__(self, document: dict[str, Any]) -> None:
        self.space: Space = set_up(document).loaded.geometry.space()
        self.times: dict[str, list[float]] = defaultdict(list)

    def measure(self, viewer: Cell, target: Cell) -> None:
        space, (eye,) = self.space, self.space.layout.eyes((viewer,))
        self.times["regions"].append(_seconds(lambda: space.regions_from(eye)))
        regions = space.regions_from(eye).items()
        exploring = _seconds(lambda: [explored_in(*space.geometry.plan_of(id), each) for id, each in regions])
        self.times["view"].append(self.times["regions"][-1] + exploring)
        space.obstacles.points_of.cache_clear()
        self.times["cover"].append(
            _seconds(lambda: cover_between(space.obstacles, (viewer,), (target,), CoverOptions()))
        )


def _queries(cave: Cave, flat: Space, tall: Space) -> Iterator[tuple[tuple[Cell, Cell], tuple[Cell, Cell]]]:
    """A viewer and a target on the flat cave, and the same spots on each level in turn."""
    chance, last = random.Random(1), flat.grid.columns - 1
    mirrors: list[Callable[[Cell], Cell]] = [
        lambda cell: on_level(cell, GROUND),
        lambda cell: (last - cell[0], cell[1], "upper"),
        lambda cell: (cell[0], last - cell[1], "lower"),
    ]
    for number, viewer in enumerate(cave.viewpoints):
        target = chance.choice(list(flat.reach(viewer, _BUDGET).costs)[1:] or [viewer])
        start, end = map(mirrors[number % 3], (viewer, target))
        if tall.layout.has_floor(start) and tall.layout.has_floor(end):
            yield (viewer, target), (start, end)


def measure_heights(large_cave: Cave, huge_cave: Cave) -> Iterator[Result]:
    benches, queries = [], []
    for cave in (large_cave, huge_cave):
        document = json.loads(cave.path.read_text())
        benches.append((_Bench(document), _Bench(with_heights(document))))
        queries.append(list(_queries(cave, *(bench.space for bench in benches[-1]))))
    gc.collect()
    gc.freeze()
    # The first pass builds the indexes, and is not counted. The maps take turns.
    for number in range(1 + _PASSES):
        for turn in zip(*queries, strict=False):
            for pair, spots in zip(benches, turn, strict=True):
                for bench, (viewer, target) in zip(pair, spots, strict=True):
                    bench.measure(viewer, target)
        for bench in (bench for pair in benches for bench in pair if number == 0):
            bench.times.clear()

    def ratio(name: str, limit: float, over: list[float], under: list[float]) -> Result:
        basis = f"{median(over) * 1000:.2f} ms / {median(under) * 1000:.2f} ms"
        basis += f"; {mean(over) / mean(under):.2f} by the means"
        return Result(name, median(over) / median(under), limit, basis)

    (flat, tall), (huge_flat, huge_tall) = benches
    for key, name in (("view", "A player's view"), ("cover", "Cover")):
        yield ratio(f"{name}, three levels / flat, large cave", 3, tall.times[key], flat.times[key])
        yield ratio(f"{name}, three levels / flat, huge cave", 3, huge_tall.times[key], huge_flat.times[key])
        yield ratio(f"{name} with three levels, huge / large", 1.5, huge_tall.times[key], tall.times[key])
    yield ratio(
        "The regions alone, three levels / flat", float("inf"), tall.times["regions"], flat.times["regions"]
    )
