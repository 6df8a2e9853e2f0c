"""The shape of each part of a document, for picking it with the mouse and outlining it."""

from typing import Any

import numpy as np
import shapely

from engine.editing.parts import PART_KEYS, Part, entries_of
from engine.editing.places import is_pair, only_here, places_in
from engine.fight.state.one_level import whole_of
from engine.fight.state.situation import Situation
from engine.files.scenarios.raw_scenario import Document
from engine.scenario.model import MAP_KEYS, PropSpec
from engine.scenario.props import outline_of_prop
from engine.space.segments import region_of
from engine.space.units import Point

_MARKER_RADIUS = 0.28
_STAIRS_RADIUS = 0.42
_CARRIED_DEVICE_OFFSET = (-0.41, -0.29)
_LETTER_WIDTH = 0.62
_PICKED_BY_LINE = ("walls", "cables", "floors", "jamming", "triggers")
"""A click near these picks them. Other parts lie on top of floors and areas, so only their edges count."""


class PartShapes:
    def __init__(self, document: Document, situation: Situation, keys: tuple[str, ...] = PART_KEYS) -> None:
        self._situation = situation
        self.by_part = {
            Part(key, number): shape
            for key in keys
            for number, entry in enumerate(entries_of(document, key))
            if (here := _on_this_level(key, entry)) and (shape := self._shape_of(key, here)) is not None
        }
        self._parts = list(self.by_part)
        self._tree = shapely.STRtree(list(self.by_part.values()))

    def part_at(self, point: Point, tolerance: float, only: str | None = None) -> Part | None:
        """Return the topmost part at the point, or the nearest and smallest. `only` limits it to one list."""
        pointer = shapely.Point(point)
        near = [self._parts[number] for number in self._tree.query(pointer, "dwithin", tolerance)]
        distances = {part: shapely.distance(self.by_part[part], pointer) for part in near}
        hits = (
            part
            for part, distance in distances.items()
            if only in (None, part.key) and (distance == 0 or part.key in _PICKED_BY_LINE)
        )

        def rank(part: Part) -> tuple[int, float, float]:
            return PART_KEYS.index(part.key), distances[part], float(shapely.area(self.by_part[part]))

        return min(hits, key=rank, default=None)

    def parts_within(self, region: shapely.Geometry) -> list[Part]:
        return [self._parts[number] for number in sorted(self._tree.query(region, "covers"))]

    def parts_standing_in(self, region: shapely.Geometry) -> list[Part]:
        """Those that stand on a point of the region, though they may reach out of it."""
        near = (self._parts[number] for number in sorted(self._tree.query(region)))
        standing = (part for part in near if part.key not in (*_PICKED_BY_LINE, "stairs"))
        return [part for part in standing if shapely.covers(region, shapely.centroid(self.by_part[part]))]

    def _shape_of(self, key: str, entry: Any) -> shapely.Geometry | None:
        situation, grid = self._situation, self._situation.grid
        if key == "cables":
            ends = [_device_position(whole_of(situation), id) for id in entry]
            is_here = any(id in situation.state.devices for id in entry)
            return shapely.LineString([*filter(None, ends)]) if is_here and all(ends) else None
        if key in ("walls", "floors"):
            points: list[Point] = entry["points"]
            return shapely.LineString(points + points[:1] * (key == "floors"))
        if key == "labels":
            x, y = map(float, entry["point"])
            half = float(entry.get("size", 0.5)) / 2
            width = half * _LETTER_WIDTH * len(entry["text"]) + 0.1
            return shapely.box(x - width, y - half, x + width, y + half)
        if key == "props":
            return outline_of_prop(PropSpec.model_validate(entry))
        if "point" in entry and key not in ("items", "traps"):
            return shapely.Point(entry["point"]).buffer(_MARKER_RADIUS, 4)
        if key == "tokens" and entry["id"] in situation.state.tokens:
            token = situation.token(entry["id"])
            cells = situation.cells(token) if token.size <= grid.largest_token else (token.cell,)
            return shapely.Point(situation.middle(token)).buffer(0.44 * len(cells) ** 0.5, 4)
        if key == "triggers":
            area = [*places_in(entry["when"])]
            return shapely.boundary(region_of(grid, area)) if area else None
        if key == "stairs":
            return shapely.MultiPoint([*map(grid.centre, places_in(entry))]).buffer(_STAIRS_RADIUS, 4)
        if key == "jamming":
            listed = entry.get("cells") or [entry.get("cell") or (0, 0)]
            zone = region_of(grid, map(tuple, listed))
            return shapely.boundary(zone) if entry.get("cells") else zone
        position = _device_position(situation, entry["id"]) if key == "devices" else None
        if position is None and is_pair(entry.get("cell")):
            position = grid.centre(tuple(np.array(entry["cell"], np.intp)))
        radius = _MARKER_RADIUS * (0.7 if entry.get("carrier") else 1.3)
        return shapely.Point(position).buffer(radius, 4) if position else None


def _device_position(situation: Situation, id: str) -> Point | None:
    device = situation.state.devices.get(id)
    if device is None or device.cell:
        return situation.grid.centre(device.cell) if device and device.cell else None
    x, y = situation.middle(situation.token(device.carrier or ""))
    return x + _CARRIED_DEVICE_OFFSET[0], y + _CARRIED_DEVICE_OFFSET[1]


def _on_this_level(key: str, entry: Any) -> Any:
    """The entry without its places on other levels, or None if it has only those."""
    if key in MAP_KEYS or not any(places_in(entry)):
        return entry
    return here if any(places_in(here := only_here(entry))) else None
