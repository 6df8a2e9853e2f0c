"""What a held action waits for, and whether an event sets it off."""

import math
from dataclasses import replace

from engine.fight.mechanics.facts import is_on
from engine.fight.state.commands import Arguments, Parameter
from engine.fight.state.events import Attacking, DoorOpened, Entered, Event, TriggerFired
from engine.fight.state.questions import Option
from engine.fight.state.situation import Situation
from engine.fight.state.state import Door, Token, Trigger
from engine.fight.state.words import say

_ANY_ENEMY = ""
_EVENTS = {
    "sight": "comes into sight",
    "reach": "comes into reach",
    "enters": "enters the marked cells",
    "attacks": "attacks",
}


def trigger_parameters(situation: Situation, holder: Token) -> tuple[Parameter, ...]:
    kinds = [Option(kind, f"Someone {event}") for kind, event in _EVENTS.items()]
    kinds += [Option("door", "A door opens")] * bool(situation.state.doors) + [
        Option("text", "The GM says so")
    ]
    others = (
        token for token in situation.tokens if token.id != holder.id and not situation.rules.is_gone(token)
    )
    who = (Option(_ANY_ENEMY, "Any enemy"), *(Option(token.id, token.name) for token in others))
    return (
        Parameter("trigger", "option", "When", optional=True, options=tuple(kinds)),
        *(
            Parameter("who", "option", "Who", optional=True, options=who, when=(("trigger", kind),))
            for kind in _EVENTS
        ),
        Parameter("cells", "cells", "The cells to watch", when=(("trigger", "enters"),)),
        Parameter("door", "door", "The door to watch", when=(("trigger", "door"),)),
        Parameter("text", "text", "The signal", when=(("trigger", "text"),)),
    )


def trigger_from(arguments: Arguments) -> Trigger:
    given = {key: arguments[key] for key in ("who", "cells", "door", "text") if arguments.get(key)}
    return Trigger(arguments["trigger"], **given)


def describe_trigger(situation: Situation, trigger: Trigger) -> str:
    if trigger.kind in _EVENTS:
        return say(
            "{} {}", situation.token(trigger.who) if trigger.who else "an enemy", _EVENTS[trigger.kind]
        )
    return "the door opens" if trigger.kind == "door" else trigger.text


def watch_radius(trigger: Trigger, reach: float) -> float | None:
    return {"sight": math.inf, "enters": math.inf, "reach": reach}.get(trigger.kind)


def situation_at(situation: Situation, event: Event) -> Situation:
    """The situation with the mover where the event has it. Route previews test steps not yet taken."""
    if isinstance(event, Entered):
        mover = situation.token(event.token)
        if situation.cells(mover) != situation.cells(mover, event.to):
            return situation.supposing(mover.moved_to(event.to))
    return situation


def who_triggers(situation: Situation, holder: Token, event: Event, reach: float) -> Token | None:
    """The token that sets off the holder's trigger in this event, or the holder if the GM fires it."""
    if holder.held is None:
        return None
    trigger = holder.held.trigger
    if isinstance(event, TriggerFired):
        return holder if event.token == holder.id else None
    if not isinstance(event, Entered | Attacking | DoorOpened):
        return None
    agent = situation.token(event.token)
    if isinstance(event, DoorOpened) and trigger.kind == "door":
        return agent if event.door == trigger.door else None
    if isinstance(event, DoorOpened) and trigger.kind == "sight":
        doors = {**situation.state.doors, event.door: Door("closed")}
        before = Situation(situation.loaded, replace(situation.state, doors=doors))
        watched = (token for token in situation.tokens if _is_watched(situation, holder, trigger, token))
        return next(
            (each for each in watched if situation.sees(holder, each) and not before.sees(holder, each)), None
        )
    if not _is_watched(situation, holder, trigger, agent):
        return None
    if isinstance(event, Entered):
        was, now = (agent.moved_to(cell) for cell in (event.origin, event.to))
        has_come = _is_trigger_met(situation, holder, trigger, now, reach) and not _is_trigger_met(
            situation, holder, trigger, was, reach
        )
        return agent if has_come else None
    return agent if isinstance(event, Attacking) and trigger.kind == "attacks" else None


def _is_watched(situation: Situation, holder: Token, trigger: Trigger, token: Token) -> bool:
    if situation.rules.is_down(token) or not situation.knows_of(holder, token):
        return False
    return token.id == trigger.who if trigger.who else situation.are_enemies(holder, token)


def _is_trigger_met(
    situation: Situation, holder: Token, trigger: Trigger, token: Token, reach: float
) -> bool:
    if trigger.kind == "sight":
        return situation.sees(holder, token)
    if trigger.kind == "reach":
        return situation.reaches(holder, situation.cells(token), reach)
    return is_on(situation, token, trigger.cells)
