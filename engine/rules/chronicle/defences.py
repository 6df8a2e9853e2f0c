"""The reactions that reduce damage or wounds: Evade, Hunker Down and Fortitude."""

from dataclasses import replace
from functools import lru_cache

from engine.fight.actions.action import Reaction
from engine.fight.actions.context import Context
from engine.fight.dice.odds import CACHED, Odds
from engine.fight.dice.rolls import Modifier
from engine.fight.state.events import Event
from engine.fight.state.log import Entry
from engine.fight.state.questions import Option
from engine.fight.state.situation import Situation
from engine.fight.state.words import if_known, say
from engine.rules.chronicle.checks import Check, or_piloting, plain_pool, roll_check
from engine.rules.chronicle.damage import IncomingDamage, IncomingWounds, wounds_from, wounds_removed
from engine.rules.chronicle.status import Trooper
from engine.rules.common.dice_pools import DicePool
from engine.scenario.wording import counted, percent


def _reduction(successes: int, needed: int) -> int:
    return max(successes - needed, 0)


@lru_cache(CACHED)
def _reduction_odds(successes: Odds[int], needed: int) -> Odds[int]:
    return successes.map(lambda count: _reduction(count, needed))


class _DamageReduction(Reaction[IncomingDamage]):
    slot = "reflex"
    skill: str
    vigour = 0
    events = (IncomingDamage,)

    def prompt(self, situation: Situation, reactor: Trooper, event: IncomingDamage) -> str:
        return say("{} damage is coming, against Resilience {}.", event.amount, reactor.sheet.resilience)

    def option(self, situation: Situation, reactor: Trooper, event: IncomingDamage) -> Option:
        amount, dice = event.amount, f"{self._check(situation, reactor).pool.size} dice"
        reduction = self.odds(situation, reactor)
        unhurt = reduction.chance(lambda each: not wounds_from(amount - each, reactor.sheet.resilience))
        notes = (dice, *["1 Vigour"] * self.vigour, f"{percent(unhurt)} stops all")
        wounds = wounds_from(amount, reactor.sheet.resilience)
        helps = reduction.chance(lambda each: wounds_from(amount - each, reactor.sheet.resilience) < wounds)
        return Option(self.id, self.label, " · ".join(notes), self.icon, merit=None if helps else 0)

    def odds(self, situation: Situation, reactor: Trooper) -> Odds[int]:
        """The odds of each amount that the reaction takes off the damage."""
        check = self._check(situation, reactor)
        return _reduction_odds(check.pool.odds, check.needed)

    def perform(self, context: Context, reactor: Trooper, event: IncomingDamage) -> Event:
        context.put(reactor.with_status(vigour=reactor.status.vigour - self.vigour))
        check = self._check(context, reactor)
        reduction = _reduction(roll_check(context, check, f"to {self.label.lower()}").successes, check.needed)
        return replace(event, amount=max(event.amount - reduction, 0))

    def _check(self, situation: Situation, reactor: Trooper) -> Check:
        return Check.of(situation, reactor, or_piloting(reactor, self.skill), aspect="defence")


class Evade(_DamageReduction):
    id, label, icon, skill = "evade", "Evade", "run-fast", "athletics"
    help = "Take your Athletics successes off the damage of a ram, a trample, or an AoE, line or beam weapon."

    def is_triggered(self, situation: Situation, reactor: Trooper, event: Event) -> bool:
        return isinstance(event, IncomingDamage) and event.victim == reactor.id and event.is_evadable


class HunkerDown(_DamageReduction):
    id, label, icon, skill, vigour = "hunker-down", "Hunker down", "shield-half-full", "endurance", 1
    help = "In cover, spend 1 Vigour to take your Endurance successes off the damage."

    def is_triggered(self, situation: Situation, reactor: Trooper, event: Event) -> bool:
        is_hit = isinstance(event, IncomingDamage) and event.victim == reactor.id and event.is_in_cover
        return is_hit and reactor.status.vigour > 0


class Fortitude(Reaction[IncomingWounds]):
    id, label, icon, slot = "fortitude", "Fortitude", "heart-flash", "free"
    help = "Roll your Fortitude dice against wounds. Each success spends a Vigour and removes one."
    events = (IncomingWounds,)

    def is_ready(self, situation: Situation, reactor: Trooper) -> bool:
        can_roll = bool(reactor.status.vigour and reactor.sheet.fortitude)
        return can_roll and super().is_ready(situation, reactor)

    def is_triggered(self, situation: Situation, reactor: Trooper, event: Event) -> bool:
        return isinstance(event, IncomingWounds) and event.victim == reactor.id

    def prompt(self, situation: Situation, reactor: Trooper, event: IncomingWounds) -> str:
        left = reactor.sheet.max_wounds - reactor.status.wounds
        return say("About to take {}. It takes {} to go down.", counted(event.amount, "wound"), left)

    def option(self, situation: Situation, reactor: Trooper, event: IncomingWounds) -> Option:
        note = f"{reactor.sheet.fortitude} dice · {reactor.status.vigour} Vigour left"
        wounds, left = event.amount, reactor.sheet.max_wounds - reactor.status.wounds
        if wounds >= left:
            stays = self.pool(situation, reactor).odds.chance(
                lambda count: wounds - wounds_removed(wounds, count, reactor.status.vigour) < left
            )
            note += f" · {percent(stays)} stays up"
        return Option(self.id, self.label, note, self.icon)

    def pool(self, situation: Situation, reactor: Trooper) -> DicePool:
        return plain_pool(situation, reactor, self.label, (Modifier(self.label, reactor.sheet.fortitude),))

    def perform(self, context: Context, reactor: Trooper, event: IncomingWounds) -> Event:
        pool = self.pool(context, reactor)
        tally, vigour = context.attempt(pool), reactor.status.vigour
        removed = wounds_removed(event.amount, tally.successes, vigour)
        context.put(reactor.with_status(vigour=vigour - removed))
        details = (*pool.explain(tally), f"Vigour {vigour} → {vigour - removed}")
        text = say(
            "{} {}", reactor, if_known(reactor, f"shrugs off {counted(removed, 'wound')}", "rolls Fortitude")
        )
        context.log(Entry(text, details, tally.dice, (reactor.id,)))
        return replace(event, amount=event.amount - removed)
