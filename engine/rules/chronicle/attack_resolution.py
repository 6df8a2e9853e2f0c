"""Rolling an attack, and applying its damage, called shots and criticals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.fight.actions.action import Aim, Plan
from engine.fight.actions.context import Context
from engine.fight.actions.scenery_rules import Blast
from engine.fight.automation.attacks import is_rerolled, report_attack
from engine.fight.dice.rolls import Die
from engine.fight.mechanics.breakage import blast_scenery
from engine.fight.state.devices import devices_of
from engine.fight.state.events import Event
from engine.fight.state.log import Callout, Cue, Entry, Flash, Result, Strike
from engine.fight.state.situation import Situation
from engine.fight.state.words import Words, gm_only, if_seen, join_words, list_seen, list_words, openly, say
from engine.rules.chronicle.attack_plan import AttackPlan, plan_attack
from engine.rules.chronicle.checks import CRITICAL_FACE, Check, log_check, roll_against_each, roll_unlogged
from engine.rules.chronicle.conditions import CRITICAL_TABLE, inflict
from engine.rules.chronicle.damage import roll_damage, take_damage
from engine.rules.chronicle.devices import disable, segment_of
from engine.rules.chronicle.status import Trooper
from engine.rules.common.attacks import declare_and_replan
from engine.rules.common.dice_pools import PoolResult


@dataclass(frozen=True)
class ProvokingRiposte(Event):
    """A token is about to do something that lets an enemy within reach riposte."""

    token: str
    doing: str


@dataclass(frozen=True)
class AttackResult:
    struck: tuple[str, ...] = ()
    damage: int = 0


def provoke_ripostes(context: Context, id: str, doing: str) -> bool:
    """Offer ripostes against the token, and return whether it is still standing."""
    context.announce(ProvokingRiposte(id, doing))
    return not context.rules.is_down(context.token(id))


def resolve_attack(context: Context, planned: AttackPlan, prefix: str = "") -> AttackResult:
    with context.caused_by(planned.cause):
        return _resolve(context, planned, prefix)


def _resolve(context: Context, planned: AttackPlan, prefix: str) -> AttackResult:
    id, declared, target = planned.attacker, planned.declared, next(iter(planned.declared.targets), None)
    if not declared.weapon.spec.is_melee and not provoke_ripostes(context, id, "shoots"):
        return AttackResult()
    plan = declare_and_replan(
        context, id, target, lambda attacker: plan_attack(context, attacker, declared), planned.aims
    )
    if plan is None:
        return AttackResult()
    attacker = context.token(plan.attacker)
    context.put(attacker.losing("hidden", "aiming"))

    def roll(prefix: str) -> tuple[PoolResult, list[Aim], tuple[str, ...]]:
        if not plan.aims:
            text = say("{}{} {}", prefix, attacker, _fires(attacker, plan))
            return roll_against_nobody(context, plan.check, text, (Flash(plan.cells),)), [], ()
        tallies, hits, criticals = roll_to_hit(context, plan.aims, plan.checks)
        criticals = () if plan.declared.is_harmless else criticals
        _log_attack(context, plan, tallies, hits, criticals, prefix)
        return tallies[0], hits, criticals

    tally, hits, criticals = roll(prefix)
    assert plan.cause
    if plan.aims and not hits and is_rerolled(context, plan.cause):
        tally, hits, criticals = roll("Rolled again: ")
    damage = 0
    if (hits or plan.area) and not plan.declared.is_harmless:
        damage = _apply_hits(context, plan, hits, criticals)
        inflict_critical_condition(context, id, criticals, tally if plan.area else None)
    blast_scenery(context, attack_blast(context, plan), id)
    for aim in plan.aims:
        report_attack(context, replace(plan.cause, target=aim.target), aim in hits, aim.target in criticals)
    return AttackResult(tuple(aim.target for aim in hits), damage)


def attack_blast(situation: Situation, plan: AttackPlan) -> Blast | None:
    harms = (plan.damage.as_harm(situation),)
    return Blast(plan.area, harms) if plan.area and not plan.declared.is_harmless else None


def _fires(attacker: Trooper, plan: AttackPlan) -> Words:
    return if_seen(attacker, f"fires the {plan.declared.weapon.name}", "fires")


def outcome_of(plan: Plan, hits: Sequence[Aim], criticals: Sequence[str]) -> Result | None:
    """An area has none, since it might tell of a token that is not seen."""
    return None if plan.area else "critical" if criticals else "hit" if hits else "miss"


def _apply_hits(context: Context, plan: AttackPlan, hits: list[Aim], criticals: Sequence[str]) -> int:
    attacker, declared = context.token(plan.attacker), plan.declared
    with context.rolling_for_show(not hits):
        amount = roll_damage(context, attacker, plan.damage, is_attack=True)
    for aim in hits:
        before = context.token(aim.target).status.wounds
        rank = attacker.sheet.rank if aim.target in criticals else None
        take_damage(
            context, aim.target, amount, plan.damage.is_evadable, aim.cover.level != "none", rank, attacker.id
        )
        if declared.condition:
            inflict(context, aim.target, declared.condition)
        target = context.token(aim.target)
        if declared.segment and target.sheet.vehicle and target.status.wounds > before:
            devices = devices_of(context, target)
            there = (each for each in devices if segment_of(context, each) == declared.segment)
            if device := next((each for each in there if not each.is_disabled or each.outage), None):
                disable(context, attacker, device, is_for_good=True)
    return amount


def roll_against_nobody(context: Context, check: Check, text: str, cues: tuple[Cue, ...] = ()) -> PoolResult:
    """An area's test is rolled even if it is empty, lest the roll tell of an unseen victim."""
    with context.rolling_for_show():
        tally = roll_unlogged(context, check)
    log_check(context, check, tally, text, gm_only("it catches nobody"), cues=cues)
    return tally


def roll_to_hit(
    context: Context, aims: tuple[Aim, ...], checks: tuple[Check, ...]
) -> tuple[list[PoolResult], list[Aim], tuple[str, ...]]:
    """Return the tally against each aim, the aims that hit, and the ids of those critically hit."""
    tallies = roll_against_each(context, checks)
    hits = [
        (aim, tally) for aim, check, tally in zip(aims, checks, tallies, strict=True) if check.passes(tally)
    ]
    criticals = tuple(aim.target for aim, tally in hits if tally.faces[:1] == (CRITICAL_FACE,))
    return tallies, [aim for aim, _ in hits], criticals


def inflict_critical_condition(
    context: Context, attacker: str, victims: Sequence[str], area_roll: PoolResult | None = None
) -> None:
    """Roll one d6 on the critical table, and give every victim that condition. An area needs no victim."""
    if not (victims or (area_roll and area_roll.faces[:1] == (CRITICAL_FACE,))):
        return
    with context.rolling_for_show(not victims):
        (face,) = context.roll(attacker, say("the critical's condition"), (len(CRITICAL_TABLE),))
    condition = CRITICAL_TABLE[face - 1]
    context.log(
        Entry(say("The critical brings {}", condition), (f"d6 {face}",), (Die(6, face),), (attacker,))
    )
    for id in victims:
        inflict(context, id, condition)


def _log_attack(
    context: Context,
    plan: AttackPlan,
    tallies: list[PoolResult],
    hits: list[Aim],
    criticals: Sequence[str],
    prefix: str,
) -> None:
    def names(aims: list[Aim]) -> Words:
        return (list_seen if plan.area else list_words)(context.token(aim.target) for aim in aims)

    misses = [aim for aim in plan.aims if aim not in hits]
    by_verb = {
        "critically hits": [aim for aim in hits if aim.target in criticals],
        "hits": [aim for aim in hits if aim.target not in criticals],
        "misses": misses,
    }
    outcomes = [say("{} {}", verb, names(aims)) for verb, aims in by_verb.items() if aims]
    shown, tally = max(zip(plan.checks, tallies, strict=True), key=lambda pair: len(pair[1].dice))
    is_bare = plan.declared.damage or plan.declared.weapon.name == "unarmed"
    means = "" if is_bare else f" with the {plan.declared.weapon.name}"
    details = [
        check.explain_needs(context.token(aim.target) if plan.area or plan.aims[1:] else None)
        for aim, check in zip(plan.aims, plan.checks, strict=True)
    ]
    details += [
        say("scores {} against {}", each.successes, names([aim]))
        for aim, each in zip(plan.aims, tallies, strict=True)
        if each.successes != tally.successes
    ]
    strikes = [Strike(plan.attacker, aim.target, aim in hits) for aim in plan.aims]
    cues: list[Cue] = [Flash(plan.cells)] if plan.area else [*strikes]
    cues += [Callout(aim.target, "Miss") for aim in misses]
    cues += [Callout(id, "Critical") for id in criticals]
    attacker = context.token(plan.attacker)
    what = say("{}{}", join_words(", but ", outcomes), if_seen(attacker, means, ""))
    text = say("{}{} {}", prefix, attacker, openly(what, _fires(attacker, plan)))
    six = say("a 6 on the chronicle die")
    details += [gm_only(six) if plan.area else six] * bool(criticals)
    targets = tuple(aim.target for aim in plan.aims)
    log_check(
        context,
        shown,
        tally,
        text,
        *details,
        about=targets,
        cues=tuple(cues),
        outcome=outcome_of(plan, hits, criticals),
    )
