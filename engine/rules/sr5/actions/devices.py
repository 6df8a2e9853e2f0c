"""Simple devices: a Free action with a direct neural interface, and a Simple one without."""

from dataclasses import replace
from typing import Any

from engine.fight.actions.action import Action
from engine.fight.actions.context import Context
from engine.fight.automation import fixtures
from engine.fight.mechanics import doors
from engine.fight.state.commands import Arguments, Parameter
from engine.fight.state.situation import Situation
from engine.fight.state.token import Budget
from engine.rules.common.inventory import with_item
from engine.rules.common.simple_actions import SimpleAction, option_parameter, put_and_log
from engine.rules.sr5.action_costs import device_cost
from engine.rules.sr5.status import Runner, gear_of

_LIGHT = "light"
_OTHER = "other"


class DeviceUse(Action[Any]):
    """An action that works a device. `SR5.prohibition` allows it in another's phase only with DNI."""

    slot = "simple"
    at_any_time = True

    def cost(self, situation: Situation, actor: Runner) -> Budget:
        return device_cost(actor)


class OpenDoor(DeviceUse, doors.OpenDoor):
    help = "Open a door within one cell. Free with DNI."


class CloseDoor(DeviceUse, doors.CloseDoor):
    help = "Close a door within one cell. Free with DNI."


class Interact(DeviceUse, fixtures.Interact):
    help = "Use a lever, a console or the like within one cell. Free with DNI."


class UseDevice(DeviceUse, SimpleAction):
    id, label, icon, intent = "use-device", "Use device", "gesture-tap-button", "interact"
    help = "Switch a carried device or light on or off, or work another for the GM to judge. Free with DNI."

    def needs(self, situation: Situation, actor: Runner) -> tuple[Parameter, ...]:
        carried = [item.name for item in gear_of(actor) if item.spec.device]
        return (
            option_parameter("device", "Device", [*carried, *[_LIGHT] * bool(actor.lamp), _OTHER]),
            Parameter("text", "text", "Which", optional=True, when=(("device", _OTHER),)),
        )

    def do(self, context: Context, actor: Runner, arguments: Arguments) -> None:
        name = arguments["device"]
        if item := next((each for each in gear_of(actor) if each.spec.device and each.name == name), None):
            switched, was_on = with_item(actor, replace(item, is_on=not item.is_on)), item.is_on
        elif name == _LIGHT and actor.lamp:
            was_on = actor.lamp.is_lit
            switched = replace(actor, lamp=replace(actor.lamp, is_lit=not was_on))
        else:
            put_and_log(context, actor, "uses a device", *filter(None, [arguments.get("text", "").strip()]))
            return
        put_and_log(context, switched, f"switches the {name} {'off' if was_on else 'on'}")
