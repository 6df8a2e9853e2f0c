"""Pervade, which compromises a device, and Reboot, which frees it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from engine.fight.actions.action import Action, Aim, Plan
from engine.fight.actions.context import Context
from engine.fight.dice.rolls import Die, Modifier
from engine.fight.state.commands import TARGET, Arguments, Parameter
from engine.fight.state.devices import device_name, device_title, devices_of
from engine.fight.state.log import Entry
from engine.fight.state.questions import Option, Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.state import Device
from engine.fight.state.words import if_own, reason_of, say
from engine.rules.chronicle.attack_resolution import provoke_ripostes
from engine.rules.chronicle.checks import Check, Contest
from engine.rules.chronicle.devices import log_device, segment_of, set_interfacer
from engine.rules.chronicle.networks import (
    DEVICE,
    against_device,
    chain_to,
    check_works,
    controlled_devices,
    interfacing_check,
    link_to,
    why_cannot_hack,
    working_devices,
)
from engine.rules.chronicle.reactions import riposte_rows
from engine.rules.chronicle.status import Trooper
from engine.rules.chronicle.targeting import against_score
from engine.rules.common.simple_actions import put_and_log
from engine.rules.common.targets import check_valid_target
from engine.scenario.wording import sentence

DEVICE_OR_CARRIER = replace(DEVICE, label="A device, or whoever carries one", optional=True)
_T = TypeVar("_T")


def target_and_device(situation: Situation, arguments: Arguments) -> tuple[Trooper | None, Device | None]:
    """The token and the device that a command names. Naming a device names its carrier too."""
    target = situation.token(arguments["targets"][0]) if "targets" in arguments else None
    device = situation.state.devices[arguments["device"]] if "device" in arguments else None
    if target is None and device is None:
        raise Refusal('Pick what to aim at: a "device", or a token as "targets"')
    if target and device and device.carrier != target.id:
        raise Refusal(f"{target.name} does not carry {device_title(situation, device)}")
    return situation.token(device.carrier) if device and device.carrier else target, device


@dataclass(frozen=True, kw_only=True)
class _PervadePlan(Plan):
    check: Check
    candidates: tuple[str, ...]
    """A success compromises one of these devices, at random."""
    arguments: Arguments


class Pervade(Action[_PervadePlan]):
    id, label, icon, slot, intent = "pervade", "Pervade", "bug", "tactical", "attack"
    help = "Exceed IDef with Interfacing to compromise a device. A shared network gives any range, and +1."
    hack_depth = 2
    parameters = DEVICE_OR_CARRIER, replace(TARGET, optional=True)

    def obstacle(self, situation: Situation, actor: Trooper) -> str | None:
        return why_cannot_hack(situation, actor)

    def plan(self, situation: Situation, actor: Trooper, arguments: Arguments) -> _PervadePlan:
        target, named = target_and_device(situation, arguments)
        candidates = self._candidates(situation, actor, target, named)
        chain = link_to(situation, actor, candidates[0])
        check = interfacing_check(situation, actor, bool(chain), "attack")
        if target:
            check = against_score(check, target, (Modifier("IDef", target.sheet.idef, fact="idef"),))
        else:
            check = against_device(check, candidates[0])
        way = " → ".join(situation.state.devices[id].name for id in chain) or "direct"
        count = len(candidates)
        at_stake = (
            f"one of {count} devices, at random" if count > 1 else device_title(situation, candidates[0])
        )
        return _PervadePlan(
            title=f"{self.label} → {target.name if target else candidates[0].name}",
            rows=(("Link", way), *check.rows, ("Compromises", at_stake), *riposte_rows(situation, actor)),
            chance=check.chance,
            aims=(Aim(target.id),) if target and not chain else (),
            chain=chain or (candidates[0].id,),
            check=check,
            candidates=tuple(device.id for device in candidates),
            arguments=arguments,
        )

    def perform(self, context: Context, actor: Trooper, plan: _PervadePlan) -> None:
        if not provoke_ripostes(context, actor.id, "pervades"):
            return
        try:
            plan = self.plan(context, context.token(actor.id), plan.arguments)
        except Refusal as refusal:
            put_and_log(context, context.token(actor.id), "is cut off", if_own(actor, reason_of(refusal)))
            return
        if not plan.check.succeeds(context, "to pervade"):
            return
        devices = [each for each in context.state.devices.values() if each.id in plan.candidates]
        if len(devices) > 1:
            segments = list(dict.fromkeys(segment_of(context, device) for device in devices))
            segment = _roll_among(context, actor, "segment", segments, segments)
            devices = [device for device in devices if segment_of(context, device) == segment]
        device = _roll_among(context, actor, "device", devices, [device.name for device in devices])
        if device.carrier and (carrier := context.token(device.carrier)).sheet.vehicle:
            # A vehicle has one interfacer at a time, so the earlier one, who is down, loses it.
            for each in devices_of(context, carrier):
                if each.compromised_by not in (None, actor.id):
                    set_interfacer(context, each, None)
        set_interfacer(context, device, actor)
        text = say("{} compromises {}", actor, device_title(context, device))
        log_device(context, actor, device, text, "Compromised")

    def _candidates(
        self, situation: Situation, actor: Trooper, target: Trooper | None, named: Device | None
    ) -> list[Device]:
        """The devices at stake. Either all are on a shared network, or the first is linked directly."""
        if target:
            check_valid_target(actor, target)
        is_vehicle = target is not None and target.sheet.vehicle
        if named and not is_vehicle:
            check_works(situation, named)
            devices = [named]
        else:
            devices = working_devices(situation, target) if target else []
        if target and not devices:
            raise Refusal(f"{target.name} carries no device that is on")
        for device in devices_of(situation, target) if target and is_vehicle else ():
            interfacer = situation.token(device.compromised_by or actor.id)
            if target and interfacer.id != actor.id and not situation.rules.is_down(interfacer):
                raise Refusal(f"{interfacer.name} is already pervading {target.name}")
        free = [device for device in devices if device.compromised_by != actor.id]
        if not free:
            raise Refusal(f"{actor.name} has already compromised {device_title(situation, devices[0])}")
        networked = [device for device in free if chain_to(situation, actor, [device])]
        if networked and (named in networked or named not in free):
            free = networked
        else:
            free.sort(key=lambda device: device in networked)
        return free if is_vehicle else free[:1]


def _roll_among(
    context: Context, roller: Trooper, what: str, choices: Sequence[_T], names: Sequence[str]
) -> _T:
    if len(choices) == 1:
        return choices[0]
    (face,) = context.roll(roller.id, say("the {}", what), (len(choices),))
    among = f"d{len(choices)} {face}, among {', '.join(names)}"
    die = Die(len(choices), face)
    context.log(Entry(if_own(roller, f"The {what} is the {names[face - 1]}"), (among,), (die,), (roller.id,)))
    return choices[face - 1]


@dataclass(frozen=True, kw_only=True)
class _RebootPlan(Plan):
    device: str
    contest: Contest


class Reboot(Action[_RebootPlan]):
    id, label, icon, slot, intent = "reboot", "Reboot", "restart", "tactical", "defend"
    help = "Win an Interfacing contest to free a compromised device of yours, or of your vehicle's."

    def needs(self, situation: Situation, actor: Trooper) -> tuple[Parameter, ...]:
        devices = self._compromised(situation, actor)
        options = tuple(Option(each.id, sentence(each.name), icon=each.icon) for each in devices)
        return (Parameter("device", "option", "Device", optional=True, options=options),)

    def obstacle(self, situation: Situation, actor: Trooper) -> str | None:
        return None if self._compromised(situation, actor) else f"{actor.name} has no compromised device"

    def plan(self, situation: Situation, actor: Trooper, arguments: Arguments) -> _RebootPlan:
        device = situation.state.devices[arguments["device"]]
        interfacer = situation.token(device.compromised_by or "")
        is_networked = device.carrier != actor.id and bool(chain_to(situation, actor, [device]))
        attempt = interfacing_check(situation, actor, is_networked)
        contest = Contest.between(situation, attempt, interfacer, "interfacing")
        title = f"Reboot the {device.name}"
        return _RebootPlan(
            title=title, rows=contest.rows, chance=contest.chance, device=device.id, contest=contest
        )

    def perform(self, context: Context, actor: Trooper, plan: _RebootPlan) -> None:
        device, has_won = context.state.devices[plan.device], plan.contest.succeeds(context, "to reboot")
        if has_won:
            set_interfacer(context, device, None)
        verb = "frees" if has_won else "fails to free"
        put_and_log(context, context.token(actor.id), say("{} {}", verb, device_name(device)))

    def _compromised(self, situation: Situation, actor: Trooper) -> list[Device]:
        return [each for each in controlled_devices(situation, actor) if each.compromised_by]
