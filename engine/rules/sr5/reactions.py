"""Intercept. The interrupts that add to a defence are in `defences`."""

from engine.fight.actions.action import Forecasts
from engine.fight.actions.context import Context
from engine.fight.state.events import Event, Leaving
from engine.fight.state.situation import Situation
from engine.fight.state.words import say
from engine.rules.common.forecasts import band_note, note_of
from engine.rules.common.reactions import MeleeReaction, ground_gained
from engine.rules.common.simple_actions import put_and_log
from engine.rules.sr5.attack_plan import AttackPlan, DeclaredAttack, plan_attacks
from engine.rules.sr5.attack_resolution import resolve_attack
from engine.rules.sr5.forecasts import forecast_attacks
from engine.rules.sr5.status import Runner, melee_range, melee_weapon
from engine.space.units import TOUCH


class Intercept(MeleeReaction[Leaving]):
    id, label, icon, slot = "intercept", "Intercept", "sword", "banked"
    help = "For 1 banked point, make a melee attack on an enemy who passes through or leaves your reach."
    is_offered_once = True
    events = (Leaving,)

    def watch_radius(self, situation: Situation, reactor: Runner) -> float:
        return melee_range(melee_weapon(reactor))

    def is_triggered(self, situation: Situation, reactor: Runner, event: Event) -> bool:
        if not isinstance(event, Leaving) or event.forced or event.token in reactor.status.intercepted:
            return False
        mover = situation.token(event.token)
        is_exposed = self.can_strike(situation, reactor, mover, event.origin)
        return is_exposed and ground_gained(situation, reactor, mover, event) <= TOUCH

    def prompt(self, situation: Situation, reactor: Runner, event: Leaving) -> str:
        return say("{} is slipping past {}.", situation.token(event.token), reactor)

    def describe_attack(self, situation: Situation, reactor: Runner, event: Leaving) -> str:
        odds = band_note(
            situation,
            reactor,
            event.token,
            lambda then: self._plan(then, reactor, event).contest.chance,
            "to hit",
        )
        return note_of("1 point", odds, str(self._plan(situation, reactor, event).damage))

    def forecast(self, situation: Situation, reactor: Runner, event: Leaving) -> Forecasts:
        return forecast_attacks(situation, [self._plan(situation, reactor, event)])

    def perform(self, context: Context, reactor: Runner, event: Leaving) -> None:
        declared = self._declare(reactor, event)
        noted = reactor.with_status(intercepted=reactor.status.intercepted + declared.targets)
        mover = context.token(event.token)
        put_and_log(context, noted, say("intercepts {}", mover), target=mover)
        resolve_attack(context, declared)

    def _plan(self, situation: Situation, reactor: Runner, event: Leaving) -> AttackPlan:
        declared = self._declare(reactor, event)
        return plan_attacks(situation, reactor, declared, declared.targets)[0]

    def _declare(self, reactor: Runner, event: Leaving) -> DeclaredAttack:
        return DeclaredAttack(reactor.id, melee_weapon(reactor).name, (event.token,))
