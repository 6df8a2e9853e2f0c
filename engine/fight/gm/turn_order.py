"""Changing who acts when."""

from dataclasses import replace
from typing import ClassVar

from engine.fight.actions.action import GmCommand, Plan
from engine.fight.actions.context import Context
from engine.fight.gm.base import SCORES, any_targets, log_for_gm
from engine.fight.mechanics import turns
from engine.fight.mechanics.initiative import combat_of, reroll_initiative, set_initiative
from engine.fight.state.commands import TARGET, Arguments, Parameter
from engine.fight.state.events import TriggerFired
from engine.fight.state.log import Entry
from engine.fight.state.questions import Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.token import Token
from engine.fight.state.words import if_own, say


def _is_acting(situation: Situation, token: Token) -> bool:
    return combat_of(situation).turn == token.id


def _put_after(context: Context, id: str, anchor: str | None) -> None:
    """Move a token in the order. Its score goes between its neighbours', so a newcomer cannot displace it."""
    scores = [(other, score) for other, score in combat_of(context).initiative.items() if other != id]
    if anchor not in (None, *dict(scores)):
        raise Refusal(f"{context.token(anchor or '').name} is not another token in the turn order")
    place = [other for other, _ in scores].index(anchor) + 1 if anchor else 0
    above, below = scores[max(place - 1, 0) : place], scores[place : place + 1]
    neighbours = [score for _, score in above + below] or [combat_of(context).initiative[id]]
    scores.insert(place, (id, sum(neighbours) / len(neighbours) + bool(below) - bool(above)))
    combat = combat_of(context)
    passed_over = tuple(each for each in combat.passed_over if each != id)
    passed_over += (id,) if anchor in combat.passed_over else ()
    context.change(combat=replace(combat, initiative=dict(scores), passed_over=passed_over))


class _OnACombatant(GmCommand):
    parameters: ClassVar[tuple[Parameter, ...]] = (TARGET,)

    def obstacle(self, situation: Situation, token: Token) -> str | None:
        return None if token in situation.combatants else f"{token.name} is not in the turn order"


class GiveTurn(_OnACombatant):
    id, label, icon = "give-turn", "Give the turn", "account-arrow-left"
    help = "End the present turn, and go on from this token's. One that has acted gets an extra turn."

    def obstacle(self, situation: Situation, token: Token) -> str | None:
        return super().obstacle(situation, token) or (
            f"It is already {token.name}'s turn" if _is_acting(situation, token) else None
        )

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        (id,) = arguments["targets"]
        context.log(Entry(say("The turn goes to {}", context.token(id)), about=(id,)))
        turns.give_turn(context, id)


class SkipTurn(_OnACombatant):
    id, label, icon = "skip-turn", "Skip a turn", "debug-step-over"
    help = "A token misses the rest of its turn, or else its next one."

    def obstacle(self, situation: Situation, token: Token) -> str | None:
        return super().obstacle(situation, token) or (
            f"{token.name} will already miss a turn" if token.id in combat_of(situation).skipping else None
        )

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        token, combat = context.token(arguments["targets"][0]), combat_of(context)
        if _is_acting(context, token):
            context.log(Entry(say("{} misses the rest of the turn", token), about=(token.id,)))
            turns.finish_turn(context)
        else:
            context.change(combat=replace(combat, skipping=(*combat.skipping, token.id)))
            log_for_gm(context, f"{token.name} will miss a turn")


class DelayTurn(_OnACombatant):
    id, label, icon = "postpone-turn", "Delay the turn", "timer-sand"
    help = "The token that is acting goes on, with what it has left, after another that has yet to act."
    parameters = TARGET, Parameter("after", "tokens", "Whom it waits for")

    def obstacle(self, situation: Situation, token: Token) -> str | None:
        if reason := super().obstacle(situation, token):
            return reason
        is_own = _is_acting(situation, token) and not combat_of(situation).interrupted
        return None if is_own else f"It is not {token.name}'s own turn"

    def plan(self, situation: Situation, arguments: Arguments) -> Plan:
        anchor = situation.token(arguments["after"][0])
        if anchor.id not in combat_of(situation).yet_to_act:
            raise Refusal(f"{anchor.name} does not act later in this round")
        return Plan(title=f"Wait until after {anchor.name}")

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        (id,), (anchor,) = arguments["targets"], arguments["after"]
        context.log(Entry(say("{} delays", context.token(id)), about=(id,)))
        _put_after(context, id, anchor)
        turns.delay_turn(context)
        turns.start_next_turn(context)


class Reorder(_OnACombatant):
    id, label, icon = "reorder", "Reorder", "swap-vertical"
    help = "Put a token after another in the turn order, or else first."
    parameters = TARGET, Parameter("after", "tokens", "Whom it follows", optional=True)

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        (id,), (anchor,) = arguments["targets"], arguments.get("after", (None,))
        _put_after(context, id, anchor)
        place = f"after {context.token(anchor).name}" if anchor else "first"
        log_for_gm(context, f"{context.token(id).name} now acts {place}")


class SetInitiative(_OnACombatant):
    id, label, icon = "set-initiative", "Set initiative", "sort-numeric-descending"
    help = "Give a token its score in the turn order."
    parameters = TARGET, Parameter("score", "number", "Score", bounds=SCORES)

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        (id,) = arguments["targets"]
        set_initiative(context, id, arguments["score"])
        log_for_gm(context, f"{context.token(id).name} has initiative {arguments['score']:g}")


class RollInitiative(_OnACombatant):
    id, label, icon = "roll-initiative", "Roll initiative again", "dice-d20"
    help = "Roll new scores, with real dice for a side that uses them. The first yet to act takes the turn."

    def needs(self, situation: Situation) -> tuple[Parameter, ...]:
        return (any_targets(situation),)

    def obstacle(self, situation: Situation, token: Token) -> str | None:
        if reason := super().obstacle(situation, token):
            return reason
        if token.fixed_initiative is not None:
            return f"{token.name}'s initiative is fixed"
        return "A turn has been interrupted" if combat_of(situation).interrupted else None

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        turns.delay_turn(context)
        reroll_initiative(context, arguments["targets"])
        turns.start_next_turn(context)


class FireTrigger(GmCommand):
    id, label, icon = "fire-trigger", "Fire the trigger", "flash"
    help = "Say that what a token is waiting for has happened, so that its held action is offered."
    parameters = (TARGET,)

    def obstacle(self, situation: Situation, token: Token) -> str | None:
        return None if token.held else f"{token.name} is not waiting for anything"

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        token = context.token(arguments["targets"][0])
        context.log(Entry(if_own(token, say("The event comes for {}", token)), about=(token.id,)))
        context.announce(TriggerFired(token.id))
