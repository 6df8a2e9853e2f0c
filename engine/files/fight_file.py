"""Keeping a fight in a .fight file, step by step, and taking it up again.

Steps are only ever added. Each holds its difference from its parent, so they form a tree, and a bookmark
says which branch is the fight's history and where on it the fight stands. Now and then one holds the whole
state, so that damage early in the file does not cost all that came after.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from engine.fight.fight import Fight
from engine.fight.history import NotSaved, Record
from engine.files.codec import Codec
from engine.files.database import FAILURES, SCHEMA, Damaged, Database, ReadOnly, cause_of
from engine.files.disk import draft_beside
from engine.files.fight_rows import checksum, fight_in, packed, packed_picture
from engine.scenario.problems import bad_file

_STEPS_A_SNAPSHOT = 50


@dataclass(frozen=True)
class Listing:
    path: Path
    name: str
    rules: str
    round: int
    thumbnail: bytes


class FightFile:
    """The journal of one fight. While it is open, no other can write to the file."""

    def __init__(self, database: Database, fight: Fight, ids: list[int]) -> None:
        self._database, self.fight, self._ids = database, fight, ids
        self._codec = Codec(type(fight.stage.rules))
        self.notice = ""
        """What was dropped on opening it, if anything."""

    @property
    def path(self) -> Path:
        return self._database.path

    @property
    def is_in_place(self) -> bool:
        """Whether it is still where it was opened."""
        return self._database.is_in_place

    @property
    def listing(self) -> Listing | None:
        with suppress(*FAILURES):
            return _listing(self._database)
        return None

    @staticmethod
    def check_place(path: Path) -> None:
        """Raises BadFile if a new fight could not be saved there."""
        with _explained(path, "cannot be written: "):
            faults = {
                "exists already, and a fight is never written over": path.exists(),
                "cannot be written: its folder does not exist": not path.parent.is_dir(),
                "cannot be written: its folder is read-only": not os.access(path.parent, os.W_OK),
            }
        for cause in filter(faults.get, faults):
            raise bad_file(path, cause)

    @classmethod
    def create(cls, path: Path, fight: Fight) -> "FightFile":
        """With all of the fight's history. It never replaces a file, and appears whole or not at all."""
        cls.check_place(path)
        draft = draft_beside(path)
        with _explained(path, "cannot be written: "):
            try:
                draft.write_bytes(b"")
                with closing(Database(draft, to_write=True)) as database:
                    ids = cls(database, fight, [])._write_all()
                _put_in_place(draft, path)
            finally:
                with suppress(OSError):
                    draft.unlink(missing_ok=True)
            fight.journal = file = cls(Database(path, to_write=True), fight, ids)
        return file

    @classmethod
    def open(cls, path: Path) -> "FightFile":
        """Raises BadFile, and then has changed nothing."""
        with _explained(path), closing(_to_read(path)) as reader:
            if not reader.can_be_written:
                raise ReadOnly(path)
        with _explained(path):
            try:
                database = Database(path, to_write=True)
            except FAILURES:
                read_fight(path)
                raise
            try:
                fight, ids = fight_in(database, salvages=False)
                _check_writing(database, fight)
            except BaseException:
                database.close()
                raise
        file = cls(database, fight, ids)
        if fight.drop_what_no_longer_replays():
            del ids[len(fight.records) :]
            file.notice = (
                "The action that was under way no longer plays out as it did, and has been taken back"
            )
        fight.journal = file
        with suppress(NotSaved):
            fight.begin()
        return file

    def append(self, number: int, record: Record, previous: Record) -> None:
        with self._saving() as connection:
            id = self._insert(connection, self._ids[number - 1], number, record, previous)
            _move_bookmark(connection, id, id, record)
        self._ids[number:] = [id]

    def move_to(self, number: int) -> None:
        with self._saving() as connection:
            _move_bookmark(connection, self._ids[number], self._ids[-1], self.fight.records[number])

    def keep_thumbnail(self, picture: bytes) -> None:
        with suppress(NotSaved), self._saving() as connection:
            connection.execute("INSERT OR REPLACE INTO thumbnail (rowid, body) VALUES (1, ?)", (picture,))

    def close(self) -> None:
        if self.fight.journal is self:
            self.fight.journal = None
        self._database.close()

    @contextmanager
    def _saving(self) -> Iterator[sqlite3.Connection]:
        lead = f"That was not done, as {self.path.name}"
        try:
            if not self.is_in_place:
                raise NotSaved(f"{lead} has been deleted, moved or replaced")
            with self._database.transaction() as connection:
                yield connection
        except FAILURES as error:
            raise NotSaved(f"{lead} cannot be saved: {cause_of(error)}") from None

    def _write_all(self) -> list[int]:
        fight, ids = self.fight, list[int]()
        scenario = fight.stage.scenario
        document = scenario.model_dump(mode="json") | {
            "settings": fight.stage.rules.settings.model_dump(mode="json")
        }
        pictures = fight.stage.pictures
        with self._database.transaction() as connection:
            for statement in SCHEMA:
                connection.execute(statement)
            connection.execute(
                "INSERT INTO scenario VALUES (?)", (packed({"scenario": document, "pictures": [*pictures]}),)
            )
            connection.execute(
                "INSERT INTO bookmark VALUES (0, 0, ?, ?, 0, 0)", (scenario.name, fight.stage.rules.name)
            )
            for name, picture in pictures.items():
                connection.execute("INSERT INTO pictures VALUES (?, ?)", (name, packed_picture(picture)))
            for number, record in enumerate(fight.records):
                parent = ids[-1] if ids else None
                ids.append(self._insert(connection, parent, number, record, fight.records[number - 1]))
            _move_bookmark(connection, ids[fight.present], ids[-1], fight.record)
        return ids

    def _insert(
        self,
        connection: sqlite3.Connection,
        parent: int | None,
        number: int,
        record: Record,
        previous: Record,
    ) -> int:
        (id,) = connection.execute("SELECT coalesce(max(id), 0) + 1 FROM steps").fetchone()
        is_snapshot = number % _STEPS_A_SNAPSHOT == 0 and not record.question
        body = {
            "id": id,
            "parent": parent,
            "number": number,
            "snapshot": is_snapshot,
            "state": self._codec.difference(None if is_snapshot else previous.state, record.state),
            "record": self._codec.encode(replace(record, state=None)),  # type: ignore[arg-type]
        }
        connection.execute("INSERT INTO steps VALUES (?, ?, ?)", (id, parent, packed(body)))
        return int(id)


def read_fight(path: Path, salvages: bool = False) -> Fight:
    """Without keeping the file open. With `salvages`, as much of a damaged one as can be read."""
    with _explained(path), closing(_to_read(path)) as database:
        return fight_in(database, salvages)[0]


def listing_of(path: Path) -> Listing:
    with _explained(path), closing(_to_read(path)) as database:
        return _listing(database)


def _listing(database: Database) -> Listing:
    query = database.connection.execute
    name, rules, round = query("SELECT name, rules, round FROM bookmark").fetchone() or ("", "", 0)
    (picture,) = query("SELECT CAST(body AS BLOB) FROM thumbnail").fetchone() or (b"",)
    return Listing(database.path, str(name), str(rules), round, picture or b"")


def _to_read(path: Path) -> Database:
    if not path.is_file():
        raise bad_file(path, "this is a folder, not a file" if path.is_dir() else "no such file")
    database = Database(path, to_write=False)
    try:
        database.check_version()
    except BaseException:
        database.close()
        raise
    return database


def _check_writing(database: Database, fight: Fight) -> None:
    """A damaged header can make SQLite take a file for read-only."""
    try:
        database.connection.executescript("BEGIN; DELETE FROM bookmark WHERE 0; ROLLBACK")
    except sqlite3.Error:
        raise Damaged(database.path, len(fight.records) - 1) from None


def _put_in_place(draft: Path, path: Path) -> None:
    # SQLite would play a deleted namesake's journal back into the new file.
    if not path.exists():
        path.with_name(f"{path.name}-journal").unlink(missing_ok=True)
    try:
        # Unlike renaming, this fails if another program has just taken the name.
        path.hardlink_to(draft)
    except FileExistsError:
        raise
    except OSError:
        draft.rename(path)
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _move_bookmark(connection: sqlite3.Connection, present: int, last: int, record: Record) -> None:
    round = record.state.combat.round if record.state.combat else 0
    connection.execute(
        "UPDATE bookmark SET present = ?, last = ?, round = ?, checksum = ?",
        (present, last, round, checksum(present, last)),
    )


@contextmanager
def _explained(path: Path, lead: str = "") -> Iterator[None]:
    try:
        yield
    except FAILURES as error:
        raise bad_file(path, lead + cause_of(error)) from None
