"""The whole map as one side knows it: the levels whose floor it has seen, and the stairs between them."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np
import shapely

from engine.fight.state.loaded_scenario import LoadedScenario
from engine.fight.state.situation import Situation
from engine.fight.visibility.apparent_map import beside, unfound_doors_in_rock
from engine.fight.visibility.known_map import KnownMap, goals_known_to, known_map
from engine.scenario.model import MAP_KEYS, JammingSpec, LevelSpec
from engine.space.layout import HOLE, Ground, Layout, Level
from engine.space.masks import Mask
from engine.space.space import Geometry
from engine.space.units import GROUND, Cell, Flags, PlanCell, level_of, on_level, plan_of

_UNKNOWN = Ground(impassable=True, is_hole=True)
"""Beside a known floor: no route is planned through it, and it hides nothing."""


class StairEnd(NamedTuple):
    cell: Cell
    to: Cell | None
    """None while the other end has not been seen."""
    goes_up: bool
    is_ladder: bool


def stair_ends_of(layout: Layout) -> Iterator[StairEnd]:
    for stairs in layout.stairs:
        for here, there in ((stairs.start, stairs.end), (stairs.end, stairs.start)):
            yield StairEnd(here, there, layout.surface(there) > layout.surface(here), stairs.is_ladder)


@dataclass(frozen=True, eq=False)
class KnownLevels:
    loaded: LoadedScenario
    levels: Mapping[str, KnownMap]
    """By id. The ground is always there, even if none of it has been seen."""
    stair_ends: tuple[StairEnd, ...]

    def knows(self, cell: Cell) -> bool:
        return _knows(self.levels, cell)

    @property
    def ground(self) -> Mask:
        """This and `fog` are the ground level's, for what draws a flat map."""
        return self.levels[GROUND].ground

    @property
    def fog(self) -> shapely.Geometry:
        return self.levels[GROUND].fog

    @cached_property
    def cells(self) -> Flags:
        """Whether each column and row is known on any level."""
        cells: Flags = np.logical_or.reduce([each.cells for each in self.levels.values()])
        return cells


def known_levels(real: Situation, side: str, named: Collection[str]) -> KnownLevels:
    """`named` are the levels of whatever the side can locate, in sight or not."""
    knowledge, in_rock = real.state.knowledge[side], unfound_doors_in_rock(real, side)
    maps = {}
    for level in real.layout.all_levels:
        is_told = level == GROUND or level in named
        if is_told or level in knowledge.explored_levels:
            known = known_map(real, side, level, in_rock)
            if is_told or known.floor.any():
                maps[level] = known
    return real.loaded.intact.cached(("known levels", side), maps, lambda: _joined(real.loaded, side, maps))


def _knows(maps: Mapping[str, KnownMap], cell: Cell) -> bool:
    return level_of(cell) in maps and maps[level_of(cell)].knows(plan_of(cell))


def _joined(real: LoadedScenario, side: str, maps: Mapping[str, KnownMap]) -> KnownLevels:
    layout, ground = real.geometry.layout, maps[GROUND].loaded
    if not (layout.levels or layout.stairs):
        return KnownLevels(ground, maps, ())
    are_seen = [_knows(maps, each.start) and _knows(maps, each.end) for each in layout.stairs]
    levels = tuple(_level(each, maps[each.id]) for each in layout.levels if each.id in maps)
    tops = {*map(layout.top_of, maps)} - {0, np.inf, *(each.elevation for each in levels)}
    known_layout = replace(
        ground.geometry.layout,
        levels=levels,
        stairs=tuple(compress(layout.stairs, are_seen)),
        wall_tops=tuple(sorted(tops)),
    )
    jammed = tuple(
        on_level(cell, level)
        for level, each in maps.items()
        for zone in each.loaded.scenario.jamming
        for cell in zone.cells
    )
    scenario = ground.scenario.model_copy(
        update={
            "levels": tuple(_spec(real.scenario.level_name(each.id), each, maps[each.id]) for each in levels),
            "stairs": tuple(compress(real.scenario.stairs, are_seen)),
            "goals": tuple(real.scenario.goals[number] for number in goals_known_to(real, side)),
            "jamming": (JammingSpec(cells=jammed),) if jammed else (),
        }
    )
    geometry = ground.geometry if known_layout == ground.geometry.layout else Geometry(known_layout)
    pictures = {name: data for each in maps.values() for name, data in each.loaded.pictures.items()}
    ends = tuple(
        end if end.to and _knows(maps, end.to) else end._replace(to=None)
        for end in stair_ends_of(layout)
        if _knows(maps, end.cell)
    )
    return KnownLevels(LoadedScenario(scenario, real.rules, geometry, pictures), maps, ends)


def _level(real: Level, known: KnownMap) -> Level:
    """It has a floor only where one has been seen, or it would hide what the side sees past it."""
    flat = known.loaded.geometry.layout
    terrain = {cell: ground for cell, ground in flat.terrain.items() if known.cells[cell] and ground != HOLE}
    terrain |= dict.fromkeys(_listed(beside(known.floor) & ~known.cells), _UNKNOWN)
    return Level(real.id, real.elevation, flat.walls, terrain, frozenset(_listed(known.floor)))


def _spec(name: str, level: Level, known: KnownMap) -> LevelSpec:
    own = {key: getattr(known.loaded.scenario, key) for key in MAP_KEYS}
    cells = tuple(sorted(level.cells or ()))
    return LevelSpec.model_construct(id=level.id, name=name, elevation=level.elevation, cells=cells, **own)


def _listed(cells: Flags) -> list[PlanCell]:
    return [(column, row) for column, row in np.argwhere(cells).tolist()]
