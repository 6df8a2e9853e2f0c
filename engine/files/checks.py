"""The problems that a well-formed scenario can still have."""

from collections.abc import Iterator

from engine.fight.situation import Situation
from engine.scenario.layout import TERRAIN_KINDS
from engine.scenario.model import NEUTRAL, Scenario
from engine.scenario.problems import Problem
from engine.scenario.wording import quoted, unknown
from engine.space.graph import Mover
from engine.space.units import Cell

_MOST_SEGMENTS = 250_000


def structural_problems(scenario: Scenario) -> Iterator[Problem]:
    yield from _wall_problems(scenario)
    yield from _terrain_problems(scenario)
    yield from _repeated_ids("tokens", [token.id for token in scenario.tokens])
    sides = {token.side for token in scenario.tokens}
    for number, alliance in enumerate(scenario.alliances):
        for side in alliance:
            if side not in sides and side != NEUTRAL:
                yield Problem(f"alliances[{number}]", f"no token is on the side {quoted(side)}", "warning")


def placement_problems(situation: Situation) -> Iterator[Problem]:
    grid = situation.grid
    for number, light in enumerate(situation.stage.scenario.lights):
        obstacles = situation.space.obstacles
        if not grid.encloses(light.point):
            yield Problem(
                f"lights[{number}].point", f"{quoted(light.point)} is not inside the map", "warning"
            )
        elif obstacles.is_in_rock(light.point) or obstacles.is_on_wall(light.point):
            yield Problem(f"lights[{number}].point", "it is in a wall, and lights nothing", "warning")
    holders: dict[Cell, str] = {
        thing.cell: thing.name for thing in situation.state.things.values() if thing.blocks
    }
    for number, spec in enumerate(situation.stage.scenario.tokens):
        place, name = f"tokens[{number}]", quoted(spec.id)
        token = situation.token(spec.id)
        if token.size > grid.largest_token:
            yield Problem(
                f"{place}.size", f"should be at most {grid.largest_token} on this grid, not {token.size}"
            )
            continue
        if spec.rides is not None:
            continue
        cells = grid.footprint(spec.cell, token.size)
        if not all(cell in grid for cell in cells):
            yield Problem(f"{place}.cell", f"{name} at {off_the_map(situation.stage.scenario, spec.cell)}")
        elif not situation.space.moves(Mover(token.size)).can_stand(spec.cell):
            yield Problem(f"{place}.cell", f"{name} stands in a wall, or on ground that cannot be entered")
        elif not situation.space.moves(Mover(token.size, climbs=True)).open_links(spec.cell):
            yield Problem(f"{place}.cell", f"{name} cannot take a step from {quoted(spec.cell)}", "warning")
        if not situation.rules.is_down(token):
            if other := next((holders[cell] for cell in cells if cell in holders), None):
                yield Problem(f"{place}.cell", f"{name} stands on {quoted(other)}")
            holders.update(dict.fromkeys(cells, spec.id))


def _wall_problems(scenario: Scenario) -> Iterator[Problem]:
    segments = sum(len(wall.points) - 1 for wall in scenario.walls)
    if segments > _MOST_SEGMENTS:
        yield Problem("walls", f"{segments:,} segments are more than the limit of {_MOST_SEGMENTS:,}")
    yield from _repeated_ids("walls", [wall.id for wall in scenario.walls])
    for number, wall in enumerate(scenario.walls):
        if wall.kind != "door" and (wall.state != "closed" or wall.secret):
            key = "secret" if wall.secret else "state"
            yield Problem(
                f"walls[{number}].{key}", f"only a door has this, and the kind is {quoted(wall.kind)}"
            )


def _terrain_problems(scenario: Scenario) -> Iterator[Problem]:
    columns, rows = scenario.grid.columns, scenario.grid.rows
    for number, patch in enumerate(scenario.terrain):
        if patch.kind not in TERRAIN_KINDS and patch.cost is None:
            cause = unknown("kind", patch.kind, TERRAIN_KINDS) + ', and a kind of your own needs a "cost"'
            yield Problem(f"terrain[{number}].kind", cause)
        for index, (column, row) in enumerate(patch.cells):
            if not (0 <= column < columns and 0 <= row < rows):
                yield Problem(f"terrain[{number}].cells[{index}]", off_the_map(scenario, (column, row)))


def _repeated_ids(key: str, ids: list[str | None]) -> Iterator[Problem]:
    first: dict[str, int] = {}
    for number, id in enumerate(ids):
        if id is not None and first.setdefault(id, number) != number:
            yield Problem(f"{key}[{number}].id", f"{quoted(id)} is already the id of {key}[{first[id]}]")


def off_the_map(scenario: Scenario, cell: Cell) -> str:
    return f"{quoted(cell)} is off the map, which is {scenario.grid.columns} by {scenario.grid.rows}"
