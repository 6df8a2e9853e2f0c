"""Undo and redo for the designer's own library, for as long as Enfilade runs."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from app.ui.undo_history import UndoHistory
from engine.editing.library import UserLibrary


class Change(NamedTuple):
    """The arguments of `UserLibrary.save_entries`."""

    section: str
    entries: Mapping[str, dict[str, Any] | None]


class Edit(NamedTuple):
    """An edit changes only its own entries, so undoing it keeps what another window has done to the rest."""

    change: Change
    inverse: Change


@cache
def history_of(library_file: Path) -> UndoHistory[Edit]:
    nothing = Change("", {})
    return UndoHistory(Edit(nothing, nothing))


def save_change(library: UserLibrary, change: Change) -> None:
    """Raises BadFile, as `undo_change` and `redo_change` do."""
    before = library.read()[change.section]
    inverse = Change(change.section, {name: before.get(name) for name in change.entries})
    library.save_entries(*change)
    history_of(library.path).add(Edit(change, inverse))


def undo_change(library: UserLibrary) -> Change:
    history = history_of(library.path)
    inverse = history.present.inverse
    history.undo(lambda _: library.save_entries(*inverse))
    return inverse


def redo_change(library: UserLibrary) -> Change:
    history = history_of(library.path)
    history.redo(lambda edit: library.save_entries(*edit.change))
    return history.present.change
