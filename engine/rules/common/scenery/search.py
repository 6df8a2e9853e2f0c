"""Searching for traps, hidden fixtures and secret doors."""

import math
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar

from engine.fight.actions.context import Context
from engine.fight.actions.ruleset import rule_set_of
from engine.fight.automation.fixtures import find_fixture, fixtures_of
from engine.fight.mechanics.doors import find_secret_door
from engine.fight.state.commands import Arguments
from engine.fight.state.log import Callout, Entry
from engine.fight.state.situation import Situation
from engine.fight.state.state import MapObject
from engine.fight.state.token import Token
from engine.fight.state.words import gm_only, if_own, say
from engine.fight.visibility.side_sight import SideSight
from engine.rules.common.simple_actions import SimpleAction, put_and_log
from engine.scenario.model import PLAYERS
from engine.space.units import TOUCH, Cell

MeetsDC = Callable[[int], bool]
"""Whether a roll that has been made is enough for a DC."""
_BY_TOUCH = 1.5


class Search(SimpleAction):
    """One roll is held against everything nearby, so that it does not tell what there is to find."""

    id, label, icon, intent = "search", "Search", "magnify", "interact"
    radius: ClassVar[float] = 6
    """In cells."""

    @abstractmethod
    def roll(self, context: Context, actor: Token, arguments: Arguments) -> MeetsDC:
        """Roll the test, and log it."""

    def secret_dc(self, situation: Situation) -> int:
        """For a secret door or a hidden fixture. A trap has its own."""
        return rule_set_of(situation).usual_difficulty

    def find_more(self, context: Context, actor: Token, meets: MeetsDC) -> None:
        """Find whatever else a search does in this game."""

    def do(self, context: Context, actor: Token, arguments: Arguments) -> None:
        meets, before = self.roll(context, actor, arguments), context.state
        find_hidden_scenery(context, actor, meets, self.radius, self.secret_dc(context))
        self.find_more(context, actor, meets)
        if context.state == before:
            put_and_log(context, context.token(actor.id), if_own(actor, "finds nothing"))


def find_hidden_scenery(
    context: Context, seeker: Token, meets: MeetsDC, radius: float, secret_dc: int
) -> None:
    """A trap is any map object whose `content` has a `dc`."""
    sight = SideSight(context, seeker.side)

    def can_search(cell: Cell) -> bool:
        return _can_search(context, seeker, cell, radius) and not sight.is_fogged((cell,))

    for trap in [each for each in context.state.map_objects.values() if hasattr(each.content, "dc")]:
        if meets(trap.content.dc) and can_search(trap.cell):
            reveal_trap(context, trap, seeker)
    if not meets(secret_dc):
        return
    for fixture in fixtures_of(context):
        if can_search(fixture.cell):
            find_fixture(context, seeker, fixture)
    for id in context.space.doors_within(context.cells(seeker), radius):
        if context.state.doors[id].secret:
            find_secret_door(context, seeker, id)


def reveal_trap(context: Context, trap: MapObject, finder: Token) -> None:
    if not trap.is_known_to(finder.side):
        found = replace(trap, known_to=(*(trap.known_to or ()), finder.side))
        context.put_object(found)
        cue = Callout(finder.id, "Trap!" if found.is_known_to(PLAYERS) else gm_only("Trap!"), "heading")
        context.log(Entry(say("{} spots {}", finder, found), about=(finder.id,), cues=(cue,)))


def _can_search(situation: Situation, actor: Token, cell: Cell, radius: float) -> bool:
    own, distance = situation.cells(actor), math.dist(situation.middle(actor), situation.grid.centre(cell))
    if situation.gap_with_height(own, (cell,)) > radius + TOUCH:
        return False
    distance = math.hypot(distance, situation.layout.base(own) - situation.layout.surface(cell))
    is_lit = situation.brightness((cell,)) != "dark" or distance <= max(actor.darkvision, _BY_TOUCH)
    return is_lit and situation.space.cover(own, (cell,)).sees
