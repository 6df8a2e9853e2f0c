"""The types and the tolerance that all geometry shares."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

PlanCell = tuple[int, int]
"""A column and a row, whatever the level."""
Cell = PlanCell | tuple[int, int, str]
"""A place: a column and a row on the ground, followed by a level's id anywhere else."""
Footprint = tuple[Cell, ...]
"""The cells that a token stands on."""
Point = tuple[float, float]
Box = tuple[float, float, float, float]

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]

TOUCH = 1e-9
"""Two things this close touch, and every "at most" has this much slack."""
GROUND = "ground"
"""The id of the level that every map has."""
HEAD, KNEE = 0.9, 0.4
"""The heights that a token of size 1 sees from and is seen at."""
SKIMMING = TOUCH / 10
"""The altitude of a flier in passing just over the floor: too little to measure, but it touches nothing."""
HIGHEST_ALTITUDE = 100


class AirCell(tuple[Any, ...]):
    """A place on a flier's route, which also has the flier's altitude there. It equals the plain place."""

    altitude: float


class AirFootprint(tuple[Cell, ...]):
    """The cells under a flier, with its altitude. Caches tell it from the same cells on the floor."""

    altitude: float

    def __eq__(self, other: object) -> bool:
        return isinstance(other, AirFootprint) and self.altitude == other.altitude and super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash((*self, self.altitude))


def air_cell(cell: Cell, altitude: float) -> Cell:
    place = AirCell(cell)
    place.altitude = altitude
    return cast(Cell, place)


def raised(cells: Footprint, altitude: float) -> Footprint:
    """The same cells at an altitude."""
    if not altitude:
        return tuple(cells)
    footprint = AirFootprint(cells)
    footprint.altitude = altitude
    return footprint


def altitude_of(where: "Cell | BodyLike", otherwise: float = 0.0) -> float:
    return getattr(where, "altitude", otherwise)


class Body(NamedTuple):
    """A token's cells, and how far it is above the highest of their surfaces."""

    cells: Footprint
    altitude: float = 0.0


BodyLike = Body | Footprint
"""A footprint is a body that stands on the floor, unless it has been `raised`."""


class Eye(NamedTuple):
    """A point that sight, light or a blast starts from."""

    point: Point
    height: float = HEAD
    """Above the ground level's zero."""
    level: str = GROUND


def as_body(body: BodyLike) -> Body:
    if isinstance(body, Body):
        return body
    return Body(tuple(body), body.altitude) if isinstance(body, AirFootprint) else Body(body)


def level_of(cell: Cell) -> str:
    return cell[2] if len(cell) == 3 else GROUND


def plan_of(cell: Cell) -> PlanCell:
    return cell[0], cell[1]


def on_level(cell: Cell, level: str) -> Cell:
    """The place with the same column and row on a level."""
    return (cell[0], cell[1]) if level == GROUND else (cell[0], cell[1], level)


def plan_array(cells: Iterable[Cell]) -> Ints:
    """The column and row of each place, with shape (cells, 2)."""
    return np.array([cell[:2] for cell in cells], np.intp).reshape(-1, 2)


def places_on(cells: Ints, level: str) -> list[Cell]:
    """The places on a level for an array of columns and rows."""
    if level == GROUND:
        return [(column, row) for column, row in cells.tolist()]
    return [(column, row, level) for column, row in cells.tolist()]


def degrees_towards(start: Point, end: Point) -> float:
    """0 is east and 90 is south."""
    return math.degrees(math.atan2(end[1] - start[1], end[0] - start[0])) % 360
