"""Compromising, freeing and disabling a device."""

from dataclasses import replace

from engine.fight.actions.context import Context
from engine.fight.mechanics.device_links import note_found
from engine.fight.mechanics.doors import release_lock
from engine.fight.state.devices import device_cells, device_title, devices_of
from engine.fight.state.log import Callout, Entry, Flash
from engine.fight.state.situation import Situation
from engine.fight.state.state import Device
from engine.fight.state.words import if_own, if_seen, say
from engine.rules.chronicle.conditions import one_round
from engine.rules.chronicle.status import Trooper


def segment_of(situation: Situation, device: Device) -> str:
    return device.segment or str(situation.token(device.carrier or "").sheet.segments[0])


def log_device(
    context: Context, actor: Trooper, device: Device, text: str, callout: str, *details: str
) -> None:
    """An unseen actor is told of only to those whose own device it is."""
    text = if_seen(actor, text, if_own(device.carrier, text) if device.carrier else None)
    cue = Callout(device.carrier, callout, "bad") if device.carrier else Flash(device_cells(context, device))
    context.log(
        Entry(
            text,
            tuple(if_own(actor, each) for each in details),
            about=(actor.id, *filter(None, [device.carrier])),
            cues=(cue,),
        )
    )


def set_interfacer(context: Context, device: Device, interfacer: Trooper | None) -> None:
    current = context.state.devices[device.id]
    context.put_device(replace(current, compromised_by=interfacer.id if interfacer else None))
    if interfacer:
        note_found(context, interfacer.side, [device])
    if device.carrier:
        update_compromised(context, device.carrier)


def update_compromised(context: Context, id: str) -> None:
    """Give a token the condition `compromised` if any of its devices is, and otherwise remove it."""
    if not (carrier := context.token(id)).has("dead"):
        is_compromised = any(each.compromised_by for each in devices_of(context, carrier))
        context.put(carrier.gaining("compromised") if is_compromised else carrier.losing("compromised"))


def disable(context: Context, actor: Trooper, device: Device, is_for_good: bool) -> None:
    context.put_device(replace(device, is_disabled=True, outage=None if is_for_good else one_round(context)))
    text = say("{} disables {}", actor, device_title(context, device))
    details = [f"the {device.weapon} is dead"] * bool(device.weapon)
    log_device(
        context, actor, device, text, "Disabled", "for good" if is_for_good else "for a round", *details
    )
    release_lock(context, device, actor.id)
