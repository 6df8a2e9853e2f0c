"""The map with all of the GM's secrets taken off."""

from dataclasses import replace
from typing import Any, TypeVar

import shapely

from engine.fight.state.loaded_scenario import LoadedScenario
from engine.fight.state.one_level import situation_on
from engine.fight.state.situation import Situation
from engine.fight.state.state import State
from engine.fight.visibility.apparent_map import doors_in_rock, with_rock_for
from engine.scenario import model
from engine.scenario.fields import Model
from engine.scenario.layout import TERRAIN_KINDS, layout_of
from engine.scenario.model import CarriedLightSpec, DoorState, LevelSpec, Scenario, TerrainSpec, WallSpec
from engine.space.layout import Layout, Wall, WallIndex
from engine.space.space import Geometry
from engine.space.units import GROUND, TOUCH, Point

MapT = TypeVar("MapT", Scenario, LevelSpec)

_ON_EACH_LEVEL = "ground wall_look picture floors walls terrain dark lights props labels"
_PUBLIC_KEYS: dict[type[Model], str] = {
    Scenario: f"format version name rules grid levels stairs {_ON_EACH_LEVEL}",
    LevelSpec: f"id name elevation cells {_ON_EACH_LEVEL}",
    WallSpec: "kind look state drawn bottom top terrain see_through points",
    TerrainSpec: "kind cost elevation look drawn cells",
    CarriedLightSpec: "bright dim colour lit",
    model.GridSpec: "shape columns rows diagonals",
    model.StairsSpec: "start end kind",
    model.PictureSpec: "file origin size has_grid has_lighting",
    model.FloorSpec: "look drawn points",
    model.LightSpec: "point altitude bright dim colour darkness",
    model.LabelSpec: "text point size",
    model.PropSpec: "kind picture icon name point meaning rotation flipped scale size footprint light",
}
"""Any other key is secret, so one that is added to the format cannot leak."""


def without_secrets(situation: Situation) -> Situation:
    """Only what anyone could see of the map, on every level. Secret doors are walled up."""
    loaded = situation.loaded
    seen = {id: _as_seen(situation_on(situation, id), map) for id, map in loaded.scenario.maps.items()}
    levels = tuple(seen[each.id] for each in loaded.scenario.levels)
    scenario = _public_part(seen[GROUND].model_copy(update={"levels": levels}))
    geometry = Geometry(layout_of(scenario, loaded.rules.diagonals))
    bare = LoadedScenario(scenario, loaded.rules, geometry, loaded.pictures)
    return Situation(bare, State({}, bare.first_doors, 0)).showing(situation.shown_level)


def _public_part(value: Any) -> Any:
    if isinstance(value, Model):
        keys = value.model_fields_set.intersection(_PUBLIC_KEYS[type(value)].split())
        return value.model_construct(**{key: _public_part(getattr(value, key)) for key in keys})
    is_list_of_parts = isinstance(value, tuple) and value and isinstance(value[0], Model)
    return tuple(map(_public_part, value)) if is_list_of_parts else value


def _as_seen(flat: Situation, map: Scenario | LevelSpec) -> Scenario | LevelSpec:
    """A level with its walls, terrain and lights as they now look."""
    doors = flat.state.doors
    hidden = {id for id, door in doors.items() if door.secret and door.state != "open"}
    scenario, layout = with_rock_for(flat.loaded, hidden & doors_in_rock(flat.loaded).keys())
    # As a flat map, a level starts with one more patch, for where it has no floor.
    patches = scenario.terrain[len(scenario.terrain) - len(map.terrain) :]
    changes = {
        "walls": _walls_as_seen(layout, hidden, {id for id, door in doors.items() if door.state == "open"}),
        "terrain": tuple(_unnamed(patch) for patch in patches if patch.cells),
        "lights": tuple(light for light in map.lights if light.on),
    }
    return map.model_copy(update=changes)


def _walls_as_seen(layout: Layout, hidden: set[str], opened: set[str]) -> tuple[WallSpec, ...]:
    plain = WallIndex(wall for wall in layout.walls if wall.kind == "wall")
    solid: dict[Wall, list[shapely.LineString]] = {}
    others = []
    for wall in layout.walls:
        if wall.kind == "wall" or wall.id in hidden:
            like = wall if wall.kind == "wall" else plain.around(wall) or wall
            appearance = replace(layout.appearance(wall), terrain=like.terrain)
            solid.setdefault(appearance, []).append(shapely.LineString(wall.points))
        else:
            others.append(_spec_of(wall, wall.points, "open" if wall.id in opened else "closed"))
    joined = (_spec_of(each, points) for each in sorted(solid, key=repr) for points in _joined(solid[each]))
    return (*joined, *others)


def _unnamed(patch: TerrainSpec) -> TerrainSpec:
    """Without the designer's own word for it, or an order of cells that tells which were filled in."""
    kind = patch.kind if patch.kind in TERRAIN_KINDS or patch.is_hole else "open"
    return patch.model_copy(update={"kind": kind, "cells": tuple(sorted(set(patch.cells)))})


def in_daylight(situation: Situation) -> Situation:
    """The situation with no darkness, lights or GM's fog to shade its map."""
    levels = tuple(map(_unlit, situation.scenario.levels))
    scenario = _unlit(situation.scenario).model_copy(update={"levels": levels})
    knowledge = {
        side: replace(each, fog={}, fogged_levels={}) for side, each in situation.state.knowledge.items()
    }
    state = replace(situation.state, map_changes={}, knowledge=knowledge)
    return Situation(replace(situation.loaded, scenario=scenario), state).showing(situation.shown_level)


def _unlit(map: MapT) -> MapT:
    props = tuple(prop.model_copy(update={"light": CarriedLightSpec(lit=False)}) for prop in map.props)
    return map.model_copy(update={"dark": False, "lights": (), "props": props})


def _spec_of(wall: Wall, points: tuple[Point, ...], state: DoorState = "closed") -> WallSpec:
    keys = ("kind", "look", "drawn", "bottom", "top", "terrain", "see_through")
    return WallSpec(points=points, state=state, **{key: getattr(wall, key) for key in keys})


def _joined(lines: list[shapely.LineString]) -> list[tuple[Point, ...]]:
    """The lines joined up, so that no vertex tells where a secret door was."""
    joined = shapely.normalize(shapely.simplify(shapely.line_merge(shapely.union_all(lines)), TOUCH))
    return [tuple(part.coords) for part in shapely.get_parts(joined) if part.length]
