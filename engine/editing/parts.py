"""The entries of a document's lists: adding, changing, moving, copying and removing them."""

import re
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from engine.files.design import Document
from engine.scenario.model import PLAYERS
from engine.scenario.wording import unused_name
from engine.space.grids import Grid
from engine.space.units import Point

ALL_KEYS = (
    "notes",
    "labels",
    "devices",
    "tokens",
    "lights",
    "items",
    "traps",
    "props",
    "cables",
    "walls",
    "jamming",
    "floors",
)
"""Those that lie on top come first."""

_SHARING_IDS = (("tokens",), ("walls",), ("devices",), ("items", "traps"))
_REFERENCES = {"rides": "tokens", "carrier": "tokens", "door": "walls", "container": "items"}


class Part(NamedTuple):
    key: str
    number: int


def part_at(place: str) -> Part | None:
    """From a problem's place, such as tokens[2].cell."""
    match = re.match(r"(\w+)\[(\d+)\]", place)
    return Part(match[1], int(match[2])) if match and match[1] in ALL_KEYS else None


def tidy(value: Any) -> Any:
    """As it should stand in a file: lists, and whole numbers with no point."""
    if isinstance(value, dict):
        return {key: tidy(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [tidy(item) for item in value]
    if isinstance(value, float):
        # Finer than anything touches by, so that walls that met still meet.
        return int(near) if (near := round(float(value), 11)).is_integer() else near
    return value


def entries_of(document: Document, key: str) -> list[Any]:
    return list(document.get(key, ()))


def entry_of(document: Document, part: Part) -> Any:
    return document[part.key][part.number]


def with_entries(document: Document, key: str, entries: list[Any]) -> Document:
    if entries:
        return {**document, key: entries}
    return {other: value for other, value in document.items() if other != key}


def added(document: Document, key: str, entry: Any) -> tuple[Document, Part]:
    entries = [*entries_of(document, key), tidy(entry)]
    return with_entries(document, key, entries), Part(key, len(entries) - 1)


def fresh_id(document: Document, key: str, name: str) -> str:
    stem = re.sub(r"-\d+$", "", re.sub(r"\W+", "-", name.lower()).strip("-"))[:100] or key
    return unused_name(stem, _ids(document, key), "-")


def replaced(document: Document, part: Part, entry: Any) -> Document:
    """What named it by its id follows a change of that."""
    entries, old = entries_of(document, part.key), entry_of(document, part)
    entries[part.number] = tidy(entry)
    document = with_entries(document, part.key, entries)
    ids = [each.get("id") if isinstance(each, dict) else None for each in (old, entry)]
    if not all(ids) or ids[0] == ids[1]:
        return document
    # A device that is listed keeps its id, even if that looks like one from a sheet.
    renames = {("devices", id): id for id in _ids(document, "devices")}
    renames[part.key, str(ids[0])] = str(ids[1])
    return _story_following(document, renames) | {
        key: [_following(each, renames) for each in document[key]] for key in ALL_KEYS if key in document
    }


def removed(document: Document, parts: Iterable[Part]) -> Document:
    """With what cannot be without them: the devices that a token carries, and their cables."""
    doomed = set(parts)

    def ids(key: str) -> set[str]:
        entries = enumerate(entries_of(document, key))
        return {each["id"] for number, each in entries if Part(key, number) in doomed and "id" in each}

    tokens = ids("tokens")
    doomed |= {
        Part("devices", n)
        for n, each in enumerate(entries_of(document, "devices"))
        if each.get("carrier") in tokens
    }
    devices = ids("devices")
    for number, cable in enumerate(entries_of(document, "cables")):
        if any(end in devices or end.rpartition("/")[0] in tokens for end in cable):
            doomed.add(Part("cables", number))
    for key in dict.fromkeys(part.key for part in doomed):
        kept = [each for number, each in enumerate(document[key]) if Part(key, number) not in doomed]
        if key == "tokens":
            kept = [{k: v for k, v in each.items() if k != "rides" or v not in tokens} for each in kept]
        document = with_entries(document, key, kept)
    return document


def moved(document: Document, grid: Grid, parts: Iterable[Part], by: Point) -> Document:
    lists: dict[str, list[Any]] = {}
    for part in parts:
        entries = lists.get(part.key) or lists.setdefault(part.key, entries_of(document, part.key))
        entries[part.number] = _shifted(entries[part.number], grid, by)
    return document | lists


def copied(document: Document, parts: Collection[Part]) -> Document:
    """The parts alone, with the devices that they carry and the cables between those."""
    clip = {key: [entry_of(document, part) for part in sorted(parts) if part.key == key] for key in ALL_KEYS}
    tokens = {each["id"] for each in clip["tokens"]}
    clip["devices"] += [
        each
        for each in entries_of(document, "devices")
        if each.get("carrier") in tokens and each not in clip["devices"]
    ]
    devices = {each["id"] for each in clip["devices"]}
    clip["cables"] = [each for each in entries_of(document, "cables") if devices.issuperset(each)]
    return {key: entries for key, entries in clip.items() if entries}


def pasted(document: Document, grid: Grid, clip: Document, by: Point) -> tuple[Document, list[Part]]:
    """Each copy gets an id of its own, and names the other copies where it named their originals."""
    renames: dict[tuple[str, str], str] = {}
    for keys in _SHARING_IDS:
        taken = _ids(document, keys[0])
        for key, id in (
            (own, each["id"]) for own in keys for each in entries_of(clip, own) if each.get("id")
        ):
            renames[key, id] = id if id not in taken else unused_name(re.sub(r"-\d+$", "", id), taken, "-")
            taken.add(renames[key, id])
    parts = []
    for key in (key for key in ALL_KEYS if key in clip):
        entries, names = (
            entries_of(document, key),
            {each.get("name") for each in entries_of(document, "tokens")},
        )
        for entry in (_following(_shifted(each, grid, by), renames) for each in clip[key]):
            if isinstance(entry, dict) and entry.get("id"):
                entry = {**entry, "id": renames[key, entry["id"]]}
            if key == "tokens" and entry.get("name") in names - {None}:
                entry["name"] = unused_name(re.sub(r" \d+$", "", entry["name"]), names)
                names.add(entry["name"])
            parts.append(Part(key, len(entries)))
            entries.append(entry)
        document = with_entries(document, key, entries)
    return document, parts


def _ids(document: Document, key: str) -> set[str]:
    keys = next(group for group in _SHARING_IDS if key in group)
    return {str(each.get("id")) for each_key in keys for each in entries_of(document, each_key)}


def _following(entry: Any, renames: dict[tuple[str, str], str]) -> Any:
    if not isinstance(entry, dict):
        return [_device_id(end, renames) for end in entry]
    named = {
        field: (key, entry[field]) for field, key in _REFERENCES.items() if isinstance(entry.get(field), str)
    }
    return entry | {field: renames[old] for field, old in named.items() if old in renames}


def _device_id(id: str, renames: dict[tuple[str, str], str]) -> str:
    """That of a device from a sheet begins with its token's."""
    token, slash, name = id.rpartition("/")
    return renames.get(("devices", id), renames.get(("tokens", token), token) + slash + name)


def _story_following(document: Document, renames: dict[tuple[str, str], str]) -> Document:
    """A name that is also a group's or a side's still means that."""
    crowds = {each.get(key) for each in entries_of(document, "tokens") for key in ("group", "side")}

    def subject(name: str) -> str:
        return name if name in (*crowds, PLAYERS, "foes") else renames.get(("tokens", name), name)

    def goal(entry: dict[str, Any]) -> dict[str, Any]:
        is_hack = entry.get("kind") == "compromise"
        targets = [_device_id(id, renames) if is_hack else subject(id) for id in entry.get("targets", ())]
        return entry | {"targets": targets} if targets else entry

    def reinforcement(entry: dict[str, Any]) -> Any:
        return _following(entry | {"down": subject(entry["down"])} if entry.get("down") else entry, renames)

    follows = {"goals": goal, "reinforcements": reinforcement}
    return document | {key: [*map(follows[key], document[key])] for key in follows if key in document}


def is_pair(value: Any) -> bool:
    """An item or a trap is not checked with the rest of the document, so it may hold anything."""
    return (
        isinstance(value, list | tuple)
        and len(value) == 2
        and all(isinstance(part, int | float) for part in value)
    )


def _shifted(entry: Any, grid: Grid, by: Point) -> Any:
    def point(at: Any) -> Any:
        return tidy([at[0] + by[0], at[1] + by[1]])

    def cell(at: Any) -> Any:
        return list(grid.shifted((int(at[0]), int(at[1])), by)) if is_pair(at) else at

    if not isinstance(entry, dict):
        return entry
    changes = {key: shift(entry[key]) for key, shift in (("point", point), ("cell", cell)) if entry.get(key)}
    for key, shift in (("points", point), ("cells", cell)):
        changes |= {key: [*map(shift, entry[key])]} if isinstance(entry.get(key), list) else {}
    return entry | changes
