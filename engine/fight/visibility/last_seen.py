"""Where the players last saw the foes that have gone out of sight."""

from collections.abc import Iterable
from dataclasses import replace

from engine.fight.state.log import Entry, Slide
from engine.fight.state.situation import Situation
from engine.fight.state.state import LastSeen, State
from engine.scenario.model import PLAYERS


def with_last_seen(before: State, after: Situation, entries: Iterable[Entry], is_in_play: bool) -> State:
    """Mark the foes that a command took out of sight.

    The GM's own commands leave no new mark, as they may hide a token before the players have looked.
    A mark goes when its foe is seen again, a party member stands on it, or the combat ends.
    """
    state, known = after.state, after.state.knowledge.get(PLAYERS)
    if known is None:
        return state
    marks = {} if before.combat and not state.combat else dict(known.last_seen)
    in_sight = set(known.in_sight)
    if is_in_play:
        lost = (id for id in before.knowledge[PLAYERS].in_sight if id not in in_sight and id in before.tokens)
        cells = {id: before.tokens[id].cell for id in lost}
        cues = (cue for entry in entries if (told := entry.for_players) for cue in told.cues)
        cells |= {cue.token: cue.cells[-1] for cue in cues if isinstance(cue, Slide)}
        for id, cell in cells.items():
            token = before.tokens.get(id) or after.token(id)
            if after.scenario.are_hostile(PLAYERS, token.side) and not after.rules.is_down(token):
                marks[id] = LastSeen(token.alias or token.name, token.side, token.icon, cell, token.size)
    if marks:
        held = {each.cell for each in after.tokens if each.side == PLAYERS and each.id in in_sight}
        marks = {id: each for id, each in marks.items() if id not in in_sight and each.cell not in held}
    if marks == known.last_seen:
        return state
    return replace(state, knowledge={**state.knowledge, PLAYERS: replace(known, last_seen=marks)})
