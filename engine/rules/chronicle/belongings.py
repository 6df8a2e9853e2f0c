"""Handing over, equipping, switching and picking up."""

from dataclasses import replace

from engine.fight.actions import Row
from engine.fight.arguments import Arguments
from engine.fight.commands import TARGET, Need
from engine.fight.context import Context
from engine.fight.questions import Refusal
from engine.fight.situation import Situation
from engine.rules.chronicle.sheet import Gear, Weapon
from engine.rules.chronicle.status import Trooper, item_of
from engine.rules.common import handling
from engine.rules.common.deeds import Deed, record
from engine.rules.common.kits import Item, item_need, thing_need, things_in_reach
from engine.rules.common.targets import check_other, within_touch


class SwitchWeapon(handling.SwitchWeapon):
    id, label, slot = "switch-weapon", "Switch", "brief"

    def obstacle(self, situation: Situation, actor: Trooper) -> str | None:
        return (
            f"{actor.name}'s weapons are all mounted"
            if actor.sheet.vehicle
            else super().obstacle(situation, actor)
        )


class PickUp(handling.PickUp):
    slot = "brief"


class HandOver(Deed):
    id, label, icon, slot, intent = "hand-over", "Hand over", "hand-coin", "free", "interact"
    help = "Pass something that you hold to a neighbour, who takes it at no cost."

    def needs(self, situation: Situation, actor: Trooper) -> tuple[Need, ...]:
        return replace(TARGET, label="Who takes it"), item_need("item", "Item", actor.status.kit.held)

    def obstacle(self, situation: Situation, actor: Trooper) -> str | None:
        return None if actor.status.kit.held else f"{actor.name} holds nothing"

    def foresee(self, situation: Situation, actor: Trooper, arguments: Arguments) -> tuple[Row, ...]:
        taker = within_touch(situation, actor, arguments)
        check_other(actor, taker)
        if situation.rules.is_down(taker) or taker.has("pinned"):
            raise Refusal(f"{taker.name} cannot take anything")
        return (("Item", arguments["item"]),)

    def do(self, context: Context, actor: Trooper, arguments: Arguments) -> None:
        taker, kit = context.token(arguments["targets"][0]), actor.status.kit
        context.put(taker.with_status(kit=taker.status.kit.taking(kit[arguments["item"]])))
        record(
            context,
            actor.with_status(kit=kit.without(arguments["item"])),
            f"hands {taker.name} the {arguments['item']}",
        )


class Equip(Deed):
    id, label, icon, slot, intent = "equip", "Equip", "bag-personal", "free", "interact"
    help = "Make ready something that is no weapon: from your pack, or from the ground within one space."

    def needs(self, situation: Situation, actor: Trooper) -> tuple[Need, ...]:
        stowed = item_need("item", "Item", (item for item in actor.status.kit.items if item.is_stowed))
        lying = (thing for thing in things_in_reach(situation, actor, Item) if not thing.content.is_weapon)
        return (replace(stowed, options=stowed.options + thing_need("item", "Item", lying).options),)

    def obstacle(self, situation: Situation, actor: Trooper) -> str | None:
        return None if self.needs(situation, actor)[0].options else f"{actor.name} has nothing to equip"

    def do(self, context: Context, actor: Trooper, arguments: Arguments) -> None:
        kit, id = actor.status.kit, arguments["item"]
        if id in kit.names and kit[id].is_stowed:
            item, kit = kit[id], kit.without(id)
        else:
            item = context.state.things[id].content
            context.remove_thing(id)
        record(context, actor.with_status(kit=kit.taking(item)), f"equips the {item.name}")


class ItemPlacement(handling.ItemPlacement):
    weapon: Weapon | None = None
    gear: Gear | None = None

    def item(self) -> Item:
        return item_of(self.weapon or self.gear or Gear())
