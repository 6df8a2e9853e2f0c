"""Spots the moves on a large map whose routes could be long to find."""

from engine.fight.mechanics.movement.travel import Travel
from engine.fight.state.situation import Situation
from engine.fight.state.token import Token
from engine.space.units import Cell

_LARGE_MAP = 2500


def _is_large(situation: Situation) -> bool:
    return situation.grid.columns * situation.grid.rows > _LARGE_MAP


def is_long_search(
    situation: Situation, actor: Token, action: Travel, goal: Cell, has_waypoints: bool
) -> bool:
    """Whether a move that nothing limits needs more than the routes that are kept at hand."""
    if action.has_limit(situation) or not _is_large(situation):
        return False
    return has_waypoints or goal not in action.reach(situation, actor).costs


def why_out_of_reach(situation: Situation, actor: Token, action: Travel, goal: Cell) -> str | None:
    if not (_is_large(situation) and action.has_limit(situation)) or action.obstacle(situation, actor):
        return None
    moves = situation.space.moves(action.mover(situation, actor))
    if not (moves.can_stand(goal) and moves.can_stop(goal)) or goal in action.reach(situation, actor).costs:
        return None
    allowance = situation.rules.length(action.allowance(situation, actor))
    return f"There is no way there in the {allowance} that {actor.name} has"
