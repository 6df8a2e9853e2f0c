"""From a command to its plan, and from there to its effect."""

from typing import Any

from engine.fight.actions import Action, Directive, Plan
from engine.fight.arguments import Arguments, checked
from engine.fight.commands import Command
from engine.fight.context import Context
from engine.fight.forcing import Compel, Push
from engine.fight.log import Entry
from engine.fight.moments import Acting, Resolved
from engine.fight.movement import step_out_from_under
from engine.fight.questions import Refusal
from engine.fight.situation import Situation
from engine.fight.state import Token
from engine.fight.templates import PlaceTemplate, RemoveTemplate
from engine.fight.triggers import FireTrigger
from engine.fight.turns import Wake
from engine.scenario.wording import listed, quoted, sentence, unknown

DIRECTIVES: dict[str, Directive] = {
    directive.id: directive
    for directive in (Wake(), FireTrigger(), Push(), Compel(), PlaceTemplate(), RemoveTemplate())
}


def why_unavailable(situation: Situation, actor: Token, action: Action[Any]) -> str | None:
    """Why the actor cannot take this action now, whatever the arguments."""
    active = situation.active
    if actor.asleep:
        return f"{actor.name} is asleep"
    if situation.rules.is_down(actor) and not action.while_down:
        return f"{actor.name} is down"
    if active and active.id != actor.id and not action.at_any_time:
        return f"It is {active.name}'s turn, not {actor.name}'s"
    cost = situation.rules.cost_of(situation, actor, action)
    return (
        situation.rules.prohibition(situation, actor, action)
        or situation.rules.shortfall(actor, cost)
        or action.obstacle(situation, actor)
    )


def plan_of(situation: Situation, command: Command) -> Plan:
    """What a command would do. Raises Refusal if it cannot be done."""
    if command.action in DIRECTIVES:
        directive = DIRECTIVES[command.action]
        return directive.plan(situation, _directive_arguments(situation, directive, command))
    action, actor = _action_and_actor(situation, command)
    if reason := why_unavailable(situation, actor, action):
        raise Refusal(reason)
    plan: Plan = action.plan(
        situation, actor, checked(situation, action.needs(situation, actor), command.arguments)
    )
    if reason := situation.rules.shortfall(actor, plan.cost or {}):
        raise Refusal(reason)
    return plan


def resolve(context: Context, command: Command) -> None:
    was_undecided = context.victors is None
    were_down = [token.id for token in context.tokens if context.rules.is_down(token)]
    if command.action in DIRECTIVES:
        directive = DIRECTIVES[command.action]
        arguments = _directive_arguments(context, directive, command)
        directive.perform(context, arguments, directive.plan(context, arguments))
    else:
        plan = plan_of(context, command)
        action, actor = _action_and_actor(context, command)
        context.put(
            actor.paying(context.rules.cost_of(context, actor, action) if plan.cost is None else plan.cost)
        )
        context.announce(Acting(actor.id, action.id))
        if action.while_down or not context.rules.is_down(context.token(actor.id)):
            action.perform(context, context.token(actor.id), plan)
    for id in were_down:
        if not context.rules.is_down(context.token(id)):
            step_out_from_under(context, id)
    context.announce(Resolved())
    if was_undecided and context.victors is not None:
        context.log(Entry(verdict(context.victors), tone="heading"))


def verdict(victors: tuple[str, ...]) -> str:
    return (
        f"Victory: {listed([sentence(side) for side in victors])}" if victors else "Nobody is left standing"
    )


def _action_and_actor(situation: Situation, command: Command) -> tuple[Action[Any], Token]:
    actions = {action.id: action for action in situation.rules.actions}
    if command.action not in actions and any(each.id == command.action for each in situation.rules.reactions):
        raise Refusal(
            f'{quoted(command.action)} is a reaction: list it under "react" in the command that provokes it'
        )
    if command.action not in actions:
        raise Refusal(sentence(unknown("action", command.action, [*actions, *DIRECTIVES, "undo", "redo"])))
    if command.actor is None:
        raise Refusal(f'{quoted(command.action)} needs an "actor"')
    return actions[command.action], situation.token_named(command.actor)


def _directive_arguments(situation: Situation, directive: Directive, command: Command) -> Arguments:
    if command.actor is not None:
        raise Refusal(f'{quoted(directive.id)} is a command of the GM\'s, and takes no "actor"')
    arguments = checked(situation, directive.needs(situation), command.arguments)
    for id in arguments.get("targets", ()):
        if reason := directive.obstacle(situation, situation.token(id)):
            raise Refusal(reason)
    return arguments
