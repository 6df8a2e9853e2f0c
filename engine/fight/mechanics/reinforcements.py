"""Reinforcements: groups that wait, asleep or off the map, until something calls them in."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.fight.actions.context import Context
from engine.fight.actions.watches import Watch
from engine.fight.mechanics.facts import facts_of, is_on
from engine.fight.mechanics.free_cells import free_cell_near
from engine.fight.mechanics.initiative import add_to_order
from engine.fight.state.events import CommandResolved, Entered, Event, RoundStarting
from engine.fight.state.log import Entry
from engine.fight.state.situation import Situation
from engine.fight.state.state import State
from engine.fight.state.token import Token
from engine.fight.state.words import say
from engine.scenario.triggers import WhenSpec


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


@dataclass(frozen=True)
class _Reinforcement(Watch):
    key: tuple[str, str]
    when: WhenSpec

    def set_off_by(self, context: Context, event: Event) -> Sequence[str | None]:
        """A step tests only `enters`."""
        is_step = isinstance(event, Entered)
        if isinstance(event, Entered) and not is_on(context, context.token(event.token), self.when.enters):
            return ()
        if not (members := waiting_members(context, self.key[1])):
            return ()
        foes = [each for each in context.tokens if self.when.enters and context.are_enemies(members[0], each)]
        lookouts = [each for each in members if self.when.sight and each.asleep and not is_step]
        facts = facts_of(context, self.when, foes, lookouts)
        return [other for fact, other in facts.items() if fact.startswith("enters") or not is_step][:1]

    def fire(self, context: Context, other: str | None) -> None:
        group = self.key[1]
        if group in context.state.arrived:
            return
        is_ambush = any(each.hidden and each.asleep for each in waiting_members(context, group))
        call_in(context, group)
        if is_ambush and other and context.is_exploring:
            context.halt(other)


def reinforcement_watches(situation: Situation, event: Event) -> list[Watch]:
    specs = situation.scenario.reinforcements
    if not specs or not isinstance(event, Entered | RoundStarting | CommandResolved):
        return []

    def build() -> list[_Reinforcement]:
        keys = ("round", "enters", "door", "down", "goal", "sight")
        whens = (WhenSpec(**{key: getattr(each, key) for key in keys}) for each in specs)
        return [_Reinforcement(("group", each.group), when) for each, when in zip(specs, whens, strict=True)]

    watches = situation.loaded.cached(_Reinforcement, specs, build)
    return [each for each in watches if each.key[1] not in situation.state.arrived]


def call_in(context: Context, group: str) -> None:
    """Sleepers whom the GM has hidden come out of hiding."""
    context.change(arrived=(*context.state.arrived, group))
    for each in context.scenario.reinforcements:
        if each.group == group and each.text:
            context.log(Entry(each.text, tone="heading"))
    for token in waiting_members(context, group):
        if token.asleep and token.id in context.state.tokens:
            context.put(replace(context.token(token.id), hidden=False))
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
        tokens={**state.tokens, token.id: token.moved_to(cell)},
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
