"""Putting tokens and things on the map, moving them at will, and taking them off."""

import re
from dataclasses import replace

from engine.fight import turns
from engine.fight.actions import Directive, Plan
from engine.fight.arguments import Arguments
from engine.fight.commands import TARGET, Need
from engine.fight.context import Context
from engine.fight.gm.base import OnTokens, note, options
from engine.fight.gm.sheets import sheet_from
from engine.fight.movement import step_out_from_under
from engine.fight.questions import Option, Refusal
from engine.fight.situation import Situation
from engine.fight.state import Device, Duration, Token
from engine.scenario.model import NEUTRAL, PLAYERS
from engine.scenario.wording import quoted, sentence, unused_name
from engine.space.graph import Mover
from engine.space.routes import Route
from engine.space.units import Cell

_PLACE = Need("to", "cell", "Where it goes")
_LONGEST_NAME = 190


def _check_room(situation: Situation, token: Token, cell: Cell) -> None:
    if token.size > situation.grid.largest_token:
        raise Refusal(f"A token's size is at most {situation.grid.largest_token} on this grid")
    cells = situation.cells(token, cell)
    if not all(each in situation.grid for each in cells):
        raise Refusal(f"{token.name} would be off the map")
    if not situation.space.moves(Mover(token.size)).can_stand(cell):
        raise Refusal(f"{token.name} cannot stand there")
    for other in () if situation.rules.is_down(token) else situation.tokens_on(cells):
        if other.id != token.id and not other.seat and not situation.rules.is_down(other):
            raise Refusal(f"{other.name} is standing there")


class Place(Directive):
    id, label, icon = "place", "Place", "cursor-move"
    help = "Put a token anywhere that it fits. It takes no step, so it provokes and springs nothing."

    def needs(self, situation: Situation) -> tuple[Need, ...]:
        return TARGET, _PLACE

    def plan(self, situation: Situation, arguments: Arguments) -> Plan:
        token = situation.token(arguments["targets"][0])
        _check_room(situation, token, arguments["to"])
        return Plan(title=f"Place {token.name} here", route=Route(arguments["to"]), traveller=token.id)

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        token = context.token(arguments["targets"][0])
        context.put(replace(token, cell=arguments["to"], seat=None))
        note(context, f"The GM moves {token.name}", f"{quoted(token.cell)} → {quoted(arguments['to'])}")


def movables(situation: Situation) -> list[tuple[str, str, Cell]]:
    """The id, name and cell of each thing and each fixed device."""
    things, devices = situation.state.things.values(), situation.state.devices.values()
    return [(each.id, each.name, each.cell) for each in things] + [
        (each.id, each.name, each.cell) for each in devices if each.cell
    ]


class PlaceThing(Directive):
    id, label, icon = "place-thing", "Place", "cursor-move"
    help = "Put an item, a trap or a fixed device on another cell."

    def needs(self, situation: Situation) -> tuple[Need, ...]:
        things = tuple(Option(id, name) for id, name, _ in movables(situation))
        return Need("thing", "option", "What to move", options=things), _PLACE

    def plan(self, situation: Situation, arguments: Arguments) -> Plan:
        thing = situation.state.things.get(arguments["thing"])
        if thing and thing.blocks and (others := situation.tokens_on((arguments["to"],))):
            raise Refusal(f"{others[0].name} is there")
        name = (thing or situation.state.devices[arguments["thing"]]).name
        return Plan(title=f"Place the {name} here")

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        cell, grid = arguments["to"], context.grid
        if thing := context.state.things.get(arguments["thing"]):
            (x, y), (to_x, to_y) = grid.centre(thing.cell), grid.centre(cell)
            centres = map(grid.centre, thing.danger)
            danger = (grid.cell_at((each[0] + to_x - x, each[1] + to_y - y)) for each in centres)
            context.put_thing(
                replace(thing, cell=cell, danger=tuple(each for each in danger if each in grid))
            )
        else:
            context.put_device(replace(context.state.devices[arguments["thing"]], cell=cell))
        note(context, f"The GM moves the {(thing or context.state.devices[arguments['thing']]).name}")


class RemoveThing(Directive):
    id, label, icon = "remove-thing", "Remove", "delete-outline"
    help = "Take an item or a trap off the map."

    def needs(self, situation: Situation) -> tuple[Need, ...]:
        things = tuple(Option(each.id, each.name) for each in situation.state.things.values())
        return (Need("thing", "option", "What to remove", options=things),)

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        note(context, f"The GM removes the {context.state.things[arguments['thing']].name}")
        context.remove_thing(arguments["thing"])


class Add(Directive):
    id, label, icon = "add-token", "Add a token", "account-plus"
    help = "Bring a creature from the library, or a blank one, into the fight."

    def needs(self, situation: Situation) -> tuple[Need, ...]:
        creatures = options(situation.rules.library().get("creatures", ()))
        hostile = (each for each in situation.sides if each not in (PLAYERS, NEUTRAL))
        sides = options(dict.fromkeys((*hostile, "foes", PLAYERS, NEUTRAL)))
        return (
            Need("base", "option", "Creature", optional=True, options=(Option("blank", "Blank"), *creatures)),
            Need("side", "option", "Side", optional=True, options=sides),
            Need("name", "text", "Name", optional=True),
            Need("hidden", "flag", "Hidden", optional=True),
            Need("size", "whole", "Size", optional=True, bounds=(1, 100), if_absent="its own"),
            Need(
                "initiative", "number", "Initiative", optional=True, bounds=(-1000, 1000), if_absent="rolled"
            ),
            Need("sheet", "sheet", "Sheet", optional=True),
            _PLACE,
        )

    def plan(self, situation: Situation, arguments: Arguments) -> Plan:
        token = _newcomer(situation, arguments)
        _check_room(situation, token, token.cell)
        return Plan(title=f"Add {token.name}", cells=situation.cells(token))

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        token = _newcomer(context, arguments)
        context.change(tokens={**context.state.tokens, token.id: token})
        for spec in context.rules.built_in_devices(token):
            context.change(devices={**context.state.devices, spec.id: Device.of(spec)})
        note(context, f"The GM adds {token.name}", f"id {token.id}")
        turns.join_combat(context, token.id)


def _newcomer(situation: Situation, arguments: Arguments) -> Token:
    base = {} if arguments["base"] == "blank" else {"base": arguments["base"]}
    everyone = (*situation.tokens, *situation.state.removed.values())
    name = " ".join(arguments.get("name", "").split())[:_LONGEST_NAME] or sentence(base.get("base", "token"))
    name = unused_name(name, {token.name for token in everyone})
    stem = re.sub(r"\W+", "-", name.lower()).strip("-") or "token"
    token = Token(
        id=unused_name(stem, {token.id for token in everyone}, "-"),
        name=name,
        side=arguments["side"],
        cell=arguments["to"],
        sheet=sheet_from(situation, {**base, **arguments.get("sheet", {})}),
        status=None,
        size=arguments.get("size", 1),
        fixed_initiative=arguments.get("initiative"),
        hidden=arguments.get("hidden", False),
    )
    return situation.rules.muster(token)


class Remove(OnTokens):
    id, label, icon = "remove-token", "Remove", "account-remove"
    help = "Take tokens off the map, with all that they carry."

    def apply(self, context: Context, token: Token, arguments: Arguments) -> None:
        note(context, f"The GM removes {token.name}")
        riders = [rider.id for rider in context.riders_of(token)]
        heir = turns.leave_combat(context, token.id)
        state = context.state
        carried = {id for id, device in state.devices.items() if device.carrier == token.id}
        context.change(
            tokens={id: _bereft(each, token.id, heir) for id, each in state.tokens.items() if id != token.id},
            removed={**state.removed, token.id: replace(context.token(token.id), seat=None)},
            templates={
                id: replace(each, duration=_handed_on(each.duration, token.id, heir))
                for id, each in state.templates.items()
            },
            devices={
                id: replace(
                    each,
                    plugged_into=None if each.plugged_into in carried else each.plugged_into,
                    outage=_handed_on(each.outage, token.id, heir),
                )
                for id, each in state.devices.items()
                if id not in carried
            },
        )
        for id in riders:
            step_out_from_under(context, id)


def _bereft(token: Token, gone: str, heir: str | None) -> Token:
    """Free of whatever a token that has gone was doing to it."""
    conditions = (
        replace(each, duration=_handed_on(each.duration, gone, heir))
        for each in token.conditions
        if each.source != gone
    )
    seat = None if token.seat and token.seat.carrier == gone else token.seat
    return replace(token, conditions=tuple(conditions), seat=seat)


def _handed_on(duration: Duration | None, gone: str, heir: str | None) -> Duration | None:
    """What ran by the turns of one who has gone runs by the start of the next token's."""
    return (
        Duration(heir, "start", duration.turns) if duration and duration.token == gone and heir else duration
    )
