"""Dropping, picking up and drawing items. A game subclasses these actions to set the slot and cost."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, ClassVar, Self

from pydantic import Field, model_validator

from engine.fight.actions.context import Context
from engine.fight.actions.ruleset import Placement
from engine.fight.state.commands import Arguments, Parameter
from engine.fight.state.situation import Situation
from engine.fight.state.state import MapObject
from engine.fight.state.summary import Row
from engine.fight.state.token import Token
from engine.fight.state.toughness import Toughness
from engine.rules.common.inventory import (
    UNARMED,
    Item,
    inventory_of,
    item_parameter,
    let_fall,
    lying,
    object_parameter,
    objects_in_reach,
    with_in_hand,
)
from engine.rules.common.scenery.containers import Container
from engine.rules.common.simple_actions import SimpleAction, put_and_log
from engine.scenario.fields import Count, Keyword, Model, Name
from engine.scenario.model import HitPoints


class ItemAction(SimpleAction):
    """An action on an `item` argument. It is unavailable while there is no item to choose."""

    no_item_reason: ClassVar[str] = "{actor} holds nothing"

    def obstacle(self, situation: Situation, actor: Token) -> str | None:
        has_item = any(each.options for each in self.needs(situation, actor) if each.key == "item")
        return None if has_item else self.no_item_reason.format(actor=actor.name)


class Drop(ItemAction):
    id, label, icon, slot, intent = "drop", "Drop", "hand-back-right-off", "free", "interact"
    help = "Leave the weapon in hand, or gear that is not stowed, on the ground."
    verb: ClassVar[str] = "drops"

    def needs(self, situation: Situation, actor: Token) -> tuple[Parameter, ...]:
        return (item_parameter("item", "Item", inventory_of(actor).held),)

    def do(self, context: Context, actor: Token, arguments: Arguments) -> None:
        put_and_log(context, actor, f"{self.verb} the {arguments['item']}")
        let_fall(context, actor, arguments["item"])


class PickUp(ItemAction):
    id, label, icon, intent = "pick-up", "Pick up", "hand-extended", "interact"
    help = "Pick up something within one cell. A weapon goes to an empty hand."
    no_item_reason = "Nothing lies within {actor}'s reach"

    def taking(self, actor: Token, map_object: MapObject) -> Token:
        return actor.with_status(inventory=inventory_of(actor).taking(map_object.content))

    def needs(self, situation: Situation, actor: Token) -> tuple[Parameter, ...]:
        return (object_parameter("item", "Item", objects_in_reach(situation, actor, Item)),)

    def preview_rows(self, situation: Situation, actor: Token, arguments: Arguments) -> tuple[Row, ...]:
        return (("Item", situation.state.map_objects[arguments["item"]].name),)

    def do(self, context: Context, actor: Token, arguments: Arguments) -> None:
        # A reaction to the action may have taken the item away.
        if map_object := context.state.map_objects.get(arguments["item"]):
            context.remove_object(map_object.id)
            put_and_log(context, self.taking(actor, map_object), f"picks up the {map_object.name}")


class SwitchWeapon(SimpleAction):
    icon, intent = "swap-horizontal", "prepare"
    help = "Take a weapon in hand, and put away the one that was there."

    def needs(self, situation: Situation, actor: Token) -> tuple[Parameter, ...]:
        others = sorted(inventory_of(actor).weapons[1:], key=lambda item: item.name == UNARMED)
        return (item_parameter("weapon", "Weapon", others),)

    def obstacle(self, situation: Situation, actor: Token) -> str | None:
        return None if inventory_of(actor).weapons[1:] else f"{actor.name} has no weapon"

    def do(self, context: Context, actor: Token, arguments: Arguments) -> None:
        inventory, name = inventory_of(actor), arguments["weapon"]
        phrase = f"puts away the {inventory.in_hand}" if name == UNARMED else f"readies the {name}"
        put_and_log(context, with_in_hand(actor, name), phrase)


class ObjectPlacement(Placement):
    """An entry in a scenario's `items`, with the keys that every game has for one."""

    name: Name | None = None
    icon: Keyword[Name] | None = None
    hp: HitPoints = None
    armour: Count | None = None

    def dressed(self, plain: MapObject) -> MapObject:
        name, icon = self.name or plain.name, self.icon or plain.icon
        return replace(plain, name=name, icon=icon, toughness=Toughness(self.hp, self.armour))


def item_placement(weapon_model: type, gear_model: type, item_of: Callable[[Any], Item]) -> type[Placement]:
    """Return the model of an entry in a scenario's `items`, given a game's models of weapons and gear."""

    class Contents(Model):
        weapons: tuple[weapon_model, ...] = ()  # type: ignore[valid-type]
        gear: tuple[gear_model, ...] = ()  # type: ignore[valid-type]

    class ItemPlacement(ObjectPlacement):
        weapon: weapon_model | None = None  # type: ignore[valid-type]
        gear: gear_model | None = None  # type: ignore[valid-type]
        holds: Contents | None = None
        blocks: bool = Field(False, description="It fills its cell and gives cover, as a crate does.")

        @model_validator(mode="after")
        def _has_one_kind(self) -> Self:
            if (self.weapon is not None) + (self.gear is not None) + bool(self.holds or self.blocks) != 1:
                raise ValueError('needs exactly one of "weapon" and "gear", or else "holds" or "blocks"')
            return self

        def map_object(self, id: str, situation: Situation) -> MapObject:
            if spec := self.weapon or self.gear:
                return self.dressed(lying(id, item_of(spec), self.cell))
            specs = self.holds and (*self.holds.weapons, *self.holds.gear)
            content = None if specs is None else Container(tuple(map(item_of, specs)))
            name, icon = ("crate", "package-variant-closed") if self.blocks else ("chest", "treasure-chest")
            return self.dressed(MapObject(id, name, icon, self.cell, content, blocks=self.blocks))

    return ItemPlacement
