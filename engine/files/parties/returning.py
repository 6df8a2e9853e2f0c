"""Bringing a party back to a map that it has played, in place of its old tokens."""

from dataclasses import replace

from engine.fight.actions.action import Plan
from engine.fight.actions.context import Context
from engine.fight.gm.combats import EndCombat
from engine.fight.gm.place_and_remove import take_off_map
from engine.fight.mechanics.free_cells import place_on_free_cells
from engine.fight.session.fight import Fight
from engine.fight.state.learned import Learned
from engine.fight.state.log import Entry
from engine.fight.state.situation import Situation
from engine.fight.state.token import Token
from engine.files.parties.party import Party, ids_matching, party_from
from engine.files.parties.party_placement import check_party, with_unique_names
from engine.files.scenarios.raw_scenario import RawScenario
from engine.scenario.model import PLAYERS


def bring_back(fight: Fight, party: Party) -> tuple[Entry, ...]:
    """Swap the players in one step, which can be undone. Raises BadFile or Refusal."""
    check_party(fight.loaded, party)
    while fight.question and fight.can_undo:
        fight.undo()
    situation, state = fight.situation, fight.situation.state
    old = [each for each in situation.tokens if each.side == PLAYERS]
    everyone = (*state.tokens.values(), *state.reserves.values())
    others = {each.id for each in everyone} - {each.id for each in old}
    devices = {id for id, each in state.devices.items() if each.carrier in others or each.cell}
    ids = ids_matching(party.situation.tokens, old)
    raw = with_unique_names(party, ids, others, devices | set(state.reserve_devices), fight.loaded.pictures)
    document = {**raw.document, "settings": situation.scenario.settings}
    arriving = party_from(RawScenario(document, raw.pictures), party.source).situation
    fight.add_pictures(raw.pictures)
    return fight.change(lambda context: _replace_players(context, old, arriving))


def _replace_players(context: Context, old: list[Token], arriving: Situation) -> None:
    context.log(Entry("The party comes back", tone="heading"))
    if not context.is_exploring:
        EndCombat().perform(context, {}, Plan(title=""))
    for token in old:
        take_off_map(context, context.token(token.id))
    cells = {each.id: each.cell for each in old}
    default_cell = next(iter((*cells.values(), *context.scenario.start_cells)), None)
    default_cell = default_cell or (context.grid.columns // 2, context.grid.rows // 2)
    # Those who were here before have their own places first.
    on_foot = sorted(
        (each for each in arriving.tokens if not each.seat), key=lambda each: each.id not in cells
    )
    placed = place_on_free_cells(
        context, [replace(each, cell=cells.get(each.id, default_cell)) for each in on_foot]
    )
    state, members = context.state, dict(arriving.state.tokens) | {each.id: each for each in placed}
    policies = {key: each for key, each in state.table_settings.token_policies.items() if key[0] not in cells}
    dice = {id: each for id, each in state.table_settings.token_dice.items() if id not in cells}
    here, brought = (each.learned.get(PLAYERS, Learned()) for each in (state, arriving.state))
    context.change(
        learned={**state.learned, PLAYERS: replace(here, kinds={**here.kinds, **brought.kinds})},
        tokens={**members, **state.tokens},
        removed={id: each for id, each in state.removed.items() if id not in members},
        devices={**state.devices, **arriving.state.devices},
        table_settings=replace(
            arriving.state.table_settings,
            token_policies=policies | dict(arriving.state.table_settings.token_policies),
            token_dice=dice | dict(arriving.state.table_settings.token_dice),
        ),
    )
    for rider in (each for each in arriving.tokens if each.seat):
        context.put(replace(rider, cell=context.seat_cell(rider)))
