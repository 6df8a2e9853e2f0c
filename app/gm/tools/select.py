"""Picks several tokens, to move, hurt, heal, hide or wake them at once."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal

from app.canvas.dragged_cells import cells_boxed
from app.canvas.level_stack import cell_at, stack_of
from app.canvas.painting.overlay import Overlay
from app.play.clicking.form_tool import Button, FormTool
from app.play.clicking.hover_card import card_for
from app.play.clicking.proposals import Proposal, destination, propose, token_at
from app.play.session import Session
from engine.fight.gm import GM_COMMANDS, combats, health, place_and_remove, secrets, sides
from engine.fight.mechanics.templates import tokens_in
from engine.fight.state.commands import Command
from engine.fight.state.token import Token
from engine.scenario.wording import counted
from engine.space.units import Cell, Point

_BUTTON_LABELS = {
    health.Damage.id: "Damage",
    health.DamageWithSaves.id: "With saves",
    health.Heal.id: "Heal",
    health.SetCondition.id: "Condition",
    secrets.Hide.id: "Hide",
    secrets.Reveal.id: "Reveal",
    combats.Wake.id: "Wake",
    combats.JoinCombat.id: "Join",
    combats.StartCombat.id: "Combat",
    sides.ChangeSide.id: "Side",
    place_and_remove.Remove.id: "Remove",
}


class SelectTool(FormTool):
    form_wanted = Signal(object)
    """Carries a Command that lacks some of its arguments."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._ids: tuple[str, ...] = ()
        self._start: Point | None = None
        self._grabbed: str | None = None
        """The token under the start of the drag. The level may change before its end."""
        session.changed.connect(lambda: self.select(self._ids))

    @property
    def selection(self) -> list[Token]:
        return [*map(self._session.situation.token, self._ids)]

    @property
    def title(self) -> str:
        return f"{counted(len(self._ids), 'token')}" if self._ids else "Select"

    @property
    def hint(self) -> str:
        if self._ids:
            return "Drag one to move them all. Click a token to add or drop it"
        return "Drag a box, or click tokens. Click a template for all that it catches"

    @property
    def buttons(self) -> list[Button]:
        situation = self._session.situation
        return [
            Button(text, GM_COMMANDS[id].icon, partial(self._perform, id))
            for id, text in _BUTTON_LABELS.items()
            if not all(GM_COMMANDS[id].obstacle(situation, token) for token in self.selection)
            and (situation.is_exploring or id != combats.StartCombat.id)
        ]

    @property
    def is_under_way(self) -> bool:
        return self._start is not None

    def select(self, ids: Iterable[str]) -> None:
        """The dead are left out."""
        situation = self._session.situation
        present = (situation.token(id) for id in dict.fromkeys(ids) if id in situation.state.tokens)
        self._ids = tuple(token.id for token in present if not situation.rules.is_gone(token))
        self.reset()

    def reset(self) -> None:
        self._start = None
        self.hover(None)
        self.form_changed.emit()

    def close(self) -> None:
        self._ids = ()
        super().close()

    def grabs(self, point: Point) -> bool:
        return True

    def start_drag(self, point: Point) -> None:
        token = token_at(self._session.situation, point)
        self._start, self._grabbed = point, token.id if token else None

    def hover(self, point: Point | None) -> None:
        situation = self._session.situation
        picked = tuple(cell for token in self.selection for cell in situation.cells(token))
        if point and self._held:
            proposal = self._move_to(point)
            self.show(Overlay(plans=proposal.plans, card=card_for(situation, proposal, point), picked=picked))
        else:
            box = self._boxed(self._start, point) if self._start and point else ()
            self.show(Overlay(picked=picked + box))

    def click(self, point: Point) -> None:
        situation, token = self._session.situation, token_at(self._session.situation, point)
        if self._held:
            proposal = self._move_to(point)
            self.reset()
            if proposal.refusal:
                self._session.refuse(proposal.refusal)
            else:
                self._session.perform(*proposal.commands)
        elif self._start:
            self.select(each.id for each in situation.tokens_on(self._boxed(self._start, point)))
        elif token:
            self.select(id for id in (*self._ids, token.id) if (id in self._ids) != (id == token.id))
        else:
            cell = cell_at(situation, point)
            areas = (area for area in situation.state.templates.values() if cell in area.cells)
            self.select(each.id for area in areas for each in tokens_in(situation, area.area, area.cells))

    @property
    def _held(self) -> Token | None:
        """The token by which the selection is being dragged."""
        is_held = self._start and self._grabbed in self._ids
        return self._session.situation.token(self._grabbed) if is_held and self._grabbed else None

    def _boxed(self, start: Point, end: Point) -> tuple[Cell, ...]:
        situation = self._session.situation
        return tuple(map(stack_of(situation).place_at, cells_boxed(situation.grid, [start, end])))

    def _move_to(self, point: Point) -> Proposal:
        assert self._held
        situation, targets = self._session.situation, tuple(dict.fromkeys((self._held.id, *self._ids)))
        goal = destination(situation, replace(self._held, seat=None), point)
        return propose(situation, Command(place_and_remove.Place.id, None, {"targets": targets, "to": goal}))

    def _perform(self, id: str) -> None:
        command = Command(id, None, {"targets": self._ids})
        if all(parameter.key == "targets" for parameter in GM_COMMANDS[id].needs(self._session.situation)):
            self._session.perform(command)
        else:
            self.form_wanted.emit(command)
