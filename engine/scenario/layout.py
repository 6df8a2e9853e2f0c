"""Building a map's `Layout` (grid, walls and terrain) from its scenario."""

from dataclasses import replace
from itertools import count
from typing import Any

from engine.scenario.model import Scenario, TerrainSpec
from engine.space.grids import Diagonals, make_grid
from engine.space.layout import OPEN_GROUND, Ground, Layout, Wall
from engine.space.units import Cell

TERRAIN_KINDS: dict[str, dict[str, Any]] = {
    "open": {},
    "difficult": {"cost": 2.0},
    "solid": {"solid": True},
    "impassable": {"impassable": True},
    "obscured": {"obscured": True},
}


def layout_of(scenario: Scenario, default_diagonals: Diagonals) -> Layout:
    spec = scenario.grid
    grid = make_grid(spec.shape, spec.columns, spec.rows, spec.diagonals or default_diagonals)
    terrain: dict[Cell, Ground] = {}
    for patch in scenario.terrain:
        on_open_ground = _apply_patch(OPEN_GROUND, patch)
        for cell in patch.cells:
            terrain[cell] = _apply_patch(terrain[cell], patch) if cell in terrain else on_open_ground
    return Layout(grid, _walls_of(scenario), terrain)


def _apply_patch(ground: Ground, patch: TerrainSpec) -> Ground:
    """Patches add up. Where two set the same property, the later one wins."""
    given: dict[str, Any] = patch.model_dump(include={"cost", "elevation"}, exclude_none=True)
    if patch.kind == "impassable":
        given["is_chasm"] = patch.look in (None, "chasm")
    return replace(ground, **{**TERRAIN_KINDS.get(patch.kind, {}), **given})


def _walls_of(scenario: Scenario) -> tuple[Wall, ...]:
    taken = {wall.id for wall in scenario.walls}
    spare_ids = (name for number in count(1) if (name := f"door-{number}") not in taken)
    return tuple(
        Wall(
            wall.kind,
            wall.points,
            wall.id or (next(spare_ids) if wall.kind == "door" else None),
            drawn=wall.drawn,
        )
        for wall in scenario.walls
    )
