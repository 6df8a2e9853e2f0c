"""The names by which a trigger refers to things on the map, and keeping them right as the map is edited."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from engine.files.scenarios.raw_scenario import Document
from engine.scenario.triggers import STAND_INS, TRIGGER_EVENTS

Trigger = dict[str, Any]


class Reference(NamedTuple):
    key: str
    """The document's list that the thing is in. A group or a side counts as in `tokens`."""
    name: str


Rename = Callable[[Reference], str | None]
"""Gives a thing's new name, or None if it is gone."""

_LISTS = {
    **dict.fromkeys(
        ("targets", "toward", "away_from", "surprised", "group", "who", "down", "sight"), "tokens"
    ),
    **dict.fromkeys(("compromised", "alarm", "device"), "devices"),
    **dict.fromkeys(("used", "thing"), "things"),
    "door": "walls",
    "light": "lights",
}
"""By the key that holds a name, in a trigger's `when`, conditions or effects."""
THINGS = ("fixtures", "items", "traps", "props")
"""These lists share their ids, so a reference has the key `things` for any of them."""
_OPTIONAL = ("surprised",)


def reference_to(key: str, name: str) -> Reference:
    return Reference("things" if key in THINGS else key, name)


def references_in(record: dict[str, Any]) -> Iterator[Reference]:
    """What a trigger's `when`, or one of its effects, names."""
    for key, value in record.items():
        for name in value if isinstance(value, list | tuple) else [value]:
            if key in _LISTS and isinstance(name, str) and name not in STAND_INS:
                yield Reference(_LISTS[key], name)


def names_in(document: Document) -> set[Reference]:
    """All that a trigger could name, except for sides and the devices on sheets."""
    names = {
        reference_to(key, entry["id"])
        for key in ("tokens", "walls", "lights", "devices", *THINGS)
        for map in (document, *document.get("levels", ()))
        for entry in map.get(key, ())
        if isinstance(entry.get("id"), str) and (key != "walls" or entry.get("kind") == "door")
    }
    return names | {
        Reference("tokens", each["group"]) for each in document.get("tokens", ()) if each.get("group")
    }


def with_references(document: Document, rename: Rename) -> Document:
    """Rename what the triggers name. One left with no cause, or nothing to act on, is removed."""
    triggers = [new for each in document.get("triggers", ()) if (new := renamed(each, rename))]
    others = {key: value for key, value in document.items() if key != "triggers"}
    return {**document, "triggers": triggers} if triggers else others


def without_broken_links(before: Document, after: Document) -> Document:
    """Take out of the triggers whatever an edit has deleted."""
    if not after.get("triggers") or not (gone := names_in(before) - (left := names_in(after))):
        return after
    # An effect that breaks a door or a device names it as a thing.
    gone |= {Reference("things", each.name) for each in gone if each.key in ("walls", "devices")} - left

    def rename(each: Reference) -> str | None:
        carrier = Reference("tokens", each.name.rpartition("/")[0])
        return None if each in gone or (each.key == "devices" and carrier in gone) else each.name

    return with_references(after, rename)


def renamed(trigger: Trigger, rename: Rename) -> Trigger | None:
    when = {
        key: new
        for key, value in trigger["when"].items()
        if (new := _renamed(key, value, rename)) is not None
    }
    effects = [new for each in trigger.get("do", ()) if (new := _renamed_effect(each, rename))]
    lost_its_cause = len(when) < len(trigger["when"]) and not any(map(when.get, TRIGGER_EVENTS))
    lost_its_point = len(effects) < len(trigger.get("do", ())) and all(
        each["do"] == "halt" for each in effects
    )
    if lost_its_cause or lost_its_point:
        return None
    changes = {
        "when": when,
        "do": effects,
        "if": [_renamed_condition(each, rename) for each in trigger.get("if", ())],
    }
    return {key: changes.get(key, value) for key, value in trigger.items()}


def _renamed(key: str, value: Any, rename: Rename) -> Any:
    if key in _LISTS and isinstance(value, list) and value:
        return [new for each in value if (new := _renamed(key, each, rename))] or None
    is_name = key in _LISTS and isinstance(value, str) and value not in STAND_INS
    return rename(Reference(_LISTS[key], value)) if is_name else value


def _renamed_effect(effect: dict[str, Any], rename: Rename) -> dict[str, Any] | None:
    new = {key: _renamed(key, value, rename) for key, value in effect.items()}
    lost = [key for key in new if new[key] is None and effect[key] is not None]
    return {key: new[key] for key in new if key not in lost} if set(lost) <= set(_OPTIONAL) else None


def _renamed_condition(condition: dict[str, Any], rename: Rename) -> dict[str, Any]:
    """One about a deleted token is kept for the checks to report, lest the trigger fire too often."""
    new = dict(condition)
    if who := condition.get("who"):
        new["who"] = _renamed("who", who, rename) or who
    if inner := condition.get("not"):
        new["not"] = _renamed_condition(inner, rename)
    if others := condition.get("any"):
        new["any"] = [_renamed_condition(each, rename) for each in others]
    return new
