"""Dropping, picking up and drawing what a kit holds. A game subclasses these to set the slot and cost."""

from abc import abstractmethod
from dataclasses import replace
from typing import ClassVar, Self

from pydantic import model_validator

from engine.fight.actions import Row
from engine.fight.arguments import Arguments
from engine.fight.commands import Need
from engine.fight.context import Context
from engine.fight.ruleset import Placement
from engine.fight.situation import Situation
from engine.fight.state import Thing, Token
from engine.rules.common.deeds import Deed, record
from engine.rules.common.kits import (
    UNARMED,
    Item,
    item_need,
    kit_of,
    let_fall,
    lying,
    thing_need,
    things_in_reach,
)


class Drop(Deed):
    id, label, icon, slot, intent = "drop", "Drop", "hand-back-right-off", "free", "interact"
    help = "Leave the weapon in hand, or gear that is not stowed, on the ground."
    verb: ClassVar[str] = "drops"

    def needs(self, situation: Situation, actor: Token) -> tuple[Need, ...]:
        return (item_need("item", "Item", kit_of(actor).held),)

    def obstacle(self, situation: Situation, actor: Token) -> str | None:
        return None if kit_of(actor).held else f"{actor.name} holds nothing"

    def do(self, context: Context, actor: Token, arguments: Arguments) -> None:
        record(context, actor, f"{self.verb} the {arguments['item']}")
        let_fall(context, actor, arguments["item"])


class PickUp(Deed):
    id, label, icon, intent = "pick-up", "Pick up", "hand-extended", "interact"
    help = "Pick up something within one cell. A weapon goes to an empty hand."
    kinds: ClassVar[tuple[type, ...]] = (Item,)

    def taking(self, actor: Token, thing: Thing) -> Token:
        return actor.with_status(kit=kit_of(actor).taking(thing.content))

    def needs(self, situation: Situation, actor: Token) -> tuple[Need, ...]:
        return (thing_need("item", "Item", things_in_reach(situation, actor, *self.kinds)),)

    def obstacle(self, situation: Situation, actor: Token) -> str | None:
        is_any = things_in_reach(situation, actor, *self.kinds)
        return None if is_any else f"Nothing lies within {actor.name}'s reach"

    def foresee(self, situation: Situation, actor: Token, arguments: Arguments) -> tuple[Row, ...]:
        return (("Item", situation.state.things[arguments["item"]].name),)

    def do(self, context: Context, actor: Token, arguments: Arguments) -> None:
        # A reaction to the action may have taken it away.
        if thing := context.state.things.get(arguments["item"]):
            context.remove_thing(thing.id)
            record(context, self.taking(actor, thing), f"picks up the {thing.name}")


class SwitchWeapon(Deed):
    icon, intent = "swap-horizontal", "prepare"
    help = "Take a weapon in hand, and put away the one that was there."

    def needs(self, situation: Situation, actor: Token) -> tuple[Need, ...]:
        others = sorted(kit_of(actor).weapons[1:], key=lambda item: item.name == UNARMED)
        return (item_need("weapon", "Weapon", others),)

    def obstacle(self, situation: Situation, actor: Token) -> str | None:
        return None if kit_of(actor).weapons[1:] else f"{actor.name} has no weapon"

    def do(self, context: Context, actor: Token, arguments: Arguments) -> None:
        kit, name = kit_of(actor), arguments["weapon"]
        deed = f"puts away the {kit.in_hand}" if name == UNARMED else f"readies the {name}"
        record(context, actor.with_status(kit=replace(kit, in_hand=name)), deed)


class ItemPlacement(Placement):
    """A game adds the fields `weapon` and `gear`, of its own models."""

    @abstractmethod
    def item(self) -> Item: ...

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if sum(getattr(self, key, None) is not None for key in ("weapon", "gear")) != 1:
            raise ValueError('needs exactly one of "weapon" and "gear"')
        return self

    def thing(self, id: str, situation: Situation) -> Thing:
        return lying(id, self.item(), self.cell)
