"""Lets the GM force a token along a straight line."""

from app.canvas.overlay import Card, Overlay
from app.play.form_tool import FormTool
from app.play.proposals import Proposal, destination, propose, token_at
from app.play.session import Session
from engine.fight.commands import Command
from engine.fight.forcing import Push
from engine.space.units import Point, degrees_towards


class PushTool(FormTool):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._token: str | None = None

    @property
    def title(self) -> str:
        return "Push"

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
        if point is None:
            return
        grid, proposal = self._session.situation.grid, self._proposal(point)
        cell = grid.cell_at(point)
        cards = [Card(grid.centre(cell), plan.title, plan.rows) for plan in proposal.plans]
        cards += [Card(grid.centre(cell), proposal.refusal, is_refusal=True)] if proposal.refusal else []
        self.show(Overlay(plans=proposal.plans, card=next(iter(cards), None), pointer=cell))

    def click(self, point: Point) -> None:
        proposal = self._proposal(point)
        if proposal.refusal:
            self._session.refused.emit(proposal.refusal)
        elif proposal.commands:
            self._session.perform(*proposal.commands)
            self.close()
        else:
            self.start_drag(point)

    def _proposal(self, point: Point) -> Proposal:
        situation = self._session.situation
        token = situation.token(self._token) if self._token else None
        if token is None or (goal := destination(situation, token, point)) == token.cell:
            return Proposal()
        direction = degrees_towards(situation.grid.centre(token.cell), situation.grid.centre(goal))
        steps = situation.grid.steps_between(token.cell, goal)
        return propose(
            situation,
            Command(Push.id, None, {"targets": (token.id,), "direction": direction, "steps": steps}),
        )
