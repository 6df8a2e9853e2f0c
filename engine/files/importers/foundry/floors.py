"""Giving each storey of a Foundry scene its floor, and joining the floors with stairs."""

import math
from collections.abc import Mapping
from itertools import pairwise

import numpy as np
import shapely

from engine.files.importers.builder import ScenarioBuilder
from engine.files.importers.floor_cells import cells_under, floor_of, floor_within_walls
from engine.files.importers.foundry.scene import Scene
from engine.files.importers.foundry.stairways import HOLE, outline_of, stairways_of
from engine.files.importers.foundry.storeys import Storey, Storeys
from engine.files.importers.foundry.tiles import ScenePainter
from engine.space.units import Cell, PlanCell, on_level

Builders = Mapping[Storey, ScenarioBuilder]


def lay_floor(builder: ScenarioBuilder, painter: ScenePainter) -> None:
    """It is where the picture is painted. If that is missing, the walls or the tiles' places must do."""
    grid, floor = builder.grid, set[PlanCell]()
    walls = [wall.entry for wall in builder.walls]
    if picture := builder.document.get("picture"):
        data, is_above = builder.pictures[picture["file"]], builder.document["elevation"] > 0
        floor, doubt = floor_of(grid, picture, data, walls, is_above)
        builder.warn_count("levels", doubt, bool(doubt))
    if painter.lacks_a_picture or not floor:
        placed = cells_under(grid, _on_the_map(builder, painter.placed_area))
        walled = floor_within_walls(grid, walls)
        floor |= (walled & placed or placed) if placed else walled
    builder.floor = floor


def cut_holes(scene: Scene, storeys: Storeys, builders: Builders) -> None:
    for drawing in (each for each in scene.drawings if each.mode == HOLE):
        bottom, top = drawing.height_or(-math.inf), drawing.range_top
        for storey in storeys.all[1:]:
            if bottom < storey.bottom <= (math.inf if top is None else top + 1):
                builder = builders[storey]
                builder.remove_floor(cells_under(builder.grid, _on_the_map(builder, outline_of(drawing))))


def add_stairs(scene: Scene, storeys: Storeys, builders: Builders) -> None:
    ground, joined = builders[storeys.ground], dict[tuple[Cell, Cell], None]()
    for stairway in stairways_of(scene):
        reached = set(map(storeys.at, stairway.heights)) or set(storeys.listed(stairway.levels))
        outline = _on_the_map(ground, stairway.outline)
        cells = _cells_from_the_middle(ground, outline)
        if len(reached) < 2 or not cells:
            ground.warn_count("stairs", "stairs that lead to no other level were dropped")
            continue
        ground.warn_count("stairs", "one-way stairs now lead both ways", stairway.is_one_way)
        stops = [builders[each] for each in storeys.all if each in reached]
        ends = [on_level(_landing(each, cells), each.level) for each in stops]
        joined |= dict.fromkeys(pairwise(ends))
    if joined:
        ground.document["stairs"] = [{"from": list(start), "to": list(end)} for start, end in joined]


def _landing(builder: ScenarioBuilder, cells: list[PlanCell]) -> PlanCell:
    """A stairwell that is open all over is floored, so that its stairs can be left."""
    if not any(map(builder.has_floor, cells)):
        builder.add_floor(cells)
    return next(filter(builder.has_floor, cells))


def _cells_from_the_middle(builder: ScenarioBuilder, outline: shapely.Geometry) -> list[PlanCell]:
    if shapely.is_empty(outline):
        return []
    grid, centre = builder.grid, shapely.centroid(outline)
    middle = centre.x, centre.y
    cells = cells_under(grid, outline) or {cell for cell in [grid.cell_at(middle)] if cell in grid}
    return sorted(cells, key=lambda cell: (round(math.dist(grid.centre(cell), middle), 6), cell))


def _on_the_map(builder: ScenarioBuilder, shape: shapely.Geometry) -> shapely.Geometry:
    mapping = builder.mapping
    return shapely.transform(shape, lambda points: (points - np.array(mapping.origin)) / mapping.unit)
