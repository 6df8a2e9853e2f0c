"""Looting the fallen, and handing things over."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from engine.fight.actions.context import Context
from engine.fight.state.commands import TARGET, Arguments, Parameter
from engine.fight.state.questions import Option, Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.summary import Row
from engine.fight.state.token import Token
from engine.fight.state.words import if_own, say
from engine.rules.common.inventory import UNARMED, Item, inventory_of, item_parameter
from engine.rules.common.simple_actions import SimpleAction, put_and_log
from engine.rules.common.targets import check_valid_target
from engine.scenario.wording import listed, unused_name

_EVERYTHING = Option("", "Everything")


class Belongings:
    """How a game's items pass from one token to another."""

    def of(self, situation: Situation, token: Token) -> list[Item]:
        """All that a token carries, and could part with."""
        items = inventory_of(token).items
        return [each for each in items if each.name != UNARMED and not getattr(each.spec, "natural", False)]

    def count(self, item: Item) -> int:
        """How many the item stands for, if it can be shared out."""
        return 1

    def taking(self, token: Token, item: Item) -> Token:
        return token.with_status(inventory=inventory_of(token).taking(item))

    def without(self, token: Token, item: Item) -> Token:
        return token.with_status(inventory=inventory_of(token).without(item.name, item.is_weapon))

    def move(self, context: Context, giver: Token, taker: Token, item: Item, count: int) -> None:
        context.put(self.without(giver, item))
        context.put(self.taking(taker, item))


class SheetBelongings(Belongings):
    """For a game with no inventories: a token carries the `weapons` and `gear` on its sheet."""

    def __init__(self, item_of: Callable[[Any], Item]) -> None:
        self._item_of = item_of

    def of(self, situation: Situation, token: Token) -> list[Item]:
        weapons = (each for each in token.sheet.weapons if not each.natural)
        return [*map(self._item_of, (*weapons, *token.sheet.gear))]

    def taking(self, token: Token, item: Item) -> Token:
        own = getattr(token.sheet, _field_of(item))
        spec = item.spec.model_copy(update={"name": unused_name(item.name, {each.name for each in own})})
        return replace(token, sheet=token.sheet.model_copy(update={_field_of(item): (*own, spec)}))

    def without(self, token: Token, item: Item) -> Token:
        kept = tuple(each for each in getattr(token.sheet, _field_of(item)) if each.name != item.name)
        return replace(token, sheet=token.sheet.model_copy(update={_field_of(item): kept}))


def _field_of(item: Item) -> str:
    return "weapons" if item.is_weapon else "gear"


def _in_words(item: Item, count: int) -> str:
    return f"{item.name} × {count}" if count > 1 else item.name


def _neighbours(situation: Situation, actor: Token) -> list[Token]:
    """Those whom the actor knows of and can touch. Nobody reaches into or out of a closed vehicle."""

    def vehicle(token: Token) -> str | None:
        return token.seat.carrier if token.seat and token.seat.is_inside else None

    return [
        each
        for each in situation.tokens
        if each.id != actor.id
        and vehicle(each) == vehicle(actor)
        and situation.knows_of(actor, each)
        and (vehicle(actor) or situation.reaches(actor, situation.cells(each), 1))
    ]


class _OnBelongings(SimpleAction):
    intent = "interact"

    def __init__(self, slot: str, belongings: Belongings) -> None:
        self.slot = slot
        self._belongings = belongings


class Loot(_OnBelongings):
    id, label, icon = "loot", "Loot", "sack"
    help = "Search someone who is down within one cell, and take what they carry."

    def needs(self, situation: Situation, actor: Token) -> tuple[Parameter, ...]:
        fallen = self._fallen(situation, actor)
        bodies = tuple(Option(each.id, each.name, icon=each.icon) for each in fallen)
        needs = [Parameter("from", "option", "From", optional=True, options=bodies)]
        for body in fallen:
            items = item_parameter("item", "Take", self._known_items(situation, body) or ())
            needs.append(replace(items, options=(_EVERYTHING, *items.options), when=(("from", body.id),)))
        return tuple(needs)

    def obstacle(self, situation: Situation, actor: Token) -> str | None:
        return None if self._fallen(situation, actor) else f"Nobody within {actor.name}'s reach can be looted"

    def preview_rows(self, situation: Situation, actor: Token, arguments: Arguments) -> tuple[Row, ...]:
        body = situation.token(arguments["from"])
        if self._known_items(situation, body) is None:
            return ("From", body.name), ("Takes", "whatever is found")
        return ("From", body.name), ("Takes", self._list(self._chosen(situation, body, arguments)))

    def do(self, context: Context, actor: Token, arguments: Arguments) -> None:
        body = context.token(arguments["from"])
        items = self._chosen(context, body, arguments)
        put_and_log(
            context, actor, say("loots {}", body), if_own(actor, f"takes {self._list(items)}"), target=body
        )
        for item in items:
            pair = context.token(body.id), context.token(actor.id)
            self._belongings.move(context, *pair, item, self._belongings.count(item))
        context.note_discovery(actor.side)

    def _fallen(self, situation: Situation, actor: Token) -> list[Token]:
        if not any(map(situation.rules.is_down, situation.tokens)):
            return []
        return [each for each in _neighbours(situation, actor) if situation.rules.is_down(each)]

    def _known_items(self, situation: Situation, body: Token) -> list[Item] | None:
        """None where the viewer cannot know them."""
        return self._belongings.of(situation, body) if situation.viewer in (None, body.side) else None

    def _chosen(self, situation: Situation, body: Token, arguments: Arguments) -> list[Item]:
        return [each for each in self._belongings.of(situation, body) if arguments["item"] in ("", each.name)]

    def _list(self, items: list[Item]) -> str:
        return listed([_in_words(each, self._belongings.count(each)) for each in items]) or "nothing"


class HandOver(_OnBelongings):
    id, label, icon = "hand-over", "Hand over", "hand-coin"
    help = "Give anything that you carry to a neighbour, who takes it at no cost."

    def needs(self, situation: Situation, actor: Token) -> tuple[Parameter, ...]:
        items = self._items(situation, actor)
        counts = (
            Parameter(
                "count", "whole", "How many", True, bounds=(1, most), if_absent="1", when=(("item", id),)
            )
            for id, item in items.items()
            if (most := self._belongings.count(item)) > 1
        )
        named = (replace(item, name=id) for id, item in items.items())
        return replace(TARGET, label="Who takes it"), item_parameter("item", "Item", named), *counts

    def obstacle(self, situation: Situation, actor: Token) -> str | None:
        if not self._items(situation, actor):
            return f"{actor.name} has nothing to give"
        is_alone = all(map(situation.rules.is_down, _neighbours(situation, actor)))
        return f"Nobody within {actor.name}'s reach can take anything" if is_alone else None

    def preview_rows(self, situation: Situation, actor: Token, arguments: Arguments) -> tuple[Row, ...]:
        taker = situation.token(arguments["targets"][0])
        check_valid_target(actor, taker)
        if taker.id not in (each.id for each in _neighbours(situation, actor)):
            actor.ruling.refuse_unless_waived(f"{taker.name} is out of {actor.name}'s reach")
        if situation.rules.is_down(taker) or taker.asleep:
            raise Refusal(f"{taker.name} cannot take anything")
        item = self._items(situation, actor)[arguments["item"]]
        return (("Item", _in_words(item, arguments.get("count", 1))),)

    def do(self, context: Context, actor: Token, arguments: Arguments) -> None:
        taker, count = context.token(arguments["targets"][0]), arguments.get("count", 1)
        # A reaction to the action may have taken the item away.
        if item := self._items(context, actor).get(arguments["item"]):
            name = f"the {_in_words(item, count)}"
            what = if_own(actor, name, if_own(taker, name, "something"))
            put_and_log(context, actor, say("hands {} {}", taker, what), target=taker)
            self._belongings.move(context, actor, taker, item, count)

    def _items(self, situation: Situation, actor: Token) -> dict[str, Item]:
        """By a name of its own, since a weapon and a piece of gear may share one."""
        items: dict[str, Item] = {}
        for item in self._belongings.of(situation, actor):
            items[unused_name(item.name, items)] = item
        return items
