"""The action that is waiting for an answer: what to draw of it, and the GM's shortcuts to finish it."""

from collections.abc import Callable
from dataclasses import replace
from typing import cast

from app.play.clicking.proposals import propose
from app.play.gm_session import GmSession
from app.play.keypad import Declare
from engine.fight.actions.action import Plan
from engine.fight.actions.ruleset import rule_set_of
from engine.fight.dice.rolls import Faces
from engine.fight.session.fight import Fight
from engine.fight.state.log import Flash
from engine.fight.state.questions import Answer, Answerer, Choice, Question, Roll
from engine.fight.state.situation import Situation

_MANY_TARGETS = 3


def pending_plans(fight: Fight) -> tuple[Plan, ...]:
    """The action's area, after any scatter so far, and its targets while the actor is the one asked."""
    record, question = fight.record, fight.question
    if question is None or record.command is None or record.command.actor is None:
        return ()
    flashes = [cue.cells for entry in record.entries for cue in entry.cues if isinstance(cue, Flash)]
    return tuple(
        Plan(
            title=plan.title,
            cells=flashes[-1] if flashes else plan.cells,
            aims=plan.aims * (question.token == record.command.actor),
            area=None if flashes else plan.area,
        )
        for plan in _plans(fight)
    )


def outcome_declarer(session: GmSession, roll: Roll) -> Declare | None:
    """A function that declares the attack's outcome, if this roll is the attacker's."""
    fight, command = session.fight, session.fight.record.command
    attacks = (action.id for action in rule_set_of(fight.loaded).actions if action.intent == "attack")
    if command is None or command.actor != roll.token or command.action not in attacks:
        return None
    if not any(plan.aims for plan in _plans(fight)):
        return None
    return lambda outcome: session.run_step(
        lambda: fight.replace_command(
            replace(command, side=None, ruling=replace(command.ruling, outcome=outcome))
        )
    )


def _plans(fight: Fight) -> tuple[Plan, ...]:
    before, command = Situation(fight.loaded, fight.records[fight.record.base].state), fight.record.command
    return propose(before, command).plans if command else ()


def answerer_for_all(session: GmSession, question: Question) -> Callable[[Answer], None] | None:
    """A function that answers for every target, if the question goes to one of many targets."""
    caught = {aim.target for plan in _plans(session.fight) for aim in plan.aims}
    if len(caught) < _MANY_TARGETS or question.token not in caught:
        return None
    return lambda answer: session.run_step(
        lambda: session.fight.answer(answer, _SameAnswer(question, answer))
    )


class _SameAnswer(Answerer):
    def __init__(self, question: Question, answer: Answer) -> None:
        self._question, self._answer = question, answer

    def faces(self, roll: Roll) -> Faces | None:
        is_alike = isinstance(self._question, Roll) and roll.purpose == self._question.purpose
        return None if is_alike else super().faces(roll)

    def choose(self, choice: Choice) -> str | None:
        asked = self._question
        if isinstance(asked, Choice) and _option_ids(choice) == _option_ids(asked):
            return cast(str | None, self._answer)
        return super().choose(choice)


def _option_ids(choice: Choice) -> list[str]:
    return [option.id for option in choice.options]
