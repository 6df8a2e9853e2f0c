"""Values of the state as JSON, and the differences between them.

A list is a tuple. Anything else that JSON lacks is an object with one key: a class's name, or a sign.
"""

import base64
import sys
from collections.abc import Mapping
from dataclasses import MISSING, fields, is_dataclass, replace
from functools import cache
from typing import Any

from pydantic import BaseModel

from engine.fight.ruleset import RuleSet

_MAPPING, _BYTES, _CHANGED_FIELDS, _CHANGED_ITEMS = "{}", "64", "~", "~{}"
_PACKAGES = ("engine.space", "engine.scenario", "engine.fight", "engine.rules.common")


class Codec:
    """It builds only frozen dataclasses and models, of the engine and of one rule set's package."""

    def __init__(self, rules: type[RuleSet]) -> None:
        module = sys.modules[rules.__module__]
        self.classes = _classes_in((*_PACKAGES, module.__package__ or module.__name__))
        self._names = {kind: name for name, kind in self.classes.items()}

    def encode(self, value: Any) -> Any:
        if value is None or isinstance(value, bool | int | float | str):
            return value
        if isinstance(value, tuple | list):
            return [self.encode(item) for item in value]
        if isinstance(value, bytes):
            return {_BYTES: base64.b64encode(value).decode()}
        if isinstance(value, Mapping):
            return {_MAPPING: [[self.encode(key), self.encode(item)] for key, item in value.items()]}
        kind: Any = type(value)
        if kind not in self._names:
            raise TypeError(f"A {type(value).__qualname__} cannot be saved")
        return {self._names[kind]: {key: self.encode(getattr(value, key)) for key in _keys(kind)}}

    def decode(self, data: Any) -> Any:
        """A field that the data lacks takes its default."""
        if isinstance(data, list):
            return tuple(map(self.decode, data))
        if not isinstance(data, dict):
            return data
        ((name, content),) = data.items()
        if name == _BYTES:
            return base64.b64decode(content)
        if name == _MAPPING:
            return dict(map(self.decode, content))
        kind, values = self.classes[name], {key: self.decode(item) for key, item in content.items()}
        return kind.model_construct(**values) if issubclass(kind, BaseModel) else kind(**values)

    def difference(self, old: Any, new: Any) -> Any:
        """What `patched` needs to make the new value from the old."""
        if type(old) is type(new) and is_dataclass(new):
            pairs = ((key, getattr(old, key), getattr(new, key)) for key in _keys(type(new)))  # type: ignore[arg-type]
            return {
                _CHANGED_FIELDS: {key: self.difference(a, b) for key, a, b in pairs if a is not b and a != b}
            }
        if isinstance(old, Mapping) and isinstance(new, Mapping):
            kept = [key for key in old if key in new]
            if kept and kept == list(new)[: len(kept)]:
                changed = [
                    [self.encode(key), self.difference(old.get(key), item)]
                    for key, item in new.items()
                    if old.get(key, MISSING) is not item and old.get(key, MISSING) != item
                ]
                return {_CHANGED_ITEMS: [changed, [self.encode(key) for key in old if key not in new]]}
        return self.encode(new)

    def patched(self, old: Any, difference: Any) -> Any:
        if isinstance(difference, dict) and _CHANGED_FIELDS in difference:
            changes = difference[_CHANGED_FIELDS].items()
            return replace(old, **{key: self.patched(getattr(old, key), each) for key, each in changes})
        if isinstance(difference, dict) and _CHANGED_ITEMS in difference:
            changed, gone = difference[_CHANGED_ITEMS]
            new = dict(old)
            for key in self.decode(gone):
                del new[key]
            for key, each in ((self.decode(key), each) for key, each in changed):
                new[key] = self.patched(old.get(key), each)
            return new
        return self.decode(difference)


@cache
def _keys(kind: Any) -> tuple[str, ...]:
    return (
        tuple(kind.model_fields) if issubclass(kind, BaseModel) else tuple(each.name for each in fields(kind))
    )


def _classes_in(packages: tuple[str, ...]) -> dict[str, type]:
    """By name alone, so that one may move between modules. Of namesakes, the later package's has the name."""
    classes: dict[str, type] = {}
    for package in packages:
        for name in sorted(each for each in sys.modules if f"{each}.".startswith(f"{package}.")):
            for kind in list(vars(sys.modules[name]).values()):
                if isinstance(kind, type) and kind.__module__ == name and _is_frozen_data(kind):
                    if (earlier := classes.get(kind.__name__)) and earlier is not kind:
                        classes[f"{earlier.__module__}.{earlier.__name__}"] = earlier
                    classes[kind.__name__] = kind
    return classes


def _is_frozen_data(kind: type) -> bool:
    if issubclass(kind, BaseModel):
        return bool(kind.model_config.get("frozen"))
    return is_dataclass(kind) and bool(kind.__dataclass_params__.frozen)  # type: ignore[attr-defined]
