"""A document as seen from one of its levels, so that an edit written for the ground works on any.

The level changes places with the ground. Its walls, terrain and the rest are at the top of the document, with
its floor as `cells`, and its places name no level. The ground is in `levels`, and its places name it. Nothing
is left out, so ids stay unique and each token keeps its number.
"""

import re
from typing import Any, NamedTuple

from engine.editing.parts import PART_KEYS, Part, entries_of, without_keys
from engine.editing.places import is_pair, places_in, with_places
from engine.files.scenarios.raw_scenario import Document
from engine.scenario.levels import INHERITED_KEYS
from engine.scenario.model import MAP_KEYS
from engine.space.units import GROUND, Cell, Point, level_of, on_level

OWN_KEYS = (*MAP_KEYS, "cells")


class Location(NamedTuple):
    level: str | None
    """None for what belongs to the whole scenario."""
    part: Part | None = None
    cell: Cell | None = None
    point: Point | None = None


def seen_from(whole: Document, level: str) -> Document:
    if level == GROUND:
        return whole
    ground, own = _own(whole), _own(level_entry(whole, level))
    inherited = {key: ground[key] for key in INHERITED_KEYS if key in ground}
    levels = [{"id": GROUND, **ground} if each["id"] == level else each for each in whole["levels"]]
    return _renamed(whole, level, GROUND) | inherited | own | {"levels": levels}


def whole_from(view: Document, level: str, before: Document) -> Document:
    """The inverse of `seen_from`, for a view of `before` that has been edited."""
    if level == GROUND:
        return view
    old, ground = level_entry(before, level), _own(level_entry(view, GROUND))
    inherited = (key for key in INHERITED_KEYS if old.get(key) is None and view.get(key) == ground.get(key))
    own = without_keys(old, *OWN_KEYS) | without_keys(_own(view), *inherited)
    levels = [own if each["id"] == GROUND else each for each in view["levels"]]
    whole = _renamed(view, GROUND, level) | ground | {"levels": levels}
    return {key: whole[key] for key in (*before, *whole) if key in whole}


def with_linkable(view: Document) -> tuple[Document, dict[Part, str]]:
    """Add the other levels' doors and lights after the view's own. Also returns the level of each."""
    lists, levels = {key: entries_of(view, key) for key in ("walls", "lights")}, {}
    for level in entries_of(view, "levels"):
        for key, entries in lists.items():
            for entry in (each for each in entries_of(level, key) if each.get("id")):
                levels[Part(key, len(entries))] = level["id"]
                entries.append(entry)
    return view | lists if levels else view, levels


def level_entry(document: Document, level: str) -> Document:
    levels: list[Document] = document["levels"]
    return next(each for each in levels if each["id"] == level)


def location_of(whole: Document, place: str) -> Location:
    """Where a problem's place, such as levels[0].walls[2].points[1], is on the map."""
    steps: list[Any] = [int(each) if each.isdigit() else each for each in re.findall(r"\w+", place)]
    trail: list[Any] = [whole]
    for step in steps:
        try:
            trail.append(trail[-1][step])
        except (LookupError, TypeError):
            break
    steps, level = steps[: len(trail) - 1], None
    if steps[:1] == ["levels"] and steps[1:]:
        level, steps, trail = trail[2]["id"], steps[2:], trail[2:]
    elif steps and steps[0] in MAP_KEYS:
        level = GROUND
    part = Part(steps[0], steps[1]) if steps[1:] and steps[0] in PART_KEYS else None
    if "points" in steps and is_pair(trail[-1]):
        return Location(level, part, point=(trail[-1][0], trail[-1][1]))
    # From the innermost value out to the entry that holds it.
    for depth in range(len(steps), 1, -1):
        key = next(each for each in reversed(steps[:depth]) if isinstance(each, str))
        if cell := next(places_in({key: trail[depth]}), None):
            return Location(level or level_of(cell), part, cell)
    return Location(level, part)


def _own(holder: Document) -> Document:
    return {key: value for key, value in holder.items() if key in OWN_KEYS and value is not None}


def _renamed(document: Document, unnamed: str, named: str) -> Document:
    """All but the maps. Places on `unnamed` lose their level, and those that had none are put on `named`."""

    def renamed(place: Cell) -> Cell:
        if len(place) == 2:
            return place[0], place[1], named
        return on_level(place, GROUND) if place[2] == unnamed else place

    shared: Document = with_places(without_keys(document, *OWN_KEYS, "levels"), renamed)
    return shared
