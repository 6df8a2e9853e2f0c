"""What a held action waits for, and whether an event sets it off."""

from dataclasses import replace

from engine.fight.mechanics.facts import facts_of
from engine.fight.state.commands import Arguments, Parameter
from engine.fight.state.events import Attacking, DoorOpened, Entered, Event, TriggerFired
from engine.fight.state.questions import Option
from engine.fight.state.situation import Situation
from engine.fight.state.state import Door
from engine.fight.state.token import Token, Trigger
from engine.fight.state.words import say
from engine.scenario.triggers import WhenSpec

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


def situation_at(situation: Situation, event: Event) -> Situation:
    """The situation with the mover where the event has it. Route previews test steps not yet taken."""
    if isinstance(event, Entered):
        mover = situation.token(event.token)
        if situation.cells(mover) != situation.cells(mover, event.to):
            return situation.supposing(mover.moved_to(event.to))
    return situation


def who_triggers(situation: Situation, holder: Token, event: Event, reach: float) -> Token | None:
    """The token of which this event makes the awaited fact come true, or the holder if the GM fires it."""
    if isinstance(event, TriggerFired):
        return holder if event.token == holder.id else None
    if not (holder.held and isinstance(event, Entered | Attacking | DoorOpened)):
        return None
    trigger, agent = holder.held.trigger, situation.token(event.token)
    when = WhenSpec.model_construct(enters=trigger.cells, door=trigger.door)

    def facts(then: Situation, token: Token) -> set[str]:
        is_near = trigger.kind == "reach" and then.reaches(holder, then.cells(token), reach)
        return {
            *facts_of(then, when, [token], [holder] * (trigger.kind == "sight"), [token]),
            *["reach"] * is_near,
        }

    def comes_true(token: Token) -> bool:
        if isinstance(event, Entered):
            was, now = token.moved_to(event.origin), token.moved_to(event.to)
            return bool(facts(situation, now) - facts(situation, was))
        if isinstance(event, DoorOpened) and trigger.kind in ("door", "sight"):
            shut = replace(situation.state, doors={**situation.state.doors, event.door: Door("closed")})
            return bool(facts(situation, token) - facts(Situation(situation.loaded, shut), token))
        return isinstance(event, Attacking) and trigger.kind == "attacks"

    tokens = situation.tokens if isinstance(event, DoorOpened) and trigger.kind == "sight" else [agent]
    watched = (each for each in tokens if trigger.door or _is_watched(situation, holder, trigger, each))
    return next(filter(comes_true, watched), None)


def _is_watched(situation: Situation, holder: Token, trigger: Trigger, token: Token) -> bool:
    if situation.rules.is_down(token) or not situation.knows_of(holder, token):
        return False
    return token.id == trigger.who if trigger.who else situation.are_enemies(holder, token)
