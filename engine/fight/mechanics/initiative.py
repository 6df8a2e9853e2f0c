"""Who is in a combat, and in what order."""

from collections.abc import Sequence
from dataclasses import replace

from engine.fight.actions.context import Context
from engine.fight.mechanics.durations import count_down
from engine.fight.state.questions import Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.state import Combat
from engine.fight.state.token import Token


def combat_of(situation: Situation) -> Combat:
    if situation.state.combat is None:
        raise Refusal("There are no turns until a combat starts")
    return situation.state.combat.with_acted()


def add_to_order(context: Context, id: str, score: float | None = None) -> None:
    """Add a token to the turn order. If its place has already passed, it waits for the next round."""
    token = context.token(id)
    context.put(replace(token, asleep=False, budget=context.rules.full_budget(token)))
    set_initiative(context, id, _score(context, id, context.combatants) if score is None else score)
    combat = combat_of(context)
    order, present = list(combat.initiative), (*combat.interrupted, combat.turn)[0]
    is_ahead = {present, *combat.yet_to_act}.isdisjoint(order[: order.index(id)])
    if is_ahead and present in combat.acted and id not in combat.acted:
        context.change(combat=replace(combat, acted=(*combat.acted, id)))
        count_down(context, id, "start")
        count_down(context, id, "end")


def reroll_all_initiative(context: Context) -> None:
    """Roll everyone's initiative for a new round."""
    order = context.combatants
    for number, token in enumerate(order):
        set_initiative(context, token.id, _score(context, token.id, order[:number]))


def reroll_initiative(context: Context, ids: Sequence[str]) -> None:
    """Roll these tokens' initiative again. Any that have acted in this round do not act twice."""
    combat = combat_of(context)
    others = {id: score for id, score in combat.initiative.items() if id not in ids}
    context.change(combat=replace(combat, initiative=others))
    for id in ids:
        set_initiative(context, id, _score(context, id, context.combatants))


def set_initiative(context: Context, id: str, score: float) -> None:
    """Ties go to the token that the scenario lists first. The others stay as the GM has ordered them."""
    rank = {other: number for number, other in enumerate(context.state.tokens)}
    scores = [(other, theirs) for other, theirs in combat_of(context).initiative.items() if other != id]
    beaten = (n for n, (other, theirs) in enumerate(scores) if (score, rank[other]) > (theirs, rank[id]))
    scores.insert(next(beaten, len(scores)), (id, score))
    context.change(combat=replace(combat_of(context), initiative=dict(scores)))


def _score(context: Context, id: str, placed: list[Token]) -> float:
    token = context.token(id)
    if token.fixed_initiative is not None:
        return token.fixed_initiative
    for other in placed if token.shares_initiative else ():
        if other.shares_initiative and other.group == token.group and not context.rules.is_down(other):
            return combat_of(context).initiative[other.id]
    return context.rules.roll_initiative(context, token)
