"""What the players know of a map that is edited before any of their tokens has acted.

A fight begins with a look. On a picture whose walls are still to be traced, that look takes in everything.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from engine.fight.actions.context import Context
from engine.fight.session.records import Record
from engine.fight.state.loaded_scenario import LoadedScenario
from engine.fight.state.situation import Situation
from engine.fight.state.state import Knowledge, State
from engine.fight.state.token import Token
from engine.fight.visibility.knowledge import updated_knowledge, with_revealed
from engine.fight.visibility.learning import with_lessons
from engine.scenario.model import PLAYERS
from engine.space.units import level_of, plan_array

_SHAPES_THE_MAP = ("walls", "terrain", "levels")


def look_afresh(context: Context, first: LoadedScenario, earlier: Sequence[Record]) -> tuple[str, ...]:
    """Work the players' knowledge out again on the new map. Returns the tokens that they no longer know of.

    They keep what the GM has revealed, and look again from wherever the GM has led them.
    `first` is the map that the fight began with, and `earlier` are the steps so far, newest first.
    """
    state, old = context.state, context.state.knowledge[PLAYERS]
    known = Knowledge(
        fog=old.fog,
        fogged_levels=old.fogged_levels,
        discoveries=old.discoveries,
        devices={id: each for id, each in old.devices.items() if each.knows_ds},
    )
    seen = set[str]()
    for tokens in (*_tokens_before_moves(first, earlier), state.tokens):
        then = replace(state, tokens=tokens, knowledge={PLAYERS: known})
        known = updated_knowledge(Situation(context.loaded, then), PLAYERS)
        seen.update(known.in_sight)
    marks = {
        id: mark
        for id, mark in old.last_seen.items()
        if known.explored_on(level_of(mark.cell)).knows(context.grid, plan_array([mark.cell])).all()
    }
    context.change(knowledge={**state.knowledge, PLAYERS: replace(known, last_seen=marks)})
    context.change(knowledge={**state.knowledge, PLAYERS: with_revealed(context, PLAYERS, old.revealed)})
    context.state = with_lessons(context.state, context, ())
    once_seen = {id for record in earlier for id in record.state.knowledge[PLAYERS].in_sight}
    return tuple(sorted(once_seen - seen - marks.keys()))


def _tokens_before_moves(loaded: LoadedScenario, earlier: Sequence[Record]) -> Iterator[dict[str, Token]]:
    """The tokens before each time that the GM moved the party. On a bare map, that is only setting up."""
    for after, before in pairwise(earlier):
        changes = before.state.map_changes
        is_bare = not any(changes.get(key, getattr(loaded.scenario, key)) for key in _SHAPES_THE_MAP)
        if not is_bare and _places(before.state) != _places(after.state):
            yield dict(before.state.tokens)


def _places(state: State) -> list[object]:
    return [(each.id, each.cell) for each in state.tokens.values() if each.side == PLAYERS]
