"""Correcting the spelling of a hand-typed scenario, party or library, where the meaning is clear.

Whatever is still wrong afterwards is left for validation to report.
"""

import unicodedata
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel, TypeAdapter, ValidationError

from engine.rules import installed_ids, rule_set
from engine.scenario.model import DEFAULT_RULES, FORMAT, NEUTRAL, PARTY_FORMAT, PLAYERS, Scenario, TokenSpec
from engine.scenario.wording import spelled_as


def respelled(document: Any) -> Any:
    """Respell a scenario, or a party, which has the same keys."""
    if not isinstance(document, dict):
        return document
    document = _respelled_object(
        Scenario, {key: value for key, value in document.items() if key != "$schema"}
    )
    for key, known in (("format", (FORMAT, PARTY_FORMAT)), ("rules", installed_ids())):
        if isinstance(document.get(key), str):
            document[key] = spelled_as(document[key], known)
    if (id := document.get("rules", DEFAULT_RULES)) not in tuple(installed_ids()):
        return document
    rules = rule_set(id)
    if "settings" in document:
        document["settings"] = respelled_for(rules.settings_model, document["settings"])
    for key, model in rules.placements.items():
        if isinstance(document.get(key), list):
            document[key] = [respelled_for(model, each) for each in document[key]]
    conditions = [] if rules.takes_any_condition else [each.id for each in rules.conditions]
    tokens, sides = document.get("tokens"), dict[str, str]()
    for token in (each for each in tokens if isinstance(each, dict)) if isinstance(tokens, list) else ():
        if isinstance(side := token.get("side"), str):
            # Any word is a side, so a typo would silently make a new and hostile one.
            side = spelled_as(side, (PLAYERS, NEUTRAL, TokenSpec.model_fields["side"].default))
            token["side"] = sides.setdefault(unicodedata.normalize("NFC", side), side)
        if "sheet" in token:
            token["sheet"] = respelled_for(rules.sheet_model, token["sheet"])
        if isinstance(typed := token.get("conditions"), list):
            token["conditions"] = [spelled_as(id, conditions) if isinstance(id, str) else id for id in typed]
    return document


def respelled_for(model: type[BaseModel], data: Any) -> Any:
    """Valid data is left alone, as a rule set may read it in a way of its own."""
    try:
        model.model_validate(data)
    except ValidationError:
        return _respelled_value(model, data)
    return data


def _respelled_object(model: type[BaseModel], data: dict[str, Any]) -> dict[str, Any]:
    kinds, result = _types_by_key(model), dict[str, Any]()
    for typed, value in data.items():
        key = spelled_as(typed, kinds)
        if key != typed and (key in data or key in result):
            key = typed
        if key not in kinds:
            result[key] = value
        elif value not in (None, "") or not _is_left_blank(model, key, value):
            result[key] = _respelled_value(kinds[key], value)
    return result


def _respelled_value(kind: Any, value: Any) -> Any:
    origin = get_origin(kind)
    if origin in (tuple, list):
        item = plain_type(get_args(kind)[0])
        is_word = isinstance(value, str) and "," not in value
        is_flat_list = (origin is list or get_args(kind)[-1] is ...) and get_origin(item) is not tuple
        if is_flat_list and (is_word or (isinstance(value, dict) and value)):
            value = [value]
        is_geometry = get_origin(item) is tuple or item in (int, float)
        return (
            [_respelled_value(item, each) for each in value]
            if isinstance(value, list) and not is_geometry
            else value
        )
    if origin is dict and isinstance(value, dict):
        return {key: _respelled_value(plain_type(get_args(kind)[1]), each) for key, each in value.items()}
    if origin is Literal and isinstance(value, str):
        return spelled_as(value, [each for each in get_args(kind) if isinstance(each, str)])
    if kind is str and type(value) is int:
        return str(value)
    if origin is None and isinstance(value, dict) and isinstance(kind, type) and issubclass(kind, BaseModel):
        return _respelled_object(kind, value)
    return value


@cache
def _types_by_key(model: type[BaseModel]) -> dict[str, Any]:
    """`base` names a library entry, and is read before the fields are."""
    kinds = {field.alias or name: plain_type(field.annotation) for name, field in model.model_fields.items()}
    return {"base": Any} | kinds


def plain_type(kind: Any) -> Any:
    """The type without its constraints, and without `| None`."""
    parts = [each for each in get_args(kind) if each is not NoneType]
    is_optional = get_origin(kind) in (Union, UnionType) and len(parts) == 1
    return plain_type(parts[0]) if is_optional or get_origin(kind) is Annotated else kind


@cache
def _is_left_blank(model: type[BaseModel], key: str, value: str | None) -> bool:
    """Whether a null or an empty text means nothing for this key, so that its default should stand."""
    field = next((each for name, each in model.model_fields.items() if (each.alias or name) == key), None)
    if field is None or field.is_required() or field.default == value:
        return False
    try:
        TypeAdapter(field.rebuild_annotation()).validate_python(value)
    except ValidationError:
        return True
    return False
