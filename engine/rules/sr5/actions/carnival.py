"""Carnival of Carnage: the whole pool against each of several targets."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import count

from engine.fight.actions.action import Action, Forecasts
from engine.fight.actions.context import Context
from engine.fight.mechanics.free_cells import altitude_with_room
from engine.fight.mechanics.movement.steps import mover_of, walk
from engine.fight.mechanics.movement.threats import Threats, hazard_rows
from engine.fight.state.commands import Arguments, Parameter
from engine.fight.state.questions import Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.token import Budget, Token
from engine.fight.state.words import if_own, say
from engine.rules.common.inventory import UNARMED
from engine.rules.common.simple_actions import put_and_log
from engine.rules.common.targets import check_valid_target
from engine.rules.sr5.action_costs import POINTS, shortfall
from engine.rules.sr5.actions.attack import with_bullets_planned
from engine.rules.sr5.actions.movement import metres_left, run_obstacle
from engine.rules.sr5.attack_plan import (
    AttackActionPlan,
    DeclaredAttack,
    Preparation,
    check_weapon,
    has_smart_link,
    plan_attack_action,
    plan_attacks,
    plan_preparation,
    weapon_parameters,
)
from engine.rules.sr5.attack_resolution import (
    AttackResolution,
    prepare_weapon,
    resolve_attack,
    spend_without_rolling,
)
from engine.rules.sr5.forecasts import forecast_attacks
from engine.rules.sr5.status import Runner, WeaponState, attack_weapons, melee_range, weapon_named
from engine.space.moves import Node
from engine.space.routes import Route
from engine.space.steps import COST_UNIT
from engine.space.units import TOUCH, Cell

_FEWEST_TARGETS = 2
_Stop = tuple[Cell, tuple[str, ...]]


@dataclass(frozen=True)
class Leg:
    route: Route
    targets: tuple[str, ...]
    """The targets that first come within reach at the end of this leg."""


@dataclass(frozen=True, kw_only=True)
class _MeleeCarnivalPlan(AttackActionPlan):
    legs: tuple[Leg, ...]


class Carnival(Action[AttackActionPlan]):
    id, label, icon, slot, intent = "carnival", "Carnival", "target-account", "complex", "attack"
    help = (
        "Carnival of Carnage: the whole pool against each target, for a Complex action and a Simple one for "
        "each after the first. It takes a linked smartgun and augmentation, or a melee weapon."
    )

    def needs(self, situation: Situation, actor: Runner) -> tuple[Parameter, ...]:
        targets = Parameter(
            "targets", "tokens", "The targets", least=_FEWEST_TARGETS, most=len(situation.tokens)
        )
        weapons = sorted(attack_weapons(actor), key=lambda weapon: weapon.name == UNARMED)
        return targets, *weapon_parameters(weapons, takes_single_shots=False)

    def obstacle(self, situation: Situation, actor: Runner) -> str | None:
        reasons = [_weapon_obstacle(actor, weapon) for weapon in attack_weapons(actor)]
        return reasons[0] if all(reasons) else None

    def cost(self, situation: Situation, actor: Runner) -> Budget:
        return _cost(_FEWEST_TARGETS)

    def plan(self, situation: Situation, actor: Runner, arguments: Arguments) -> AttackActionPlan:
        declared = DeclaredAttack.of(actor, arguments)
        weapon, cost = weapon_named(actor, declared.weapon), _cost(len(declared.targets))
        # The search for a route grows fast with the targets, so their number is bounded first.
        if reason := _weapon_obstacle(actor, weapon) or shortfall(actor, cost):
            raise Refusal(reason)
        check_weapon(situation, actor, declared)
        prepared = plan_preparation(actor, declared.weapon, declared.mode)
        if weapon.is_melee:
            return _plan_in_melee(situation, prepared, declared)
        attacks = plan_attacks(situation, prepared.attacker, declared, declared.targets)
        return plan_attack_action(situation, prepared, declared, attacks, cost)

    def forecast(self, situation: Situation, actor: Runner, plan: AttackActionPlan) -> Forecasts:
        return forecast_attacks(situation, plan.attacks)

    def perform(self, context: Context, actor: Runner, plan: AttackActionPlan) -> None:
        put_and_log(
            context,
            actor,
            say("starts a Carnival of Carnage{}", if_own(actor, f" on {len(plan.attacks)} targets", "")),
        )
        prepare_weapon(context, actor, plan.declared.weapon, plan.declared.mode)
        if isinstance(plan, _MeleeCarnivalPlan):
            _perform_in_melee(context, plan)
        else:
            resolve_attack(context, with_bullets_planned(context, plan.declared))

    def forgo(self, context: Context, actor: Runner, plan: AttackActionPlan) -> None:
        if plan.route:
            context.put(actor.with_pace(left=metres_left(actor)))
            walk(context, actor.id, plan.route, "moves")
        spend_without_rolling(context, context.token(actor.id), plan.declared)


def _cost(targets: int) -> Budget:
    return {POINTS: targets + 1}


def _weapon_obstacle(actor: Runner, weapon: WeaponState) -> str | None:
    if weapon.is_melee:
        return "A Carnival in melee takes a weapon, not bare hands" if weapon.name == UNARMED else None
    if not actor.sheet.augmentation:
        return f"A Carnival at range takes augmentation, and {actor.name} has none"
    is_linked = has_smart_link(actor, weapon)
    return None if is_linked else "A Carnival at range takes a smartgun, a smartlink and DNI"


def _plan_in_melee(
    situation: Situation, prepared: Preparation, declared: DeclaredAttack
) -> _MeleeCarnivalPlan:
    actor, targets = prepared.attacker, [situation.token(id) for id in declared.targets]
    for target in targets:
        check_valid_target(actor, target)
    metres, length = 0 if actor.seat else metres_left(actor), situation.rules.length
    reach = melee_range(weapon_named(actor, declared.weapon))
    legs = _shortest_route(situation, actor, targets, reach, metres)
    if legs is None:
        hint = "" if run_obstacle(actor) else ": Run first to go further"
        raise Refusal(f"No route of {length(metres)} brings {actor.name} within reach of them all{hint}")
    route, attacks = Route(actor.cell), []
    for leg in legs:
        route = Route(actor.cell, route.steps + leg.route.steps)
        there = actor.moved_to(route.places(actor.altitude)[-1]).with_pace(
            steps=actor.pace.steps + len(route.steps)
        )
        attacks += plan_attacks(situation, there, declared, leg.targets)
    in_place = plan_attack_action(situation, prepared, declared, attacks, _cost(len(targets)))
    plan = _MeleeCarnivalPlan(**vars(in_place), legs=legs)
    if not route.steps:
        return plan
    provocations = Threats(situation, actor).along(route)
    rows = (
        ("Moves", f"{length(route.cost)} of {length(metres)}"),
        *((f"Provokes {situation.token(each.reactor).name}", each.reaction) for each in provocations),
        *hazard_rows(situation, actor, route),
    )
    return replace(plan, rows=rows + plan.rows, route=route, traveller=actor.id, provocations=provocations)


def _perform_in_melee(context: Context, plan: _MeleeCarnivalPlan) -> None:
    id, resolution = plan.declared.attacker, AttackResolution(context, plan.declared)
    for leg in plan.legs:
        if leg.route.steps:
            context.put(context.token(id).with_pace(left=metres_left(context.token(id))))
            walk(context, id, leg.route, "moves")
        actor = context.token(id)
        if actor.cell != leg.route.end or context.rules.is_down(actor):
            put_and_log(context, actor, "is stopped, and the rest of the Carnival is lost")
            break
        resolution.strike(leg.targets)
    resolution.finish()


def _shortest_route(
    situation: Situation, walker: Token, targets: Sequence[Token], reach: float, allowance: float
) -> tuple[Leg, ...] | None:
    """None if no order of the targets can be walked within the allowance."""
    stops = _stops(situation, walker, targets, reach, allowance)
    if stops is None:
        return None
    mover, dangers = mover_of(situation, walker), Threats(situation, walker).dangers
    legs, place, is_odd = [], walker.cell, walker.pace.odd_diagonals
    for cell, reached in stops:
        route = (
            Route(place) if cell == place else situation.space.route(place, (cell,), mover, is_odd, dangers)
        )
        assert route
        legs.append(Leg(route, reached))
        place, is_odd = cell, route.steps[-1].odd_after if route.steps else is_odd
    return tuple(legs)


def _stops(
    situation: Situation, walker: Token, targets: Sequence[Token], reach: float, allowance: float
) -> tuple[_Stop, ...] | None:
    """An A* search whose states are a cell and the targets still to visit."""
    moves = situation.space.moves(mover_of(situation, walker))
    footprints = {target.id: situation.cells(target) for target in targets}
    successors = cache(moves.successors)

    @cache
    def gap(cell: Cell, id: str) -> float:
        return situation.grid.gap(situation.cells(walker, cell), footprints[id])

    @cache
    def can_strike(cell: Cell, id: str) -> bool:
        if gap(cell, id) > reach + TOUCH or not (cell == walker.cell or moves.can_stop(cell)):
            return False
        altitude = altitude_with_room(situation, walker, cell) if walker.altitude else 0.0
        return altitude == walker.altitude and situation.reaches(walker.moved_to(cell), footprints[id], reach)

    def at_least(cell: Cell, left: tuple[str, ...]) -> float:
        # Alternating diagonals can make a whole route one cell longer than its two parts.
        farthest = max(gap(cell, id) for id in left)
        return max(farthest - reach - 1, 0) * moves.steps.least_cost_per_cell * COST_UNIT

    order, settled = count(), set[tuple[Node, tuple[str, ...]]]()
    waiting: list[tuple[float, int, int, Node, tuple[str, ...], tuple[_Stop, ...]]] = [
        (0, next(order), 0, moves.start_at(walker.cell, walker.pace.odd_diagonals), tuple(footprints), ())
    ]
    while waiting:
        _, _, cost, node, left, stops = heapq.heappop(waiting)
        reached = tuple(id for id in left if can_strike(node[0], id))
        if reached and node in moves.ends_at(node[0]):
            left, stops = tuple(id for id in left if id not in reached), (*stops, (node[0], reached))
        if not left:
            return stops
        if (node, left) in settled:
            continue
        settled.add((node, left))
        for onward, step in successors(node).items():
            estimate = cost + step + at_least(onward[0], left)
            if estimate <= (allowance + TOUCH) * COST_UNIT and (onward, left) not in settled:
                heapq.heappush(waiting, (estimate, next(order), cost + step, onward, left, stops))
    return None
