"""Those who play tokens without a person."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from engine.fight.commands import Command
from engine.fight.context import Watcher
from engine.fight.dice import Faces
from engine.fight.questions import Choice, Refusal, Roll
from engine.fight.resolution import plan_of, why_unavailable
from engine.fight.situation import Situation
from engine.fight.travel import Travel


@dataclass(frozen=True)
class Suggestion:
    command: Command
    reason: str
    """One line, which may name what only the token's side knows."""


class Player(Watcher, ABC):
    """Gives commands and answers choices. As a command's source, it answers for every token."""

    _watched: Situation = None  # type: ignore[assignment]

    @abstractmethod
    def command(self, situation: Situation) -> Command:
        """The next one for `situation.active`, given the whole situation. It is never refused."""

    @abstractmethod
    def answer(self, situation: Situation, choice: Choice) -> str | None:
        """`situation` is the provisional one, as `Fight.situation` is while the choice waits."""

    def watch(self, situation: Situation) -> None:
        """A context that has this for its source calls this with itself, before it asks anything."""
        self._watched = situation

    def choose(self, choice: Choice) -> str | None:
        return self.answer(self._watched, choice)

    def faces(self, roll: Roll) -> Faces | None:
        return None


class Computer(Player):
    def suggest(self, situation: Situation) -> Suggestion:
        actor = situation.active
        assert actor
        self.watch(situation)
        actions = [each for each in situation.rules.actions if not why_unavailable(situation, actor, each)]
        foes = sorted(situation.foes_of(actor), key=lambda foe: situation.distance(actor, foe))
        tries = [Command("attack", actor.id, {"targets": (foe.id,)}) for foe in foes]
        for action in actions if foes else ():
            if isinstance(action, Travel) and action.is_plain:
                cells = action.reach(situation, actor).costs
                to = min(cells, key=lambda cell: situation.grid.distance(cell, foes[0].cell))
                tries.append(Command(action.id, actor.id, {"to": to}))
        for command in tries if actor.pace.steps < 30 and situation.rules.full_budget(actor) else ():
            try:
                return Suggestion(command, plan_of(situation, command).title)
            except Refusal:
                continue
        return Suggestion(Command("end-turn", actor.id), "Nothing more is worth doing")

    def command(self, situation: Situation) -> Command:
        return self.suggest(situation).command

    def answer(self, situation: Situation, choice: Choice) -> str | None:
        return choice.options[0].id


class Brute(Computer):
    """Walks to the nearest foe and attacks."""
