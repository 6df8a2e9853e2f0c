"""Writing Universal VTT. What the format lacks goes under a key of our own, which other tools pass over."""

import base64
import json
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

import shapely

from engine.fight.state.one_level import whole_of
from engine.fight.state.situation import Situation
from engine.files.importers.uvtt import ENFILADE_FIELDS, ENFILADE_KEY, LAMPLIGHT, fingerprint_of
from engine.files.scenarios.raw_scenario import Document
from engine.scenario.model import Scenario, WallSpec
from engine.scenario.problems import Problem
from engine.scenario.props import as_terrain_and_lights
from engine.space.segments import region_of
from engine.space.units import TOUCH, Point, level_of

_PORTALS = {"door": True, "curtain": True, "window": False}
"""The `closed` flag for each kind. Other tools read a portal that is not closed as a window."""
_DAYLIGHT, _NIGHT = "ffffffff", "ff202030"


def cells_covered(situation: Situation) -> tuple[int, int]:
    """The size of the picture, from the map's corner. The format counts it in whole squares."""
    width, height = situation.grid.extent
    return math.ceil(width - TOUCH), math.ceil(height - TOUCH)


def uvtt_of(situation: Situation, picture: bytes, pixels_per_cell: int, has_grid: bool = False) -> bytes:
    """`picture` should show `cells_covered`, and `has_grid` says that it shows their lines.

    Doors are written as they now stand.
    """
    scenario = _exported(situation)
    walls = scenario.walls
    solid = [cell for cell, ground in situation.loaded.geometry.layout.terrain.items() if ground.solid]
    rock = shapely.get_rings(shapely.get_parts(shapely.simplify(region_of(situation.grid, solid), TOUCH)))
    content: Document = {
        "format": 0.3,
        "resolution": {
            "map_origin": _xy((0, 0)),
            "map_size": _xy(cells_covered(situation)),
            "pixels_per_grid": pixels_per_cell,
        },
        "line_of_sight": [_line(wall.points) for wall in walls if wall.kind == "wall"]
        + [_line(ring.coords) for ring in rock],
        "objects_line_of_sight": [],
        "portals": [
            _portal(*edge, _PORTALS[wall.kind])
            for wall in walls
            if wall.kind in _PORTALS
            for edge in pairwise(wall.points)
        ],
        "environment": {
            "baked_lighting": bool(scenario.picture and scenario.picture.has_lighting),
            "ambient_light": _NIGHT if scenario.dark else _DAYLIGHT,
        },
        "lights": [
            {
                "position": _xy(light.point),
                "range": max(light.radii),
                "intensity": 1,
                "color": f"ff{light.colour[1:]}" if light.colour else LAMPLIGHT,
                "shadows": True,
            }
            for light in scenario.lights
            if light.on and not light.darkness
        ],
    }
    own = scenario.model_dump(mode="json", include=set(ENFILADE_FIELDS), exclude_defaults=True)
    content[ENFILADE_KEY] = {
        "fingerprint": fingerprint_of(content),
        "name": scenario.name,
        "has_grid": has_grid,
    } | own
    content["image"] = base64.b64encode(picture).decode()
    return json.dumps(content, separators=(",", ":")).encode()


def losses_in_uvtt(situation: Situation) -> tuple[Problem, ...]:
    """What other tools will not see as it is here, and what the file does not hold at all."""
    scenario, state = _exported(situation), situation.state
    walls, props, whole = scenario.walls, situation.scenario.props, whole_of(situation)
    kinds = Counter(wall.kind for wall in walls)
    grounds = situation.loaded.geometry.layout.terrain.values()
    darkness = sum(light.darkness for light in scenario.lights)
    counts = {
        ("walls", "other tools will see secret doors as plain ones"): sum(each.secret for each in walls),
        ("walls", "other tools will see open and locked doors as closed"): sum(
            each.state != "closed" for each in walls
        ),
        (
            "walls",
            "other tools will see one-way and terrain walls, and see-through doors, as plain ones",
        ): sum(bool(each.one_way or each.terrain or each.see_through) for each in walls),
        ("walls", "other tools will not see the heights of walls"): sum(
            (each.bottom, each.top) != (None, None) for each in walls
        ),
        ("stairs", "stairs were left out"): sum(
            whole.shown_level in (level_of(each.start), level_of(each.end)) for each in whole.layout.stairs
        ),
        ("walls", "other tools will see curtains as doors"): kinds["curtain"],
        ("walls", "some tools will see windows as open doors"): kinds["window"],
        ("walls", "other tools will not see low walls and barricades"): kinds["low"] + kinds["barricade"],
        ("terrain", "other tools will see cells of terrain and height only if the picture shows them"): sum(
            not each.solid for each in grounds
        ),
        ("lights", "other tools will see only the whole radius of lights"): len(scenario.lights) - darkness,
        ("lights", "other tools will not see sources of darkness"): darkness,
        ("", "props and labels are now part of the picture"): len(props) + len(scenario.labels),
        ("tokens", "tokens were left out"): len(state.tokens),
        ("", "items and traps were left out"): len(state.map_objects),
        ("", "devices and jamming zones were left out"): len(state.devices) + len(scenario.jamming),
        ("notes", "notes were left out"): len(scenario.notes),
    }
    problems = [Problem(place, f"{cause} ({n:,})", "warning") for (place, cause), n in counts.items() if n]
    if scenario.grid.shape != "square":
        problems.insert(0, Problem("grid", "other tools will lay squares over the hexes", "warning"))
    return tuple(problems)


def _exported(situation: Situation) -> Scenario:
    scenario = situation.scenario.model_copy(update={"walls": _current_walls(situation)})
    return as_terrain_and_lights(scenario, situation.loaded.geometry.layout)


def _current_walls(situation: Situation) -> tuple[WallSpec, ...]:
    doors, loaded = situation.state.doors, situation.loaded
    return tuple(
        spec.model_copy(update={"state": door.state, "secret": door.secret})
        if wall.kind == "door" and (door := doors.get(wall.id or ""))
        else spec
        for spec, wall in zip(loaded.scenario.walls, loaded.geometry.layout.walls, strict=True)
    )


def _xy(point: Sequence[float]) -> Document:
    return {"x": round(point[0], 6), "y": round(point[1], 6)}


def _line(points: Iterable[Sequence[float]]) -> list[Document]:
    return [_xy(point) for point in points]


def _portal(start: Point, end: Point, closed: bool) -> Document:
    return {
        "position": _xy(((start[0] + end[0]) / 2, (start[1] + end[1]) / 2)),
        "bounds": _line((start, end)),
        "rotation": round(math.atan2(end[1] - start[1], end[0] - start[0]), 6),
        "closed": closed,
        "freestanding": False,
    }
