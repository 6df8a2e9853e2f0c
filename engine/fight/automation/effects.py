"""What each effect does. Most are the GM's commands."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from engine.fight.actions.action import Action, Described, GmCommand, Plan
from engine.fight.actions.arguments import check_arguments, formula_from
from engine.fight.actions.context import Context
from engine.fight.actions.ruleset import rule_set_of
from engine.fight.automation.occasions import Occasion
from engine.fight.gm import GM_COMMANDS
from engine.fight.gm.base import arguments_for, log_for_gm
from engine.fight.mechanics.conditions import roll_and_log
from engine.fight.state.commands import TARGET, Arguments, Parameter
from engine.fight.state.events import Event, Harming, Missing, UsingAbility
from engine.fight.state.log import Entry
from engine.fight.state.questions import Option, Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.token import Token
from engine.fight.state.words import if_known, if_seen, say
from engine.scenario.triggers import REFUSED_EFFECTS

HALF = "half"


@dataclass(frozen=True)
class Prepared:
    """An effect that has been found to apply."""

    arguments: Arguments
    plan: Plan


class EffectRule(Described, ABC):
    parameters: tuple[Parameter, ...] = ()

    def needs(self, situation: Situation) -> tuple[Parameter, ...]:
        return self.parameters

    def prepare(self, situation: Situation, given: Arguments, occasion: Occasion) -> Prepared:
        """Raises Refusal if it cannot apply."""
        return Prepared(check_arguments(situation, self.needs(situation), given), Plan(title=self.label))

    @abstractmethod
    def apply(self, context: Context, prepared: Prepared, occasion: Occasion) -> Event | None:
        """May return the occasion's event, amended."""


class _Command(EffectRule):
    def __init__(self, command: GmCommand) -> None:
        self._command = command
        self.id, self.label, self.icon, self.help = command.id, command.label, command.icon, command.help

    def needs(self, situation: Situation) -> tuple[Parameter, ...]:
        return self._command.needs(situation)

    def prepare(self, situation: Situation, given: Arguments, occasion: Occasion) -> Prepared:
        arguments = arguments_for(situation, self._command, given)
        return Prepared(arguments, self._command.plan(situation, arguments))

    def apply(self, context: Context, prepared: Prepared, occasion: Occasion) -> None:
        self._command.perform(context, prepared.arguments, prepared.plan)


class Halt(EffectRule):
    id, label, icon = "halt", "Halt", "hand-back-left"
    help = "Stop whoever is moving, and those who follow."

    def apply(self, context: Context, prepared: Prepared, occasion: Occasion) -> None:
        halt_everyone(context)
        log_for_gm(context, "Whoever is moving halts")


def halt_everyone(context: Context) -> None:
    for id in context.state.tokens:
        context.halt(id)


class Reroll(EffectRule):
    id, label, icon = "reroll", "Reroll", "dice-multiple"
    help = "Roll the attack that missed again. The new roll stands."

    def prepare(self, situation: Situation, given: Arguments, occasion: Occasion) -> Prepared:
        if not isinstance(occasion.event, Missing) or occasion.event.is_rerolled:
            raise Refusal("There is no roll to make again")
        return super().prepare(situation, given, occasion)

    def apply(self, context: Context, prepared: Prepared, occasion: Occasion) -> Event:
        assert isinstance(occasion.event, Missing)
        return replace(occasion.event, is_rerolled=True)


class Cancel(EffectRule):
    id, label, icon = "cancel", "Cancel it", "cancel"
    help = "The enemy's ability or spell does nothing. What it cost stays spent."

    def prepare(self, situation: Situation, given: Arguments, occasion: Occasion) -> Prepared:
        if not isinstance(occasion.event, UsingAbility) or occasion.event.is_cancelled:
            raise Refusal("There is nothing to cancel")
        return super().prepare(situation, given, occasion)

    def apply(self, context: Context, prepared: Prepared, occasion: Occasion) -> Event:
        event = occasion.event
        assert isinstance(event, UsingAbility)
        user = context.token(event.token)
        text = say("{}'s {} is cancelled", user, if_seen(user, event.name, "ability"))
        context.log(Entry(text, about=(user.id,)))
        return replace(event, is_cancelled=True)


class ReduceDamage(EffectRule):
    id, label, icon = "reduce-damage", "Reduce the damage", "shield-half-full"
    help = 'Take a number, dice or "half" off the damage that is about to be taken.'
    parameters = (Parameter("amount", "dice", "Amount", options=(Option(HALF, "Half"),)),)

    def prepare(self, situation: Situation, given: Arguments, occasion: Occasion) -> Prepared:
        if not isinstance(occasion.event, Harming) or not occasion.event.amount:
            raise Refusal("There is no damage to reduce")
        if is_half(given.get("amount")):
            return Prepared({"amount": HALF}, Plan(title=self.label))
        return super().prepare(situation, given, occasion)

    def apply(self, context: Context, prepared: Prepared, occasion: Occasion) -> Event:
        event = occasion.event
        assert isinstance(event, Harming)
        victim, amount = context.token(event.token), prepared.arguments["amount"]
        if amount == HALF:
            left = event.amount // 2
        else:
            rolled = roll_and_log(context, victim, "less damage", formula_from("amount", amount))
            left = max(event.amount - max(rolled, 0), 0)
        exact = say("{} is spared {} of {} damage", victim, event.amount - left, event.amount)
        context.log(Entry(if_known(victim, exact, say("{} is spared some harm", victim)), about=(victim.id,)))
        return replace(event, amount=left)


def is_half(amount: object) -> bool:
    return isinstance(amount, str) and amount.strip().lower() == HALF


class Strike(EffectRule):
    id, label, icon = "strike", "Strike", "sword"
    help = "The bearer makes an attack, at no cost."
    parameters = (TARGET, Parameter("weapon", "text", "Weapon", optional=True, if_absent="the one in hand"))

    def prepare(self, situation: Situation, given: Arguments, occasion: Occasion) -> Prepared:
        if occasion.bearer is None:
            raise Refusal("Only an ability can strike")
        bearer = situation.token(occasion.bearer)
        return Prepared(given, plan_extra_action(situation, bearer, _attack(situation, bearer), given))

    def apply(self, context: Context, prepared: Prepared, occasion: Occasion) -> None:
        bearer = context.token(occasion.bearer or "")
        _attack(context, bearer).perform(context, bearer, prepared.plan)


def _attack(situation: Situation, bearer: Token) -> Action[Any]:
    """The game's plain attack."""
    attacks = (each for each in rule_set_of(situation).actions if each.intent == "attack")
    if attack := min(attacks, key=lambda each: each.id != "attack", default=None):
        return attack
    raise Refusal(f"{bearer.name} has no attack")


def plan_extra_action(situation: Situation, actor: Token, action: Action[Any], given: Arguments) -> Plan:
    """Plan an action that an ability pays for, on anyone's turn. The game's other limits still hold."""
    if situation.rules.is_down(actor):
        raise Refusal(f"{actor.name} is down")
    actor = rule_set_of(situation).as_for_an_extra_action(actor)
    if reason := situation.rules.prohibition(situation, actor, action) or action.obstacle(situation, actor):
        raise Refusal(reason)
    plan: Plan = action.plan(
        situation, actor, check_arguments(situation, action.needs(situation, actor), given)
    )
    return plan


EFFECTS: Mapping[str, EffectRule] = {
    each.id: each
    for each in (
        *(_Command(command) for command in GM_COMMANDS.values() if command.id not in REFUSED_EFFECTS),
        *(Halt(), Reroll(), Cancel(), ReduceDamage(), Strike()),
    )
}
