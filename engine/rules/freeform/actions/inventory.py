"""Picking things up. A token's weapons and gear are those on its sheet."""

from engine.rules import api
from engine.rules.common.actions import inventory_actions
from engine.rules.common.inventory import Item
from engine.rules.common.scenery.belongings import SheetBelongings
from engine.rules.freeform.sheet import Gear, Weapon
from engine.rules.freeform.status import Figure


def item_of(spec: Weapon | Gear) -> Item:
    is_weapon = isinstance(spec, Weapon)
    return Item(spec.name, "sword" if is_weapon else "sack", spec, is_weapon)


BELONGINGS = SheetBelongings(item_of)


class PickUp(inventory_actions.PickUp):
    slot = "free"
    help = "Pick up something within one cell. It goes on the sheet."

    def taking(self, actor: Figure, map_object: api.MapObject) -> Figure:
        return BELONGINGS.taking(actor, map_object.content)
