"""What is fixed about a map: its grid, levels, walls and ground, and the heights that follow from them."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, product
from typing import Literal, NamedTuple

import shapely

from engine.space.grids import Grid
from engine.space.units import (
    GROUND,
    HEAD,
    KNEE,
    TOUCH,
    BodyLike,
    Cell,
    Eye,
    Footprint,
    PlanCell,
    Point,
    as_body,
    level_of,
    on_level,
    plan_of,
)

WallKind = Literal["wall", "door", "window", "curtain", "low", "barricade"]
WallLook = Literal["stone", "timber", "brick", "metal", "cave", "hedge", "fence", "rail", "sandbags"]
OneWay = Literal["sight", "movement", "both"]

OPENINGS = ("door", "window", "curtain")
HIGHEST_STEP_UP = 0.5
DEEPEST_STEP_DOWN = 1.0
HEADROOM = 1.0
"""The clear height that any token needs to pass."""
_UNDER_THE_CEILING = 0.1
_NUDGE = 1e-6
_JOINT = 0.05


@dataclass(frozen=True)
class Wall:
    kind: WallKind
    points: tuple[Point, ...]
    id: str | None = None
    drawn: bool = False
    """Whether it is drawn over the map's picture."""
    bottom: float | None = None
    top: float | None = None
    """Both are measured from its level's elevation."""
    one_way: OneWay | None = None
    """What it lets through from its left side, as seen along its points."""
    terrain: bool = False
    """Whether a line passes it if it is the first terrain wall that the line meets."""
    see_through: bool = False
    """Whether it is a door that acts as a window while it is shut."""
    look: WallLook = "stone"


class WallIndex:
    """Finds the wall that a door or a window is set in."""

    def __init__(self, walls: Iterable[Wall]) -> None:
        self._walls = tuple(walls)
        self._tree = shapely.STRtree([shapely.LineString(wall.points) for wall in self._walls])

    def around(self, opening: Wall) -> Wall | None:
        """Of the walls at its ends, the one that runs on most nearly in line with it."""
        (x, y), (to_x, to_y) = ends = opening.points[0], opening.points[-1]
        share = 4 * _JOINT / max(math.dist(*ends), _JOINT)
        across, down = (to_x - x) * share, (to_y - y) * share
        beyond = shapely.multipoints([(x - across, y - down), (to_x + across, to_y + down)])
        near = self._tree.query(shapely.multipoints(ends), "dwithin", _JOINT).tolist()
        ranked = ((round(beyond.distance(self._tree.geometries[n]), 3), self._walls[n].look, n) for n in near)
        return self._walls[min(ranked)[2]] if near else None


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
    is_hole: bool = False
    """Whether the level has no floor here."""
    cover: Literal["low", "barricade"] | None = None
    """The kind of wall that its outline acts as."""
    prop: str = ""
    """The name of the prop that stands on it."""

    @property
    def can_be_entered(self) -> bool:
        return not (self.solid or self.impassable or self.is_hole)


OPEN_GROUND = Ground()
HOLE = Ground(is_hole=True)


@dataclass(frozen=True)
class Level:
    id: str
    elevation: float
    walls: tuple[Wall, ...] = ()
    terrain: Mapping[PlanCell, Ground] = field(default_factory=dict)
    cells: frozenset[PlanCell] | None = None
    """Where it has a floor, but for holes. None is the whole grid."""

    def ground(self, cell: PlanCell) -> Ground:
        ground = self.terrain.get(cell, OPEN_GROUND)
        if self.cells is None or cell in self.cells:
            return ground
        return HOLE if ground is OPEN_GROUND else replace(ground, is_hole=True)


class Floor(NamedTuple):
    """One of the places above each other in a cell of the grid."""

    cell: Cell
    ground: Ground
    surface: float
    ceiling: float
    """The surface of the next floor up, or infinity."""


class Fall(NamedTuple):
    to: Cell | None
    """None if there is nothing below."""
    height: float


@dataclass(frozen=True)
class Stairs:
    start: Cell
    end: Cell
    is_ladder: bool = False
    cost: float | None = None


@dataclass(frozen=True)
class Layout:
    """`walls` and `terrain` are the ground's, and `levels` are the others."""

    grid: Grid
    walls: tuple[Wall, ...] = ()
    terrain: Mapping[PlanCell, Ground] = field(default_factory=dict)
    levels: tuple[Level, ...] = ()
    stairs: tuple[Stairs, ...] = ()
    wall_tops: tuple[float, ...] = ()
    """More heights at which walls end. A side's known map has them in place of the levels that it lacks."""

    def __contains__(self, cell: Cell) -> bool:
        """Whether a place is on the grid and names a level. It may have no floor."""
        return cell in self.grid and level_of(cell) in self.all_levels

    @cached_property
    def all_levels(self) -> dict[str, Level]:
        """By id, the ground first."""
        return {level.id: level for level in (Level(GROUND, 0.0, self.walls, self.terrain), *self.levels)}

    @cached_property
    def level_ids(self) -> tuple[str, ...]:
        return tuple(self.all_levels)

    @cached_property
    def level_numbers(self) -> dict[str, int]:
        """The index by which arrays name each level."""
        return {id: number for number, id in enumerate(self.all_levels)}

    @cached_property
    def all_walls(self) -> tuple[Wall, ...]:
        """Those of every level, the ground's first."""
        return tuple(wall for level in self.all_levels.values() for wall in level.walls)

    @cached_property
    def doors(self) -> tuple[Wall, ...]:
        """Those of every level."""
        return tuple(wall for wall in self.all_walls if wall.kind == "door")

    @cached_property
    def door_levels(self) -> dict[str, str]:
        """The level of each door, by its id."""
        return {
            wall.id or "": level.id
            for level in self.all_levels.values()
            for wall in level.walls
            if wall.kind == "door"
        }

    @cached_property
    def has_heights(self) -> bool:
        """Whether its surfaces may differ in height."""
        return bool(self.levels) or any(ground.elevation for ground in self.terrain.values())

    @cached_property
    def is_flat(self) -> bool:
        """Whether a line is blocked or clear whatever its height, so that the plan settles it."""
        are_endless = all(wall.top is None and wall.bottom is None for wall in self.walls)
        return are_endless and not (self.has_heights or self.wall_tops)

    @cached_property
    def is_sight_mutual(self) -> bool:
        """Whether whoever is seen also sees, as is so unless a wall passes sight one way."""
        return not any(wall.one_way in ("sight", "both") for wall in self.all_walls)

    @cached_property
    def has_chasms(self) -> bool:
        grounds = (ground for level in self.all_levels.values() for ground in level.terrain.values())
        return any(ground.is_chasm or ground.is_hole for ground in grounds)

    @cached_property
    def has_barricades(self) -> bool:
        grounds = (ground for level in self.all_levels.values() for ground in level.terrain.values())
        return "barricade" in chain((wall.kind for wall in self.all_walls), (each.cover for each in grounds))

    def appearance(self, wall: Wall) -> Wall:
        """All that shows of a wall but its points. A door is taken to be secret, and passes for its wall."""
        if wall.kind != "door":
            return Wall(wall.kind, (), drawn=wall.drawn, bottom=wall.bottom, top=wall.top, look=wall.look)
        ends = shapely.points([wall.points[0], wall.points[-1]])
        drawn = len(set(self._drawn_walls.query(ends, "dwithin", _JOINT)[0])) == 2
        like = self._solid_walls.around(wall) or wall
        return Wall("wall", (), drawn=drawn, bottom=like.bottom, top=like.top, look=like.look)

    @cached_property
    def _solid_walls(self) -> WallIndex:
        return WallIndex(wall for wall in self.walls if wall.kind == "wall")

    @cached_property
    def _drawn_walls(self) -> shapely.STRtree:
        drawn = (wall for wall in self.walls if wall.kind == "wall" and wall.drawn)
        return shapely.STRtree([shapely.LineString(wall.points) for wall in drawn])

    def only(self, id: str) -> "Layout":
        """One level as the ground of a layout of its own, with holes where it has no floor."""
        level, grid = self.all_levels[id], self.grid
        cells = level.terrain if level.cells is None else product(range(grid.columns), range(grid.rows))
        terrain = {cell: ground for cell in cells if (ground := level.ground(cell)) is not OPEN_GROUND}
        return Layout(grid, level.walls, terrain)

    def top_of(self, level: str) -> float:
        """Where a level's walls end: at the elevation of the next level up, if there is one."""
        elevation = self.all_levels[level].elevation
        heights = (*(each.elevation for each in self.all_levels.values()), *self.wall_tops)
        return min((height for height in heights if height > elevation), default=math.inf)

    def ground(self, cell: Cell) -> Ground:
        if len(cell) == 2:
            return self.terrain.get(cell, OPEN_GROUND)
        level = self.all_levels.get(cell[2])
        return level.ground((cell[0], cell[1])) if level else HOLE

    def has_floor(self, cell: Cell) -> bool:
        return cell in self and not self.ground(cell).is_hole

    def surface(self, cell: Cell) -> float:
        """The height of a place's floor. At a hole, it is the height that a floor would have."""
        level = self.all_levels.get(cell[2]) if len(cell) == 3 else None
        return self.ground(cell).elevation + (level.elevation if level else 0.0)

    def surface_at(self, point: Point, level: str = GROUND) -> float:
        """The surface under a point. Between cells it is the highest of theirs."""
        if not self.has_heights:
            return 0.0
        (x, y), nudges = point, (-_NUDGE, _NUDGE)
        cells = {self.grid.cell_at((x + across, y + down)) for across in nudges for down in nudges}
        return max(self.surface(on_level(cell, level)) for cell in cells)

    def floors_at(self, cell: Cell) -> tuple[Floor, ...]:
        """The places with this column and row, from the lowest up.

        A hole in the ground that has nothing below it counts too, as a chasm.
        """
        if cell not in self.grid:
            return ()
        plan = plan_of(cell)
        own = self.terrain.get(plan, OPEN_GROUND)
        if not (self.levels or own.is_hole):
            return (Floor(plan, own, own.elevation, math.inf),)
        found: list[tuple[float, Cell, Ground]] = [] if own.is_hole else [(own.elevation, plan, own)]
        for level in self.levels:
            if not (ground := level.ground(plan)).is_hole:
                found.append((level.elevation + ground.elevation, (*plan, level.id), ground))
        if own.is_hole and all(surface > own.elevation for surface, _, _ in found):
            found.append((own.elevation, plan, replace(own, is_chasm=True)))
        found.sort(key=lambda each: each[:2])
        return tuple(
            Floor(place, ground, surface, next((up for up, _, _ in found if up > surface + TOUCH), math.inf))
            for surface, place, ground in found
        )

    def ceiling(self, cells: Footprint, height: float) -> float:
        """The lowest floor above a height, over any of these cells."""
        surfaces = (floor.surface for cell in cells for floor in self.floors_at(cell))
        return min((surface for surface in surfaces if surface > height + TOUCH), default=math.inf)

    def is_chasm(self, cells: Footprint) -> bool:
        """Whether a token on these cells would have no ground under it at all."""
        return all(
            ground.is_chasm or (ground.is_hole and self.fall((cell,)).to is None)
            for cell in cells
            for ground in (self.ground(cell),)
        )

    def footprint(self, cell: Cell, size: int) -> Footprint:
        """The places of a token. A large one can stand across two levels where they meet, as at a bridge."""
        cells = self.grid.footprint(cell, size)
        if size == 1 or not self.levels:
            return cells
        height = self.surface(cell)

        def nearest(own: Cell) -> Cell:
            offers = [
                (abs(floor.surface - height), floor.cell != own, floor.cell) for floor in self.floors_at(own)
            ]
            rise, _, place = min(offers, default=(0, False, own))
            return place if rise <= DEEPEST_STEP_DOWN + TOUCH else own

        return (cell, *map(nearest, cells[1:]))

    def elevation(self, cells: Footprint) -> float:
        """The height at which a token on these cells stands."""
        if not self.has_heights:
            return 0.0
        if cells not in self._elevations:
            self._elevations[cells] = max(map(self.surface, cells))
        return self._elevations[cells]

    @cached_property
    def _elevations(self) -> dict[Footprint, float]:
        return {}

    def base(self, body: BodyLike) -> float:
        """The height of a body's feet."""
        cells, altitude = as_body(body)
        return self.elevation(cells) + altitude

    def head_and_knee(self, body: BodyLike) -> tuple[float, float]:
        """The heights of a body's points. A large one stoops under a ceiling."""
        cells, base = as_body(body).cells, self.base(body)
        scale: float = self.grid.size_of(cells)
        if scale > 1 and self.levels:
            scale = max(1.0, min(scale, (self.ceiling(cells, base) - base - _UNDER_THE_CEILING) / HEAD))
        return base + HEAD * scale, base + KNEE * scale

    def eyes(self, body: BodyLike) -> list[Eye]:
        """The head centre of each of a body's cells."""
        head, _ = self.head_and_knee(body)
        return [Eye(self.grid.centre(cell), head, level_of(cell)) for cell in as_body(body).cells]

    def eye_at(self, point: Point, level: str = GROUND, above: float = HEAD) -> Eye:
        return Eye(point, self.surface_at(point, level) + above, level)

    def distance(self, start: Cell, end: Cell) -> float:
        return self.gap((start,), (end,))

    def gap(self, first: BodyLike, second: BodyLike) -> float:
        """The distance between the nearest cells of two bodies, with height counted."""
        first, second = as_body(first), as_body(second)
        return self.grid.gap(first.cells, second.cells, self.base(second) - self.base(first))

    def stairs_cost(self, stairs: Stairs) -> float:
        return stairs.cost or max(self.distance(stairs.start, stairs.end), 1.0) * (1 + stairs.is_ladder)

    def fall(self, body: BodyLike) -> Fall:
        """Where a body comes down if nothing holds it up, and how far. It may be unable to stand there."""
        cells, base = as_body(body).cells, self.base(body)
        under = [
            floor
            for cell in cells
            for floor in self.floors_at(cell)
            if floor.surface <= base + TOUCH and not floor.ground.is_hole
        ]
        if not under:
            return Fall(None, math.inf)
        highest = max(under, key=lambda floor: (floor.surface, floor.cell in cells))
        level = level_of(cells[0] if highest.cell in cells else highest.cell)
        return Fall(on_level(cells[0], level), max(base - highest.surface, 0.0))
