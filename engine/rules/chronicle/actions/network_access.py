"""Break in, Boot and Switch device: joining a network and leaving it."""

from dataclasses import dataclass, replace

from engine.fight.actions.action import Action, Plan
from engine.fight.actions.context import Context
from engine.fight.state.commands import Arguments, Parameter
from engine.fight.state.devices import device_cells, device_name, device_title, is_jammed, mesh_of
from engine.fight.state.questions import Option, Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.state import Device
from engine.fight.state.words import NOBODY, if_own, say
from engine.rules.chronicle.checks import Check, Contest
from engine.rules.chronicle.devices import log_device
from engine.rules.chronicle.networks import (
    DEVICE,
    against_device,
    chain_to,
    check_works,
    controlled_devices,
    interfacing_check,
    network_name,
    why_cannot_hack,
    working_devices,
)
from engine.rules.chronicle.status import Trooper
from engine.rules.chronicle.targeting import can_touch, check_not_hidden
from engine.rules.common.simple_actions import SimpleAction, put_and_call_out, put_and_log
from engine.rules.common.targets import check_range
from engine.scenario.wording import sentence


def _shared_networks(situation: Situation, actor: Trooper, device: Device) -> list[str]:
    own = [each.id for each in working_devices(situation, actor)]
    return [each.name for each in mesh_of(situation).of(device.id) if any(id in each for id in own)]


def _network_parameter(situation: Situation, default_label: str) -> Parameter:
    names = dict.fromkeys(name for device in situation.state.devices.values() for name in device.networks)
    options = (*[Option("", default_label)] * (len(names) != 1), *(Option(name, name) for name in names))
    return Parameter("network", "option", "Network", optional=True, options=options)


@dataclass(frozen=True, kw_only=True)
class _BreakInPlan(Plan):
    check: Check
    network: str
    deck: Device
    """The intruder's device, as it will be after a success."""


class BreakIn(Action[_BreakInPlan]):
    id, label, icon, slot, intent = "break-in", "Break in", "lan-connect", "tactical", "interact"
    help = "In range of any of a network's devices, meet its weakest one's DS with Interfacing, to join it."
    hack_depth = 1

    def needs(self, situation: Situation, actor: Trooper) -> tuple[Parameter, ...]:
        return DEVICE, _network_parameter(situation, "The device's first")

    def obstacle(self, situation: Situation, actor: Trooper) -> str | None:
        reason = None if working_devices(situation, actor) else f"{actor.name} carries no device that is on"
        return why_cannot_hack(situation, actor) or reason

    def plan(self, situation: Situation, actor: Trooper, arguments: Arguments) -> _BreakInPlan:
        entry = situation.state.devices[arguments["device"]]
        check_works(situation, entry)
        name, mesh = self._network_to_join(situation, actor, entry, arguments["network"]), mesh_of(situation)
        is_networked = bool(chain_to(situation, actor, [entry]))
        if entry.carrier and not is_networked:
            check_not_hidden(situation, actor, situation.token(entry.carrier))
        deck = self._joined_deck(situation, actor, entry, name)
        live = next((network for network in mesh.of(entry.id) if network.name == name), None)
        weakest = situation.state.devices[live.weakest.id] if live else entry
        check = against_device(interfacing_check(situation, actor, is_networked), weakest)
        way = (
            ("Through", device_title(situation, entry)),
            ("Weakest link", device_title(situation, weakest)),
        )
        return _BreakInPlan(
            title=f"Break into {name}",
            rows=(*way, *check.rows),
            chance=check.chance,
            chain=(deck.id, *(live.chain(entry.id, weakest.id) if live else (entry.id,))),
            check=check,
            network=name,
            deck=deck,
        )

    def perform(self, context: Context, actor: Trooper, plan: _BreakInPlan) -> None:
        network = network_name(actor, plan.network)
        if plan.check.succeeds(context, say("to break into {}", network)):
            context.put_device(plan.deck)
            weakest = device_title(context, context.state.devices[plan.chain[-1]])
            actor = context.token(actor.id)
            put_and_call_out(
                context, actor, say("is on {}", network), "Connected", "good", say("by way of {}", weakest)
            )

    def _network_to_join(self, situation: Situation, actor: Trooper, entry: Device, wanted: str) -> str:
        title, listed = sentence(device_title(situation, entry)), (*entry.networks, *entry.guest_of)
        if entry.carrier == actor.id:
            raise Refusal(f"That is {actor.name}'s own device")
        if not situation.knows_networks_of(entry):
            raise Refusal(f"{title}'s networks are not known. Sweep for it, or stand beside it")
        if not listed or (wanted and wanted not in listed):
            raise Refusal(f"{title} is not on {wanted or 'any network'}")
        joined = _shared_networks(situation, actor, entry)
        name = next((each for each in listed if each not in joined and wanted in ("", each)), None)
        if name is None:
            raise Refusal(f"{actor.name} is already on {wanted or listed[0]}")
        return name

    def _joined_deck(self, situation: Situation, actor: Trooper, entry: Device, name: str) -> Device:
        """The actor's device once it has joined: by a lead if adjacent, or else by unjammed wireless."""
        deck = max(working_devices(situation, actor), key=lambda device: device.range)
        title, is_listed = device_title(situation, entry), name in (*deck.networks, *deck.guest_of)
        joined = deck if is_listed else replace(deck, guest_of=(*deck.guest_of, name))
        if can_touch(situation, actor, device_cells(situation, entry)):
            return replace(joined, plugged_into=entry.id)
        if not entry.range or not deck.range:
            without = device_title(situation, deck if entry.range else entry)
            raise Refusal(f"{sentence(without)} has no wireless, so {actor.name} must stand beside {title}")
        own, cells = situation.cells(actor), device_cells(situation, entry)
        check_range(situation, actor, situation.gap_with_height(own, cells), entry.range, sentence(title))
        if is_jammed(situation, own) or is_jammed(situation, cells):
            raise Refusal(f"The signal is jammed, so {actor.name} must stand beside {title}")
        return joined


@dataclass(frozen=True, kw_only=True)
class _BootPlan(Plan):
    test: Contest | Check
    network: str


class Boot(Action[_BootPlan]):
    id, label, icon, slot, intent = "boot", "Boot", "lan-disconnect", "tactical", "interact"
    help = "Win an Interfacing contest to expel another's device from a network that you share with it."

    def needs(self, situation: Situation, actor: Trooper) -> tuple[Parameter, ...]:
        return DEVICE, _network_parameter(situation, "The first that is shared")

    def obstacle(self, situation: Situation, actor: Trooper) -> str | None:
        mesh = mesh_of(situation)
        is_connected = any(mesh.of(each.id) for each in working_devices(situation, actor))
        return None if is_connected else f"{actor.name} is on no network"

    def plan(self, situation: Situation, actor: Trooper, arguments: Arguments) -> _BootPlan:
        device = situation.state.devices[arguments["device"]]
        title, wanted = device_title(situation, device), arguments["network"]
        if device.carrier == actor.id:
            raise Refusal(f"That is {actor.name}'s own device")
        shared = [name for name in _shared_networks(situation, actor, device) if wanted in ("", name)]
        if not shared:
            named = f" named {wanted}" * bool(wanted)
            raise Refusal(f"{actor.name} shares no live network{named} with {title}")
        network = min(shared, key=lambda name: name not in device.guest_of)
        attempt = interfacing_check(situation, actor, is_networked=True)
        test: Contest | Check = against_device(attempt, device)
        if device.carrier:
            test = Contest.between(situation, attempt, situation.token(device.carrier), "interfacing")
        return _BootPlan(
            title=f"Boot {title}",
            rows=(("From", network), *test.rows),
            chance=test.chance,
            chain=chain_to(situation, actor, [device]),
            test=test,
            network=network,
        )

    def perform(self, context: Context, actor: Trooper, plan: _BootPlan) -> None:
        device = context.state.devices[plan.chain[-1]]
        title = device_title(context, device)
        if not plan.test.succeeds(context, "to boot"):
            put_and_log(context, context.token(actor.id), say("fails to boot {}", title))
            return
        own = tuple(name for name in device.networks if name != plan.network)
        guest_of = tuple(name for name in device.guest_of if name != plan.network)
        lead = device.plugged_into if guest_of else None
        context.put_device(replace(device, networks=own, guest_of=guest_of, plugged_into=lead))
        log_device(
            context,
            actor,
            device,
            say(
                "{} boots {} from {}",
                actor,
                title,
                if_own(device.carrier or NOBODY, plan.network, network_name(actor, plan.network)),
            ),
            "Booted",
        )


class SwitchDevice(SimpleAction):
    id, label, icon, slot, intent = "switch-device", "On / off", "power", "free", "interact"
    help = "Switch on or off a device of yours or of your vehicle's, or one that stands within reach."

    def needs(self, situation: Situation, actor: Trooper) -> tuple[Parameter, ...]:
        devices = situation.state.devices.values()
        fixed = (each for each in devices if each.cell and can_touch(situation, actor, (each.cell,)))
        options = tuple(
            Option(each.id, f"{sentence(each.name)} {'off' if each.is_on else 'on'}", icon=each.icon)
            for each in (*controlled_devices(situation, actor), *fixed)
            if not each.is_disabled
        )
        return (Parameter("device", "option", "Switch", optional=True, options=options),)

    def obstacle(self, situation: Situation, actor: Trooper) -> str | None:
        options = self.needs(situation, actor)[0].options
        return None if options else f"{actor.name} has no working device at hand"

    def do(self, context: Context, actor: Trooper, arguments: Arguments) -> None:
        device = context.state.devices[arguments["device"]]
        context.put_device(replace(device, is_on=not device.is_on))
        put_and_log(
            context, actor, say("switches {} {}", "off" if device.is_on else "on", device_name(device))
        )
