"""A fight as a window drives it."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from engine.fight.commands import Command
from engine.fight.questions import Answer, Question
from engine.fight.situation import Situation
from engine.fight.state import Token


@dataclass(frozen=True)
class Remedy:
    """A way round a refusal."""

    label: str
    apply: Callable[[], object]


class Session(QObject):
    changed = Signal(object)
    """With the new lines of the log; none after an undo or a redo."""
    refused = Signal(str, object)
    """With the reason, and a Remedy or None."""

    @property
    def situation(self) -> Situation:
        raise NotImplementedError

    @property
    def question(self) -> Question | None:
        """One that can be answered here."""
        raise NotImplementedError

    @property
    def is_waiting(self) -> bool:
        """Whether anyone has a question to answer."""
        raise NotImplementedError

    @property
    def acting(self) -> Token | None:
        """The token whose turn it is, if it is commanded from here."""
        active = self.situation.active
        return active if active and self.situation.viewer in (None, active.side) else None

    def perform(self, *commands: Command) -> None:
        """Each command waits for the questions of the one before."""
        raise NotImplementedError

    def answer(self, answer: Answer) -> None:
        raise NotImplementedError

    def refuse(self, reason: str, remedy: Remedy | None = None) -> None:
        self.refused.emit(reason, remedy)
