"""Foundry VTT scenes, and Dungeon Alchemist's export for Foundry."""

from collections import Counter
from typing import Any

from engine.files.importers.builder import MOST_ENTRIES, ScenarioBuilder, colour_in
from engine.files.importers.foundry.floors import Builders, add_stairs, cut_holes, lay_floor
from engine.files.importers.foundry.scene import GRIDLESS, Light, Scene
from engine.files.importers.foundry.stairways import stairway_in
from engine.files.importers.foundry.storeys import Storey, Storeys
from engine.files.importers.foundry.tiles import ScenePainter
from engine.files.importers.foundry.tokens import add_tokens, without_misplaced_tokens
from engine.files.importers.foundry.walls import add_walls
from engine.files.importers.source import SourceFile, list_length
from engine.files.scenarios.raw_scenario import RawScenario
from engine.scenario.model import MOST_CELLS, MOST_LEVELS, MOST_SEGMENTS, MOST_TOKENS
from engine.scenario.problems import bad_file
from engine.scenario.wording import quoted, unknown, unused_name

_NO_COLOUR = "#000000"
_DARK_THRESHOLD = 0.5
_DROPPED_KEYS = ("sounds", "templates")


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
    for key in ("lights", "notes", "tiles", "regions"):
        source.check_limit(list_length(content.get(key)), MOST_ENTRIES, key)
    source.check_limit(list_length(content.get("tokens")), MOST_TOKENS, "tokens")
    if isinstance(content.get("grid"), dict):
        content = content | {"grid": {"size": 100} | content["grid"]}
    scene = source.validate(Scene, content)
    builder = ScenarioBuilder(source, scene.mapping, scene.name)
    if len(scenes) > 1 and source.scene is None:
        builder.warn("", f"the file holds {len(scenes):,} scenes, and this is the first, {quoted(name)}")
    _warn_about_grid(builder, scene)
    storeys = Storeys(scene)
    builders = _builders_for(builder, storeys)
    painters = _paint(scene, storeys, builders)
    add_walls(scene, storeys, builders, painters)
    for storey in (each for each in storeys.all if each is not storeys.ground):
        lay_floor(builders[storey], painters[storey])
    cut_holes(scene, storeys, builders)
    add_stairs(scene, storeys, builders)
    for light in scene.lights:
        if home := storeys.home_of(light):
            _add_light(builders[home], scene, light, storeys.altitude_of(light, home))
    _set_darkness(builder, scene, builders)
    _add_notes_and_labels(scene, storeys, builders)
    add_tokens(scene, storeys, builders)
    things = (*scene.lights, *scene.tiles, *scene.drawings)
    strays = sum(storeys.home_of(each) is None for each in things)
    builder.warn_count("", "lights, tiles and drawings that are on no level were dropped", strays)
    others = sum(stairway_in(each) is None for each in scene.regions)
    builder.warn_count("", "regions that are not stairs were dropped", others)
    for key in _DROPPED_KEYS:
        builder.warn_count("", f"{key} were dropped", list_length(content.get(key)))
    for key in ("foreground", "weather"):
        if content.get(key):
            builder.warn("", f"the {key} was dropped")
    return without_misplaced_tokens(builder.build())


def _builders_for(ground: ScenarioBuilder, storeys: Storeys) -> dict[Storey, ScenarioBuilder]:
    ground.source.check_limit(len(storeys.all) - 1, MOST_LEVELS, "or more levels besides the ground")
    cells = len(storeys.all) * ground.grid.columns * ground.grid.rows
    ground.source.check_limit(cells, MOST_CELLS, "cells on all its levels")
    shared = len(storeys.all) - len({each.bottom for each in storeys.all})
    ground.warn_count("levels", "levels at the same height as another were stacked", shared)
    return {
        storey: ground if storey is storeys.ground else ground.add_level(storey.name, elevation)
        for storey, elevation in storeys.elevations.items()
    }


def _paint(scene: Scene, storeys: Storeys, builders: Builders) -> dict[Storey, ScenePainter]:
    painters, painted = {}, 0.0
    homes = [storeys.home_of(tile) for tile in scene.tiles]
    for storey, builder in builders.items():
        painters[storey] = painter = ScenePainter(builder, scene, storeys, storey)
        painter.set_picture(
            [tile for tile, home in zip(scene.tiles, homes, strict=True) if home is storey], painted
        )
        painted = painter.pixels_painted
        builder.look_for_grid_lines()
    return painters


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


def _add_light(builder: ScenarioBuilder, scene: Scene, light: Light, altitude: float) -> None:
    bright, dim = ((radius or 0) / scene.cell_length for radius in (light.bright, light.dim))
    is_darkness = light.negative or min(bright, dim, light.luminosity or 0) < 0
    most = 1 if light.most_darkness is None else light.most_darkness
    # A light that waits for night does no harm by day, but darkness would blind.
    if light.hidden or (is_darkness and not (light.least_darkness or 0) <= (scene.darkness or 0) <= most):
        builder.warn_count("lights", "lights that are switched off were dropped")
    elif is_darkness:
        builder.add_light(light.point, abs(bright), abs(dim), darkness=True, altitude=altitude)
    else:
        colour = colour_in(light.colour) if light.colour_strength != 0 else None
        builder.add_light(
            light.point, bright, dim, None if colour == _NO_COLOUR else colour, altitude=altitude
        )
        builder.warn_count("lights", "animated lights are now still", bool(light.animation))
        builder.warn_count("lights", "cones of light now shine all round", 0 < (light.angle or 0) < 360)
        builder.warn_count("lights", "lights that shone through walls no longer do", not light.walls)


def _set_darkness(builder: ScenarioBuilder, scene: Scene, builders: Builders) -> None:
    darkness = scene.darkness or 0
    lights = (light for each in builders.values() for light in each.document.get("lights", ()))
    has_lights = any("darkness" not in light for light in lights)
    has_daylight = scene.daylight and (
        scene.daylight_threshold is None or darkness <= scene.daylight_threshold
    )
    if scene.token_vision and not has_daylight and (darkness >= _DARK_THRESHOLD or has_lights):
        builder.document["dark"] = True
        if darkness < 1:
            builder.warn("dark", "the scene has no global light, so the map is dark but for its lights")
    elif darkness:
        builder.warn("dark", f"the darkness of {darkness:g} was dropped, and the whole map is lit")


def _add_notes_and_labels(scene: Scene, storeys: Storeys, builders: Builders) -> None:
    ground = builders[storeys.ground]
    for note in scene.notes:
        builders[storeys.home_of(note) or storeys.ground].add_note(note.point, note.text)
    ground.warn_count("notes", "map pins became notes, without their journal entries", len(scene.notes))
    for drawing in (each for each in scene.drawings if not each.mode):
        middle = drawing.x + (drawing.width or 0) / 2, drawing.y + (drawing.height or 0) / 2
        if not drawing.text.strip():
            ground.warn_count("", "drawings without text were dropped")
        elif (home := storeys.home_of(drawing)) and (drawing.hidden or drawing.text_opacity == 0):
            builders[home].add_note(middle, drawing.text)
        elif home:
            builders[home].add_label(middle, drawing.text, drawing.font_size / scene.size)
