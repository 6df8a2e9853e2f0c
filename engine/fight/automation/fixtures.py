"""Fixtures, such as levers, and the action that uses one."""

from dataclasses import dataclass, replace

from engine.fight.actions.action import Action, Plan
from engine.fight.actions.context import Context
from engine.fight.actions.ruleset import rule_set_of
from engine.fight.state.commands import Arguments, Parameter
from engine.fight.state.events import Used
from engine.fight.state.log import Entry, Flash
from engine.fight.state.questions import Choice, Option, Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.state import MapObject
from engine.fight.state.token import Token
from engine.fight.state.words import if_own, say
from engine.scenario.model import PLAYERS
from engine.scenario.triggers import FixtureSpec
from engine.scenario.wording import sentence

HAS_ITEM = "has-item"
_REACH = 1


def fixtures_of(situation: Situation) -> list[MapObject]:
    return [each for each in situation.state.map_objects.values() if isinstance(each.content, FixtureSpec)]


def find_fixture(context: Context, finder: Token, fixture: MapObject) -> None:
    if finder.side == PLAYERS and not fixture.is_known_to(PLAYERS):
        context.put_object(found := replace(fixture, known_to=None))
        context.log(Entry(say("{} finds {}", finder, found), about=(finder.id,)))


@dataclass(frozen=True, kw_only=True)
class InteractPlan(Plan):
    thing: str


class Interact(Action[InteractPlan]):
    """Give it the slot and the limit that the game's `OpenDoor` has."""

    id, label, icon, intent = "interact", "Interact", "gesture-tap", "interact"
    help = "Use a lever, a console or the like within one cell. It costs what opening a door does."

    def __init__(self, slot: str, once_a_turn: bool = True) -> None:
        self.slot = slot
        self._once_a_turn = once_a_turn

    def needs(self, situation: Situation, actor: Token) -> tuple[Parameter, ...]:
        near = self._within_reach(situation, actor)
        options = tuple(Option(each.id, sentence(each.name), icon=each.icon, cell=each.cell) for each in near)
        return (Parameter("thing", "option", "What", optional=True, options=options),)

    def obstacle(self, situation: Situation, actor: Token) -> str | None:
        if not self._within_reach(situation, actor):
            return f"Nothing that can be used is within reach of {actor.name}"
        if self._once_a_turn and actor.has_used_door:
            return f"{actor.name} has already used a door or a fixture this turn"
        return None

    def plan(self, situation: Situation, actor: Token, arguments: Arguments) -> InteractPlan:
        fixture, rules = situation.state.map_objects[arguments["thing"]], rule_set_of(situation)
        spec: FixtureSpec = fixture.content
        if spec.item and rules.carries(actor, spec.item) is False:
            actor.ruling.refuse_unless_waived(f"The {fixture.name} needs the {spec.item}")
        if spec.test and spec.test not in rules.tests:
            raise Refusal(f"This game has no test named {spec.test}")
        test = spec.test and f"{sentence(spec.test)}, {rules.difficulty.label} {_against(situation, spec)}"
        rows = tuple((label, text) for label, text in (("Needs", spec.item), ("Test", test)) if text)
        return InteractPlan(
            title=f"Use the {fixture.name}", rows=rows, cells=(fixture.cell,), thing=fixture.id
        )

    def perform(self, context: Context, actor: Token, plan: InteractPlan) -> None:
        fixture = context.state.map_objects[plan.thing]
        context.put(replace(actor, has_used_door=True))
        if not (self._has_item(context, actor, fixture) and self._passes(context, actor, fixture.content)):
            context.log(Entry(say("{} tries {}, in vain", actor, fixture), about=(actor.id,)))
            return
        text = if_own(actor, say("{} uses the {}", actor, fixture.name), say("{} uses {}", actor, fixture))
        cues = (Flash(plan.cells),) * fixture.is_known_to(PLAYERS)
        context.log(Entry(text, about=(actor.id,), cues=cues))
        context.announce(Used(actor.id, fixture.id))

    def _has_item(self, context: Context, actor: Token, fixture: MapObject) -> bool:
        """In a game that keeps no inventories, the table is asked."""
        item = fixture.content.item
        if not item or rule_set_of(context).carries(actor, item) is not None:
            return True
        options = (Option(HAS_ITEM, "Yes", merit=-1),)
        return bool(context.choose(Choice(actor.id, say("Does {} have the {}?", actor, item), options)))

    def _passes(self, context: Context, actor: Token, spec: FixtureSpec) -> bool:
        rules, actor = rule_set_of(context), context.token(actor.id)
        return not spec.test or rules.passes_test(context, actor, spec.test, _against(context, spec))

    def _within_reach(self, situation: Situation, actor: Token) -> list[MapObject]:
        """A hidden fixture is hidden only from the players."""
        known = (
            each for each in fixtures_of(situation) if actor.side != PLAYERS or each.is_known_to(PLAYERS)
        )
        return [each for each in known if situation.reaches(actor, (each.cell,), _REACH)]


def _against(situation: Situation, spec: FixtureSpec) -> int:
    return rule_set_of(situation).usual_difficulty if spec.against is None else spec.against
