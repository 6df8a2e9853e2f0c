"""Opening and closing doors, with their keys and bars."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

from engine.fight.actions.action import Action, Plan
from engine.fight.actions.context import Context
from engine.fight.actions.ruleset import rule_set_of
from engine.fight.state.commands import Arguments, Parameter
from engine.fight.state.events import BarTried, DoorOpened, DoorTried
from engine.fight.state.log import Callout, Entry, Flash
from engine.fight.state.questions import Refusal
from engine.fight.state.scenery import doors_at_hand, is_on_side, piece_cells, piece_key, pieces_of
from engine.fight.state.situation import Situation
from engine.fight.state.state import Device, Door
from engine.fight.state.token import Token
from engine.fight.state.words import if_found, if_own, say
from engine.scenario.model import PLAYERS


@dataclass(frozen=True, kw_only=True)
class DoorPlan(Plan):
    door: str


def change_door(context: Context, id: str, **changes: Any) -> None:
    context.change(doors={**context.state.doors, id: replace(context.state.doors[id], **changes)})


def check_door_is_at_hand(situation: Situation, actor: Token, door: str) -> None:
    if door not in doors_at_hand(situation, actor):
        actor.ruling.refuse_unless_waived(f"That door is out of {actor.name}'s reach")


def release_lock(context: Context, device: Device, cause: str | None) -> None:
    """Open the door that a device locked, now that the device is dead. A bar still holds it shut."""
    if device.door is None or (door := context.state.doors[device.door]).state == "open":
        return
    change_door(context, device.door, state="closed" if door.barred else "open")
    if door.barred:
        return
    cues = (Flash(piece_cells(context, pieces_of(context)[piece_key("door", device.door)])),)
    about = (cause,) if cause else ()
    context.log(Entry(if_found(device.id, "Its door slides open"), about=about, cues=() if about else cues))
    if cause:
        context.announce(DoorOpened(cause, device.door))


def check_doorway_is_clear(situation: Situation, door: str) -> None:
    for token in situation.tokens:
        in_doorway = door in situation.space.doors_across(token.cell, token.size)
        if in_doorway and not situation.rules.is_gone(token):
            raise Refusal(say("{} is in the doorway", token))


def find_secret_door(context: Context, finder: Token, id: str) -> None:
    """A door that the players' enemies find stays a secret from the players."""
    is_revealed = _players_know(context, finder, id)
    change_door(context, id, secret=not is_revealed)
    context.log(Entry(say("{} finds a secret door", finder), about=(finder.id,)), is_secret=not is_revealed)


def _players_know(situation: Situation, user: Token, id: str) -> bool:
    """Whether the players know of a door that this token uses: it is on their side, or they saw it open."""
    knowledge = situation.state.knowledge.get(PLAYERS)
    was_seen_open = knowledge is not None and knowledge.doors.get(id, Door("closed")).state == "open"
    return was_seen_open or situation.scenario.are_allied(user.side, PLAYERS)


class _UseDoor(Action[DoorPlan]):
    intent = "interact"
    can_be_waived = True
    opens: ClassVar[bool]
    parameters = (Parameter("door", "door", "The door"),)

    def __init__(self, slot: str, once_a_turn: bool = True) -> None:
        self.slot = slot
        self._once_a_turn = once_a_turn

    def obstacle(self, situation: Situation, actor: Token) -> str | None:
        if self._once_a_turn and actor.has_used_door:
            return f"{actor.name} has already used a door this turn"
        near = (situation.state.doors[id] for id in doors_at_hand(situation, actor))
        if not any((door.state == "open") != self.opens and not door.is_broken for door in near):
            return f"No {'closed' if self.opens else 'open'} door is within reach of {actor.name}"
        return None

    def plan(self, situation: Situation, actor: Token, arguments: Arguments) -> DoorPlan:
        id = arguments["door"]
        door = situation.state.doors[id]
        check_door_is_at_hand(situation, actor, id)
        if door.is_broken:
            raise Refusal("That door is broken")
        if (door.state == "open") == self.opens:
            raise Refusal(f"That door is already {'open' if self.opens else 'shut'}")
        if hindrance := _hindrance(situation, actor, id):
            note = "when it was last tried" if situation.viewer else "trying costs what opening does"
            return DoorPlan(title="Try the door", rows=((hindrance.capitalize(), note),), door=id)
        if not self.opens:
            check_doorway_is_clear(situation, id)
        rows = [("Unlocks it", f"with the {door.key}")] * _has_key(situation, actor, door)
        return DoorPlan(title=self.label, rows=(*rows, *[("Lifts", "its bar")] * bool(door.barred)), door=id)

    def perform(self, context: Context, actor: Token, plan: DoorPlan) -> None:
        id, door = plan.door, context.state.doors[plan.door]
        context.put(replace(actor, has_used_door=True))
        # A reaction to the action may have broken it.
        if door.is_broken:
            return
        if _has_key(context, actor, door):
            change_door(context, id, state="closed")
            means = if_own(actor, f" with the {door.key}", "")
            context.log(Entry(say("{} unlocks a door{}", actor, means), about=(actor.id,)))
        hindrance = _hindrance(context, actor, id)
        context.note(DoorTried(actor.side, id, hindrance == "locked"))
        if hindrance != "locked":
            context.note(BarTried(actor.side, id, door.barred if hindrance else None))
        if hindrance:
            context.note_discovery(actor.side)
            text = say("{} tries a door, and finds it {}", actor, hindrance)
            context.log(Entry(text, about=(actor.id,), cues=(Callout(actor.id, hindrance.capitalize()),)))
            return
        stays_secret = door.secret and not _players_know(context, actor, id)
        change_door(context, id, state="open" if self.opens else "closed", secret=stays_secret, barred=None)
        verb = "closes" if not self.opens else "unbars and opens" if door.barred else "opens"
        context.log(Entry(say("{} {} a door", actor, verb), about=(actor.id,)))
        if self.opens:
            context.announce(DoorOpened(actor.id, id))


def _has_key(situation: Situation, token: Token, door: Door) -> bool:
    """Whether the door is locked, and the token carries its key."""
    return door.state == "locked" and bool(door.key and rule_set_of(situation).carries(token, door.key))


def _hindrance(situation: Situation, actor: Token, id: str) -> str | None:
    """What keeps a door from opening for this token."""
    door = situation.state.doors[id]
    if actor.ruling.waives:
        return None
    if door.state == "locked" and not _has_key(situation, actor, door):
        return "locked"
    return "barred" if door.barred and not is_on_side(situation, actor, id, door.barred) else None


class OpenDoor(_UseDoor):
    id, label, icon, opens = "open-door", "Open door", "door-open", True
    help = "Open a door within one cell, with its key if you carry it. Trying one in vain costs the same."


class CloseDoor(_UseDoor):
    id, label, icon, opens = "close-door", "Close door", "door-closed", False
    help = "Close a door within one cell."
