"""Applying the GM's ruling to one command."""

from dataclasses import replace
from typing import Literal

from engine.fight.actions.action import Plan
from engine.fight.actions.context import Context
from engine.fight.dice.formulas import Formula
from engine.fight.state.events import AttackResolved, Cause
from engine.fight.state.log import Callout, Cue, Entry, Strike
from engine.fight.state.questions import Refusal
from engine.fight.state.rulings import Ruling
from engine.fight.state.situation import Situation
from engine.fight.state.state import State
from engine.fight.state.token import Token
from engine.fight.state.words import openly, say
from engine.scenario.wording import sentence, unknown


def distribute_ruling(state: State, actor: str, ruling: Ruling) -> State:
    """Give each token its part of the ruling, because a roll is built from its token alone."""
    tokens = {
        id: replace(token, ruling=ruling.share_of(id, id == actor)) for id, token in state.tokens.items()
    }
    return replace(state, tokens=tokens)


def ruling_notes(state: State, ruling: Ruling, plan: Plan) -> tuple[str, ...]:
    return (
        *(f"waived: {reason}" for label, reason in plan.rows[:1] if ruling.waives and label == "Waived"),
        *(f"{boost.name}: {boost}" for boost in ruling.boosts),
        *(f"{_spelt_out(state, change.name)} is {change.value}" for change in ruling.changes),
    )


def _spelt_out(state: State, name: str) -> str:
    id, _, rest = name.partition(": ")
    return f"{state.tokens[id].name}'s {rest}" if rest and id in state.tokens else name


def check_declarable(situation: Situation, ruling: Ruling, plan: Plan) -> None:
    types = situation.rules.damage_types
    if types and ruling.damage_type not in (None, *types):
        raise Refusal(sentence(unknown("damage type", ruling.damage_type, types)))
    if ruling.outcome is not None and not plan.aims:
        raise Refusal("A hit or a miss can only be declared for an action that has a target")


def declare_outcome(context: Context, actor: Token, plan: Plan, outcome: int | Literal["miss"]) -> None:
    """Apply the hit or miss that the GM has declared, with no roll."""
    for target in (context.token(aim.target) for aim in plan.aims):
        is_hit = outcome != "miss"
        text = (
            say("{} hits {} for {}", actor, target, outcome) if is_hit else say("{} misses {}", actor, target)
        )
        cues: tuple[Cue, ...] = (
            Strike(actor.id, target.id, is_hit),
            *[Callout(target.id, "Miss")] * (not is_hit),
        )
        context.log(
            Entry(
                text,
                (openly("as the GM declares"),),
                about=(actor.id, target.id),
                cues=cues,
                outcome="hit" if is_hit else "miss",
            )
        )
        if isinstance(outcome, int):
            deal_gm_damage(context, target, outcome, actor.ruling.damage_type, Formula(bonus=outcome))
        context.notify(AttackResolved(replace(plan.cause or Cause(actor.id), target=target.id), is_hit))


def deal_gm_damage(context: Context, token: Token, amount: int, type: str | None, dice: Formula) -> None:
    """In a game that has no damage types, any word is a type, and is only logged."""
    if type and type in context.rules.damage_types:
        context.rules.deal_damage(context, token.id, amount, type, dice)
        return
    if type:
        context.log(Entry(say("{} is dealt {} damage", token, type), about=(token.id,)))
    context.rules.hurt(context, token.id, amount)
