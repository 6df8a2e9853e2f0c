"""Checking a scenario's start cells, goals and reinforcements."""

from collections.abc import Collection, Iterator, Sequence

from engine.fight.state.situation import Situation
from engine.scenario.checks import why_no_place
from engine.scenario.model import PLAYERS, GoalSpec
from engine.scenario.problems import Problem
from engine.scenario.wording import quoted, unknown
from engine.space.moves import Mover
from engine.space.units import Cell

_REQUIRED_KEY = {"reach": "cells", "survive": "rounds", "compromise": "targets"}


def goal_and_reinforcement_problems(situation: Situation) -> Iterator[Problem]:
    scenario = situation.scenario
    groups = dict.fromkeys(token.group for token in situation.tokens if token.group)
    names = [*situation.state.tokens, *groups, *situation.sides, PLAYERS, "foes"]
    goal_ids = [goal.id for goal in scenario.goals if goal.id]
    yield from _off_map(situation, "start_cells", scenario.start_cells)
    for number, cell in enumerate(scenario.start_cells):
        if situation.layout.has_floor(cell) and not situation.space.moves(Mover()).can_stand(cell):
            yield Problem(f"start_cells[{number}]", f"nobody can stand on {quoted(cell)}", "warning")
    for number, goal in enumerate(scenario.goals):
        place, earlier = f"goals[{number}]", [each.id for each in scenario.goals[:number] if each.id]
        yield from _goal_problems(situation, place, goal, names)
        yield from _unknown_name(f"{place}.after", "earlier goal", goal.after, earlier)
        if goal.id in earlier:
            yield Problem(f"{place}.id", f"{quoted(goal.id)} is already the id of a goal")
    for number, each in enumerate(scenario.reinforcements):
        place = f"reinforcements[{number}]"
        yield from _unknown_name(f"{place}.group", "group", each.group, groups)
        yield from _unknown_name(f"{place}.door", "door", each.door, situation.state.doors)
        yield from _unknown_name(f"{place}.down", "token, group or side", each.down, names)
        yield from _unknown_name(f"{place}.goal", "goal", each.goal, goal_ids)
        yield from _off_map(situation, f"{place}.enters", each.enters)
        if each.sight and not any(token.asleep for token in situation.tokens if token.group == each.group):
            yield Problem(
                f"{place}.sight", "none of the group is asleep on the map, to see anything", "warning"
            )


def _goal_problems(situation: Situation, place: str, goal: GoalSpec, names: list[str]) -> Iterator[Problem]:
    if (key := _REQUIRED_KEY.get(goal.kind)) and not getattr(goal, key):
        yield Problem(f"{place}.{key}", f"a goal to {goal.kind} needs {quoted(key)}")
    for other in ("cells", "rounds"):
        if other != key and getattr(goal, other):
            yield Problem(f"{place}.{other}", f"a goal to {goal.kind} takes no notice of this", "warning")
    yield from _unknown_name(f"{place}.side", "side", goal.side, [*situation.sides, PLAYERS, "foes"])
    yield from _off_map(situation, f"{place}.cells", goal.cells)
    is_hack = goal.kind == "compromise"
    what, known = ("device", list(situation.state.devices)) if is_hack else ("token, group or side", names)
    for number, target in enumerate(goal.targets):
        yield from _unknown_name(f"{place}.targets[{number}]", what, target, known)


def _unknown_name(place: str, what: str, name: str | None, known: Collection[str]) -> Iterator[Problem]:
    if name is not None and name not in known:
        yield Problem(place, unknown(what, name, known))


def _off_map(situation: Situation, place: str, cells: Sequence[Cell]) -> Iterator[Problem]:
    for number, cell in enumerate(cells):
        if cause := why_no_place(situation.layout, cell):
            yield Problem(f"{place}[{number}]", cause)
