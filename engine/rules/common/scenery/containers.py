"""Containers: opening one, or breaking it, leaves what it holds on the ground."""

from dataclasses import dataclass, replace

from engine.fight.actions.context import Context
from engine.fight.state.commands import Arguments, Parameter
from engine.fight.state.events import Event
from engine.fight.state.situation import Situation
from engine.fight.state.state import MapObject
from engine.fight.state.summary import Row
from engine.fight.state.token import Token
from engine.fight.state.words import say
from engine.rules.common.inventory import Item, lying, object_parameter, objects_in_reach
from engine.rules.common.simple_actions import SimpleAction, put_and_log
from engine.saved import saved
from engine.scenario.wording import listed


@saved("container")
@dataclass(frozen=True)
class Container:
    contents: tuple[Item, ...]


@dataclass(frozen=True)
class ContainerOpened(Event):
    token: str
    container: str


def containers(situation: Situation) -> list[MapObject]:
    return [each for each in situation.state.map_objects.values() if isinstance(each.content, Container)]


def spill(context: Context, box: MapObject, opener: str | None) -> None:
    if not isinstance(box.content, Container):
        return
    context.remove_object(box.id)
    for item in box.content.contents:
        context.put_object(lying(context.new_id("item"), item, box.cell))
    if opener:
        context.announce(ContainerOpened(opener, box.id))


class OpenContainer(SimpleAction):
    id, label, icon, intent = "open-container", "Open box", "treasure-chest", "interact"
    help = "Open a container within one cell, as you would a door. What it holds can then be picked up."

    def __init__(self, slot: str, once_a_turn: bool = True) -> None:
        self.slot = slot
        self._once_a_turn = once_a_turn

    def needs(self, situation: Situation, actor: Token) -> tuple[Parameter, ...]:
        return (object_parameter("item", "Container", objects_in_reach(situation, actor, Container)),)

    def obstacle(self, situation: Situation, actor: Token) -> str | None:
        if (actor.seat and actor.seat.is_inside) or not objects_in_reach(situation, actor, Container):
            return f"No container is within {actor.name}'s reach"
        is_spent = self._once_a_turn and actor.has_used_door
        return f"{actor.name} has already opened something this turn" if is_spent else None

    def preview_rows(self, situation: Situation, actor: Token, arguments: Arguments) -> tuple[Row, ...]:
        return (("Container", situation.state.map_objects[arguments["item"]].name),)

    def do(self, context: Context, actor: Token, arguments: Arguments) -> None:
        # A reaction to the action may have broken it.
        if box := context.state.map_objects.get(arguments["item"]):
            found = listed([item.name for item in box.content.contents]) or "nothing"
            put_and_log(
                context, replace(actor, has_used_door=True), say("opens {}", box), f"it holds {found}"
            )
            spill(context, box, actor.id)
