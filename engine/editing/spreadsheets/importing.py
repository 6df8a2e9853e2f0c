"""Adding a spreadsheet's rows to the creatures of a library or the members of a party."""

from dataclasses import dataclass
from typing import Any

from engine.editing import parts
from engine.editing.crowds import Crowd
from engine.editing.library import CREATURE_FIELDS
from engine.editing.spreadsheets.creatures import CreatureFormat, Creatures, Spreadsheet, name_key
from engine.files.scenarios.raw_scenario import Document
from engine.scenario.problems import BadFile
from engine.scenario.wording import counted, listed, sentence, unused_name

_MOST_NAMES_SHOWN = 6


@dataclass(frozen=True)
class Import:
    added: Creatures
    updated: Creatures
    unchanged: int

    @property
    def changes(self) -> Creatures:
        return {**self.added, **self.updated}

    @property
    def clash(self) -> str:
        """Says which creatures would be updated."""
        names, rest = list(self.updated)[:_MOST_NAMES_SHOWN], len(self.updated) - _MOST_NAMES_SHOWN
        whom = listed([*names, *[counted(rest, "other")] * (rest > 0)])
        return f"{whom} {'is' if len(names) == 1 else 'are'} there already, with other values"

    def __str__(self) -> str:
        return f"{len(self.added)} added, {len(self.updated)} updated, {self.unchanged} unchanged"


def plan_import(
    format: CreatureFormat, spreadsheet: Spreadsheet, present: Creatures, keeps_both: bool = False
) -> Import:
    """A row updates the creature of its name, which keeps all that the row leaves blank. Raises BadFile.

    With `keeps_both`, such a row is added under a numbered name instead.
    """
    names = {name_key(name): name for name in present}
    taken = _Spellings([*names, *(name_key(row.name) for row in spreadsheet.rows)])
    added, updated = {}, {}
    for row in spreadsheet.rows:
        if (name := names.get(name_key(row.name))) is None:
            added[row.name] = row.fields
            continue
        merged = {part: present[name][part] | fields for part, fields in row.fields.items()}
        if format.values_of(merged) == format.values_of(present[name]):
            continue
        if keeps_both:
            taken.add(name_key(name := unused_name(row.name, taken)))
            added[name] = row.fields
        elif problems := list(format.check(row, merged)):
            raise BadFile(spreadsheet.path, problems)
        else:
            updated[name] = merged
    return Import(added, updated, len(spreadsheet.rows) - len(added) - len(updated))


class _Spellings(set[str]):
    """Holds the keys of names, and so each name in any case."""

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name_key(str(name)))


def members_of(party: Document) -> Creatures:
    """A party's members as creatures. Namesakes are numbered."""
    members: dict[str, dict[str, Any]] = {}
    taken = _Spellings()
    for entry in parts.entries_of(party, "tokens"):
        taken.add(name_key(name := unused_name(entry.get("name") or sentence(entry["id"]), taken)))
        token = {key: entry[key] for key in CREATURE_FIELDS if key in entry}
        members[name] = {"token": token, "sheet": entry.get("sheet", {})}
    return members


def with_members(party: Document, members: Creatures) -> Document:
    """The party with these members added or updated. One that is updated keeps its wounds and portrait."""
    entries = dict(zip(members_of(party), parts.entries_of(party, "tokens"), strict=True))
    for name, creature in members.items():
        if name not in entries:
            (entries[name],) = Crowd(name, {}).token_entries({"tokens": list(entries.values())})
        entries[name] = {**entries[name], **creature["token"], "sheet": creature["sheet"]}
    return parts.with_entries(party, "tokens", list(entries.values()))
