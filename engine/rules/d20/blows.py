"""One attack roll, from its modifiers to its consequences."""

from dataclasses import dataclass, replace

from engine.fight.actions import Aim, Plan
from engine.fight.context import Context
from engine.fight.dice import Modifier
from engine.fight.log import Callout, Die, Entry, Strike
from engine.fight.moments import Attacking
from engine.fight.questions import Refusal
from engine.fight.situation import Situation
from engine.rules.d20.damage import Damage, roll_damage, suffer
from engine.rules.d20.handling import let_go
from engine.rules.d20.status import Fighter, arm_named, with_arm
from engine.rules.d20.trials import AttackRoll, Outcome
from engine.rules.d20.wielding import Wielding
from engine.scenario.wording import sentence
from engine.space.cover import Cover
from engine.space.units import TOUCH

COVER_BONUS = {"half": 2, "three-quarters": 5}


@dataclass(frozen=True, kw_only=True)
class Blow(Plan):
    wielding: Wielding
    target: str
    roll: AttackRoll
    damage: Damage


def plan_blow(situation: Situation, wielding: Wielding, target: Fighter) -> Blow:
    attacker, length = wielding.fighter, situation.rules.length
    distance = situation.distance(attacker, target)
    _check_target(situation, wielding, target, distance)
    cover = Cover() if wielding.is_melee else situation.cover(attacker, target)
    if not cover.sees:
        raise Refusal(f"{target.name} is in full cover: {cover.cause}")
    defence = [Modifier("Armour Class", target.sheet.ac)]
    if cover.level in COVER_BONUS:
        defence.append(Modifier(cover.describe(), COVER_BONUS[cover.level]))
    advantages, disadvantages = _edges(situation, wielding, target, distance)
    roll = AttackRoll(attacker.id, "an attack", wielding.modifiers, tuple(defence), advantages, disadvantages)
    span = () if wielding.is_melee else (("Range", f"{length(distance)} of {length(wielding.range)}"),)
    return Blow(
        title=f"{sentence(wielding.arm.name)} → {target.name}",
        rows=(*roll.rows, *span, ("Damage", str(wielding.damage))),
        chance=roll.chance,
        aims=(Aim(target.id, cover),),
        wielding=wielding,
        target=target.id,
        roll=roll,
        damage=wielding.damage,
    )


def _check_target(situation: Situation, wielding: Wielding, target: Fighter, distance: float) -> None:
    attacker, length = wielding.fighter, situation.rules.length
    if target.id == attacker.id:
        raise Refusal(f"{attacker.name} cannot be its own target")
    if target.has("dead"):
        raise Refusal(f"{target.name} is already dead")
    if wielding.obstacle:
        raise Refusal(wielding.obstacle)
    if wielding.is_melee and distance > wielding.reach + TOUCH:
        raise Refusal(f"{target.name} is {length(distance)} away, beyond a reach of {length(wielding.reach)}")
    if wielding.is_melee and not situation.reaches(attacker, situation.cells(target), wielding.reach):
        raise Refusal(f"{target.name} is behind a {situation.cover(attacker, target).cause or 'window'}")


def _edges(
    situation: Situation, wielding: Wielding, target: Fighter, distance: float
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    attacker, is_ranged = wielding.fighter, not wielding.is_melee
    advantages = {
        "Attacker unseen": not situation.can_make_out(target, attacker),
        "Target off-balance": target.has("off-balance"),
        "Target prone": target.has("prone") and not is_ranged,
    }
    disadvantages = {
        "Target unseen": not situation.can_make_out(attacker, target),
        "Attacker prone": attacker.has("prone"),
        "Target prone": target.has("prone") and is_ranged,
        "Within 5 ft": is_ranged and distance <= 1 + TOUCH,
        "Beyond range": is_ranged and distance > wielding.range + TOUCH,
    }
    return _those_that_hold(advantages), _those_that_hold(disadvantages)


def _those_that_hold(reasons: dict[str, bool]) -> tuple[str, ...]:
    return tuple(reason for reason, holds in reasons.items() if holds)


def land(context: Context, blow: Blow, occasion: str = "") -> None:
    id, wielding = blow.roll.roller, blow.wielding
    context.announce(Attacking(id, blow.target))
    if context.rules.is_down(context.token(id)):
        return
    outcome = context.attempt(blow.roll)
    context.put(context.token(blow.target).losing("off-balance"))
    if wielding.mode == "shoot" and wielding.arm.rounds:
        context.put(with_arm(context.token(id), replace(wielding.arm, rounds=wielding.arm.rounds - 1)))
    _log_roll(context, blow, outcome, occasion)
    if outcome.succeeded:
        damage = blow.damage.critical() if outcome.is_critical else blow.damage
        suffer(context, blow.target, roll_damage(context, id, damage))
    elif outcome.is_fumble:
        _fumble(context, blow)
    still_held = any(arm.name == wielding.arm.name for arm in context.token(id).status.arms)
    if wielding.mode == "throw" and still_held:
        let_go(context, context.token(id), wielding.arm.name, context.token(blow.target).cell)


def _log_roll(context: Context, blow: Blow, outcome: Outcome, occasion: str) -> None:
    attacker, target = context.token(blow.roll.roller), context.token(blow.target)
    verb = "critically hits" if outcome.is_critical else "hits" if outcome.succeeded else "misses"
    details = blow.roll.explain(outcome)
    if outcome.is_critical:
        details += (
            f"a natural {outcome.natural}" if outcome.natural >= blow.roll.critical_from else "by 10 or more",
        )
    elif outcome.total == sum(part.value for part in blow.roll.against) and not outcome.is_fumble:
        details += ("the defender wins a tie",)
    means = ", unarmed" if blow.wielding.arm.is_unarmed else f" with the {blow.wielding.arm.name}"
    word = "Critical" if outcome.is_critical else "" if outcome.succeeded else "Miss"
    context.log(
        Entry(
            f"{occasion}{attacker.name} {verb} {target.name}{means}",
            details,
            outcome.dice,
            (attacker.id, target.id),
            cues=(
                Strike(attacker.id, target.id, outcome.succeeded),
                *([Callout(target.id, word)] if word else []),
            ),
        )
    )


def _fumble(context: Context, blow: Blow) -> None:
    fighter: Fighter = context.token(blow.roll.roller)
    arm, mode = arm_named(fighter, blow.wielding.arm.name), blow.wielding.mode
    (face,) = context.roll(fighter.id, "the critical miss table", (100,))

    def report(result: str) -> None:
        text, cue = f"Critical miss: {fighter.name}, {result.lower()}", Callout(fighter.id, result, "bad")
        context.log(Entry(text, (f"d100 {face}",), (Die(100, face),), (fighter.id,), "bad", (cue,)))

    if face <= 33 and mode == "shoot" and arm.weapon.is_gun:
        report("Misfire")
        context.put(with_arm(fighter, replace(arm, fault="jammed")))
    elif face <= 33 and mode == "strike":
        report("Stuck")
        context.put(with_arm(fighter, replace(arm, fault="stuck")))
    elif face <= 66:
        report("Off-balance")
        context.put(fighter.gaining("off-balance"))
    elif arm.is_unarmed:
        report("Self-inflicted")
        suffer(context, fighter.id, roll_damage(context, fighter.id, blow.damage))
    else:
        report("Weapon dropped")
        let_go(context, fighter, arm.name, fighter.cell)
