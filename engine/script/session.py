"""One script's fight: turns each line into its reply."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from engine.fight.actions.arguments import whole_from
from engine.fight.automation.fixtures import HAS_ITEM
from engine.fight.session.fight import Fight
from engine.fight.session.records import NotSaved
from engine.fight.session.resolution import plan_of
from engine.fight.session.snapshot import WAIT_FOR_THE_GM, Snapshot, last_shown, waits_on_the_unseen
from engine.fight.state.commands import Command
from engine.fight.state.log import Entry
from engine.fight.state.questions import Answer, Refusal, Roll, Scripted
from engine.fight.state.situation import Situation
from engine.fight.visibility.view import view_of
from engine.files.fault_log import report_fault
from engine.files.fights.fight_file import FightFile
from engine.files.fights.first_save import first_save
from engine.files.scenarios.loading import ScenarioSetup
from engine.files.text import BadJson, parse_json
from engine.scenario.model import PLAYERS
from engine.scenario.wording import quoted, sentence, unknown
from engine.script.disguises import Disguises
from engine.script.questions import QUESTIONS, Fields, Reply
from engine.script.replies import players_state_of, preview_reply, state_of
from engine.script.rulings import ruling_from

_COMMAND_KEYS = ("do", "actor", "dice", "react", "preview", "ruling")
_HISTORY_COMMANDS = {
    "undo": (),
    "redo": (),
    "rewind": ("step",),
    "change-roll": ("roll", "faces", "total", "dice", "react"),
    "answer": ("option", "faces", "total", "dice", "react"),
}
"""The commands that act on the fight's history, and the keys that each takes."""


class ScriptSession:
    def __init__(self, start: ScenarioSetup | Fight, save_to: Path | None = None) -> None:
        self._start, self._save_to = start, save_to
        self._fight = start if isinstance(start, Fight) else None
        self.file: FightFile | None = None

    def reply(self, text: str, number: int) -> Reply:
        try:
            line = parse_json(text.rstrip())
            if not isinstance(line, dict) or ("ask" in line) == ("do" in line):
                raise BadJson('it should be one object, with either "ask" or "do"')
            if (view := line.pop("view", None)) not in (None, "gm", PLAYERS):
                raise Refusal(f'"view" should be "players" or "gm", not {quoted(view)}')
            answer = self._for_players if view == PLAYERS else self._ask if "ask" in line else self._do
            return {"ok": True, **answer(line)}
        except BadJson as error:
            place = f"Line {number}" + (f", column {error.column}" if error.column else "")
            return {"ok": False, "reason": f"{place}: {error}", "line": number}
        except Refusal as refusal:
            return {"ok": False, "reason": str(refusal), "line": number}
        except Exception as error:
            return {"ok": False, "reason": report_fault(error, text.strip()[:500]), "line": number}

    def close(self) -> None:
        if self.file:
            self.file.close()

    def begin(self) -> None:
        """Start the fight with the seeded roller, unless it has started."""
        self._adopt(self._started_fight(Scripted()))

    @property
    def _situation(self) -> Situation:
        return (self._fight or self._start).situation

    def _started_fight(self, source: Scripted) -> Fight:
        return self._fight or Fight(self._start.loaded, self._start.situation.state, source)

    def _adopt(self, fight: Fight) -> None:
        """Keep this fight and create its file. A refused first command skips this, to leave no trace."""
        if self._save_to and not self.file:
            self.file = first_save(fight, self._save_to, self._save_to.name)
        self._fight = fight

    def _ask(self, line: dict[str, Any]) -> Reply:
        name, situation = line["ask"], self._situation
        if name in ("state", "log"):
            Fields(situation, line, ())
            # Start the fight for good, since the reply says whose turn it is.
            self._adopt(fight := self._started_fight(Scripted()))
            return state_of(fight, fight.log if name == "log" else None)
        return self._measure(situation, line)

    def _measure(self, situation: Situation, line: dict[str, Any]) -> Reply:
        if not isinstance(name := line["ask"], str) or name not in QUESTIONS:
            raise Refusal(sentence(unknown("question", name, [*QUESTIONS, "state", "log"])))
        answer, keys = QUESTIONS[name]
        return answer(situation, Fields(situation, line, keys))

    def _do(self, line: dict[str, Any]) -> Reply:
        if not _is_preview(line) or line["do"] in _HISTORY_COMMANDS:
            return state_of(*self._play(line))
        self._dice(line)
        fight, command, react = self._started_fight(Scripted()), _command_from(line), self._reactions(line)
        return state_of(fight, []) | preview_reply(fight.situation, command, fight.plan(command), react or {})

    def _play(self, line: dict[str, Any], side: str | None = None) -> tuple[Fight, list[Entry]]:
        """Returns the fight, and the new lines of its log."""
        if line["do"] in _HISTORY_COMMANDS:
            return self._act_on_history(line)
        source = Scripted(self._dice(line), self._reactions(line))
        command, fight = replace(_command_from(line), side=side), self._started_fight(source)
        opening = [] if self._fight else fight.log
        entries = fight.perform(command, source)
        self._adopt(fight)
        return fight, [*opening, *entries]

    def _for_players(self, line: dict[str, Any]) -> Reply:
        before = self._disguises()
        try:
            reply = self._in_real_ids(before.taken_off(line))
        except Refusal as refusal:
            raise Refusal(before.in_reason(str(refusal))) from None
        return self._disguises().put_on(reply)

    def _disguises(self) -> Disguises:
        fight = self._started_fight(Scripted())
        shown = Situation(fight.loaded, fight.records[last_shown(fight)].state)
        return Disguises(shown, view_of(shown, PLAYERS))

    def _in_real_ids(self, line: dict[str, Any]) -> Reply:
        """Answer from the players' view. An action of their own is given as the table display gives it."""
        if "ask" in line:
            return self._ask_for_players(line)
        own = [each.id for each in self._situation.tokens if each.side == PLAYERS and not each.hidden]
        side = PLAYERS if line.get("actor") in own and line.get("ruling") is None else None
        if _is_preview(line):
            if side is None:
                raise Refusal("The players can preview only their own tokens' actions")
            return self._preview_for_players(line)
        if side and self._fight and waits_on_the_unseen(self._fight):
            raise Refusal(Refusal.for_players)
        if side and self._fight and self._fight.question:
            raise Refusal("A question is waiting" if self._fight.question_for_players else WAIT_FOR_THE_GM)
        with _reasons_withheld(side):
            fight, entries = self._play(line, side)
        return players_state_of(fight, entries if last_shown(fight) == fight.present else [])

    def _ask_for_players(self, line: dict[str, Any]) -> Reply:
        fight = self._started_fight(Scripted())
        if line["ask"] not in ("state", "log"):
            return self._measure(Snapshot.of(fight).view, line)
        Fields(fight.situation, line, ())
        self._adopt(fight)
        log = (entry for _, entry in fight.lines_backwards(last_shown(fight)))
        return players_state_of(fight, [*log][::-1] if line["ask"] == "log" else None)

    def _preview_for_players(self, line: dict[str, Any]) -> Reply:
        fight, command = self._started_fight(Scripted()), replace(_command_from(line), side=PLAYERS)
        snapshot = Snapshot.of(fight)
        if snapshot.is_waiting:
            raise Refusal("A question is waiting" if snapshot.question else WAIT_FOR_THE_GM)
        plan = plan_of(snapshot.view, command)
        with _reasons_withheld(None):
            react = self._reactions(line) or {}
        return players_state_of(fight, []) | preview_reply(snapshot.view, command, plan, react)

    def _act_on_history(self, line: dict[str, Any]) -> tuple[Fight, list[Entry]]:
        name = line["do"]
        if extra := [
            key for key, value in line.items() if key not in ("do", *_HISTORY_COMMANDS[name]) and value
        ]:
            raise Refusal(f"{quoted(name)} takes no {quoted(extra[0])}")
        fight, source = self._started_fight(Scripted()), Scripted(self._dice(line), self._reactions(line))
        if not self._fight and name not in ("undo", "redo"):
            raise Refusal("The fight has not begun")
        is_for_a_roll = isinstance(fight.question, Roll)
        if name == "answer" and fight.question:
            _check_kind_of_answer(line, is_for_a_roll)
        steps: dict[str, Callable[[], tuple[Entry, ...] | None]] = {
            "undo": fight.undo,
            "redo": fight.redo,
            "rewind": lambda: fight.rewind(whole_from("step", line.get("step"), 1, fight.present)),
            "change-roll": lambda: fight.change_roll(
                whole_from("roll", line.get("roll", 1), 1, 10_000) - 1, _faces(line), source
            ),
            "answer": lambda: fight.answer(_faces(line) if is_for_a_roll else _option(line), source),
        }
        latest = fight.records[-1]
        entries = list(steps[name]() or ())
        if fight.records[-1] is not latest:
            # The step stands, even if the rest of a click that was saved in the window is now refused.
            with suppress(Refusal):
                entries.extend(fight.follow_up())
        return fight, entries

    def _dice(self, line: dict[str, Any]) -> dict[str, list[int]] | None:
        if line.get("dice") is None:
            return None
        return self._lists_by_token(line, "dice", int, '{"scout": [12, 7]}')

    def _reactions(self, line: dict[str, Any]) -> dict[str, list[str]] | None:
        if line.get("react") is None:
            return None
        react = self._lists_by_token(line, "react", str, '{"guard": ["opportunity-attack"]}')
        rules = self._start.loaded.rules
        known = [*(reaction.id for reaction in rules.reactions), *rules.choices]
        known += [HAS_ITEM, *self._situation.abilities_that_ask]
        for id in (
            id for ids in react.values() for id in ids if {id, id.partition(":")[0]}.isdisjoint(known)
        ):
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


def _is_preview(line: dict[str, Any]) -> bool:
    if not isinstance(line["do"], str):
        raise Refusal(f'"do" should name an action, not {quoted(line["do"])}')
    is_preview = line.get("preview", False)
    if not isinstance(is_preview, bool):
        raise Refusal(f'"preview" should be true or false, not {quoted(is_preview)}')
    return is_preview


def _command_from(line: dict[str, Any]) -> Command:
    arguments = {key: value for key, value in line.items() if key not in _COMMAND_KEYS}
    return Command(line["do"], line.get("actor"), arguments, ruling_from(line.get("ruling")))


@contextmanager
def _reasons_withheld(side: str | None) -> Iterator[None]:
    """The real fight's reasons may name what the players do not know. `side` gave the command."""
    try:
        yield
    except NotSaved:
        raise
    except Refusal as refusal:
        for_the_gm = 'That was refused. Send the line without "view" to learn why'
        raise Refusal(refusal.for_players if side else for_the_gm) from None


def _check_kind_of_answer(line: dict[str, Any], is_for_a_roll: bool) -> None:
    """The wrong kind would count as no answer, which rolls the dice or declines the choice."""
    if is_for_a_roll and line.get("option") is not None:
        raise Refusal('A roll is waiting: give its "faces" or "total", or neither to have it rolled')
    if not is_for_a_roll and (line.get("faces"), line.get("total")) != (None, None):
        raise Refusal('A choice is waiting: give an "option", or none to decline')


def _faces(line: dict[str, Any]) -> Answer:
    faces = line.get("faces")
    if faces is not None and line.get("total") is not None:
        raise Refusal('Give either "faces" or a "total"')
    if faces is None:
        return None if line.get("total") is None else whole_from("total", line["total"], 0, 1e9)
    if not isinstance(faces, list) or not all(type(face) is int for face in faces):
        raise Refusal(f'"faces" should be like [12, 7], not {quoted(faces)}')
    return tuple(faces)


def _option(line: dict[str, Any]) -> Answer:
    option = line.get("option")
    if not isinstance(option, str | None):
        raise Refusal(f'"option" should be an id, or null to decline, not {quoted(option)}')
    return option
