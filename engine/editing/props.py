"""Snapping, turning, flipping, scaling and scattering the props of a document."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from random import Random
from typing import Any

import numpy as np

from engine.editing.parts import Part, entries_of, to_json_value
from engine.fight.state.situation import Situation
from engine.files.scenarios.raw_scenario import Document
from engine.scenario.model import LARGEST_PROP_SCALE, SMALLEST_PROP_SCALE, PropSpec
from engine.scenario.props import cells_under, core_of, extent_of, is_icon, kind_of, meaning_of, point_on
from engine.space.grids import Grid
from engine.space.units import Point

Entry = dict[str, Any]

_DECIMALS = 3
_ON_THE_GRID = 0.01
_SCATTERED_SCALES = (0.8, 1.2)
_SPACING = 0.45
"""Scattered props keep this share of the sum of their lengths apart."""
_JITTER = 0.12
_TRIES_A_DAB = 12


def spec_of(entry: Entry) -> PropSpec:
    return PropSpec.model_validate(entry)


def snapped(entry: Entry, grid: Grid) -> Entry:
    """The prop moved the least way that makes it fill whole cells."""
    prop = spec_of(entry)
    anchor = _anchor_of(prop)
    return _moved(entry, anchor, grid.centre(grid.cell_at(anchor)))


def turned(entry: Entry, degrees: float, about: Point | None = None) -> Entry:
    """The prop turned clockwise, about its own middle unless a point is given."""
    prop = spec_of(entry)
    pivot = complex(*about or prop.point)
    place = pivot + (complex(*prop.point) - pivot) * np.exp(1j * math.radians(degrees))
    return _with(entry, rotation=round(prop.rotation + degrees, 1) % 360, point=(place.real, place.imag))


def turned_on_grid(entry: Entry, grid: Grid, degrees: float) -> Entry:
    """As `turned`, but a prop that fills whole cells turns about one of them if its middle would not do."""
    prop = spec_of(entry)
    anchor, (width, depth) = _anchor_of(prop), map(round, core_of(prop))
    is_snapped = math.dist(anchor, grid.centre(grid.cell_at(anchor))) < _ON_THE_GRID
    return turned(entry, degrees, anchor if is_snapped and (width + depth) % 2 else None)


def flipped(entry: Entry, about_x: float | None = None) -> Entry:
    """The prop mirrored left to right on the map, about its own middle unless a line is given."""
    prop = spec_of(entry)
    x, y = prop.point
    point = (x if about_x is None else 2 * about_x - x), y
    return _with(entry, flipped=not prop.flipped, rotation=-prop.rotation % 360, point=point)


def scaled(entry: Entry, factor: float) -> Entry:
    scale = min(max(spec_of(entry).scale * factor, SMALLEST_PROP_SCALE), LARGEST_PROP_SCALE)
    return _with(entry, scale=1 if abs(scale - 1) < 0.02 else round(scale, 2))


def with_props_changed(
    document: Document, selection: Iterable[Part], change: Callable[[Entry], Entry]
) -> Document:
    """Apply a change to each of the selected parts that is a prop."""
    entries = entries_of(document, "props")
    for part in (part for part in selection if part.key == "props"):
        entries[part.number] = change(entries[part.number])
    return {**document, "props": entries} if entries else document


def with_defaults(entry: Entry) -> Entry:
    """The entry with what it takes from its kind written out, for a form to show."""
    kind = kind_of(spec_of(entry)).model_dump(
        mode="json", include={"footprint", "meaning", "made_of", "light"}
    )
    return {key: value for key, value in kind.items() if value} | entry


def unused_fields(entry: Entry) -> tuple[str, ...]:
    """The fields that a form for this prop has no use for."""
    return ("kind", "picture", *(("footprint",) if is_icon(spec_of(entry)) else ("icon", "size")))


def with_light_removed(entry: Entry) -> Entry:
    """Leaving the key out would bring back the light of the prop's kind, so that is put out."""
    lamp = kind_of(spec_of(entry)).light
    return {**entry, "light": {**lamp.model_dump(exclude_unset=True), "lit": False}} if lamp else entry


class Scatter:
    """One stroke of the brush. It keeps clear of walls, rock, tokens and other props."""

    def __init__(self, situation: Situation, choices: Sequence[Entry], radius: float, random: Random) -> None:
        self.entries: list[Entry] = []
        self._situation, self._choices, self._radius, self._random = situation, choices, radius, random
        self._last: Point | None = None
        self._taken = {cell for token in situation.tokens for cell in situation.cells(token)}
        self._taken.update(situation.scenario.start_cells)
        lengths = (max(extent_of(spec_of({**each, "point": (0, 0)}))) for each in choices)
        self._longest = max(lengths) * _SCATTERED_SCALES[1]
        self._near: dict[tuple[int, int], list[tuple[Point, float]]] = defaultdict(list)
        for prop in situation.scenario.props:
            self._note(prop)

    def move_to(self, point: Point) -> None:
        """Dab along the way, so that a quick stroke is as thick as a slow one."""
        start, step = self._last or point, self._radius / 2
        count = int(math.dist(start, point) / step) if self._last else 1
        for share in np.linspace(0, 1, count + 1)[1:].tolist():
            self._last = start[0] + (point[0] - start[0]) * share, start[1] + (point[1] - start[1]) * share
            for _ in range(_TRIES_A_DAB):
                self._try_near(self._last)

    def _try_near(self, middle: Point) -> None:
        random, grid = self._random, self._situation.grid
        angle, distance = random.uniform(0, math.tau), self._radius * math.sqrt(random.random())
        point = middle[0] + distance * math.cos(angle), middle[1] + distance * math.sin(angle)
        entry = _with(random.choice(self._choices), point=point, rotation=random.randrange(360))
        entry = scaled(entry, random.uniform(*_SCATTERED_SCALES))
        if meaning_of(spec_of(entry)) != "none":
            # The rule is on whole cells, so the picture should be near them.
            jitter = random.uniform(-_JITTER, _JITTER), random.uniform(-_JITTER, _JITTER)
            entry = _moved(snapped(entry, grid), (0, 0), jitter)
        if self._fits(prop := spec_of(entry)):
            self.entries.append(entry)
            self._note(prop)

    def _fits(self, prop: PropSpec) -> bool:
        situation, length = self._situation, max(extent_of(prop))
        neighbours = self._near[self._bucket_of(prop.point)]
        if any(math.dist(prop.point, point) < _SPACING * (length + other) for point, other in neighbours):
            return False
        geometry, cells = situation.loaded.geometry, cells_under(situation.grid, prop)
        if not situation.grid.encloses(prop.point) or not self._taken.isdisjoint(cells):
            return False
        width, depth = (_SPACING * side for side in core_of(prop))
        ends = [(-width, 0), (width, 0), (0, -depth), (0, depth)]
        spokes = np.array([(prop.point, point_on(prop, *end)) for end in ends])
        is_open = all(geometry.layout.ground(cell).can_be_entered for cell in cells)
        return is_open and not len(geometry.segments.touching(spokes)[0])

    def _note(self, prop: PropSpec) -> None:
        """File it under every bucket in which it may be in the way. A rug is in nothing's way."""
        if kind_of(prop).height or prop.kind in (each.get("kind") for each in self._choices):
            (x, y), length = prop.point, max(extent_of(prop))
            reach = _SPACING * (length + self._longest)
            first, last = self._bucket_of((x - reach, y - reach)), self._bucket_of((x + reach, y + reach))
            for bucket in product(range(first[0], last[0] + 1), range(first[1], last[1] + 1)):
                self._near[bucket].append((prop.point, length))

    def _bucket_of(self, point: Point) -> tuple[int, int]:
        side = max(self._longest, 4)
        return math.floor(point[0] / side), math.floor(point[1] / side)


def _anchor_of(prop: PropSpec) -> Point:
    """The point of it, nearest its middle, that belongs on the centre of a cell."""
    width, depth = map(round, core_of(prop))
    return point_on(prop, (width % 2 - 1) / 2, (depth % 2 - 1) / 2)


def _moved(entry: Entry, start: Point, end: Point) -> Entry:
    x, y = entry["point"]
    return _with(entry, point=(x + end[0] - start[0], y + end[1] - start[1]))


def _with(entry: Entry, **changes: Any) -> Entry:
    """The entry with these changes, of which those that are the default are left out."""
    result = entry | changes
    result["point"] = [round(part, _DECIMALS) for part in result["point"]]
    unneeded = [key for key, value in changes.items() if value == PropSpec.model_fields[key].default]
    return {key: to_json_value(value) for key, value in result.items() if key not in unneeded}
