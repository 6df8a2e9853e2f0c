"""Adding a crowd to a document: several numbered copies of one creature."""

from dataclasses import dataclass, replace
from typing import Any

from engine.editing.library import with_token_defaults
from engine.editing.parts import Part, add_entry, entries_of
from engine.fight.actions.ruleset import rule_set_of
from engine.fight.gm.add_tokens import id_from
from engine.fight.gm.edit_sheet import sheet_from
from engine.fight.mechanics.free_cells import place_on_free_cells
from engine.fight.state.situation import Situation
from engine.fight.state.token import Token
from engine.files.scenarios.raw_scenario import Document
from engine.scenario.wording import numbered, unused_name
from engine.space.units import Cell


@dataclass(frozen=True)
class Crowd:
    name: str
    fields: dict[str, Any]
    """The token fields that every copy gets."""
    count: int = 1
    shares_initiative: bool = False

    def token_entries(self, document: Document) -> list[dict[str, Any]]:
        """Return a token entry for each copy, with an unused name and id, and no cell yet."""
        tokens, entries = entries_of(document, "tokens"), []
        ids = {name for each in tokens for name in (each["id"], each.get("group"))}
        group: dict[str, Any] = {"group": unused_name(f"{id_from(self.name)}-group", ids, "-")}
        group |= {"shares_initiative": True} if self.shares_initiative else {}
        for name in numbered(self.name, self.count, {each.get("name") for each in tokens}):
            ids.add(id := unused_name(id_from(name), ids, "-"))
            entries.append({"id": id, "name": name, **(group if self.count > 1 else {}), **self.fields})
        return entries


def with_crowd(
    document: Document, situation: Situation, crowd: Crowd, cell: Cell, find_free_cell: bool = False
) -> tuple[Document, list[Part]]:
    """Add the copies on free cells around `cell`, and return the document and the new parts.

    A single copy goes on `cell` itself, even if that is occupied, unless `find_free_cell` is set. Raises
    Refusal if there is no room.
    """
    entries, cells, parts = crowd.token_entries(document), [cell], []
    if crowd.count > 1 or find_free_cell:
        sheet = sheet_from(situation, crowd.fields.get("sheet", {}))
        size = with_token_defaults(rule_set_of(situation), crowd.fields).get("size", 1)
        prototype = situation.rules.muster(Token("", crowd.name, "", cell, sheet, None, size))
        copies = [replace(prototype, id=each["id"]) for each in entries]
        cells = [each.cell for each in place_on_free_cells(situation, copies)]
    for entry, place in zip(entries, cells, strict=True):
        document, part = add_entry(document, "tokens", {**entry, "cell": place})
        parts.append(part)
    return document, parts
