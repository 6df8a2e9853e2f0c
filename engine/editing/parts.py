"""Adding, changing, moving, copying and removing the entries of a document's lists."""

import re
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from engine.editing.places import with_places, with_points
from engine.editing.references import (
    THINGS,
    Reference,
    Rename,
    names_in,
    reference_to,
    references_in,
    with_references,
)
from engine.files.scenarios.raw_scenario import Document
from engine.scenario.model import PLAYERS
from engine.scenario.wording import unused_name
from engine.space.grids import Grid
from engine.space.units import Point

PART_KEYS = (
    "notes",
    "labels",
    "devices",
    "tokens",
    "lights",
    "fixtures",
    "items",
    "traps",
    "stairs",
    "props",
    "cables",
    "walls",
    "jamming",
    "triggers",
    "floors",
)
"""The keys of the lists whose entries can be selected on the map, topmost first."""

_ID_NAMESPACES = (("tokens",), ("walls",), ("devices",), ("lights",), THINGS)
_REFERENCES = {"rides": "tokens", "carrier": "tokens", "door": "walls", "container": "items"}
"""The fields that hold another entry's id, and the list that the entry is in."""


class Part(NamedTuple):
    """Points to one entry, `document[key][number]`."""

    key: str
    number: int


def to_json_value(value: Any) -> Any:
    """Return the value as it should be saved: tuples become lists, floats are rounded, and 2.0 becomes 2."""
    if isinstance(value, dict):
        return {key: to_json_value(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_json_value(item) for item in value]
    if isinstance(value, float):
        # Far finer than the tolerance for touching, so that walls that met still meet.
        return int(near) if (near := round(float(value), 11)).is_integer() else near
    return value


def entries_of(document: Document, key: str) -> list[Any]:
    return list(document.get(key, ()))


def entry_of(document: Document, part: Part) -> Any:
    return document[part.key][part.number]


def without_keys(record: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in record.items() if key not in keys}


def with_entries(document: Document, key: str, entries: list[Any]) -> Document:
    """Replace one list. An empty list removes its key."""
    return {**document, key: entries} if entries else without_keys(document, key)


def add_entry(document: Document, key: str, entry: Any) -> tuple[Document, Part]:
    entries = [*entries_of(document, key), to_json_value(entry)]
    return with_entries(document, key, entries), Part(key, len(entries) - 1)


def unused_id(document: Document, key: str, name: str) -> str:
    stem = re.sub(r"-\d+$", "", re.sub(r"\W+", "-", name.lower()).strip("-"))[:100] or key
    return unused_name(stem, _used_ids(document, key), "-")


def replace_entry(document: Document, part: Part, entry: Any) -> Document:
    """Replace one entry. If its id changes, update every reference to the old id."""
    entries, old = entries_of(document, part.key), entry_of(document, part)
    entries[part.number] = to_json_value(entry)
    document = with_entries(document, part.key, entries)
    if part.key == "tokens" and old.get("group") != entry.get("group"):
        document = _with_group_renamed(document, old.get("group"), entry.get("group"))
    ids = [each.get("id") if isinstance(each, dict) else None for each in (old, entry)]
    if not all(ids) or ids[0] == ids[1]:
        return document
    # A device in `devices` keeps its id, even if the id has the form "token/name".
    renames = {("devices", id): id for id in _used_ids(document, "devices")}
    renames[part.key, str(ids[0])] = str(ids[1])
    document = with_references(_rename_in_story(document, renames), _renaming(renames, names_in(document)))
    return document | {
        key: [_rename_references(each, renames) for each in document[key]]
        for key in PART_KEYS
        if key in document
    }


def _with_group_renamed(document: Document, old: str | None, new: str | None) -> Document:
    """Triggers follow a group to its new name once its last member has taken that name."""
    if not old or not new or Reference("tokens", old) in names_in(document):
        return document
    return with_references(document, _renaming({("tokens", old): new}))


def _renaming(renames: dict[tuple[str, str], str], in_use: Collection[Reference] = ()) -> Rename:
    """A name that is still `in_use`, as by a group, is kept."""
    names = {reference_to(*old): new for old, new in renames.items()}

    def rename(each: Reference) -> str:
        if each.key == "devices":
            return _rename_device(each.name, renames)
        return each.name if each in in_use else names.get(each, each.name)

    return rename


def remove_parts(document: Document, parts: Iterable[Part]) -> Document:
    """Remove the parts, with the devices that removed tokens carry and the cables of removed devices."""
    to_remove = set(parts)

    def removed_ids(key: str) -> set[str]:
        entries = enumerate(entries_of(document, key))
        return {each["id"] for number, each in entries if Part(key, number) in to_remove and "id" in each}

    tokens = removed_ids("tokens")
    for number, device in enumerate(entries_of(document, "devices")):
        if device.get("carrier") in tokens:
            to_remove.add(Part("devices", number))
    devices = removed_ids("devices")
    for number, cable in enumerate(entries_of(document, "cables")):
        if any(end in devices or end.rpartition("/")[0] in tokens for end in cable):
            to_remove.add(Part("cables", number))
    for key in dict.fromkeys(part.key for part in to_remove):
        kept = [each for number, each in enumerate(document[key]) if Part(key, number) not in to_remove]
        if key == "tokens":
            kept = [{k: v for k, v in each.items() if k != "rides" or v not in tokens} for each in kept]
        document = with_entries(document, key, kept)
    return document


def marks_of(entry: Any) -> dict[str, Any]:
    """An entry's `group` and `locked`, which only the editor heeds."""
    marks = entry.get("editor") if isinstance(entry, dict) else None
    return marks if isinstance(marks, dict) else {}


def with_marks(entry: Any, **changes: Any) -> Any:
    """None clears a mark. A cable has none."""
    if not isinstance(entry, dict):
        return entry
    marks = {key: value for key, value in (marks_of(entry) | changes).items() if value}
    return without_keys(entry, "editor") | ({"editor": marks} if marks else {})


def unused_group(document: Document) -> int:
    maps = (document, *entries_of(document, "levels"))
    groups = (
        marks_of(each).get("group") for map in maps for key in PART_KEYS for each in entries_of(map, key)
    )
    return 1 + max((each for each in groups if isinstance(each, int)), default=0)


def copy_parts(document: Document, parts: Collection[Part]) -> Document:
    """Return a document with only these parts, the devices they carry, their cables and their triggers."""
    clipboard = {
        key: [entry_of(document, part) for part in sorted(parts) if part.key == key] for key in PART_KEYS
    }
    tokens = {each["id"] for each in clipboard["tokens"]}
    carried = (each for each in entries_of(document, "devices") if each.get("carrier") in tokens)
    clipboard["devices"] += [each for each in carried if each not in clipboard["devices"]]
    devices = {each["id"] for each in clipboard["devices"]}
    clipboard["cables"] = [each for each in entries_of(document, "cables") if devices.issuperset(each)]
    names = names_in(clipboard)
    set_off = (
        each for each in entries_of(document, "triggers") if names.intersection(references_in(each["when"]))
    )
    clipboard["triggers"] += [each for each in set_off if each not in clipboard["triggers"]]
    return {key: entries for key, entries in clipboard.items() if entries}


def paste_parts(
    document: Document, grid: Grid, clipboard: Document, by: Point
) -> tuple[Document, list[Part]]:
    """Add copied parts, shifted `by`, and return the document and the new parts.

    A copy whose id is taken gets a new one, and references among the copies are updated to match. Copies
    are not locked, and form groups of their own.
    """
    renames: dict[tuple[str, str], str] = {}
    for keys in _ID_NAMESPACES:
        taken = _used_ids(document, keys[0])
        ids = [(key, each["id"]) for key in keys for each in entries_of(clipboard, key) if each.get("id")]
        for key, id in ids:
            renames[key, id] = id if id not in taken else unused_name(re.sub(r"-\d+$", "", id), taken, "-")
            taken.add(renames[key, id])
    clipboard, parts = _with_own_triggers(document, clipboard, renames), []
    first_group, groups = unused_group(document), dict[int, int]()
    for key in (key for key in PART_KEYS if key in clipboard):
        entries = entries_of(document, key)
        names = {each.get("name") for each in entries_of(document, "tokens")}
        for entry in (_rename_references(shifted(each, grid, by), renames) for each in clipboard[key]):
            group = marks_of(entry).get("group")
            entry = with_marks(
                entry, locked=None, group=group and groups.setdefault(group, first_group + len(groups))
            )
            if isinstance(entry, dict) and entry.get("id"):
                entry = {**entry, "id": renames[key, entry["id"]]}
            if key == "tokens" and entry.get("name") in names - {None}:
                entry["name"] = unused_name(re.sub(r" \d+$", "", entry["name"]), names)
                names.add(entry["name"])
            if key != "triggers" or entry["when"].get("enters"):
                parts.append(Part(key, len(entries)))
            entries.append(entry)
        document = with_entries(document, key, entries)
    return document, parts


def _with_own_triggers(
    document: Document, clipboard: Document, renames: dict[tuple[str, str], str]
) -> Document:
    """Point copied triggers at the copies. What was not copied they still work, if it is on this map.

    A group that is copied with its trigger becomes a new group, so that the two ambushes spring apart.
    """
    triggers, here, copied = entries_of(clipboard, "triggers"), names_in(document), names_in(clipboard)
    records = (record for each in triggers for record in (each["when"], *each.get("do", ())))
    named = {each for record in records for each in references_in(record)}
    taken, groups = {each.name for each in here | copied} | set(renames.values()), dict[str, str]()
    for token in entries_of(clipboard, "tokens"):
        if (group := token.get("group")) not in groups and Reference("tokens", group) in named & here:
            groups[group] = unused_name(re.sub(r"-\d+$", "", group), {*taken, *groups.values()}, "-")
    rename = _renaming(renames | {("tokens", old): new for old, new in groups.items()})
    known = here | copied | {Reference("tokens", side) for side in (PLAYERS, "foes")}
    clipboard = with_references(
        clipboard, lambda each: rename(each) if each in known or "/" in each.name else None
    )
    tokens = [
        each | {"group": groups[each["group"]]} if each.get("group") in groups else each
        for each in entries_of(clipboard, "tokens")
    ]
    return with_entries(clipboard, "tokens", tokens)


def _used_ids(document: Document, key: str) -> set[str]:
    keys = next(group for group in _ID_NAMESPACES if key in group)
    maps = (document, *entries_of(document, "levels"))
    return {str(each.get("id")) for map in maps for name in keys for each in entries_of(map, name)}


def _rename_references(entry: Any, renames: dict[tuple[str, str], str]) -> Any:
    if not isinstance(entry, dict):
        return [_rename_device(end, renames) for end in entry]
    named = {
        field: (key, entry[field]) for field, key in _REFERENCES.items() if isinstance(entry.get(field), str)
    }
    return entry | {field: renames[old] for field, old in named.items() if old in renames}


def _rename_device(id: str, renames: dict[tuple[str, str], str]) -> str:
    """The id of a device on a sheet is "token/name", so it also changes when its token is renamed."""
    token, slash, name = id.rpartition("/")
    return renames.get(("devices", id), renames.get(("tokens", token), token) + slash + name)


def _rename_in_story(document: Document, renames: dict[tuple[str, str], str]) -> Document:
    """Update the ids in goals and reinforcements. A name that is also a group or side is kept."""
    groups_and_sides = {each.get(key) for each in entries_of(document, "tokens") for key in ("group", "side")}

    def rename_target(name: str) -> str:
        return name if name in (*groups_and_sides, PLAYERS, "foes") else renames.get(("tokens", name), name)

    def rename_in_goal(entry: dict[str, Any]) -> dict[str, Any]:
        targets = entry.get("targets", ())
        if entry.get("kind") == "compromise":
            targets = [_rename_device(id, renames) for id in targets]
        else:
            targets = [rename_target(id) for id in targets]
        return entry | {"targets": targets} if targets else entry

    def rename_in_reinforcement(entry: dict[str, Any]) -> Any:
        down = {"down": rename_target(entry["down"])} if entry.get("down") else {}
        return _rename_references(entry | down, renames)

    renamers = {"goals": rename_in_goal, "reinforcements": rename_in_reinforcement}
    return document | {key: [*map(renamers[key], document[key])] for key in renamers if key in document}


def shifted(value: Any, grid: Grid, by: Point) -> Any:
    """An entry, or a whole document, with all its points and places moved."""
    moved = with_points(value, lambda point: to_json_value((point[0] + by[0], point[1] + by[1])))
    return with_places(moved, lambda place: grid.shifted(place, by))
