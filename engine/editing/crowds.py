"""Putting numbered copies of a creature into a document."""

from dataclasses import dataclass, replace
from typing import Any

from engine.editing.parts import Part, added, entries_of
from engine.fight.gm.newcomers import id_from
from engine.fight.gm.sheets import sheet_from
from engine.fight.room import gathered
from engine.fight.situation import Situation
from engine.fight.state import Token
from engine.files.design import Document
from engine.scenario.wording import numbered, unused_name
from engine.space.units import Cell


@dataclass(frozen=True)
class Crowd:
    name: str
    fields: dict[str, Any]
    """Those of each token."""
    count: int = 1
    shares_initiative: bool = False

    def entries(self, document: Document) -> list[dict[str, Any]]:
        """With names and ids that are not in the document yet, but with no cells."""
        tokens, entries = entries_of(document, "tokens"), []
        ids = {name for each in tokens for name in (each["id"], each.get("group"))}
        together: dict[str, Any] = {"group": unused_name(f"{id_from(self.name)}-group", ids, "-")}
        together |= {"shares_initiative": True} if self.shares_initiative else {}
        for name in numbered(self.name, self.count, {each.get("name") for each in tokens}):
            ids.add(id := unused_name(id_from(name), ids, "-"))
            entries.append({"id": id, "name": name, **(together if self.count > 1 else {}), **self.fields})
        return entries


def with_crowd(
    document: Document, situation: Situation, crowd: Crowd, cell: Cell, makes_room: bool = False
) -> tuple[Document, list[Part]]:
    """Unless it `makes_room`, one alone goes on the cell whatever is there. Raises Refusal."""
    entries, cells, parts = crowd.entries(document), [cell], []
    if crowd.count > 1 or makes_room:
        sheet, size = sheet_from(situation, crowd.fields.get("sheet", {})), crowd.fields.get("size", 1)
        model = situation.rules.muster(Token("", crowd.name, "", cell, sheet, None, size))
        cells = [
            each.cell for each in gathered(situation, [replace(model, id=each["id"]) for each in entries])
        ]
    for entry, place in zip(entries, cells, strict=True):
        document, part = added(document, "tokens", {**entry, "cell": place})
        parts.append(part)
    return document, parts
