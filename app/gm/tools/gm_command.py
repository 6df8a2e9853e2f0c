"""Asks for a GM command's arguments, from its declared parameters."""

from typing import Any

from app.canvas.level_stack import cell_at
from app.canvas.painting.overlay import Overlay
from app.play.clicking.form_tool import FormTool, pick_hint
from app.play.clicking.hover_card import card_for
from app.play.clicking.proposals import Proposal, propose, token_at
from app.play.session import Session
from engine.fight.actions.action import GmCommand
from engine.fight.gm import GM_COMMANDS
from engine.fight.state.commands import Command, Parameter
from engine.scenario.wording import listed
from engine.space.units import Point


class GmCommandTool(FormTool):
    close_label = "Cancel"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._gm_command: GmCommand = next(iter(GM_COMMANDS.values()))
        self._given: set[str] = set()

    def start(self, command: Command) -> None:
        """Start filling in a command, whose arguments so far are kept."""
        self._gm_command, self._given = GM_COMMANDS[command.action], set(command.arguments)
        needs = self._gm_command.needs(self._session.situation)
        defaults = {each.key: each.options[0].id for each in needs if each.kind == "option" and each.options}
        self.arguments = {**defaults, **command.arguments}
        self.hover(None)

    @property
    def title(self) -> str:
        situation = self._session.situation
        names = [situation.token(id).name for id in self._targets]
        whom = listed(names) if len(names) < 3 else f"{len(names)} tokens"
        return f"{self._gm_command.label}: {whom}".removesuffix(": ")

    @property
    def hint(self) -> str:
        if self._wanted:
            return pick_hint(self._wanted)
        return self._gm_command.help + (" Click others to add them." if self._targets_parameter else "")

    @property
    def needs(self) -> list[Parameter]:
        needs = (
            each for each in self._gm_command.needs(self._session.situation) if each.applies(self.arguments)
        )
        return [each for each in needs if each.key not in self._given or each.key == "targets"]

    @property
    def can_confirm(self) -> bool:
        return self._wanted is None

    def confirm(self) -> None:
        if self._wanted:
            self._session.refuse(pick_hint(self._wanted))
        elif not self.refuse_blank_field():
            self.submit(self._proposal({}))

    @property
    def confirms_on_enter(self) -> bool:
        situation, cell = self._session.situation, self.overlay.pointer
        token = token_at(situation, situation.grid.centre(cell)) if cell and self._targets_parameter else None
        return self.can_confirm and (token is None or token.id in self._targets)

    def hover(self, point: Point | None) -> None:
        situation, pointed = self._session.situation, self._pointed(point) if point else {}
        picked = tuple(cell for id in self._targets for cell in situation.cells(situation.token(id)))
        picked += (self.arguments["to"],) if "to" in self._given else ()
        if point is None:
            self.show(Overlay(picked=picked))
            return
        proposal = self._proposal(pointed) if pointed and "targets" not in pointed else Proposal()
        card = card_for(situation, proposal, point)
        self.show(Overlay(plans=proposal.plans, card=card, pointer=cell_at(situation, point), picked=picked))

    def click(self, point: Point) -> None:
        pointed = self._pointed(point)
        if "targets" in pointed:
            self.set_argument("targets", pointed["targets"] or None)
            self.hover(point)
        elif pointed and not self.refuse_blank_field():
            self.submit(self._proposal(pointed))

    @property
    def _targets(self) -> tuple[str, ...]:
        return tuple(
            id for id in self.arguments.get("targets") or () if id in self._session.situation.state.tokens
        )

    @property
    def _wanted(self) -> Parameter | None:
        pointed = (each for each in self.needs if each.kind in ("tokens", "cell") and not each.optional)
        return next((each for each in pointed if not self.arguments.get(each.key)), None)

    @property
    def _targets_parameter(self) -> Parameter | None:
        targets = (each for each in self.needs if each.key == "targets")
        return next((each for each in targets if each.most > 1 or each.optional), None)

    def _pointed(self, point: Point) -> dict[str, Any]:
        situation, parameter = self._session.situation, self._wanted or self._targets_parameter
        token = token_at(situation, point)
        if parameter and parameter.kind == "cell":
            return {parameter.key: cell_at(situation, point)}
        if parameter is None or token is None:
            return {}
        others = tuple(id for id in self._targets if id != token.id) if parameter.most > 1 else ()
        is_unpicked = parameter.key == "targets" and token.id in self._targets
        return {parameter.key: others if is_unpicked else (*others, token.id)}

    def _command_arguments(self) -> dict[str, Any]:
        """Those that are filled in, and go with the options that are chosen."""
        keys = {*self._given, *(each.key for each in self.needs)}
        return {key: value for key, value in self.arguments.items() if key in keys and value is not None}

    def _proposal(self, pointed: dict[str, Any]) -> Proposal:
        arguments = self._command_arguments() | pointed
        return propose(self._session.situation, Command(self._gm_command.id, None, arguments))
