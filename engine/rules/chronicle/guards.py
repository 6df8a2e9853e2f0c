"""The reactions that lessen harm: Evade, Hunker Down and Fortitude."""

from dataclasses import replace
from typing import cast

from engine.fight.actions import Reaction
from engine.fight.context import Context
from engine.fight.dice import Modifier
from engine.fight.log import Entry
from engine.fight.moments import Moment
from engine.fight.questions import Option
from engine.fight.situation import Situation
from engine.rules.chronicle.harm import Incoming, Wounding
from engine.rules.chronicle.status import Trooper
from engine.rules.chronicle.trials import Check, or_piloting, plain_pool, roll
from engine.scenario.wording import counted


class _Lessen(Reaction):
    slot = "reflex"
    skill: str
    vigour = 0

    def prompt(self, situation: Situation, reactor: Trooper, moment: Moment) -> str:
        amount = cast(Incoming, moment).amount
        return f"{amount} damage is coming, against Resilience {reactor.sheet.resilience}."

    def option(self, situation: Situation, reactor: Trooper, moment: Moment) -> Option:
        dice = f"{self._check(situation, reactor).pool.size} dice"
        return Option(self.id, self.label, f"{dice} · 1 Vigour" if self.vigour else dice, self.icon)

    def perform(self, context: Context, reactor: Trooper, moment: Moment) -> Moment:
        assert isinstance(moment, Incoming)
        context.put(reactor.with_status(vigour=reactor.status.vigour - self.vigour))
        check = self._check(context, reactor)
        saved = max(roll(context, check, f"to {self.label.lower()}").successes - check.needed, 0)
        return replace(moment, amount=max(moment.amount - saved, 0))

    def _check(self, situation: Situation, reactor: Trooper) -> Check:
        return Check.of(situation, reactor, or_piloting(reactor, self.skill))


class Evade(_Lessen):
    id, label, icon, skill = "evade", "Evade", "run-fast", "athletics"
    help = "Take your Athletics successes off the damage of a ram, a trample, or an AoE, line or beam weapon."

    def is_triggered(self, situation: Situation, reactor: Trooper, moment: Moment) -> bool:
        return isinstance(moment, Incoming) and moment.victim == reactor.id and moment.is_evadable


class HunkerDown(_Lessen):
    id, label, icon, skill, vigour = "hunker-down", "Hunker down", "shield-half-full", "endurance", 1
    help = "In cover, spend 1 Vigour to take your Endurance successes off the damage."

    def is_triggered(self, situation: Situation, reactor: Trooper, moment: Moment) -> bool:
        is_hit = isinstance(moment, Incoming) and moment.victim == reactor.id and moment.is_in_cover
        return is_hit and reactor.status.vigour > 0


class Fortitude(Reaction):
    id, label, icon, slot = "fortitude", "Fortitude", "heart-flash", "free"
    help = "Roll your Fortitude dice against wounds. Each success spends a Vigour and removes one."

    def is_ready(self, situation: Situation, reactor: Trooper) -> bool:
        return bool(reactor.status.vigour and reactor.sheet.fortitude) and super().is_ready(
            situation, reactor
        )

    def is_triggered(self, situation: Situation, reactor: Trooper, moment: Moment) -> bool:
        return isinstance(moment, Wounding) and moment.victim == reactor.id

    def prompt(self, situation: Situation, reactor: Trooper, moment: Moment) -> str:
        left = reactor.sheet.max_wounds - reactor.status.wounds
        return f"About to take {counted(cast(Wounding, moment).amount, 'wound')}. It takes {left} to go down."

    def option(self, situation: Situation, reactor: Trooper, moment: Moment) -> Option:
        note = f"{reactor.sheet.fortitude} dice · {reactor.status.vigour} Vigour left"
        return Option(self.id, self.label, note, self.icon)

    def perform(self, context: Context, reactor: Trooper, moment: Moment) -> Moment:
        assert isinstance(moment, Wounding)
        pool = plain_pool(context, reactor, self.label, (Modifier(self.label, reactor.sheet.fortitude),))
        tally, vigour = context.attempt(pool), reactor.status.vigour
        removed = min(tally.successes, vigour, moment.amount)
        context.put(reactor.with_status(vigour=vigour - removed))
        details = (*pool.explain(tally), f"Vigour {vigour} → {vigour - removed}")
        context.log(
            Entry(
                f"{reactor.name} shrugs off {counted(removed, 'wound')}", details, tally.dice, (reactor.id,)
            )
        )
        return replace(moment, amount=moment.amount - removed)
