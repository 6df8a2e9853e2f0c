"""Taking a party into a scenario, in place of its own players."""

from dataclasses import replace
from typing import Any

from engine.fight.room import free_cell_near, why_no_room
from engine.fight.situation import Situation
from engine.files.design import Document, pictures_named
from engine.files.loading import Setup, set_up
from engine.files.party import WEAR, Party, member_at
from engine.files.wear import worn
from engine.scenario.model import PLAYERS, Scenario
from engine.scenario.problems import bad_file
from engine.scenario.wording import counted, quoted, unused_name
from engine.space.units import Cell


def with_party(setup: Setup, party: Party) -> Setup:
    """Raises BadFile."""
    scenario, rules, theirs = setup.stage.scenario, setup.stage.rules, party.camp.rules
    if theirs.id != rules.id:
        cause = f"this party is for {theirs.name}, and {quoted(scenario.name)} is played by {rules.name}"
        raise bad_file(party.source, cause)
    if not party.camp.tokens:
        raise bad_file(party.source, "the party has no members")
    later = {each.group for each in scenario.reinforcements}
    own = [each.id for each in scenario.tokens if each.side == PLAYERS and each.group not in later]
    others = {id: token for id, token in setup.state.tokens.items() if id not in own}
    starts = scenario.start_cells or tuple(setup.state.tokens[id].cell for id in own)
    ids, pictures = _ids(party, set(others)), dict(setup.stage.pictures)
    cells = _cells(Situation(setup.stage, replace(setup.state, tokens=others)), party, ids, starts)

    document = _without(scenario, set(own), set(ids.values()))
    entries = party.design.document["tokens"]
    members = [
        {**member_at(entry, cells[entry["id"]]), "id": ids[entry["id"]], "rides": ids.get(entry.get("rides"))}
        for entry in entries
    ]
    members = [{**each, "name": token.name} for each, token in zip(members, party.camp.tokens, strict=True)]
    for name in filter(party.design.pictures.__contains__, pictures_named(party.design.document)):
        new = unused_name(f"party/{name.rpartition('/')[2]}", pictures)
        pictures[new] = party.design.pictures[name]
        members = [{**each, "portrait": new} if each.get("portrait") == name else each for each in members]
    taken = {each["id"] for each in document["devices"]}
    document["devices"] += [
        {**each, "id": unused_name(each["id"], taken, "-"), "carrier": ids.get(each.get("carrier"))}
        for each in party.design.document.get("devices", ())
    ]
    document["tokens"] = members + document["tokens"]

    joined = set_up(document, setup.state.seed, party.source, pictures)
    situation = joined.situation
    for entry in (entry for entry in entries if entry.get(WEAR)):
        situation = situation.supposing(worn(situation, situation.token(ids[entry["id"]]), entry[WEAR]))
    return replace(joined, state=situation.state, warnings=setup.warnings)


def _ids(party: Party, taken: set[str]) -> dict[Any, str]:
    """A member gives up its id if another token has it."""
    ids: dict[str, str] = {}
    for id in party.camp.state.tokens:
        ids[id] = (
            unused_name(id, {*taken, *party.camp.state.tokens, *ids.values()}, "-") if id in taken else id
        )
    return ids


def _cells(
    situation: Situation, party: Party, ids: dict[str, str], starts: tuple[Cell, ...]
) -> dict[str, Cell]:
    """The start cells in their order, and then the ground around them."""
    grid, cells = situation.grid, dict[str, Cell]()
    middle = (grid.columns // 2, grid.rows // 2)
    anywhere = sorted(
        ((column, row) for column in range(grid.columns) for row in range(grid.rows) if not starts),
        key=lambda cell: abs(cell[0] - middle[0]) + abs(cell[1] - middle[1]),
    )
    for member in party.camp.tokens:
        token = replace(member, id=ids[member.id], conditions=())
        free = (cell for cell in (*starts, *anywhere) if not why_no_room(situation, token, cell))
        near = (free_cell_near(situation, token, cell) for cell in starts)
        cell = (0, 0) if token.seat else next(free, None) or next(filter(None, near), None)
        if cell is None:
            cause = f"there is room for only {counted(len(cells), 'member')} where the scenario starts"
            raise bad_file(party.source, cause)
        cells[member.id] = cell
        if not token.seat:
            tokens = {**situation.state.tokens, token.id: replace(token, cell=cell)}
            situation = Situation(situation.stage, replace(situation.state, tokens=tokens))
    return cells


def _without(scenario: Scenario, own: set[str], members: set[str]) -> Document:
    """Without its own players. What named one of them names the side, unless a member has that id."""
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
