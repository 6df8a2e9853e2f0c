"""The situation as a rule sees it while it resolves: it can change the state, ask and announce."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar, cast

from engine.fight.dice import Faces, OutcomeT, Trial, seeded_face
from engine.fight.log import Entry
from engine.fight.moments import Moment, Reacting, Stepping
from engine.fight.questions import Answer, Choice, Question, Roll, Source
from engine.fight.situation import Situation, Stage
from engine.fight.state import Device, State, Thing, Token

MomentT = TypeVar("MomentT", bound=Moment)


@dataclass(frozen=True)
class Answered:
    key: str
    answer: Answer


class Context(Situation):
    def __init__(
        self, stage: Stage, state: State, source: Source, on_record: Sequence[Answered] = ()
    ) -> None:
        super().__init__(stage, state)
        self.entries: list[Entry] = []
        self.answers: list[Answered] = []
        self._source = source
        self._on_record = list(on_record)
        self._halted: set[str] = set()
        self._declined: set[tuple[str, str]] = set()

    def change(self, **changes: Any) -> None:
        self.state = replace(self.state, **changes)

    def put(self, token: Token) -> None:
        """Keep a changed token. Its riders go where it goes."""
        has_moved = token.cell != self.token(token.id).cell
        self.state = self.state.with_token(token)
        for rider in self.riders_of(token) if has_moved else ():
            self.put(replace(rider, cell=self.seat_cell(rider)))

    def put_thing(self, thing: Thing) -> None:
        self.change(things={**self.state.things, thing.id: thing})

    def put_device(self, device: Device) -> None:
        if device != self.state.devices[device.id]:
            self.change(devices={**self.state.devices, device.id: device})

    def remove_thing(self, id: str) -> None:
        self.change(things={key: thing for key, thing in self.state.things.items() if key != id})

    def new_id(self, stem: str) -> str:
        self.change(ids_issued=self.state.ids_issued + 1)
        return f"{stem}#{self.state.ids_issued}"

    def log(self, entry: Entry) -> None:
        self.entries.append(entry)

    def roll(self, token: str, purpose: str, dice: tuple[int, ...]) -> Faces:
        if not dice:
            return ()
        faces = cast(Faces, self._ask(Roll(token, purpose, dice)))
        self.change(dice_rolled=self.state.dice_rolled + len(dice))
        return faces

    def attempt(self, trial: Trial[OutcomeT]) -> OutcomeT:
        return trial.score(self.roll(trial.roller, trial.purpose, trial.dice))

    def choose(self, choice: Choice) -> str | None:
        return cast(str | None, self._ask(choice))

    def announce(self, moment: MomentT) -> MomentT:
        """Let the rule set, then each token in turn order, respond. Returns the moment as they leave it."""
        self.rules.observe(self, moment)
        for token in self.combatants:
            moment = self._offer_reactions(self.token(token.id), moment)
        return moment

    def halt(self, token: str) -> None:
        """Stop the move that this token is making."""
        self._halted.add(token)

    def take_halt(self, token: str) -> bool:
        """Whether the token was halted since this was last asked."""
        was_halted = token in self._halted
        self._halted.discard(token)
        return was_halted

    def _offer_reactions(self, reactor: Token, moment: MomentT) -> MomentT:
        if not self.can_react(reactor):
            return moment
        is_step = isinstance(moment, Stepping) and not moment.forced
        avoided = self.token(cast(Stepping, moment).token).pace.avoids if is_step else ()
        offered = {
            reaction.id: reaction
            for reaction in self.rules.reactions
            if reaction.id not in avoided
            and not (reaction.is_offered_once and (reactor.id, reaction.id) in self._declined)
            and reaction.is_ready(self, reactor)
            and reaction.is_triggered(self, reactor, moment)
        }
        if not offered:
            return moment
        prompt = next(iter(offered.values())).prompt(self, reactor, moment)
        options = tuple(reaction.option(self, reactor, moment) for reaction in offered.values())
        chosen = self.choose(Choice(reactor.id, prompt, options, about=getattr(moment, "token", None)))
        if chosen is None:
            self._declined.update((reactor.id, id) for id in offered)
            return moment
        self.put(reactor.paying(offered[chosen].cost(self, reactor)))
        self.rules.observe(self, Reacting(reactor.id, chosen))
        return cast(MomentT, offered[chosen].perform(self, self.token(reactor.id), moment) or moment)

    def _ask(self, question: Question) -> Answer:
        position = len(self.answers)
        answer: Answer
        if position < len(self._on_record) and self._on_record[position].key == question.key:
            answer = self._on_record[position].answer
        else:
            self._on_record.clear()
            answer = self._faces(question) if isinstance(question, Roll) else self._source.choose(question)
        question.check(answer)
        self.answers.append(Answered(question.key, answer))
        return answer

    def _faces(self, roll: Roll) -> Faces:
        return self._source.faces(roll) or tuple(
            seeded_face(self.state.seed, self.state.dice_rolled + number, sides)
            for number, sides in enumerate(roll.dice)
        )
