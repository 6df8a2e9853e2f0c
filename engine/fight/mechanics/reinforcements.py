"""Reinforcements: groups that wait, asleep or off the map, until something calls them in."""

from dataclasses import replace

from engine.fight.actions.context import Context
from engine.fight.mechanics.free_cells import free_cell_near
from engine.fight.mechanics.initiative import add_to_order
from engine.fight.state.log import Entry
from engine.fight.state.situation import Situation
from engine.fight.state.state import State, Token
from engine.fight.state.words import say
from engine.scenario.model import ReinforcementSpec


def with_reserves_held_back(situation: Situation) -> State:
    state, groups = situation.state, {each.group for each in situation.scenario.reinforcements}
    away = {token.id for token in situation.tokens if token.group in groups and not token.asleep}
    away.update(token.id for token in situation.tokens if token.seat and token.seat.carrier in away)
    return replace(
        state,
        tokens={id: token for id, token in state.tokens.items() if id not in away},
        reserves={id: token for id, token in state.tokens.items() if id in away},
        devices={id: each for id, each in state.devices.items() if each.carrier not in away},
        reserve_devices={id: each for id, each in state.devices.items() if each.carrier in away},
    )


def waiting_members(situation: Situation, group: str) -> list[Token]:
    sleepers = (token for token in situation.tokens if token.asleep and not situation.rules.is_down(token))
    return [token for token in (*sleepers, *situation.state.reserves.values()) if token.group == group]


def call_in_due_reinforcements(context: Context, stepper: str | None = None) -> bool:
    """Call in the groups that are due, and return whether any came. A step tests only `enters`."""
    before = context.state.arrived
    for each in context.scenario.reinforcements:
        members = [] if each.group in context.state.arrived else waiting_members(context, each.group)
        if members and (
            _has_foe_entered(
                context, each, members[0], [context.token(stepper)] if stepper else context.tokens
            )
            or (stepper is None and _is_due(context, each, members))
        ):
            call_in(context, each.group)
    return context.state.arrived != before


def call_in(context: Context, group: str) -> None:
    context.change(arrived=(*context.state.arrived, group))
    for each in context.scenario.reinforcements:
        if each.group == group and each.text:
            context.log(Entry(each.text, tone="heading"))
    for token in waiting_members(context, group):
        if token.asleep:
            wake(context, token.id)
        elif token.id in context.state.reserves and not token.seat:
            _arrive(context, token)


def wake(context: Context, id: str) -> None:
    context.put(replace(context.token(id), asleep=False))
    context.log(Entry(say("{} wakes", context.token(id)), about=(id,)))
    if not context.is_exploring:
        add_to_order(context, id)


def _arrive(context: Context, token: Token) -> None:
    """Put a reserve on the map with its riders and devices. It stays away if there is no room."""
    state = context.state
    cell = context.seat_cell(token) if token.seat else free_cell_near(context, token, token.cell)
    if cell is None:
        context.log(Entry(f"There is no room for {token.name} to arrive"), is_secret=True)
        return
    carried = {id: each for id, each in state.reserve_devices.items() if each.carrier == token.id}
    context.change(
        tokens={**state.tokens, token.id: replace(token, cell=cell)},
        reserves={id: each for id, each in state.reserves.items() if id != token.id},
        devices={**state.devices, **carried},
        reserve_devices={id: each for id, each in state.reserve_devices.items() if id not in carried},
    )
    context.log(Entry(say("{} arrives", token), about=(token.id,)))
    if not context.is_exploring and not token.asleep:
        add_to_order(context, token.id)
    for rider in state.reserves.values():
        if rider.seat and rider.seat.carrier == token.id:
            _arrive(context, rider)


def _has_foe_entered(
    situation: Situation, spec: ReinforcementSpec, member: Token, tokens: list[Token]
) -> bool:
    cells = set(spec.enters)
    foes = (token for token in tokens if cells and situation.are_enemies(member, token))
    return any(not cells.isdisjoint(situation.cells(token)) for token in foes)


def _is_due(situation: Situation, spec: ReinforcementSpec, members: list[Token]) -> bool:
    state, goals = situation.state, situation.scenario.goals
    watched = [token for token in situation.tokens if spec.down and token.answers_to(spec.down)]
    lookouts = (token for token in members if spec.sight and token.asleep)
    return (
        bool(spec.round and state.combat and state.combat.round >= spec.round)
        or (spec.door in state.doors and state.doors[spec.door or ""].state == "open")
        or (bool(watched) and all(map(situation.rules.is_down, watched)))
        or (spec.goal is not None and any(goals[number].id == spec.goal for number in state.goals_met))
        or any(
            situation.knows_of(token, foe) and situation.sees(token, foe)
            for token in lookouts
            for foe in situation.foes_of(token)
        )
    )
