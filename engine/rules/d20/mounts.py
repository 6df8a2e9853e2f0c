"""Mounts and vehicles."""

from dataclasses import replace

from engine.fight.actions import Row
from engine.fight.arguments import Arguments
from engine.fight.commands import TARGET, Need
from engine.fight.context import Context
from engine.fight.questions import Refusal
from engine.fight.situation import Situation
from engine.rules.common.riding import Alighting, take_seat
from engine.rules.common.targets import can_touch_any, within_touch
from engine.rules.d20.footwork import PartOfAMove
from engine.rules.d20.status import Fighter


class Mount(PartOfAMove):
    id, label, icon, feet = "mount", "Mount", "horse-human", 15
    help = (
        "Get on a larger, willing token or into a vehicle, for 15 ft. The first rider steers, at its speed."
    )

    def needs(self, situation: Situation, actor: Fighter) -> tuple[Need, ...]:
        return (replace(TARGET, label="The mount or vehicle"),)

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        if actor.seat or actor.has("prone"):
            return f"{actor.name} is {'already mounted' if actor.seat else 'prone'}"
        larger = (token for token in situation.tokens if token.size > actor.size)
        if not can_touch_any(situation, actor, larger):
            return f"There is nothing within reach for {actor.name} to ride"
        return situation.rules.movement_obstacle(situation, actor) or super().obstacle(situation, actor)

    def foresee(self, situation: Situation, actor: Fighter, arguments: Arguments) -> tuple[Row, ...]:
        carrier = within_touch(situation, actor, arguments)
        if carrier.size <= actor.size or carrier.seat:
            raise Refusal(f"{carrier.name} cannot carry {actor.name}")
        if situation.are_enemies(actor, carrier) or situation.rules.is_down(carrier) or carrier.has("prone"):
            raise Refusal(f"{carrier.name} will not take a rider")
        if (seat := situation.free_seat(carrier)) is None:
            raise Refusal(f"{carrier.name} has no seat free")
        return (("Speed", f"{carrier.sheet.speed:g} ft"),) if seat.number == 0 else (("Seat", "passenger"),)

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        carrier = context.token(arguments["targets"][0])
        seat = context.free_seat(carrier)
        assert seat
        take_seat(context, actor, seat)


class Dismount(Alighting, PartOfAMove):
    id, label, icon, feet = "dismount", "Dismount", "horse-variant", 15
    help = "Get down to a free cell beside your mount or vehicle, for 15 ft."

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        own = actor.sheet.speed / context.rules.units_per_cell
        super().do(context, actor.with_pace(left=min(actor.pace.left, own)), arguments)
