"""One script's fight: turns each line into its reply."""

from collections.abc import Iterable
from typing import Any

from app.protocol.questions import QUESTIONS, Fields, Reply
from engine.fight.commands import Command
from engine.fight.fight import Fight
from engine.fight.log import Entry
from engine.fight.networking import mesh_of
from engine.fight.questions import Refusal, Scripted
from engine.fight.situation import Situation
from engine.files.loading import Setup
from engine.files.text import BadJson, parse_json
from engine.scenario.wording import quoted, sentence, unknown

_COMMAND_KEYS = ("do", "actor", "dice", "react", "preview")


class ScriptSession:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._fight: Fight | None = None

    def reply(self, text: str, number: int) -> Reply:
        try:
            line = parse_json(text.rstrip())
            if not isinstance(line, dict) or ("ask" in line) == ("do" in line):
                raise BadJson('it should be one object, with either "ask" or "do"')
            return {"ok": True, **(self._ask(line) if "ask" in line else self._do(line))}
        except BadJson as error:
            place = f"Line {number}" + (f", column {error.column}" if error.column else "")
            return {"ok": False, "reason": f"{place}: {error}", "line": number}
        except Refusal as refusal:
            return {"ok": False, "reason": str(refusal), "line": number}

    @property
    def _situation(self) -> Situation:
        return self._fight.situation if self._fight else Situation(self._setup.stage, self._setup.state)

    def _started(self, source: Scripted) -> Fight:
        return self._fight or Fight(self._setup.stage, self._setup.state, source)

    def _ask(self, line: dict[str, Any]) -> Reply:
        name, situation = line["ask"], self._situation
        if name == "state":
            Fields(situation, line, ())
            # Once a script has been told whose turn it is, that must stand.
            self._fight = self._started(Scripted())
            return _state(self._fight.situation)
        if not isinstance(name, str) or name not in QUESTIONS:
            raise Refusal(sentence(unknown("question", name, [*QUESTIONS, "state"])))
        answer, keys = QUESTIONS[name]
        return answer(situation, Fields(situation, line, keys))

    def _do(self, line: dict[str, Any]) -> Reply:
        if not isinstance(line["do"], str):
            raise Refusal(f'"do" should name an action, not {quoted(line["do"])}')
        is_preview = line.get("preview", False)
        if not isinstance(is_preview, bool):
            raise Refusal(f'"preview" should be true or false, not {quoted(is_preview)}')
        if line["do"] in ("undo", "redo"):
            return self._travel_in_time(line)
        source = Scripted(self._dice(line), self._reactions(line))
        arguments = {key: value for key, value in line.items() if key not in _COMMAND_KEYS}
        command = Command(line["do"], line.get("actor"), arguments)
        if is_preview:
            return self._preview(command, self._reactions(line) or {})
        fight = self._started(source)
        opening = [] if self._fight else fight.log
        entries = fight.perform(command, source)
        self._fight = fight
        return _state(fight.situation, [*opening, *entries])

    def _preview(self, command: Command, react: dict[str, list[str]]) -> Reply:
        fight = self._started(Scripted())
        plan = fight.plan(command)
        reply = _state(fight.situation, [])
        if plan.chance is not None:
            listed = (id for aim in plan.aims[:1] for id in react.get(aim.target, ()))
            reply["chance"] = next((plan.chance_if[id] for id in listed if id in plan.chance_if), plan.chance)
        if plan.route:
            provokes = list(dict.fromkeys(provocation.reactor for provocation in plan.provocations))
            reply |= {"cost": round(plan.route.cost, 10), "cells": plan.route.cells, "provokes": provokes}
        if plan.chain:
            reply["chain"] = plan.chain
        if plan.area:
            reply |= {"cells": plan.cells, "caught": {aim.target: aim.cover.level for aim in plan.aims}}
        return reply

    def _travel_in_time(self, line: dict[str, Any]) -> Reply:
        if extra := [key for key, value in line.items() if key != "do" and value]:
            raise Refusal(f"{quoted(line['do'])} takes no {quoted(extra[0])}")
        fight = self._started(Scripted())
        (fight.undo if line["do"] == "undo" else fight.redo)()
        return _state(fight.situation, [])

    def _dice(self, line: dict[str, Any]) -> dict[str, list[int]] | None:
        return (
            None
            if line.get("dice") is None
            else self._lists_by_token(line, "dice", int, '{"scout": [12, 7]}')
        )

    def _reactions(self, line: dict[str, Any]) -> dict[str, list[str]] | None:
        if line.get("react") is None:
            return None
        react = self._lists_by_token(line, "react", str, '{"guard": ["opportunity-attack"]}')
        rules = self._setup.stage.rules
        known = [*(reaction.id for reaction in rules.reactions), *rules.choices]
        for id in (id for ids in react.values() for id in ids if id.partition(":")[0] not in known):
            raise Refusal(sentence(unknown("reaction", id, known)))
        return react

    def _lists_by_token(self, line: dict[str, Any], key: str, of: type, example: str) -> dict[str, list[Any]]:
        lists = line[key]
        if not isinstance(lists, dict) or not all(
            isinstance(items, list) and all(type(item) is of for item in items) for items in lists.values()
        ):
            raise Refusal(f"{quoted(key)} should be like {example}, not {quoted(lists)}")
        for id in lists:
            self._situation.token_named(id)
        return lists


def _networks(situation: Situation) -> Reply:
    return {
        "devices": {
            id: {
                "on": each.is_on,
                "disabled": each.is_disabled,
                "compromised_by": each.compromised_by,
                "networks": [*each.networks, *each.guest_of],
            }
            for id, each in situation.state.devices.items()
        },
        "networks": [
            {"name": each.name, "devices": [member.id for member in each.members], "weakest": each.weakest.id}
            for each in mesh_of(situation).networks
        ],
    }


def _state(situation: Situation, log: Iterable[Entry] | None = None) -> Reply:
    combat, rules = situation.state.combat, situation.rules
    return {
        **({} if log is None else {"log": [str(entry) for entry in log]}),
        "round": combat.round if combat else 0,
        "turn": combat.turn if combat else None,
        "things": {id: {"name": each.name, "cell": each.cell} for id, each in situation.state.things.items()},
        "templates": {
            id: {"effect": each.effect, "cells": each.cells, "rounds": each.duration and each.duration.turns}
            for id, each in situation.state.templates.items()
        },
        **(_networks(situation) if rules.has_networks else {}),
        "tokens": {
            token.id: {
                "cell": token.cell,
                "conditions": rules.conditions_of(token),
                **rules.running_values(token),
            }
            for token in situation.tokens
        },
    }
