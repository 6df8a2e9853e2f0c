"""Editing a sheet in mid-fight, without undoing what has happened to its token."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from engine.fight.actions.action import GmCommand, Plan
from engine.fight.actions.context import Context
from engine.fight.gm.base import OnTokens, log_for_gm, options
from engine.fight.mechanics.free_cells import free_cell_near, why_no_room
from engine.fight.mechanics.sheet_changes import apply_sheet_change
from engine.fight.state.commands import TARGET, Arguments, Parameter
from engine.fight.state.log import Entry
from engine.fight.state.questions import Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.token import Lamp, Token
from engine.fight.state.words import say
from engine.scenario.model import PLAYERS, TokenSpec
from engine.scenario.problems import validation_problems
from engine.scenario.wording import quoted, sentence, spelled_as, unknown

TOKEN_FIELDS = ("icon", "portrait", "size", "light", "darkvision")
"""The keys of a scenario's token that can be changed in play."""

_LONGEST_NAME = 200
_ModelT = TypeVar("_ModelT", bound=BaseModel)


def sheet_from(situation: Situation, data: Mapping[str, Any]) -> Any:
    return _validated(situation.rules.sheet_model, data, "sheet")


def _validated(model: type[_ModelT], data: Mapping[str, Any], place: str) -> _ModelT:
    try:
        return model.model_validate(dict(data))
    except ValidationError as error:
        problems = validation_problems(error, model, (place,))
        raise Refusal("; ".join(f"{each.place}: {each.cause}" for each in problems)) from None


def token_as_json(token: Token) -> dict[str, Any]:
    """Its id, name, cell and `TOKEN_FIELDS`, as a scenario has them."""
    lamp = token.lamp
    return {
        "id": token.id,
        "name": token.name,
        "cell": token.cell,
        "icon": token.icon,
        "portrait": token.portrait,
        "size": token.size,
        "light": lamp and {"bright": lamp.bright, "dim": lamp.dim, "lit": lamp.is_lit, "colour": lamp.colour},
        "darkvision": token.darkvision,
    }


def with_token_fields(situation: Situation, token: Token, fields: Mapping[str, Any]) -> Token:
    """Change some of its `TOKEN_FIELDS`. Raises Refusal."""
    if not fields:
        return token
    for key in (key for key in fields if key not in TOKEN_FIELDS):
        raise Refusal(f"token: {unknown('key', key, TOKEN_FIELDS)}")
    spec = _validated(TokenSpec, {**token_as_json(token), "id": "token", "name": None, **fields}, "token")
    if spec.portrait not in (None, token.portrait, *situation.loaded.pictures):
        raise Refusal(sentence(unknown("picture", spec.portrait, situation.loaded.pictures)))
    return replace(
        token,
        icon=spec.icon or Token.icon,
        portrait=spec.portrait,
        size=spec.size,
        lamp=Lamp(*spec.light.radii, spec.light.lit, spec.light.colour) if spec.light else None,
        darkvision=spec.darkvision,
    )


def sheet_as_json(sheet: Any) -> dict[str, Any]:
    data: dict[str, Any] = sheet.model_dump(mode="json", by_alias=True)
    return data


class EditSheet(GmCommand):
    id, label, icon = "edit-sheet", "Edit the sheet", "card-account-details"
    help = "Change a token's name, looks, size, senses or sheet. It keeps its wounds and what it carries."
    parameters = (
        TARGET,
        Parameter("name", "text", "Name", optional=True),
        Parameter("sheet", "sheet", "Sheet", optional=True),
        Parameter("token", "sheet", "Token", optional=True),
    )

    def plan(self, situation: Situation, arguments: Arguments) -> Plan:
        _edited(situation, arguments)
        return Plan(title=self.label)

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        token, edited = context.token(arguments["targets"][0]), _edited(context, arguments)
        before, after = ({**token_as_json(each), **sheet_as_json(each.sheet)} for each in (token, edited))
        context.put(edited)
        changes = (
            f"{key} changed"
            if key in ("portrait", "light") or isinstance(new, list | dict)
            else f"{key} {_in_words(before[key])} → {_in_words(new)}"
            for key, new in after.items()
            if new != before[key]
        )
        log_for_gm(context, f"The GM edits {token.name}'s sheet", *changes)


class SetCounter(OnTokens):
    id, label, icon = "set-counter", "Change a counter", "counter"
    help = "Add to a counter on a sheet, or set it. A new name makes a new counter, from 0."

    def settings(self, situation: Situation) -> tuple[Parameter, ...]:
        names = dict.fromkeys(name for token in situation.tokens for name in counters_of(token))
        return (
            Parameter("counter", "text", "Counter", options=options(names)),
            Parameter("by", "whole", "Add", optional=True, if_absent="0"),
            Parameter("value", "whole", "Or set to", optional=True),
        )

    def obstacle(self, situation: Situation, token: Token) -> str | None:
        return None if hasattr(token.sheet, "counters") else "This game's sheets have no counters"

    def plan(self, situation: Situation, arguments: Arguments) -> Plan:
        if "by" in arguments and "value" in arguments:
            raise Refusal("Either add to a counter or set it, not both")
        return Plan(title=self.label)

    def apply(self, context: Context, token: Token, arguments: Arguments) -> None:
        counters = counters_of(token)
        name = spelled_as(" ".join(arguments["counter"].split()), counters)
        value = arguments.get("value", counters.get(name, 0) + arguments.get("by", 0))
        sheet = sheet_from(context, sheet_as_json(token.sheet) | {"counters": {**counters, name: value}})
        context.put(replace(token, sheet=token.sheet.model_copy(update={"counters": sheet.counters})))
        text = say("{}: {} {} → {}", token, name, counters.get(name, 0), value)
        context.log(Entry(text, about=(token.id,)), is_secret=token.side != PLAYERS)


def counters_of(token: Token) -> Mapping[str, int]:
    return getattr(token.sheet, "counters", {})


def _in_words(value: object) -> str:
    return "none" if value is None else f"{value:g}" if isinstance(value, float) else quoted(value)


def _edited(situation: Situation, arguments: Arguments) -> Token:
    token = situation.token(arguments["targets"][0])
    sheet = sheet_from(situation, {**sheet_as_json(token.sheet), **arguments.get("sheet", {})})
    name = " ".join(arguments.get("name", "").split())[:_LONGEST_NAME] or token.name
    changed = replace(apply_sheet_change(situation, token, sheet=sheet), name=name)
    changed = with_token_fields(situation, changed, arguments.get("token", {}))
    return changed if changed.size == token.size else _resized(situation, changed)


def _resized(situation: Situation, token: Token) -> Token:
    """A token that no longer fits where it stands moves to the nearest place where it does."""
    if token.seat or situation.riders_of(token):
        raise Refusal(f"{token.name} cannot change size while it rides or carries anyone")
    if not (reason := why_no_room(situation, token, token.cell)):
        return token
    if token.size > situation.grid.largest_token or not (
        cell := free_cell_near(situation, token, token.cell)
    ):
        raise Refusal(reason)
    return replace(token, cell=cell)
