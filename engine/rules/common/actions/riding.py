"""Getting on and off a mount or vehicle."""

from dataclasses import replace

from engine.fight.actions.context import Context
from engine.fight.mechanics.movement.falls import fall_rows
from engine.fight.mechanics.movement.steps import mover_of
from engine.fight.state.commands import Arguments, Parameter
from engine.fight.state.events import Entered
from engine.fight.state.log import Entry, Slide
from engine.fight.state.questions import Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.summary import Row
from engine.fight.state.token import Seat, Token
from engine.fight.state.words import say
from engine.rules.common.simple_actions import SimpleAction
from engine.space.units import Cell


def take_seat(context: Context, rider: Token, seat: Seat, verb: str = "mounts") -> None:
    seated = replace(rider, seat=seat)
    context.put(replace(seated, cell=context.seat_cell(seated)))
    slide = Slide(rider.id, (rider.cell, context.token(rider.id).cell))
    text = say("{} {} {}", rider, verb, context.token(seat.carrier))
    context.log(Entry(text, about=(rider.id, seat.carrier), cues=(slide,)))


def dismount_cells(situation: Situation, rider: Token) -> list[Cell]:
    """Return the free cells beside the rider's carrier, nearest first."""
    assert rider.seat
    afoot = replace(rider, seat=None)
    moves = situation.space.moves(mover_of(situation, afoot, omniscient=True))
    under = situation.cells(situation.token(rider.seat.carrier))
    beside = dict.fromkeys(
        link.to
        for cell in under
        for link in situation.space.moves(moves.mover.without_tokens()).open_links(cell)
        if moves.climb_factor(link)
    )
    return sorted(
        (cell for cell in beside if moves.can_stop(cell) and cell not in under),
        key=lambda cell: situation.gap_with_height((rider.cell,), (cell,)),
    )


def leave_seat(context: Context, rider: Token, cell: Cell, verb_phrase: str) -> None:
    context.put(replace(rider, seat=None, cell=cell))
    slide = Slide(rider.id, (rider.cell, cell))
    context.log(Entry(say("{} {}", rider, verb_phrase), about=(rider.id,), cues=(slide,)))


def throw_off_riders(context: Context, are_strapped_in: bool = False) -> None:
    """Throw off, prone, each rider that was pushed from its seat or whose carrier is down.

    A rider that is not strapped in also falls if it is down, or if it or its carrier is prone.
    """
    for rider in context.tokens:
        if rider.seat is None:
            continue
        pair = (rider, context.token(rider.seat.carrier))
        topples = not are_strapped_in and any(context.rules.is_down(t) or t.has("prone") for t in pair)
        if topples or context.rules.is_down(pair[1]) or rider.cell != context.seat_cell(rider):
            is_clear = rider.cell not in context.cells(pair[1])
            cell = rider.cell if is_clear else next(iter(dismount_cells(context, rider)), rider.cell)
            leave_seat(context, rider if rider.has("dead") else rider.gaining("prone"), cell, "is thrown off")


class Dismounting(SimpleAction):
    """Getting down to a free cell. A game mixes this into an action that sets the cost."""

    verb = "dismounts"
    parameters = (Parameter("to", "cell", "Where to get down", optional=True),)

    def obstacle(self, situation: Situation, actor: Token) -> str | None:
        if not actor.seat:
            return f"{actor.name} is on foot"
        if not dismount_cells(situation, actor):
            return "There is no room to get down"
        return super().obstacle(situation, actor)

    def preview_rows(self, situation: Situation, actor: Token, arguments: Arguments) -> tuple[Row, ...]:
        if not actor.seat:
            return ()
        if "to" in arguments and arguments["to"] not in dismount_cells(situation, actor):
            raise Refusal(f"That is not a free cell beside {situation.token(actor.seat.carrier).name}")
        afoot = replace(actor, seat=None, cell=arguments.get("to", actor.cell))
        return () if situation.stays_aloft(afoot) else fall_rows(situation, afoot)

    def do(self, context: Context, actor: Token, arguments: Arguments) -> None:
        cell = arguments.get("to") or dismount_cells(context, actor)[0]
        leave_seat(context, actor, cell, self.verb)
        context.announce(Entered(actor.id, actor.cell, cell))
