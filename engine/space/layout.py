"""What is fixed about a map: its grid, walls and ground."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import shapely

from engine.space.grids import Grid
from engine.space.units import Cell, Point

WallKind = Literal["wall", "door", "window", "curtain", "low", "barricade"]

_JOINT = 0.05


@dataclass(frozen=True)
class Wall:
    kind: WallKind
    points: tuple[Point, ...]
    id: str | None = None
    drawn: bool = False
    """Whether it is drawn over the map's picture."""


@dataclass(frozen=True)
class Ground:
    """The terrain of one cell."""

    cost: float = 1.0
    solid: bool = False
    impassable: bool = False
    obscured: bool = False
    elevation: float = 0.0
    is_chasm: bool = False
    """Whether it is an impassable drop, which a token can be pushed into."""

    @property
    def can_be_entered(self) -> bool:
        return not (self.solid or self.impassable)


OPEN_GROUND = Ground()


@dataclass(frozen=True)
class Layout:
    grid: Grid
    walls: tuple[Wall, ...] = ()
    terrain: Mapping[Cell, Ground] = field(default_factory=dict)

    @cached_property
    def has_heights(self) -> bool:
        return any(ground.elevation for ground in self.terrain.values())

    @cached_property
    def has_chasms(self) -> bool:
        return any(ground.is_chasm for ground in self.terrain.values())

    @cached_property
    def has_barricades(self) -> bool:
        return any(wall.kind == "barricade" for wall in self.walls)

    @cached_property
    def doors(self) -> tuple[Wall, ...]:
        return tuple(wall for wall in self.walls if wall.kind == "door")

    def is_drawn_as_wall(self, wall: Wall) -> bool:
        """As `wall.drawn`, but a door is taken to be secret, and to look like the walls at its ends."""
        if wall.kind != "door" or not self._drawn_walls.geometries.size:
            return wall.kind != "door" and wall.drawn
        ends = shapely.points([wall.points[0], wall.points[-1]])
        return len(set(self._drawn_walls.query(ends, "dwithin", _JOINT)[0])) == 2

    @cached_property
    def _drawn_walls(self) -> shapely.STRtree:
        drawn = (wall for wall in self.walls if wall.kind == "wall" and wall.drawn)
        return shapely.STRtree([shapely.LineString(wall.points) for wall in drawn])

    def ground(self, cell: Cell) -> Ground:
        return self.terrain.get(cell, OPEN_GROUND)

    def is_chasm(self, cells: tuple[Cell, ...]) -> bool:
        """Whether a token on these cells would have no ground under it at all."""
        return all(self.ground(cell).is_chasm for cell in cells)

    def elevation(self, cells: tuple[Cell, ...]) -> float:
        """The height at which a token on these cells stands."""
        return max(self.ground(cell).elevation for cell in cells)
