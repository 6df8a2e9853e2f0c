"""The Attack action, and asking a shooter how many bullets the phase will see."""

from dataclasses import replace

from engine.fight.actions import Action
from engine.fight.arguments import Arguments
from engine.fight.commands import TARGET, Need
from engine.fight.context import Context
from engine.fight.questions import Choice, Option, Refusal
from engine.fight.situation import Situation
from engine.rules.common.deeds import record
from engine.rules.sr5.assaults import Assault, check_weapon, preparation, prepare, weapon_needs
from engine.rules.sr5.economy import COMPLEX, POINTS, points_of
from engine.rules.sr5.equipment import FIRE_MODES
from engine.rules.sr5.offence import has_smart_link
from engine.rules.sr5.previews import Onslaught, onslaught
from engine.rules.sr5.recoil import compensation
from engine.rules.sr5.status import Runner, arm_named, arms_of
from engine.rules.sr5.strikes import carry_out, plan_blow

PLANNED_BULLETS = "planned-bullets"

_MOST_PLANS = 4


class Attack(Action[Onslaught]):
    id, label, icon, slot, intent = "attack", "Attack", "crosshairs-gps", "complex", "attack"
    help = "Shoot, throw or strike. Readying another weapon or switching its mode adds to the cost."
    is_common = True

    def needs(self, situation: Situation, actor: Runner) -> tuple[Need, ...]:
        in_hand, *others = arms_of(actor)
        arms = [in_hand, *(arm for arm in others if arm.spec.kind != "grenade")]
        most = len(situation.tokens) if actor.status.phase.is_splitting else 1
        return replace(TARGET, most=most), *weapon_needs(arms)

    def plan(self, situation: Situation, actor: Runner, arguments: Arguments) -> Onslaught:
        assault = replace(Assault.of(actor, arguments), is_split=len(arguments["targets"]) > 1)
        check_weapon(situation, actor, assault)
        if assault.is_split and arm_named(actor, assault.weapon).spec.kind == "bow":
            raise Refusal("An arrow can have only one target")
        prepared = preparation(actor, assault.weapon, assault.mode)
        blows = [
            plan_blow(situation, prepared.attacker, assault, situation.token(id)) for id in assault.targets
        ]
        return onslaught(situation, prepared, assault, blows, COMPLEX.cost)

    def perform(self, context: Context, actor: Runner, plan: Onslaught) -> None:
        prepare(context, actor, plan.assault.weapon, plan.assault.mode)
        carry_out(context, with_bullets_planned(context, plan.assault))


def with_bullets_planned(context: Context, assault: Assault) -> Assault:
    """Ask before a phase's first shot, if a later one could add to its recoil."""
    shooter: Runner = context.token(assault.attacker)
    if not assault.has_recoil or assault.planned_bullets is not None or shooter.status.phase.bullets:
        return assault
    options = tuple(_option(context, shooter, assault, total) for total in _likely_totals(shooter, assault))
    prompt = f"Recoil counts the whole phase. This attack fires {assault.rounds}: will more follow?"
    chosen = context.choose(Choice(shooter.id, prompt, options)) if options else None
    if chosen is None:
        return assault
    planned = int(chosen.partition(":")[2])
    record(context, shooter, f"plans {planned} bullets for this phase")
    return replace(assault, planned_bullets=planned)


def _likely_totals(shooter: Runner, assault: Assault) -> list[int]:
    """More of the same, and then one shot in each other mode."""
    gun, points, price = arm_named(shooter, assault.weapon), points_of(shooter), COMPLEX.cost[POINTS]
    if points < price or assault.mode is None:
        return []
    volleys = points - 1 if has_smart_link(shooter, gun) else points // price
    more = [assault.mode.bullets * count for count in range(1, volleys + 1)]
    more += [mode.bullets for mode in FIRE_MODES.values() if mode.selector in gun.spec.selectors]
    totals = [
        total
        for total in dict.fromkeys(assault.rounds + bullets for bullets in more)
        if total > compensation(shooter, gun) and (gun.rounds is None or total <= gun.rounds)
    ]
    return sorted(totals[:_MOST_PLANS])


def _option(context: Context, shooter: Runner, assault: Assault, total: int) -> Option:
    blow = plan_blow(
        context, shooter, replace(assault, planned_bullets=total), context.token(assault.targets[0])
    )
    recoil = total - compensation(shooter, arm_named(shooter, assault.weapon))
    note = f"recoil −{recoil} · {blow.contest.chance:.0%} to hit"
    return Option(f"{PLANNED_BULLETS}:{total}", f"{total} bullets in all", note, "ammunition")
