"""Checks on a scenario that apply in every rule set, and that validating single fields cannot make."""

import math
from collections.abc import Iterable, Iterator

from engine.scenario.layout import TERRAIN_KINDS
from engine.scenario.model import MOST_CELLS, MOST_SEGMENTS, NEUTRAL, LevelSpec, PropSpec, Scenario, WallSpec
from engine.scenario.problems import Problem
from engine.scenario.prop_catalogue import catalogue
from engine.scenario.props import core_of, has_footprint, is_icon, lamp_of
from engine.scenario.wording import quoted, unknown
from engine.space.layout import Layout
from engine.space.units import GROUND, Cell, level_of

_MOST_CELLS_UNDER_PROPS = 500_000
_MOST_LIT_PROPS = 5000


def structural_problems(scenario: Scenario) -> Iterator[Problem]:
    yield from size_problems(scenario)
    yield from _level_problems(scenario)
    walls = [
        (f"{within}walls[{number}]", wall)
        for within, map in maps_by_place(scenario)
        for number, wall in enumerate(map.walls)
    ]
    yield from _repeated_ids((place, wall.id) for place, wall in walls)
    yield from (
        Problem(f"{place}.{key}", cause) for place, wall in walls for key, cause in _wall_faults(wall)
    )
    for within, map in maps_by_place(scenario):
        yield from _terrain_problems(scenario, within, map)
        yield from _prop_problems(within, map)
    yield from _repeated_ids((f"tokens[{number}]", token.id) for number, token in enumerate(scenario.tokens))
    sides = {token.side for token in scenario.tokens}
    for number, alliance in enumerate(scenario.alliances):
        for side in alliance:
            if side not in sides and side != NEUTRAL:
                yield Problem(f"alliances[{number}]", f"no token is on the side {quoted(side)}", "warning")


def maps_by_place(scenario: Scenario) -> list[tuple[str, Scenario | LevelSpec]]:
    """The ground and each level, with the text that goes before its keys in a problem's place."""
    return [("", scenario), *((f"levels[{number}].", level) for number, level in enumerate(scenario.levels))]


def size_problems(scenario: Scenario) -> Iterator[Problem]:
    """The limits past which no map is built."""
    segments = sum(len(wall.points) - 1 for _, map in maps_by_place(scenario) for wall in map.walls)
    if segments > MOST_SEGMENTS:
        yield Problem("walls", f"{segments:,} segments are more than the limit of {MOST_SEGMENTS:,}")
    cells = scenario.grid.columns * scenario.grid.rows * (len(scenario.levels) + 1)
    if cells > MOST_CELLS:
        yield Problem("levels", f"{cells:,} cells on all levels are more than the limit of {MOST_CELLS:,}")
    props = [prop for _, map in maps_by_place(scenario) for prop in map.props]
    area = round(sum(math.prod(core_of(prop)) for prop in props if has_footprint(prop)))
    if area > _MOST_CELLS_UNDER_PROPS:
        yield Problem(
            "props", f"they cover {area:,} cells, more than the limit of {_MOST_CELLS_UNDER_PROPS:,}"
        )
    if (lit := sum(lamp_of(prop) is not None for prop in props)) > _MOST_LIT_PROPS:
        yield Problem("props", f"{lit:,} give light, more than the limit of {_MOST_LIT_PROPS:,}")


def _prop_problems(within: str, map: Scenario | LevelSpec) -> Iterator[Problem]:
    for number, prop in enumerate(map.props):
        if prop.kind and prop.picture:
            yield Problem(f"{within}props[{number}].picture", "a prop has a kind or a picture, and not both")
        elif prop.kind and prop.kind not in catalogue():
            yield Problem(f"{within}props[{number}].kind", unknown("prop", prop.kind, catalogue()))
        elif not is_icon(prop) and prop.size != PropSpec.model_fields["size"].default:
            cause = 'only an icon has this: use "scale" or "footprint"'
            yield Problem(f"{within}props[{number}].size", cause, "warning")


def _level_problems(scenario: Scenario) -> Iterator[Problem]:
    yield from _repeated_ids((f"levels[{number}]", level.id) for number, level in enumerate(scenario.levels))
    for number, level in enumerate(scenario.levels):
        if level.id == GROUND:
            yield Problem(f"levels[{number}].id", f"{quoted(GROUND)} is the id of the scenario's own map")
        if level.cells == ():
            cause = "the level has no cells of floor yet"
            yield Problem(f"levels[{number}].cells", cause, "warning")
        yield from _off_map_problems(scenario, f"levels[{number}].cells", level.cells or ())


def _wall_faults(wall: WallSpec) -> Iterator[tuple[str, str]]:
    kind = quoted(wall.kind)
    if wall.kind != "door" and (wall.state != "closed" or wall.secret or wall.see_through):
        key = "secret" if wall.secret else "see_through" if wall.see_through else "state"
        yield key, f"only a door has this, and the kind is {kind}"
    elif wall.secret and wall.see_through:
        yield "see_through", "a secret door must look like a wall, so it cannot be seen through"
    if wall.terrain and wall.kind not in ("wall", "curtain"):
        yield "terrain", f"only a wall or a curtain has this, and the kind is {kind}"
    if wall.top is not None and wall.bottom is not None and wall.top <= wall.bottom:
        yield "top", f"should be more than its bottom of {wall.bottom:g}, not {wall.top:g}"


def _terrain_problems(scenario: Scenario, within: str, map: Scenario | LevelSpec) -> Iterator[Problem]:
    for number, patch in enumerate(map.terrain):
        if patch.kind not in TERRAIN_KINDS and patch.cost is None and not patch.is_hole:
            known = [*TERRAIN_KINDS, "hole"]
            cause = unknown("kind", patch.kind, known) + ', and a kind of your own needs a "cost"'
            yield Problem(f"{within}terrain[{number}].kind", cause)
        yield from _off_map_problems(scenario, f"{within}terrain[{number}].cells", patch.cells)


def _off_map_problems(scenario: Scenario, place: str, cells: Iterable[Cell]) -> Iterator[Problem]:
    columns, rows = scenario.grid.columns, scenario.grid.rows
    for index, cell in enumerate(cells):
        if not (0 <= cell[0] < columns and 0 <= cell[1] < rows):
            yield Problem(f"{place}[{index}]", _off_map_message(cell, columns, rows))


def _repeated_ids(ids: Iterable[tuple[str, str | None]]) -> Iterator[Problem]:
    first: dict[str, str] = {}
    for place, id in ids:
        if id is not None and first.setdefault(id, place) != place:
            yield Problem(f"{place}.id", f"{quoted(id)} is already the id of {first[id]}")


def _off_map_message(cell: Cell, columns: int, rows: int) -> str:
    return f"{quoted(cell)} is off the map, which is {columns} by {rows}"


def why_off_map(layout: Layout, cell: Cell) -> str | None:
    """Why a cell is not on the map: it is outside the grid, or names no level."""
    if level_of(cell) not in layout.all_levels:
        return f"{quoted(cell)} is on an {unknown('level', level_of(cell), layout.all_levels)}"
    return None if cell in layout.grid else _off_map_message(cell, layout.grid.columns, layout.grid.rows)


def why_no_place(layout: Layout, cell: Cell) -> str | None:
    """Why nothing can be put on a cell: it is off the map, or has no floor."""
    return why_off_map(layout, cell) or (None if layout.has_floor(cell) else f"{quoted(cell)} has no floor")


def stairs_problems(scenario: Scenario, layout: Layout) -> Iterator[Problem]:
    first: dict[frozenset[Cell], int] = {}
    for number, stairs in enumerate(scenario.stairs):
        place = f"stairs[{number}]"
        for key, cell in (("from", stairs.start), ("to", stairs.end)):
            if cause := why_no_place(layout, cell):
                yield Problem(f"{place}.{key}", cause)
            elif not layout.ground(cell).can_be_entered:
                yield Problem(f"{place}.{key}", f"nobody can stand on {quoted(cell)}")
        if stairs.start == stairs.end:
            yield Problem(place, f"both its ends are {quoted(stairs.start)}")
        elif (earlier := first.setdefault(frozenset((stairs.start, stairs.end)), number)) != number:
            yield Problem(place, f"it joins the same places as stairs[{earlier}]", "warning")
