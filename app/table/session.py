"""The players' session: the table display's only access to the GM's fight."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from PySide6.QtCore import QTimer

from app.play.gm_session import GmSession
from app.play.session import Session
from engine.fight.session.snapshot import WAIT_FOR_THE_GM, Snapshot, waits_on_the_unseen
from engine.fight.state.commands import Command
from engine.fight.state.log import Entry
from engine.fight.state.questions import Answer, Question
from engine.fight.visibility.view import View
from engine.scenario.model import PLAYERS


class TableSession(Session):
    def __init__(self, gm: GmSession) -> None:
        super().__init__()
        self._gm = gm
        self.snapshot = Snapshot.of(gm.fight)
        self._held: tuple[Command, ...] = ()
        """A click that waits for an unseen token. A refusal would tell the players that there is one."""
        self._release = QTimer(self, singleShot=True)
        self._release.timeout.connect(self._perform_held)
        gm.changed.connect(self._catch_up)
        gm.is_on_the_table = True

    @property
    def situation(self) -> View:
        return cast(View, super().situation)

    @property
    def base_situation(self) -> View:
        return self.snapshot.view

    @property
    def question(self) -> Question | None:
        return self.snapshot.question

    @property
    def is_waiting(self) -> bool:
        return self.snapshot.is_waiting

    def perform(self, *commands: Command) -> None:
        fight, self._held = self._gm.fight, ()
        if waits_on_the_unseen(fight):
            # While their own command is paused, another click is only the same one repeated.
            if not (fight.question and fight.record.command and fight.record.command.side == PLAYERS):
                self._held = commands
                self._gm.refuse("The players have chosen their action. It waits until the unseen have acted")
        elif self._gm.question and not self.question:
            self.refuse(WAIT_FOR_THE_GM)
        else:
            self._gm.perform(*(replace(command, side=PLAYERS) for command in commands), asker=self)

    def answer(self, answer: Answer) -> None:
        if self.question:
            self._gm.answer(answer, asker=self)

    def undo(self) -> None:
        if self._held:
            self._held = ()
        else:
            self._gm.run_step(lambda: self._gm.fight.take_back(PLAYERS), self)

    def disconnect_from_gm(self) -> None:
        self._held = ()
        self._gm.changed.disconnect(self._catch_up)
        self._gm.is_on_the_table = False

    def _catch_up(self, entries: Sequence[Entry]) -> None:
        """A step that changes nothing for the players must not even clear their preview."""
        snapshot = Snapshot.of(self._gm.fight)
        told = [each for entry in entries if (each := entry.for_players) in snapshot.lines]
        if self._held and _standing(snapshot) != _standing(self.snapshot):
            self._held = ()
        if told or snapshot.content != self.snapshot.content:
            self.snapshot = snapshot
            self.changed.emit(told)
        if self._held:
            self._release.start(0)

    def _perform_held(self) -> None:
        if self._held and not waits_on_the_unseen(self._gm.fight):
            self.perform(*self._held)


def _standing(snapshot: Snapshot) -> object:
    """What a held click was chosen on. If this changes, the players choose again."""
    view = snapshot.view
    tokens = [(each.id, view.cells(each), view.health(each)) for each in view.tokens]
    return view.active and view.active.id, tokens, view.state.doors, snapshot.is_waiting
