"""How the computer answers a choice, such as whether to take a reaction."""

from engine.fight.actions.ruleset import rule_set_of
from engine.fight.session.resolution import actions_of
from engine.fight.state.questions import Choice, Option
from engine.fight.state.situation import Situation
from engine.fight.visibility.stand_ins import as_believed
from engine.tactics.computer.capabilities import CapabilityCache, band_of
from engine.tactics.computer.scoring import health_left

_DEFAULT_MERIT = 0.01
_USUAL_CHANCE = 0.45


def best_option(choice: Choice) -> Option | None:
    """The option with the most merit, or None to decline. An unstated merit counts as a small gain."""
    if all(option.cell for option in choice.options):
        # A free step is as likely to put a foe out of reach as to escape from one.
        return None if choice.optional else choice.options[0]
    best = max(choice.options, key=_merit)
    return None if choice.optional and _merit(best) <= 0 else best


def best_answer(situation: Situation, choice: Choice) -> str | None:
    option = best_option(choice)
    if option is None or (choice.optional and _costs_a_better_attack(situation, choice, option)):
        return None
    return option.id


def _merit(option: Option) -> float:
    return _DEFAULT_MERIT if option.merit is None else option.merit


def _costs_a_better_attack(situation: Situation, choice: Choice, option: Option) -> bool:
    """Whether a defence would use up actions that the token's coming turn can spend better."""
    rules, token, combat = rule_set_of(situation), situation.token(choice.token), situation.state.combat
    reaction = next((each for each in rules.reactions if each.id == option.id), None)
    if reaction is None or option.merit is None or choice.about is None or not (combat and combat.turn):
        return False
    order, foe = list(combat.initiative), as_believed(situation, token.side, situation.token(choice.about))
    if order.index(token.id) <= order.index(combat.turn):
        return False
    capability_cache, band = CapabilityCache.of(rules), band_of(situation.distance(token, foe))
    own, theirs = capability_cache.capabilities(token), capability_cache.capabilities(foe)
    variant = next(iter(own.ranking(band) or own.ranking(1)), None)
    if variant is None or not theirs.ranking(band):
        return False
    left = rules.budget_at_turn_start(token.paying(reaction.cost(situation, token)))
    price = rules.slot(actions_of(rules)[variant.action].slot).cost
    if all(left.get(slot, 0) >= amount * own.repeats(variant) for slot, amount in price.items()):
        return False
    incoming = theirs.ranking(band)[0]
    spared = option.merit * theirs.damage(incoming, own, band) / theirs.repeats(incoming) / _USUAL_CHANCE
    forgone = own.damage(variant, theirs, band if own.ranking(band) else 1) / own.repeats(variant)
    return spared / health_left(situation, token) < forgone / health_left(situation, foe)
