"""Getting on and off a mount or vehicle."""

from dataclasses import replace

from engine.fight.context import Context
from engine.fight.log import Entry, Slide
from engine.fight.movement import mover_of
from engine.fight.situation import Situation
from engine.fight.state import Seat, Token
from engine.space.units import Cell


def take_seat(context: Context, rider: Token, seat: Seat, verb: str = "mounts") -> None:
    seated = replace(rider, seat=seat)
    context.put(replace(seated, cell=context.seat_cell(seated)))
    slide = Slide(rider.id, (rider.cell, context.seat_cell(seated)))
    context.log(
        Entry(f"{rider.name} {verb} {context.token(seat.carrier).name}", about=(rider.id,), cues=(slide,))
    )


def landings(situation: Situation, rider: Token) -> list[Cell]:
    """The free cells beside its carrier, nearest first."""
    assert rider.seat
    afoot = replace(rider, seat=None)
    moves = situation.space.moves(mover_of(situation, afoot, omniscient=True))
    under = situation.cells(situation.token(rider.seat.carrier))
    beside = dict.fromkeys(
        link.to for cell in under for link in moves.without_tokens().open_links(cell) if moves.effort(link)
    )
    return sorted(
        (cell for cell in beside if moves.can_stop(cell)),
        key=lambda cell: situation.grid.distance(rider.cell, cell),
    )


def leave_seat(context: Context, rider: Token, cell: Cell, deed: str) -> None:
    context.put(replace(rider, seat=None, cell=cell))
    context.log(Entry(f"{rider.name} {deed}", about=(rider.id,), cues=(Slide(rider.id, (rider.cell, cell)),)))


def unseat_the_fallen(context: Context) -> None:
    """A rider lands prone if it or its carrier is down or prone, or if it has been pushed from its seat."""
    for rider in context.tokens:
        if rider.seat is None:
            continue
        pair = (rider, context.token(rider.seat.carrier))
        if rider.cell != context.seat_cell(rider) or any(
            context.rules.is_down(t) or t.has("prone") for t in pair
        ):
            is_clear = rider.cell not in context.cells(pair[1])
            cell = rider.cell if is_clear else next(iter(landings(context, rider)), rider.cell)
            leave_seat(context, rider if rider.has("dead") else rider.gaining("prone"), cell, "is thrown off")
