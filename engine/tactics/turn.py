"""What to do next in a turn, in order of preference."""

from collections.abc import Iterator
from dataclasses import dataclass

from engine.fight.commands import Command
from engine.fight.doors import OpenDoor
from engine.fight.travel import Travel
from engine.tactics.talents import band_of
from engine.tactics import upkeep
from engine.tactics.appraisal import Appraisal, Suggestion
from engine.tactics.aside import available, planned, price_of
from engine.tactics.errands import goal_errand, is_shut_out, search_errand
from engine.tactics.footwork import Footwork, Move
from engine.tactics.forms import actions_of
from engine.tactics.hacking import Hacking
from engine.tactics.strikes import Strike, best_strike, with_knack

_MOST_MOVES = 4
_AS_GOOD = 0.9


def suggestions(appraisal: Appraisal, so_far: list[Suggestion]) -> Iterator[Suggestion | None]:
    """Each is for when those before it are refused, for a reason that the side could not know."""
    picture, actor, actions = appraisal.picture, appraisal.actor, actions_of(appraisal.picture.rules)
    done = [actions[each.command.action] for each in so_far]
    has_struck = any(action.intent == "attack" for action in done)
    moves = sum(isinstance(action, Travel) for action in done)
    has_just_prepared = bool(done) and done[-1].intent in ("prepare", "attack")
    yield upkeep.getting_up(appraisal)

    strike = best_strike(appraisal, picture) if appraisal.foes else None
    # Where nothing is budgeted, a turn holds one attack or one cure.
    is_spent = not actor.budget and any(action.intent in ("attack", "aid", "interact") and not _opens_doors(action) for action in done)
    strike = None if is_spent else strike
    if strike and not has_struck and not has_just_prepared:
        strike = with_knack(appraisal, strike)
    hacking = Hacking(appraisal, is_shut_out(appraisal)) if picture.state.devices else None
    cure, bedside = (None, None) if is_spent else upkeep.healing(appraisal)
    hack = hacking and hacking.best_step()
    deed = max(filter(None, (strike, hack, cure)), key=lambda each: each.worth, default=None)
    errand = goal_errand(appraisal) or (hacking.errand() if hacking and not hack else None)
    if not errand and bedside and bedside.worth > (deed.worth if deed else 0):
        errand, deed = bedside, deed if moves else None
    if not errand and not appraisal.foes:
        errand = search_errand(appraisal)
    is_set_on_it = deed is not strike or has_just_prepared or (bool(moves) and not errand)
    if deed and is_set_on_it:
        yield deed
    if not strike:
        yield upkeep.breaking_free(appraisal)
        yield upkeep.getting_out(appraisal, errand)
    if not appraisal.foes:
        yield upkeep.making_ready(appraisal)
    elif not deed and _has_nothing_ready(appraisal):
        yield upkeep.making_ready(appraisal)

    if errand or appraisal.foes:
        footwork = Footwork(appraisal, errand)
        is_any_shut = any(door.state == "closed" for door in picture.state.doors.values())
        for slope in footwork.slopes() if is_any_shut and (errand or not strike) else ():
            yield upkeep.opening_the_way(appraisal, slope)
        if not appraisal.foes and not moves:
            yield upkeep.seeking(appraisal)
        may_strike = not is_spent and bool(appraisal.foes) and (not has_struck or _can_attack(appraisal))
        last = so_far[-1] if done and isinstance(done[-1], Travel) else None
        has_settled = isinstance(last, Move) and 0 < last.foes == len(appraisal.foes)
        if moves < _MOST_MOVES and not has_settled:
            move = footwork.best_move(strike if deed is strike else None, may_strike)
            if move and strike and not errand and strike.command.action == strike.form.action:
                yield strike if strike.worth >= _AS_GOOD * move.strike and not strike.form.has_run_up else None
            yield move
    yield deed
    yield upkeep.making_ready(appraisal)
    yield upkeep.guarding(appraisal)


def _opens_doors(action: object) -> bool:
    return isinstance(action, OpenDoor)


def _can_attack(appraisal: Appraisal) -> bool:
    return any(available(appraisal.picture, appraisal.actor, "attack"))


def _has_nothing_ready(appraisal: Appraisal) -> bool:
    """For its best attack at the nearest foe's distance."""
    band = band_of(appraisal.picture.distance(appraisal.actor, appraisal.foes[0]))
    return any(appraisal.preparation(form) for form in appraisal.usable(band)[:1])
