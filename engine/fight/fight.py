"""One fight through time: its commands, its open question, undo and redo."""

from dataclasses import dataclass

from engine.fight.actions import Plan
from engine.fight.commands import Command
from engine.fight.context import Answered, Context
from engine.fight.log import Entry
from engine.fight.questions import Answer, Question, Refusal, Source, Unanswered
from engine.fight.resolution import plan_of, resolve
from engine.fight.situation import Situation, Stage
from engine.fight.state import State
from engine.fight.turns import start_combat


@dataclass(frozen=True)
class Suspension:
    """An unfinished action is only its command and the answers so far, run again from the state before."""

    command: Command | None
    answers: tuple[Answered, ...]
    question: Question


@dataclass(frozen=True)
class Record:
    """A point in the fight's history. While `suspension` is set, the state and the log are provisional."""

    state: State
    entries: tuple[Entry, ...] = ()
    suspension: Suspension | None = None


class Fight:
    def __init__(self, stage: Stage, state: State, source: Source | None = None) -> None:
        """Start a combat among all who are awake. `source` answers for their initiative."""
        self.stage = stage
        self._past = [Record(state)]
        self._future: list[Record] = []
        self._run(None, (), source or Source())

    @property
    def situation(self) -> Situation:
        return Situation(self.stage, self._past[-1].state)

    @property
    def question(self) -> Question | None:
        suspension = self._past[-1].suspension
        return suspension.question if suspension else None

    @property
    def log(self) -> list[Entry]:
        records = [record for record in self._past[:-1] if not record.suspension] + self._past[-1:]
        return [entry for record in records for entry in record.entries]

    @property
    def can_undo(self) -> bool:
        """The roll for initiative is where history begins."""
        return len(self._past) > 2

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def plan(self, command: Command) -> Plan:
        self._check_nothing_waits()
        return plan_of(self.situation, command)

    def perform(self, command: Command, source: Source | None = None) -> tuple[Entry, ...]:
        """Returns the new lines of the log. A Refusal, or any other error, changes nothing."""
        self._check_nothing_waits()
        return self._run(command, (), source or Source())

    def answer(self, answer: Answer, source: Source | None = None) -> tuple[Entry, ...]:
        waiting = self._past[-1]
        if waiting.suspension is None:
            raise Refusal("No question is waiting")
        answers = (*waiting.suspension.answers, Answered(waiting.suspension.question.key, answer))
        return _news(waiting.entries, self._run(waiting.suspension.command, answers, source or Source()))

    def undo(self) -> None:
        """Take back a whole command or, while it is unfinished, one answer."""
        if not self.can_undo:
            raise Refusal("There is nothing to undo")
        self._future.append(self._past.pop())

    def redo(self) -> None:
        if not self.can_redo:
            raise Refusal("There is nothing to redo")
        self._past.append(self._future.pop())

    def _check_nothing_waits(self) -> None:
        if self.question:
            raise Refusal(f"{self.situation.token(self.question.token).name} must answer first")

    def _run(
        self, command: Command | None, answers: tuple[Answered, ...], source: Source
    ) -> tuple[Entry, ...]:
        settled = len(self._past)
        while self._past[settled - 1].suspension:
            settled -= 1
        context = Context(self.stage, self._past[settled - 1].state, source, answers)
        suspension = None
        try:
            if command is None:
                start_combat(context, [token.id for token in context.tokens if not token.asleep])
            else:
                resolve(context, command)
                source.finish()
        except Unanswered as stop:
            suspension = Suspension(command, tuple(context.answers), stop.question)
        else:
            del self._past[settled:]
        self._past.append(Record(context.state, tuple(context.entries), suspension))
        self._future.clear()
        return self._past[-1].entries


def _news(shown: tuple[Entry, ...], entries: tuple[Entry, ...]) -> tuple[Entry, ...]:
    same = 0
    while same < min(len(shown), len(entries)) and shown[same] == entries[same]:
        same += 1
    return entries[same:]
