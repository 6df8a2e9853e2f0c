"""Building a map's `Layout` (grid, levels, walls, terrain and stairs) from its scenario."""

from dataclasses import replace
from itertools import count, filterfalse
from typing import Any

from engine.scenario.model import LevelSpec, Scenario, TerrainSpec, WallSpec
from engine.scenario.props import with_props
from engine.space.grids import Diagonals, Grid, make_grid
from engine.space.layout import (
    OPEN_GROUND,
    OPENINGS,
    Ground,
    Layout,
    Level,
    Stairs,
    Wall,
    WallIndex,
    WallLook,
)
from engine.space.units import GROUND, PlanCell

TERRAIN_KINDS: dict[str, dict[str, Any]] = {
    "open": {},
    "difficult": {"cost": 2.0},
    "solid": {"solid": True},
    "impassable": {"impassable": True},
    "obscured": {"obscured": True},
}


def layout_of(scenario: Scenario, default_diagonals: Diagonals) -> Layout:
    spec, walls = scenario.grid, walls_of(scenario)
    grid = make_grid(spec.shape, spec.columns, spec.rows, spec.diagonals or default_diagonals)
    levels = tuple(
        Level(
            id,
            map.elevation,
            walls[id],
            _terrain_of(map, grid),
            None if map.cells is None else frozenset(map.cells),
        )
        for id, map in scenario.maps.items()
        if isinstance(map, LevelSpec)
    )
    stairs = tuple(Stairs(each.start, each.end, each.kind == "ladder", each.cost) for each in scenario.stairs)
    return Layout(grid, walls[GROUND], _terrain_of(scenario, grid), levels, stairs)


def _terrain_of(map: Scenario | LevelSpec, grid: Grid) -> dict[PlanCell, Ground]:
    terrain: dict[PlanCell, Ground] = {}
    for patch in map.terrain:
        on_open_ground = _apply_patch(OPEN_GROUND, patch)
        for cell in patch.cells:
            terrain[cell] = _apply_patch(terrain[cell], patch) if cell in terrain else on_open_ground
    return with_props(terrain, grid, map.props)


def _apply_patch(ground: Ground, patch: TerrainSpec) -> Ground:
    """Patches add up. Where two set the same property, the later one wins."""
    given: dict[str, Any] = patch.model_dump(include={"cost", "elevation"}, exclude_none=True)
    if patch.kind == "impassable":
        given["is_chasm"] = patch.look in (None, "chasm")
    elif patch.is_hole:
        given["is_hole"] = True
    return replace(ground, **{**TERRAIN_KINDS.get(patch.kind, {}), **given})


def walls_of(scenario: Scenario) -> dict[str, tuple[Wall, ...]]:
    """By level. A door with no id gets one, numbered within its level so that no other shifts it."""
    taken = {wall.id for map in scenario.maps.values() for wall in map.walls}
    walls = {}
    for level, map in scenario.maps.items():
        stem = "door" if level == GROUND else f"{level}-door"
        spare_ids = filterfalse(taken.__contains__, (f"{stem}-{number}" for number in count(1)))
        ids = (wall.id or (next(spare_ids) if wall.kind == "door" else None) for wall in map.walls)
        look = map.wall_look or scenario.wall_look
        built = tuple(_wall(wall, id, look) for wall, id in zip(map.walls, ids, strict=True))
        walls[level] = _with_matching_openings(built, map.walls)
    return walls


def _with_matching_openings(walls: tuple[Wall, ...], specs: tuple[WallSpec, ...]) -> tuple[Wall, ...]:
    """A door, window or curtain with no look of its own takes that of the wall that it is in."""
    if not any(spec.look for spec in specs):
        return walls
    index = WallIndex(wall for wall in walls if wall.kind not in OPENINGS)
    return tuple(
        replace(wall, look=(index.around(wall) or wall).look)
        if wall.kind in OPENINGS and not spec.look
        else wall
        for wall, spec in zip(walls, specs, strict=True)
    )


def _wall(spec: WallSpec, id: str | None, default_look: WallLook) -> Wall:
    return Wall(
        spec.kind,
        spec.points,
        id,
        drawn=spec.drawn,
        bottom=spec.bottom,
        top=spec.top,
        one_way=spec.one_way,
        terrain=spec.terrain,
        see_through=spec.see_through,
        look=spec.look or default_look,
    )
