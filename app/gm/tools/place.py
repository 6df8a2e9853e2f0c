"""Lets the GM pick up any token, item, trap or fixed device, and put it down anywhere."""

from dataclasses import replace

from app.canvas.level_stack import cell_at
from app.play.clicking.form_tool import FormTool
from app.play.clicking.proposals import Proposal, destination, propose, token_at
from app.play.session import Session
from engine.fight.gm.place_and_remove import Place, PlaceObject, movables
from engine.fight.state.commands import Command
from engine.space.units import Point


class PlaceTool(FormTool):
    title = "Move anything"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._lifted: Command | None = None
        """The command that will put it down, which lacks its place. The level may change meanwhile."""

    @property
    def hint(self) -> str:
        return "Click where it goes" if self._lifted else "Click or drag a token, an item, a trap or a device"

    @property
    def is_under_way(self) -> bool:
        return self._lifted is not None

    def reset(self) -> None:
        self._lifted = None
        super().reset()

    def grabs(self, point: Point) -> bool:
        return self._lifting(point) is not None

    def start_drag(self, point: Point) -> None:
        self._lifted = self._lifting(point)
        self.form_changed.emit()

    def hover(self, point: Point | None) -> None:
        if point:
            self.preview(self._proposal(point), point)

    def click(self, point: Point) -> None:
        proposal = self._proposal(point)
        if proposal.refusal:
            self._session.refuse(proposal.refusal)
        elif proposal.commands:
            self._session.perform(*proposal.commands)
            self.reset()
        else:
            self.start_drag(point)

    def _proposal(self, point: Point) -> Proposal:
        situation, command = self._session.situation, self._lifted
        if command is None:
            return Proposal()
        token = (
            situation.state.tokens.get(command.arguments["targets"][0])
            if command.action == Place.id
            else None
        )
        goal = (
            destination(situation, replace(token, seat=None), point) if token else cell_at(situation, point)
        )
        return propose(situation, replace(command, arguments={**command.arguments, "to": goal}))

    def _lifting(self, point: Point) -> Command | None:
        situation = self._session.situation
        if token := token_at(situation, point):
            return Command(Place.id, None, {"targets": (token.id,)})
        id = next((id for id, _, cell in movables(situation) if cell == cell_at(situation, point)), None)
        return Command(PlaceObject.id, None, {"thing": id}) if id else None
