"""The GM's commands to move tokens and map objects at will, and to remove them."""

from dataclasses import replace

from engine.fight.actions.action import GmCommand, Plan
from engine.fight.actions.context import Context
from engine.fight.gm.base import OnTokens, any_targets, log_for_gm
from engine.fight.mechanics import turns
from engine.fight.mechanics.free_cells import altitude_with_room, check_room, free_cell_near, why_no_room
from engine.fight.mechanics.movement.falls import fall, fall_rows
from engine.fight.mechanics.movement.steps import move_to_free_cell
from engine.fight.mechanics.movement.travel import ALTITUDE
from engine.fight.state.commands import Arguments, Parameter
from engine.fight.state.questions import Option, Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.state import Device, MapObject
from engine.fight.state.token import Token
from engine.scenario.wording import quoted
from engine.space.grids import Grid
from engine.space.routes import Route
from engine.space.units import Cell, level_of, on_level

_PLACE = Parameter("to", "cell", "Where it goes")


class Place(GmCommand):
    id, label, icon = "place", "Place", "cursor-move"
    help = "Put tokens anywhere that they fit. They take no step, so they provoke and spring nothing."

    def needs(self, situation: Situation) -> tuple[Parameter, ...]:
        return any_targets(situation), _PLACE

    def plan(self, situation: Situation, arguments: Arguments) -> Plan:
        first, *others = _placed_tokens(situation, arguments)
        return Plan(
            title=f"Place {first.name}{f' and {len(others)} more' * bool(others)} here",
            route=Route(first.cell),
            traveller=first.id,
            cells=tuple(cell for token in others for cell in situation.cells(token)),
        )

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        for token in _placed_tokens(context, arguments):
            before = context.token(token.id).cell
            context.put(token)
            log_for_gm(context, f"The GM moves {token.name}", f"{quoted(before)} → {quoted(token.cell)}")


def _placed_tokens(situation: Situation, arguments: Arguments) -> list[Token]:
    """Move the first token to the cell, and keep the others in formation as far as there is room."""
    ids, goal, grid = arguments["targets"], arguments["to"], situation.grid
    tokens = [
        replace(token, seat=None)
        for token in map(situation.token, ids)
        if not (token.seat and token.seat.carrier in ids)
    ]
    state = replace(situation.state, tokens={t.id: t for t in situation.tokens if t.id not in ids})
    check_room(Situation(situation.loaded, state), tokens[0], goal)
    placed = []
    for token in tokens:
        rest = Situation(situation.loaded, state)
        cell = _shifted_cell(grid, token.cell, tokens[0].cell, goal)
        free = cell if not why_no_room(rest, token, cell) else free_cell_near(rest, token, goal)
        if free is None:
            raise Refusal(f"There is no room for {token.name} there")
        placed.append(replace(token, cell=free))
        state = replace(state, tokens={**state.tokens, token.id: placed[-1]})
    return placed


def _shifted_cell(grid: Grid, cell: Cell, origin: Cell, goal: Cell) -> Cell:
    (x, y), (from_x, from_y), (to_x, to_y) = map(grid.centre, (cell, origin, goal))
    return on_level(grid.cell_at((x + to_x - from_x, y + to_y - from_y)), level_of(goal))


def level_options(situation: Situation) -> tuple[Option, ...]:
    return tuple(Option(id, situation.scenario.level_name(id)) for id in situation.layout.level_ids)


class SetAltitude(OnTokens):
    id, label, icon = "set-altitude", "Set altitude or level", "arrow-up-down"
    help = "Lift or lower tokens, or change their level. One that cannot fly levitates."

    def settings(self, situation: Situation) -> tuple[Parameter, ...]:
        levels = (Option("", "The same"), *level_options(situation))
        level = Parameter("level", "option", "Level", optional=True, options=levels)
        falls = Parameter("falls", "flag", "Let it fall", optional=True)
        return ALTITUDE, *[level] * bool(situation.layout.levels), falls

    def obstacle(self, situation: Situation, token: Token) -> str | None:
        return (
            f"{token.name} goes where {situation.token(token.seat.carrier).name} does" if token.seat else None
        )

    def plan(self, situation: Situation, arguments: Arguments) -> Plan:
        if not ("altitude" in arguments or arguments.get("level") or arguments.get("falls")):
            raise Refusal("Give an altitude or a level, or let it fall")
        lifted = [self._lifted(situation, situation.token(id), arguments) for id in arguments["targets"]]
        rows = (row for token in lifted if arguments.get("falls") for row in fall_rows(situation, token))
        return Plan(title=self.label, rows=tuple(rows))

    def apply(self, context: Context, token: Token, arguments: Arguments) -> None:
        lifted = self._lifted(context, token, arguments)
        context.put(lifted)
        height = (
            f"at an altitude of {context.rules.length(lifted.altitude)}"
            if lifted.altitude
            else "on the floor"
        )
        level = [context.scenario.level_name(level_of(lifted.cell))] * bool(context.layout.levels)
        log_for_gm(context, f"The GM puts {token.name} {height}", *level)
        if arguments.get("falls") and lifted.altitude:
            fall(context, lifted)

    def _lifted(self, situation: Situation, token: Token, arguments: Arguments) -> Token:
        cell = on_level(token.cell, arguments.get("level") or level_of(token.cell))
        token = replace(token, altitude=arguments.get("altitude", token.altitude))
        if not situation.layout.has_floor(cell):
            raise Refusal(
                f"{situation.scenario.level_name(level_of(cell))} has no floor where {token.name} is"
            )
        check_room(situation, token, cell)
        token = replace(token, cell=cell, altitude=altitude_with_room(situation, token, cell) or 0.0)
        if token.altitude and situation.rules.is_defeated(token) and not arguments.get("falls"):
            raise Refusal(f"{token.name} is down, and would fall")
        return replace(
            token, levitates=token.altitude > 0 and (token.levitates or not situation.stays_aloft(token))
        )


def movables(situation: Situation) -> list[tuple[str, str, Cell]]:
    """The id, name and cell of each map object and each fixed device."""
    state = situation.state
    everything: list[MapObject | Device] = [*state.map_objects.values(), *state.devices.values()]
    return [(each.id, each.name, each.cell) for each in everything if each.cell]


class PlaceObject(GmCommand):
    id, label, icon = "place-thing", "Place", "cursor-move"
    help = "Put an item, a trap or a fixed device on another cell."

    def needs(self, situation: Situation) -> tuple[Parameter, ...]:
        map_objects = tuple(Option(id, name) for id, name, _ in movables(situation))
        return Parameter("thing", "option", "What to move", options=map_objects), _PLACE

    def plan(self, situation: Situation, arguments: Arguments) -> Plan:
        map_object = situation.state.map_objects.get(arguments["thing"])
        if map_object and map_object.blocks and (others := situation.tokens_on((arguments["to"],))):
            raise Refusal(f"{others[0].name} is there")
        name = (map_object or situation.state.devices[arguments["thing"]]).name
        return Plan(title=f"Place the {name} here")

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        id, cell, grid = arguments["thing"], arguments["to"], context.grid
        if map_object := context.state.map_objects.get(id):
            shifted = (_shifted_cell(grid, each, map_object.cell, cell) for each in map_object.danger)
            danger = tuple(each for each in shifted if each in context.layout)
            context.put_object(replace(map_object, cell=cell, danger=danger))
        else:
            context.put_device(replace(context.state.devices[id], cell=cell))
        log_for_gm(context, f"The GM moves the {(map_object or context.state.devices[id]).name}")


class RemoveObject(GmCommand):
    id, label, icon = "remove-thing", "Remove", "delete-outline"
    help = "Take an item or a trap off the map."

    def needs(self, situation: Situation) -> tuple[Parameter, ...]:
        map_objects = tuple(Option(each.id, each.name) for each in situation.state.map_objects.values())
        return (Parameter("thing", "option", "What to remove", options=map_objects),)

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        log_for_gm(context, f"The GM removes the {context.state.map_objects[arguments['thing']].name}")
        context.remove_object(arguments["thing"])


class Remove(OnTokens):
    id, label, icon = "remove-token", "Remove", "account-remove"
    help = "Take tokens off the map, with all that they carry."

    def apply(self, context: Context, token: Token, arguments: Arguments) -> None:
        log_for_gm(context, f"The GM removes {token.name}")
        take_off_map(context, token)


def take_off_map(context: Context, token: Token) -> None:
    riders = [rider.id for rider in context.riders_of(token)]
    turns.leave_combat(context, token.id)
    state = context.state
    carried = {id for id, device in state.devices.items() if device.carrier == token.id}
    context.change(
        tokens={
            id: _without_effects_from(each, token.id) for id, each in state.tokens.items() if id != token.id
        },
        removed={**state.removed, token.id: replace(context.token(token.id), seat=None)},
        devices={
            id: replace(each, plugged_into=None) if each.plugged_into in carried else each
            for id, each in state.devices.items()
            if id not in carried
        },
    )
    for id in riders:
        move_to_free_cell(context, id)


def _without_effects_from(token: Token, gone: str) -> Token:
    """The token without the conditions and the seat that a removed token gave it."""
    conditions = tuple(each for each in token.conditions if each.source != gone)
    seat = None if token.seat and token.seat.carrier == gone else token.seat
    return replace(token, conditions=conditions, seat=seat)
