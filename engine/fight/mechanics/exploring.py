"""Exploring: play between combats, with no turns and no limit on actions."""

from dataclasses import replace

from engine.fight.actions.context import Context
from engine.fight.actions.ruleset import RuleSet, rule_set_of
from engine.fight.mechanics.uses import with_uses_back
from engine.fight.state.log import Entry
from engine.fight.state.situation import Situation
from engine.fight.state.state import Knowledge
from engine.fight.state.token import Pace, Token
from engine.fight.state.words import list_words, say


def reset_turn_limits(context: Context) -> None:
    tokens = {
        id: _with_turn_limits_reset(rule_set_of(context), token) for id, token in context.state.tokens.items()
    }
    context.change(tokens=tokens, lead=None)


def halts_at_discovery(context: Context, id: str, before: Knowledge | None) -> bool:
    """Whether the token's side sees a foe or trap that it did not know of before. Logs the halt."""
    token = context.token(id)
    now = context.state.knowledge.get(token.side)
    if before is None or now is None:
        return False
    foes = [each for each in foes_in_sight(context, token.side) if each.id not in before.in_sight]
    traps = [
        each
        for each in now.map_objects.values()
        if each.danger and each.spares != token.side and each.id not in before.map_objects
    ]
    if news := [*foes, *traps]:
        context.log(Entry(say("{} halts at the sight of {}", token, list_words(news)), about=(id,)))
    return bool(news)


def foes_in_sight(situation: Situation, side: str) -> list[Token]:
    known, hostile = situation.state.knowledge.get(side), situation.scenario.are_hostile
    seen = (each for each in situation.tokens if known and each.id in known.in_sight)
    return [each for each in seen if hostile(side, each.side) and not situation.rules.is_down(each)]


def _with_turn_limits_reset(rules: RuleSet, token: Token) -> Token:
    eased = rules.at_ease(replace(token, budget=rules.full_budget(token), pace=Pace(), has_used_door=False))
    eased = with_uses_back(replace(eased, budget=rules.budget_at_turn_start(eased)), "round")
    return token if eased == token else eased
