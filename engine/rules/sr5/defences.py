"""The defender's dice, and the interrupts that add to them: Dodge, Block, Parry and Full Defence."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.fight.actions.action import Reaction
from engine.fight.actions.context import Context
from engine.fight.dice.rolls import Modifier, Modifiers, modifier
from engine.fight.state.events import Event
from engine.fight.state.questions import Option
from engine.fight.state.situation import Situation
from engine.fight.state.token import Budget
from engine.fight.state.words import openly, say
from engine.rules.common.dice_pools import DicePool
from engine.rules.common.forecasts import note_of, odds_note
from engine.rules.common.inventory import UNARMED
from engine.rules.common.simple_actions import put_and_log
from engine.rules.sr5.action_costs import POINTS, points_of
from engine.rules.sr5.checks import attribute, make_pool, rating, wound_modifier
from engine.rules.sr5.conditions import FULL_DEFENCE, IN_COVER, PRONE, RUNNING
from engine.rules.sr5.equipment import FireMode
from engine.rules.sr5.status import Runner, melee_weapon, until_next_phase
from engine.scenario.wording import counted, sentence, signed
from engine.space.units import TOUCH

COVER_DICE = {"half": 2, "three-quarters": 4}
_POINT_BLANK_METRES = 5
_USUAL_ATTACK = Modifier("A usual attack", 9)


def cover_dice(situation: Situation, defender: Runner, attacker: Runner) -> Modifiers:
    if not defender.has(IN_COVER):
        return ()
    level = situation.cover(attacker, defender).level
    name = f"{sentence(level)} cover" if level in COVER_DICE else "Flanked"
    return (Modifier(name, COVER_DICE.get(level, 0)),)


def full_defence_dice(defender: Runner) -> Modifiers:
    return modifier("Full defence", defender.sheet.willpower, defender.has(FULL_DEFENCE))


def defence_pool(
    situation: Situation, defender: Runner, attacker: Runner, reach: int | None, mode: FireMode | None = None
) -> DicePool:
    """`reach` is the attacker's reach in melee, and None for a ranged attack."""
    if situation.rules.is_down(defender):
        return replace(make_pool(defender, "defence", []), modifiers=(Modifier("Unconscious", 0),))
    is_near = situation.distance(attacker, defender) <= _POINT_BLANK_METRES + TOUCH
    dice = [
        attribute(defender, "reaction"),
        attribute(defender, "intuition"),
        *wound_modifier(defender),
        *modifier("Earlier defences", -defender.status.defences),
        *modifier("Prone", -2 * (defender.has(PRONE) and is_near)),
        *full_defence_dice(defender),
    ]
    if reach is not None:
        dice += modifier("Reach", melee_weapon(defender).spec.reach - reach)
    else:
        dice += modifier("Running", 2 * (defender.has(RUNNING) and not defender.has(PRONE)))
        dice += cover_dice(situation, defender, attacker)
        dice += modifier(mode.label, mode.defence) if mode else []
    return make_pool(defender, "defence", dice)


@dataclass(frozen=True)
class Defending(Event):
    """An attack is about to be rolled. An interrupt returns this event with a larger defence."""

    token: str
    target: str
    attack: DicePool
    defence: DicePool
    is_melee: bool
    has_added_skill: bool = False

    @property
    def chance(self) -> float:
        return self.attack.chance_against(self.defence, by=1)


def _as_expected(situation: Situation, defender: Runner, event: Defending) -> Defending:
    """The attack as the defender would judge it: a usual one, unless the attacker's sheet is known."""
    if situation.knows_sheet(defender.side, situation.token(event.token)):
        return event
    return replace(event, attack=DicePool(event.token, "attack", (_USUAL_ATTACK,), worth=event.attack.worth))


class Interrupt(Reaction[Defending]):
    slot = "banked"
    events = (Defending,)

    @abstractmethod
    def dice(self, defender: Runner, event: Defending) -> int:
        """The dice that the interrupt would add. With 0, the interrupt is not offered."""

    def amended(self, defender: Runner, event: Defending) -> Defending:
        dice = (*event.defence.modifiers, Modifier(self.label, self.dice(defender, event)))
        return replace(event, defence=replace(event.defence, modifiers=dice))

    def is_triggered(self, situation: Situation, reactor: Runner, event: Event) -> bool:
        return isinstance(event, Defending) and event.target == reactor.id and self.dice(reactor, event) > 0

    def prompt(self, situation: Situation, reactor: Runner, event: Defending) -> str:
        odds = openly(say(", with {}", odds_note(event.token, event.chance, "to hit")), "")
        points = counted(points_of(reactor), "point")
        return say("{} attacks{}. {} has {} to spend.", situation.token(event.token), odds, reactor, points)

    def option(self, situation: Situation, reactor: Runner, event: Defending) -> Option:
        price, dice = counted(self.cost(situation, reactor)[POINTS], "point"), self.dice(reactor, event)
        chance = self.amended(reactor, event).chance
        note = note_of(price, f"defence {signed(dice)}", odds_note(event.token, chance, "to be hit"))
        expected = _as_expected(situation, reactor, event)
        merit = round(expected.chance - self.amended(reactor, expected).chance, 9)
        return Option(self.id, self.label, note, self.icon, merit=merit)

    def perform(self, context: Context, reactor: Runner, event: Defending) -> Event:
        return self.amended(reactor, event)


class _SkillInterrupt(Interrupt):
    """Adds a skill to one melee defence. A skill named after the interrupt, such as "dodge", is preferred."""

    usual_skill: str

    def skill(self, defender: Runner) -> str | None:
        return self.usual_skill

    def dice(self, defender: Runner, event: Defending) -> int:
        skill = self.skill(defender)
        if skill is None or not event.is_melee or event.has_added_skill:
            return 0
        return rating(defender, self.id) or rating(defender, skill)

    def amended(self, defender: Runner, event: Defending) -> Defending:
        return replace(super().amended(defender, event), has_added_skill=True)


class Dodge(_SkillInterrupt):
    id, label, icon, usual_skill = "dodge", "Dodge", "run-fast", "gymnastics"
    help = "For 1 banked point, add Gymnastics to one melee defence."


class Block(_SkillInterrupt):
    id, label, icon, usual_skill = "block", "Block", "boxing-glove", UNARMED
    help = "For 1 banked point, add Unarmed to one melee defence."


class Parry(_SkillInterrupt):
    id, label, icon = "parry", "Parry", "sword-cross"
    help = "For 1 banked point, add the skill of the melee weapon in hand to one melee defence."

    def skill(self, defender: Runner) -> str | None:
        weapon = melee_weapon(defender)
        return None if weapon.name == UNARMED else weapon.spec.skill_name


class FullDefence(Interrupt):
    id, label, icon = "full-defence", "Full defence", "shield-account"
    help = "For 2 banked points, add Willpower to every defence until the next phase."

    def cost(self, situation: Situation, reactor: Runner) -> Budget:
        return {POINTS: 2}

    def dice(self, defender: Runner, event: Defending) -> int:
        is_taken = any(part.name == self.label for part in event.defence.modifiers)
        return 0 if is_taken else defender.sheet.willpower

    def perform(self, context: Context, reactor: Runner, event: Defending) -> Event:
        put_and_log(context, until_next_phase(reactor, FULL_DEFENCE), "goes on full defence")
        return super().perform(context, reactor, event)


INTERRUPTS = (Dodge(), Block(), Parry(), FullDefence())


def offer_interrupts(context: Context, event: Defending) -> Defending:
    """Keep offering until none is taken, because Full Defence combines with the other interrupts."""
    while (amended := context.announce(event)) != event:
        event = amended
    return event


def with_interrupts(situation: Situation, event: Defending, wanted: Sequence[str]) -> Defending:
    """Return the event as it would be after the defender took each `wanted` interrupt that is possible."""
    defender = situation.token(event.target)
    for interrupt in (each for id in wanted for each in INTERRUPTS if each.id == id):
        if interrupt.is_possible(situation, defender, event):
            event = interrupt.amended(defender, event)
            defender = defender.paying(interrupt.cost(situation, defender))
    return event
