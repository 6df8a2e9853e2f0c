"""Taking a party into a scenario, in place of its own players."""

from collections.abc import Mapping
from dataclasses import replace

from engine.fight.mechanics.free_cells import free_cell_near, why_no_room
from engine.fight.state.loaded_scenario import LoadedScenario
from engine.fight.state.situation import Situation
from engine.files.parties.member_state import MEMBER_STATE, with_member_state
from engine.files.parties.party import Party, member_at, party_from, with_ids
from engine.files.scenarios.loading import ScenarioSetup, set_up
from engine.files.scenarios.raw_scenario import Document, RawScenario
from engine.scenario.model import PLAYERS, Scenario
from engine.scenario.problems import bad_file
from engine.scenario.wording import counted, quoted, unused_name
from engine.space.units import Cell


def with_party(setup: ScenarioSetup, party: Party) -> ScenarioSetup:
    """Replace the scenario's own players with the party. Raises BadFile."""
    check_party(setup.loaded, party)
    scenario = setup.loaded.scenario
    later = {each.group for each in scenario.reinforcements}
    own = [each.id for each in scenario.tokens if each.side == PLAYERS and each.group not in later]
    others = {id: token for id, token in setup.state.tokens.items() if id not in own}
    starts = scenario.start_cells or tuple(setup.state.tokens[id].cell for id in own)
    devices = {each.id for each in scenario.devices if each.carrier not in own}
    raw = with_unique_names(party, {}, set(others), devices, setup.loaded.pictures)
    entries, party = raw.document["tokens"], party_from(raw, party.source)
    cells = _start_cells(Situation(setup.loaded, replace(setup.state, tokens=others)), party, starts)

    document = _without_own_players(scenario, set(own), set(cells))
    document["devices"] += raw.document.get("devices", ())
    document["tokens"] = [member_at(each, cells[each["id"]]) for each in entries] + document["tokens"]
    joined = set_up(document, setup.state.seed, party.source, {**setup.loaded.pictures, **raw.pictures})
    situation = joined.situation
    for entry in (entry for entry in entries if entry.get(MEMBER_STATE)):
        situation = situation.supposing(
            with_member_state(situation, situation.token(entry["id"]), entry[MEMBER_STATE])
        )
    brought = party.situation.state
    state = replace(situation.state, table_settings=brought.table_settings, learned=brought.learned)
    return replace(joined, state=state, warnings=setup.warnings)


def check_party(loaded: LoadedScenario, party: Party) -> None:
    """Raises BadFile if the party is empty, or is for another rule set."""
    rules, theirs = loaded.rules, party.situation.rules
    if theirs.id != rules.id:
        cause = (
            f"this party is for {theirs.name}, and {quoted(loaded.scenario.name)} is played by {rules.name}"
        )
        raise bad_file(party.source, cause)
    if not party.situation.tokens:
        raise bad_file(party.source, "the party has no members")


def with_unique_names(
    party: Party, ids: dict[str, str], tokens: set[str], devices: set[str], pictures: Mapping[str, bytes]
) -> RawScenario:
    """The party, with its ids and portraits renamed so that none clashes with the map's.

    `ids` gives the new ids of some members in advance.
    """
    members, ids = party.situation.state.tokens, dict(ids)
    for id in (id for id in members if id in tokens and id not in ids):
        ids[id] = unused_name(id, {*tokens, *members, *ids.values()}, "-")
    document, portraits = with_ids(party.raw.document, ids), dict[str, bytes]()
    for number, token in enumerate(members.values()):
        entry = document["tokens"][number] = {**document["tokens"][number], "name": token.name}
        if data := party.raw.pictures.get(name := entry.get("portrait") or ""):
            others = {each for each, other in {**pictures, **portraits}.items() if other != data}
            entry["portrait"] = unused_name(f"party/{name.rpartition('/')[2]}", others)
            portraits[entry["portrait"]] = data
    if own := document.get("devices"):
        document["devices"] = [{**each, "id": unused_name(each["id"], devices, "-")} for each in own]
    return RawScenario(document, portraits)


def _start_cells(situation: Situation, party: Party, starts: tuple[Cell, ...]) -> dict[str, Cell]:
    """A cell for each member: the start cells in order, and then the ground around them."""
    grid, cells = situation.grid, dict[str, Cell]()
    middle = (grid.columns // 2, grid.rows // 2)
    anywhere = sorted(
        ((column, row) for column in range(grid.columns) for row in range(grid.rows) if not starts),
        key=lambda cell: abs(cell[0] - middle[0]) + abs(cell[1] - middle[1]),
    )
    for member in party.situation.tokens:
        token = replace(member, conditions=())
        free = (cell for cell in (*starts, *anywhere) if not why_no_room(situation, token, cell))
        near = (free_cell_near(situation, token, cell) for cell in starts)
        cell = (0, 0) if token.seat else next(free, None) or next(filter(None, near), None)
        if cell is None:
            cause = f"there is room for only {counted(len(cells), 'member')} where the scenario starts"
            raise bad_file(party.source, cause)
        cells[member.id] = cell
        if not token.seat:
            tokens = {**situation.state.tokens, token.id: replace(token, cell=cell)}
            situation = Situation(situation.loaded, replace(situation.state, tokens=tokens))
    return cells


def _without_own_players(scenario: Scenario, own: set[str], members: set[str]) -> Document:
    """Remove the scenario's players. Goals and triggers that named one name the side instead."""
    document: Document = scenario.model_dump(mode="json", exclude_unset=True)
    tokens = document.get("tokens", [])
    gone = {name for each in tokens if each["id"] in own for name in (each["id"], each.get("group")) if name}
    document["tokens"] = [
        {key: value for key, value in each.items() if key != "rides" or value not in own}
        for each in tokens
        if each["id"] not in own
    ]
    gone -= {*members, *(each.get("group") for each in document["tokens"])}
    lost = {each.id for each in scenario.devices if each.carrier in own}
    document["devices"] = [each for each in document.get("devices", []) if each["id"] not in lost]
    document["cables"] = [
        ends
        for ends in scenario.cables
        if not any(end in lost or end.rpartition("/")[0] in own for end in ends)
    ]
    for goal in document.get("goals", []):
        if goal.get("kind") != "compromise" and not gone.isdisjoint(targets := goal.get("targets", [])):
            goal["targets"] = [PLAYERS if each in gone else each for each in targets]
            goal["count"] = min(goal.get("count") or len(targets), len(members))
    for each in document.get("reinforcements", []):
        each["down"] = PLAYERS if each.get("down") in gone else each.get("down")
    return document
