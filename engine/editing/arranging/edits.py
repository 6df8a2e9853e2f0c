"""Moving, turning, deleting and pasting a selection, with all that must follow it."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import shapely

from engine.editing import openings, rooms, terrain
from engine.editing.arranging.motion import Motion
from engine.editing.arranging.selection import (
    FLOOR,
    STORY,
    STORY_KEYS,
    TERRAIN_LAYERS,
    Selection,
    is_locked,
    with_attached,
)
from engine.editing.documents import grid_of
from engine.editing.level_view import seen_from, whole_from
from engine.editing.library import token_size
from engine.editing.parts import (
    Part,
    copy_parts,
    entries_of,
    entry_of,
    marks_of,
    paste_parts,
    remove_parts,
    to_json_value,
    with_entries,
)
from engine.editing.places import as_place, places_in, with_places
from engine.editing.walls import doorway_at
from engine.fight.state.questions import Refusal
from engine.files.scenarios.raw_scenario import Document
from engine.space.units import Cell, Point

LOCKED = "That is locked. Unlock it in the Arrange menu"
_WALL_GRIP = 0.45


def movable(document: Document, selection: Selection) -> Selection:
    """Without what is locked, and with the doors and floors of its walls."""
    free = [part for part in selection.parts if not is_locked(document, part)]
    return replace(selection, parts=with_attached(document, free))


def moved_on_levels(
    whole: Document, level: str, selection: Selection, motion: Motion
) -> tuple[Document, Selection]:
    """Move a selection on a level of the whole document, and its other storeys. Raises Refusal."""
    results = {}
    for id, each in {level: selection, **selection.others}.items():
        view, results[id] = moved(seen_from(whole, id), each, motion)
        whole = whole_from(view, id, whole)
    return whole, replace(results.pop(level), others=results, pivot=motion.pivot)


def moved(document: Document, selection: Selection, motion: Motion) -> tuple[Document, Selection]:
    """Raises Refusal if it is all locked, or if painted cells would be lost off the map."""
    selection = _unlocked(movable(document, selection), selection)
    if floor := _floor_under(document, selection):
        selection = replace(selection, cells={**selection.cells, FLOOR: floor})
    cells = {layer: frozenset(map(motion.cell, each)) for layer, each in selection.cells.items()}
    if not all(cell in motion.grid for each in cells.values() for cell in each):
        raise Refusal("That would put some of its ground off the map")
    paint = _paint_of(document, selection)
    document, selection = _pulled_apart(_with_ground_lifted(document, selection), selection)
    story = _with_story_changed(document, selection, motion.cell)
    lists = {key: entries_of(document, key) for key in {part.key for part in selection.parts}} | story
    for part in selection.parts:
        entry = entry_of(document, part)
        if part.key == "triggers":
            lists[part.key][part.number] = entry_of(story, part) | {
                "when": motion.entry("when", entry["when"])
            }
        elif part.key == "tokens":
            cell = motion.cell(as_place(entry["cell"]), token_size(document, entry))
            lists[part.key][part.number] = entry | {"cell": list(cell)}
        else:
            lists[part.key][part.number] = motion.entry(part.key, entry)
    return _landed(document | lists, Selection(selection.parts, cells), motion.entry("paint", paint))


def opening_dropped(document: Document, part: Part, offset: Point, pointer: Point) -> list[Point]:
    """Where a dragged door or window goes: moved by the offset, or else into the wall under the pointer."""
    old = entry_of(document, part)["points"]
    points = [(x + offset[0], y + offset[1]) for x, y in old]
    walls, _ = openings.pulled_apart(document["walls"], {part.number})
    walls = [each for each in walls if not openings.is_opening(each)]
    tree = shapely.STRtree([shapely.LineString(each["points"]) for each in walls])
    near = tree.query_nearest(shapely.Point(pointer), _WALL_GRIP, all_matches=False).tolist()
    if not near or len(old) > 2:
        return points
    if tree.geometries[near[0]].buffer(openings.TOUCHING).covers(shapely.LineString(points)):
        return points
    ends = doorway_at({"walls": walls}, Part("walls", near[0]), pointer, math.dist(*old))
    is_reversed = (
        (complex(*ends[1]) - complex(*ends[0])) / (complex(*old[1]) - complex(*old[0]) or 1)
    ).real < 0
    return [*ends[:: -1 if is_reversed else 1]]


def with_opening_at(document: Document, part: Part, points: list[Point]) -> tuple[Document, Selection]:
    document, selection = _pulled_apart(document, Selection((part,)))
    walls = entries_of(document, "walls")
    walls[selection.parts[0].number] = {
        **entry_of(document, selection.parts[0]),
        "points": to_json_value(points),
    }
    return _landed({**document, "walls": walls}, selection, {})


def deleted(document: Document, selection: Selection, keeps_story: bool = False) -> Document:
    """Walls close over the doors that are deleted. Raises Refusal if it is all locked."""
    free = tuple(part for part in selection.parts if not is_locked(document, part))
    selection = _unlocked(replace(selection, parts=free), selection)
    document, selection = _pulled_apart(_with_ground_lifted(document, selection), selection)
    document = remove_parts(document, selection.parts)
    if keeps_story or not selection.on(STORY):
        return document
    story: Document = {
        key: document[key] for key in ("start_cells", "goals", "reinforcements") if key in document
    }
    document = document | _with_story_changed(story, selection, lambda cell: None)
    return with_entries(document, "start_cells", entries_of(document, "start_cells"))


def copied(document: Document, selection: Selection) -> Document:
    """The parts, with the `terrain` and the floor's `cells` that are selected."""
    selection = replace(selection, parts=with_attached(document, selection.parts))
    document, selection = _pulled_apart(document, selection)
    return copy_parts(document, selection.parts) | _paint_of(document, selection)


def pasted(document: Document, clip: Document, offset: Point) -> tuple[Document, Selection]:
    """Stairs are left out if their far end would be on this level, or on one that the map lacks."""
    grid, levels = grid_of(document), {each["id"] for each in entries_of(document, "levels")}
    stairs = [
        each
        for each in entries_of(clip, "stairs")
        if all(len(end) == 2 or end[2] in levels for end in places_in(each))
    ]
    document, parts = paste_parts(document, grid, with_entries(clip, "stairs", stairs), offset)
    paint = Motion(grid, offset).entry(
        "paint", {key: clip[key] for key in ("terrain", "cells") if key in clip}
    )
    if document.get("cells") is not None and not paint.get("cells"):
        paint["cells"] = rooms.cells_under(grid, Selection(tuple(parts)).enclosure(document))
    paint = with_places(paint, lambda cell: cell if cell in grid else None)
    cells = {FLOOR: frozenset(places_in({"cells": paint.get("cells", ())}))} if "cells" in document else {}
    for name, keys in TERRAIN_LAYERS.items():
        cells[name] = frozenset(
            places_in([each for each in entries_of(paint, "terrain") if set(keys) & set(each)])
        )
    return _landed(
        document, Selection(tuple(parts), {name: each for name, each in cells.items() if each}), paint
    )


def _unlocked(free: Selection, selection: Selection) -> Selection:
    if selection.parts and not free.parts:
        raise Refusal(LOCKED)
    return free


def _floor_under(document: Document, selection: Selection) -> frozenset[Cell]:
    """On a level that lists its floor, a room's goes wherever the room does."""
    if not document.get("cells"):
        return frozenset()
    enclosed = rooms.cells_under(grid_of(document), selection.enclosure(document))
    return selection.on(FLOOR) | frozenset(map(tuple, document["cells"])).intersection(enclosed)


def _paint_of(document: Document, selection: Selection) -> Document:
    patches = [
        patch
        for name, keys in TERRAIN_LAYERS.items()
        for patch in terrain.paint_on(document, keys, selection.on(name))
    ]
    floor = [list(cell) for cell in sorted(selection.on(FLOOR))]
    return with_entries(with_entries({}, "terrain", patches), "cells", floor)


def _with_ground_lifted(document: Document, selection: Selection) -> Document:
    """A plateau that a house stood on is left whole, and so is a floor that other walls still enclose."""
    grid = grid_of(document)
    for name, keys in TERRAIN_LAYERS.items():
        if cells := selection.on(name):
            patches = (
                {*map(tuple, each.get("cells", ()))}
                for each in entries_of(document, "terrain")
                if set(keys) & set(each)
            )
            groups = (group for patch in patches for group in terrain.connected_groups(grid, patch, cells))
            own = [cell for group in groups if 2 * len(group & cells) >= len(group) for cell in group & cells]
            document = terrain.paint_cells(document, keys, {}, own)
    if selection.on(FLOOR):
        leaving = selection.numbers("walls")
        walls = (each for number, each in enumerate(entries_of(document, "walls")) if number not in leaving)
        vacated = selection.on(FLOOR).difference(rooms.cells_under(grid, rooms.enclosure_of(walls)))
        document = terrain.with_floor(document, vacated, has_floor=False)
    return document


def _with_story_changed(
    document: Document, selection: Selection, change: Callable[[Cell], Cell | None]
) -> Document:
    """The story's lists, with the selected cells changed."""
    cells = selection.on(STORY)

    def changed(key: str, entry: Any) -> list[Any]:
        if marks_of(entry).get("locked"):
            return [entry]
        entries: list[Any] = with_places(
            {key: [entry]}, lambda cell: change(cell) if cell in cells else cell
        )[key]
        return entries

    return {
        key: [new for each in document[key] for new in changed(key, each)]
        for key in STORY_KEYS
        if key in document
    }


def _pulled_apart(document: Document, selection: Selection) -> tuple[Document, Selection]:
    return _with_walls(document, selection, openings.pulled_apart)


def _landed(document: Document, selection: Selection, paint: Document) -> tuple[Document, Selection]:
    if document.get("cells") is not None:
        document = terrain.with_floor(document, [*map(tuple, paint.get("cells", ()))])
    document = terrain.with_patches(document, entries_of(paint, "terrain"))
    if _lies_across_walls(document, selection):
        return document, selection
    return _with_walls(document, selection, openings.cut_where_they_land)


def _lies_across_walls(document: Document, selection: Selection) -> bool:
    """A room that does, such as a fresh duplicate, is not in its place yet. Cutting would spoil both."""
    inside, own = shapely.buffer(selection.enclosure(document), -_WALL_GRIP), selection.numbers("walls")
    others = (wall for number, wall in enumerate(entries_of(document, "walls")) if number not in own)
    return not inside.is_empty and inside.intersects(
        shapely.MultiLineString([each["points"] for each in others])
    )


def _with_walls(
    document: Document,
    selection: Selection,
    change: Callable[[list[Any], set[int]], tuple[list[Any], list[int]]],
) -> tuple[Document, Selection]:
    """Apply a change that renumbers the walls."""
    if not (numbers := selection.numbers("walls")):
        return document, selection
    walls, renumbered = change(document["walls"], numbers)
    parts = (
        *(each for each in selection.parts if each.key != "walls"),
        *(Part("walls", each) for each in renumbered),
    )
    return with_entries(document, "walls", walls), replace(selection, parts=parts)
