"""What a held action waits for, and whether a moment is it."""

import math
from dataclasses import replace

from engine.fight.arguments import Arguments
from engine.fight.commands import Need
from engine.fight.moments import Attacking, DoorOpened, Entered, Moment, TriggerFired
from engine.fight.questions import Option
from engine.fight.situation import Situation
from engine.fight.state import Door, Token, Trigger

_ANY_ENEMY = ""
_EVENTS = {
    "sight": "comes into sight",
    "reach": "comes into reach",
    "enters": "enters the marked cells",
    "attacks": "attacks",
}


def trigger_needs(situation: Situation, holder: Token) -> tuple[Need, ...]:
    kinds = [Option(kind, f"Someone {event}") for kind, event in _EVENTS.items()]
    kinds += [Option("door", "A door opens")] * bool(situation.state.doors) + [
        Option("text", "The GM says so")
    ]
    others = (
        token for token in situation.tokens if token.id != holder.id and not situation.rules.is_gone(token)
    )
    who = (Option(_ANY_ENEMY, "Any enemy"), *(Option(token.id, token.name) for token in others))
    return (
        Need("trigger", "option", "When", optional=True, options=tuple(kinds)),
        *(
            Need("who", "option", "Who", optional=True, options=who, when=(("trigger", kind),))
            for kind in _EVENTS
        ),
        Need("cells", "cells", "The cells to watch", when=(("trigger", "enters"),)),
        Need("door", "door", "The door to watch", when=(("trigger", "door"),)),
        Need("text", "text", "The signal", when=(("trigger", "text"),)),
    )


def trigger_from(arguments: Arguments) -> Trigger:
    given = {key: arguments[key] for key in ("who", "cells", "door", "text") if arguments.get(key)}
    return Trigger(arguments["trigger"], **given)


def describe(situation: Situation, trigger: Trigger) -> str:
    if trigger.kind in _EVENTS:
        return f"{situation.token(trigger.who).name if trigger.who else 'an enemy'} {_EVENTS[trigger.kind]}"
    return "the door opens" if trigger.kind == "door" else trigger.text


def watch_radius(trigger: Trigger, reach: float) -> float | None:
    return {"sight": math.inf, "enters": math.inf, "reach": reach}.get(trigger.kind)


def as_it_happens(situation: Situation, moment: Moment) -> Situation:
    """Route previews test steps that have not been taken, so put the mover where the moment has it."""
    if isinstance(moment, Entered) and situation.token(moment.token).cell != moment.to:
        return situation.supposing(replace(situation.token(moment.token), cell=moment.to))
    return situation


def springs(situation: Situation, holder: Token, moment: Moment, reach: float) -> Token | None:
    """The token that sets off the holder's trigger at this moment; the holder itself if the GM does."""
    if holder.held is None:
        return None
    trigger = holder.held.trigger
    if isinstance(moment, TriggerFired):
        return holder if moment.token == holder.id else None
    if not isinstance(moment, Entered | Attacking | DoorOpened):
        return None
    agent = situation.token(moment.token)
    if isinstance(moment, DoorOpened) and trigger.kind == "door":
        return agent if moment.door == trigger.door else None
    if isinstance(moment, DoorOpened) and trigger.kind == "sight":
        doors = {**situation.state.doors, moment.door: Door("closed")}
        before = Situation(situation.stage, replace(situation.state, doors=doors))
        watched = (token for token in situation.tokens if _is_watched(situation, holder, trigger, token))
        return next(
            (each for each in watched if situation.sees(holder, each) and not before.sees(holder, each)), None
        )
    if not _is_watched(situation, holder, trigger, agent):
        return None
    if isinstance(moment, Entered):
        was, now = (replace(agent, cell=cell) for cell in (moment.origin, moment.to))
        has_come = _holds(situation, holder, trigger, now, reach) and not _holds(
            situation, holder, trigger, was, reach
        )
        return agent if has_come else None
    return agent if isinstance(moment, Attacking) and trigger.kind == "attacks" else None


def _is_watched(situation: Situation, holder: Token, trigger: Trigger, token: Token) -> bool:
    if situation.rules.is_down(token) or not situation.knows_of(holder, token):
        return False
    return token.id == trigger.who if trigger.who else situation.are_enemies(holder, token)


def _holds(situation: Situation, holder: Token, trigger: Trigger, token: Token, reach: float) -> bool:
    if trigger.kind == "sight":
        return situation.sees(holder, token)
    if trigger.kind == "reach":
        return situation.reaches(holder, situation.cells(token), reach)
    return not set(trigger.cells).isdisjoint(situation.cells(token))
