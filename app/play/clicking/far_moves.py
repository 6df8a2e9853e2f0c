"""Refuses at once a move that is out of reach on a large map, where its route could be long to find."""

from engine.fight.mechanics.movement.travel import Travel
from engine.fight.state.situation import Situation
from engine.fight.state.token import Token
from engine.space.units import Cell

_LARGE_MAP = 2500


def why_out_of_reach(situation: Situation, actor: Token, action: Travel, goal: Cell) -> str | None:
    is_large = situation.grid.columns * situation.grid.rows > _LARGE_MAP
    if not (is_large and action.has_limit(situation)) or action.obstacle(situation, actor):
        return None
    moves = situation.space.moves(action.mover(situation, actor))
    if not (moves.can_stand(goal) and moves.can_stop(goal)) or goal in action.reach(situation, actor).costs:
        return None
    allowance = situation.rules.length(action.allowance(situation, actor))
    return f"There is no way there in the {allowance} that {actor.name} has"
