"""A party that is being edited. Each change is written to its file before it is shown."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from app.library.entries import Creature
from app.play.session import Session
from app.ui.undo_history import UndoHistory
from engine.editing import parts
from engine.editing.crowds import Crowd
from engine.editing.spreadsheets.creatures import Creatures
from engine.editing.spreadsheets.importing import with_members
from engine.fight.actions.ruleset import rule_set_of
from engine.fight.gm.combats import rested
from engine.fight.state.situation import Situation
from engine.files.disk import digest_of
from engine.files.parties.member_state import MEMBER_STATE, member_state_of
from engine.files.parties.party import Party, party_from, read_party
from engine.files.scenarios.raw_scenario import Document, RawScenario
from engine.files.scenarios.scenario_files import write_raw_scenario
from engine.scenario.problems import BadFile, bad_file


class PartyDraft(Session):
    def __init__(self, party: Party, path: Path) -> None:
        super().__init__()
        self.path = path
        self.history = UndoHistory(party)
        self._digest = digest_of(path)

    @property
    def party(self) -> Party:
        return self.history.present

    @property
    def base_situation(self) -> Situation:
        return self.party.situation

    @property
    def document(self) -> Document:
        return dict(self.party.raw.document)

    @property
    def members(self) -> list[dict[str, Any]]:
        return parts.entries_of(self.document, "tokens")

    def edit(self, document: Document, pictures: dict[str, bytes] | None = None) -> bool:
        """Returns whether the edit was made."""
        try:
            if document != self.document:
                self._save(document, pictures or {})
        except BadFile as error:
            return self._report(error)
        return True

    def import_members(self, members: Creatures) -> None:
        """Raises BadFile."""
        self._save(with_members(self.document, members), {})

    def step(self, undo_or_redo: Callable[[Callable[[Party], object]], bool]) -> None:
        try:
            if undo_or_redo(lambda party: self._write(party.raw)):
                self.changed.emit([])
        except BadFile as error:
            self._report(error)

    def add(self, creature: Creature) -> None:
        self.edit(*with_member(self.document, creature))

    def remove(self, number: int) -> None:
        self.edit(parts.remove_parts(self.document, [parts.Part("tokens", number)]))

    def rest(self) -> None:
        rules, members = rule_set_of(self.party.situation), []
        for entry, token in zip(self.members, self.party.situation.tokens, strict=True):
            member = {**entry, MEMBER_STATE: member_state_of(rules, rested(rules, token))}
            members.append({key: value for key, value in member.items() if value is not None})
        self.edit(parts.with_entries(self.document, "tokens", members))

    def save_as(self, path: Path) -> None:
        try:
            raw = write_raw_scenario(path, self.party.raw)
        except BadFile as error:
            self._report(error)
        else:
            self.path, self.history.present = path, replace(self.party, raw=raw, source=path)
            self._digest = digest_of(path)
            self.changed.emit([])

    def _save(self, document: Document, pictures: dict[str, bytes]) -> None:
        raw = RawScenario(document, {**self.party.raw.pictures, **pictures})
        party_from(raw, self.path)
        self._add_version(party_from(self._write(raw), self.path))

    def _add_version(self, party: Party) -> None:
        self.history.add(party)
        self.changed.emit([])

    def _write(self, raw: RawScenario) -> RawScenario:
        """Raises BadFile. If something else has changed the file, show that change and write nothing."""
        if (digest := digest_of(self.path)) not in (None, self._digest):
            self._add_version(read_party(self.path))
            self._digest = digest
            cause = "something else had changed it, and that is now shown. Make your change again"
            raise bad_file(self.path, cause)
        saved = write_raw_scenario(self.path, raw)
        self._digest = digest_of(self.path)
        return saved

    def _report(self, error: BadFile) -> bool:
        problem = error.problems[0]
        self.refuse(f"{problem.place or self.path.name}: {problem.cause}")
        return False


def with_member(document: Document, creature: Creature) -> tuple[Document, dict[str, bytes]]:
    """The document with one more member, and any portrait that the member brings."""
    (entry,) = Crowd(creature.name, creature.fields).token_entries(document)
    return parts.add_entry(document, "tokens", entry)[0], creature.pictures
