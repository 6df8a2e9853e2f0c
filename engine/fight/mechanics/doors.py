"""Opening and closing doors."""

from dataclasses import dataclass, replace
from typing import ClassVar

from engine.fight.actions.action import Action, Plan
from engine.fight.actions.context import Context
from engine.fight.state.commands import Arguments, Parameter
from engine.fight.state.events import DoorOpened, DoorTried
from engine.fight.state.log import Callout, Entry
from engine.fight.state.questions import Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.state import Door, Token
from engine.fight.state.words import say
from engine.scenario.model import PLAYERS

_DOOR_REACH = 1.0


@dataclass(frozen=True, kw_only=True)
class DoorPlan(Plan):
    door: str
    is_locked: bool = False


def check_doorway_is_clear(situation: Situation, door: str) -> None:
    for token in situation.tokens:
        in_doorway = door in situation.space.doors_across(token.cell, token.size)
        if in_doorway and not situation.rules.is_gone(token):
            raise Refusal(say("{} is in the doorway", token))


def find_secret_door(context: Context, finder: Token, id: str) -> None:
    """A door that the players' enemies find stays a secret from the players."""
    is_revealed = _players_know(context, finder, id)
    context.change(
        doors={**context.state.doors, id: replace(context.state.doors[id], secret=not is_revealed)}
    )
    context.log(Entry(say("{} finds a secret door", finder), about=(finder.id,)), is_secret=not is_revealed)


def _players_know(situation: Situation, user: Token, id: str) -> bool:
    """Whether the players know of a door that this token uses: it is on their side, or they saw it open."""
    knowledge = situation.state.knowledge.get(PLAYERS)
    was_seen_open = knowledge is not None and knowledge.doors.get(id) == Door("open")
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
        near = situation.space.doors_within(situation.cells(actor), _DOOR_REACH)
        if not any((situation.state.doors[door].state == "open") != self.opens for door in near):
            return f"No {'closed' if self.opens else 'open'} door is within reach of {actor.name}"
        return None

    def plan(self, situation: Situation, actor: Token, arguments: Arguments) -> DoorPlan:
        id = arguments["door"]
        state = situation.state.doors[id].state
        if id not in situation.space.doors_within(situation.cells(actor), _DOOR_REACH):
            actor.ruling.refuse_unless_waived(f"That door is out of {actor.name}'s reach")
        if (state == "open") == self.opens:
            raise Refusal(f"That door is already {'open' if self.opens else 'shut'}")
        if state == "locked" and not actor.ruling.waives:
            note = "when it was last tried" if situation.viewer else "trying costs what opening does"
            return DoorPlan(title="Try the door", rows=(("Locked", note),), door=id, is_locked=True)
        if not self.opens:
            check_doorway_is_clear(situation, id)
        return DoorPlan(title=self.label, door=id)

    def perform(self, context: Context, actor: Token, plan: DoorPlan) -> None:
        context.put(replace(actor, has_used_door=True))
        context.note(DoorTried(actor.side, plan.door, plan.is_locked))
        if plan.is_locked:
            context.note_discovery(actor.side)
            cue = Callout(actor.id, "Locked")
            context.log(
                Entry(say("{} tries a door, and finds it locked", actor), about=(actor.id,), cues=(cue,))
            )
            return
        stays_secret = context.state.doors[plan.door].secret and not _players_know(context, actor, plan.door)
        door = Door("open" if self.opens else "closed", stays_secret)
        context.change(doors={**context.state.doors, plan.door: door})
        context.log(Entry(say("{} {} a door", actor, "opens" if self.opens else "closes"), about=(actor.id,)))
        if self.opens:
            context.announce(DoorOpened(actor.id, plan.door))


class OpenDoor(_UseDoor):
    id, label, icon, opens = "open-door", "Open door", "door-open", True
    help = "Open a door within one cell. Trying a locked one costs the same."


class CloseDoor(_UseDoor):
    id, label, icon, opens = "close-door", "Close door", "door-closed", False
    help = "Close a door within one cell."
