"""Saved values as plain trees, which need none of the program's classes.

A tree is made of None, numbers, text, bytes, tuples, dicts and nodes. It is never changed in place.
"""

import base64
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

MAPPING, BYTES, CHANGED_FIELDS, CHANGED_ITEMS = "{}", "64", "~", "~{}"
"""The signs for what JSON lacks. Each is the one key of an object, as a class's tag is."""
LEAVES = frozenset({type(None), bool, int, float, str})
"""Most values are of these types. Testing for them before a call makes going through a tree much quicker."""


@dataclass(eq=False, slots=True)
class Node:
    """A saved object."""

    tag: str
    fields: Mapping[str, Any]


_BRANCHES = (Node, tuple, dict)


def parse(data: Any) -> Any:
    """The tree of a value's JSON."""
    if isinstance(data, list):
        return tuple([item if type(item) in LEAVES else parse(item) for item in data])
    if not isinstance(data, dict):
        return data
    ((tag, content),) = data.items()
    if tag == BYTES:
        return base64.b64decode(content)
    if tag == MAPPING:
        return dict(map(parse, content))
    return Node(tag, {key: item if type(item) in LEAVES else parse(item) for key, item in content.items()})


def apply_difference(old: Any, difference: Any) -> Any:
    """The new tree. It shares with the old one whatever has not changed."""
    if isinstance(difference, dict) and CHANGED_FIELDS in difference:
        changes = difference[CHANGED_FIELDS]
        changed = {key: apply_difference(old.fields.get(key), changes[key]) for key in changes}
        return Node(old.tag, {**old.fields, **changed})
    if isinstance(difference, dict) and CHANGED_ITEMS in difference:
        changes, removed = difference[CHANGED_ITEMS]
        new = dict(old)
        for key in parse(removed):
            del new[key]
        for key, change in ((parse(key), change) for key, change in changes):
            new[key] = apply_difference(old.get(key), change)
        return new
    return parse(difference)


class Rewriter:
    """Replaces each node of a tree, innermost first. What trees share is rewritten once, and shared."""

    def __init__(self, rewrite: Callable[[Node], Any]) -> None:
        self._rewrite = rewrite
        # The tree is kept beside its result, so that no other can take its id.
        self._done: dict[int, tuple[Any, Any]] = {}

    def __call__(self, tree: Any) -> Any:
        if not isinstance(tree, _BRANCHES):
            return tree
        if id(tree) not in self._done:
            self._done[id(tree)] = tree, self._rewritten(tree)
        return self._done[id(tree)][1]

    def _rewritten(self, tree: Node | tuple[Any, ...] | dict[Any, Any]) -> Any:
        if isinstance(tree, Node):
            fields = {key: item if type(item) in LEAVES else self(item) for key, item in tree.fields.items()}
            return self._rewrite(Node(tree.tag, fields))
        if isinstance(tree, dict):
            return {self(key): self(item) for key, item in tree.items()}
        return tuple([item if type(item) in LEAVES else self(item) for item in tree])
