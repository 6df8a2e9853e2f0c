"""The sets of cells that a story marks: where the party starts, must get to, or sets something off."""

from collections.abc import Iterable
from dataclasses import dataclass

from engine.editing.parts import entries_of, tidy, with_entries
from engine.files.design import Document
from engine.space.units import Cell

_FIELDS = {"goals": "cells", "reinforcements": "enters"}


@dataclass(frozen=True)
class Mark:
    label: str
    key: str = "start_cells"
    number: int = 0

    def cells(self, document: Document) -> list[Cell]:
        entries = entries_of(document, self.key)
        if self.key in _FIELDS:
            entries = entries[self.number].get(_FIELDS[self.key], []) if entries[self.number :] else []
        return [(column, row) for column, row in entries]

    def with_cells(self, document: Document, cells: Iterable[Cell]) -> Document:
        """A goal that is not there yet is added."""
        listed = tidy(list(dict.fromkeys(cells)))
        if self.key not in _FIELDS:
            return with_entries(document, self.key, listed)
        entries = entries_of(document, self.key)
        entry = entries[self.number] if entries[self.number :] else {"kind": "reach"}
        entries[self.number : self.number + 1] = [with_entries(entry, _FIELDS[self.key], listed)]
        return with_entries(document, self.key, entries)


def marks_of(document: Document) -> list[Mark]:
    goals, groups = (enumerate(entries_of(document, key)) for key in _FIELDS)
    return [
        Mark("Start cells"),
        *(Mark(f"Goal {n + 1}: reach", "goals", n) for n, goal in goals if goal.get("kind") == "reach"),
        *(Mark(f"Calls in {each['group']}", "reinforcements", n) for n, each in groups),
    ]
