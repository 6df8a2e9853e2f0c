"""Grapples, pins, takedowns and escapes."""

from collections.abc import Iterator
from dataclasses import replace

from engine.fight.actions.action import Action, Aim, Forecast, Forecasts, Plan
from engine.fight.actions.context import Context
from engine.fight.state.commands import TARGET, Arguments, Parameter
from engine.fight.state.events import Attacking
from engine.fight.state.questions import Choice, Option, Refusal
from engine.fight.state.rulings import Aspect
from engine.fight.state.situation import Situation
from engine.fight.state.token import Budget, Condition, Duration
from engine.fight.state.words import say
from engine.rules.chronicle.action_costs import BRIEF, TACTICAL
from engine.rules.chronicle.checks import Check, Contest, or_piloting, roll_contests
from engine.rules.chronicle.conditions import is_restrained
from engine.rules.chronicle.status import Trooper, is_stalled
from engine.rules.chronicle.targeting import check_melee
from engine.rules.common.actions.grappling import (
    GRAPPLED,
    PINNED,
    holder_of,
    set_free,
    victim_named,
    victims_of,
)
from engine.rules.common.attacks import contest_cause, declare_attack, report_each
from engine.rules.common.forecasts import band_note, note_of
from engine.rules.common.simple_actions import SimpleAction, SimplePlan, put_and_call_out, put_and_log
from engine.scenario.wording import listed

_BONDS_DS = 3
_MOST_VICTIMS = 18


def _athletics(situation: Situation, trooper: Trooper, aspect: Aspect = "attack") -> Check:
    return Check.of(situation, trooper, or_piloting(trooper, "athletics"), aspect=aspect)


def _contest(situation: Situation, name: str, actor: Trooper, rival: Trooper) -> Contest:
    resists = "endurance" if name == Takedown.id else or_piloting(rival, "athletics")
    return Contest.of_attack(
        situation, contest_cause(actor, rival, name), or_piloting(actor, "athletics"), resists
    )


def _escape_contest(situation: Situation, victim: Trooper, holder: Trooper) -> Contest:
    """The victim begins this contest, but the holder's roll counts as the attack."""
    contest = Contest.between(situation, _athletics(situation, victim, "defence"), holder, "athletics")
    return replace(contest, resistance=contest.resistance and _athletics(situation, holder))


def _plan_contests(situation: Situation, action: Action, actor: Trooper, targets: list[Trooper]) -> Plan:
    contests = [_contest(situation, action.id, actor, target) for target in targets]
    rows = (*contests[0].attempt.rows, *(contest.resistance_row for contest in contests))
    return Plan(
        title=f"{action.label} → {listed([target.name for target in targets])}",
        rows=rows,
        chance=contests[0].chance,
        aims=tuple(Aim(target.id) for target in targets),
        cause=contest_cause(actor, targets[0], action.id),
    )


def _roll_against_all(context: Context, plan: Plan, purpose: str) -> Iterator[tuple[str, bool]]:
    """Yield each target's id, and whether it lost. The hits and misses are reported after the last."""
    assert plan.cause
    actor, ids = context.token(plan.cause.token), [aim.target for aim in plan.aims]
    contests = [_contest(context, plan.cause.weapon, actor, context.token(id)) for id in ids]
    losses = dict(zip(ids, roll_contests(context, contests, purpose, plan.cause), strict=True))
    yield from losses.items()
    report_each(context, plan.cause, losses)


def _declare_to_abilities(context: Context, actor: Trooper, plan: Plan) -> bool:
    """Going on with a grapple sets off no held action. Returns whether the actor is still up."""
    for aim in plan.aims:
        context.notify(Attacking(actor.id, aim.target, plan.cause))
    return not context.rules.is_down(context.token(actor.id))


class Grapple(Action):
    id, label, icon, slot, intent = "grapple", "Grapple", "hand-back-right", "tactical", "attack"
    help = "Win an Athletics contest to restrain one or more neighbours. They go where you go."
    parameters = (replace(TARGET, most=_MOST_VICTIMS),)

    def obstacle(self, situation: Situation, actor: Trooper) -> str | None:
        others = (token for token in situation.tokens if token.id != actor.id)
        is_any = any(situation.distance(actor, other) <= 1 for other in others)
        return None if is_any else f"Nobody stands next to {actor.name}"

    def plan(self, situation: Situation, actor: Trooper, arguments: Arguments) -> Plan:
        targets = [situation.token(id) for id in arguments["targets"]]
        for target in targets:
            check_melee(situation, actor, target)
            if target.has(GRAPPLED):
                raise Refusal(f"{target.name} is already grappled")
            if target.seat or actor.seat:
                raise Refusal("Nobody can grapple or be grappled while aboard a vehicle")
        return _plan_contests(situation, self, actor, targets)

    def perform(self, context: Context, actor: Trooper, plan: Plan) -> None:
        if hiding := actor.condition("hidden"):
            context.put(actor.gaining(replace(hiding, duration=Duration(actor.id, "end"))))
        if not declare_attack(context, actor.id, plan.aims[0].target, plan.cause, plan.aims):
            return
        for id, has_lost in _roll_against_all(context, plan, "to grapple"):
            if has_lost:
                held = context.token(id).gaining(Condition(GRAPPLED, actor.id))
                put_and_call_out(context, held, say("is grappled by {}", actor), "Restrained", "bad")
            else:
                put_and_log(context, context.token(id), say("slips {}'s grip", actor))


class Escape(SimpleAction):
    id, label, icon, slot, intent = "escape", "Escape", "link-variant-off", "tactical", "defend"
    help = "Win an Athletics contest to get out of a grapple or, as a Brief action, out of a pin."

    def cost(self, situation: Situation, actor: Trooper) -> Budget:
        return BRIEF.cost if actor.has(PINNED) and situation.can_afford(actor, BRIEF.cost) else TACTICAL.cost

    def obstacle(self, situation: Situation, actor: Trooper) -> str | None:
        return None if is_restrained(actor) else f"Nothing holds {actor.name}"

    def plan(self, situation: Situation, actor: Trooper, arguments: Arguments) -> SimplePlan:
        plan, holder = super().plan(situation, actor, arguments), holder_of(situation, actor)
        if holder is None or holder.id not in situation.state.tokens:
            return plan
        contest = _escape_contest(situation, actor, holder)
        return replace(plan, rows=contest.rows, chance=contest.chance)

    def do(self, context: Context, actor: Trooper, arguments: Arguments) -> None:
        _try_to_escape(context, actor)


def _try_to_escape(context: Context, victim: Trooper) -> None:
    if holder := holder_of(context, victim):
        has_won = _escape_contest(context, victim, holder).succeeds(context, "to escape")
    else:
        has_won = _athletics(context, victim, "defence").meeting(_BONDS_DS).succeeds(context, "to escape")
    victim = context.token(victim.id)
    if not has_won:
        put_and_log(context, victim, "is still held")
    elif victim.has(PINNED):
        details = ["it is still grappled"] if holder else []
        put_and_log(context, victim.losing(PINNED), "breaks the pin", *details)
    else:
        set_free(context, victim.losing("restrained"), "it has escaped")


def offer_free_escape(context: Context, id: str) -> None:
    victim, holder = context.token(id), holder_of(context, context.token(id))
    if holder and not (context.rules.is_down(victim) or is_stalled(context, victim)):
        odds = band_note(
            context,
            victim,
            holder.id,
            lambda then: _escape_contest(then, victim, then.token(holder.id)).chance,
        )
        note = note_of("free", odds)
        option = Option(Escape.id, "Try to escape", note, Escape.icon)
        if context.choose(Choice(id, say("{} is held by {}.", victim, holder), (option,), about=holder.id)):
            _try_to_escape(context, victim)


class _ActionOnVictim(Action):
    slot, intent = "brief", "attack"

    def needs(self, situation: Situation, actor: Trooper) -> tuple[Parameter, ...]:
        has_several = len(victims_of(situation, actor)) > 1
        return (replace(TARGET, label="Whom, of those held", optional=not has_several),)

    def obstacle(self, situation: Situation, actor: Trooper) -> str | None:
        return None if victims_of(situation, actor) else f"{actor.name} is grappling nobody"


class Pin(_ActionOnVictim):
    id, label, icon = "pin", "Pin", "pin"
    help = "Give up your speed, and win an Athletics contest to leave one you grapple able only to struggle."

    def plan(self, situation: Situation, actor: Trooper, arguments: Arguments) -> Plan:
        victim = victim_named(situation, actor, arguments)
        if victim.has(PINNED):
            raise Refusal(f"{victim.name} is already pinned")
        return _plan_contests(situation, self, actor, [victim])

    def perform(self, context: Context, actor: Trooper, plan: Plan) -> None:
        context.put(actor.gaining(Condition("braced", duration=Duration(actor.id, "end"))))
        if not _declare_to_abilities(context, actor, plan):
            return
        for id, has_lost in _roll_against_all(context, plan, "to pin"):
            if has_lost:
                pinned = context.token(id).gaining(Condition(PINNED, actor.id))
                put_and_call_out(context, pinned, "is pinned", "Pinned", "bad")
            else:
                put_and_log(context, context.token(id), "is not pinned")


class Takedown(_ActionOnVictim):
    id, label, icon = "takedown", "Takedown", "sleep"
    help = (
        "While hidden, win Athletics against Endurance to knock out one you grapple, or all who ride in it."
    )

    def obstacle(self, situation: Situation, actor: Trooper) -> str | None:
        is_seen = not actor.has("hidden")
        return super().obstacle(situation, actor) or (f"{actor.name} is not hidden" if is_seen else None)

    def plan(self, situation: Situation, actor: Trooper, arguments: Arguments) -> Plan:
        victim = victim_named(situation, actor, arguments)
        crew = situation.riders_of(victim) if victim.sheet.vehicle else []
        awake = [each for each in crew or [victim] if not situation.rules.is_down(each)]
        if not awake:
            raise Refusal("There is nobody left to knock out")
        return _plan_contests(situation, self, actor, awake)

    def forecast(self, situation: Situation, actor: Trooper, plan: Plan) -> Forecasts:
        targets = (situation.token(aim.target) for aim in plan.aims)
        chances = {target.id: _contest(situation, self.id, actor, target).chance for target in targets}
        return tuple(Forecast(id, chance, drop=chance) for id, chance in chances.items())

    def perform(self, context: Context, actor: Trooper, plan: Plan) -> None:
        if not _declare_to_abilities(context, actor, plan):
            return
        for id, has_lost in _roll_against_all(context, plan, "for a takedown"):
            if has_lost:
                victim = context.token(id).gaining("unconscious")
                put_and_call_out(context, victim, "is knocked out", "Unconscious", "bad")
            else:
                put_and_log(context, context.token(id), "stays conscious")
