"""The SQLite side of a .fight file: its tables, its lock, and what its errors mean."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.scenario.problems import BadFile, Problem

VERSION = 1
_APPLICATION = int.from_bytes(b"Enfi")
_MAGIC = b"SQLite format 3\0"
_PATIENCE = 0.3

SCHEMA = (
    f"PRAGMA application_id = {_APPLICATION}",
    f"PRAGMA user_version = {VERSION}",
    "CREATE TABLE scenario (body BLOB NOT NULL)",
    "CREATE TABLE bookmark (present INTEGER NOT NULL, last INTEGER NOT NULL, name TEXT NOT NULL, "
    "rules TEXT NOT NULL, round INTEGER NOT NULL)",
    "CREATE TABLE steps (id INTEGER PRIMARY KEY, parent INTEGER, body BLOB NOT NULL)",
    "CREATE TABLE pictures (name TEXT PRIMARY KEY, body BLOB NOT NULL)",
)

_CAUSES = {
    sqlite3.SQLITE_BUSY: "it is already open in another window or script",
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_READONLY: "it or its folder is read-only, or it has been moved",
    sqlite3.SQLITE_CANTOPEN: "it or its folder is read-only, or is gone",
    sqlite3.SQLITE_IOERR: "the disk is full, or cannot be read or written",
    sqlite3.SQLITE_NOTADB: "this is not a fight file, or its beginning is damaged",
}

_held: set[Path] = set()


class Damaged(BadFile):
    """Part of a fight file cannot be read."""

    def __init__(self, path: Path, intact: int = 0) -> None:
        rest = f". Its first {intact:,} steps can be recovered" if intact > 1 else ""
        super().__init__(path, [Problem("", f"the file is damaged, and has been left as it is{rest}")])
        self.intact = intact


class ReadOnly(BadFile):
    def __init__(self, path: Path) -> None:
        super().__init__(path, [Problem("", "it or its folder is read-only, so no step could be saved")])


def cause_of(error: sqlite3.Error | OSError) -> str:
    if isinstance(error, OSError):
        return (error.strerror or str(error)).lower()
    return _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, f"the file is damaged ({error})")


def is_fight_file(path: Path) -> bool:
    """By its name or, failing that, its content."""
    # Closing any descriptor of a file would drop this process's lock on it.
    if path.suffix.lower() == ".fight" or path.resolve() in _held:
        return True
    try:
        with path.open("rb") as file:
            return path.is_file() and file.read(len(_MAGIC)) == _MAGIC
    except OSError:
        return False


class Database:
    def __init__(self, path: Path, to_write: bool) -> None:
        """One that is to be written stays locked until it is closed. Raises sqlite3.Error."""
        self.path = path.resolve()
        self._is_held = False
        # Even a reader may have to roll back what a crash left half written.
        self.connection = sqlite3.connect(
            f"{self.path.as_uri()}?mode=rw", _PATIENCE, isolation_level=None, uri=True
        )
        try:
            self.connection.execute("PRAGMA trusted_schema = OFF")
            # Without this, nothing at all can be read of a file that has been cut short.
            self.connection.execute(f"PRAGMA writable_schema = {'OFF' if to_write else 'ON'}")
            if to_write:
                self.connection.execute("PRAGMA locking_mode = EXCLUSIVE")
                self.connection.execute("PRAGMA synchronous = FULL")
                self.connection.executescript("BEGIN EXCLUSIVE; COMMIT")
                self._is_held = True
                _held.add(self.path)
        except sqlite3.Error:
            self.close()
            raise

    def check_version(self) -> None:
        (application,), (version,) = (
            self.connection.execute(f"PRAGMA {key}").fetchone() for key in ("application_id", "user_version")
        )
        if application != _APPLICATION:
            is_empty = not self.path.stat().st_size
            raise BadFile(
                self.path, [Problem("", "the file is empty" if is_empty else "this is not a fight file")]
            )
        if version > VERSION:
            cause = f"the file has version {version}, and needs a newer Enfilade than this one"
            raise BadFile(self.path, [Problem("", cause)])

    @property
    def can_be_written(self) -> bool:
        return os.access(self.path, os.W_OK) and os.access(self.path.parent, os.W_OK)

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        self.connection.execute("BEGIN IMMEDIATE")
        try:
            yield self.connection
            self.connection.execute("COMMIT")
        finally:
            if self.connection.in_transaction:
                self.connection.execute("ROLLBACK")

    def close(self) -> None:
        self.connection.close()
        if self._is_held:
            _held.discard(self.path)
