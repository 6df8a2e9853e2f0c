"""Moving, dashing, disengaging and standing up."""

from dataclasses import replace

from engine.fight.actions.context import Context
from engine.fight.mechanics.movement.travel import MovePlan, Travel
from engine.fight.state.commands import ROUTE, Arguments
from engine.fight.state.situation import Situation
from engine.fight.state.token import Budget, Duration
from engine.rules.chronicle.action_costs import MANOEUVRE
from engine.rules.chronicle.conditions import is_restrained, speed_of
from engine.rules.chronicle.status import Trooper, is_stalled
from engine.rules.common.actions import movement
from engine.rules.common.actions.grappling import PINNED, victims_of
from engine.rules.common.actions.hiding import in_plain_view_of
from engine.rules.common.simple_actions import put_and_log
from engine.rules.common.targets import can_touch_any
from engine.space.routes import Route
from engine.space.units import TOUCH, Cell

NO_OVERWATCH = ("overwatch",)
"""Only a Move or a Dash sets off Overwatch, so other movement avoids it."""


def why_cannot_charge(situation: Situation, trooper: Trooper) -> str | None:
    """Why the token can neither move nor ram or trample on the spot."""
    if trooper.seat:
        return f"{trooper.name} is aboard {situation.token(trooper.seat.carrier).name}"
    if is_stalled(situation, trooper):
        return f"{trooper.name} has nobody conscious aboard"
    if is_restrained(trooper):
        return f"{trooper.name} is restrained"
    return f"{trooper.name} is prone, and must stand to move" if trooper.has("prone") else None


def why_cannot_move(situation: Situation, trooper: Trooper) -> str | None:
    if reason := why_cannot_charge(situation, trooper):
        return reason
    is_pinning = trooper.has("braced") or any(victim.has(PINNED) for victim in victims_of(situation, trooper))
    return f"{trooper.name} has given up its speed to pin" if is_pinning else None


def extend_hiding(situation: Situation, trooper: Trooper, cells: tuple[Cell, ...]) -> Trooper:
    """Keep a hidden token hidden until its turn ends, if it crosses open cells and stops beside a foe."""
    hiding = trooper.condition("hidden")
    if not hiding or not situation.has_the_turn(trooper):
        return trooper
    if not any(in_plain_view_of(situation, replace(trooper, cell=cell)) for cell in cells):
        return trooper
    is_beside = can_touch_any(situation, replace(trooper, cell=cells[-1]), situation.foes_of(trooper))
    return trooper.gaining(replace(hiding, duration=Duration(trooper.id, "end") if is_beside else None))


class _Walk(Travel):
    def perform(self, context: Context, actor: Trooper, plan: MovePlan) -> None:
        super().perform(context, extend_hiding(context, actor, plan.route.cells[1:]), plan)


class Move(_Walk):
    id, label, icon, slot = "move", "Move", "walk", "manoeuvre"
    help = "Move up to your speed. It may be split around other actions."
    is_common = is_plain = has_band = True

    def cost(self, situation: Situation, actor: Trooper) -> Budget:
        return MANOEUVRE.cost if situation.can_afford(actor, MANOEUVRE.cost) else {}

    def allowance(self, situation: Situation, actor: Trooper) -> float:
        return actor.pace.left + speed_of(actor) * situation.can_afford(actor, MANOEUVRE.cost)

    def plan(self, situation: Situation, actor: Trooper, arguments: Arguments) -> MovePlan:
        """Movement left over from an earlier action is used before the Manoeuvre is spent."""
        journey = super().plan(situation, actor, arguments)
        is_covered = journey.route.cost <= actor.pace.left + TOUCH
        return replace(journey, allowance=actor.pace.left, cost={}) if is_covered else journey


class JumpDown(movement.JumpingDown, Move):
    pass


class _FullSpeedWalk(_Walk):
    def allowance(self, situation: Situation, actor: Trooper) -> float:
        return actor.pace.left + speed_of(actor)


class Dash(_FullSpeedWalk):
    id, label, icon, slot, verb = "dash", "Dash", "run-fast", "tactical", "dashes"
    help = "Move up to your speed again. With no destination, add it to the movement left."
    extends_move = True
    parameters = (replace(ROUTE, optional=True),)

    def plan(self, situation: Situation, actor: Trooper, arguments: Arguments) -> MovePlan:
        if "to" in arguments or "altitude" in arguments:
            return super().plan(situation, actor, arguments)
        title = f"Dash: {situation.rules.length(speed_of(actor))} more"
        return MovePlan(title=title, route=Route(actor.cell), allowance=self.allowance(situation, actor))

    def perform(self, context: Context, actor: Trooper, plan: MovePlan) -> None:
        if plan.route.steps:
            super().perform(context, actor, plan)
        else:
            put_and_log(context, actor.with_pace(left=plan.allowance), "breaks into a dash")


class HeldMove(_FullSpeedWalk):
    """A Move that was paid for when it was held."""

    id, label, icon, slot, verb = Move.id, Move.label, Move.icon, Move.slot, Move.verb
    help = Move.help


class Disengage(_Walk):
    id, label, icon, slot, verb = "disengage", "Disengage", "exit-run", "tactical", "withdraws"
    help = "Move up to half your speed. Nobody can riposte against you for the rest of the turn."
    avoids, slips_past = ("riposte",), NO_OVERWATCH

    def allowance(self, situation: Situation, actor: Trooper) -> float:
        return speed_of(actor) // 2

    def perform(self, context: Context, actor: Trooper, plan: MovePlan) -> None:
        super().perform(context, actor, plan)
        moved = context.token(actor.id)
        context.put(moved.with_pace(left=moved.pace.left + actor.pace.left))


class Stand(movement.Stand):
    label, slot, intent = "Stand", "manoeuvre", "prepare"
    help = "Get up from prone."
