"""The GM's commands for reaction policies, real dice, and whether the players see odds."""

from dataclasses import replace
from typing import Any, get_args

from engine.fight.actions.action import GmCommand, Plan
from engine.fight.actions.context import Context
from engine.fight.gm.base import any_targets, log_for_gm, options
from engine.fight.state.commands import Arguments, Parameter
from engine.fight.state.questions import Option, Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.state import OddsShown, ReactionPolicy
from engine.scenario.wording import listed, quoted, sentence, unknown


def _change(context: Context, **changes: Any) -> None:
    context.change(table_settings=replace(context.state.table_settings, **changes))


def _side(situation: Situation, name: str) -> str:
    if name.lower() not in situation.sides:
        raise Refusal(sentence(unknown("side", name, situation.sides)))
    return name.lower()


def reactions_of(situation: Situation) -> tuple[Option, ...]:
    """The reactions and choices that can have a policy."""
    rules = situation.rules
    return (
        Option("all", "All reactions"),
        *(Option(each.id, each.label) for each in rules.reactions),
        *options(rules.choices),
        *options(situation.abilities_that_ask),
    )


class SetReaction(GmCommand):
    id, label, icon = "set-reaction", "Reactions", "lightning-bolt"
    help = "Have tokens, or a whole side, always take a reaction, never take it, or be asked."

    def needs(self, situation: Situation) -> tuple[Parameter, ...]:
        return (
            any_targets(situation, optional=True),
            Parameter("side", "text", "Side", optional=True),
            Parameter("reaction", "option", "Reaction", optional=True, options=reactions_of(situation)),
            Parameter("habit", "option", "Habit", options=options((*get_args(ReactionPolicy), "unset"))),
        )

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        if ("targets" in arguments) == ("side" in arguments):
            raise Refusal('A habit is set either for "targets" or for a "side"')
        field = "side_policies" if "side" in arguments else "token_policies"
        owners = arguments.get("targets") or (_side(context, arguments["side"]),)
        reaction, policy = arguments["reaction"], arguments["habit"]
        policies = dict(getattr(context.state.table_settings, field))
        policies |= {(who, reaction): policy for who in owners}
        _change(context, **{field: {key: value for key, value in policies.items() if value != "unset"}})
        names = [context.token(id).name for id in arguments.get("targets", ())] or [sentence(owners[0])]
        label = next(each.label for each in reactions_of(context) if each.id == reaction)
        log_for_gm(context, f"{listed(names)}: {label} is set to {quoted(policy)}")


class SetDice(GmCommand):
    id, label, icon = "set-dice", "Dice", "dice-d20"
    help = "Have tokens, or a whole side, roll real dice, or leave their rolls to Enfilade."

    def needs(self, situation: Situation) -> tuple[Parameter, ...]:
        return (
            any_targets(situation, optional=True),
            Parameter("side", "text", "Side", optional=True),
            Parameter("real", "flag", "Real dice", optional=True),
        )

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        """Setting a side sets all of its tokens, whatever each was set to."""
        if ("targets" in arguments) == ("side" in arguments):
            raise Refusal('Dice are set either for "targets" or for a "side"')
        settings, is_real = context.state.table_settings, arguments.get("real", True)
        if "targets" in arguments:
            _change(
                context, token_dice={**settings.token_dice, **dict.fromkeys(arguments["targets"], is_real)}
            )
            who = listed([context.token(id).name for id in arguments["targets"]])
        else:
            side = _side(context, arguments["side"])
            own = {token.id for token in context.tokens if token.side == side}
            _change(
                context,
                real_dice=tuple(each for each in settings.real_dice if each != side) + (side,) * is_real,
                token_dice={id: each for id, each in settings.token_dice.items() if id not in own},
            )
            who = sentence(side)
        log_for_gm(context, f"{who}: {'real dice' if is_real else 'Enfilade rolls'}")


class ShowOdds(GmCommand):
    id, label, icon = "show-odds", "Show the odds", "percent"
    help = "Show the players all the odds against foes, none of them, or those that they have learned."
    parameters = (
        Parameter("shown", "flag", "Shown", optional=True),
        Parameter("learned", "flag", "Only as they are learned", optional=True),
    )

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        odds = odds_asked_for(arguments)
        context.change(table_settings=context.state.table_settings.with_odds(odds))
        words = {"all": "all the odds", "none": "no odds", "learned": "the odds that they have learned"}
        log_for_gm(context, f"The players are shown {words[odds]}")


def odds_asked_for(arguments: Arguments) -> OddsShown:
    return "none" if arguments.get("shown") is False else "learned" if arguments.get("learned") else "all"
