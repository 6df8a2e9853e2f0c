"""Lets the GM move a token against its will: by force, or by compulsion."""

from app.play.clicking.form_tool import FormTool
from app.play.clicking.proposals import Proposal, destination, propose, token_at
from app.play.session import Session
from engine.fight.gm.forced_movement import Compel, Push
from engine.fight.state.commands import Command, Parameter
from engine.fight.state.questions import Option
from engine.space.units import Point, degrees_towards, plan_of

_HOW = Parameter(
    "how", "option", "Movement", options=(Option(Push.id, "Forced"), Option(Compel.id, "Compelled"))
)


class PushTool(FormTool):
    title = "Push"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._token: str | None = None
        self.arguments = {"how": Push.id}

    @property
    def needs(self) -> list[Parameter]:
        return [_HOW]

    @property
    def hint(self) -> str:
        return "Click where it is pushed to" if self._token else "Click or drag the token to push"

    @property
    def is_under_way(self) -> bool:
        return self._token is not None

    def reset(self) -> None:
        self._token = None
        super().reset()

    def grabs(self, point: Point) -> bool:
        return token_at(self._session.situation, point) is not None

    def start_drag(self, point: Point) -> None:
        token = token_at(self._session.situation, point)
        self._token = token.id if token else None
        self.form_changed.emit()

    def hover(self, point: Point | None) -> None:
        if point:
            self.preview(self._proposal(point), point)

    def click(self, point: Point) -> None:
        if not self.submit(self._proposal(point)):
            self.start_drag(point)

    def _proposal(self, point: Point) -> Proposal:
        situation = self._session.situation
        token = situation.state.tokens.get(self._token) if self._token else None
        if token is None or plan_of(goal := destination(situation, token, point)) == plan_of(token.cell):
            return Proposal()
        if self.arguments["how"] == Compel.id:
            return propose(situation, Command(Compel.id, None, {"targets": (token.id,), "to": goal}))
        direction = degrees_towards(situation.grid.centre(token.cell), situation.grid.centre(goal))
        steps = situation.grid.steps_between(token.cell, goal)
        arguments = {"targets": (token.id,), "direction": direction, "steps": steps}
        return propose(situation, Command(Push.id, None, arguments))
