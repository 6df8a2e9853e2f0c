"""The yardstick for the computer player: walk to the nearest foe and attack."""

from collections.abc import Iterator

from engine.fight.commands import Command
from engine.fight.questions import Choice
from engine.fight.situation import Situation
from engine.fight.travel import Travel
from engine.fight.turns import EndTurn
from engine.tactics import upkeep
from engine.tactics.appraisal import Appraisal, Suggestion
from engine.tactics.aside import available, planned
from engine.tactics.footwork import gaits_of, paths_for
from engine.tactics.forms import actions_of
from engine.tactics.memory import Memory
from engine.tactics.player import Player, TurnSoFar, best_answer, is_allowed
from engine.tactics.talents import BANDS, School
from engine.tactics.bearings import OUT_OF_SIGHT, outlook_from
import numpy as np


class Brute(Player):
    """It knows where every foe is, and attacks the nearest that it can with the weapon in hand, as often as it can.

    It walks only until it can attack. It gets up, breaks free, reloads, opens doors and takes its reactions.
    """

    def __init__(self) -> None:
        self._turn = TurnSoFar()

    def command(self, situation: Situation) -> Command:
        actor = situation.active
        assert actor
        so_far = self._turn.before(situation.state)
        appraisal = Appraisal(situation, Memory(actor.side), School.of(situation.rules))
        is_idle = self._turn.is_overlong or not appraisal.foes or situation.rules.is_down(actor)
        wanted = () if is_idle else filter(None, _commands(appraisal, so_far))
        command = next((each for each in wanted if is_allowed(situation, each)), Command(EndTurn.id, actor.id))
        self._turn.note(situation.state, command)
        return command

    def answer(self, situation: Situation, choice: Choice) -> str | None:
        return best_answer(situation, choice)


def _commands(appraisal: Appraisal, so_far: list[Command]) -> Iterator[Command | None]:
    situation, actor, talents = appraisal.picture, appraisal.actor, appraisal.talents
    actions = actions_of(situation.rules)
    has_struck = any(actions[command.action].intent == "attack" for command in so_far)
    yield _of(upkeep.getting_up(appraisal))
    plain = [form for form in talents.attacks if actions[form.action].is_common]
    form = next((form for form in plain if appraisal.preparation(form) is not None), None)
    if form is None or (has_struck and not actor.budget):
        return
    for step in (appraisal.preparation(form) or ())[:1]:
        yield step.command(actor)
    for foe in appraisal.foes:
        command = form.command(actor, tokens=(foe.id,))
        plan = planned(situation, command)
        if plan and actions[form.action].forecast(situation, actor, plan):
            yield command
    if has_struck and not any(available(situation, actor, "attack")) or appraisal.preparation(form):
        return
    yield _of(upkeep.breaking_free(appraisal))
    foe, body = appraisal.foes[0], situation.steered_by(actor)
    slope = paths_for(situation, actor).towards((foe.cell,))
    yield _of(upkeep.opening_the_way(appraisal, slope))
    gaits = gaits_of(situation, actor)
    limit = max((band for band in BANDS if form in talents.ranking(band)), default=1)
    if situation.distance(actor, foe) <= limit and situation.cover(actor, foe).sees and (limit > 1 or has_struck):
        return
    for gait in gaits:
        costs = gait.travel.reach(gait.situation, gait.situation.token(actor.id)).costs
        cells = np.array(list(costs))
        _, cover, _ = outlook_from(situation.space, foe.cell).over(cells)
        near = [
            cell
            for cell, shelter in zip(costs, cover, strict=True)
            if shelter != OUT_OF_SIGHT and situation.grid.gap(situation.cells(body, cell), situation.cells(foe)) <= limit
        ]
        to = near[0] if near else min(costs, key=slope.at) if gait is gaits[-1] else body.cell
        if to != body.cell:
            yield gait.first or Command(gait.travel.id, actor.id, {"to": to})


def _of(suggestion: Suggestion | None) -> Command | None:
    return suggestion.command if suggestion else None
