"""The four defences, and the table that says what comes of an attack."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar, Literal, cast

from engine.fight.actions import Reaction
from engine.fight.context import Context
from engine.fight.moments import Moment
from engine.fight.questions import Option, Refusal
from engine.fight.situation import Situation
from engine.rules.common.kits import UNARMED
from engine.rules.uesrpg.blows import Blow, Manner, melee_arm, plan_blow
from engine.rules.uesrpg.conditions import is_restrained
from engine.rules.uesrpg.economy import after_an_attack, attack_obstacle
from engine.rules.uesrpg.sidestep import sidesteps
from engine.rules.uesrpg.status import Fighter, shield_of
from engine.rules.uesrpg.trials import Check, Rank, after_using_modifiers, defensive_check

Result = Literal["miss", "hit", "defended", "blocked", "countered"]


@dataclass(frozen=True)
class Guard:
    """A defence that has been chosen."""

    defence: "Defence"
    check: Check
    counter: Blow | None = None


@dataclass(frozen=True)
class Incoming(Moment):
    """An attack is about to be rolled. Its target may add a defence."""

    token: str
    blow: Blow
    guard: Guard | None = None


class Defence(Reaction):
    slot = "reaction"
    noun: ClassVar[str]

    @abstractmethod
    def guard(self, situation: Situation, defender: Fighter, blow: Blow) -> Guard | None:
        """None if it is no answer to this attack."""

    def result(self, attack: Rank, defence: Rank) -> Result:
        return "hit" if attack > defence else "defended" if defence else "miss"

    def chance_of_hit(self, situation: Situation, blow: Blow, guard: Guard) -> float:
        return blow.check.chance_against(guard.check, lambda *ranks: self.result(*ranks) == "hit")

    def is_triggered(self, situation: Situation, reactor: Fighter, moment: Moment) -> bool:
        if not isinstance(moment, Incoming) or moment.blow.target != reactor.id or moment.token == reactor.id:
            return False
        is_able = not is_restrained(reactor) and not situation.token(moment.token).has("hidden")
        return is_able and self.guard(situation, reactor, moment.blow) is not None

    def prompt(self, situation: Situation, reactor: Fighter, moment: Moment) -> str:
        blow = cast(Incoming, moment).blow
        harm = "1 Stamina" if blow.manner.drains else blow.damage
        return (
            f"{situation.token(blow.attacker).name} attacks {weapon_phrase(blow)}: {blow.check.chance:.0%} to"
            f" hit, for {harm}. A defence costs 1 AP."
        )

    def option(self, situation: Situation, reactor: Fighter, moment: Moment) -> Option:
        blow = cast(Incoming, moment).blow
        guard = cast(Guard, self.guard(situation, reactor, blow))
        note = f"{self.chance_of_hit(situation, blow, guard):.0%} to be hit"
        return Option(self.id, self.label, note + self._besides(situation, reactor, blow, guard), self.icon)

    def perform(self, context: Context, reactor: Fighter, moment: Moment) -> Moment:
        assert isinstance(moment, Incoming)
        guard = cast(Guard, self.guard(context, reactor, moment.blow))
        if guard.counter:
            context.put(after_an_attack(after_using_modifiers(reactor, moment.token)))
        return replace(moment, guard=guard)

    def _besides(self, situation: Situation, defender: Fighter, blow: Blow, guard: Guard) -> str:
        return ""

    def _testing(self, skill: str, situation: Situation, defender: Fighter, blow: Blow) -> Guard:
        return Guard(self, defensive_check(defender, situation.token(blow.attacker), self.noun, skill))


class Evade(Defence):
    id, label, icon, noun = "evade", "Evade", "run", "an evasion"
    help = "Test Evade against any attack. Success allows a free step of 1 m, which must leave an area."

    def guard(self, situation: Situation, defender: Fighter, blow: Blow) -> Guard | None:
        return self._testing("evade", situation, defender, blow)

    def chance_of_hit(self, situation: Situation, blow: Blow, guard: Guard) -> float:
        return (
            blow.check.chance
            if _is_trapped(situation, blow)
            else super().chance_of_hit(situation, blow, guard)
        )

    def _besides(self, situation: Situation, defender: Fighter, blow: Blow, guard: Guard) -> str:
        return " · no step gets clear" * _is_trapped(situation, blow)


def _is_trapped(situation: Situation, blow: Blow) -> bool:
    return bool(blow.cells) and not sidesteps(situation, situation.token(blow.target), blow.cells)


class Parry(Defence):
    id, label, icon, noun = "parry", "Parry", "fencing", "a parry"
    help = "Test Combat against a melee attack, which then hits only on more degrees of success."

    def guard(self, situation: Situation, defender: Fighter, blow: Blow) -> Guard | None:
        is_answer = blow.is_melee and not blow.is_spell
        return self._testing("combat", situation, defender, blow) if is_answer else None


class Block(Defence):
    id, label, icon, noun = "block", "Block", "shield", "a block"
    help = (
        "Test Combat with a shield. Damage up to its Block Rating is stopped; more all hits the shield arm."
    )

    def guard(self, situation: Situation, defender: Fighter, blow: Blow) -> Guard | None:
        return self._testing("combat", situation, defender, blow) if shield_of(defender) else None

    def result(self, attack: Rank, defence: Rank) -> Result:
        if attack and defence and attack.is_critical == defence.is_critical:
            return "blocked"
        return super().result(attack, defence)

    def _besides(self, situation: Situation, defender: Fighter, blow: Blow, guard: Guard) -> str:
        shield = shield_of(defender)
        assert shield
        return f" · stops up to {shield.spec.block}"


class CounterAttack(Defence):
    id, label, icon, noun = "counter-attack", "Counter", "sword-cross", "a counter-attack"
    help = "Answer a melee attack with your own: the one with more degrees hits. It counts as an attack."

    def guard(self, situation: Situation, defender: Fighter, blow: Blow) -> Guard | None:
        if not blow.is_melee or blow.is_spell or attack_obstacle(defender):
            return None
        arm = melee_arm(defender)
        manner = Manner(arm.name if arm else UNARMED)
        try:
            counter = plan_blow(situation, defender, situation.token(blow.attacker), manner)
        except Refusal:
            return None
        return Guard(self, replace(counter.check, purpose=self.noun), counter) if counter.is_melee else None

    def result(self, attack: Rank, defence: Rank) -> Result:
        return "countered" if defence > attack else super().result(attack, defence)

    def _besides(self, situation: Situation, defender: Fighter, blow: Blow, guard: Guard) -> str:
        chance = blow.check.chance_against(guard.check, lambda *ranks: self.result(*ranks) == "countered")
        return f" · {chance:.0%} to hit back"


DEFENCES = (Evade(), Parry(), Block(), CounterAttack())


def weapon_phrase(blow: Blow) -> str:
    name = blow.manner.weapon
    return f"with {name}" if blow.is_spell else UNARMED if name == UNARMED else f"with the {name}"


def with_defended_odds(situation: Situation, blow: Blow) -> Blow:
    """Adds the chance to hit against each defence that the target could make."""
    target, moment = situation.token(blow.target), Incoming(blow.attacker, blow)
    odds = {
        defence: defence.chance_of_hit(situation, blow, cast(Guard, defence.guard(situation, target, blow)))
        for defence in DEFENCES
        if situation.can_react(target)
        and defence.is_ready(situation, target)
        and defence.is_triggered(situation, target, moment)
    }
    rows = [(f"Against {defence.label}", f"{chance:.0%}") for defence, chance in odds.items()]
    return replace(
        blow,
        rows=(*blow.rows, *(rows or [("Defence", "none possible")])),
        chance_if={defence.id: chance for defence, chance in odds.items()},
    )
