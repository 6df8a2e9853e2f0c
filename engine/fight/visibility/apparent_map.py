"""The map as it looks to the players: a secret door in rock is rock, and the GM's fog cannot be seen through.

If sight or light went through the fog, the shadows would tell what lies under it.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np
import shapely

from engine.fight.state.loaded_scenario import LoadedScenario
from engine.fight.state.situation import Situation
from engine.fight.state.state import Knowledge
from engine.scenario.model import PLAYERS, Scenario
from engine.space import masks
from engine.space.layout import Ground, Layout, Level, Wall
from engine.space.segments import SegmentKind
from engine.space.space import Geometry
from engine.space.units import Flags, PlanCell, Point, on_level

_BESIDE = 0.15
"""How far from a door its neighbouring cells and walls are sought."""
_SPACING = 0.25


@dataclass(frozen=True)
class _Doorway:
    """A door that is set in solid terrain."""

    gap: tuple[PlanCell, ...]
    """The open cells that break the rock's face."""
    rock: PlanCell
    """A solid cell beside it, whose look the gap takes."""
    began_secret: bool


def as_it_appears(situation: Situation, side: str) -> Situation:
    """The situation on the map that the side's sight is worked out on."""
    if side != PLAYERS:
        return situation
    state, loaded = situation.state, situation.loaded
    known = state.knowledge.get(side) or Knowledge()
    shut = (id for id in unfound_doors_in_rock(situation, side) if state.doors[id].state != "open")
    doors = frozenset(id for id in shut if state.doors[id].secret)
    if not doors and not known.has_fog:
        return situation

    def build() -> LoadedScenario:
        layout = loaded.geometry.layout
        ground, *others = (
            _apparent_level(loaded, level, doors, known.fog_on(id)) for id, level in layout.all_levels.items()
        )
        apparent = replace(layout, walls=ground.walls, terrain=ground.terrain, levels=tuple(others))
        return LoadedScenario(loaded.scenario, loaded.rules, Geometry(apparent))

    inputs = (doors, known.fog, known.fogged_levels)
    return Situation(loaded.cached(("apparent map", side), inputs, build), replace(state, map_changes={}))


def _apparent_level(loaded: LoadedScenario, level: Level, doors: frozenset[str], fog: masks.Mask) -> Level:
    layout = loaded.geometry.layout
    if own := {id for id in doors if layout.door_levels[id] == level.id}:
        _, filled = with_rock_for(loaded.on_level(level.id), own)
        level = replace(level, walls=filled.walls, terrain=filled.terrain)
    if not fog:
        return level
    # With levels, a line can come down on the fog from above, so its rim is not enough.
    cells = _fogged_floor(fog, level) if layout.levels else _rim_of(fog, layout)
    return replace(level, terrain={**level.terrain, **dict.fromkeys(cells, Ground(solid=True))})


def _fogged_floor(fog: masks.Mask, level: Level) -> list[PlanCell]:
    cells = ((column, row) for column, row in masks.points_of(fog).tolist())
    return [cell for cell in cells if level.cells is None or cell in level.cells]


def unfound_doors_in_rock(situation: Situation, side: str) -> frozenset[str]:
    """The doors in rock that are or were secret, and that the side has not seen to be doors."""
    state, loaded = situation.state, situation.loaded

    def on_all_levels() -> list[tuple[str, str, _Doorway]]:
        levels = set(situation.layout.door_levels.values())
        return [(level, *each) for level in levels for each in doors_in_rock(loaded.on_level(level)).items()]

    if not (doorways := loaded.cached(unfound_doors_in_rock, None, on_all_levels)):
        return frozenset()
    seen = state.knowledge.get(side, Knowledge()).doors
    return frozenset(
        id
        for level, id, doorway in doorways
        if (doorway.began_secret or state.doors[id].secret)
        and (id not in seen or seen[id].secret)
        and not any(
            token.side == side
            for token in situation.tokens_on(tuple(on_level(cell, level) for cell in doorway.gap))
        )
    )


def doors_in_rock(loaded: LoadedScenario) -> Mapping[str, _Doorway]:
    """Those of the ground."""

    def find() -> dict[str, _Doorway]:
        first = loaded.first_doors
        doors = ((wall.id, wall) for wall in loaded.geometry.layout.walls if wall.kind == "door" and wall.id)
        found = ((id, _doorway(loaded.geometry, wall, first[id].secret)) for id, wall in doors)
        return {id: doorway for id, doorway in found if doorway}

    return loaded.cached("doors in rock", None, find)


def with_rock_for(loaded: LoadedScenario, doors: Collection[str]) -> tuple[Scenario, Layout]:
    """The scenario's terrain and the layout, with these doors of `doors_in_rock` filled in."""
    scenario, layout = loaded.scenario, loaded.geometry.layout
    if not doors:
        return scenario, layout
    like = {
        cell: doors_in_rock(loaded)[id].rock for id in sorted(doors) for cell in doors_in_rock(loaded)[id].gap
    }
    patches = []
    for patch in scenario.terrain:
        own = set(patch.cells)
        cells = (own - like.keys()) | {cell for cell, rock in like.items() if rock in own}
        patches.append(patch if cells == own else patch.model_copy(update={"cells": tuple(sorted(cells))}))
    terrain = {**layout.terrain, **{cell: layout.ground(rock) for cell, rock in like.items()}}
    walls = tuple(wall for wall in layout.walls if not (wall.kind == "door" and wall.id in doors))
    return scenario.model_copy(update={"terrain": tuple(patches)}), replace(
        layout, walls=walls, terrain=terrain
    )


def _doorway(geometry: Geometry, door: Wall, is_secret: bool) -> _Doorway | None:
    """None unless both ends of the door meet rock, and no wall. In a wall it passes for more wall."""
    layout, grid = geometry.layout, geometry.layout.grid
    ends = door.points[0], door.points[-1]
    rocks = [rock_at(layout, end) for end in ends]
    if not (rocks[0] and rocks[1]) or any(_meets_a_wall(geometry, end) for end in ends):
        return None
    sides = []
    for offset in (_BESIDE, -_BESIDE):
        line = shapely.offset_curve(shapely.LineString(door.points), offset)
        if line.is_empty:
            return None
        count = max(round(line.length / _SPACING), 1)
        spots = shapely.line_interpolate_point(line, (np.arange(count) + 0.5) / count, normalized=True)
        cells = dict.fromkeys(grid.cell_at((x, y)) for x, y in shapely.get_coordinates(spots).tolist())
        sides.append(tuple(cell for cell in cells if cell in grid and not layout.ground(cell).solid))

    def enclosure(cells: tuple[PlanCell, ...]) -> float:
        flanks = (other for cell in cells for other in grid.neighbours(cell)[: len(grid.corner_offsets)])
        around = [layout.ground(other).solid for other in flanks]
        return sum(around) / len(around) if around else 1.0

    gaps = (side for side in sides if enclosure(side) == max(map(enclosure, sides)))
    return _Doorway(tuple(dict.fromkeys(cell for gap in gaps for cell in gap)), rocks[0], is_secret)


def rock_at(layout: Layout, point: Point) -> PlanCell | None:
    (x, y), offsets = point, (-_BESIDE, _BESIDE)
    near = (layout.grid.cell_at((x + across, y + down)) for across in offsets for down in offsets)
    return next((cell for cell in near if (ground := layout.ground(cell)).solid and not ground.prop), None)


def _meets_a_wall(geometry: Geometry, point: Point) -> bool:
    (x, y), segments = point, geometry.segments
    near = segments.near((x - _BESIDE, y - _BESIDE, x + _BESIDE, y + _BESIDE))
    walls = shapely.linestrings(segments.ends[near[segments.kinds[near] == SegmentKind.WALL]])
    return bool(shapely.dwithin(walls, shapely.Point(point), _BESIDE).any())


def _rim_of(fog: masks.Mask, layout: Layout) -> list[PlanCell]:
    """The fogged cells that touch clear ones. They are enough to hide the rest."""
    grid, cells = layout.grid, masks.points_of(fog)
    is_clear = np.ones((grid.columns, grid.rows), np.bool_)
    is_clear[tuple(cells[(cells < is_clear.shape).all(axis=1)].T)] = False
    return [(column, row) for column, row in np.argwhere(beside(is_clear) & ~is_clear).tolist()]


def beside(cells: Flags) -> Flags:
    """Flags for the flagged cells and all that touch them."""
    padded = np.pad(cells, 1)
    wider = padded[:-2] | padded[1:-1] | padded[2:]
    return wider[:, :-2] | wider[:, 1:-1] | wider[:, 2:]
