"""Devices as a side remembers them. Sight tells only what a device looks like."""

from collections.abc import Collection

from engine.fight.state.copying import changed
from engine.fight.state.devices import is_at_hand, owning_side, reachable_devices, sees_device
from engine.fight.state.situation import Situation
from engine.fight.state.state import Device, KnownDevice, State
from engine.fight.visibility.known_state import UNSEEN
from engine.fight.visibility.side_sight import SideSight
from engine.space.units import Cell


def known_devices(
    real: Situation, sight: SideSight, scanned: Collection[str] = (), before: State | None = None
) -> dict[str, KnownDevice]:
    """The side's memory of the devices, brought up to date. `before` is the state before this command."""
    memory = real.state.knowledge[sight.side].devices
    linked = {each.id for each in reachable_devices(real, sight.side)}
    known = {}
    for id, device in real.state.devices.items():
        last = memory.get(id)
        hacker, believed = device.compromised_by, last.device.compromised_by if last else None
        is_held = _is_own(real, sight, hacker) or _is_own(real, sight, believed)
        is_live = is_held or id in linked or id in scanned
        is_theirs = device.camera and owning_side(real, device) == sight.side
        is_live = is_live or (is_theirs and not hacker)
        is_found = is_live or last is not None or sight.side in device.known_to
        is_seen = (is_found or not device.carrier) and _is_in_sight(real, sight, device)
        if is_live:
            now = KnownDevice(changed(device, known_to=(sight.side,)), knows_networks=True, knows_ds=True)
        elif is_seen or (is_found and not last and _is_explored(sight, device.cell)):
            now = _looked_at(
                device, last, is_seen and any(is_at_hand(real, eye, device) for eye in sight.eyes)
            )
        else:
            if last and not _is_in_sight(real, sight, last.device):
                known[id] = last
            continue
        is_new = before is not None and id in before.devices and before.devices[id].compromised_by != hacker
        is_witnessed = hacker is not None and is_new and sight.sees(real.token(hacker))
        if hacker not in (None, believed) and not (is_witnessed or _is_own(real, sight, hacker)):
            hacker = UNSEEN if is_live else believed
        known[id] = changed(now, device=changed(now.device, compromised_by=hacker))
    return known


def _is_own(real: Situation, sight: SideSight, id: str | None) -> bool:
    return id is not None and id in real.state.tokens and real.token(id).side == sight.side


def _is_explored(sight: SideSight, cell: Cell | None) -> bool:
    """A fight that was saved with no memory of devices still shows those that the side had found."""
    return cell is not None and sight.has_explored(cell)


def _is_in_sight(real: Situation, sight: SideSight, device: Device) -> bool:
    if device.cell is None:
        carrier = real.state.tokens.get(device.carrier or "")
        return carrier is not None and sight.sees(carrier)
    return not sight.is_fogged((device.cell,)) and sees_device(sight.situation, sight.eyes, device)


def _looked_at(device: Device, last: KnownDevice | None, is_at_hand: bool) -> KnownDevice:
    """One who stands beside a device can tell what it is connected to."""
    unknown = {"range": 0, "ds": 0, "networks": (), "jams": 0, "guest_of": (), "plugged_into": None}
    unknown |= {"known_to": (), "began_at": (), "unplugged": (), "owner": None}
    fields = {key: getattr(last.device, key) for key in unknown} if last else unknown
    if is_at_hand:
        fields |= {key: getattr(device, key) for key in ("range", "networks", "jams")}
    seen = changed(device, **fields)
    return KnownDevice(seen, is_at_hand or bool(last and last.knows_networks), bool(last and last.knows_ds))
