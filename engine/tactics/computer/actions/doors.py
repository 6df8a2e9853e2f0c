"""Getting through a locked door when there is no way round: by force, by its lock, or by smashing it."""

import math
from collections.abc import Iterator
from statistics import fmean

from engine.fight.state.commands import Command
from engine.fight.state.scenery import doors_at_hand, piece_key
from engine.space.distance_fields import DistanceField, WalkGraph
from engine.space.units import Cell
from engine.tactics.computer.actions.hacking import devices_to_guard
from engine.tactics.computer.cell_scores import Objective
from engine.tactics.computer.lookahead import available_actions, sample_outcomes, try_plan
from engine.tactics.computer.move_modes import walk_graph_for
from engine.tactics.computer.scoring import Appraisal, Suggestion

_SAMPLES = 16
_A_DENT = 0.2
"""What a blow that only damages the door is worth, where opening it is 1."""
_TO_THE_DOOR = 0.5


def break_in(appraisal: Appraisal) -> tuple[Suggestion | None, Objective | None]:
    """The best try at the first locked door on the way, or else where to stand for it."""
    known, actor = appraisal.known, appraisal.actor
    locked = {id for id, door in known.state.doors.items() if door.state == "locked"}
    if locked:
        locked -= {known.state.devices[id].door for id in devices_to_guard(known, actor)}
    if not locked:
        return None, None
    here, through = known.steered_by(actor).cell, walk_graph_for(known, actor, frozenset(locked))
    goals = _shut_away(appraisal, through)
    found = goals and _first_door(through, through.towards(goals), here, locked)
    if not found:
        return None, None
    id, doorstep = found
    if id not in doors_at_hand(known, actor):
        return None, Objective((doorstep,), _TO_THE_DOOR, "Go to the locked door in the way")
    best = max(_tries(appraisal, id), key=lambda each: each.score, default=None)
    return best if best and best.score else None, None


def _shut_away(appraisal: Appraisal, through: WalkGraph) -> tuple[Cell, ...] | None:
    """A goal or a foe that only locked doors keep it from. Once it has searched all else, any such ground."""
    known, memory, actor = appraisal.known, appraisal.memory, appraisal.actor
    paths, here = walk_graph_for(known, actor), known.steered_by(actor).cell

    def is_open(cells: tuple[Cell, ...]) -> bool:
        return paths.towards(cells).at(here) < math.inf

    foes = [(cell,) for cell in memory.last_seen.values()]
    if any(map(is_open, foes)):
        return None
    for cells in (
        *(goal.cells for goal in appraisal.goals if goal.kind == "reach" and not goal.optional),
        *foes,
    ):
        if not is_open(cells) and through.towards(cells).at(here) < math.inf:
            return cells
    around = paths.towards((here,))
    beyond = (cell for cell in through.towards((here,)).nearest_first() if around.at(cell) == math.inf)
    return next(((cell,) for cell in beyond), None) if memory.suspects_hiding else None


def _first_door(
    paths: WalkGraph, field: DistanceField, cell: Cell, locked: set[str]
) -> tuple[str, Cell] | None:
    """The first of these doors on the way down a field, and the place before it."""
    while links := [link for link in paths.moves.open_links(cell) if field.at(link.to) < field.at(cell)]:
        link = min(links, key=lambda link: (field.at(link.to), len(link.doors & locked)))
        if doors := link.doors & locked:
            return min(doors), cell
        cell = link.to
    return None


def _tries(appraisal: Appraisal, id: str) -> Iterator[Suggestion]:
    known, door = appraisal.known, appraisal.known.state.doors[id]
    for command in _commands(appraisal, id):
        if plan := try_plan(known, command):
            doors = [after.state.doors[id] for after in sample_outcomes(known, command, _SAMPLES)]
            worth = fmean(
                1 if each.state != "locked" else _A_DENT * (each.toughness != door.toughness)
                for each in doors
            )
            yield Suggestion(command, f"{plan.title}, as there is no way round", max(worth, plan.chance or 0))


def _commands(appraisal: Appraisal, id: str) -> Iterator[Command]:
    known, actor = appraisal.known, appraisal.actor
    aims = {"door": id, "scenery": piece_key("door", id)}
    for action in available_actions(known, actor, "tamper"):
        needs = action.needs(known, actor)
        if given := {each.key: aims[each.kind] for each in needs if each.kind in aims}:
            means = [
                {each.key: option.id} for each in needs if each.kind == "option" for option in each.options
            ]
            yield from (Command(action.id, actor.id, given | each) for each in means or [{}])
