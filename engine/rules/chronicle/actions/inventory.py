"""Dropping, picking up, handing over, equipping and switching. An item's devices move with the item."""

from dataclasses import replace

from engine.fight.actions.context import Context
from engine.fight.state.commands import TARGET, Arguments, Parameter
from engine.fight.state.devices import devices_of
from engine.fight.state.questions import Option, Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.state import Device, MapObject
from engine.fight.state.summary import Row
from engine.fight.state.words import say
from engine.rules.chronicle.devices import update_compromised
from engine.rules.chronicle.equipment import devices_in, item_run_by
from engine.rules.chronicle.status import Trooper
from engine.rules.chronicle.targeting import can_touch, target_in_reach
from engine.rules.common.actions import inventory_actions
from engine.rules.common.inventory import Item, item_parameter, lying, objects_in_reach, with_item
from engine.rules.common.scenery.belongings import Belongings
from engine.rules.common.simple_actions import put_and_log
from engine.rules.common.targets import check_valid_target
from engine.scenario.wording import sentence


def _held_parameter(situation: Situation, actor: Trooper, is_from_pack: bool = False) -> Parameter:
    """The items and devices that the actor can give up. A vehicle's weapons and devices are mounted."""
    is_vehicle = actor.sheet.vehicle
    held, carried = actor.status.inventory.held, Belongings().of(situation, actor)
    packed = [each for each in carried if each not in held] * is_from_pack
    items = (each for each in (*held, *packed) if each in carried and not (is_vehicle and each.is_weapon))
    parameter = item_parameter("item", "Item", items)
    loose = (each for each in devices_of(situation, actor) if not is_vehicle and not item_run_by(actor, each))
    return replace(parameter, options=(*parameter.options, *map(_option, loose)))


def _within_reach(situation: Situation, actor: Trooper) -> dict[str, MapObject | Device]:
    """The items and dropped devices within the actor's reach, by id."""
    dropped = (each for each in situation.state.devices.values() if each.owner and not each.lies_in)
    found: list[MapObject | Device] = [*objects_in_reach(situation, actor, Item), *dropped]
    return {each.id: each for each in found if each.cell and can_touch(situation, actor, (each.cell,))}


def _option(found: MapObject | Device) -> Option:
    return Option(found.id, sentence(found.name), icon=found.icon)


def _name_of(situation: Situation, giver: Trooper, id: str) -> str:
    return id if id in giver.status.inventory.names else situation.state.devices[id].name


def _give_up(context: Context, giver: Trooper, id: str) -> tuple[Item | None, list[Device]]:
    """Take an item and its devices, or a device alone, from a token."""
    inventory = giver.status.inventory
    if id not in inventory.names:
        return None, [context.state.devices[id]]
    context.put(giver.with_status(inventory=inventory.without(id)))
    return inventory[id], devices_in(context, giver, inventory[id])


def _receive(context: Context, id: str, item: Item | None, devices: list[Device]) -> None:
    taker = context.token(id)
    if item:
        inventory = taker.status.inventory.taking(item)
        context.put(taker.with_status(inventory=inventory))
        # The item is renamed if the taker has another of that name, so its devices need the new name.
        name = inventory.items[-1].name
        devices = [
            replace(each, weapon=name) if each.weapon else replace(each, name=name) for each in devices
        ]
    for device in devices:
        _move_device(context, device, replace(device, carrier=id, cell=None, lies_in=None))


def _move_device(context: Context, device: Device, moved: Device) -> None:
    owner = device.owner or device.carrier
    context.put_device(replace(moved, owner=None if owner == moved.carrier else owner, segment=None))
    for id in filter(None, (device.carrier, moved.carrier)) if device.compromised_by else ():
        update_compromised(context, id)


def _pick_up(context: Context, actor: Trooper, id: str, verb: str) -> None:
    # A reaction to the action may have taken the item away.
    if (found := _within_reach(context, actor).get(id)) is None:
        return
    if isinstance(found, Device):
        _receive(context, actor.id, None, [found])
    else:
        context.remove_object(id)
        parts = [each for each in context.state.devices.values() if each.lies_in == id]
        _receive(context, actor.id, found.content, parts)
    put_and_log(context, context.token(actor.id), f"{verb} the {found.name}")


def keep_devices_with_objects(context: Context) -> None:
    """Move each dropped item's devices to the item, which the GM may have moved or removed."""
    for device in (each for each in context.state.devices.values() if each.lies_in):
        map_object = context.state.map_objects.get(device.lies_in or "")
        moved = replace(device, cell=map_object.cell) if map_object else replace(device, lies_in=None)
        context.put_device(moved)


class ChronicleBelongings(Belongings):
    """A device that runs no item counts as an item. A vehicle's weapons and devices are mounted."""

    def of(self, situation: Situation, token: Trooper) -> list[Item]:
        items = super().of(situation, token)
        if token.sheet.vehicle:
            return [each for each in items if not each.is_weapon]
        loose = (each for each in devices_of(situation, token) if not item_run_by(token, each))
        return [*items, *(Item(each.name, each.icon, each) for each in loose)]

    def move(self, context: Context, giver: Trooper, taker: Trooper, item: Item, count: int) -> None:
        id = item.spec.id if isinstance(item.spec, Device) else item.name
        _receive(context, taker.id, *_give_up(context, giver, id))


class SwitchWeapon(inventory_actions.SwitchWeapon):
    id, label, slot = "switch-weapon", "Switch", "brief"

    def obstacle(self, situation: Situation, actor: Trooper) -> str | None:
        if actor.sheet.vehicle:
            return f"{actor.name}'s weapons are all mounted"
        return super().obstacle(situation, actor)


class Drop(inventory_actions.Drop):
    help = "Leave the weapon in hand, a device, or gear that is not stowed, on the ground."

    def needs(self, situation: Situation, actor: Trooper) -> tuple[Parameter, ...]:
        return (_held_parameter(situation, actor),)

    def do(self, context: Context, actor: Trooper, arguments: Arguments) -> None:
        put_and_log(context, actor, f"drops the {_name_of(context, actor, arguments['item'])}")
        item, devices = _give_up(context, actor, arguments["item"])
        map_object = item and lying(context.new_id("item"), item, actor.cell)
        if map_object:
            context.put_object(map_object)
        for device in devices:
            lies_in = map_object.id if map_object else None
            dropped = replace(device, carrier=None, cell=actor.cell, lies_in=lies_in)
            _move_device(context, device, replace(dropped, guest_of=(), plugged_into=None))


class PickUp(inventory_actions.PickUp):
    slot = "brief"

    def needs(self, situation: Situation, actor: Trooper) -> tuple[Parameter, ...]:
        options = tuple(map(_option, _within_reach(situation, actor).values()))
        return (Parameter("item", "option", "Item", optional=True, options=options),)

    def preview_rows(self, situation: Situation, actor: Trooper, arguments: Arguments) -> tuple[Row, ...]:
        return (("Item", _within_reach(situation, actor)[arguments["item"]].name),)

    def do(self, context: Context, actor: Trooper, arguments: Arguments) -> None:
        _pick_up(context, actor, arguments["item"], "picks up")


class HandOver(inventory_actions.ItemAction):
    id, label, icon, slot, intent = "hand-over", "Hand over", "hand-coin", "free", "interact"
    help = "Pass an item or a device that you carry to a neighbour, who takes it at no cost."

    def needs(self, situation: Situation, actor: Trooper) -> tuple[Parameter, ...]:
        return replace(TARGET, label="Who takes it"), _held_parameter(situation, actor, is_from_pack=True)

    def preview_rows(self, situation: Situation, actor: Trooper, arguments: Arguments) -> tuple[Row, ...]:
        taker = target_in_reach(situation, actor, arguments)
        check_valid_target(actor, taker)
        if situation.rules.is_down(taker) or taker.has("pinned"):
            raise Refusal(f"{taker.name} cannot take anything")
        return (("Item", _name_of(situation, actor, arguments["item"])),)

    def do(self, context: Context, actor: Trooper, arguments: Arguments) -> None:
        taker, id = context.token(arguments["targets"][0]), arguments["item"]
        put_and_log(context, actor, say("hands {} the {}", taker, _name_of(context, actor, id)), target=taker)
        _receive(context, taker.id, *_give_up(context, actor, id))


class Equip(inventory_actions.ItemAction):
    id, label, icon, slot, intent = "equip", "Equip", "bag-personal", "free", "interact"
    help = "Make ready something that is no weapon: from your pack, or from the ground within one space."
    no_item_reason = "{actor} has nothing to equip"

    def needs(self, situation: Situation, actor: Trooper) -> tuple[Parameter, ...]:
        items = actor.status.inventory.items
        stowed = item_parameter("item", "Item", (item for item in items if item.is_stowed))
        near = _within_reach(situation, actor).values()
        gear = (each for each in near if isinstance(each, Device) or not each.content.is_weapon)
        return (replace(stowed, options=(*stowed.options, *map(_option, gear))),)

    def do(self, context: Context, actor: Trooper, arguments: Arguments) -> None:
        inventory, id = actor.status.inventory, arguments["item"]
        if id in inventory.names and inventory[id].is_stowed:
            put_and_log(
                context, with_item(actor, replace(inventory[id], is_stowed=False)), f"equips the {id}"
            )
        else:
            _pick_up(context, actor, id, "equips")
