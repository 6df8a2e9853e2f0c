"""Getting into and out of vehicles."""

from dataclasses import replace

from engine.fight.actions.context import Context
from engine.fight.state.commands import TARGET, Arguments
from engine.fight.state.events import Leaving
from engine.fight.state.questions import Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.summary import Row
from engine.fight.state.words import say
from engine.rules.chronicle.actions.movement import NO_OVERWATCH, why_cannot_move
from engine.rules.chronicle.conditions import is_restrained
from engine.rules.chronicle.status import Trooper
from engine.rules.common.actions.grappling import set_free, victims_of
from engine.rules.common.actions.riding import Dismounting, take_seat
from engine.rules.common.simple_actions import SimpleAction
from engine.rules.common.targets import can_touch_any, target_within_touch


def fits_aboard(trooper: Trooper) -> bool:
    return not trooper.sheet.vehicle and trooper.size == 1


class Board(SimpleAction):
    id, label, icon, slot, intent = "board", "Board", "seat-passenger", "manoeuvre", "move"
    help = "Get into a vehicle beside you. You then move with it."
    parameters = (replace(TARGET, label="The vehicle"),)

    def obstacle(self, situation: Situation, actor: Trooper) -> str | None:
        if not fits_aboard(actor):
            return f"{actor.name} does not fit in a vehicle"
        is_near = can_touch_any(situation, actor, (each for each in situation.tokens if each.sheet.vehicle))
        return why_cannot_move(situation, actor) or (
            None if is_near else f"No vehicle is beside {actor.name}"
        )

    def preview_rows(self, situation: Situation, actor: Trooper, arguments: Arguments) -> tuple[Row, ...]:
        vehicle = target_within_touch(situation, actor, arguments)
        if not vehicle.sheet.vehicle or situation.rules.is_down(vehicle):
            raise Refusal(f"{vehicle.name} is no working vehicle")
        if situation.are_enemies(actor, vehicle):
            raise Refusal(f"{vehicle.name} will not let {actor.name} in")
        if situation.free_seat(vehicle) is None:
            raise Refusal(f"{vehicle.name} has no seat free")
        return (("Seat", "inside, safe from attack" if vehicle.sheet.enclosed else "in the open"),)

    def do(self, context: Context, actor: Trooper, arguments: Arguments) -> None:
        seat = context.free_seat(context.token(arguments["targets"][0]))
        assert seat
        context.put(actor.with_pace(avoids=actor.pace.avoids + NO_OVERWATCH))
        context.announce(Leaving(actor.id, actor.cell, context.seat_cell(replace(actor, seat=seat))))
        context.put(boarder := context.token(actor.id).with_pace(avoids=actor.pace.avoids))
        if not (context.rules.is_down(boarder) or why_cannot_move(context, boarder)):
            for victim in victims_of(context, boarder):
                set_free(context, victim, say("{} lets go", boarder))
            take_seat(context, boarder, seat, "boards")


class Disembark(Dismounting):
    id, label, icon, slot, intent = "disembark", "Get out", "exit-to-app", "manoeuvre", "move"
    help = "Leave a vehicle for a free space beside it."
    verb = "gets out"

    def obstacle(self, situation: Situation, actor: Trooper) -> str | None:
        if not actor.seat:
            return f"{actor.name} is not aboard anything"
        return f"{actor.name} is restrained" if is_restrained(actor) else super().obstacle(situation, actor)

    def do(self, context: Context, actor: Trooper, arguments: Arguments) -> None:
        super().do(context, actor.with_pace(avoids=actor.pace.avoids + NO_OVERWATCH), arguments)
        context.put(context.token(actor.id).with_pace(avoids=actor.pace.avoids))
