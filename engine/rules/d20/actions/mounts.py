"""Mounts and vehicles."""

from dataclasses import replace

from engine.fight.actions.context import Context
from engine.fight.mechanics.movement.threats import Threats
from engine.fight.state.commands import TARGET, Arguments
from engine.fight.state.events import Leaving
from engine.fight.state.questions import Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.summary import Row
from engine.rules.common.actions.riding import Dismounting, dismount_cells, take_seat
from engine.rules.common.targets import can_touch_any, target_within_touch
from engine.rules.d20.actions.movement import PartialMove
from engine.rules.d20.reactions import OpportunityAttack
from engine.rules.d20.status import Fighter
from engine.space.units import Cell


def _provocation_rows(situation: Situation, rider: Fighter, to: Cell) -> tuple[Row, ...]:
    risks = Threats(situation, rider, rider.pace.avoids).dangers(rider.cell, to)
    foes = (foe for foe in situation.foes_of(rider) if foe.id in risks)
    return tuple((f"Provokes {foe.name}", OpportunityAttack.label) for foe in foes)


def _survives_leaving(context: Context, rider: Fighter, to: Cell) -> bool:
    """Provoke opportunity attacks as a step does. Return whether the rider is still up and in place."""
    context.put(rider)
    context.announce(Leaving(rider.id, rider.cell, to))
    now = context.token(rider.id)
    return now.cell == rider.cell and not context.rules.is_down(now)


class Mount(PartialMove):
    id, label, icon, feet = "mount", "Mount", "horse-human", 15
    help = (
        "Get on a larger, willing token or into a vehicle, for 15 ft. The first rider steers, at its speed."
    )
    parameters = (replace(TARGET, label="The mount or vehicle"),)

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        if actor.seat or actor.has("prone"):
            return f"{actor.name} is {'already mounted' if actor.seat else 'prone'}"
        larger = (token for token in situation.tokens if token.size > actor.size)
        if not can_touch_any(situation, actor, larger):
            return f"There is nothing within reach for {actor.name} to ride"
        return situation.movement_obstacle(actor) or super().obstacle(situation, actor)

    def preview_rows(self, situation: Situation, actor: Fighter, arguments: Arguments) -> tuple[Row, ...]:
        carrier = target_within_touch(situation, actor, arguments)
        if carrier.size <= actor.size or carrier.seat:
            raise Refusal(f"{carrier.name} cannot carry {actor.name}")
        if situation.are_enemies(actor, carrier) or situation.rules.is_down(carrier) or carrier.has("prone"):
            raise Refusal(f"{carrier.name} will not take a rider")
        if (seat := situation.free_seat(carrier)) is None:
            raise Refusal(f"{carrier.name} has no seat free")
        place = ("Speed", f"{carrier.sheet.speed:g} ft") if seat.number == 0 else ("Seat", "passenger")
        return place, *_provocation_rows(situation, actor, situation.seat_cell(replace(actor, seat=seat)))

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        carrier = context.token(arguments["targets"][0])
        seat = context.free_seat(carrier)
        assert seat
        if _survives_leaving(context, actor, context.seat_cell(replace(actor, seat=seat))):
            take_seat(context, context.token(actor.id), seat)


class Dismount(Dismounting, PartialMove):
    id, label, icon, feet = "dismount", "Dismount", "horse-variant", 15
    help = "Get down to a free cell beside your mount or vehicle, for 15 ft."

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        return super().obstacle(situation, actor) or situation.movement_obstacle(actor)

    def preview_rows(self, situation: Situation, actor: Fighter, arguments: Arguments) -> tuple[Row, ...]:
        rows = super().preview_rows(situation, actor, arguments)
        to = self._landing(situation, actor, arguments)
        return *rows, *_provocation_rows(situation, actor, to)

    def _landing(self, situation: Situation, actor: Fighter, arguments: Arguments) -> Cell:
        return arguments.get("to") or dismount_cells(situation, actor)[0]

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        own = actor.sheet.speed / context.rules.units_per_cell
        slowed = actor.with_pace(left=min(actor.pace.left, own))
        if _survives_leaving(context, slowed, self._landing(context, actor, arguments)):
            super().do(context, context.token(actor.id), arguments)
