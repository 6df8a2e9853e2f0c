"""An attack whose result the table judges, and the reminder that one may be due."""

from dataclasses import dataclass, replace
from typing import cast

from engine.fight.actions import Action, Aim, Plan, Reaction
from engine.fight.afflictions import roll_aloud
from engine.fight.arguments import Arguments
from engine.fight.commands import TARGET, Need
from engine.fight.context import Context
from engine.fight.dice import Faces, Modifier, explain_sum, total
from engine.fight.formulas import Formula, Result
from engine.fight.log import Callout, Cue, Entry, Strike
from engine.fight.moments import Leaving, Moment
from engine.fight.questions import Choice, Option
from engine.fight.situation import Situation
from engine.rules.common.boosting import Boostable, extra_damage
from engine.rules.common.deeds import check_other, option_need, record
from engine.rules.freeform.sheet import Figure, Weapon
from engine.scenario.wording import sentence, signed
from engine.space.units import TOUCH, Cell

VERDICTS = {
    "hit": "The attack deals its damage. A script that lists no verdict gets this one.",
    "double": "It deals twice its damage.",
    "half": "It deals half its damage.",
    "miss": "It does nothing.",
}


@dataclass(frozen=True)
class Throw(Boostable[Result]):
    formula: Formula

    @property
    def dice(self) -> tuple[int, ...]:
        return self.formula.to_roll * (2 if self.edge else 1) + self.extra_dice

    def score(self, faces: Faces) -> Result:
        count = len(self.formula.to_roll)
        tries = (self.formula.score(faces[n * count : (n + 1) * count]) for n in range(2 if self.edge else 1))
        kept, *others = sorted(tries, key=lambda result: -self.edge * result.total)
        extras, more = self.rolled_extras(faces[len(faces) - len(self.extra_dice) :])
        parts = (Modifier(str(self.formula), kept.total), *self.modifiers, *extras)
        ignored = (replace(die, style="ignored") for other in others for die in other.dice)
        return Result(total(parts), (*kept.dice, *ignored, *more), explain_sum(parts))


@dataclass(frozen=True, kw_only=True)
class Blow(Plan):
    throw: Throw
    weapon: Weapon


def _weapons(figure: Figure) -> dict[str, Weapon]:
    return {each.name: each for each in figure.sheet.weapons or (Weapon(),)}


def _plan_blow(situation: Situation, actor: Figure, target: Figure, weapon: Weapon) -> Blow:
    length, cover = situation.rules.length, situation.cover(actor, target)
    plain = replace(weapon.roll, bonus=0)
    throw = Throw(
        actor.id, "an attack", (Modifier("Bonus", weapon.roll.bonus),) * bool(weapon.roll.bonus), plain
    )
    throw = throw.boosted(actor, "attack", against=target)
    distance = situation.gap_with_height(situation.cells(actor), situation.cells(target))
    word, limit = ("range", weapon.range_cells) if weapon.range_cells else ("reach", actor.status.reach)
    verdict = "beyond" if distance > limit + TOUCH else "within"
    rows = (
        ("Roll", str(plain)),
        *((each.name, signed(each.value)) for each in throw.modifiers),
        *throw.boost_rows,
        *[("Defence", str(target.sheet.defence))] * (target.sheet.defence is not None),
        ("Distance", f"{length(distance)}, {verdict} a {word} of {length(limit)}"),
        ("Cover", cover.describe()),
        ("Damage", str(weapon.damage)),
    )
    title = f"{sentence(weapon.name)} → {target.name}"
    return Blow(title=title, rows=rows, aims=(Aim(target.id, cover),), throw=throw, weapon=weapon)


def _land(context: Context, blow: Blow) -> None:
    attacker, target = context.token(blow.throw.roller), context.token(blow.aims[0].target)
    result, about = context.attempt(blow.throw), (attacker.id, target.id)
    text = f"{attacker.name} attacks {target.name}: {result.total}"
    context.log(Entry(text, (result.working, *blow.throw.edge_lines), result.dice, about))
    facts = [f"Defence {target.sheet.defence}"] * (target.sheet.defence is not None) + [
        blow.aims[0].cover.describe()
    ]
    prompt = f"{attacker.name} rolled {result.total}. {'. '.join(facts)}."
    options = tuple(Option(id, sentence(id) + " damage" * (id in ("double", "half"))) for id in VERDICTS)
    verdict = context.choose(Choice(target.id, prompt, options, optional=False, about=attacker.id))
    cues: tuple[Cue, ...] = (
        Strike(*about, verdict != "miss"),
        *[Callout(target.id, "Miss")] * (verdict == "miss"),
    )
    text = f"{attacker.name} {'misses' if verdict == 'miss' else 'hits'} {target.name}"
    context.log(
        Entry(text, (f"for {verdict} damage",) * (verdict in ("double", "half")), about=about, cues=cues)
    )
    if verdict != "miss":
        damage = roll_aloud(context, attacker, "damage", blow.weapon.damage)
        damage = max(damage + total(extra_damage(context, attacker.id)), 0)
        context.rules.hurt(
            context, target.id, {"double": damage * 2, "half": damage // 2}.get(verdict or "", damage)
        )


class Attack(Action[Blow]):
    id, label, icon, slot, intent = "attack", "Attack", "sword", "any", "attack"
    help = "Roll one of the sheet's attacks. Range and cover are shown, and you say whether it hits."
    is_common = True

    def needs(self, situation: Situation, actor: Figure) -> tuple[Need, ...]:
        return TARGET, option_need("weapon", "Weapon", _weapons(actor))

    def plan(self, situation: Situation, actor: Figure, arguments: Arguments) -> Blow:
        target = situation.token(arguments["targets"][0])
        check_other(actor, target)
        return _plan_blow(situation, actor, target, _weapons(actor)[arguments["weapon"]])

    def perform(self, context: Context, actor: Figure, plan: Blow) -> None:
        _land(context, plan)


class _Reminder(Reaction):
    slot = "reaction"

    def watch_radius(self, situation: Situation, reactor: Figure) -> float | None:
        return reactor.status.reach or None

    def threatens(self, situation: Situation, reactor: Figure, cells: tuple[Cell, ...]) -> bool:
        return situation.reaches(reactor, cells, reactor.status.reach)

    def is_triggered(self, situation: Situation, reactor: Figure, moment: Moment) -> bool:
        if not isinstance(moment, Leaving) or moment.forced:
            return False
        mover = situation.token(moment.token)
        return (
            situation.are_enemies(reactor, mover)
            and situation.knows_of(reactor, mover)
            and not situation.rules.is_down(mover)
            and self.threatens(situation, reactor, situation.cells(mover, moment.origin))
            and not self.threatens(situation, reactor, situation.cells(mover, moment.to))
        )

    def prompt(self, situation: Situation, reactor: Figure, moment: Moment) -> str:
        return f"{situation.token(cast(Leaving, moment).token).name} is leaving {reactor.name}'s reach."


class OpportunityAttack(_Reminder):
    id, label, icon = "opportunity-attack", "Opportunity attack", "sword"
    help = "Offered whenever an enemy leaves a token's reach. How often it may be taken is yours to say."

    def perform(self, context: Context, reactor: Figure, moment: Moment) -> None:
        weapon = min(_weapons(reactor).values(), key=lambda each: bool(each.range_cells))
        _land(context, _plan_blow(context, reactor, context.token(cast(Leaving, moment).token), weapon))


class StopTheMove(_Reminder):
    id, label, icon = "stop-the-move", "Stop the move", "hand-back-left"
    help = "Offered with it. The mover stays where it is, so that you can settle anything else."

    def watch_radius(self, situation: Situation, reactor: Figure) -> None:
        """One warning on a route is enough."""

    def perform(self, context: Context, reactor: Figure, moment: Moment) -> None:
        mover = context.token(cast(Leaving, moment).token)
        context.halt(mover.id)
        record(context, reactor, f"stops {mover.name}")


def remind(context: Context, step: Leaving) -> None:
    for token in context.combatants:
        if context.can_react(token) and OpportunityAttack().is_triggered(context, token, step):
            text = f"{context.token(step.token).name} is leaving {token.name}'s reach"
            context.log(Entry(text, about=(step.token, token.id)), is_secret=True)
