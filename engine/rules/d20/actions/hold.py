"""Readying a Standard action, and taking it when its trigger comes."""

from typing import Any

from engine.fight.actions.action import Action, Plan
from engine.fight.actions.context import Context
from engine.fight.actions.ruleset import rule_set_of
from engine.fight.state.commands import Arguments
from engine.fight.state.questions import Choice
from engine.fight.state.situation import Situation
from engine.fight.state.token import HeldAction
from engine.fight.state.words import say
from engine.rules.common.actions.held_actions import Hold, Holdable, TakeHeldAction
from engine.rules.d20.action_costs import REACTION, STANDARD, attacks_left
from engine.rules.d20.actions.abilities import ReadiedAbility
from engine.rules.d20.actions.movement import speed_of
from engine.rules.d20.actions.skills import Hide
from engine.rules.d20.status import AttackSequence, Fighter
from engine.rules.d20.wielding import best_rate, melee_wielding


class Ready(Hold):
    id, label, slot, verb = "ready", "Ready", "full", "readies"
    help = (
        "Hold a Standard action, and your Reaction, for a trigger before your next turn. You may still move."
    )

    def holdable(self, situation: Situation) -> Holdable:
        actions = (action for action in rule_set_of(situation).actions if action.slot == STANDARD.id)
        return {action.id: action for action in (*actions, ReadiedAbility())}

    def can_hold(self, situation: Situation, actor: Fighter, action: Action[Any]) -> bool:
        """Hide can always be readied, because the token may still move into cover."""
        return isinstance(action, Hide) or super().can_hold(situation, actor, action)

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        return None if situation.can_afford(actor, REACTION.cost) else f"{actor.name} has no Reaction left"

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        super().do(context, actor.with_pace(left=actor.pace.left + speed_of(context, actor)), arguments)


class ReadiedAction(TakeHeldAction):
    id, label, slot = "readied-action", "Readied action", "reaction"
    help = "The action that was readied, offered when its trigger comes. It aims at whoever set that off."
    hold = Ready()

    def reach(self, reactor: Fighter) -> float:
        wielding = melee_wielding(reactor)
        return wielding.reach if wielding else 1

    def poised(self, reactor: Fighter) -> Fighter:
        """Mark the action as readied. It is paid for already, so no ability changes its cost."""
        return reactor.with_status(attacks=AttackSequence(is_readied=True))

    def carry_out(self, context: Context, id: str, held: HeldAction, subject: str) -> None:
        super().carry_out(context, id, held, subject)
        while self._attacks_again(context, context.token(id), held, context.token(subject)):
            super().carry_out(context, id, held, subject)
        context.put(context.token(id).with_status(attacks=AttackSequence()))

    def _attacks_again(self, context: Context, reactor: Fighter, held: HeldAction, subject: Fighter) -> bool:
        """A whole Standard action was readied, so a quick weapon has all its attacks."""
        if context.rules.is_down(reactor) or not attacks_left(reactor, best_rate(reactor)):
            return False

        def plan_in(then: Situation) -> Plan | None:
            return self.plan_against(then, reactor, held, then.token(subject.id))

        if plan_in(context) is None:
            return False
        prompt, option = (
            say("{} has another attack.", reactor),
            self.option_for(context, reactor, held, plan_in),
        )
        return bool(context.choose(Choice(reactor.id, prompt, (option,), about=subject.id)))
