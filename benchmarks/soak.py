"""Many short fights of random legal play, over every game and grid, checked after each command."""

import traceback
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import product
from random import Random
from typing import Literal, get_args

from benchmarks.random_play import RandomPlayer
from benchmarks.results import Result
from benchmarks.soak_arenas import arena, with_a_grip
from engine.fight.actions.ruleset import rule_set_of
from engine.fight.mechanics.free_cells import altitude_with_room
from engine.fight.session.fight import Fight
from engine.fight.state.situation import Situation
from engine.fight.state.token import Token
from engine.files.scenarios.loading import set_up
from engine.rules import rule_set
from engine.space.grids import Shape
from engine.tactics.simulation.outcome import actions_in
from engine.tactics.simulation.play_out import play_out, start_fight
from engine.tactics.simulation.pool import Batch, default_jobs

GAMES = ("d20", "chronicle", "sr5", "uesrpg", "freeform")
KINDS = tuple(product(get_args(Shape), GAMES))
_FIGHTS = 2000
_ROUNDS = 4
_MOST_NAMED = 5

Flaw = Literal["an exception", "a stall", "a negative budget", "a token in a wall", "a token on another"]


@dataclass(frozen=True)
class Soaked:
    number: int
    game: str
    deeds: Counter[str]
    flaws: dict[Flaw, str]
    is_decided: bool


def soak(number: int) -> Soaked:
    shape, game = KINDS[number % len(KINDS)]
    setup = set_up(arena(game, shape, chance := Random(number)), number)
    state = with_a_grip(Situation(setup.loaded, setup.state), chance)
    # Keeping the players' knowledge doubles the cost, so only some fights do.
    state = state if number % 4 == 0 else replace(state, knowledge={})
    player, flaws = RandomPlayer(number), dict[Flaw, str]()
    fight, ending = start_fight(setup.loaded, state, player), None
    try:
        ending = play_out(fight, player, _ROUNDS, lambda: _note_flaws(fight, flaws))
    except Exception:
        flaws["an exception"] = traceback.format_exc(limit=-3)
    if ending == "stall":
        flaws["a stall"] = str(fight.record.command)
    deeds = Counter(id for record in fight.records for id in actions_in(record, rule_set_of(setup.loaded)))
    return Soaked(number, game, deeds, flaws, ending == "decided")


def _note_flaws(fight: Fight, flaws: dict[Flaw, str]) -> None:
    for flaw in flaws_in(fight.situation):
        flaws.setdefault(flaw, f"after step {fight.present}, {fight.record.command}")


def flaws_in(situation: Situation) -> Iterator[Flaw]:
    """Riders share their carrier's cells, and the fallen may be stood over."""
    afoot = [token for token in situation.tokens if not token.seat]
    cells = [cell for token in afoot if not situation.rules.is_down(token) for cell in situation.cells(token)]
    if any(min([token.pace.left, *token.budget.values()]) < 0 for token in situation.tokens):
        yield "a negative budget"
    if not all(is_where_it_can_be(situation, token) for token in afoot):
        yield "a token in a wall"
    if len(cells) != len(set(cells)):
        yield "a token on another"


def is_where_it_can_be(situation: Situation, token: Token) -> bool:
    """On a floor, or flying with room to. The dead may lie in a chasm."""
    if token.has("dead") and situation.is_in_chasm(token):
        return True
    has_room = altitude_with_room(situation, token, token.cell) == token.altitude
    return has_room and (not token.altitude or situation.stays_aloft(token))


def uses_in(fights: Sequence[Soaked]) -> dict[str, int]:
    """Of every action and reaction of every game."""
    return {
        f"{game} {deed.id}": sum(each.deeds[deed.id] for each in fights if each.game == game)
        for game in GAMES
        for deed in (*rule_set(game).actions, *rule_set(game).reactions)
    }


def measure_soak(count: int = _FIGHTS) -> Iterator[Result]:
    with closing(Batch(soak, count, default_jobs())) as batch:
        while batch.advance(1):
            pass
    fights = batch.results
    deeds, decided = sum(each.deeds.total() for each in fights), sum(each.is_decided for each in fights)
    whole = f"{count} fights, {deeds} actions and reactions; {decided} decided within {_ROUNDS} rounds"
    for flaw in get_args(Flaw):
        flawed = [each for each in fights if flaw in each.flaws]
        named = (f"fight {each.number}: {each.flaws[flaw].splitlines()[-1]}" for each in flawed[:_MOST_NAMED])
        yield Result(f"Random fights with {flaw}", len(flawed), 0, "; ".join(named) or whole)
    uses = uses_in(fights)
    unused, rarest = [id for id in uses if not uses[id]], min(uses, key=uses.__getitem__)
    basis = ", ".join(unused) or f"all {len(uses)} were taken; the rarest, {rarest}, {uses[rarest]} times"
    yield Result("Actions and reactions never taken", len(unused), 0, basis)
