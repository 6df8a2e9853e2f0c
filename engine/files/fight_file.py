"""Keeping a fight in a .fight file, step by step, and taking it up again.

Steps are only ever added. Each holds its difference from its parent, so they form a tree, and a bookmark
says which branch is the fight's history and where on it the fight stands.
"""

import json
import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from engine.fight.fight import Fight
from engine.fight.history import NotSaved, Record
from engine.fight.situation import Stage
from engine.files.codec import Codec
from engine.files.database import SCHEMA, Damaged, Database, ReadOnly, cause_of
from engine.files.loading import stage_of
from engine.scenario.problems import BadFile, Problem

_LARGEST_BODY = 400 * 2**20
_UNREADABLE = (
    sqlite3.DatabaseError,
    zlib.error,
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    RecursionError,
)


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
    def listing(self) -> Listing | None:
        with suppress(sqlite3.Error):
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
            raise BadFile(path, [Problem("", cause)])

    @classmethod
    def create(cls, path: Path, fight: Fight) -> "FightFile":
        """With all of the fight's history. It never replaces a file, and appears whole or not at all."""
        cls.check_place(path)
        draft = path.with_name(f".{path.name[:100]}.{os.getpid()}.part")
        with _explained(path, "cannot be written: "):
            try:
                draft.write_bytes(b"")
                with closing(Database(draft, to_write=True)) as database:
                    ids = cls(database, fight, [])._write_all()
                draft.replace(path)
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
            except sqlite3.DatabaseError:
                read_fight(path)
                raise
        try:
            fight, ids = _read(database, salvages=False)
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
        return file

    def append(self, number: int, record: Record, previous: Record) -> None:
        with self._saving() as connection:
            id = self._insert(connection, self._ids[number - 1], record, previous)
            _move_bookmark(connection, id, id, record)
        self._ids[number:] = [id]

    def move_to(self, number: int) -> None:
        with self._saving() as connection:
            _move_bookmark(connection, self._ids[number], self._ids[-1], self.fight.records[number])

    def keep_thumbnail(self, picture: bytes) -> None:
        with suppress(NotSaved), self._saving() as connection:
            connection.execute("INSERT OR REPLACE INTO pictures VALUES ('thumbnail', ?)", (picture,))

    def close(self) -> None:
        if self.fight.journal is self:
            self.fight.journal = None
        self._database.close()

    @contextmanager
    def _saving(self) -> Iterator[sqlite3.Connection]:
        try:
            # SQLite would go on writing to a file that has been deleted.
            self.path.stat()
            with self._database.transaction() as connection:
                yield connection
        except (sqlite3.Error, OSError) as error:
            raise NotSaved(
                f"That was not done, as {self.path.name} cannot be saved: {cause_of(error)}"
            ) from None

    def _write_all(self) -> list[int]:
        fight, ids = self.fight, list[int]()
        scenario = fight.stage.scenario
        document = scenario.model_dump(mode="json") | {
            "settings": fight.stage.rules.settings.model_dump(mode="json")
        }
        with self._database.transaction() as connection:
            for statement in SCHEMA:
                connection.execute(statement)
            connection.execute("INSERT INTO scenario VALUES (?)", (_packed(document),))
            connection.execute(
                "INSERT INTO bookmark VALUES (0, 0, ?, ?, 0)", (scenario.name, fight.stage.rules.name)
            )
            for previous, record in zip((None, *fight.records), fight.records, strict=False):
                ids.append(self._insert(connection, ids[-1] if ids else None, record, previous))
            _move_bookmark(connection, ids[fight.present], ids[-1], fight.record)
        return ids

    def _insert(
        self, connection: sqlite3.Connection, parent: int | None, record: Record, previous: Record | None
    ) -> int:
        body = {
            "state": self._codec.difference(previous and previous.state, record.state),
            "record": self._codec.encode(replace(record, state=None)),  # type: ignore[arg-type]
        }
        added = connection.execute("INSERT INTO steps (parent, body) VALUES (?, ?)", (parent, _packed(body)))
        assert added.lastrowid
        return added.lastrowid


def read_fight(path: Path, salvages: bool = False) -> Fight:
    """Without keeping the file open. With `salvages`, as much of a damaged one as can be read."""
    with _explained(path), closing(_to_read(path)) as database:
        return _read(database, salvages)[0]


def listing_of(path: Path) -> Listing:
    with _explained(path), closing(_to_read(path)) as database:
        return _listing(database)


def _listing(database: Database) -> Listing:
    query = database.connection.execute
    name, rules, round = query("SELECT name, rules, round FROM bookmark").fetchone() or ("", "", 0)
    (picture,) = query("SELECT CAST(body AS BLOB) FROM pictures WHERE name = 'thumbnail'").fetchone() or (
        b"",
    )
    return Listing(database.path, str(name), str(rules), round, picture)


def _to_read(path: Path) -> Database:
    if not path.is_file():
        raise BadFile(
            path, [Problem("", "this is a folder, not a file" if path.is_dir() else "no such file")]
        )
    database = Database(path, to_write=False)
    try:
        database.check_version()
    except BaseException:
        database.close()
        raise
    return database


def _read(database: Database, salvages: bool) -> tuple[Fight, list[int]]:
    connection, path = database.connection, database.path
    try:
        stage = stage_of(_unpacked(connection.execute("SELECT body FROM scenario").fetchone()[0]), path)
    except _UNREADABLE:
        raise Damaged(path) from None
    steps: dict[int, tuple[int | None, bytes]] = {}
    present = last = None
    with suppress(*_UNREADABLE):
        present, last = connection.execute("SELECT present, last FROM bookmark").fetchone()
    with suppress(*_UNREADABLE):
        for id, parent, body in connection.execute("SELECT id, parent, body FROM steps ORDER BY id"):
            steps[id] = (parent, body)
    ids = _line_to(steps, last if last in steps else max(steps, default=None))
    records = _records(stage, [steps[id][1] for id in ids])
    is_whole = len(records) == len(ids) > 1 and last == ids[-1] and present in ids[1:]
    if not is_whole and (len(records) < 2 or not salvages):
        raise Damaged(path, len(records) - 1)
    place = ids.index(present) if present in ids[1 : len(records)] else len(records) - 1
    return Fight.resumed(stage, records, place), ids


def _line_to(steps: dict[int, tuple[int | None, bytes]], id: int | None) -> list[int]:
    ids: list[int] = []
    while id is not None and id in steps and not (ids and id >= ids[-1]):
        ids.append(id)
        id = steps[id][0]
    return ids[::-1]


def _records(stage: Stage, bodies: list[bytes]) -> list[Record]:
    """Up to the first that is damaged, which zlib's checksum shows."""
    codec, records = Codec(type(stage.rules)), list[Record]()
    with suppress(*_UNREADABLE):
        for body in map(_unpacked, bodies):
            state = codec.patched(records[-1].state if records else None, body["state"])
            record = replace(codec.decode(body["record"]), state=state)
            if not 0 <= record.base < max(len(records), 1):
                break
            records.append(record)
    return records


def _move_bookmark(connection: sqlite3.Connection, present: int, last: int, record: Record) -> None:
    round = record.state.combat.round if record.state.combat else 0
    connection.execute("UPDATE bookmark SET present = ?, last = ?, round = ?", (present, last, round))


def _packed(data: Any) -> bytes:
    return zlib.compress(json.dumps(data, separators=(",", ":")).encode())


def _unpacked(body: bytes) -> Any:
    reader = zlib.decompressobj()
    text = reader.decompress(body, _LARGEST_BODY)
    if not reader.eof:
        raise zlib.error
    return json.loads(text)


@contextmanager
def _explained(path: Path, lead: str = "") -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        raise BadFile(path, [Problem("", lead + cause_of(error))]) from None
