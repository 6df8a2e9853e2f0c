"""The party: the players' tokens with no map, in a file of their own or on their way from a fight."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError

from engine.fight.actions.ruleset import rule_set_of
from engine.fight.gm.edit_sheet import sheet_as_json, token_as_json
from engine.fight.state.situation import Situation
from engine.fight.state.state import Device
from engine.fight.state.token import Token
from engine.files.fights.database import is_fight_file
from engine.files.fights.fight_file import read_fight
from engine.files.parties.member_state import (
    MEMBER_STATE,
    learned_from,
    line_of_learned,
    member_state_of,
    upgraded_member_state,
    with_member_state,
)
from engine.files.parties.table_settings import TableSettingsSpec
from engine.files.scenarios.loading import set_up_with_errors
from engine.files.scenarios.raw_scenario import Document, RawScenario, declared_format
from engine.files.scenarios.scenario_files import read_raw_scenario
from engine.files.scenarios.spelling import respelled
from engine.files.text import read_json
from engine.scenario.fields import Keyword, Model, Name, Whole
from engine.scenario.model import (
    DEFAULT_RULES,
    FORMAT,
    MOST_MEMBERS,
    PARTY_FORMAT,
    PLAYERS,
    VERSION,
    Hardware,
    TokenSpec,
)
from engine.scenario.problems import BadFile, Problem, bad_file, validation_problems
from engine.scenario.wording import quoted
from engine.space.units import Cell

PARTY_VERSION = 2
_BLANK_GRID = {"shape": "square", "columns": 100, "rows": 100}


class PartyFile(Model):
    """The keys of a party file. Its tokens and devices are as in a scenario, but have no cells."""

    format: Keyword[Literal["enfilade-party"]]
    version: Annotated[Whole, Field(ge=1, le=PARTY_VERSION)]
    name: Name = "The party"
    rules: Keyword[Name] = DEFAULT_RULES
    settings: dict[str, Any] = Field(default_factory=dict)
    table: TableSettingsSpec = TableSettingsSpec()
    learned: str | None = None
    """What it has learned of kinds of creature, as a line that Enfilade writes."""
    devices: tuple[dict[str, Any], ...] = ()
    tokens: Annotated[tuple[dict[str, Any], ...], Field(max_length=MOST_MEMBERS)] = ()


@dataclass(frozen=True)
class Party:
    raw: RawScenario
    situation: Situation
    """Its members as they now are, on a blank map."""
    source: object

    @property
    def name(self) -> str:
        return self.situation.scenario.name


def new_party(name: str, rules: str) -> Document:
    return {"format": PARTY_FORMAT, "version": PARTY_VERSION, "name": name, "rules": rules}


def is_party(document: Any) -> bool:
    return declared_format(document) == PARTY_FORMAT


def is_party_file(path: Path) -> bool:
    """A file of over 8 MB is assumed to be a map, so that it is not read twice."""
    with suppress(OSError, BadFile):
        return path.is_file() and path.stat().st_size < 2**23 and is_party(respelled(read_json(path)))
    return False


def read_party(path: Path) -> Party:
    """From a party file, or the players of a fight or of a scenario. Raises BadFile."""
    if is_fight_file(path):
        return party_of(read_fight(path).situation, source=path)
    raw = read_raw_scenario(path)
    if declared_format(raw.document) == FORMAT:
        setup = set_up_with_errors(raw.document, 0, path, raw.pictures)
        return party_of(setup.situation, source=path)
    return party_from(raw, path)


def party_from(raw: RawScenario, source: object = "party") -> Party:
    """Raises BadFile."""
    document = raw.document
    if not is_party(document):
        raise bad_file(source, f'this is not a party: it lacks "format": {quoted(PARTY_FORMAT)}')
    if isinstance(version := document.get("version"), int) and version > PARTY_VERSION:
        raise bad_file(source, f"it is {version}, and needs a newer Enfilade than this one", "version")
    try:
        given = PartyFile.model_validate(document)
    except ValidationError as error:
        raise BadFile(source, list(validation_problems(error, PartyFile))) from None
    tokens = [member_at(each, (0, 0)) for each in given.tokens]
    scenario = {**given.model_dump(exclude={"table", "learned"}), "grid": _BLANK_GRID, "tokens": tokens}
    scenario |= {"format": FORMAT, "version": VERSION}
    setup = set_up_with_errors(scenario, 0, source, raw.pictures)
    situation = Situation(setup.loaded, replace(setup.state, table_settings=given.table.table_settings))
    problems = [
        each for each in setup.warnings if each.severity == "error" and not each.place.endswith(".cell")
    ]
    entries = list(given.tokens)
    for number, (entry, token) in enumerate(zip(given.tokens, situation.tokens, strict=False)):
        try:
            if (line := entry.get(MEMBER_STATE)) is not None:
                situation = situation.supposing(with_member_state(situation, token, line))
                entries[number] = entry | {MEMBER_STATE: upgraded_member_state(rule_set_of(situation), line)}
        except ValueError as error:
            problems.append(Problem(f"tokens[{number}].{MEMBER_STATE}", str(error)))
    try:
        if given.learned is not None:
            learned = {PLAYERS: learned_from(rule_set_of(situation), given.learned)}
            situation = Situation(situation.loaded, replace(situation.state, learned=learned))
    except ValueError as error:
        problems.append(Problem("learned", str(error)))
    if problems:
        raise BadFile(source, problems)
    upgraded = document | {"version": PARTY_VERSION} | ({"tokens": entries} if entries else {})
    return Party(replace(raw, document=upgraded), situation, source)


def member_at(entry: dict[str, Any], cell: Cell) -> dict[str, Any]:
    """A member's entry as a scenario's token on this cell."""
    fields = {key: value for key, value in entry.items() if key != MEMBER_STATE}
    return fields | {"side": PLAYERS, "cell": cell}


def party_of(situation: Situation, name: str = "The party", source: object = "party") -> Party:
    """The players' tokens as they now are."""
    scenario, rules = situation.scenario, situation.rules
    members = {token.id: token for token in situation.tokens if token.side == PLAYERS}
    if len(members) > MOST_MEMBERS:
        cause = f"the players have {len(members):,} tokens, and a party can have at most {MOST_MEMBERS}"
        raise bad_file(source, cause)
    built_in = {spec.id for token in members.values() for spec in rules.built_in_devices(token)}
    devices = [
        _device_entry(each)
        for each in situation.state.devices.values()
        if each.carrier in members and each.id not in built_in
    ]
    table = TableSettingsSpec.of(situation.state.table_settings, members).model_dump(
        mode="json", exclude_defaults=True
    )
    learned = situation.state.learned.get(PLAYERS)
    document = {
        **new_party(name, rules.id),
        **({"settings": scenario.settings} if scenario.settings else {}),
        **({"table": table} if table else {}),
        **(
            {"learned": line_of_learned(rule_set_of(situation), learned)} if learned and learned.kinds else {}
        ),
        **({"devices": devices} if devices else {}),
        "tokens": [_member_entry(situation, token, members) for token in members.values()],
    }
    return party_from(RawScenario(document, situation.loaded.pictures), source)


def ids_matching(members: Sequence[Token], others: Sequence[Token]) -> dict[str, str]:
    """Map each member's id to the id of its namesake among `others`, where the two differ."""
    own = {each.id for each in members}
    theirs = {each.id for each in others}
    free = {each.name: each.id for each in others if each.id not in own}
    return {each.id: free.pop(each.name) for each in members if each.id not in theirs and each.name in free}


def with_ids(document: Document, ids: Mapping[str, str]) -> Document:
    """A party's document in which some members have other ids."""

    def renamed(entry: dict[str, Any], *keys: str) -> dict[str, Any]:
        return entry | {key: ids[entry[key]] for key in keys if entry.get(key) in ids}

    document = document | {"tokens": [renamed(each, "id", "rides") for each in document.get("tokens", ())]}
    if "devices" in document:
        document["devices"] = [renamed(each, "carrier") for each in document["devices"]]
    for key in ("token_reactions", "token_dice"):
        if by_id := document.get("table", {}).get(key):
            document["table"] = document["table"] | {key: {ids.get(id, id): by_id[id] for id in by_id}}
    return document


def _member_entry(situation: Situation, token: Token, members: dict[str, Token]) -> dict[str, Any]:
    sheet = sheet_as_json(token.sheet)
    defaults = sheet_as_json(
        situation.rules.sheet_model.model_validate({"base": sheet["base"]} if sheet.get("base") else {})
    )
    rides = token.seat.carrier if token.seat and token.seat.carrier in members else None
    fields = {key: value for key, value in token_as_json(token).items() if key != "cell"} | {"rides": rides}
    # One that only levitates here does not take that to the next map.
    fields["altitude"] = token.altitude if situation.rules.flying_speed(token) and not rides else 0
    usual = rule_set_of(situation).token_defaults(sheet.get("base"))
    return {
        **{
            key: value
            for key, value in fields.items()
            if key in usual or value != TokenSpec.model_fields[key].default
        },
        "sheet": {
            key: value for key, value in sheet.items() if value != defaults[key] or (key == "base" and value)
        },
        **({MEMBER_STATE: line} if (line := member_state_of(rule_set_of(situation), token)) else {}),
    }


def _device_entry(device: Device) -> dict[str, Any]:
    # A weapon that has changed hands is not on its new carrier's sheet.
    detached = replace(device, door=None, weapon=None if device.owner else device.weapon)
    fields = {**vars(detached), "on": device.is_on}
    own = {key: fields[key] for key, field in Hardware.model_fields.items() if fields[key] != field.default}
    return {"id": device.id, "carrier": device.carrier, **own}
