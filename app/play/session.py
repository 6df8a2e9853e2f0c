"""A fight as the window drives it."""

import traceback
from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, Signal

from engine.fight.commands import Command
from engine.fight.fight import Fight
from engine.fight.log import Entry
from engine.fight.questions import Answer, Refusal
from engine.fight.situation import Situation


class Session(QObject):
    changed = Signal(object)
    """With the new lines of the log; none after an undo or a redo."""
    refused = Signal(str)

    def __init__(self, fight: Fight, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.fight = fight
        self._queued: list[Command] = []

    @property
    def situation(self) -> Situation:
        return self.fight.situation

    def perform(self, *commands: Command) -> None:
        """Each command waits for the questions of the one before."""
        self._queued = list(commands[1:])
        self._advance(lambda: self.fight.perform(commands[0]))

    def answer(self, answer: Answer) -> None:
        self._advance(lambda: self.fight.answer(answer))

    def undo(self) -> None:
        self._queued.clear()
        self._advance(self.fight.undo)

    def redo(self) -> None:
        self._queued.clear()
        self._advance(self.fight.redo)

    def _advance(self, step: Callable[[], Sequence[Entry] | None]) -> None:
        entries: list[Entry] = []
        problem = ""
        try:
            entries += step() or ()
            while self._queued and not self.fight.question:
                entries += self.fight.perform(self._queued.pop(0))
        except Refusal as refusal:
            problem = str(refusal)
        except Exception as error:
            traceback.print_exc()
            problem = f"That failed, through a fault in Enfilade, and the fight is as it was: {error!r}"
        if problem:
            self._queued.clear()
        if entries or not problem:
            self.changed.emit(entries)
        if problem:
            self.refused.emit(problem)
