"""Vision, reach and cover on the large and the huge cave."""

import gc
import random
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product
from statistics import median

from benchmarks.caves import Cave
from benchmarks.cgal import cgal_vision
from benchmarks.results import Result
from engine.files.scenarios.loading import load
from engine.space.layout import Wall
from engine.space.moves import Mover, Moves
from engine.space.routes import reach_from
from engine.space.sight.cover import CoverOptions, cover_between
from engine.space.space import Geometry
from engine.space.steps import StepTable
from engine.space.units import Cell

_BUDGET = 12
_PASSES = 3


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


class _Bench:
    """One cave with its walls indexed, and its timings by name."""

    def __init__(self, cave: Cave) -> None:
        self.cave = cave
        self.geometry = load(cave.path).loaded.geometry
        self.space = self.geometry.space()
        self.space.look_from(self.space.grid.centre(cave.viewpoints[0]))
        self._cgal = cgal_vision(cave)
        self._random = random.Random(1)
        self.times: dict[str, list[float]] = defaultdict(list)
        self.worst_difference = 0.0

    def measure_cgal(self, cell: Cell) -> None:
        eye = self.space.grid.centre(cell)
        query = self._cgal(eye)
        self.times["cgal"].append(seconds(query))
        difference = abs(abs(float(query().area())) - self.space.look_from(eye).area)
        self.worst_difference = max(self.worst_difference, difference)

    def measure_vision(self, cell: Cell) -> None:
        eye = self.space.grid.centre(cell)
        self.times["vision"].append(seconds(lambda: self.space.look_from(eye)))

    def measure_reach_and_cover(self, cell: Cell) -> None:
        moves = self._unexplored()
        for name in ("first reach", "later reach"):
            self.times[name].append(seconds(lambda: reach_from(moves, (cell, False), _BUDGET).costs))
        target = self._random.choice(list(reach_from(moves, (cell, False), _BUDGET).costs)[1:] or [cell])
        self.space.obstacles.points_of.cache_clear()
        self.times["cover"].append(
            seconds(lambda: cover_between(self.space.obstacles, (cell,), (target,), CoverOptions()))
        )

    def measure_door(self, cell: Cell) -> None:
        layout, (column, row) = self.geometry.layout, cell[:2]
        door = Wall("door", ((column + 1, row - 2), (column + 1, row + 3)), "door")
        geometry = Geometry(replace(layout, walls=(*layout.walls, door)))
        geometry.space().reach(cell, _BUDGET)
        self.times["door"].append(
            seconds(lambda: geometry.space(frozenset({"door"})).reach(cell, _BUDGET).costs)
        )

    def measure_whole_graph(self) -> None:
        moves, grid = self._unexplored(), self.space.grid
        cells = [(column, row) for column, row in product(range(grid.columns), range(grid.rows))]
        self.times["graph"].append(seconds(lambda: [moves.successors((cell, False)) for cell in cells]))

    def _unexplored(self) -> Moves:
        return Moves(StepTable(self.geometry.layout, self.geometry.segments), frozenset(), Mover())


def measure(large_cave: Cave, huge_cave: Cave) -> Iterator[Result]:
    large, huge = _Bench(large_cave), _Bench(huge_cave)
    gc.collect()
    gc.freeze()
    # The caves take turns, so that a busy moment on the machine slows both.
    turns = [
        turn
        for cells in zip(large_cave.viewpoints, huge_cave.viewpoints, strict=False)
        for turn in zip((large, huge), cells, strict=True)
    ]
    for bench, cell in turns:
        bench.measure_cgal(cell)
    for step in (_Bench.measure_vision, _Bench.measure_reach_and_cover) * _PASSES:
        for bench, cell in turns:
            step(bench, cell)
    for bench, cell in turns[:40]:
        bench.measure_door(cell)
    for _ in range(_PASSES):
        large.measure_whole_graph()

    def ratio(name: str, limit: float, over: list[float], under: list[float]) -> Result:
        basis = f"{median(over) * 1000:.2f} ms / {median(under) * 1000:.2f} ms"
        return Result(name, median(over) / median(under), limit, basis)

    yield ratio("Vision / CGAL, large cave", 0.15, large.times["vision"], large.times["cgal"])
    yield ratio("Vision / CGAL, huge cave", 0.03, huge.times["vision"], huge.times["cgal"])
    for name in ("vision", "first reach", "later reach", "cover"):
        yield ratio(f"{name.capitalize()}, huge / large", 1.5, huge.times[name], large.times[name])
    for name, bench in (("large", large), ("huge", huge)):
        yield ratio(
            f"Reach after a door opens, {name} / the large cave's graph",
            0.1,
            bench.times["door"],
            large.times["graph"],
        )
    yield Result(
        "Greatest difference from CGAL's area",
        max(large.worst_difference, huge.worst_difference),
        1e-6,
        "cells²",
    )
    command = [
        sys.executable,
        "-m",
        "benchmarks.memory",
        str(huge_cave.path),
        *map(str, huge_cave.viewpoints[0]),
    ]
    yield Result("Peak memory, huge cave", float(subprocess.check_output(command)), 300, "MB")
