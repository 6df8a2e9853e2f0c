"""Holding an action: it is paid for at once, and lost after a round or with any other action."""

from dataclasses import replace
from typing import Any

from engine.fight.actions.action import Action
from engine.fight.actions.context import Context
from engine.fight.actions.ruleset import rule_set_of
from engine.fight.state.commands import Arguments
from engine.fight.state.questions import Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.token import HeldAction, Pace
from engine.rules.chronicle.action_costs import BRIEF, MANOEUVRE, TACTICAL
from engine.rules.chronicle.actions.abilities import HeldAbility
from engine.rules.chronicle.actions.board import fits_aboard
from engine.rules.chronicle.actions.movement import HeldMove, JumpDown
from engine.rules.chronicle.networks import why_cannot_hack
from engine.rules.chronicle.status import Trooper
from engine.rules.common.actions import held_actions
from engine.rules.common.simple_actions import SimplePlan

_SLOTS = (TACTICAL.id, MANOEUVRE.id, BRIEF.id)
_HOLDABLE_EARLY = ("grapple", "escape", "heal", "compose", "hide", "stand", "pick-up")
"""Actions that can be held while unavailable, as they may become possible before the trigger."""
_HOLDABLE_EARLY_BY_HACKER = ("exploit", "boot", "reboot")


class Hold(held_actions.Hold):
    id, label, slot = "hold", "Hold", "various"
    help = "Pay for an action now, and take it at its trigger. Any other action loses it, as does a round."

    def holdable(self, situation: Situation) -> held_actions.Holdable:
        costly = (each for each in rule_set_of(situation).actions if each.slot in _SLOTS)
        actions = (each for each in costly if not isinstance(each, JumpDown))
        return {action.id: action for action in (*actions, HeldMove(), HeldAbility())}

    def can_hold(self, situation: Situation, actor: Trooper, action: Action[Any]) -> bool:
        if isinstance(action, HeldAbility):
            prices = [action.price(situation, each) for each in action.usable(situation, actor).values()]
        else:
            prices = [situation.rules.slot(action.slot).cost]
        vehicles = (each for each in situation.tokens if each.sheet.vehicle)
        return any(situation.can_afford(actor, price) for price in prices) and (
            action.id in _HOLDABLE_EARLY
            or (action.id in _HOLDABLE_EARLY_BY_HACKER and not why_cannot_hack(situation, actor))
            or (action.id == "board" and fits_aboard(actor) and any(vehicles))
            or super().can_hold(situation, actor, action)
        )

    def obstacle(self, situation: Situation, actor: Trooper) -> str | None:
        has_action = any(actor.budget.get(slot) for slot in _SLOTS)
        return None if has_action else f"{actor.name} has no action left to hold"

    def plan(self, situation: Situation, actor: Trooper, arguments: Arguments) -> SimplePlan:
        if "action" not in arguments:
            raise Refusal(f"{actor.name} has no action that it could hold")
        action = self.holdable(situation)[arguments["action"]]
        plan = super().plan(situation, actor, arguments)
        slot = situation.rules.slot(arguments.get("effort", action.slot))
        if isinstance(action, HeldAbility):
            slot = situation.rules.slot(action.usable(situation, actor)[arguments["ability"]].cost)
        return replace(plan, title=f"Hold {action.label}", cost=slot.cost)


class TakeHeldAction(held_actions.TakeHeldAction):
    id, label, slot = "held-action", "Held action", "free"
    help = "The action that was held, offered when its trigger comes. It aims at whoever set that off."
    hold = Hold()

    def reach(self, reactor: Trooper) -> float:
        weapon = reactor.status.inventory.wielded.spec
        return max(weapon.range, 1) if weapon.is_melee else 1

    def carry_out(self, context: Context, id: str, held: HeldAction, subject: str) -> None:
        super().carry_out(context, id, held, subject)
        if not context.has_the_turn(context.token(id)):
            context.put(replace(context.token(id), pace=Pace()))
