"""The players' session: the table display's only access to the GM's fight."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice
from typing import cast

from app.play.gm_session import GmSession
from app.play.session import Session
from engine.fight.session.fight import Fight
from engine.fight.state.commands import Command
from engine.fight.state.log import Entry
from engine.fight.state.questions import Answer, Question
from engine.fight.state.situation import Situation
from engine.fight.visibility.side_sight import SideSight
from engine.fight.visibility.view import View
from engine.scenario.model import PLAYERS

_STEPS_SHOWN = 20
_FARTHEST_BACK = 400


@dataclass(frozen=True, eq=False)
class Snapshot:
    """All that the display is drawn from."""

    view: View
    question: Question | None
    is_waiting: bool
    can_undo: bool
    lines: tuple[Entry, ...]
    """The last results, newest first."""

    @classmethod
    def of(cls, fight: Fight) -> "Snapshot":
        number = _last_shown(fight)
        whole = Situation(fight.loaded, fight.records[number].state)
        told = (
            (step, entry.for_players) for step, entry in islice(fight.lines_backwards(number), _FARTHEST_BACK)
        )
        steps = groupby(((step, entry) for step, entry in told if entry), key=lambda line: line[0])
        view = View(whole, PLAYERS)
        question = fight.question_for_players
        return cls(
            view,
            question,
            bool(question or (fight.question and view.active)),
            fight.can_be_undone_by(PLAYERS),
            tuple(entry for _, lines in islice(steps, _STEPS_SHOWN) for _, entry in lines),
        )

    @property
    def content(self) -> tuple[object, ...]:
        """What to compare for changes. `can_undo` is left out, since it would betray a secret GM step."""
        view = self.view
        seen = (view.state, view.map, view.sight, view.brightly_lit, [*map(view.summary, view.tokens)])
        return *seen, self.question, self.is_waiting, self.lines


def _last_shown(fight: Fight) -> int:
    """The last step to show. An action that has paused for an unseen token would give that token away."""
    number = fight.present
    while question := fight.records[number].question:
        then = Situation(fight.loaded, fight.records[number].state)
        if SideSight(then, PLAYERS).sees(then.token(question.token)):
            break
        number -= 1
    return number


class TableSession(Session):
    def __init__(self, gm: GmSession) -> None:
        super().__init__()
        self._gm = gm
        self.snapshot = Snapshot.of(gm.fight)
        gm.changed.connect(self._catch_up)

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
        if self._gm.question and not self.question:
            self.refuse("Wait for the GM")
        else:
            self._gm.perform(*(replace(command, side=PLAYERS) for command in commands), asker=self)

    def answer(self, answer: Answer) -> None:
        if self.question:
            self._gm.answer(answer, asker=self)

    @property
    def has_just_begun(self) -> bool:
        """Whether the players have been told of nothing but the roll for initiative."""
        return not any(entry.cues for entry in self.snapshot.lines) and not self.snapshot.can_undo

    def undo(self) -> None:
        if self._gm.fight.can_be_undone_by(PLAYERS):
            self._gm.run_step(self._gm.fight.undo, self)
        else:
            self.refuse(
                "Only the GM can undo that. You can undo your own action, until a roll or a discovery"
            )

    def disconnect_from_gm(self) -> None:
        self._gm.changed.disconnect(self._catch_up)

    def _catch_up(self, entries: Sequence[Entry]) -> None:
        """A step that changes nothing for the players must not even clear their preview."""
        snapshot = Snapshot.of(self._gm.fight)
        told = [each for entry in entries if (each := entry.for_players) in snapshot.lines]
        if told or snapshot.content != self.snapshot.content:
            self.snapshot = snapshot
            self.changed.emit(told)
