"""The reflexes that attack: Trip, Riposte and Overwatch."""

from abc import abstractmethod
from contextlib import suppress
from typing import cast

from engine.fight.actions.action import Forecasts
from engine.fight.actions.context import Context
from engine.fight.state.events import Entered, Event, Leaving, Stepping
from engine.fight.state.questions import Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.summary import Row
from engine.fight.state.words import gm_only, say
from engine.rules.chronicle.attack_plan import AttackPlan, DeclaredAttack, plan_attack
from engine.rules.chronicle.attack_resolution import ProvokingRiposte, resolve_attack
from engine.rules.chronicle.conditions import inflict
from engine.rules.chronicle.forecasts import forecast_attack
from engine.rules.chronicle.status import Trooper, is_inside
from engine.rules.chronicle.targeting import working_weapons
from engine.rules.common.actions.grappling import is_holding
from engine.rules.common.forecasts import band_note, note_of
from engine.rules.common.inventory import Item
from engine.rules.common.reactions import AttackReaction, MeleeReaction

_Provocation = Stepping | ProvokingRiposte


class _AttackReflex(AttackReaction[_Provocation]):
    slot = "reflex"
    is_harmless = False
    events = (Stepping, ProvokingRiposte)

    @abstractmethod
    def weapons(self, situation: Situation, reactor: Trooper) -> list[Item]: ...

    @abstractmethod
    def target_of(self, situation: Situation, reactor: Trooper, event: Event) -> Trooper | None:
        """The enemy that this event exposes to the reaction, placed where it would be attacked."""

    def watch_radius(self, situation: Situation, reactor: Trooper) -> float | None:
        return max((max(item.spec.range, 1) for item in self.weapons(situation, reactor)), default=None)

    def is_triggered(self, situation: Situation, reactor: Trooper, event: Event) -> bool:
        return self.plan_for(situation, reactor, event) is not None

    def describe_attack(self, situation: Situation, reactor: Trooper, event: _Provocation) -> str:
        def chance_in(then: Situation) -> float | None:
            attack = self.plan_for(then, reactor, event)
            return attack.chance if attack else None

        plan = cast(AttackPlan, self.plan_for(situation, reactor, event))
        odds = band_note(situation, reactor, event.token, chance_in, "to hit") or gm_only(plan.title)
        return odds if self.is_harmless else note_of(odds, str(plan.damage))

    def forecast(self, situation: Situation, reactor: Trooper, event: _Provocation) -> Forecasts:
        plan = self.plan_for(situation, reactor, event)
        return forecast_attack(situation, plan) if plan else ()

    def perform(self, context: Context, reactor: Trooper, event: _Provocation) -> None:
        resolve_attack(context, cast(AttackPlan, self.plan_for(context, reactor, event)), f"{self.label}: ")

    def plan_for(self, situation: Situation, reactor: Trooper, event: Event) -> AttackPlan | None:
        if not isinstance(event, _Provocation) or (isinstance(event, Stepping) and event.forced):
            return None
        if not situation.are_enemies(reactor, situation.token(event.token)):
            return None
        foe = self.target_of(situation, reactor, event)
        if foe is None or situation.rules.is_down(foe):
            return None
        return self._plan_against(situation, reactor, foe)

    def _plan_against(self, situation: Situation, reactor: Trooper, foe: Trooper) -> AttackPlan | None:
        supposed = situation.supposing(foe)
        for weapon in self.weapons(situation, reactor) if situation.knows_of(reactor, foe) else ():
            declared = DeclaredAttack(weapon, (foe.id,), is_harmless=self.is_harmless)
            with suppress(Refusal):
                return plan_attack(supposed, reactor, declared)
        return None


class _MeleeReflex(_AttackReflex, MeleeReaction[_Provocation]):
    def weapons(self, situation: Situation, reactor: Trooper) -> list[Item]:
        weapons = [] if is_inside(reactor) else working_weapons(situation, reactor)
        return [item for item in weapons if item.spec.is_melee and not item.spec.traits][:1]


class Trip(_MeleeReflex):
    id, label, icon, is_harmless = "trip", "Trip", "shoe-print", True
    help = (
        "A melee attack on an enemy that steps within reach. A hit does no damage, but stops it there, prone."
    )

    def target_of(self, situation: Situation, reactor: Trooper, event: Event) -> Trooper | None:
        if not isinstance(event, Entered) or (mover := situation.token(event.token)).has("prone"):
            return None
        is_in_reach = self.threatens(situation, reactor, situation.cells(mover, event.to))
        return mover.moved_to(event.to) if is_in_reach else None

    def prompt(self, situation: Situation, reactor: Trooper, event: _Provocation) -> str:
        return say("{} is passing within reach.", situation.token(event.token))

    def perform(self, context: Context, reactor: Trooper, event: _Provocation) -> None:
        plan = cast(AttackPlan, self.plan_for(context, reactor, event))
        for id in resolve_attack(context, plan, "Trip: ").struck:
            context.halt(id)
            context.put(context.token(id).with_pace(left=0))
            inflict(context, id, "prone")


class Riposte(_MeleeReflex):
    id, label, icon = "riposte", "Riposte", "sword"
    help = "A melee attack on an enemy that is about to leave reach, or to shoot or pervade within it."

    def target_of(self, situation: Situation, reactor: Trooper, event: Event) -> Trooper | None:
        if isinstance(event, ProvokingRiposte):
            foe = situation.token(event.token)
            if self.id in foe.pace.avoids:
                return None
            return foe if self.threatens(situation, reactor, situation.cells(foe)) else None
        if not isinstance(event, Leaving):
            return None
        mover = situation.token(event.token)
        if is_holding(situation, mover, reactor):
            # The reactor is dragged along, so its holder never leaves its reach.
            return None
        if not self.threatens(situation, reactor, situation.cells(mover, event.origin)):
            return None
        stays = self.threatens(situation, reactor, situation.cells(mover, event.to))
        return None if stays else mover.moved_to(event.origin)

    def prompt(self, situation: Situation, reactor: Trooper, event: _Provocation) -> str:
        doing = f"{event.doing} within reach" if isinstance(event, ProvokingRiposte) else "is leaving reach"
        return say("{} {}.", situation.token(event.token), doing)


class Overwatch(_AttackReflex):
    id, label, icon = "overwatch", "Overwatch", "target"
    help = "Shoot a marked enemy that moves or dashes into, within or out of sight. This spends the mark."
    is_offered_once = True

    def weapons(self, situation: Situation, reactor: Trooper) -> list[Item]:
        return [item for item in working_weapons(situation, reactor) if item.spec.is_gun]

    def target_of(self, situation: Situation, reactor: Trooper, event: Event) -> Trooper | None:
        if not isinstance(event, Stepping) or not (mover := situation.token(event.token)).has("marked"):
            return None
        if isinstance(event, Entered):
            return mover.moved_to(event.to)
        is_last_chance = self._plan_against(situation, reactor, mover.moved_to(event.to)) is None
        return mover.moved_to(event.origin) if is_last_chance else None

    def prompt(self, situation: Situation, reactor: Trooper, event: _Provocation) -> str:
        doing = "moving in sight" if isinstance(event, Entered) else "about to leave sight or range"
        return say("{} is marked, and {}.", situation.token(event.token), doing)

    def perform(self, context: Context, reactor: Trooper, event: _Provocation) -> None:
        plan = cast(AttackPlan, self.plan_for(context, reactor, event))
        context.put(context.token(event.token).losing("marked"))
        resolve_attack(context, plan, "Overwatch: ")


def riposte_rows(situation: Situation, actor: Trooper) -> tuple[Row, ...]:
    """Preview rows for the enemies that could riposte if the actor shot or pervaded now."""
    foes = Riposte().provoked_foes(situation, actor, ProvokingRiposte(actor.id, ""))
    return tuple((f"Provokes {foe.name}", Riposte.label) for foe in foes)
