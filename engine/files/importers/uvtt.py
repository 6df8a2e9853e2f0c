"""Universal VTT: .dd2vtt, .df2vtt and .uvtt."""

import base64
import math
import zlib
from dataclasses import replace
from typing import Any

import shapely
from pydantic import Field

from engine.files.importers.builder import MOST_ENTRIES, ScenarioBuilder, colour_in
from engine.files.importers.grid_mapping import GridMapping, square_grid_over
from engine.files.importers.source import XY, ExternalModel, Positive, Real, SourceFile, list_length
from engine.files.importers.walls import WallOptions
from engine.files.scenarios.raw_scenario import Document, RawScenario
from engine.rules import installed_ids
from engine.scenario.checks import structural_problems
from engine.scenario.model import FORMAT, MOST_SEGMENTS, VERSION, Scenario
from engine.scenario.problems import BadFile
from engine.space.units import Box

ENFILADE_KEY = "enfilade"
ENFILADE_FIELDS = ("name", "rules", "grid", "walls", "wall_look", "terrain", "dark", "lights")
LAMPLIGHT = "ffffd9a0"
"""What a light with no colour is exported as."""

_WALL_KEYS = ("line_of_sight", "objects_line_of_sight")
_LONGEST_PATH = 1000
_DARK_THRESHOLD = 0.5
_JOINT = 0.05
_LARGEST_OBJECT = 25
"""In cells of area."""


class _Size(ExternalModel):
    x: Positive
    y: Positive


class _Resolution(ExternalModel):
    map_origin: XY = Field(default_factory=lambda: XY(x=0, y=0))
    map_size: _Size


class _Portal(ExternalModel):
    bounds: list[XY] = Field(min_length=2, max_length=2)
    closed: bool = True


class _Light(ExternalModel):
    position: XY
    range: Real = 0
    color: str = LAMPLIGHT
    shadows: bool = True


class _Environment(ExternalModel):
    baked_lighting: bool = False
    ambient_light: str = "ffffffff"


class _Geometry(ExternalModel):
    resolution: _Resolution
    line_of_sight: list[list[XY]] = Field(default_factory=list)
    objects_line_of_sight: list[list[XY]] = Field(default_factory=list)
    portals: list[_Portal] = Field(default_factory=list)
    lights: list[_Light] = Field(default_factory=list)

    @property
    def fingerprint(self) -> int:
        lines = [*self.line_of_sight, *self.objects_line_of_sight, *(each.bounds for each in self.portals)]
        lines += [[each.position] for each in self.lights] + [[self.resolution.map_origin]]
        size = self.resolution.map_size
        numbers = [size.x, size.y, *(part for line in lines for vertex in line for part in vertex.point)]
        numbers += [each.closed for each in self.portals] + [each.range for each in self.lights]
        numbers += [
            zlib.crc32(each.color.lower().encode()) for each in self.lights if each.color.lower() != LAMPLIGHT
        ]
        return zlib.crc32(repr([round(number * 1000) for number in numbers]).encode())


class _Map(_Geometry):
    environment: _Environment = Field(default_factory=_Environment)
    image: str = ""
    software: Any = None


def fingerprint_of(content: Document) -> int:
    """Return a checksum of the standard keys. It shows whether another tool edited a map we exported."""
    return _Geometry.model_validate(content).fingerprint


def convert(source: SourceFile) -> RawScenario:
    content = source.content
    lines = [line for key in _WALL_KEYS if list_length(content.get(key)) for line in content[key]]
    segments = sum(max(list_length(line) - 1, 1) for line in lines) + list_length(content.get("portals"))
    source.check_limit(segments, MOST_SEGMENTS, "wall segments")
    source.check_limit(list_length(content.get("lights")), MOST_ENTRIES, "lights")
    map = source.validate(_Map, content)
    (left, top), size = map.resolution.map_origin.point, map.resolution.map_size
    box = left, top, left + size.x, top + size.y
    source.progress(0.3, "Reading the picture")
    if saved := _read_enfilade_key(source, content.get(ENFILADE_KEY), map):
        grid = saved["grid"]
        builder = ScenarioBuilder(source, GridMapping(grid["shape"], grid["columns"], grid["rows"]))
        builder.document |= saved
        _add_picture(builder, map, box)
        if "picture" in builder.document and content[ENFILADE_KEY].get("has_grid") is True:
            builder.document["picture"]["has_grid"] = True
        return builder.build()

    # The picture's corner is a corner of the grid, wherever the crop began.
    cells = square_grid_over((0, 0, size.x, size.y), (1, 1))
    builder = ScenarioBuilder(source, GridMapping("square", cells.columns, cells.rows, (left, top)))
    if ENFILADE_KEY in content:
        builder.warn(
            ENFILADE_KEY, "it does not match the rest of the file, so only the standard keys were read"
        )
    _add_picture(builder, map, box)
    builder.look_for_grid_lines()
    for line in map.line_of_sight:
        builder.add_wall([vertex.point for vertex in line])
    _add_objects(builder, map)
    _add_portals(builder, map)
    _add_lights(builder, map)
    return replace(builder.build(), origin=(left, top))


def _read_enfilade_key(source: SourceFile, saved: Any, map: _Map) -> Document | None:
    """Return the scenario fields that our own export saved, or None if they are outdated or invalid."""
    if not isinstance(saved, dict) or saved.get("fingerprint") != map.fingerprint:
        return None
    parts = {key: saved[key] for key in ENFILADE_FIELDS if key in saved}
    try:
        scenario = source.validate(Scenario, {"format": FORMAT, "version": VERSION} | parts)
    except BadFile:
        return None
    if any(structural_problems(scenario)):
        return None
    left_out = set() if scenario.rules in installed_ids() else {"rules"}
    return scenario.model_dump(mode="json", include=set(parts) - left_out, exclude_unset=True)


def _add_picture(builder: ScenarioBuilder, map: _Map, box: Box) -> None:
    _read_picture(builder, map.image, box)
    if "picture" in builder.document and map.environment.baked_lighting:
        builder.document["picture"]["has_lighting"] = True


def _read_picture(builder: ScenarioBuilder, image: str, box: Box) -> None:
    text = image.partition(",")[2] if image.startswith("data:") else image
    if not text.strip() or (len(text) < _LONGEST_PATH and "." in text):
        builder.load_picture(text.strip(), box)
        return
    try:
        builder.set_picture(base64.b64decode(text + "=="), box)
    except ValueError:
        builder.warn("picture", "it was left out: its base64 text is damaged")


def _is_from_arkenforge(map: _Map) -> bool:
    return "arkenforge" in str(map.software).lower()


def _add_objects(builder: ScenarioBuilder, map: _Map) -> None:
    """A terrain wall shows the pillar or the tree that it outlines. Round a room, it would show the room.

    Arkenforge puts its rooms here too.
    """
    for line in map.objects_line_of_sight:
        points = [vertex.point for vertex in line]
        is_ring = len(points) > 3 and math.dist(points[0], points[-1]) < _JOINT
        is_object = (
            is_ring and not _is_from_arkenforge(map) and shapely.Polygon(points).area <= _LARGEST_OBJECT
        )
        builder.add_wall(points, options=WallOptions(terrain=is_object))
        builder.warn_count("walls", "outlines that may be of rooms became plain walls", not is_object)


def _add_portals(builder: ScenarioBuilder, map: _Map) -> None:
    """A portal that is not closed is an open door in Arkenforge, and usually a window in other tools."""
    unclosed = "door" if _is_from_arkenforge(map) else "window"
    for portal in map.portals:
        kind, state = ("door", "closed") if portal.closed else (unclosed, "open")
        builder.add_wall([vertex.point for vertex in portal.bounds], kind, state)
    taken_for = "open doors" if unclosed == "door" else "windows"
    count = sum(not each.closed for each in map.portals)
    builder.warn_count("walls", f"portals that are not closed became {taken_for}", count)
    builder.cut_openings()
    builder.open_sealed_rooms()


def _add_lights(builder: ScenarioBuilder, map: _Map) -> None:
    for light in map.lights:
        builder.add_light(
            light.position.point,
            light.range / 2,
            light.range,
            colour_in(light.color) if light.color != LAMPLIGHT else None,
        )
    if map.lights:
        builder.warn("lights", "the lights' intensity was dropped; each is bright to half of its range")
    builder.warn_count(
        "lights", "lights that cast no shadows now do", sum(not each.shadows for each in map.lights)
    )
    colour = colour_in(map.environment.ambient_light)
    brightest = max(bytes.fromhex(colour[1:])) / 255 if colour else 1
    if brightest < _DARK_THRESHOLD:
        builder.document["dark"] = True
        builder.warn("dark", "the ambient light is low, so the map is dark but for its lights")
    elif brightest < 1:
        builder.warn("dark", "the ambient light was dropped, and the whole map is lit")
