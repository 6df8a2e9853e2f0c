"""Loading a scenario and its first state, or reporting every problem that prevents it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from engine.fight.actions.ruleset import Placement, RuleSet, rule_set_of
from engine.fight.state.loaded_scenario import LoadedScenario
from engine.fight.state.scenery import fixture_object
from engine.fight.state.situation import Situation
from engine.fight.state.state import MapObject, State
from engine.fight.state.token import Condition, Lamp, Token
from engine.files.scenarios.device_loading import with_devices
from engine.files.scenarios.goal_checks import goal_and_reinforcement_problems
from engine.files.scenarios.placement_checks import placement_problems
from engine.files.scenarios.raw_scenario import declared_format
from engine.files.scenarios.scenario_files import read_raw_scenario
from engine.files.scenarios.trigger_checks import ability_and_trigger_problems
from engine.rules import installed_ids, rule_set
from engine.scenario.checks import size_problems, stairs_problems, structural_problems
from engine.scenario.layout import layout_of
from engine.scenario.model import DEFAULT_RULES, FORMAT, PARTY_FORMAT, VERSION, Scenario, TokenSpec
from engine.scenario.problems import BadFile, Place, Problem, validation_problems
from engine.scenario.wording import quoted, sentence, unknown
from engine.space.space import Geometry

ModelT = TypeVar("ModelT", bound=BaseModel)


@dataclass(frozen=True)
class ScenarioSetup:
    loaded: LoadedScenario
    state: State
    warnings: tuple[Problem, ...]

    @property
    def situation(self) -> Situation:
        return Situation(self.loaded, self.state)


def load(path: Path, seed: int = 0) -> ScenarioSetup:
    """Raises BadFile, with all the problems that could be found."""
    raw = read_raw_scenario(path)
    setup = set_up(raw.document, seed, path, raw.pictures)
    return replace(setup, warnings=raw.notes + setup.warnings)


def set_up(
    document: Any, seed: int = 0, file: object = "scenario", pictures: Mapping[str, bytes] | None = None
) -> ScenarioSetup:
    """As `load`, from a document that has been read."""
    setup = set_up_with_errors(document, seed, file, pictures)
    if any(problem.severity == "error" for problem in setup.warnings):
        raise BadFile(file, setup.warnings)
    return setup


def set_up_with_errors(
    document: Any,
    seed: int = 0,
    file: object = "scenario",
    pictures: Mapping[str, bytes] | None = None,
    like: Geometry | None = None,
) -> ScenarioSetup:
    """As `set_up`, but errors count as warnings unless they leave no map. Reuses `like` if it fits."""
    if problem := _wrong_kind_of_file(document):
        raise BadFile(file, [problem])
    problems: list[Problem] = []
    scenario = _validated(Scenario, document, (), problems)
    rules, sheets = _rules_and_sheets(document, problems)
    if scenario:
        problems += structural_problems(scenario)
    if scenario is None or rules is None or any(size_problems(scenario)):
        raise BadFile(file, problems)

    layout = layout_of(scenario, rules.diagonals)
    problems += stairs_problems(scenario, layout)
    loaded = LoadedScenario(
        scenario, rules, like if like and like.layout == layout else Geometry(layout), pictures or {}
    )
    tokens = {
        spec.id: _token(spec, sheet, rules, f"tokens[{number}]", problems)
        for number, (spec, sheet) in enumerate(zip(scenario.tokens, sheets, strict=True))
    }
    state = _with_riders_seated(Situation(loaded, State(tokens, loaded.first_doors, seed)), problems)
    state = _with_map_objects(Situation(loaded, state), problems)
    state = with_devices(Situation(loaded, state), problems)
    problems += placement_problems(Situation(loaded, state))
    problems += goal_and_reinforcement_problems(Situation(loaded, state))
    problems += ability_and_trigger_problems(Situation(loaded, state))
    return ScenarioSetup(loaded, state, tuple(problems))


def load_for_saved_fight(document: Any, file: object, pictures: Mapping[str, bytes]) -> LoadedScenario:
    """Load only the map and rules. The fight's tokens are in its state, so no sheet is read."""
    problems: list[Problem] = [*filter(None, [_wrong_kind_of_file(document)])]
    scenario = None if problems else _validated(Scenario, document, (), problems)
    rules, _ = _rules_and_sheets({**document, "tokens": []}, problems) if scenario else (None, [])
    if scenario is None or rules is None or problems:
        raise BadFile(file, problems)
    return LoadedScenario(scenario, rules, Geometry(layout_of(scenario, rules.diagonals)), pictures)


def _with_riders_seated(situation: Situation, problems: list[Problem]) -> State:
    """The state with each token that `rides` in its seat."""
    specs = situation.scenario.tokens
    carriers = [spec.id for spec in specs if spec.rides is None and spec.size <= situation.grid.largest_token]
    for number, spec in enumerate(specs):
        if spec.rides is None:
            continue
        place = f"tokens[{number}].rides"
        if spec.rides not in carriers:
            problems.append(Problem(place, unknown("mount or vehicle", spec.rides, carriers)))
        elif seat := situation.free_seat(situation.token(spec.rides)):
            rider = replace(situation.token(spec.id), seat=seat)
            situation = situation.supposing(replace(rider, cell=situation.seat_cell(rider)))
        else:
            problems.append(Problem(place, f"{quoted(spec.rides)} has no seat free"))
    return situation.state


def _with_map_objects(situation: Situation, problems: list[Problem]) -> State:
    """The state with the scenario's items and traps, which only the rule set can read."""
    scenario, rules = situation.scenario, rule_set_of(situation)
    placed: dict[str, Placement] = {}
    for key, entries in (("items", scenario.items), ("traps", scenario.traps)):
        if entries and key not in rules.placements:
            problems.append(Problem(key, f"the rule set {quoted(rules.id)} has none"))
            continue
        for number, entry in enumerate(entries):
            if placement := _validated(rules.placements[key], entry, (key, number), problems):
                placed[f"{key}[{number}]"] = placement
    map_objects: dict[str, MapObject] = {}
    for place, placement in placed.items():
        if placement.id in map_objects:
            problems.append(
                Problem(f"{place}.id", f"{quoted(placement.id)} is already the id of an item or trap")
            )
        elif placement.cell in situation.layout:
            map_objects[placement.id or place] = placement.map_object(placement.id or place, situation)
    for number, spec in enumerate(scenario.fixtures):
        if spec.id in map_objects:
            cause = f"{quoted(spec.id)} is already the id of an item, trap or fixture"
            problems.append(Problem(f"fixtures[{number}].id", cause))
        elif spec.cell in situation.grid:
            map_objects[spec.id] = fixture_object(spec)
    with_objects = Situation(situation.loaded, replace(situation.state, map_objects=map_objects))
    for place, placement in placed.items():
        problems += [Problem(f"{place}.{key}", cause) for key, cause in placement.faults(with_objects)]
    return with_objects.state


def _wrong_kind_of_file(document: Any) -> Problem | None:
    """One clear problem for a file that is no scenario, in place of a page of unknown keys."""
    if not isinstance(document, dict):
        return Problem("", "this is not a scenario: it should hold one JSON object")
    if not {"format", "version"} & set(document):
        return Problem(
            "", f'this is not a scenario: it lacks "format": {quoted(FORMAT)} and "version": {VERSION}'
        )
    if declared_format(document) == PARTY_FORMAT:
        return Problem("", "this is a party, not a scenario: take it into one, as with --party")
    version = document.get("version")
    if declared_format(document) == FORMAT and isinstance(version, int) and version > VERSION:
        return Problem("version", f"the file has version {version}, and needs a newer Enfilade than this one")
    return None


def _validated(model: type[ModelT], data: Any, place: Place, problems: list[Problem]) -> ModelT | None:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        problems += validation_problems(error, model, place)
        return None


def _rules_and_sheets(document: dict[str, Any], problems: list[Problem]) -> tuple[RuleSet | None, list[Any]]:
    """Works on the raw document, so that sheets are checked even when something else is malformed."""
    id = document.get("rules", DEFAULT_RULES)
    if not isinstance(id, str) or not id:
        return None, []
    if id.strip().lower() not in installed_ids():
        problems.append(Problem("rules", unknown("rule set", id, installed_ids())))
        return None, []
    rules = rule_set(id.strip().lower())

    def part(model: type[ModelT], holder: Any, place: Place) -> ModelT:
        data = holder.get(place[-1], {}) if isinstance(holder, dict) else {}
        return (isinstance(data, dict) and _validated(model, data, place, problems)) or model()

    settings = part(rules.settings_model, document, ("settings",))
    tokens = document.get("tokens")
    return rules(settings), [
        part(rules.sheet_model, token, ("tokens", number, "sheet"))
        for number, token in enumerate(tokens if isinstance(tokens, list) else ())
    ]


def _token(spec: TokenSpec, sheet: Any, rules: RuleSet, place: str, problems: list[Problem]) -> Token:
    known = [condition.id for condition in rules.conditions]
    for number, id in enumerate(spec.conditions):
        if id not in known and not rules.takes_any_condition:
            problems.append(Problem(f"{place}.conditions[{number}]", unknown("condition", id, known)))
    usual = rules.token_defaults(getattr(sheet, "base", None))
    spec = spec.model_copy(
        update=usual | spec.model_dump(include=set(usual), exclude_unset=True, exclude_none=True)
    )
    token = Token(
        id=spec.id,
        name=spec.name or sentence(spec.id),
        side=spec.side,
        cell=spec.cell,
        sheet=sheet,
        status=None,
        size=spec.size,
        icon=spec.icon or Token.icon,
        portrait=spec.portrait,
        fixed_initiative=spec.initiative,
        hidden=spec.hidden,
        alias=spec.alias,
        asleep=spec.asleep,
        temperament=spec.temperament,
        post=spec.cell if spec.temperament == "guard" else None,
        group=spec.group,
        shares_initiative=spec.shares_initiative,
        lamp=Lamp(*spec.light.radii, spec.light.lit, spec.light.colour) if spec.light else None,
        darkvision=spec.darkvision,
        conditions=tuple(Condition(id) for id in dict.fromkeys(spec.conditions)),
    )
    token = rules.muster(token)
    if spec.rides is not None:
        return token
    return replace(
        token, altitude=spec.altitude, levitates=spec.altitude > 0 and not rules.flying_speed(token)
    )
