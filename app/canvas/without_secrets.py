"""The map with all of the GM's secrets taken off."""

from dataclasses import replace
from typing import TypeVar

import shapely

from engine.fight.state.one_level import situation_on
from engine.fight.state.situation import Situation
from engine.fight.state.state import Door, State
from engine.fight.visibility.apparent_map import doors_in_rock, with_rock_for
from engine.scenario.layout import layout_of
from engine.scenario.model import CarriedLightSpec, DoorState, LevelSpec, Scenario, WallSpec
from engine.space.layout import Wall
from engine.space.space import Geometry
from engine.space.units import GROUND, TOUCH, Point

MapT = TypeVar("MapT", Scenario, LevelSpec)

_SECRET_KEYS = (
    "tokens",
    "items",
    "traps",
    "devices",
    "cables",
    "jamming",
    "notes",
    "goals",
    "reinforcements",
)


def without_secrets(situation: Situation) -> Situation:
    """The whole map with no tokens, objects, devices, goals or notes, and with secret doors walled up."""
    loaded, layout = situation.loaded, situation.layout
    if not layout.levels:
        return _flat_without_secrets(situation)
    bare = {id: _flat_without_secrets(situation_on(situation, id)).scenario for id in layout.level_ids}
    levels = tuple(
        each.model_copy(update={"walls": bare[each.id].walls, "terrain": bare[each.id].terrain, "notes": ()})
        for each in loaded.scenario.levels
    )
    scenario = bare[GROUND].model_copy(update={"levels": levels, "stairs": loaded.scenario.stairs})
    loaded = replace(
        loaded, scenario=scenario, geometry=Geometry(layout_of(scenario, loaded.rules.diagonals))
    )
    return Situation(loaded, State({}, loaded.first_doors, 0)).showing(situation.shown_level)


def _flat_without_secrets(situation: Situation) -> Situation:
    loaded, doors = situation.loaded, situation.state.doors
    in_rock = [id for id in doors_in_rock(loaded) if doors[id].secret and doors[id].state != "open"]
    scenario, layout = with_rock_for(loaded, in_rock)
    solid: dict[Wall, list[shapely.LineString]] = {}
    others = []
    for wall in layout.walls:
        door = doors.get(wall.id or "") if wall.kind == "door" else None
        if wall.kind == "wall" or (door and door.secret and door.state != "open"):
            solid.setdefault(layout.appearance(wall), []).append(shapely.LineString(wall.points))
        else:
            # Names, and locks, are not there to be seen.
            state: DoorState = "open" if door and door.state == "open" else "closed"
            others.append(_spec_of(wall, wall.points, state))
    walls = [
        *(
            _spec_of(appearance, points)
            for appearance in sorted(solid, key=repr)
            for points in _joined(solid[appearance])
        ),
        *others,
    ]
    emptied = dict.fromkeys(_SECRET_KEYS, ())
    scenario = scenario.model_copy(update={**emptied, "walls": tuple(walls), "description": ""})
    layout = replace(layout, walls=layout_of(scenario, loaded.rules.diagonals).walls)
    seen = {wall.id: Door(spec.state) for wall, spec in zip(layout.walls, walls, strict=True) if wall.id}
    return Situation(replace(loaded, scenario=scenario, geometry=Geometry(layout)), State({}, seen, 0))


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
    shown = {key: getattr(wall, key) for key in ("kind", "look", "drawn", "bottom", "top", "see_through")}
    return WallSpec(points=points, state=state, **shown)


def _joined(lines: list[shapely.LineString]) -> list[tuple[Point, ...]]:
    """The lines joined up, so that no vertex tells where a secret door was."""
    joined = shapely.normalize(shapely.simplify(shapely.line_merge(shapely.union_all(lines)), TOUCH))
    return [tuple(part.coords) for part in shapely.get_parts(joined) if part.length]
