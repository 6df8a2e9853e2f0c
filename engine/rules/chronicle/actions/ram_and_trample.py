"""Ram and Trample: moving up to a target and striking it with one's own weight."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import cast

from engine.fight.actions.action import Action, Aim, Forecast, Forecasts, Plan
from engine.fight.actions.context import Context
from engine.fight.automation.attacks import report_attack
from engine.fight.automation.odds import reroll_factor
from engine.fight.automation.passives import in_attack
from engine.fight.dice.rolls import Modifier
from engine.fight.mechanics.movement.steps import mover_of, walk
from engine.fight.mechanics.movement.travel import plan_move
from engine.fight.state.commands import TARGET, Arguments, Parameter
from engine.fight.state.events import Cause
from engine.fight.state.log import Entry, Strike
from engine.fight.state.questions import Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.words import if_own, reason_of, say
from engine.rules.chronicle.actions.movement import NO_OVERWATCH, why_cannot_charge, why_cannot_move
from engine.rules.chronicle.attack_plan import AttackPlan, DeclaredAttack, plan_attack
from engine.rules.chronicle.attack_resolution import resolve_attack
from engine.rules.chronicle.checks import Contest, or_piloting, skill_name
from engine.rules.chronicle.conditions import speed_of
from engine.rules.chronicle.damage import Damage, IncomingDamage, roll_damage, take_damage
from engine.rules.chronicle.forecasts import damage_odds, forecast_attack, forecast_damage
from engine.rules.chronicle.sheet import Weapon
from engine.rules.chronicle.status import Trooper, item_of
from engine.rules.chronicle.targeting import check_exposed, check_melee
from engine.rules.common.attacks import declare_attack
from engine.rules.common.forecasts import if_countable
from engine.rules.common.simple_actions import put_and_log
from engine.space.units import TOUCH, Cell


@dataclass(frozen=True, kw_only=True)
class _ChargePlan(Plan):
    target: str
    impact: Plan


class _Charge(Action[_ChargePlan]):
    slot, intent = "manoeuvre", "attack"
    verb: str
    parameters = TARGET, Parameter("to", "route", "Where to strike from", optional=True)

    @abstractmethod
    def allowance(self, actor: Trooper) -> int: ...

    @abstractmethod
    def impact(self, situation: Situation, actor: Trooper, target: Trooper) -> Plan:
        """Plan the strike from where the actor stands. Raises Refusal if it is not possible."""

    @abstractmethod
    def strike(self, context: Context, actor: Trooper, target: Trooper) -> None: ...

    def obstacle(self, situation: Situation, actor: Trooper) -> str | None:
        return why_cannot_charge(situation, actor)

    def plan(self, situation: Situation, actor: Trooper, arguments: Arguments) -> _ChargePlan:
        target, via = situation.token(arguments["targets"][0]), arguments.get("via", ())
        check_exposed(situation, actor, target)
        runner, mover = actor.with_pace(avoids=actor.pace.avoids + NO_OVERWATCH), mover_of(situation, actor)
        goal = arguments.get("to") or self._nearest_adjacent_cell(situation, actor, target)
        run = Plan(title="")
        if goal != actor.cell or via:
            if reason := why_cannot_move(situation, actor):
                raise Refusal(reason)
            run = plan_move(situation, runner, mover, {"to": goal, "via": via})
        if run.route and run.route.cost > self.allowance(actor) + TOUCH:
            length = situation.rules.length
            raise Refusal(f"Too far: it takes {length(run.route.cost)} of {length(self.allowance(actor))}")
        steps = len(run.route.steps) if run.route else 0
        end = run.route.places(actor.altitude)[-1] if run.route else goal
        there = actor.moved_to(end).with_pace(steps=actor.pace.steps + steps)
        impact = self.impact(situation.supposing(there), there, target)
        return _ChargePlan(
            title=f"{self.label} → {target.name}",
            rows=(*run.rows, *impact.rows),
            chance=impact.chance,
            aims=(Aim(target.id),),
            route=run.route,
            traveller=run.traveller,
            provocations=run.provocations,
            alerts=run.alerts,
            cause=impact.cause,
            target=target.id,
            impact=impact,
        )

    def perform(self, context: Context, actor: Trooper, plan: _ChargePlan) -> None:
        if plan.route:
            context.put(actor.with_pace(left=self.allowance(actor), avoids=actor.pace.avoids + NO_OVERWATCH))
            walk(context, actor.id, plan.route, self.verb)
            context.put(context.token(actor.id).with_pace(left=actor.pace.left, avoids=actor.pace.avoids))
        runner, target = context.token(actor.id), context.token(plan.target)
        try:
            if context.rules.is_down(runner) or why_cannot_charge(context, runner):
                raise Refusal(say("{} was stopped", runner))
            self.impact(context, runner, target)
        except Refusal as refusal:
            put_and_log(
                context, runner, say("fails to {} {}", self.id, target), if_own(runner, reason_of(refusal))
            )
        else:
            self.strike(context, runner, target)

    def forgo(self, context: Context, actor: Trooper, plan: _ChargePlan) -> None:
        context.put(actor.losing("hidden"))

    def _nearest_adjacent_cell(self, situation: Situation, actor: Trooper, target: Trooper) -> Cell:
        allowance, cells = self.allowance(actor), situation.cells(target)
        mover = mover_of(situation, actor)
        reach = situation.space.reach(actor.cell, allowance, mover, actor.pace.odd_diagonals)
        for cell in reach.costs:
            is_near = situation.gap_with_height(situation.cells(actor, cell), cells) <= 1 + TOUCH
            if is_near and situation.reaches(replace(actor, cell=cell), cells, 1):
                return cell
        length = situation.rules.length(allowance)
        raise Refusal(f"{actor.name} cannot get beside {target.name} within {length}")


class Ram(_Charge):
    id, label, icon, verb = "ram", "Ram", "car-traction-control", "charges"
    help = "Move up to your speed and roll Melee, for Grit + the spaces moved this turn. It hurts you too."

    def allowance(self, actor: Trooper) -> int:
        return speed_of(actor)

    def impact(self, situation: Situation, actor: Trooper, target: Trooper) -> AttackPlan:
        skill = or_piloting(actor, "athletics")
        fixed = (Modifier("Grit", actor.sheet.grit), Modifier("Spaces moved", actor.pace.steps))
        damage = Damage(fixed, (Modifier(skill_name(skill), actor.sheet.skill(skill)),), is_evadable=True)
        attack = plan_attack(
            situation, actor, DeclaredAttack(item_of(Weapon(name="ram")), (target.id,), damage=damage)
        )
        recoil = ("none", "all the damage", "half the damage")[_recoil_divisor(actor, target)]
        return replace(attack, rows=(*attack.rows, (f"{actor.name} takes", recoil)))

    @if_countable
    def forecast(self, situation: Situation, actor: Trooper, plan: _ChargePlan) -> Forecasts:
        attack = cast(AttackPlan, plan.impact)
        forecasts = forecast_attack(situation, attack)
        if not (divisor := _recoil_divisor(actor, situation.token(plan.target))):
            return forecasts
        dealt = damage_odds(situation, actor, attack.damage)
        recoil, incoming = (
            dealt.map(lambda amount: amount // divisor),
            IncomingDamage(actor.id, 0, False, False),
        )
        return *forecasts, forecast_damage(situation, incoming, recoil, attack.checks[0].chance)

    def strike(self, context: Context, actor: Trooper, target: Trooper) -> None:
        result = resolve_attack(context, self.impact(context, actor, target), "Ram: ")
        divisor = _recoil_divisor(actor, target)
        if result.struck and divisor:
            share = "half of it" if divisor == 2 else "all of it, against a larger target"
            put_and_log(context, context.token(actor.id), "feels the impact", share)
            take_damage(context, actor.id, result.damage // divisor)


def _recoil_divisor(rammer: Trooper, target: Trooper) -> int:
    """The rammer takes the damage divided by this, or nothing if it is 0."""
    if rammer.sheet.vehicle and not target.sheet.vehicle:
        return 0
    return 1 if target.size > rammer.size else 2


def trample_damage(trampler: Trooper, target: Trooper) -> Damage:
    weight = max(int(trampler.sheet.tons - target.sheet.tons), 0)
    fixed = (Modifier("Twice Grit", 2 * trampler.sheet.grit), Modifier("Weight", weight))
    return Damage(fixed, is_evadable=True)


def trample(context: Context, trampler: Trooper, target: Trooper, is_in_cover: bool = False) -> None:
    amount = roll_damage(context, trampler, trample_damage(trampler, target), is_attack=True)
    take_damage(context, target.id, amount, is_evadable=True, is_in_cover=is_in_cover, by=trampler.id)


def forecast_trampling(
    situation: Situation,
    trampler: Trooper,
    target: Trooper,
    hit: float,
    cause: Cause | None,
    is_in_cover: bool = False,
) -> Forecast:
    hit *= reroll_factor(situation, cause, hit)
    amount = damage_odds(situation, in_attack(situation, trampler, cause), trample_damage(trampler, target))
    return forecast_damage(situation, IncomingDamage(target.id, 0, True, is_in_cover), amount, hit)


class Trample(_Charge):
    id, label, icon, verb = "trample", "Trample", "foot-print", "bears down for"
    help = "Move half your speed, and win an Athletics contest to crush a pinned, prone or far smaller foe."

    def allowance(self, actor: Trooper) -> int:
        return speed_of(actor) // 2

    def impact(self, situation: Situation, actor: Trooper, target: Trooper) -> Plan:
        if target.sheet.vehicle and not actor.sheet.vehicle:
            raise Refusal("Only a vehicle can trample a vehicle")
        is_small = 2 * len(situation.cells(target)) < len(situation.cells(actor))
        if not (is_small or target.has("pinned", "prone")):
            raise Refusal(f"{target.name} is not pinned, prone, or less than half {actor.name}'s size")
        check_melee(situation, actor, target)
        cause = Cause(actor.id, target.id, self.id, is_melee=True)
        contest = Contest.of_attack(situation, cause, "athletics", "athletics")
        damage = f"{trample_damage(actor, target)}, against Resilience {target.sheet.resilience}"
        return Plan(title="", rows=(*contest.rows, ("Damage", damage)), chance=contest.chance, cause=cause)

    @if_countable
    def forecast(self, situation: Situation, actor: Trooper, plan: _ChargePlan) -> Forecasts:
        return (
            forecast_trampling(situation, actor, situation.token(plan.target), plan.chance or 0, plan.cause),
        )

    def strike(self, context: Context, actor: Trooper, target: Trooper) -> None:
        cause = Cause(actor.id, target.id, self.id, is_melee=True)
        declare_attack(context, actor.id, target.id, cause)
        actor, target = context.token(actor.id).losing("hidden"), context.token(target.id)
        if context.rules.is_down(actor):
            return
        context.put(actor)
        has_won = Contest.of_attack(context, cause, "athletics", "athletics").succeeds(
            context, "to trample", cause
        )
        text = say("{} {} {}", actor, "tramples" if has_won else "fails to trample", target)
        context.log(
            Entry(
                text,
                about=(actor.id, target.id),
                cues=(Strike(actor.id, target.id, has_won),),
                outcome="hit" if has_won else "miss",
            )
        )
        with context.caused_by(cause):
            if has_won:
                trample(context, context.token(actor.id), context.token(target.id))
            report_attack(context, cause, has_won)
