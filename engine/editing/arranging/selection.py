"""What is selected on a map: parts, painted cells, and the rest of a building on other levels."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import shapely

from engine.editing import openings, rooms
from engine.editing.documents import grid_of
from engine.editing.parts import PART_KEYS, Part, entries_of, entry_of, marks_of, with_marks
from engine.editing.picking import PartShapes
from engine.editing.places import only_here, places_in
from engine.editing.terrain import GROUND_KEYS, HEIGHT_KEYS, connected_groups
from engine.files.scenarios.raw_scenario import Document
from engine.space.segments import region_of
from engine.space.units import Cell, Point

TERRAIN_LAYERS = {"ground": GROUND_KEYS, "height": HEIGHT_KEYS}
FLOOR, STORY = "floor", "story"
STORY_KEYS = ("start_cells", "goals", "reinforcements", "triggers", "stairs")
_EAVES = 0.5
"""What is this near a building's walls is part of it."""


@dataclass(frozen=True)
class Selection:
    parts: tuple[Part, ...] = ()
    cells: Mapping[str, frozenset[Cell]] = field(default_factory=dict)
    """By layer: one of TERRAIN_LAYERS, the level's FLOOR, or the cells that the STORY uses."""
    others: Mapping[str, "Selection"] = field(default_factory=dict)
    """By level, the storeys above and below. They move and turn with it, but are not copied or deleted."""
    pivot: Point | None = None
    """What it last turned about. Using that again brings it back to where it was."""

    def __bool__(self) -> bool:
        return bool(self.parts or self.cells)

    def __or__(self, other: "Selection") -> "Selection":
        cells = {name: self.on(name) | other.on(name) for name in (*self.cells, *other.cells)}
        levels = (*self.others, *other.others)
        others = {id: self.others.get(id, Selection()) | other.others.get(id, Selection()) for id in levels}
        return Selection(tuple(dict.fromkeys((*self.parts, *other.parts))), cells, others)

    def on(self, layer: str) -> frozenset[Cell]:
        return self.cells.get(layer, frozenset())

    @property
    def all_cells(self) -> frozenset[Cell]:
        return frozenset().union(*self.cells.values())

    def numbers(self, key: str) -> set[int]:
        return {part.number for part in self.parts if part.key == key}

    def enclosure(self, document: Document) -> shapely.Geometry:
        return rooms.enclosure_of(document["walls"][number] for number in self.numbers("walls"))


def selection_within(document: Document, shapes: PartShapes, region: shapely.Geometry) -> Selection:
    """All that lies wholly in a region and is not locked, and all that is inside its walls."""
    found = [each for each in shapes.parts_within(region) if not is_locked(document, each)]
    enclosure = Selection(tuple(found)).enclosure(document)
    found = with_groups(document, shapes, [*found, *shapes.parts_standing_in(enclosure)])
    parts = tuple(each for each in found if not is_locked(document, each))
    return Selection(parts, painted_cells(document, region, enclosure))


def painted_cells(
    document: Document, region: shapely.Geometry, enclosure: shapely.Geometry
) -> dict[str, frozenset[Cell]]:
    """Those in the enclosure, and each patch that lies wholly in the region. A passing river is left."""
    grid, found = grid_of(document), dict[str, frozenset[Cell]]()
    within, enclosed = (set[Cell](rooms.cells_in(grid, each)) for each in (region, enclosure))
    for layer, cells in _painted(document):
        patches = (each for each in connected_groups(grid, cells, within) if each <= within)
        inside = rooms.cells_under(grid, enclosure) if layer == FLOOR else enclosed
        if taken := cells.intersection(inside).union(*patches):
            found[layer] = found.get(layer, frozenset()) | taken
    return found


def storeys_of(
    document: Document, selection: Selection, levels: Mapping[str, Callable[[], tuple[Document, PartShapes]]]
) -> dict[str, Selection]:
    """If the selection is a whole building, what stands mostly over or under it on each of the levels."""
    plan, walls = (
        _plan_of(document, selection.enclosure(document), selection.on(FLOOR)),
        selection.numbers("walls"),
    )
    lines = [shapely.LineString(each["points"]) for each in entries_of(document, "walls")] if levels else []
    own = shapely.MultiLineString([line for number, line in enumerate(lines) if number in walls])
    rest = [line for number, line in enumerate(lines) if number not in walls]
    is_floor_left = bool(selection.on(FLOOR)) and any(
        not each <= selection.on(FLOOR)
        for each in connected_groups(grid_of(document), {*map(tuple, document["cells"])}, selection.on(FLOOR))
    )
    if (
        shapely.is_empty(plan)
        or is_floor_left
        or (rest and shapely.dwithin(own, rest, openings.TOUCHING).any())
    ):
        return {}
    found = {}
    for level, load in levels.items():
        other, shapes = load()
        floor = map(tuple, other.get("cells") or ())
        buildings = shapely.get_parts(_plan_of(other, rooms.enclosure_of(entries_of(other, "walls")), floor))
        over = [each for each in buildings if 2 * each.intersection(plan).area > each.area]
        if over and (storey := selection_within(other, shapes, shapely.union_all(over))):
            found[level] = storey
    return found


def with_attached(document: Document, parts: Iterable[Part]) -> tuple[Part, ...]:
    """Add the doors and floors of whole walls. A lone piece of wall brings the rest of that wall."""
    parts, walls = tuple(parts), entries_of(document, "walls")
    if not (chosen := Selection(parts).numbers("walls")):
        return parts
    runs = (
        run
        for run in openings.runs_of(walls, sorted(chosen))
        if len(parts) == 1 or all(each in chosen or openings.is_opening(walls[each]) for each in run)
    )
    numbers = chosen | openings.without_shared_openings(walls, chosen.union(*runs))
    floors = rooms.floors_of(document, numbers)
    added = (*(Part("walls", each) for each in sorted(numbers)), *(Part("floors", each) for each in floors))
    return tuple(dict.fromkeys((*parts, *(each for each in added if not is_locked(document, each)))))


def is_locked(document: Document, part: Part) -> bool:
    return bool(marks_of(entry_of(document, part)).get("locked"))


def group_of(document: Document, part: Part) -> int | None:
    group: int | None = marks_of(entry_of(document, part)).get("group")
    return group


def with_groups(document: Document, shapes: PartShapes, parts: Collection[Part]) -> list[Part]:
    """The parts, and the other members of their groups."""
    groups = {group_of(document, each) for each in parts} - {None}
    members = (each for each in shapes.by_part if groups and group_of(document, each) in groups)
    return [*dict.fromkeys((*parts, *members))]


def with_parts_marked(document: Document, parts: Collection[Part], **marks: Any) -> Document:
    """Set their `group` or `locked`. None clears one."""
    chosen = set(parts)
    return document | {
        key: [
            with_marks(each, **marks) if Part(key, number) in chosen else each
            for number, each in enumerate(document[key])
        ]
        for key in PART_KEYS
        if key in document
    }


def _plan_of(document: Document, enclosure: shapely.Geometry, floor: Iterable[Cell]) -> shapely.Geometry:
    return shapely.union(enclosure, region_of(grid_of(document), floor)).buffer(_EAVES, join_style="mitre")


def _painted(document: Document) -> Iterator[tuple[str, set[Cell]]]:
    for patch in entries_of(document, "terrain"):
        layers = (name for name, keys in TERRAIN_LAYERS.items() if any(key in patch for key in keys))
        yield from ((name, {*map(tuple, patch.get("cells", ()))}) for name in layers)
    yield FLOOR, {*map(tuple, document.get("cells") or ())}
    story = [{"start_cells": entries_of(document, "start_cells")}]
    story += [
        each
        for key in STORY_KEYS[1:]
        for each in entries_of(document, key)
        if not marks_of(each).get("locked")
    ]
    yield from ((STORY, {*places_in(only_here(each))}) for each in story)
