"""Forcing a door, picking its lock, and barring it."""

from dataclasses import dataclass
from typing import ClassVar

from engine.fight.actions.action import Action, Plan
from engine.fight.actions.context import Context
from engine.fight.mechanics.breakage import break_piece
from engine.fight.mechanics.doors import DoorPlan, change_door, check_door_is_at_hand
from engine.fight.state.commands import Arguments, Parameter
from engine.fight.state.events import DoorTried, LockTested
from engine.fight.state.questions import Refusal
from engine.fight.state.scenery import (
    doors_at_hand,
    is_exact,
    is_on_side,
    piece_key,
    pieces_of,
    side_of_door,
)
from engine.fight.state.situation import Situation
from engine.fight.state.state import Door
from engine.fight.state.token import Token
from engine.fight.state.words import NOBODY
from engine.rules.common.scenery.rules import Attempt, CommonScenery, Task
from engine.rules.common.simple_actions import put_and_log
from engine.scenario.model import PLAYERS
from engine.scenario.wording import percent, signed

_DOOR = Parameter("door", "door", "The door")


@dataclass(frozen=True, kw_only=True)
class _LockPlan(Plan):
    door: str
    dc: int
    attempt: Attempt


class _OnLock(Action[_LockPlan]):
    """A test against a door's DC. The side that tries learns the DC."""

    intent, parameters = "tamper", (_DOOR,)
    task: ClassVar[Task]
    fastened: ClassVar[str]

    def __init__(self, rules: CommonScenery) -> None:
        self.slot = rules.main_slot
        self._rules = rules

    def fits(self, door: Door) -> bool:
        return door.state == "locked"

    def succeed(self, context: Context, actor: Token, door: str) -> None:
        raise NotImplementedError

    def obstacle(self, situation: Situation, actor: Token) -> str | None:
        if any(self.fits(situation.state.doors[id]) for id in doors_at_hand(situation, actor)):
            return None
        return (
            f"No door within {actor.name}'s reach is {'known to be ' * bool(situation.viewer)}{self.fastened}"
        )

    def plan(self, situation: Situation, actor: Token, arguments: Arguments) -> _LockPlan:
        id, door, rules = arguments["door"], situation.state.doors[arguments["door"]], self._rules
        check_door_is_at_hand(situation, actor, id)
        if not self.fits(door):
            raise Refusal("Try that door first" if situation.viewer else f"That door is not {self.fastened}")
        dc = rules.usual_dc(situation) if door.dc is None else door.dc
        is_barred = door.barred is not None and not is_on_side(situation, actor, id, door.barred)
        bar = rules.bar_dc * (is_barred and self.task == "force")
        is_told = actor.side == PLAYERS and situation.state.table_settings.odds != "none"
        attempt = rules.attempt(situation, actor, self.task, dc + bar, None if is_told else NOBODY)
        is_known, label = is_exact(situation, door.dc), situation.rules.difficulty.label
        rows = [*attempt.rows, (label, str(dc) if is_known else "unknown until you try")]
        rows += [("Barred", f"{signed(bar)} to the {label}")] * bool(bar)
        if not is_known and attempt.chance is not None:
            rows.append(("If it is a usual door", percent(attempt.chance)))
        chance = attempt.chance if is_known else None
        return _LockPlan(title=self.label, rows=tuple(rows), chance=chance, door=id, dc=dc, attempt=attempt)

    def perform(self, context: Context, actor: Token, plan: _LockPlan) -> None:
        context.note(LockTested(actor.side, plan.door, plan.dc))
        # A reaction to the action may have opened it.
        if plan.attempt.succeeds(context) and self.fits(context.state.doors[plan.door]):
            self.succeed(context, context.token(actor.id), plan.door)


class ForceDoor(_OnLock):
    id, label, icon, task, fastened = "force-door", "Force door", "karate", "force", "locked or barred"
    help = "Break open a locked or barred door within one cell, by strength. A bar makes it harder."

    def fits(self, door: Door) -> bool:
        return door.state == "locked" or door.barred is not None

    def succeed(self, context: Context, actor: Token, door: str) -> None:
        put_and_log(context, actor, "forces a door")
        break_piece(context, pieces_of(context)[piece_key("door", door)], actor.id)


class PickLock(_OnLock):
    id, label, icon, task, fastened = "pick-lock", "Pick lock", "lock-open-variant", "pick", "locked"
    help = "Unlock a door within one cell, without its key. It does nothing to a bar."

    def succeed(self, context: Context, actor: Token, door: str) -> None:
        change_door(context, door, state="closed")
        context.note(DoorTried(actor.side, door, is_locked=False))
        put_and_log(context, actor, "unlocks a door")


class BarDoor(Action[DoorPlan]):
    id, label, icon, intent = "bar-door", "Bar door", "boom-gate", "tamper"
    help = "Bar a shut door within one cell. It then opens only from your side."
    parameters = (_DOOR,)

    def __init__(self, slot: str) -> None:
        self.slot = slot

    def obstacle(self, situation: Situation, actor: Token) -> str | None:
        doors = (situation.state.doors[id] for id in doors_at_hand(situation, actor))
        if any(door.state != "open" and not door.barred for door in doors):
            return None
        return f"No shut door without a bar is within {actor.name}'s reach"

    def plan(self, situation: Situation, actor: Token, arguments: Arguments) -> DoorPlan:
        id, door = arguments["door"], situation.state.doors[arguments["door"]]
        check_door_is_at_hand(situation, actor, id)
        if door.state == "open":
            raise Refusal("That door is broken" if door.is_broken else "Shut that door first")
        if door.barred:
            where = "this" if is_on_side(situation, actor, id, door.barred) else "the other"
            raise Refusal(f"That door is already barred, from {where} side")
        return DoorPlan(title=self.label, door=id)

    def perform(self, context: Context, actor: Token, plan: DoorPlan) -> None:
        if context.state.doors[plan.door].state != "open":
            change_door(context, plan.door, barred=side_of_door(context, actor, plan.door))
            put_and_log(context, actor, "bars a door")
