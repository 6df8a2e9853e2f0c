"""The versions of the saved format, and how a saved object gets from each to the next."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from engine.files.saves import version_1
from engine.files.saves.trees import Node


@dataclass(frozen=True)
class Upgrade:
    tags: Mapping[str, str] = field(default_factory=dict)
    """The new tag for each old one that changes."""
    fields: Mapping[str, Mapping[str, str | None]] = field(default_factory=dict)
    """By new tag: the new name of each field that is renamed, or None for one that is dropped."""
    derived: Mapping[str, Mapping[str, Callable[[Mapping[str, Any]], Any]]] = field(default_factory=dict)
    """By new tag and name: the function that builds a new or changed field from all of the old ones."""

    def apply(self, node: Node) -> Node:
        tag = self.tags.get(node.tag, node.tag)
        if tag not in self.fields and tag not in self.derived:
            return Node(tag, node.fields)
        names = self.fields.get(tag, {})
        renamed = ((names.get(old, old), tree) for old, tree in node.fields.items())
        fields = {key: tree for key, tree in renamed if key}
        fields |= {key: build(node.fields) for key, build in self.derived.get(tag, {}).items()}
        return Node(tag, fields)


UPGRADES = (Upgrade(version_1.TAGS, version_1.FIELDS, version_1.DERIVED),)
"""The first goes from version 1 to version 2."""
VERSION = len(UPGRADES) + 1
