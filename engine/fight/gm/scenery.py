"""The GM's commands to add to the scenery, and to switch, break and repair it."""

from collections.abc import Iterator
from dataclasses import replace

from pydantic import ValidationError

from engine.fight.actions.action import GmCommand, Plan
from engine.fight.actions.context import Context
from engine.fight.actions.ruleset import Placement, rule_set_of
from engine.fight.gm.base import log_for_gm, options
from engine.fight.gm.edit_map import map_problems
from engine.fight.mechanics.breakage import break_piece, repair_piece
from engine.fight.mechanics.doors import release_lock
from engine.fight.state.commands import SCENERY, Arguments, Parameter
from engine.fight.state.devices import device_faults
from engine.fight.state.questions import Refusal
from engine.fight.state.scenery import Piece, fixture_object, piece_named
from engine.fight.state.situation import Situation
from engine.fight.state.state import Device, MapObject
from engine.scenario.fields import Model
from engine.scenario.model import DeviceSpec
from engine.scenario.problems import validation_problems
from engine.scenario.triggers import FixtureSpec
from engine.scenario.wording import quoted, sentence, unknown, unused_name


def addable_models(situation: Situation) -> dict[str, type[Model]]:
    """The model of each kind of thing that the GM can add in this game."""
    placements = {key.removesuffix("s"): model for key, model in rule_set_of(situation).placements.items()}
    return {**placements, "fixture": FixtureSpec, "device": DeviceSpec}


class AddThing(GmCommand):
    id, label, icon = "add-thing", "Add to the map", "shape-plus"
    help = "Put an item, a trap, a fixture or a device on a cell. It is described as in a scenario."

    def needs(self, situation: Situation) -> tuple[Parameter, ...]:
        return (
            Parameter("kind", "option", "Kind", options=options(addable_models(situation))),
            Parameter("entry", "sheet", "Its keys, as in a scenario"),
            Parameter("to", "cell", "Where it goes"),
        )

    def plan(self, situation: Situation, arguments: Arguments) -> Plan:
        return Plan(title=f"Add the {_new_thing(situation, arguments).name}", cells=(arguments["to"],))

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        thing = _new_thing(context, arguments)
        context.change(ids_issued=context.state.ids_issued + 1)
        if isinstance(thing, Device):
            context.change(devices={**context.state.devices, thing.id: thing})
        else:
            context.put_object(thing)
        log_for_gm(context, f"The GM adds the {thing.name}", thing.id)


def _new_thing(situation: Situation, arguments: Arguments) -> MapObject | Device:
    """Raises Refusal."""
    state, kind, cell = situation.state, arguments["kind"], arguments["to"]
    model, taken = (
        addable_models(situation)[kind],
        {*state.map_objects, *state.devices, *state.reserve_devices},
    )
    entry = {key: value for key, value in arguments["entry"].items() if value is not None}
    named = {"name": kind} if "id" not in entry and not issubclass(model, Placement) else {}
    id = entry.get("id", unused_name(f"{kind}#{state.ids_issued + 1}", taken))
    try:
        spec = model.model_validate({**named, **entry, "id": id, "cell": cell})
    except ValidationError as error:
        problem = next(validation_problems(error, model))
        raise Refusal(f"{problem.place or f'The {kind}'}: {problem.cause}") from None
    if isinstance(spec, DeviceSpec):
        thing: MapObject | Device = Device.of(spec)
        faults = device_faults(situation, spec)
    elif isinstance(spec, FixtureSpec):
        thing, faults = fixture_object(spec), _fixture_faults(situation, spec)
    else:
        assert isinstance(spec, Placement) and spec.id
        thing, faults = spec.map_object(spec.id, situation), spec.faults(situation)
    for key, cause in faults:
        raise Refusal(f"{key or f'The {kind}'}: {cause}")
    if thing.id in taken:
        raise Refusal(f"{quoted(thing.id)} is already the id of something on the map")
    if isinstance(thing, MapObject) and thing.blocks and (others := situation.tokens_on((cell,))):
        raise Refusal(f"{others[0].name} is there")
    return thing


def _fixture_faults(situation: Situation, spec: FixtureSpec) -> Iterator[tuple[str, str]]:
    if spec.test and spec.test not in (tests := rule_set_of(situation).tests):
        yield "test", unknown("test", spec.test, tests)


class SetDevice(GmCommand):
    id, label, icon = "set-device", "Set a device", "power"
    help = "Switch any device on or off, disable or restore it, or make its alarm ready to be raised again."
    parameters = (
        Parameter("device", "device", "The device"),
        Parameter("on", "flag", "On", optional=True),
        Parameter("broken", "flag", "Broken", optional=True),
        Parameter("rearm", "flag", "Reset its alarm", optional=True),
    )

    def plan(self, situation: Situation, arguments: Arguments) -> Plan:
        if _device_after(situation, arguments) == situation.state.devices[arguments["device"]]:
            raise Refusal("That device is so already")
        return Plan(title=self.label)

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        before, device = context.state.devices[arguments["device"]], _device_after(context, arguments)
        context.put_device(device)
        state = "broken" if device.is_broken else "on" if device.is_on else "off"
        rearmed = ["its alarm is reset"] * (before.has_alarmed and not device.has_alarmed)
        log_for_gm(context, f"The GM sets the {device.name}", state, *rearmed)
        if device.is_broken and not before.is_broken:
            release_lock(context, device, None)


def _device_after(situation: Situation, arguments: Arguments) -> Device:
    device = situation.state.devices[arguments["device"]]
    if "broken" in arguments:
        toughness = replace(device.toughness, damage=0)
        device = replace(device, is_disabled=arguments["broken"], outage=None, toughness=toughness)
    has_alarmed = device.has_alarmed and not arguments.get("rearm")
    return replace(device, is_on=arguments.get("on", device.is_on), has_alarmed=has_alarmed)


class Break(GmCommand):
    id, label, icon = "break-thing", "Break", "hammer"
    help = "Break a door, an object, a prop or a fixed device. A container spills."
    parameters = (SCENERY,)

    def plan(self, situation: Situation, arguments: Arguments) -> Plan:
        piece = piece_named(situation, arguments["thing"])
        if piece.is_broken:
            raise Refusal(f"The {piece.name} is already broken")
        return Plan(title=f"Break the {piece.name}")

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        break_piece(context, piece_named(context, arguments["thing"]), None)


class Repair(GmCommand):
    id, label, icon = "repair-thing", "Repair", "wrench"
    help = "Make a door, an object, a prop or a fixed device whole again."
    parameters = (SCENERY,)

    def plan(self, situation: Situation, arguments: Arguments) -> Plan:
        piece = piece_named(situation, arguments["thing"])
        if not (piece.is_broken or piece.toughness.damage):
            raise Refusal(f"The {piece.name} is not damaged")
        if piece.kind == "prop" and piece.is_broken:
            _check_prop_can_stand(situation, piece)
        return Plan(title=f"Repair the {piece.name}")

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        piece = piece_named(context, arguments["thing"])
        repair_piece(context, piece)
        log_for_gm(context, f"The GM repairs the {piece.name}")


def _check_prop_can_stand(situation: Situation, prop: Piece) -> None:
    broken = situation.state.broken_props
    if prop.id not in broken:
        raise Refusal(f"The {prop.name} is broken in the scenario: edit the map to make it whole")
    state = replace(situation.state, broken_props=tuple(id for id in broken if id != prop.id))
    old = map_problems(situation)
    for problem in map_problems(Situation(situation.loaded.intact, state)):
        if problem not in old:
            raise Refusal(sentence(problem.cause))
