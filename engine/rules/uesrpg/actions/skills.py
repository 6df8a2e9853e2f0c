"""Hiding, searching and first aid."""

from dataclasses import replace

from engine.fight.actions.context import Context
from engine.fight.dice.rolls import Modifier
from engine.fight.state.commands import TARGET, Arguments, Parameter
from engine.fight.state.questions import Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.summary import Row
from engine.fight.state.words import say
from engine.rules.common.actions.hiding import Hiding
from engine.rules.common.scenery import search
from engine.rules.common.simple_actions import SimpleAction, put_and_call_out
from engine.rules.common.targets import can_touch_any, target_within_touch
from engine.rules.uesrpg.action_costs import SecondaryAction
from engine.rules.uesrpg.checks import (
    Check,
    ContestPlan,
    log_test,
    plain_check,
    plan_contest,
    skill_of,
    wins_contest,
)
from engine.rules.uesrpg.conditions import is_dying, is_restrained
from engine.rules.uesrpg.status import Fighter


class Hide(SecondaryAction, Hiding):
    help = "Test Stealth, from cover, smoke or poor light. An attack from hiding cannot be defended."

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        if is_restrained(actor) and not actor.has("hidden"):
            return f"{actor.name} is restrained"
        return super().obstacle(situation, actor)

    def plan(self, situation: Situation, actor: Fighter, arguments: Arguments) -> ContestPlan:
        return plan_contest(self.label, plain_check(actor, "hiding", skill_of(actor, "stealth")), None, None)

    def perform(self, context: Context, actor: Fighter, plan: ContestPlan) -> None:
        if wins_contest(context, plan, "hide"):
            context.put(actor.gaining("hidden"))


class Search(search.Search):
    slot = "secondary"
    help = "Test Observe to find the traps, hidden fixtures and secret doors in sight within 6 m."

    def preview_rows(self, situation: Situation, actor: Fighter, arguments: Arguments) -> tuple[Row, ...]:
        return self._check(actor).rows

    def roll(self, context: Context, actor: Fighter, arguments: Arguments) -> search.MeetsDC:
        outcome = context.attempt(check := self._check(actor))
        log_test(context, check, outcome, "searches")
        return lambda dc: bool(self._check(actor, Modifier("Difficulty", dc)).score(outcome.faces).rank)

    def _check(self, actor: Fighter, *others: Modifier) -> Check:
        return plain_check(actor, "searching", skill_of(actor, "observe"), *others)


def _treatments(patient: Fighter) -> list[str]:
    needed = {"ends the wound's −20": patient.has("wounded"), "stops the dying": is_dying(patient)}
    return [effect for effect, is_needed in needed.items() if is_needed and not patient.has("dead")]


class FirstAid(SimpleAction):
    id, label, icon, slot, intent = "first-aid", "First aid", "bandage", "primary", "aid"
    help = "End the penalty of a wound, your own or that of someone within 1 m, and stop them dying."

    def needs(self, situation: Situation, actor: Fighter) -> tuple[Parameter, ...]:
        return (replace(TARGET, label="Whom to treat, or confirm for yourself", optional=True),)

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        patients = (token for token in situation.tokens if _treatments(token))
        is_any = can_touch_any(situation, actor, patients)
        return None if is_any else f"Nobody within {actor.name}'s reach is wounded or dying"

    def preview_rows(self, situation: Situation, actor: Fighter, arguments: Arguments) -> tuple[Row, ...]:
        patient = target_within_touch(situation, actor, arguments)
        if not _treatments(patient):
            raise Refusal(f"First aid can do nothing for {patient.name}")
        return tuple(("It", effect) for effect in _treatments(patient))

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        patient = target_within_touch(context, actor, arguments)
        treated = (patient.gaining("stable") if is_dying(patient) else patient).losing("wounded")
        event = "binds a wound" if patient.id == actor.id else say("has first aid from {}", actor)
        put_and_call_out(context, treated, event, "Treated", "good", *_treatments(patient))
