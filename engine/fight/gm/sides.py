"""Who is on whose side."""

from dataclasses import replace
from itertools import combinations

from engine.fight.actions.action import GmCommand, Plan
from engine.fight.actions.context import Context
from engine.fight.gm.base import OnTokens, log_for_gm, options
from engine.fight.state.commands import Arguments, Parameter
from engine.fight.state.questions import Option, Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.token import Token
from engine.scenario.model import NEUTRAL, PLAYERS
from engine.scenario.wording import sentence

_LONGEST_NAME = 60


def sides_on_offer(situation: Situation) -> tuple[Option, ...]:
    hostile = (each for each in situation.sides if each not in (PLAYERS, NEUTRAL))
    return options(dict.fromkeys((*hostile, "foes", PLAYERS, NEUTRAL)))


class ChangeSide(OnTokens):
    id, label, icon = "change-side", "Change sides", "swap-horizontal"
    help = "Put tokens on another side, or on a new one. The neutral are nobody's enemies."

    def settings(self, situation: Situation) -> tuple[Parameter, ...]:
        return (Parameter("side", "text", "Side", options=sides_on_offer(situation)),)

    def apply(self, context: Context, token: Token, arguments: Arguments) -> None:
        side = " ".join(arguments["side"].lower().split())
        if not 0 < len(side) <= _LONGEST_NAME:
            raise Refusal(f"A side's name should have 1 to {_LONGEST_NAME} characters")
        context.put(replace(token, side=side, held=None))
        log_for_gm(context, f"{token.name} changes sides", f"{sentence(token.side)} → {sentence(side)}")


class SetAlliance(GmCommand):
    id, label, icon = "set-alliance", "Alliance", "handshake"
    help = "Make two sides allies, or enemies again."

    def needs(self, situation: Situation) -> tuple[Parameter, ...]:
        sides = options(side for side in situation.sides if side != NEUTRAL)
        return (
            Parameter("side", "option", "Side", options=sides),
            Parameter("with", "option", "With", options=sides),
            Parameter("allied", "flag", "Allied", optional=True),
        )

    def perform(self, context: Context, arguments: Arguments, plan: Plan) -> None:
        pair, is_allied = (arguments["side"], arguments["with"]), arguments.get("allied", True)
        if pair[0] == pair[1]:
            raise Refusal("An alliance takes two sides")
        pairs = (each for group in context.scenario.alliances for each in combinations(group, 2))
        alliances = (*(each for each in pairs if set(each) != set(pair)), *[pair] * is_allied)
        context.change(map_changes={**context.state.map_changes, "alliances": alliances})
        relation = "allies" if is_allied else "enemies"
        log_for_gm(context, f"{sentence(pair[0])} and {sentence(pair[1])} are {relation}")
