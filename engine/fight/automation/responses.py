"""Setting off one token's abilities for one event, and asking it about those that are its choice."""

from collections.abc import Callable
from dataclasses import replace
from typing import cast

from pydantic import BaseModel

from engine.fight.actions.action import Plan
from engine.fight.actions.context import Context
from engine.fight.actions.ruleset import rule_set_of
from engine.fight.actions.watches import fire, may_fire
from engine.fight.automation.abilities import (
    SheetAbility,
    ability_action,
    is_asked,
    ready_abilities,
    response_price,
)
from engine.fight.automation.effects import is_half
from engine.fight.automation.occasions import Occasion
from engine.fight.automation.running import reason_none_applies, run_effects
from engine.fight.gm.base import log_for_gm
from engine.fight.mechanics.uses import uses_left, with_use_spent
from engine.fight.state.events import Event, Harming, UsingAbility
from engine.fight.state.log import Callout, Entry
from engine.fight.state.questions import Choice, Option, Refusal
from engine.fight.state.sentences import Wording
from engine.fight.state.situation import Situation
from engine.fight.state.token import Token
from engine.fight.state.words import Words, if_known, if_own, if_seen, say
from engine.scenario.triggers import EVENTS_OF_EFFECT, SELF, AbilityEvent
from engine.scenario.wording import counted, sentence

_PROMPTS: dict[AbilityEvent, Callable[[Token, object, object], Words]] = {
    "combat-starts": lambda own, *_: say("A combat starts for {}.", own),
    "turn-starts": lambda own, *_: say("{}'s turn starts.", own),
    "turn-ends": lambda own, *_: say("{}'s turn is ending.", own),
    "is-attacked": lambda own, other, _: say("{} attacks {}.", other, own),
    "misses": lambda own, other, _: say("{} misses {}.", own, other),
    "is-missed": lambda own, other, _: say("{} misses {}.", other, own),
    "would-be-damaged": lambda own, _, amount: say("{} is about to take {} damage.", own, amount),
    "hits": lambda own, other, _: say("{} has hit {}.", own, other),
    "criticals": lambda own, other, _: say("{} has critically hit {}.", own, other),
    "downs": lambda own, other, _: say("{} has downed {}.", own, other),
    "is-hit": lambda own, other, _: say("{} has hit {}.", other, own),
    "is-damaged": lambda own, *_: say("{} has been damaged.", own),
    "is-downed": lambda own, *_: say("{} has been downed.", own),
    "ally-is-hit": lambda _, other, ally: say("{} has hit {}.", other, ally),
    "enemy-enters-reach": lambda own, other, _: say("{} has come into {}'s reach.", other, own),
    "enemy-leaves-reach": lambda own, other, _: say("{} is leaving {}'s reach.", other, own),
    "enemy-uses-ability": lambda _, other, name: say("{} is using {}.", other, name),
}
"""Each takes the bearer, the other party, and the ally, the amount or the ability."""
_SCRATCH = 2
_HEALTHY = 0.6


def respond(
    context: Context,
    when: AbilityEvent,
    occasion: Occasion,
    wanted: Callable[[SheetAbility], bool] = lambda _: True,
) -> Event | None:
    """Those that just happen go first. Returns the event as amended."""
    done: set[str] = set()
    while ready := [
        each
        for each in ready_abilities(context, when, occasion)
        if each.name not in done and wanted(each) and may_fire(context, (occasion.bearer, each.name))
    ]:
        ability = next((each for each in ready if not is_asked(each)), None)
        if ability is None and (ability := _ask(context, when, ready, occasion)) is None:
            break
        done.add(ability.name)
        occasion = replace(occasion, event=_use(context, ability, occasion))
        is_settled = any(getattr(occasion.event, key, False) for key in ("is_rerolled", "is_cancelled"))
        if is_settled or getattr(occasion.event, "amount", None) == 0:
            break
    return occasion.event


def _ask(
    context: Context, when: AbilityEvent, abilities: list[SheetAbility], occasion: Occasion
) -> SheetAbility | None:
    """One that could do nothing is not offered."""
    bearer, offered = context.token(occasion.bearer or ""), {}
    for ability in abilities:
        try:
            is_planned = _plan(context, ability, occasion) is not None
            if not is_planned and (reason := reason_none_applies(context, ability.do, occasion)):
                raise Refusal(reason)
            offered[ability.name] = ability
        except Refusal as refusal:
            log_for_gm(context, f"{bearer.name} is not offered {ability.name}", str(refusal))
    if not offered:
        return None
    other = context.token(occasion.other) if occasion.other else "someone"
    third: object = context.token(occasion.ally) if occasion.ally else getattr(occasion.event, "amount", "")
    if isinstance(occasion.event, UsingAbility):
        third = if_seen(context.token(occasion.event.token), occasion.event.name, "an ability")
    options = tuple(_option(context, bearer, each, occasion) for each in offered.values())
    choice = Choice(bearer.id, _PROMPTS[when](bearer, other, third), options, about=occasion.other)
    return offered.get(context.choose(choice) or "")


def _option(situation: Situation, bearer: Token, ability: SheetAbility, occasion: Occasion) -> Option:
    left = uses_left(bearer, ability)
    text = ability.text or Wording(situation.rules).sentence(cast(BaseModel, ability))
    note = f"{counted(left, 'use')} left · {text}" if left else text
    merit = -1 if _is_a_waste(situation, bearer, ability, occasion) else None
    return Option(ability.name, sentence(ability.name), if_own(bearer, note), "star-four-points", merit=merit)


def _is_a_waste(situation: Situation, bearer: Token, ability: SheetAbility, occasion: Occasion) -> bool:
    """For the computer: whether it would only help a foe, hurt its bearer, or waste a scarce use."""
    is_scarce_and_early = ability.uses is not None and situation.rules.health(bearer).share > _HEALTHY

    def is_useless(effect: dict[str, object]) -> bool:
        is_on_self = effect.get("targets") in (SELF, (SELF,))
        if effect["do"] == "reduce-damage" and isinstance(occasion.event, Harming):
            return is_scarce_and_early and occasion.event.amount <= _SCRATCH * (1 + is_half(effect["amount"]))
        return {
            "reroll": ability.when == "is-missed",
            "restore": is_on_self and is_scarce_and_early,
            "damage": is_on_self,
        }.get(str(effect["do"]), False)

    verdicts = [
        *map(is_useless, ability.do),
        *[is_scarce_and_early and not occasion.ally] * bool(ability.heals),
    ]
    return bool(verdicts) and all(verdicts)


def _plan(situation: Situation, ability: SheetAbility, occasion: Occasion) -> Plan | None:
    action = ability_action(rule_set_of(situation))
    assert action and occasion.bearer
    return action.plan_response(situation, situation.token(occasion.bearer), ability, occasion)


def _use(context: Context, ability: SheetAbility, occasion: Occasion) -> Event | None:
    action, bearer, event = (
        ability_action(rule_set_of(context)),
        context.token(occasion.bearer or ""),
        occasion.event,
    )
    try:
        plan = _plan(context, ability, occasion)
    except Refusal as refusal:
        log_for_gm(context, f"{bearer.name}'s {ability.name} is skipped", str(refusal))
        return event

    def effects() -> None:
        nonlocal event
        context.put(with_use_spent(bearer.paying(response_price(context, ability)), ability))
        _log_use(context, bearer, ability)
        own = [each for each in ability.do if plan is None or each["do"] in EVENTS_OF_EFFECT]
        event = run_effects(context, ability.name, own, occasion)
        if action and plan:
            action.perform_response(context, context.token(bearer.id), plan)

    fire(context, (bearer.id, ability.name), effects)
    return event


def _log_use(context: Context, bearer: Token, ability: SheetAbility) -> None:
    """Those who do not know the bearer's sheet see only what comes of it."""
    cue = Callout(bearer.id, if_known(bearer, sentence(ability.name)))
    text = if_known(bearer, say("{} uses {}", bearer, ability.name))
    context.log(
        Entry(text, (if_known(bearer, ability.text),) * bool(ability.text), about=(bearer.id,), cues=(cue,))
    )
