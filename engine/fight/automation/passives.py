"""Passive abilities. One that has conditions or uses gives its condition only while they allow."""

from dataclasses import replace

from engine.fight.actions.context import Context
from engine.fight.actions.ruleset import RuleSet
from engine.fight.automation.abilities import SheetAbility, abilities_of
from engine.fight.automation.occasions import Occasion, all_hold
from engine.fight.mechanics.uses import uses_left
from engine.fight.state.events import Cause
from engine.fight.state.situation import Situation
from engine.fight.state.token import Token


def with_passive_abilities(rules: RuleSet, token: Token) -> Token:
    """For `muster`: the token with the conditions of those of its passive abilities that always hold."""
    for ability in token.sheet.abilities:
        if ability.passive and not ability.is_conditional:
            token = token.gaining(ability.condition(rules.units_per_cell))
    return token


def passives_in_force(situation: Situation, token: Token, cause: Cause | None) -> list[SheetAbility]:
    """The conditional ones. `cause` is the attack that the token makes or suffers."""
    conditional = [each for each in abilities_of(situation, token) if each.is_conditional]
    if not conditional or situation.rules.is_gone(token):
        return []
    if token.id in situation.state.tokens and token is not situation.token(token.id):
        situation = situation.supposing(token)
    occasion = Occasion(token.id, cause.other_than(token.id) if cause else None, cause)
    return [
        each
        for each in conditional
        if uses_left(token, each) != 0 and all_hold(situation, each.conditions, occasion)
    ]


def in_attack(situation: Situation, token: Token, cause: Cause | None) -> Token:
    """The token with the passive abilities that hold in this attack. Build the attack's rolls from it."""
    if not (token.conditions or getattr(token.sheet, "abilities", ())):
        return token
    held = passives_in_force(situation, token, cause)
    if not held and not any(each.is_conditional for each in token.conditions):
        return token
    units = situation.rules.units_per_cell
    given = (replace(each.condition(units), is_conditional=True) for each in held)
    conditions = (*(each for each in token.conditions if not each.is_conditional), *given)
    return replace(token, conditions=conditions)


def update_passives(context: Context) -> None:
    """Give each token the passive abilities that hold outside any attack, for its other rolls."""
    for token in context.tokens:
        updated = in_attack(context, token, None)
        if updated is not token and set(map(repr, updated.conditions)) != set(map(repr, token.conditions)):
            context.put(updated)
