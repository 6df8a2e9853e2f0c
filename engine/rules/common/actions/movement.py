"""Climbing, jumping down, flying, lying down and standing up. A game builds on these to set their cost."""

import math
from dataclasses import replace
from typing import ClassVar

from engine.fight.actions.context import Context
from engine.fight.mechanics.movement.travel import MovePlan, Travel
from engine.fight.state.commands import ROUTE, Arguments, Parameter
from engine.fight.state.situation import Situation
from engine.fight.state.token import Token
from engine.rules.common.simple_actions import SimpleAction, put_and_log
from engine.space.units import HIGHEST_ALTITUDE, TOUCH


class Climbing(Travel):
    id, label, icon, verb = "climb", "Climb", "stairs-up", "climbs"
    help = "Move, crossing barricades and ledges at three times the step's cost for each cell of height."
    climbs = is_plain = needs_footing = True
    is_common = has_band = False

    def obstacle(self, situation: Situation, actor: Token) -> str | None:
        if not situation.space.layout.has_heights and not situation.space.layout.has_barricades:
            return "This map has nothing to climb"
        return super().obstacle(situation, actor)


class JumpingDown(Travel):
    id, label, icon, verb = "jump-down", "Jump down", "stairs-down", "jumps"
    help = "Move, dropping off ledges at no extra cost. A drop of more than one cell is a fall."
    jumps = needs_footing = True
    is_common = is_plain = has_band = False

    def obstacle(self, situation: Situation, actor: Token) -> str | None:
        if not situation.space.layout.has_heights:
            return "This map is level"
        return super().obstacle(situation, actor)


class _Flying(Travel):
    id, label, icon = "fly", "Fly", "bird"
    help = "Fly to a cell, to an altitude, or both. Going up or down costs movement like going across."
    takes_off = is_plain = True
    is_common = has_band = False
    parameters: ClassVar[tuple[Parameter, ...]] = (replace(ROUTE, optional=True),)

    def is_listed_for(self, situation: Situation, actor: Token) -> bool:
        return situation.can_fly(situation.steered_by(actor))

    def obstacle(self, situation: Situation, actor: Token) -> str | None:
        traveller = situation.steered_by(actor)
        reason = None if traveller.altitude else situation.flight_obstacle(traveller)
        return reason or super().obstacle(situation, actor)


class _FlyingUp(_Flying):
    id, label, icon = "fly-up", "Fly up", "arrow-up-bold-box-outline"
    help = "Take off, or rise by one cell."
    is_plain, is_common, parameters = False, True, ()

    def plan(self, situation: Situation, actor: Token, arguments: Arguments) -> MovePlan:
        altitude = min(math.floor(situation.steered_by(actor).altitude + TOUCH) + 1, HIGHEST_ALTITUDE)
        return super().plan(situation, actor, {"altitude": float(altitude)})


class _Descending(_Flying):
    is_plain, parameters = False, ()

    def obstacle(self, situation: Situation, actor: Token) -> str | None:
        traveller = situation.steered_by(actor)
        return super().obstacle(situation, actor) or (
            None if traveller.altitude else f"{traveller.name} is on the ground"
        )


class _FlyingDown(_Descending):
    id, label, icon = "fly-down", "Fly down", "arrow-down-bold-box-outline"
    help = "Sink by one cell."
    is_common = True

    def plan(self, situation: Situation, actor: Token, arguments: Arguments) -> MovePlan:
        altitude = max(math.ceil(situation.steered_by(actor).altitude - TOUCH) - 1, 0)
        return super().plan(situation, actor, {"altitude": float(altitude)})


class _Landing(_Descending):
    id, label, icon = "land", "Land", "airplane-landing"
    help = "Fly straight down to the floor."

    def plan(self, situation: Situation, actor: Token, arguments: Arguments) -> MovePlan:
        return super().plan(situation, actor, {"altitude": 0.0})


def flight_actions(move: type[Travel]) -> tuple[Travel, ...]:
    """`fly-up`, `fly-down`, `fly` and `land`, with the cost and the allowance of a game's way of moving."""
    kinds = (_FlyingUp, _FlyingDown, _Flying, _Landing)
    return tuple(type(kind.__name__, (kind, move), {})() for kind in kinds)


class DropProne(SimpleAction):
    id, label, icon, slot, intent = "drop-prone", "Drop prone", "arrow-collapse-down", "free", "defend"
    needs_footing = True

    def obstacle(self, situation: Situation, actor: Token) -> str | None:
        return f"{actor.name} is already prone" if actor.has("prone") else None

    def do(self, context: Context, actor: Token, arguments: Arguments) -> None:
        put_and_log(context, actor.gaining("prone"), "drops prone")


class Stand(SimpleAction):
    id, icon = "stand", "human-handsup"

    def obstacle(self, situation: Situation, actor: Token) -> str | None:
        return None if actor.has("prone") else f"{actor.name} is already standing"

    def do(self, context: Context, actor: Token, arguments: Arguments) -> None:
        put_and_log(context, actor.losing("prone"), "stands up")
