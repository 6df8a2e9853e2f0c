"""Links: the triggers by which one part of a map works another, such as a lever and its door."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from engine.editing.parts import (
    Part,
    add_entry,
    entries_of,
    entry_of,
    replace_entry,
    to_json_value,
    unused_id,
    with_entries,
)
from engine.editing.references import THINGS, Reference, names_in, reference_to, references_in, renamed
from engine.fight.gm.secrets import TOGGLE
from engine.files.scenarios.raw_scenario import Document

_CAUSES = {"fixtures": "used", "walls": "door", "devices": "compromised", "tokens": "down"}
"""The key of `when` that each kind of part sets off."""
_WORKED = ("walls", "lights", "tokens", *THINGS)
_HALT = {"do": "halt"}


class Link(NamedTuple):
    source: Part
    target: Part


def can_start_a_link(document: Document, part: Part) -> bool:
    return part.key == "triggers" or (part.key in _CAUSES and _is_no_plain_wall(document, part))


def can_end_a_link(document: Document, part: Part) -> bool:
    return part.key in _WORKED and part.key != "props" and _is_no_plain_wall(document, part)


def links_in(document: Document) -> list[Link]:
    parts = defaultdict[Reference, list[Part]](list)
    for key in (*_WORKED, "devices") if document.get("triggers") else ():
        for number, entry in enumerate(entries_of(document, key)):
            for name in _names_of(entry):
                parts[reference_to(key, name)].append(Part(key, number))
    links = []
    for number, trigger in enumerate(entries_of(document, "triggers")):
        sources = [part for each in references_in(trigger["when"]) for part in parts[each]]
        sources += [Part("triggers", number)] * bool(trigger["when"].get("enters"))
        named = dict.fromkeys(each for effect in trigger.get("do", ()) for each in references_in(effect))
        links += [Link(source, target) for source in sources for each in named for target in parts[each]]
    return [each for each in dict.fromkeys(links) if each.source != each.target]


def triggers_of(document: Document, source: Part) -> list[int]:
    """The numbers of the triggers that a part sets off."""
    if source.key == "triggers":
        return [source.number]
    id = entry_of(document, source).get("id") if source.key in _CAUSES else None
    triggers = enumerate(entries_of(document, "triggers"))
    return [number for number, each in triggers if id and each["when"].get(_cause_of(document, source)) == id]


def cause_for(document: Document, source: Part) -> dict[str, Any]:
    """A trigger that the part sets off, with no effects yet. A fixture can be used again and again."""
    entry = entry_of(document, source)
    when = entry["when"] if source.key == "triggers" else {_cause_of(document, source): entry["id"]}
    return {"when": when, **({"once": False} if source.key == "fixtures" else {})}


def with_triggers_replaced(document: Document, numbers: Sequence[int], new: list[dict[str, Any]]) -> Document:
    """The new triggers take the places of those with these numbers, and any more go at the end."""
    triggers = entries_of(document, "triggers")
    for place, number in enumerate(numbers):
        triggers[number] = new[place] if place < len(new) else None
    return with_entries(document, "triggers", to_json_value([*filter(None, triggers), *new[len(numbers) :]]))


def with_link(document: Document, link: Link, door_state: str = TOGGLE) -> Document:
    """Have the source work the target. Tokens go by the group, and lie hidden and asleep till then."""
    document = _with_id(document, link.target)
    is_repeated = link.source.key == "fixtures"
    effects = list(_effects_on(link.target.key, entry_of(document, link.target), door_state, is_repeated))
    if link.target.key == "tokens":
        names = effects[-1]["targets"]
        tokens = [
            each | {"hidden": True, "asleep": True} if names[0] in _names_of(each) else each
            for each in document["tokens"]
        ]
        document = with_entries(document, "tokens", tokens)
    numbers = triggers_of(document, link.source)
    if link.source.key != "triggers":
        numbers = [each for each in numbers if not document["triggers"][each].get("if")]
    if numbers:
        part = Part("triggers", numbers[0])
    else:
        document, part = add_entry(document, "triggers", cause_for(document, link.source))
    old = entry_of(document, part).get("do", [])
    new = [*old, *(each for each in effects if each not in old)]
    return replace_entry(document, part, entry_of(document, part) | {"do": new})


def without_link(document: Document, link: Link) -> Document:
    """Tokens stay hidden and asleep, since something else may be meant to wake them."""
    target, triggers = link.target, entries_of(document, "triggers")
    names = {reference_to(target.key, name) for name in _names_of(entry_of(document, target))}
    for number in triggers_of(document, link.source):
        effects = [new for each in triggers[number].get("do", ()) if (new := _without(each, names))]
        is_idle = link.source.key != "triggers" and all(each == _HALT for each in effects)
        triggers[number] = None if is_idle else triggers[number] | {"do": effects}
    return with_entries(document, "triggers", [*filter(None, triggers)])


def triggers_working(document: Document, copied: Document) -> list[int]:
    """The numbers of the triggers that work the copied parts, and were not copied with them."""
    names = names_in(copied)
    return [
        number
        for number, each in enumerate(entries_of(document, "triggers"))
        if each not in entries_of(copied, "triggers") and _effects_naming(each, names)
    ]


def with_links_restored(before: Document, after: Document, triggers: list[dict[str, Any]]) -> Document:
    """Put back what these triggers lost when parts were cut, now that a paste has brought the parts back."""
    old_names, names, present = names_in(before), names_in(after), entries_of(after, "triggers")
    back = names - old_names
    sides = {Reference("tokens", each.get("side", "foes")) for each in entries_of(after, "tokens")}

    def among(trigger: dict[str, Any], known: set[Reference]) -> dict[str, Any] | None:
        return renamed(trigger, lambda each: each.name if each in known | sides or "/" in each.name else None)

    for trigger in triggers:
        whole, left = among(trigger, names), among(trigger, old_names)
        if whole is None or not (effects := _effects_naming(whole, back)):
            continue
        if left in present:
            present[present.index(left)] = whole
        else:
            present.append(whole | {"do": effects} if left else whole)
    return with_entries(after, "triggers", present)


def _effects_naming(trigger: dict[str, Any], names: set[Reference]) -> list[dict[str, Any]]:
    return [each for each in trigger.get("do", ()) if not names.isdisjoint(references_in(each))]


def _without(effect: dict[str, Any], names: set[Reference]) -> dict[str, Any] | None:
    if names.isdisjoint(references_in(effect)):
        return effect
    others = [each for each in effect.get("targets", ()) if Reference("tokens", each) not in names]
    return effect | {"targets": others} if 0 < len(others) < len(effect["targets"]) else None


def _effects_on(
    key: str, entry: dict[str, Any], door_state: str, is_repeated: bool
) -> Iterator[dict[str, Any]]:
    """What fires only once does not toggle, lest it shut a door that the players have opened."""
    if key == "walls":
        if door_state == TOGGLE and not is_repeated:
            door_state = "closed" if entry.get("state") == "open" else "open"
        yield {"do": "set-door", "door": entry["id"], "state": door_state}
    elif key == "lights" and is_repeated:
        yield {"do": "toggle-light", "light": entry["id"]}
    elif key == "lights":
        yield {"do": "set-light", "light": entry["id"], "on": not entry.get("on", True)}
    elif key == "tokens":
        yield _HALT
        yield from (
            {"do": each, "targets": [entry.get("group") or entry["id"]]} for each in ("reveal-token", "wake")
        )
    else:
        yield {"do": "reveal-thing", "thing": entry["id"]}


def _with_id(document: Document, part: Part) -> Document:
    entry = entry_of(document, part)
    if entry.get("id"):
        return document
    return replace_entry(document, part, entry | {"id": unused_id(document, part.key, part.key[:-1])})


def _names_of(entry: dict[str, Any]) -> list[str]:
    return [name for key in ("id", "group") if isinstance(name := entry.get(key), str)]


def _is_no_plain_wall(document: Document, part: Part) -> bool:
    return part.key != "walls" or entry_of(document, part).get("kind") == "door"


def _cause_of(document: Document, source: Part) -> str:
    is_alarm = source.key == "devices" and entry_of(document, source).get("alarm")
    return "alarm" if is_alarm else _CAUSES[source.key]
