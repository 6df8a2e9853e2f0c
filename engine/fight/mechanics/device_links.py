"""Keeping the links between devices up to date as tokens move, and noting which devices a side has found."""

from collections.abc import Iterable
from dataclasses import replace

from engine.fight.actions.context import Context
from engine.fight.state.devices import (
    device_title,
    devices_of,
    is_overstretched,
    jack_is_in_reach,
    mesh_of,
    plugged_cables,
)
from engine.fight.state.log import Callout, Entry
from engine.fight.state.situation import Situation
from engine.fight.state.state import Device
from engine.fight.state.token import Token
from engine.fight.state.words import if_own, say
from engine.space.routes import Route
from engine.space.units import Cell


def _pull_out_cables(context: Context) -> None:
    for cable in (ends for ends in plugged_cables(context) if is_overstretched(context, ends)):
        first, second = (context.state.devices[id] for id in cable)
        context.put_device(replace(first, unplugged=(*first.unplugged, second.id)))
        carried = first if first.carrier else second
        cue = Callout(carried.carrier or "", "Unplugged", "bad")
        text = say("A cable comes out of {}", device_title(context, carried))
        context.log(Entry(text, about=(cue.token,), tone="bad", cues=(cue,)))


def drop_lost_links(context: Context) -> None:
    """Unplug overstretched cables, and expel intruders from the networks that they no longer reach."""
    _pull_out_cables(context)
    for device in [each for each in context.state.devices.values() if each.guest_of]:
        live = [network.name for network in mesh_of(context).of(device.id)]
        kept = tuple(name for name in device.guest_of if name in live)
        is_plugged = bool(kept and device.plugged_into) and jack_is_in_reach(context, device)
        context.put_device(
            replace(device, guest_of=kept, plugged_into=device.plugged_into if is_plugged else None)
        )
        carrier = context.token(device.carrier or "")
        for name in (name for name in device.guest_of if name not in kept):
            cue = Callout(carrier.id, "Link lost", "bad")
            text = if_own(carrier, say("{} loses the link to {}", carrier, name))
            context.log(Entry(text, about=(carrier.id,), tone="bad", cues=(cue,)))


def links_lost_along(situation: Situation, traveller: Token, route: Route) -> list[tuple[Cell, str, str]]:
    """The network links that the traveller's side would lose on a route: the cell, device and network."""
    party = [traveller, *situation.riders_of(traveller)]
    if not any(devices_of(situation, token) for token in party):
        return []
    own = [
        each
        for token in situation.tokens
        if token.side == traveller.side
        for each in devices_of(situation, token)
    ]

    def links(then: Situation) -> list[tuple[str, str]]:
        mesh = mesh_of(then)
        return [(device.id, network.name) for device in own for network in mesh.of(device.id)]

    before = links(situation)
    lost: dict[tuple[str, str], Cell] = {}
    places = route.places(traveller.altitude)[1:]
    for step, place in zip(route.steps, places, strict=True) if before else ():
        then = situation.supposing(situation.token(traveller.id).moved_to(place))
        for rider in party[1:]:
            then = then.supposing(replace(rider, cell=then.seat_cell(rider)))
        now = links(then)
        for id, name in before:
            if (id, name) not in now:
                lost.setdefault((id, name), step.to)
            elif name not in situation.state.devices[id].guest_of:
                # A member is linked again as soon as it is back in range.
                lost.pop((id, name), None)
    return [
        (cell, device_title(situation, situation.state.devices[id]), name)
        for (id, name), cell in lost.items()
    ]


def note_found(context: Context, side: str, devices: Iterable[Device]) -> None:
    for device in (context.state.devices[each.id] for each in devices):
        if side not in device.known_to:
            context.put_device(replace(device, known_to=(*device.known_to, side)))
