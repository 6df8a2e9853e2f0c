"""Readying a Standard action, and taking it when its trigger comes."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from engine.fight import triggers
from engine.fight.actions import Action, Plan, Reaction, Row
from engine.fight.arguments import Arguments, checked
from engine.fight.commands import Need
from engine.fight.context import Context
from engine.fight.moments import Moment
from engine.fight.questions import Choice, Option, Refusal
from engine.fight.situation import Situation
from engine.fight.state import Held
from engine.rules.common.deeds import Deed, record
from engine.rules.d20.economy import REACTION, STANDARD, attacks_left
from engine.rules.d20.footwork import speed_of
from engine.rules.d20.status import Fighter, Flurry
from engine.rules.d20.wielding import melee_wielding, usual_wielding
from engine.space.units import Cell

_TRIGGER_KEYS = ("action", "trigger", "who", "cells", "door", "text")


def _standard_actions(situation: Situation) -> dict[str, Action[Any]]:
    return {action.id: action for action in situation.rules.actions if action.slot == STANDARD.id}


def _reach_of(fighter: Fighter) -> float:
    wielding = melee_wielding(fighter)
    return wielding.reach if wielding else 1


class Ready(Deed):
    id, label, icon, slot, intent = "ready", "Ready", "timer-sand", "full", "prepare"
    help = (
        "Hold a Standard action, and your Reaction, for a trigger before your next turn. You may still move."
    )

    def needs(self, situation: Situation, actor: Fighter) -> tuple[Need, ...]:
        actions = [
            action
            for action in _standard_actions(situation).values()
            if not action.obstacle(situation, actor)
        ]
        options = tuple(Option(action.id, action.label) for action in actions)
        return (
            Need("action", "option", "Action", optional=True, options=options),
            *triggers.trigger_needs(situation, actor),
            *(
                replace(
                    need,
                    label=_unless_triggered(need),
                    optional=True,
                    when=(("action", action.id), *need.when),
                )
                for action in actions
                for need in action.needs(situation, actor)
            ),
        )

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        return None if situation.can_afford(actor, REACTION.cost) else f"{actor.name} has no Reaction left"

    def foresee(self, situation: Situation, actor: Fighter, arguments: Arguments) -> tuple[Row, ...]:
        if arguments["trigger"] == "enters" and not arguments["cells"]:
            raise Refusal("Pick at least one cell to watch")
        return (("When", triggers.describe(situation, triggers.trigger_from(arguments))),)

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        stored = {key: value for key, value in arguments.items() if key not in _TRIGGER_KEYS}
        held = Held(arguments["action"], stored, triggers.trigger_from(arguments))
        waiting = replace(actor, held=held).with_pace(left=actor.pace.left + speed_of(context, actor))
        label = _standard_actions(context)[held.action].label
        record(context, waiting, f"readies {label}", f"when {triggers.describe(context, held.trigger)}")


def _unless_triggered(need: Need) -> str:
    return (
        "A set target, or confirm for whoever sets it off" if need.kind in ("tokens", "cell") else need.label
    )


class ReadiedAction(Reaction):
    id, label, icon, slot = "readied-action", "Readied action", "timer-sand", "reaction"
    help = "The action that was readied, offered when its trigger comes. It aims at whoever set that off."

    def is_ready(self, situation: Situation, reactor: Fighter) -> bool:
        return reactor.held is not None and super().is_ready(situation, reactor)

    def watch_radius(self, situation: Situation, reactor: Fighter) -> float | None:
        return triggers.watch_radius(reactor.held.trigger, _reach_of(reactor)) if reactor.held else None

    def threatens(self, situation: Situation, reactor: Fighter, cells: tuple[Cell, ...]) -> bool:
        assert reactor.held
        if reactor.held.trigger.kind == "reach":
            return situation.reaches(reactor, cells, _reach_of(reactor))
        return not set(reactor.held.trigger.cells).isdisjoint(cells)

    def is_triggered(self, situation: Situation, reactor: Fighter, moment: Moment) -> bool:
        return self._plan(situation, reactor, moment) is not None

    def prompt(self, situation: Situation, reactor: Fighter, moment: Moment) -> str:
        assert reactor.held
        return f"{reactor.name} was waiting until {triggers.describe(situation, reactor.held.trigger)}."

    def option(self, situation: Situation, reactor: Fighter, moment: Moment) -> Option:
        plan = self._plan(situation, reactor, moment)
        assert plan
        return self._option(plan)

    def perform(self, context: Context, reactor: Fighter, moment: Moment) -> None:
        held, subject = reactor.held, triggers.springs(context, reactor, moment, _reach_of(reactor))
        assert held and subject
        action = _standard_actions(context)[held.action]
        record(context, replace(reactor, held=None).with_status(flurry=Flurry()), "takes the readied action")
        plan = _first_plan(context, context.token(reactor.id), held, subject)
        while plan:
            action.perform(context, context.token(reactor.id), plan)
            plan = self._further_attack(context, context.token(reactor.id), held, context.token(subject.id))
        context.put(context.token(reactor.id).with_status(flurry=Flurry()))

    def _further_attack(
        self, context: Context, reactor: Fighter, held: Held, subject: Fighter
    ) -> Plan | None:
        """A whole Standard action was readied, so a quick weapon has all its attacks."""
        if context.rules.is_down(reactor) or not attacks_left(reactor, usual_wielding(reactor).rate):
            return None
        plan = _first_plan(context, reactor, held, subject)
        choice = plan and Choice(reactor.id, f"{reactor.name} has another attack.", (self._option(plan),))
        return plan if choice and context.choose(choice) else None

    def _plan(self, situation: Situation, reactor: Fighter, moment: Moment) -> Plan | None:
        subject = triggers.springs(situation, reactor, moment, _reach_of(reactor))
        if subject is None or reactor.held is None:
            return None
        then = triggers.as_it_happens(situation, moment)
        return _first_plan(then, reactor.with_status(flurry=Flurry()), reactor.held, then.token(subject.id))

    def _option(self, plan: Plan) -> Option:
        odds = "" if plan.chance is None else f" · {plan.chance:.0%}"
        return Option(self.id, self.label, plan.title + odds, self.icon)


def _first_plan(situation: Situation, holder: Fighter, held: Held, subject: Fighter) -> Plan | None:
    action = _standard_actions(situation)[held.action]
    if action.obstacle(situation, holder):
        return None
    for arguments in _ways_to_aim(situation, holder, action, held, subject):
        try:
            plan: Plan = action.plan(
                situation, holder, checked(situation, action.needs(situation, holder), arguments)
            )
        except Refusal:
            continue
        return plan
    return None


def _ways_to_aim(
    situation: Situation, holder: Fighter, action: Action[Any], held: Held, subject: Fighter
) -> Iterator[Arguments]:
    """At whoever set it off. If a door or the GM did, an attack may go for the nearest foe in sight."""
    needs = (need for need in action.needs(situation, holder) if need.applies(held.arguments))
    need = next(
        (need for need in needs if need.kind in ("tokens", "cell") and need.key not in held.arguments), None
    )
    targets = [subject]
    if action.intent == "attack" and (held.trigger.kind in ("door", "text") or subject.id == holder.id):
        seen = (foe for foe in situation.foes_of(holder) if situation.sees(holder, foe))
        targets = sorted(seen, key=lambda foe: (foe.id != subject.id, situation.distance(holder, foe)))
    for target in targets if need else ():
        assert need
        yield {**held.arguments, need.key: (target.id,) if need.kind == "tokens" else target.cell}
    if need is None or need.optional:
        yield held.arguments
