"""Refuses routes that would take seconds to search for on a large map, so that hovering stays quick."""

from engine.fight.mechanics.travel import Travel
from engine.fight.state.situation import Situation
from engine.fight.state.state import Token
from engine.space.routes import is_found_within
from engine.space.units import Cell

_MOST_CELLS = 2500


def why_too_far_to_search(
    situation: Situation, actor: Token, action: Travel, goal: Cell, via: tuple[Cell, ...]
) -> str | None:
    if situation.grid.columns * situation.grid.rows <= _MOST_CELLS or action.obstacle(situation, actor):
        return None
    moves = situation.space.moves(action.mover(situation, actor))
    if not (moves.can_stand(goal) and moves.can_stop(goal)):
        return None
    if goal in action.reach(situation, actor).costs:
        return None
    if action.has_limit(situation):
        allowance = situation.rules.length(action.allowance(situation, actor))
        return f"There is no way there in the {allowance} that {actor.name} has"
    start = via[-1] if via else situation.steered_by(actor).cell
    if situation.cached(
        (is_found_within, moves.mover, start, goal), lambda: is_found_within(moves, start, goal, _MOST_CELLS)
    ):
        return None
    return "There is no short way there: go part of the way, or set a waypoint"
