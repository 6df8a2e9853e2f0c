"""Cameras that raise an alarm when they see a foe."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.fight.actions.context import Context
from engine.fight.actions.watches import Watch
from engine.fight.mechanics.reinforcements import call_in, waiting_members, wake
from engine.fight.state.devices import camera_eye, owning_side
from engine.fight.state.events import AlarmRaised, CommandResolved, Entered, Event
from engine.fight.state.log import Entry
from engine.fight.state.situation import Situation
from engine.fight.state.state import Device
from engine.fight.state.token import Token
from engine.fight.state.words import gm_only, say
from engine.scenario.model import PLAYERS


@dataclass(frozen=True)
class _Alarm(Watch):
    key: tuple[str, str]

    def set_off_by(self, context: Context, event: Event) -> Sequence[str | None]:
        """After a step, only the token that took it is looked for."""
        tokens = [context.token(event.token)] if isinstance(event, Entered) else context.tokens
        foe = _intruder(context, context.state.devices[self.key[1]], tokens)
        return [foe.id] if foe else []

    def fire(self, context: Context, other: str | None) -> None:
        device = context.state.devices.get(self.key[1])
        if other and device and not device.has_alarmed:
            _raise_alarm(context, device, context.token(other))


def alarm_watches(situation: Situation, event: Event) -> list[Watch]:
    devices = situation.state.devices.values() if isinstance(event, Entered | CommandResolved) else ()
    return [_Alarm(("alarm", each.id)) for each in devices if each.alarm and not each.has_alarmed]


def _intruder(situation: Situation, device: Device, tokens: list[Token]) -> Token | None:
    """A camera that a hacker has taken raises no alarm."""
    eye = camera_eye(situation, device)
    if eye is None or eye.side != owning_side(situation, device):
        return None
    foes = (each for each in tokens if situation.are_enemies(eye, each) and not situation.rules.is_down(each))
    in_the_open = (each for each in foes if not each.hidden and not (each.seat and each.seat.is_inside))
    return next((each for each in in_the_open if situation.sees(eye, each)), None)


def _raise_alarm(context: Context, device: Device, foe: Token) -> None:
    context.put_device(replace(device, has_alarmed=True))
    is_theirs = owning_side(context, device) == PLAYERS
    heard = f"The {device.name} raises the alarm" if is_theirs else "An alarm sounds"
    context.log(
        Entry(gm_only(say("The {} sees {}, and raises the alarm", device.name, foe), heard), tone="heading")
    )
    context.note_discovery(PLAYERS)
    if context.is_exploring:
        context.halt(foe.id)
    for name in device.calls:
        if waiting_members(context, name):
            call_in(context, name)
        for token in context.tokens:
            if token.asleep and token.answers_to(name) and not context.rules.is_down(token):
                context.put(replace(token, hidden=False))
                wake(context, token.id)
    context.announce(AlarmRaised(foe.id, device.id))
