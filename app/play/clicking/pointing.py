"""What a point on the map means, as an argument or as a click with no action chosen."""

import math
from typing import Any

from app.canvas.level_stack import cell_at, stack_of
from app.play.clicking import proposals
from app.play.clicking.best_attack import propose_attack
from app.play.clicking.hacks import propose_hack
from app.play.clicking.proposals import Proposal
from engine.fight.state.commands import Parameter
from engine.fight.state.situation import Situation
from engine.fight.state.state import Device
from engine.fight.state.token import Token
from engine.fight.visibility.known_levels import StairEnd
from engine.space.units import Cell, Point, degrees_towards

_WIDE_DOOR_MARGIN = 0.6
_STAIRS_RADIUS = 0.42


def value_at(situation: Situation, actor: Token, parameter: Parameter, point: Point) -> Any:
    cell = cell_at(situation, point)
    match parameter.kind:
        case "tokens":
            token = proposals.token_at(situation, point)
            return (token.id,) if token else None
        case "door":
            return proposals.door_at(situation, point, _WIDE_DOOR_MARGIN)
        case "scenery":
            piece = proposals.piece_at(situation, point, _WIDE_DOOR_MARGIN)
            return piece.key if piece else None
        case "direction":
            return degrees_towards(situation.middle(actor), proposals.aim_point(situation, point))
        case "route":
            stairs = stairs_at(situation, point)
            cell = stairs.to if stairs and stairs.to else proposals.destination(situation, actor, point)
    return None if cell not in situation.grid else (cell,) if parameter.kind == "cells" else cell


def stairs_at(situation: Situation, point: Point) -> StairEnd | None:
    """The rim of their cell is left for standing on. Where several meet, the top of the cell leads up."""
    cell = cell_at(situation, point)
    ends, centre = stack_of(situation).stair_ends.get(cell), situation.grid.centre(cell)
    if not ends or math.dist(centre, point) >= _STAIRS_RADIUS:
        return None
    return ends[int((point[1] - centre[1] + _STAIRS_RADIUS) / (2 * _STAIRS_RADIUS) * len(ends))]


def propose_default(
    situation: Situation,
    actor: Token,
    point: Point,
    via: tuple[Cell, ...],
    device: Device | None,
    is_dragging: bool,
) -> Proposal:
    """Propose to move, attack, hack, use a door or stairs, or pick something up. `device` is under it."""
    token, goal = proposals.token_at(situation, point), proposals.destination(situation, actor, point)
    if not is_dragging and (door := proposals.door_at(situation, point)):
        return proposals.propose_door(situation, actor, door, point)
    if not is_dragging and device and (hack := propose_hack(situation, actor, device)):
        return hack
    if not is_dragging and device and device.carrier:
        return Proposal()
    traveller = situation.steered_by(actor)
    is_own = token is not None and token.id in (actor.id, traveller.id)
    if token and not is_own and not situation.rules.is_down(token):
        is_foe = situation.are_enemies(actor, token)
        return propose_attack(situation, actor, token) if is_foe else Proposal()
    is_on_itself = is_own and not is_dragging
    if not is_dragging and (interaction := proposals.propose_interaction(situation, actor, point)):
        return interaction
    stairs = stairs_at(situation, point)
    if stairs and stairs.to != traveller.cell and not (is_dragging and is_own):
        taking = proposals.propose_travel(situation, actor, stairs.to, via) if stairs.to else Proposal()
        if taking.commands or is_own:
            return taking
        goal = stairs.cell
    if goal not in situation.grid or ((goal == traveller.cell or is_on_itself) and not via):
        return Proposal()
    direct = proposals.propose_travel(situation, actor, goal, via)
    if direct.refusal and (overhead := _place_overhead(situation, goal)):
        above = proposals.propose_travel(situation, actor, overhead, via)
        return direct if above.refusal else above
    return direct


def _place_overhead(situation: Situation, cell: Cell) -> Cell | None:
    """The floor over impassable ground, as a bridge is over its river."""
    layout = situation.layout
    if not layout.levels or layout.ground(cell).can_be_entered or layout.ground(cell).solid:
        return None
    return next((each.cell for each in layout.floors_at(cell) if each.surface > layout.surface(cell)), None)
