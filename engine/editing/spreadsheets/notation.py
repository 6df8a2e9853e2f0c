"""How a value of a sheet is written in a cell. A field's type decides how its cell is read.

A list is `dirk, bolt rifle`, a mapping is `sneak: 2, climb: 1`, and a record is `claws (damage: 2d6)`.
Brackets keep a value together. What this cannot express is written as JSON.
"""

import difflib
import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from types import NoneType
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel, ValidationError

from engine.editing.library import with_all_fields
from engine.editing.spreadsheets.table import number_text
from engine.files.scenarios.spelling import plain_type
from engine.files.text import BadJson, parse_json
from engine.scenario.wording import quoted, spelled_as, unknown

Library = Mapping[str, Mapping[str, Any]]
"""Entries by section and name."""

NONE = "none"
_DEEPEST = 10
# With the words that Excel puts in place of TRUE and FALSE in other languages.
_YES = ("yes", "y", "x", "1", "true", "wahr", "vrai", "verdadero", "vero", "verdadeiro", "waar", "ja", "✓")
_NO = ("no", "n", "0", "false", "falsch", "faux", "falso", "onwaar", "nein", NONE)
_MINUS_SIGNS = dict.fromkeys(map(ord, "\u2212\u2013"), "-")


@cache
def fields_of(model: type[BaseModel]) -> dict[str, Any]:
    """The type of each field, by its key in a file."""
    return {field.alias or name: field.annotation for name, field in model.model_fields.items()}


@dataclass(frozen=True)
class Notation:
    library: Library
    own: Library
    """The user's entries. A sheet gets a copy of one, where it only names the game's."""

    def read(self, key: str, annotation: Any, text: str) -> Any:
        """The value as JSON data, which its model has yet to check. Raises ValueError."""
        kind = plain_type(annotation)
        origin, parts = get_origin(kind) or kind, get_args(kind)
        if origin is Literal and (word := spelled_as(text, [str(each) for each in parts])) in parts:
            return word
        if text.casefold() == NONE and NoneType in get_args(annotation):
            return None
        if origin in (tuple, list, dict) or _is_model(kind):
            return self._read_compound(key, kind, text)
        if kind is bool:
            if text.casefold() not in (*_YES, *_NO):
                raise ValueError(f"should be yes or no, not {quoted(text)}")
            return text.casefold() in _YES
        if kind is not str and (number := _number(text)) is not None:
            return number
        return text if kind is Any else spelled_as(text, self.library.get(key, ()))

    def write(self, key: str, annotation: Any, value: Any) -> str:
        """The inverse of `read`, for all but unusual values."""
        kind = plain_type(annotation)
        if value in (None, [], {}):
            return NONE
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, list):
            items = [self.write(key, _item_type(kind), each) for each in value]
            if isinstance(value[0], int | float):
                return "; ".join(items)
            return ", ".join(items if _is_named(_item_type(kind)) else map(_bracketed, items))
        if isinstance(value, dict):
            return self._write_record(key, kind, value) if _is_model(kind) else self._write_pairs({}, value)
        return value if isinstance(value, str) else number_text(value)

    def _read_compound(self, key: str, kind: Any, text: str) -> Any:
        origin = get_origin(kind) or kind
        if text.startswith(("[", "{")):
            try:
                return parse_json(text)
            except BadJson as error:
                raise ValueError(str(error)) from None
        if text.casefold() == NONE:
            return [] if origin in (tuple, list) else {}
        if origin in (tuple, list):
            return self._read_list(key, _item_type(kind), text)
        if origin is dict:
            names, values = get_args(kind) or (Any, Any)
            return {self.read("", names, name): self.read(name, values, each) for name, each in _pairs(text)}
        return self._read_record(key, kind, text)

    def _read_list(self, key: str, item: Any, text: str) -> list[Any]:
        if _is_model(item) and not _is_named(item) and not text.startswith("("):
            return [self.read(key, item, text)]
        items = _split(text, has_decimals=item is float)
        if stray := next((each for each in items if _is_named(item) and ":" in each.partition("(")[0]), None):
            raise ValueError(f'{quoted(stray)} should be in brackets after a name, as in "bite (damage: 6)"')
        return [self.read(key, item, _unbracketed(each)) for each in items]

    def _read_record(self, key: str, model: type[BaseModel], text: str) -> Any:
        if (number := _number(text)) is not None:
            with suppress(ValidationError):
                model.model_validate(number)
                return number
            if not _is_named(model):
                return {next(iter(fields_of(model))): number}
        name, bracket, rest = text.partition("(")
        if ":" in name or not _is_named(model):
            return self._read_details(model, text)
        if ":" not in rest:
            name, bracket, rest = text, "", ""
        name, details = name.strip(), self._read_details(model, _unbracketed(bracket + rest))
        section = _section_of(key, model)
        listed = [*self.own.get(section, ()), *self.library.get(section, ())]
        name = spelled_as(name, listed)
        if details and name not in listed and difflib.get_close_matches(name[:100].lower(), listed, 1, 0.88):
            advice = f"For a new one of that name, write (name: {name}, ...)"
            raise ValueError(f"{unknown('name', name, listed)}. {advice}")
        if section in self.library and not details and name not in self.own.get(section, ()):
            return name
        return self._entry(section, name) | details

    def _read_details(self, model: type[BaseModel], text: str) -> dict[str, Any]:
        fields, details = fields_of(model), {}
        for typed, value in _pairs(text):
            if (key := spelled_as(typed, fields)) not in fields:
                raise ValueError(unknown("key", typed, fields))
            try:
                details[key] = self.read(key, fields[key], value)
            except ValueError as error:
                raise ValueError(f"{key}: {error}") from None
        return details

    def _entry(self, section: str, name: str) -> dict[str, Any]:
        """What a name stands for: the user's entry, the game's, or else a blank one."""
        entry = self.own.get(section, {}).get(name) or self.library.get(section, {}).get(name, {})
        return {"name": name, **entry}

    def _write_record(self, key: str, model: type[BaseModel], record: dict[str, Any]) -> str:
        """Only what differs from the entry of that name is written."""
        section, name = _section_of(key, model), record["name"] if _is_named(model) else ""
        usual = with_all_fields(model, self._entry(section, name) if name else {})
        details = {field: value for field, value in record.items() if value != usual.get(field)}
        is_listed = any(name in each.get(section, ()) for each in (self.own, self.library))
        if not details and not is_listed and (section in self.library or not name):
            details = dict([each for each in record.items() if each[0] != "name"][:1])
        text = self._write_pairs(fields_of(model), details)
        return f"{name} ({text})" if name and text else name or text

    def _write_pairs(self, fields: Mapping[str, Any], pairs: dict[str, Any]) -> str:
        texts = {key: self.write(key, fields.get(key, Any), value) for key, value in pairs.items()}
        return ", ".join(f"{key}: {_bracketed(text)}" for key, text in texts.items())


def _is_model(kind: Any) -> bool:
    return get_origin(kind) is None and isinstance(kind, type) and issubclass(kind, BaseModel)


def _is_named(kind: Any) -> bool:
    return _is_model(kind) and "name" in kind.model_fields


def _item_type(kind: Any) -> Any:
    return plain_type(next(iter(get_args(kind)), Any))


def _section_of(key: str, model: type[BaseModel]) -> str:
    return str(getattr(model, "shelf", (key,))[-1])


def _number(text: str) -> float | None:
    """With a decimal point or comma. Raises ValueError where that might separate thousands."""
    plain = unicodedata.normalize("NFKC", text).translate(_MINUS_SIGNS)
    plain = re.sub(r"(?<=\d)[ '\u2019](?=\d{3}\b)|(?<=^[-+]) ", "", plain)
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", plain):
        whole, fraction = re.sub("[.,]", "", plain), float(plain.replace(",", "."))
        raise ValueError(f"{quoted(text)} could be {whole} or {number_text(fraction)}; write one of those")
    if not re.fullmatch(r"[-+]?(\d{1,15}|\d{0,15}[.,]\d{1,20})([eE][-+]\d\d?)?", plain):
        return None
    number = float(plain.replace(",", "."))
    return int(number) if number.is_integer() else number


def _split(text: str, has_decimals: bool) -> list[str]:
    """Split at the commas, semicolons and line breaks that are outside brackets."""
    comma = r"(?<!\d),|,(?!\d)" if has_decimals else ","
    items, start, depth = [], 0, 0
    for mark in re.finditer(rf"[();\n]|{comma}", text):
        depth += {"(": 1, ")": -1}.get(mark[0], 0)
        if not 0 <= depth <= _DEEPEST:
            break
        if not depth and mark[0] != ")":
            items.append(text[start : mark.start()])
            start = mark.end()
    if depth:
        raise ValueError("has too many brackets" if depth > _DEEPEST else "its brackets do not pair up")
    return [item for each in (*items, text[start:]) if (item := each.strip())]


def _pairs(text: str) -> list[tuple[str, str]]:
    """A number needs no colon before it, as in `sneak +2`."""
    pairs = {}
    for item in _split(text, has_decimals=True):
        match = re.fullmatch(r"([^:=]+)[:=](.+)", item, re.DOTALL) or re.fullmatch(r"(.+) (\W?\d\S*)", item)
        if not match:
            raise ValueError(f'should be a name and a value, such as "{item[:30]}: 2", not {quoted(item)}')
        if (name := match[1].strip()).casefold() in pairs:
            raise ValueError(f"has {quoted(name)} twice")
        pairs[name.casefold()] = name, _unbracketed(match[2].strip())
    return list(pairs.values())


def _bracketed(text: str) -> str:
    return f"({text})" if re.search(r"[,;:\n]|^\(", text) else text


def _unbracketed(text: str) -> str:
    """Take off a pair of brackets that holds all the rest."""
    if text.startswith("(") and text.endswith(")"):
        with suppress(ValueError):
            _split(text[1:-1], has_decimals=True)
            return text[1:-1].strip()
    return text
