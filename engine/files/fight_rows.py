"""The rows of a .fight file: packing them under a checksum, and reading back all that is intact."""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from engine.fight.fight import Fight
from engine.fight.history import Record
from engine.fight.log import Entry
from engine.fight.questions import Refusal
from engine.fight.situation import Stage
from engine.files.codec import Codec
from engine.files.database import Damaged, Database, Newer
from engine.files.loading import stage_of
from engine.files.saved_classes import Unknown
from engine.scenario.problems import BadFile, Problem

_LARGEST_BODY = 400 * 2**20
_KEYS = ("id", "parent", "number", "snapshot", "state", "record")
_GAP = Entry("Some steps before this were lost, as the file was damaged", tone="bad")
_UNREADABLE = (
    sqlite3.DatabaseError,
    zlib.error,
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    RecursionError,
    MemoryError,
    Refusal,
)


def packed(data: Any) -> bytes:
    return zlib.compress(json.dumps(data, separators=(",", ":")).encode())


def packed_picture(picture: bytes) -> bytes:
    """It is compressed already, and needs only zlib's checksum."""
    return zlib.compress(picture, 0)


def checksum(present: int, last: int) -> int:
    return zlib.crc32(f"{present},{last}".encode())


def fight_in(database: Database, salvages: bool) -> tuple[Fight, list[int]]:
    """With the id of each of its records. Raises BadFile."""
    stage, has_all_pictures = _stage(database)
    steps, (present, last) = _steps(database), _bookmark(database)
    ids = _line_to(steps, last if last in steps else max(steps, default=None))
    try:
        records = _records(stage, [steps[id] for id in ids])
    except Unknown as unknown:
        raise Newer(database.path, f"something unknown in it ({unknown})") from None
    is_whole = False
    with suppress(*_UNREADABLE):
        reaches_the_end = len(records) == len(ids) > 1 and last == ids[-1] and present in ids[1:]
        has_no_gap = [steps[id]["parent"] for id in ids] == [None, *ids[:-1]]
        is_whole = reaches_the_end and has_no_gap and has_all_pictures and database.is_sound
    if not is_whole and (len(records) < 2 or not salvages):
        raise Damaged(database.path, max(len(records) - 1, 0))
    place = ids.index(present) if present in ids[1 : len(records)] else len(records) - 1
    return Fight.resumed(stage, records, place), ids


def _rows(database: Database, query: str) -> Iterator[Any]:
    """Up to the first that SQLite cannot reach."""
    with suppress(*_UNREADABLE):
        yield from database.connection.execute(query)


def _stage(database: Database) -> tuple[Stage, bool]:
    pictures = {}
    for name, body in _rows(database, "SELECT name, body FROM pictures"):
        with suppress(*_UNREADABLE):
            pictures[name] = _inflated(body)
    try:
        (body,) = database.connection.execute("SELECT body FROM scenario").fetchone()
        saved = json.loads(_inflated(body))
        found = {name: pictures[name] for name in saved["pictures"] if name in pictures}
        return stage_of(saved["scenario"], database.path, found), len(found) == len(saved["pictures"])
    except _UNREADABLE:
        raise Damaged(database.path) from None
    except BadFile as error:
        cause = "it was saved by a newer Enfilade, or with a rule set that is not installed"
        raise BadFile(database.path, [Problem("", cause), *error.problems]) from None


def _bookmark(database: Database) -> tuple[int | None, int | None]:
    for present, last, expected in _rows(database, "SELECT present, last, checksum FROM bookmark"):
        if checksum(present, last) == expected:
            return present, last
    return None, None


def _steps(database: Database) -> dict[int, Any]:
    """By id, those that are intact and follow on from an intact snapshot."""
    # The row's own columns are under no checksum, so only its body is believed.
    bodies = [*_rows(database, "SELECT body FROM steps ORDER BY id")]
    with suppress(*_UNREADABLE):
        if database.connection.execute("SELECT count(*) FROM steps").fetchone() == (len(bodies),):
            return _following_on(bodies)
    return _following_on([*bodies, *_rows(database, "SELECT body FROM steps ORDER BY id DESC")])


def _following_on(bodies: list[tuple[bytes]]) -> dict[int, Any]:
    intact, steps = dict[int, Any](), dict[int, Any]()
    for (body,) in bodies:
        with suppress(*_UNREADABLE):
            step = json.loads(_inflated(body))
            if step["snapshot"] is True or step["parent"] < step["id"]:
                intact[int(step["id"])] = {key: step[key] for key in _KEYS}
    for id, step in sorted(intact.items()):
        if step["snapshot"] is True or step["parent"] in steps:
            steps[id] = step
    return steps


def _line_to(steps: dict[int, Any], id: int | None) -> list[int]:
    """Where a parent is lost, the line goes on from the last step that is left before it."""
    ids = []
    while id is not None:
        ids.append(id)
        parent = steps[id]["parent"]
        is_there = type(parent) is int and parent in steps and parent < id
        id = parent if is_there else max((each for each in steps if each < id), default=None)
    return ids[::-1]


def _records(stage: Stage, steps: list[Any]) -> list[Record]:
    """After a gap they have new numbers, and one whose base is lost can no longer be run again."""
    codec, records, numbers = Codec(type(stage.rules)), list[Record](), dict[int, int]()
    with suppress(*_UNREADABLE):
        for before, step in zip([{"id": None}, *steps], steps, strict=False):
            state = codec.patched(records[-1].state if records else None, step["state"])
            record = replace(codec.decode(step["record"]), state=state)
            follows = step["parent"] == before["id"]
            numbers = numbers if follows else {}
            if record.base in numbers:
                record = replace(record, base=numbers[record.base])
            elif record.question:
                break
            else:
                record = Record(state, (*[_GAP] * (not follows), *record.entries), max(len(records) - 1, 0))
            numbers[step["number"]] = len(records)
            records.append(record)
    return records


def _inflated(body: bytes) -> bytes:
    reader = zlib.decompressobj()
    data = reader.decompress(body, _LARGEST_BODY)
    if not reader.eof:
        raise zlib.error
    return data
