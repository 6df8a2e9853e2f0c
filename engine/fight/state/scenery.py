"""Questions about the scenery: the doors, map objects, fixed devices and props that can be broken."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
import shapely

from engine.fight.state.questions import Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.state import MapObject
from engine.fight.state.token import Token
from engine.fight.state.toughness import Toughness
from engine.scenario.breakable_props import Breakable
from engine.scenario.model import COMPASS, Compass, MadeOf
from engine.scenario.props import made_of, name_of
from engine.scenario.triggers import FixtureSpec
from engine.scenario.wording import quoted, sentence, unknown
from engine.space.layout import Wall
from engine.space.units import Cell, Point, on_level

PieceKind = Literal["door", "thing", "device", "prop"]
DOOR_REACH = 1.0
_BESIDE = 0.3


@dataclass(frozen=True)
class Piece:
    """A piece of scenery."""

    kind: PieceKind
    id: str
    name: str
    toughness: Toughness
    cell: Cell | None = None
    """None for a door."""
    is_broken: bool = False
    made_of: MadeOf | None = None
    cells: tuple[Cell, ...] = ()
    """These two are for a prop."""

    @property
    def key(self) -> str:
        """A door, an object and a device may have the same id, but never the same key."""
        return piece_key(self.kind, self.id)


def piece_key(kind: PieceKind, id: str) -> str:
    return f"{kind}:{id}"


def pieces_of(situation: Situation) -> Mapping[str, Piece]:
    """By key, but for props. A map may have thousands of those, so they are sought by place."""

    def each_piece() -> Iterator[Piece]:
        for id, door in situation.state.doors.items():
            yield Piece("door", id, "door", door.toughness, is_broken=door.is_broken)
        for id, thing in situation.state.map_objects.items():
            yield Piece("thing", id, thing.name, thing.toughness, thing.cell)
        for id, device in situation.state.devices.items():
            if device.cell:
                yield Piece("device", id, device.name, device.toughness, device.cell, device.is_broken)

    return situation.cached("pieces", lambda: {each.key: each for each in each_piece()})


def piece_with_key(situation: Situation, key: str) -> Piece | None:
    if not key.startswith("prop:"):
        return pieces_of(situation).get(key)
    found = situation.loaded.breakable_props.get(key.removeprefix("prop:"))
    return _as_piece(situation, found) if found else None


def props_near(situation: Situation, point: Point, radius: float) -> Iterator[Piece]:
    """On any level: the breakable props within this many cells of a point, and maybe a few more."""
    return (_as_piece(situation, each) for each in situation.loaded.breakable_props.near(point, radius))


def props_on(situation: Situation, cell: Cell) -> list[Piece]:
    """The whole ones first."""
    found = {each.id: _as_piece(situation, each) for each in situation.loaded.breakable_props.on(cell)}
    return sorted(found.values(), key=lambda each: each.is_broken)


def _as_piece(situation: Situation, breakable: Breakable) -> Piece:
    id, prop, cells = breakable.id, breakable.prop, breakable.cells
    toughness = Toughness(damage=situation.state.prop_damage.get(id, 0))
    return Piece("prop", id, name_of(prop), toughness, cells[0], prop.broken, made_of(prop), cells)


def piece_named(situation: Situation, name: object) -> Piece:
    """The piece with this key or id, which comes from a user. Raises Refusal."""
    pieces, text = pieces_of(situation), name if isinstance(name, str) else ""
    if text in pieces:
        return pieces[text]
    found = [each for each in pieces.values() if each.id == name]
    if prop := situation.loaded.breakable_props.named(text.removeprefix("prop:")):
        found.append(_as_piece(situation, prop))
    if not found:
        props = (each.id for each in situation.loaded.breakable_props.near((0, 0), math.inf))
        known = [*(each.id for each in pieces.values()), *props]
        raise Refusal(sentence(unknown("door, object or device", name, known)))
    if found[1:]:
        raise Refusal(f"{quoted(name)} is ambiguous: write {quoted(found[0].key)} or {quoted(found[1].key)}")
    return found[0]


def piece_cells(situation: Situation, piece: Piece) -> tuple[Cell, ...]:
    """For a door, the cells on both sides of it."""
    if piece.cell:
        return piece.cells or (piece.cell,)
    return situation.loaded.cached(
        ("door cells", piece.id), None, lambda: _cells_beside(situation, _wall_of(situation, piece.id))
    )


def is_exact(situation: Situation, number: int | None) -> bool:
    """Whether the viewer knows this DC, or these hit points."""
    return number is not None or situation.viewer is None or situation.state.table_settings.odds == "all"


def knows_toughness(situation: Situation, piece: Piece) -> bool:
    """A prop's follows from what it is made of, which anyone can see."""
    return is_exact(situation, piece.toughness.hp) or (
        piece.kind == "prop" and situation.state.table_settings.odds != "none"
    )


def doors_at_hand(situation: Situation, token: Token) -> list[str]:
    return situation.space.doors_within(situation.body(token), DOOR_REACH)


def door_sides(situation: Situation, door: str) -> list[Compass]:
    """The sides that a door can be barred from, the two that it most nearly faces first."""
    across, down = _normal(situation, door)
    facing = {side: abs(x * across + y * down) for side, (x, y) in COMPASS.items()}
    return sorted((side for side in facing if facing[side]), key=lambda side: -facing[side])


def side_of_door(situation: Situation, token: Token, door: str) -> Compass:
    """The side of a door that a token is on."""
    sides = door_sides(situation, door)
    return next((side for side in sides if is_on_side(situation, token, door, side)), "north")


def is_on_side(situation: Situation, token: Token, door: str, side: Compass) -> bool:
    normal, start = _normal(situation, door), _wall_of(situation, door).points[0]
    is_ahead = np.dot(normal, np.subtract(situation.middle(token), start)) >= 0
    return bool(is_ahead == (np.dot(normal, COMPASS[side]) > 0))


def _normal(situation: Situation, door: str) -> Point:
    points = _wall_of(situation, door).points
    (x, y), (end_x, end_y) = points[0], points[-1]
    return end_y - y, x - end_x


def _wall_of(situation: Situation, door: str) -> Wall:
    loaded = situation.loaded
    walls = loaded.cached(
        "door walls", None, lambda: {each.id: each for each in loaded.geometry.layout.doors}
    )
    return walls[door]


def _cells_beside(situation: Situation, wall: Wall) -> tuple[Cell, ...]:
    line, grid = shapely.LineString(wall.points), situation.grid
    count = max(round(line.length), 1)
    sides = [shapely.offset_curve(line, offset) for offset in (_BESIDE, -_BESIDE)]
    spots = shapely.line_interpolate_point(
        np.array(sides)[:, None], (np.arange(count) + 0.5) / count, normalized=True
    )
    cells = (grid.cell_at((x, y)) for x, y in shapely.get_coordinates(spots).tolist())
    level = situation.layout.door_levels[wall.id or ""]
    return tuple(dict.fromkeys(on_level(cell, level) for cell in cells if cell in grid))


def fixture_object(spec: FixtureSpec) -> MapObject:
    return MapObject(
        spec.id, spec.name or spec.id, spec.icon, spec.cell, spec, known_to=() if spec.hidden else None
    )
