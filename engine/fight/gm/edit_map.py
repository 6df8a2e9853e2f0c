"""Redrawing the map in mid-fight."""

from dataclasses import replace

from pydantic import ValidationError

from engine.fight.actions.action import GmCommand, Plan
from engine.fight.actions.context import Context
from engine.fight.gm.base import log_for_gm
from engine.fight.mechanics.free_cells import altitude_with_room
from engine.fight.mechanics.movement.falls import has_lost_its_floor
from engine.fight.state.commands import Arguments, Parameter
from engine.fight.state.questions import Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.state import Door, State
from engine.scenario.checks import stairs_problems, structural_problems
from engine.scenario.model import FORMAT, VERSION, LevelSpec, Scenario
from engine.scenario.problems import Problem, validation_problems
from engine.scenario.wording import listed, sentence, unknown
from engine.space.units import GROUND

EDITABLE_KEYS = (
    "walls",
    "terrain",
    "floors",
    "ground",
    "wall_look",
    "dark",
    "lights",
    "props",
    "labels",
    "notes",
    "picture",
    "levels",
    "stairs",
)


class EditMap(GmCommand):
    id, label, icon = "edit-map", "Edit the map", "pencil-ruler"
    help = "Put other walls, terrain, lights or dressing in place of the scenario's."
    parameters = (Parameter("map", "sheet", "The keys of the scenario to replace"),)

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        after = Situation(context.loaded, with_edited_map(context, arguments["map"]))
        if problem := next(iter(map_problems(after)), None):
            raise Refusal(sentence(problem.cause))
        context.state = after.state
        log_for_gm(context, "The GM edits the map", listed(list(arguments["map"])))


def with_edited_map(situation: Situation, data: Arguments) -> State:
    """The state after an edit. A door keeps its state unless the edit changes that. Raises Refusal."""
    before, state = situation.loaded.intact.scenario, situation.state
    for key in (key for key in data if key not in EDITABLE_KEYS):
        raise Refusal(sentence(unknown("part of the map", key, EDITABLE_KEYS)))
    try:
        given = Scenario.model_validate(
            {"format": FORMAT, "version": VERSION, "grid": before.grid, "levels": before.levels, **data}
        )
        problems = list(structural_problems(given))
    except ValidationError as error:
        problems = list(validation_problems(error, Scenario))
    if problems:
        raise Refusal(f"{problems[0].place}: {problems[0].cause}")
    if _elevations(given) != _elevations(before):
        raise Refusal("A fight keeps the levels that it began with")
    compared = (id for id in given.maps if id != GROUND or "picture" in data)
    if any(_picture_file(given.maps[id]) != _picture_file(before.maps[id]) for id in compared):
        raise Refusal("A fight keeps the picture that it began with")
    changes = {key: getattr(given, key) for key in data if getattr(given, key) != getattr(before, key)}
    if not changes:
        return state
    after = replace(state, map_changes={**state.map_changes, **changes})
    old, new = situation.loaded.first_doors, Situation(situation.loaded, after).loaded.first_doors
    doors = {id: _edited(state.doors[id], old[id], door) if id in old else door for id, door in new.items()}
    return replace(after, doors=doors)


def _edited(door: Door, old: Door, new: Door) -> Door:
    """The door with what an edit changes from `old` to `new`. Changing how it is fastened makes it whole."""
    if (old.state, old.secret, old.barred) != (new.state, new.secret, new.barred):
        return new
    toughness = replace(new.toughness, damage=door.toughness.damage)
    return replace(door, dc=new.dc, key=new.key, toughness=toughness)


def _elevations(scenario: Scenario) -> list[tuple[str, float]]:
    return [(level.id, level.elevation) for level in scenario.levels]


def _picture_file(map: Scenario | LevelSpec) -> str | None:
    return map.picture.file if map.picture else None


def map_problems(situation: Situation) -> list[Problem]:
    """The problems of an edited map, such as a token inside a wall. One whose floor is gone will fall."""
    walled_in = (
        f"{token.name} would stand in a wall, or on ground that cannot be entered"
        for token in situation.tokens
        if not (token.seat or has_lost_its_floor(situation, token) or situation.rules.is_gone(token))
        and altitude_with_room(situation, token, token.cell) is None
    )
    locks = (
        f"the {device.name} runs a door that would be gone"
        for device in situation.state.devices.values()
        if device.door and device.door not in situation.state.doors
    )
    stairs = (
        each for each in stairs_problems(situation.scenario, situation.layout) if each.severity == "error"
    )
    return [*(Problem("", cause) for cause in (*walled_in, *locks)), *stairs]
