"""Foundry VTT scenes, and Dungeon Alchemist's export for Foundry."""

from collections import Counter
from typing import Any

from engine.files.importers.builder import MOST_ENTRIES, ScenarioBuilder, colour_in
from engine.files.importers.foundry_scene import GRIDLESS, Drawing, Light, Scene, Tile, Wall
from engine.files.importers.foundry_tiles import ScenePainter
from engine.files.importers.source import SourceFile, list_length
from engine.files.scenarios.raw_scenario import RawScenario
from engine.scenario.model import MOST_SEGMENTS
from engine.scenario.problems import bad_file
from engine.scenario.wording import quoted, unknown, unused_name

_FREE, _PROXIMITY, _REVERSE_PROXIMITY = 0, 30, 40
_LIMITED = (2, 10)
_SECRET = 2
_STATES = {1: "open", 2: "locked"}
_KINDS = {(True, True): "wall", (True, False): "window", (False, True): "curtain"}
"""The kind of wall, by whether it stops movement and whether it stops sight."""
_NO_COLOUR = "#000000"
_DARK_THRESHOLD = 0.5
_DROPPED_KEYS = ("tokens", "sounds", "templates", "regions")


def scenes_by_name(scenes: list[dict[str, Any]]) -> dict[str, dict[str, Any]]:
    named: dict[str, dict[str, Any]] = {}
    seen: Counter[str] = Counter()
    for scene in scenes:
        name = str(scene.get("name") or "").strip() or "Untitled"
        seen[name] += 1
        named[unused_name(name if seen[name] == 1 else f"{name} {seen[name]}", named)] = scene
    return named


def convert(source: SourceFile) -> RawScenario:
    scenes = scenes_by_name(source.content)
    name = _choose_scene(source, list(scenes))
    content = scenes[name]
    source.check_limit(list_length(content.get("walls")), MOST_SEGMENTS, "wall segments")
    for key in ("lights", "notes", "tiles"):
        source.check_limit(list_length(content.get(key)), MOST_ENTRIES, key)
    if isinstance(content.get("grid"), dict):
        content = content | {"grid": {"size": 100} | content["grid"]}
    scene = source.validate(Scene, content)
    builder = ScenarioBuilder(source, scene.mapping, scene.name)
    if len(scenes) > 1 and source.scene is None:
        builder.warn("", f"the file holds {len(scenes):,} scenes, and this is the first, {quoted(name)}")
    painter = ScenePainter(builder, scene)
    painter.set_picture([tile for tile in scene.tiles if _is_on_level(builder, scene, tile, "tiles")])
    builder.look_for_grid_lines()
    _warn_about_grid(builder, scene)
    _add_walls(
        builder, painter, [wall for wall in scene.walls if _is_on_level(builder, scene, wall, "walls")]
    )
    for light in scene.lights:
        if _is_on_level(builder, scene, light, "lights"):
            _add_light(builder, scene, light)
    _set_darkness(builder, scene)
    _add_notes_and_labels(builder, scene)
    for key in _DROPPED_KEYS:
        builder.warn_count("", f"{key} were dropped", list_length(content.get(key)))
    for key in ("foreground", "weather"):
        if content.get(key):
            builder.warn("", f"the {key} was dropped")
    builder.warn_count("", "other levels were dropped", len(scene.levels[1:]))
    return builder.build()


def _choose_scene(source: SourceFile, names: list[str]) -> str:
    if source.scene is None or source.scene in names:
        return source.scene or names[0]
    for name in names:
        if name.casefold() == source.scene.strip().casefold():
            return name
    raise bad_file(source.path, unknown("scene", source.scene, names))


def _warn_about_grid(builder: ScenarioBuilder, scene: Scene) -> None:
    if scene.type == GRIDLESS:
        builder.warn("grid", f"the scene has none, and was given squares of {scene.size:g} pixels")
    if scene.distance and (scene.distance, (scene.units or "ft").lower().strip(". ")) != (5, "ft"):
        scale = f"{scene.distance:g} {scene.units or 'units'}"
        builder.warn("grid", f"a cell was {scale}; here the rule set says how long it is")


def _is_on_level(
    builder: ScenarioBuilder, scene: Scene, placeable: Wall | Light | Drawing | Tile, key: str
) -> bool:
    if scene.levels and placeable.levels and scene.level.id not in placeable.levels:
        builder.warn_count(key, f"{key} of other levels were dropped")
        return False
    return True


def _add_walls(builder: ScenarioBuilder, painter: ScenePainter, walls: list[Wall]) -> None:
    """A door that does not stop movement is a shutter or a curtain, so it cuts no gap in other walls."""
    shutters = []
    for wall in walls:
        if wall.door and wall.move == _FREE:
            shutters.append(wall)
        else:
            _add_wall(builder, painter, wall)
    builder.cut_openings(("door",))
    for wall in shutters:
        _add_wall(builder, painter, wall)


def _add_wall(builder: ScenarioBuilder, painter: ScenePainter, wall: Wall) -> None:
    stops_sight = wall.sight not in (_FREE, _PROXIMITY)
    kind = "door" if wall.door else _KINDS.get((wall.move != _FREE, stops_sight))
    if kind is None:
        builder.warn_count("walls", "walls that stop neither movement nor sight were dropped")
        return
    changes = {
        "one-way walls now work from both sides": wall.dir,
        "terrain walls, which limit sight, now stop it": wall.sight in _LIMITED,
        "walls that are seen through from close by are now seen through from anywhere": wall.sight
        == _PROXIMITY
        and not wall.door,
        "walls that are seen through from afar now stop sight": wall.sight == _REVERSE_PROXIMITY,
        "doors that let sight or movement through now stop both": wall.door
        and not (stops_sight and wall.move),
        "walls that treat light and sight differently now treat both as sight": wall.light is not None
        and (wall.light not in (_FREE, _PROXIMITY)) != stops_sight,
    }
    for cause, applies in changes.items():
        builder.warn_count("walls", cause, bool(applies))
    x, y, to_x, to_y = wall.c
    ends, state = ((x, y), (to_x, to_y)), _STATES.get(wall.ds, "closed")
    builder.add_wall(ends, kind, state, wall.door == _SECRET, painter.is_blank_along(*ends))


def _add_light(builder: ScenarioBuilder, scene: Scene, light: Light) -> None:
    bright, dim = ((radius or 0) / scene.cell_length for radius in (light.bright, light.dim))
    is_darkness = light.negative or min(bright, dim, light.luminosity or 0) < 0
    most = 1 if light.most_darkness is None else light.most_darkness
    # A light that waits for night does no harm by day, but darkness would blind.
    if light.hidden or (is_darkness and not (light.least_darkness or 0) <= (scene.darkness or 0) <= most):
        builder.warn_count("lights", "lights that are switched off were dropped")
    elif is_darkness:
        builder.add_light(light.point, abs(bright), abs(dim), darkness=True)
    else:
        colour = colour_in(light.colour) if light.colour_strength != 0 else None
        builder.add_light(light.point, bright, dim, None if colour == _NO_COLOUR else colour)
        builder.warn_count("lights", "animated lights are now still", bool(light.animation))
        builder.warn_count("lights", "cones of light now shine all round", 0 < (light.angle or 0) < 360)
        builder.warn_count("lights", "lights that shone through walls no longer do", not light.walls)


def _set_darkness(builder: ScenarioBuilder, scene: Scene) -> None:
    darkness = scene.darkness or 0
    has_lights = any("darkness" not in light for light in builder.document.get("lights", ()))
    has_daylight = scene.daylight and (
        scene.daylight_threshold is None or darkness <= scene.daylight_threshold
    )
    if scene.token_vision and not has_daylight and (darkness >= _DARK_THRESHOLD or has_lights):
        builder.document["dark"] = True
        if darkness < 1:
            builder.warn("dark", "the scene has no global light, so the map is dark but for its lights")
    elif darkness:
        builder.warn("dark", f"the darkness of {darkness:g} was dropped, and the whole map is lit")


def _add_notes_and_labels(builder: ScenarioBuilder, scene: Scene) -> None:
    for note in scene.notes:
        builder.add_note(note.point, note.text)
    builder.warn_count("notes", "map pins became notes, without their journal entries", len(scene.notes))
    for drawing in scene.drawings:
        middle = drawing.x + (drawing.width or 0) / 2, drawing.y + (drawing.height or 0) / 2
        if not drawing.text.strip():
            builder.warn_count("", "drawings without text were dropped")
        elif drawing.hidden or drawing.text_opacity == 0:
            builder.add_note(middle, drawing.text)
        elif _is_on_level(builder, scene, drawing, "labels"):
            builder.add_label(middle, drawing.text, drawing.font_size / scene.size)
