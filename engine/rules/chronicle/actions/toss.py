"""Throwing a grappled token, to a cell or at another token."""

from dataclasses import dataclass, replace
from functools import partial

from engine.fight.actions.action import Action, Aim, Forecasts, Plan
from engine.fight.actions.context import Context
from engine.fight.automation.attacks import is_rerolled, report_attack
from engine.fight.automation.passives import in_attack
from engine.fight.dice.odds import certain
from engine.fight.dice.rolls import Modifier, modifier
from engine.fight.mechanics.movement.forced_movement import (
    bearing,
    ends_in_chasm,
    force_move,
    forced_move_rows,
)
from engine.fight.mechanics.movement.steps import mover_of
from engine.fight.state.commands import TARGET, Arguments, Parameter
from engine.fight.state.events import Cause
from engine.fight.state.questions import Option, Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.summary import Row
from engine.fight.state.words import say
from engine.rules.chronicle.actions.ram_and_trample import forecast_trampling, trample, trample_damage
from engine.rules.chronicle.checks import Check
from engine.rules.chronicle.conditions import inflict
from engine.rules.chronicle.damage import Damage, IncomingDamage, fall_wounds, roll_damage, take_damage
from engine.rules.chronicle.forecasts import damage_odds, forecast_damage, forecast_wounds
from engine.rules.chronicle.status import Trooper, is_inside
from engine.rules.chronicle.targeting import against_defense, check_exposed
from engine.rules.common.actions.grappling import GRAPPLED, PINNED, check_holding, victims_of
from engine.rules.common.attacks import declare_attack
from engine.rules.common.forecasts import if_countable
from engine.rules.common.simple_actions import put_and_log
from engine.rules.common.targets import check_range
from engine.space.routes import Route, Step
from engine.space.sight.cover import Cover
from engine.space.units import Cell, degrees_towards


@dataclass(frozen=True, kw_only=True)
class _TossPlan(Plan):
    route: Route
    victim: str
    target: str | None
    """The token that the victim is thrown at."""
    check: Check | None

    @property
    def is_at_cover(self) -> bool:
        return any(aim.cover.level != "none" for aim in self.aims)


class Toss(Action[_TossPlan]):
    id, label, icon, slot, intent = "toss", "Toss", "human-handsup", "brief", "attack"
    help = (
        "Throw one you grapple up to your Grit in spaces. Thrown at another, it tramples that one on a hit."
    )

    def needs(self, situation: Situation, actor: Trooper) -> tuple[Parameter, ...]:
        victims = tuple(Option(victim.id, victim.name) for victim in victims_of(situation, actor))
        return (
            Parameter("victim", "option", "Whom", optional=True, options=victims),
            Parameter("to", "cell", "Where to throw, or at whom", optional=True),
            replace(TARGET, label="The victim, and whom it is thrown at", optional=True, most=2),
        )

    def obstacle(self, situation: Situation, actor: Trooper) -> str | None:
        return None if victims_of(situation, actor) else f"{actor.name} is grappling nobody"

    def plan(self, situation: Situation, actor: Trooper, arguments: Arguments) -> _TossPlan:
        victim, target = self._victim_and_target(situation, actor, arguments)
        if victim.size > actor.size:
            raise Refusal(f"{victim.name} is larger than {actor.name}")
        route = _flight(situation, actor, victim, target, arguments.get("to"))
        damage = f"{_damage(actor, route.steps)}, against Resilience {victim.sheet.resilience}"
        rows: list[Row] = [("Damage", damage), *forced_move_rows(situation, victim, route)]
        check, cover = None, situation.cover(actor, target) if target else Cover()
        cause = Cause(actor.id, (target or victim).id, self.id, can_be_rerolled=target is not None)
        if target:
            check = _check(situation, cause, cover)
            can_hurt = target.size <= actor.size
            effect = f"trampled for {trample_damage(actor, target)}" if can_hurt else "too large to hurt"
            rows += [*check.rows, (target.name, effect)]
        how = f"at {target.name}" if target else situation.rules.length(len(route.steps))
        return _TossPlan(
            title=f"Toss {victim.name} {how}",
            rows=tuple(rows),
            chance=check.chance if check else None,
            aims=(Aim(target.id, cover),) if target else (),
            cause=cause,
            route=route,
            traveller=victim.id,
            victim=victim.id,
            target=target.id if target else None,
            check=check,
        )

    @if_countable
    def forecast(self, situation: Situation, actor: Trooper, plan: _TossPlan) -> Forecasts:
        victim = situation.token(plan.victim)
        if ends_in_chasm(situation, victim, plan.route):
            thrown = forecast_wounds(situation, victim, certain(victim.sheet.max_wounds))
        else:
            amount = damage_odds(
                situation, in_attack(situation, actor, plan.cause), _damage(actor, plan.route.steps)
            )
            thrown = forecast_damage(situation, IncomingDamage(victim.id, 0, False, False), amount, 1)
        if plan.target and plan.check and (target := situation.token(plan.target)).size <= actor.size:
            return thrown, forecast_trampling(
                situation, actor, target, plan.check.chance, plan.cause, plan.is_at_cover
            )
        return (thrown,)

    def perform(self, context: Context, actor: Trooper, plan: _TossPlan) -> None:
        assert plan.cause
        with context.caused_by(plan.cause):
            self._toss(context, actor, plan, plan.cause)

    def _toss(self, context: Context, actor: Trooper, plan: _TossPlan, cause: Cause) -> None:
        declare_attack(context, actor.id, cause.target)
        actor, victim = context.token(actor.id), context.token(plan.victim)
        if context.rules.is_down(actor) or victim.cell != plan.route.start:
            return
        put_and_log(context, actor.losing("hidden"), say("tosses {}", victim), target=victim)
        is_hit = True
        if plan.check:
            check = _check(context, cause, plan.aims[0].cover) if context.firings else plan.check
            roll = partial(check.succeeds, context, "to hit")
            is_hit = roll() or (is_rerolled(context, cause) and roll())
        context.put(context.token(victim.id).losing(GRAPPLED, PINNED))
        # The steps are marked as climbed to prevent falls, because the toss's damage includes them.
        flight = Route(victim.cell, tuple(replace(step, climbed=True) for step in plan.route.steps))
        flown = force_move(context, victim.id, flight, "thrown") if flight.steps else 0
        if not context.token(victim.id).has("dead"):
            damage = _damage(actor, plan.route.steps[:flown])
            take_damage(context, victim.id, roll_damage(context, actor, damage, is_attack=True))
            inflict(context, victim.id, "prone")
        if plan.target and is_hit and (target := context.token(plan.target)).size <= actor.size:
            put_and_log(context, target, say("is trampled by {}'s throw", actor))
            trample(context, actor, target, plan.is_at_cover)
        report_attack(context, cause, is_hit)

    def forgo(self, context: Context, actor: Trooper, plan: _TossPlan) -> None:
        context.put(actor.losing("hidden"))

    def _victim_and_target(
        self, situation: Situation, actor: Trooper, arguments: Arguments
    ) -> tuple[Trooper, Trooper | None]:
        named = [situation.token(id) for id in arguments.get("targets", ())]
        is_victim_first = len(named) == 2 or (named and named[0] in victims_of(situation, actor))
        victim = named.pop(0) if is_victim_first else situation.token(arguments["victim"])
        check_holding(situation, actor, victim)
        there = situation.tokens_on((arguments["to"],)) if "to" in arguments else []
        others = (each for each in there if each.id != victim.id)
        named += [each for each in others if not each.has("dead") and not is_inside(each)]
        if named:
            check_exposed(situation, actor, named[0])
        return victim, named[0] if named else None


def _check(situation: Situation, cause: Cause, cover: Cover) -> Check:
    own, target = (
        in_attack(situation, situation.token(id or ""), cause) for id in (cause.token, cause.target)
    )
    return against_defense(
        situation, Check.of(situation, own, "athletics", aspect="attack"), own, target, cover
    )


def _damage(thrower: Trooper, steps: tuple[Step, ...]) -> Damage:
    fall = sum(fall_wounds(-step.link.rise) for step in steps if step.is_fall)
    parts = (Modifier("Grit", thrower.sheet.grit), Modifier("Spaces thrown", len(steps)))
    return Damage((*parts, *modifier("Fall", fall)))


def _flight(
    situation: Situation, actor: Trooper, victim: Trooper, target: Trooper | None, to: Cell | None
) -> Route:
    """The victim's route, by default straight away from the thrower. It may pass over the thrower."""
    grid, most = situation.grid, actor.sheet.grit
    if target:
        check_range(situation, actor, situation.distance(victim, target), most, target.name)
        direction, count = bearing(situation, victim, target), most
    elif to:
        check_range(situation, actor, grid.steps_between(victim.cell, to), most, "That")
        direction = degrees_towards(grid.centre(victim.cell), grid.centre(to))
        count = grid.steps_between(victim.cell, to)
    else:
        direction, count = bearing(situation, actor, victim), most
    mover = mover_of(situation, victim, omniscient=True)
    taken = (mover.blocked | mover.crowded).union(situation.cells(target) if target else ())
    overhead = frozenset(situation.cells(actor))
    mover = replace(mover, blocked=taken - overhead, crowded=overhead, jumps=True)
    steps = situation.space.push_route(victim.cell, direction, count, mover).steps
    while steps and not overhead.isdisjoint(situation.cells(victim, steps[-1].to)):
        steps = steps[:-1]
    route = Route(victim.cell, steps)
    landed, reach = replace(victim, cell=route.end), 1 + actor.size * (not steps)
    if target and not situation.reaches(landed, situation.cells(target), reach):
        raise Refusal(f"Something is in the way of a throw at {target.name}")
    return route
