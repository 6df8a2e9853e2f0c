"""The props that can be broken, and the map that is left when some are.

A cell of `crates` terrain counts as a crate. A prop's id is its name and the cell of its middle, as in
"table@3,4" or "table@3,4,loft", so that it outlasts edits to the map and tells nothing of other props.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from engine.scenario.model import LevelSpec, Meaning, PropSpec, Scenario, TerrainSpec
from engine.scenario.props import cells_under, extent_of, kind_of, made_of, name_of
from engine.space.grids import Grid
from engine.space.units import GROUND, Cell, PlanCell, Point, level_of, on_level, plan_array, plan_of

_CRATE_MEANINGS: dict[str, Meaning] = {
    "solid": "blocks-sight",
    "impassable": "impassable",
    "obscured": "obscures",
    "difficult": "difficult",
}


@dataclass(frozen=True)
class Breakable:
    id: str
    prop: PropSpec
    cells: tuple[Cell, ...]


class BreakableProps:
    """Finds them by place. Nothing is worked out for a prop until it is near a place that is asked about."""

    def __init__(self, scenario: Scenario, grid: Grid) -> None:
        self._scenario, self._grid = scenario, grid
        self._levels = {id: _LevelProps(map, grid, id) for id, map in scenario.maps.items()}

    def near(self, point: Point, radius: float) -> Iterator[Breakable]:
        """On any level: all that have a cell within this many cells of a point, and maybe a few more."""
        return (each for level in self._levels.values() for each in level.near(point, radius))

    def on(self, cell: Cell) -> list[Breakable]:
        return [each for each in self.near(self._grid.centre(cell), 0) if cell in each.cells]

    def get(self, id: str) -> Breakable | None:
        near = (each for cell in self._cells_named(id) for each in self.near(self._grid.centre(cell), 0))
        return next((each for each in near if each.id == id), None)

    def named(self, name: str) -> Breakable | None:
        """By its id here, or by the `id` that the scenario gives it."""
        own = (
            level.breakable(prop)
            for level in self._levels.values()
            for prop in level.map.props
            if prop.id == name
        )
        return self.get(name) or next(filter(None, own), None)

    def with_broken(self, ids: Collection[str]) -> Scenario:
        """The very same scenario if none of them is whole."""
        broken: dict[str, list[Breakable]] = defaultdict(list)
        for cell in dict.fromkeys(cell for id in ids for cell in self._cells_named(id)):
            for each in self.near(self._grid.centre(cell), 0):
                if each.id in ids and not each.prop.broken:
                    broken[level_of(each.cells[0])].append(each)
        if not broken:
            return self._scenario
        changes = {level: self._levels[level].changes_for(own) for level, own in broken.items()}
        levels = tuple(each.model_copy(update=changes.get(each.id)) for each in self._scenario.levels)
        return self._scenario.model_copy(update={**changes.get(GROUND, {}), "levels": levels})

    def _cells_named(self, id: str) -> Iterator[Cell]:
        """A name or a level may have an "@" of its own."""
        for start in (number + 1 for number, letter in enumerate(id[:500]) if letter == "@"):
            column, row, level, *_ = *id[start:].split(",", 2), GROUND, GROUND
            if all(each.removeprefix("-").isdecimal() and len(each) < 9 for each in (column, row)):
                yield on_level((int(column), int(row)), level)


class _LevelProps:
    def __init__(self, map: Scenario | LevelSpec, grid: Grid, level: str) -> None:
        self.map, self._grid, self._level = map, grid, level

    @cached_property
    def _crates(self) -> dict[PlanCell, Meaning]:
        patches = filter(_is_of_crates, self.map.terrain)
        return {cell: _CRATE_MEANINGS[patch.kind] for patch in patches for cell in patch.cells}

    @cached_property
    def _index(self) -> tuple[list[PropSpec | PlanCell], np.ndarray, np.ndarray]:
        """The props and then the crates, with their middles and how far each may reach from there."""
        props, crates = self.map.props, self._crates
        points = np.array([each.point for each in props]).reshape(-1, 2)
        reaches = np.array([*(max(extent_of(each)) for each in props), *[0] * len(crates)]) + 1
        return [*props, *crates], np.concatenate([points, self._grid.centres(plan_array(crates))]), reaches

    def near(self, point: Point, radius: float) -> Iterator[Breakable]:
        entries, points, reaches = self._index
        for number in np.flatnonzero(abs(points - point).max(axis=1) <= radius + reaches).tolist():
            entry = entries[number]
            if found := self.breakable(entry if isinstance(entry, PropSpec) else self._crate_on(entry)):
                yield found

    def breakable(self, prop: PropSpec) -> Breakable | None:
        """One with neither a meaning nor a light is only a picture."""
        has_a_rule = (prop.meaning or kind_of(prop).meaning) != "none" or prop.light or kind_of(prop).light
        if not has_a_rule or made_of(prop) == "unbreakable" or not (cells := cells_under(self._grid, prop)):
            return None
        middle = ",".join(map(str, on_level(self._grid.cell_at(prop.point), self._level)))
        return Breakable(f"{name_of(prop)}@{middle}", prop, tuple(on_level(c, self._level) for c in cells))

    def changes_for(self, broken: Iterable[Breakable]) -> dict[str, Any]:
        """Its props and terrain. A broken crate leaves the terrain, and becomes a broken prop."""
        wrecks = {each.prop: each for each in broken}
        crates = {
            cell: prop
            for prop, each in wrecks.items()
            if (cell := plan_of(each.cells[0])) in self._crates and prop == self._crate_on(cell)
        }
        points = {prop.point for prop in wrecks}
        props = tuple(
            each.model_copy(update={"broken": True}) if each.point in points and each in wrecks else each
            for each in (*self.map.props, *(crates[cell] for cell in sorted(crates)))
        )
        terrain = tuple(
            patch.model_copy(update={"cells": tuple(cell for cell in patch.cells if cell not in crates)})
            if crates and _is_of_crates(patch)
            else patch
            for patch in self.map.terrain
        )
        return {"props": props, "terrain": terrain}

    def _crate_on(self, cell: PlanCell) -> PropSpec:
        return PropSpec(kind="crate", point=self._grid.centre(cell), meaning=self._crates[cell])


def _is_of_crates(patch: TerrainSpec) -> bool:
    """Crates with an elevation are a platform to stand on."""
    return patch.look == "crates" and patch.kind in _CRATE_MEANINGS and not patch.elevation
