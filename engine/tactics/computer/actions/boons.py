"""Abilities that neither attack nor heal, such as a battle cry or a curse. Each is found by trying it."""

from collections.abc import Iterator
from dataclasses import dataclass

from engine.fight.actions.ruleset import rule_set_of
from engine.fight.automation.abilities import abilities_of, ability_action
from engine.fight.session.resolution import why_unavailable
from engine.fight.state.commands import Command
from engine.fight.state.situation import Situation
from engine.fight.state.token import Condition, Token
from engine.scenario.wording import sentence
from engine.tactics.computer.action_variants import Variant, variants_of
from engine.tactics.computer.actions.attacks import ready_attacks
from engine.tactics.computer.lookahead import sample_outcomes
from engine.tactics.computer.scoring import Appraisal, Suggestion

_SAMPLES = 3
_NEAREST = 2
_WORTH_TRYING = 0.3
_WORTH_AN_ATTACK = 2
_HURT = 0.6
_WHOLE_HEALTH = 4
"""Worth is counted in conditions: one bonus for a friend, or one penalty for a foe, is 1."""


@dataclass(frozen=True)
class Boon(Suggestion):
    pass


def best_boon(appraisal: Appraisal, is_spare: bool) -> Boon | None:
    """Unless its actions are spare, it gives up its attack only for what helps or hinders several."""
    known, actor = appraisal.known, appraisal.actor
    action, foes = ability_action(rule_set_of(known)), [each for each in appraisal.foes if not each.asleep]
    if not (action and foes and abilities_of(known, actor)) or why_unavailable(known, actor, action):
        return None
    capabilities, boons = appraisal.capabilities, []
    if known.distance(actor, foes[0]) > capabilities.speed + appraisal.good_range:
        return None
    for variant in variants_of(known, actor, action):
        is_known = variant in capabilities.attacks or variant in capabilities.cures
        for command in () if is_known else _commands(known, actor, variant, foes):
            outcomes = list(sample_outcomes(known, command, _SAMPLES))
            worth = (
                sum(_worth(known, after, actor) + _room_won(appraisal, after) for after in outcomes)
                / _SAMPLES
            )
            if worth < _WORTH_TRYING:
                continue
            if is_spare or worth >= _WORTH_AN_ATTACK or ready_attacks(appraisal, outcomes[0]):
                boons.append(Boon(command, sentence(command.arguments["ability"]), worth))
    return max(boons, key=lambda each: each.score, default=None)


def _commands(known: Situation, actor: Token, variant: Variant, foes: list[Token]) -> Iterator[Command]:
    if not variant.aims:
        yield variant.command(actor)
        return
    friends = (each for each in known.tokens if each.side == actor.side and not known.rules.is_down(each))
    nearest = sorted(friends, key=lambda each: known.distance(actor, each))[:_NEAREST]
    yield from (variant.against(known, actor, each) for each in (*nearest, *foes[:_NEAREST]))


def _worth(before: Situation, after: Situation, actor: Token) -> float:
    worth, health = 0.0, before.rules.health
    for old in before.tokens:
        new, is_foe = after.token(old.id), before.are_enemies(actor, old)
        gained = (each for each in new.conditions if not old.has(each.id))
        good = sum(_goodness(each, is_foe) for each in gained)
        change = health(new).share - health(old).share
        good += _WHOLE_HEALTH * (change if health(old).share <= _HURT else min(change, 0))
        worth += -good if is_foe else good * before.scenario.are_allied(actor.side, old.side)
    return worth


def _room_won(appraisal: Appraisal, after: Situation) -> float:
    """One who fights up close gains by pulling a foe next to it, and one who shoots by pushing a foe off."""
    actor = appraisal.actor
    before, now = (
        any(each.distance(actor, each.token(foe.id)) <= 1 for foe in appraisal.foes)
        for each in (appraisal.known, after)
    )
    return now - before if appraisal.good_range <= 2 else before - now


def _goodness(condition: Condition, is_on_a_foe: bool) -> float:
    """For its bearer. One that only has a name, such as prone, is taken to be meant for whom it is put on."""
    if condition.forbids or condition.damage:
        return -1
    signs = [
        each.edge or (-1 if each.amount.signed.startswith(("-", "−")) else 1) for each in condition.boosts
    ]
    return max(min(sum(signs), 1), -1) if signs else -0.5 * is_on_a_foe
