"""Rolling damage, Resilience, wounds, dying and healing."""

from dataclasses import dataclass, replace

from engine.fight.actions.context import Context
from engine.fight.actions.scenery_rules import Harm
from engine.fight.automation.attacks import damage_to_take
from engine.fight.dice.formulas import Formula
from engine.fight.dice.rolls import Modifier, Modifiers, explain_sum, total
from engine.fight.state.events import Damaged, Event
from engine.fight.state.log import Entry
from engine.fight.state.situation import Situation
from engine.fight.state.words import if_health_known, if_known, if_learned, if_own, say
from engine.rules.chronicle.checks import plain_pool
from engine.rules.chronicle.status import Trooper
from engine.rules.common.checks import roll_extra_damage
from engine.rules.common.hit_points import if_measured, log_damage
from engine.rules.common.simple_actions import put_and_call_out
from engine.scenario.wording import counted, signed


@dataclass(frozen=True)
class Damage:
    """Damage before it is rolled."""

    fixed: Modifiers
    dice: Modifiers = ()
    is_evadable: bool = False

    def as_harm(self, situation: Situation) -> Harm:
        """The same damage, to the scenery."""
        worth = situation.rules.settings.successes
        return Harm(Formula(bonus=total(self.fixed)), pool=max(total(self.dice), 0), worth=worth)

    def __str__(self) -> str:
        return f"{total(self.fixed)} + {total(self.dice)} DD" if total(self.dice) else str(total(self.fixed))


@dataclass(frozen=True)
class IncomingDamage(Event):
    """Damage is about to meet a token's Resilience."""

    victim: str
    amount: int
    is_evadable: bool
    is_in_cover: bool


@dataclass(frozen=True)
class IncomingWounds(Event):
    """A token is about to take wounds that Fortitude may remove."""

    victim: str
    amount: int


def wounds_from(damage: int, resilience: int) -> int:
    return max(damage - resilience, 0)


def fall_wounds(height: float) -> int:
    return int(height // 2)


def wounds_removed(wounds: int, successes: int, vigour: int) -> int:
    return min(successes, vigour, wounds)


def roll_damage(context: Context, roller: Trooper, damage: Damage, is_attack: bool = False) -> int:
    tally = context.attempt(plain_pool(context, roller, "damage", damage.dice))
    parts = (*damage.fixed, *[Modifier("dice", tally.successes)] * bool(tally.faces))
    parts += roll_extra_damage(context, roller.id) if is_attack else ()
    lines = (explain_sum(parts), *[f"dice: {explain_sum(damage.dice)}"] * bool(tally.faces))
    text = if_known(roller, say("{} deals {} damage", roller, total(parts)))
    context.log(Entry(text, tuple(if_known(roller, line) for line in lines), tally.dice, (roller.id,)))
    return total(parts)


def take_damage(
    context: Context,
    id: str,
    amount: int,
    is_evadable: bool = False,
    is_in_cover: bool = False,
    critical_rank: int | None = None,
    by: str | None = None,
) -> None:
    """Apply Evade or Hunker Down, Resilience and Fortitude. A critical adds `critical_rank` wounds."""
    if context.token(id).has("dead"):
        return
    amount = context.announce(IncomingDamage(id, amount, is_evadable, is_in_cover)).amount
    resilience = context.token(id).sheet.resilience
    wounds = wounds_from(amount, resilience)
    working = f"{amount} damage less Resilience {resilience} leaves {wounds}"
    workings = [if_learned(id, ("resilience", resilience), working)]
    if critical_rank is not None:
        workings.append(
            if_known(
                by or id,
                f"a critical adds Rank {critical_rank}",
                if_own(id, f"a critical adds {critical_rank}"),
            )
        )
    take_wounds(
        context,
        id,
        wounds + (critical_rank or 0),
        *workings,
        allows_fortitude=critical_rank is None,
        is_lessened=True,
        by=by,
    )


def take_wounds(
    context: Context,
    id: str,
    amount: int,
    *workings: str,
    allows_fortitude: bool = True,
    is_lessened: bool = False,
    by: str | None = None,
) -> None:
    if context.token(id).has("dead"):
        return
    taken = _after_fortitude(context, id, amount) if amount and allows_fortitude else amount
    workings += (f"Fortitude removes {amount - taken}",) * (taken < amount)
    taken = damage_to_take(context, id, taken)
    if context.token(id).has("dead"):
        return
    victim: Trooper = context.token(id)
    before, most = victim.status.wounds, victim.sheet.max_wounds
    if not taken:
        log_damage(context, victim, "takes no wound", "0", False, *workings, by=by, is_aimed=False)
        return
    hurt = victim.with_status(wounds=min(before + taken, most))
    count = if_health_known(id, f"wounds {before} → {hurt.status.wounds} of {most}")
    phrase, callout = f"takes {counted(taken, 'wound')}", signed(-taken)
    if is_lessened or taken < amount:
        phrase, callout = if_measured(victim, phrase, "is wounded"), if_measured(victim, callout, "Wounded")
    context.put(hurt)
    log_damage(context, hurt, phrase, callout, True, *workings, count, by=by, is_aimed=False)
    if victim.has("down"):
        dead = replace(hurt, conditions=()).gaining("dead")
        put_and_call_out(context, dead, "is destroyed" if victim.sheet.vehicle else "dies", "Dead", "bad")
    elif hurt.status.wounds == most:
        put_and_call_out(context, hurt.gaining("down"), "is down", "Down", "bad")
    context.announce(Damaged(id, taken))


def _after_fortitude(context: Context, id: str, amount: int) -> int:
    """Fortitude is no Reflex, so it is offered to the surprised too, and between combats."""
    victim, event = context.token(id), IncomingWounds(id, amount)
    if context.can_react(victim) or context.rules.is_down(victim):
        return context.announce(event).amount
    return context.offer_reactions(victim, event).amount


def heal_wounds(context: Context, trooper: Trooper, most: int) -> None:
    closed = min(most, trooper.status.wounds)
    healed = trooper.with_status(wounds=trooper.status.wounds - closed)
    healed = healed.losing("down", "dead") if closed else healed
    phrase = if_health_known(trooper, f"is healed of {counted(closed, 'wound')}", "is healed")
    put_and_call_out(
        context, healed, phrase, if_health_known(trooper, signed(closed), "Healed"), "good", outcome="healing"
    )
