"""The records of a fight's history, and the interface through which they are saved."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

from engine.fight.actions.context import Answered
from engine.fight.state.commands import Command
from engine.fight.state.log import Entry
from engine.fight.state.questions import Question, Refusal
from engine.fight.state.state import State
from engine.saved import saved


@saved("record")
@dataclass(frozen=True)
class Record:
    """One step. While a question waits it is provisional, as the command runs again with each answer."""

    state: State
    entries: tuple[Entry, ...] = ()
    base: int = 0
    """The number of the record that it follows on from: after a rewind or a changed roll, not the last."""
    command: Command | None = None
    answers: tuple[Answered, ...] = ()
    question: Question | None = None
    then: tuple[Command, ...] = ()
    """The commands to give once this one is finished, where one click stood for several."""
    never_seen: tuple[str, ...] = ()
    """The tokens that an edit of the map hid from the start. Earlier lines about them are no longer told."""


class NotSaved(Refusal):
    """A step could not be kept, and so was not taken."""


class Journal(Protocol):
    """Each method raises NotSaved unless what it was given is safe."""

    def append(self, number: int, record: Record, previous: Record) -> None:
        """Make this the record of that number, the last one and the present one."""

    def add_pictures(self, pictures: Mapping[str, bytes]) -> None:
        """Keep these beside those that the fight has."""

    def move_to(self, number: int) -> None:
        """Make that record the present one."""
