"""The players' undo. It is a step of its own, so that the ground stays explored and secrets stay done.

Whether it is allowed depends only on what the players have seen, or a refusal would tell them a secret.
"""

from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass, replace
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
    *later, step = _steps_back(records, present, side)
    if step.command is None or step.command.side != side:
        return None
    last, before = records[present], records[step.base].state
    ends_turn = _passes_turn(records, step) and bool(before.combat and last.state.combat)
    asked = last.question and last.state.tokens[last.question.token]
    if asked and asked.side != side and not (ends_turn and _is_unseen(last.state, asked.id, side)):
        return None
    if _shows_a_roll(step) or _has_found_something(before, last.state, side):
        return None
    told = [each for each in later if any(line.for_players for line in each.entries)]
    if not ends_turn:
        return None if told else _without(step, before, last.state, side)
    unseen = [each for each in later if _is_of_unseen_turn(records, each, side)]
    if any(map(_shows_a_roll, told)) or any(
        _passes_turn(records, each) and not _is_of_unseen_turn(records, each, side) for each in later
    ):
        return None
    return _before_turns(records, [*unseen, step], last.state)


def taken_back(loaded: LoadedScenario, records: Sequence[Record], present: int, side: str) -> Record | None:
    """The step that takes back the side's last command. It keeps the GM's lines on what still stands."""
    if (state := state_before(records, present, side)) is None:
        return None
    *later, step = _steps_back(records, present, side)
    before, context = records[step.base].state, Context(loaded, state, Scripted())
    context.look()
    state = with_lessons(state, context, ())
    known = replace(state.knowledge[side], discoveries=before.knowledge[side].discoveries)
    if _passes_turn(records, step):
        later = [each for each in later if not _is_of_unseen_turn(records, each, side)]
    secrets = _secret_lines(step, before) + [line for each in reversed(later) for line in each.entries]
    return Record(replace(state, knowledge={**state.knowledge, side: known}), tuple(secrets), step.base)


def _steps_back(records: Sequence[Record], number: int, side: str) -> list[Record]:
    """From a step back to the last one that the side gave, or was told of.

    What it is told as an unseen turn ends, it would have been told as its own turn ended.
    """
    steps = [records[number]]
    while (step := steps[-1]).base and not (step.command and step.command.side == side):
        ends_unseen_turn = _passes_turn(records, step) and _is_of_unseen_turn(records, step, side)
        if any(line.for_players for line in step.entries) and not ends_unseen_turn:
            break
        steps.append(records[step.base])
    return steps


def _turn_of(state: State) -> tuple[int, str | None] | None:
    return (state.combat.round, state.combat.turn) if state.combat else None


def _passes_turn(records: Sequence[Record], step: Record) -> bool:
    return _turn_of(records[step.base].state) != _turn_of(step.state)


def _is_unseen(state: State, id: str, side: str) -> bool:
    return state.tokens[id].side != side and id not in state.knowledge[side].in_sight


def _is_of_unseen_turn(records: Sequence[Record], step: Record, side: str) -> bool:
    """Whether a step plays or ends the turn of a token that the side does not see. The GM's edits do not."""
    before = records[step.base].state
    active = before.combat and before.combat.turn
    if not (active and step.command and _is_unseen(before, active, side)):
        return False
    return step.command.actor is not None or _passes_turn(records, step)


def _before_turns(records: Sequence[Record], steps: Sequence[Record], now: State) -> State:
    """Reverse the end of a turn and the unseen turns after it, the last first. They are played again."""
    state = now
    for step in steps:
        before = replace(records[step.base].state, knowledge=step.state.knowledge)
        state = _reversed(before, step.state, state)
    then = before.combat
    assert then and state.combat
    order = state.combat.initiative
    combat = replace(
        state.combat, round=then.round, turn=then.turn, acted=tuple(id for id in then.acted if id in order)
    )
    return replace(state, combat=combat)


def _reversed(old: Any, new: Any, present: Any) -> Any:
    """`present` without the change from `old` to `new`. A part that has changed again since stays."""
    if old is new or old == new:
        return present
    if present == new:
        return old
    values = old, new, present
    if all(isinstance(each, Mapping) for each in values):
        merged = {key: _reversed(*(each.get(key, _ABSENT) for each in values)) for key in (*old, *present)}
        return {key: value for key, value in merged.items() if value is not _ABSENT}
    if is_dataclass(present) and not isinstance(present, type) and type(old) is type(new) is type(present):
        names = (each.name for each in fields(present) if each.init)
        return replace(
            present, **{name: _reversed(*(getattr(each, name) for each in values)) for name in names}
        )
    return present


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
    is_same_turn = _turn_of(before) == _turn_of(step.state)
    return [line for line in step.entries if not line.for_players and is_same_turn]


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
