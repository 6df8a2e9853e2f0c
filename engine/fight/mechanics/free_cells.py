"""Finding a free cell for a token that is placed on the map."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.fight.state.questions import Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.token import Token
from engine.space.flight import FlightMoves
from engine.space.moves import Mover
from engine.space.units import GROUND, Cell, air_cell, level_of, places_on

_SEARCHES = (3, 12, 40)
_MOST_LINES = 24


def why_no_room(situation: Situation, token: Token, cell: Cell) -> str | None:
    if token.size > situation.grid.largest_token:
        return f"A token's size is at most {situation.grid.largest_token} on this grid"
    cells = situation.cells(token, cell)
    if not all(each in situation.grid for each in cells):
        return f"{token.name} would be off the map"
    if altitude_with_room(situation, token, cell) is None:
        return f"{token.name} cannot stand there"
    for other in () if situation.rules.is_down(token) else situation.tokens_on(cells):
        if other.id != token.id and not other.seat and not situation.rules.is_down(other):
            return f"{other.name} is standing there"
    return None


def altitude_with_room(situation: Situation, token: Token, cell: Cell) -> float | None:
    """Its altitude, or as near to that as the ceiling over a place allows. None if it cannot be there."""
    altitude = round(token.altitude, 9)
    moves = situation.space.moves(Mover(token.size, flies=altitude > 0, altitude=altitude))
    if isinstance(moves, FlightMoves):
        return moves.end_altitude(cell)
    return 0.0 if moves.can_stand(cell) else None


def landing_near(situation: Situation, token: Token, altitude: float) -> Cell | None:
    """The nearest floor for a token that comes down where it cannot stand, as on a rock or in a lake."""
    grid, layout, moves = situation.grid, situation.layout, situation.space.moves(Mover(token.size))
    top, (x, y) = layout.surface(token.cell) + altitude, grid.centre(token.cell)
    above = air_cell(token.cell, altitude)
    for radius in (*_SEARCHES, max(grid.extent)):
        near = places_on(grid.cells_near((x - radius, y - radius, x + radius, y + radius)), GROUND)
        floors = [each for plan in near for each in layout.floors_at(plan) if moves.can_stand(each.cell)]
        floors.sort(key=lambda each: (each.surface > top + 1, layout.distance(token.cell, each.cell)))
        if cells := [each.cell for each in floors]:
            # It does not go through a wall if it need not.
            own = situation.cells(token, above)
            in_line = (cell for cell in cells[:_MOST_LINES] if situation.space.can_touch(own, (cell,)))
            return next(in_line, cells[0])
    return None


def check_room(situation: Situation, token: Token, cell: Cell) -> None:
    if reason := why_no_room(situation, token, cell):
        raise Refusal(reason)


def free_cell_near(situation: Situation, token: Token, cell: Cell) -> Cell | None:
    """The cell itself if it is free, or else the nearest walkable cell with no trap or token."""
    map_objects = situation.state.map_objects.values()
    avoided = {
        each
        for map_object in map_objects
        for each in (*map_object.danger, *[map_object.cell] * map_object.blocks)
    }
    avoided.update(
        each for other in situation.tokens if other.id != token.id for each in situation.cells(other)
    )
    if not why_no_room(situation, token, cell) and not situation.rules.is_down(token):
        return cell
    clear = (
        each
        for each in _cells_by_distance(situation, cell)
        if avoided.isdisjoint(situation.cells(token, each))
    )
    return next((each for each in clear if not why_no_room(situation, token, each)), None)


def place_on_free_cells(situation: Situation, newcomers: Sequence[Token]) -> list[Token]:
    """The tokens, each moved to the nearest free cell. Raises Refusal if there is no room."""
    placed: dict[str, Token] = {}
    for token in newcomers:
        crowded = Situation(
            situation.loaded, replace(situation.state, tokens={**situation.state.tokens, **placed})
        )
        if (cell := free_cell_near(crowded, token, token.cell)) is None:
            raise Refusal(f"There is room for only {len(placed)} there")
        placed[token.id] = replace(token, cell=cell)
    return list(placed.values())


def _cells_by_distance(situation: Situation, cell: Cell) -> Iterator[Cell]:
    if situation.space.moves(Mover()).can_stand(cell):
        for radius in _SEARCHES:
            near = situation.space.reach(cell, radius, Mover()).costs
            yield from sorted(near, key=lambda each: level_of(each) != level_of(cell))
