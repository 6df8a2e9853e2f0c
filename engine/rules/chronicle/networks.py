"""Which devices a token can reach, over a shared network or by a direct link."""

from dataclasses import replace

from engine.fight.dice.rolls import Modifier
from engine.fight.state.commands import Parameter
from engine.fight.state.devices import device_cells, device_title, devices_of, is_jammed, mesh_of
from engine.fight.state.questions import Refusal
from engine.fight.state.rulings import Aspect
from engine.fight.state.situation import Situation
from engine.fight.state.state import Device
from engine.fight.state.words import NOBODY, Words, if_own
from engine.rules.chronicle.checks import Check
from engine.rules.chronicle.equipment import HACKING_GEAR, why_no_gear, working_gear
from engine.rules.chronicle.status import Trooper
from engine.rules.chronicle.targeting import can_touch, check_not_hidden
from engine.scenario.wording import sentence
from engine.space.units import TOUCH, Cell

DEVICE = Parameter("device", "device", "The device")


def working_devices(situation: Situation, trooper: Trooper) -> list[Device]:
    return [device for device in devices_of(situation, trooper) if device.works]


def controlled_devices(situation: Situation, trooper: Trooper) -> list[Device]:
    """The token's own devices, and those of the vehicle that it rides in."""
    vehicle = [situation.token(trooper.seat.carrier)] if trooper.seat else []
    return [device for carrier in (trooper, *vehicle) for device in devices_of(situation, carrier)]


def chain_to(situation: Situation, trooper: Trooper, devices: list[Device]) -> tuple[str, ...]:
    """The device ids from the token to one of `devices` over a live network; empty if none is shared."""
    own = (each.id for each in working_devices(situation, trooper))
    return mesh_of(situation).chain(own, (each.id for each in devices))


def interfacing_check(
    situation: Situation, trooper: Trooper, is_networked: bool, aspect: Aspect = "rolls"
) -> Check:
    bonuses = (Modifier("Shared network", 1),) * is_networked
    return Check.of(situation, trooper, "interfacing", bonuses, aspect)


def against_device(check: Check, device: Device) -> Check:
    return replace(check.meeting(device.ds, owner=device.carrier or NOBODY), device=device.id)


def network_name(actor: Trooper, name: str) -> Words:
    return if_own(actor, name, "a network")


def why_cannot_hack(situation: Situation, trooper: Trooper) -> str | None:
    return why_no_gear(situation, trooper, *HACKING_GEAR)


def check_works(situation: Situation, device: Device) -> None:
    if not device.works:
        state = "disabled" if device.is_disabled else "off"
        raise Refusal(f"{sentence(device_title(situation, device))} is {state}")


def pervade_range(situation: Situation, trooper: Trooper) -> float:
    gear = working_gear(situation, trooper)
    own = trooper.sheet.skill("interfacing") if any(each.serves_as("interface") for each in gear) else 1
    return max(own, 1) + sum(each.pervade_range for each in gear)


def link_to(situation: Situation, actor: Trooper, device: Device) -> tuple[str, ...]:
    """The chain through a shared network, or none for a direct link. Raises Refusal if there is neither."""
    if device.carrier == actor.id:
        return ()
    if chain := chain_to(situation, actor, [device]):
        return chain
    if device.carrier:
        check_not_hidden(situation, actor, situation.token(device.carrier))
    check_direct_link(situation, actor, device_cells(situation, device), device_title(situation, device))
    return ()


def check_direct_link(situation: Situation, actor: Trooper, cells: tuple[Cell, ...], title: str) -> None:
    """Raise Refusal unless the actor can hack something on these cells without a shared network."""
    own, length = situation.cells(actor), situation.rules.length
    distance, limit = situation.gap_with_height(own, cells), pervade_range(situation, actor)
    if distance > limit + TOUCH:
        beyond = f"{length(distance)} away, beyond a range of {length(limit)}"
        actor.ruling.refuse_unless_waived(f"{sentence(title)} is {beyond}, and on no shared network")
    if can_touch(situation, actor, cells):
        return
    if not any(each.serves_as("interface") or each.pervade_range for each in working_gear(situation, actor)):
        actor.ruling.refuse_unless_waived(f"With no interface, {actor.name} must touch {title}")
    if is_jammed(situation, own) or is_jammed(situation, cells):
        actor.ruling.refuse_unless_waived(f"The signal is jammed, so {actor.name} must stand beside it")
