"""Values of the state as JSON, and the differences between them.

A list is a tuple. Anything else that JSON lacks is an object with one key: a class's name, or a sign.
"""

import base64
from collections.abc import Iterable, Mapping
from dataclasses import is_dataclass, replace
from typing import Any

import numpy as np
from pydantic import BaseModel

from engine.fight.ruleset import RuleSet
from engine.files.saved_classes import SavedClasses, Unknown, fields_of

_MAPPING, _BYTES, _CHANGED_FIELDS, _CHANGED_ITEMS = "{}", "64", "~", "~{}"
_SAME = object()


class Codec:
    def __init__(self, rules: type[RuleSet]) -> None:
        self.classes = SavedClasses(rules)

    def encode(self, value: Any) -> Any:
        if value is None or isinstance(value, bool | int | float | str):
            return value
        if isinstance(value, tuple | list):
            return [self.encode(item) for item in value]
        if isinstance(value, bytes):
            return {_BYTES: base64.b64encode(value).decode()}
        if isinstance(value, Mapping):
            return {_MAPPING: [[self.encode(key), self.encode(item)] for key, item in value.items()]}
        if isinstance(value, np.generic):
            return self.encode(value.item())
        kind: Any = type(value)
        return {
            self.classes.name_of(kind): {key: self.encode(getattr(value, key)) for key in fields_of(kind)}
        }

    def decode(self, data: Any) -> Any:
        """A field that the data lacks takes its default. Raises Unknown."""
        if isinstance(data, list):
            return tuple(map(self.decode, data))
        if not isinstance(data, dict):
            return data
        ((name, content),) = data.items()
        if name == _BYTES:
            return base64.b64decode(content)
        if name == _MAPPING:
            return dict(map(self.decode, content))
        kind = self.classes.named(name)
        _check_fields(kind, content)
        values = {key: self.decode(item) for key, item in content.items()}
        return kind.model_construct(**values) if issubclass(kind, BaseModel) else kind(**values)

    def difference(self, old: Any, new: Any) -> Any:
        """What `patched` needs to make the new value from the old."""
        change = self._change(old, new)
        return {_CHANGED_FIELDS: {}} if change is _SAME else change

    def _change(self, old: Any, new: Any) -> Any:
        """Equality would not do: it ignores the order of a mapping, which may be the order of turns."""
        if old is new:
            return _SAME
        kind: Any = type(new)
        if type(old) is kind and is_dataclass(kind):
            changes = ((key, self._change(getattr(old, key), getattr(new, key))) for key in fields_of(kind))
            fields = {key: change for key, change in changes if change is not _SAME}
            return {_CHANGED_FIELDS: fields} if fields else _SAME
        if isinstance(old, Mapping) and isinstance(new, Mapping):
            kept = [key for key in old if key in new]
            if kept and kept == list(new)[: len(kept)]:
                changed = [
                    [self.encode(key), change]
                    for key, item in new.items()
                    if (change := self._change(old.get(key, _SAME), item)) is not _SAME
                ]
                gone = [self.encode(key) for key in old if key not in new]
                return {_CHANGED_ITEMS: [changed, gone]} if changed or gone else _SAME
        return _SAME if old == new and repr(old) == repr(new) else self.encode(new)

    def patched(self, old: Any, difference: Any) -> Any:
        if isinstance(difference, dict) and _CHANGED_FIELDS in difference:
            changes = difference[_CHANGED_FIELDS]
            _check_fields(type(old), changes)
            return replace(old, **{key: self.patched(getattr(old, key), changes[key]) for key in changes})
        if isinstance(difference, dict) and _CHANGED_ITEMS in difference:
            changed, gone = difference[_CHANGED_ITEMS]
            new = dict(old)
            for key in self.decode(gone):
                del new[key]
            for key, each in ((self.decode(key), each) for key, each in changed):
                new[key] = self.patched(old.get(key), each)
            return new
        return self.decode(difference)


def _check_fields(kind: Any, keys: Iterable[str]) -> None:
    for key in keys:
        if key not in fields_of(kind):
            raise Unknown(f"{kind.__name__}.{key}")
