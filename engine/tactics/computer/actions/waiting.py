"""What a token does when it has no foe to strike yet: hold an attack, hide, or get a lift."""

import math
from itertools import islice

from engine.fight.state.commands import Command
from engine.rules.common.actions.held_actions import Hold
from engine.rules.common.actions.hiding import Hiding
from engine.tactics.computer.action_variants import variants_of
from engine.tactics.computer.actions.minor_actions import IDLE_ROUNDS, WALKING_DISTANCE, Stance
from engine.tactics.computer.cell_scores import MELEE, Objective
from engine.tactics.computer.lookahead import available_actions, certain_outcome, try_plan
from engine.tactics.computer.move_modes import walk_graph_for
from engine.tactics.computer.scoring import Appraisal, Suggestion

_WORTH_HIDING = 0.25
_PATIENCE = 2
"""After this many rounds in which nobody is hurt, only a guard goes on lying in wait."""
_MUCH_FASTER = 1.25


def hold_attack(appraisal: Appraisal) -> Stance | None:
    """A shooter waits for a foe to show itself, and a fighter for one that is a move away to come."""
    known, actor = appraisal.known, appraisal.actor
    if not _expects_foes(appraisal):
        return None
    band = appraisal.good_range
    if band > MELEE:
        trigger, is_likely = "sight", not appraisal.foes or not known.sees(actor, appraisal.foes[0])
    else:
        spans = (known.distance(actor, foe) - appraisal.capabilities_of(foe).speed for foe in appraisal.foes)
        trigger, is_likely = "reach", min(spans, default=0) <= band
    holds = [
        each for each in available_actions(known, actor, "prepare") if is_likely and isinstance(each, Hold)
    ]
    for variant in appraisal.usable(band) if holds else ():
        if variant.is_area or variant.has_run_up or appraisal.preparation(variant):
            continue
        command = Command(
            holds[0].id, actor.id, {"action": variant.action, "trigger": trigger, **dict(variant.options)}
        )
        if try_plan(known, command):
            return Stance(command, f"Hold an attack until a foe comes into {trigger}")
    return None


def hide(appraisal: Appraisal) -> Stance | None:
    known, actor = appraisal.known, appraisal.actor
    if not (_expects_foes(appraisal) or appraisal.is_fleeing):
        return None
    for action in (each for each in available_actions(known, actor, "defend") if isinstance(each, Hiding)):
        plan = try_plan(known, command := Command(action.id, actor.id))
        if plan and (plan.chance is None or plan.chance >= _WORTH_HIDING):
            return Stance(command, "Hide, while no foe has a clear view")
    return None


def _expects_foes(appraisal: Appraisal) -> bool:
    memory = appraisal.memory
    return appraisal.actor.temperament == "guard" or (
        bool(memory.last_seen) and memory.quiet_rounds < _PATIENCE
    )


def board(appraisal: Appraisal, objective: Objective | None) -> Suggestion | None:
    """Get on a faster mount or vehicle that is at hand, if there is far to go."""
    known, actor, speed = appraisal.known, appraisal.actor, appraisal.capabilities.speed
    if actor.seat or actor.temperament == "guard" or appraisal.memory.quiet_rounds > IDLE_ROUNDS:
        return None
    carriers = [
        each
        for each in known.tokens
        if each.side == actor.side
        and each.size > actor.size
        and known.distance(actor, each) <= 1
        and known.free_seat(each)
        and appraisal.capabilities_of(each).speed >= _MUCH_FASTER * speed
    ]
    goals = objective.cells if objective else tuple(foe.cell for foe in appraisal.foes[:1])
    places = (*goals, *(foe.cell for foe in appraisal.foes[:1]))
    if not (carriers and goals) or any(
        known.layout.distance(actor.cell, each) <= (WALKING_DISTANCE + 1) * speed for each in places
    ):
        return None
    for carrier in carriers:
        if walk_graph_for(known, carrier).towards(goals).at(carrier.cell) == math.inf:
            continue
        for action in available_actions(known, actor, "move", "prepare"):
            for variant in islice(variants_of(known, actor, action), 1):
                command = variant.command(actor, tokens=(carrier.id,))
                if (
                    variant.parameter("tokens")
                    and (after := certain_outcome(known, command))
                    and after.token(actor.id).seat
                ):
                    return Suggestion(command, f"Ride {carrier.name}, as there is far to go")
    return None
