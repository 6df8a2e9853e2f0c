"""The players' undo. It is a step of its own, so that the ground stays explored and secrets stay done.

Whether it is allowed depends only on what the players have seen, or a refusal would tell them a secret.
"""

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

from engine.fight.actions.context import Context
from engine.fight.session.records import Record
from engine.fight.state.loaded_scenario import LoadedScenario
from engine.fight.state.log import Entry
from engine.fight.state.questions import Scripted
from engine.fight.state.state import State
from engine.fight.visibility.learning import with_lessons

_REMEMBERED = ("doors", "map_objects", "templates", "devices")
"""The fields that the state and a side's knowledge both have."""
_ABSENT = object()


def state_before(records: Sequence[Record], present: int, side: str) -> State | None:
    """The present state without the side's last command, or None if the side cannot take that back."""
    *_, step = _steps_back(records, present, side)
    if step.command is None or step.command.side != side:
        return None
    last, before = records[present], records[step.base].state
    if last.question and last.state.tokens[last.question.token].side != side:
        return None
    if _shows_a_roll(step) or _has_found_something(before, last.state, side):
        return None
    return _without(step, before, last.state, side)


def taken_back(loaded: LoadedScenario, records: Sequence[Record], present: int, side: str) -> Record | None:
    """The step that takes back the side's last command. It keeps the GM's lines on what still stands."""
    if (state := state_before(records, present, side)) is None:
        return None
    *later, step = _steps_back(records, present, side)
    before, context = records[step.base].state, Context(loaded, state, Scripted())
    context.look()
    state = with_lessons(state, context, ())
    known = replace(state.knowledge[side], discoveries=before.knowledge[side].discoveries)
    secrets = _secret_lines(step, before) + [line for each in reversed(later) for line in each.entries]
    return Record(replace(state, knowledge={**state.knowledge, side: known}), tuple(secrets), step.base)


def _steps_back(records: Sequence[Record], number: int, side: str) -> list[Record]:
    """From a step back to the last one that the side gave, or was told of."""
    steps = [records[number]]
    while (step := steps[-1]).base and not (step.command and step.command.side == side):
        if any(line.for_players for line in step.entries):
            break
        steps.append(records[step.base])
    return steps


def _shows_a_roll(step: Record) -> bool:
    lines = [line for line in step.entries if line.dice]
    is_secret = bool(lines) and not any(line.for_players for line in lines)
    rollers = [each.roll.token for each in step.answers if each.roll]
    seen = {id for known in step.state.knowledge.values() for id in known.in_sight}
    return not is_secret and (bool(lines) or not seen.isdisjoint(rollers))


def _has_found_something(before: State, after: State, side: str) -> bool:
    """New ground is no find, and nor are its plain doors, or what the side has itself put down."""
    old, new = before.knowledge[side], after.knowledge[side]
    return (
        new.discoveries != old.discoveries
        or any(id in before.map_objects and id not in old.map_objects for id in new.map_objects)
        or any(each.secret and not new.doors.get(id, each).secret for id, each in before.doors.items())
    )


def _secret_lines(step: Record, before: State) -> list[Entry]:
    """None if the turn has passed, since all that this set off will happen again."""
    turns = {state.combat and (state.combat.round, state.combat.turn) for state in (before, step.state)}
    return [line for line in step.entries if not line.for_players and len(turns) == 1]


def _without(step: Record, before: State, now: State, side: str) -> State | None:
    """Reverse what a step changed, apart from its secrets. None if a later step has built on it."""
    own = _seen_changes(step, before, side) if _secret_lines(step, before) else None
    changes: dict[str, Any] = {}
    for name in (each.name for each in fields(State) if each.name != "knowledge"):
        old, new, present = (getattr(state, name) for state in (before, step.state, now))
        if old == new or (own is not None and name not in own):
            continue
        if not isinstance(old, Mapping):
            if present != new:
                return None
            changes[name] = old
            continue
        ids = {id for id in (*old, *new) if old.get(id) != new.get(id) and (own is None or id in own[name])}
        if any(present.get(id) != new.get(id) for id in ids):
            return None
        merged = {id: (old if id in ids else present).get(id, _ABSENT) for id in (*old, *present)}
        changes[name] = {id: value for id, value in merged.items() if value is not _ABSENT}
    return replace(now, **changes)


def _seen_changes(step: Record, before: State, side: str) -> dict[str, set[str]]:
    """By the state's field, the ids of what the side saw its command change."""
    old, new = before.knowledge[side], step.state.knowledge[side]
    named = {id for line in step.entries if (told := line.for_players) for id in told.about}
    seen = {"tokens": named | {id for id, token in before.tokens.items() if token.side == side}}
    for name in _REMEMBERED:
        first, second = getattr(old, name), getattr(new, name)
        seen[name] = {id for id in first if first[id] != second.get(id)}
        seen[name] |= second.keys() - getattr(before, name).keys()
    return seen
