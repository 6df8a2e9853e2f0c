"""How abilities change the odds. A token is taken to use one unless its policy is never to."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import TypeVar

from engine.fight.automation.abilities import SheetAbility, has_effect, is_asked, ready_abilities
from engine.fight.automation.effects import is_half
from engine.fight.automation.occasions import Occasion
from engine.fight.automation.passives import in_attack
from engine.fight.dice.formula_parser import parse_formula
from engine.fight.dice.odds import Odds, certain, formula_odds
from engine.fight.state.events import Cause
from engine.fight.state.situation import Situation
from engine.fight.state.summary import Row
from engine.fight.state.token import Token
from engine.scenario.triggers import AbilityEvent
from engine.scenario.wording import sentence

T = TypeVar("T", bound=Hashable)


def reroll_for(situation: Situation, cause: Cause | None) -> SheetAbility | None:
    """The ability that would have the attack rolled again if it missed."""
    if cause is None or not cause.can_be_rerolled:
        return None
    own = _expected(situation, cause.token, "misses", "reroll", cause)
    return next(iter(own or _expected(situation, cause.target, "is-missed", "reroll", cause)), None)


def reroll_factor(situation: Situation, cause: Cause | None, hit: float) -> float:
    """What a reroll multiplies the chance of each kind of hit by."""
    return 2 - hit if reroll_for(situation, cause) else 1


def with_reroll(odds: Odds[T], is_miss: Callable[[T], bool]) -> Odds[T]:
    return odds.then(lambda outcome: odds if is_miss(outcome) else certain(outcome))


def after_reductions(situation: Situation, victim: Token, harm: Odds[int], cause: Cause | None) -> Odds[int]:
    """The odds of the damage that the victim's abilities leave."""
    for amount in _reductions(situation, victim, cause):
        harm = harm.then(partial(_reduced, amount))
    return harm


def _reductions(situation: Situation, victim: Token, cause: Cause | None) -> list[object]:
    abilities = _expected(situation, victim.id, "would-be-damaged", "reduce-damage", cause)
    return [each["amount"] for own in abilities for each in own.do if each["do"] == "reduce-damage"]


def _reduced(reduction: object, amount: int) -> Odds[int]:
    if is_half(reduction):
        return certain(amount // 2)
    return formula_odds(parse_formula(reduction)).map(lambda rolled: max(amount - max(rolled, 0), 0))


def attack_rows(situation: Situation, actor: Token, cause: Cause | None) -> tuple[Row, ...]:
    """For an attack's preview: the bonuses to its damage, a reroll, and what its target takes off."""
    harms = not (cause and cause.is_harmless)
    rows = [(each.name, str(each)) for each in in_attack(situation, actor, cause).boosts("damage") if harms]
    if reroll := reroll_for(situation, cause):
        rows.append((sentence(reroll.name), "a miss is rolled again"))
    if cause and cause.target and harms:
        for ability in _expected(situation, cause.target, "would-be-damaged", "reduce-damage", cause):
            amounts = (str(each["amount"]) for each in ability.do if each["do"] == "reduce-damage")
            rows.append((sentence(ability.name), f"takes {' and '.join(amounts)} off the damage"))
    return tuple(rows)


def _expected(
    situation: Situation, id: str | None, when: AbilityEvent, effect: str, cause: Cause | None
) -> list[SheetAbility]:
    bearer = situation.state.tokens.get(id or "")
    if bearer is None or not getattr(bearer.sheet, "abilities", ()):
        return []
    occasion, policy = (
        Occasion(id, cause.other_than(bearer.id) if cause else None, cause),
        situation.state.table_settings.policy,
    )
    ready = [
        each
        for each in ready_abilities(situation, when, occasion)
        if has_effect(each, effect) and not (is_asked(each) and policy(bearer, each.name) == "never")
    ]
    return [each for each in ready if each.is_free] + [each for each in ready if not each.is_free][:1]
