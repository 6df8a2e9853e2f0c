"""Adds tokens: the game's creatures, the GM's own, or one that is made up on the spot."""

from dataclasses import replace
from typing import Any

from app.gm.tools.gm_command import GmCommandTool
from app.library.entries import Creature, creatures_for
from app.library.portraits import keep_portrait
from app.play.clicking.proposals import Proposal, propose
from app.play.gm_session import GmSession
from engine.editing.parts import without_keys
from engine.fight.actions.ruleset import rule_set_of
from engine.fight.gm.add_tokens import BLANK, usual_numbers
from engine.fight.gm.edit_sheet import TOKEN_FIELDS
from engine.fight.state.commands import Command, Parameter
from engine.fight.state.questions import Option


class AddTokenTool(GmCommandTool):
    def __init__(self, session: GmSession) -> None:
        super().__init__(session)
        self._gm_session, self._creatures = session, dict[str, Creature]()

    def start(self, command: Command) -> None:
        creatures = creatures_for(type(rule_set_of(self._session.situation)), self._session.refuse)
        self._creatures = {f"creature {number}": each for number, each in enumerate(creatures)}
        super().start(command)

    @property
    def creature(self) -> Creature | None:
        """None for a blank one."""
        return self._creatures.get(self.arguments.get("base", BLANK))

    @property
    def needs(self) -> list[Parameter]:
        offered = (
            Option(BLANK, "Made up"),
            *(Option(id, each.label) for id, each in self._creatures.items()),
        )
        return [replace(each, options=offered) if each.key == "base" else each for each in super().needs]

    def submit(self, proposal: Proposal) -> bool:
        creature = self.creature
        if proposal.commands and creature and creature.portrait:
            (command,) = proposal.commands
            portrait = keep_portrait(self._gm_session, creature.fields["portrait"], creature.portrait)
            arguments = {**command.arguments, "token": {**command.arguments["token"], "portrait": portrait}}
            proposal = propose(self._session.situation, replace(command, arguments=arguments))
        return super().submit(proposal)

    def _command_arguments(self) -> dict[str, Any]:
        given, rules = super()._command_arguments(), rule_set_of(self._session.situation)
        if (creature := self.creature) is None:
            return usual_numbers(rules) | given
        sheet = creature.fields["sheet"]
        if "health" in given:
            sheet = without_keys(sheet, *rules.sheet_with_health(1))
        token = {key: creature.fields[key] for key in TOKEN_FIELDS if key in creature.fields}
        own = {"base": BLANK, "sheet": sheet, "token": without_keys(token, "portrait")}
        return {"name": creature.name, **given, **own}
