"""Soak, the two condition monitors, knockdown and death, and damage from falls and fire."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.fight.actions.context import Context
from engine.fight.automation.attacks import damage_to_take
from engine.fight.dice.rolls import Modifier, modifier, owned_by, total
from engine.fight.state.events import Damaged
from engine.fight.state.words import if_health_known, if_learned
from engine.rules.common.dice_pools import DicePool
from engine.rules.common.hit_points import explain_damage, if_measured, log_damage
from engine.rules.common.simple_actions import put_and_call_out, put_and_log
from engine.rules.sr5.checks import attribute, make_pool, roll_test
from engine.rules.sr5.conditions import DEAD, LOST_WHEN_DOWN, PRONE, UNCONSCIOUS
from engine.rules.sr5.status import Runner, armour_of
from engine.space.units import TOUCH

_ALWAYS_KNOCKS_DOWN = 10
_FALL_AP = -4
_FIRE_AP = -2


class Monitors(NamedTuple):
    physical: int
    stun: int
    physical_boxes: int
    stun_boxes: int

    @classmethod
    def of(cls, runner: Runner) -> "Monitors":
        sheet, status = runner.sheet, runner.status
        return cls(status.physical, status.stun, sheet.physical_boxes, sheet.stun_boxes)

    @property
    def is_full(self) -> bool:
        return self.physical >= self.physical_boxes or self.stun >= self.stun_boxes

    def filled(self, boxes: int, is_stun: bool) -> "Monitors":
        if not is_stun:
            return self._replace(physical=self.physical + boxes)
        surplus = max(self.stun + boxes - self.stun_boxes, 0)
        return self._replace(stun=self.stun + boxes - surplus, physical=self.physical + surplus // 2)


def becomes_stun(damage: int, armour: int) -> bool:
    return armour > damage


def armour_against(victim: Runner, ap: int) -> int:
    return max(armour_of(victim) + ap, 0)


def soak_pool(victim: Runner, ap: int) -> DicePool:
    armour = armour_of(victim)
    parts = [*modifier("Armour", armour), *modifier("AP", armour_against(victim, ap) - armour)]
    return make_pool(victim, "soak", [attribute(victim, "body"), *parts])


def take_damage(
    context: Context,
    id: str,
    parts: Sequence[Modifier],
    is_stun: bool,
    ap: int,
    by: str | None = None,
    is_aimed: bool = True,
) -> None:
    """Soak damage and fill boxes with the rest. `parts` add up to the damage before the soak."""
    victim: Runner = context.token(id)
    damage, armour = total(tuple(parts)), armour_against(victim, ap)
    if victim.has(DEAD) or damage <= 0:
        return
    hits = roll_test(context, soak_pool(victim, ap), "soaks").successes
    soak = owned_by(id, *modifier("Soak", -min(hits, damage)))
    details: list[str] = [explain_damage((*parts, *soak), victim, by)]
    if hits >= damage:
        log_damage(context, victim, "takes no damage", "Soaked", False, *details, by=by, is_aimed=is_aimed)
        return
    if not is_stun and becomes_stun(damage, armour):
        is_stun = True
        why = f"Stun, as armour {armour} is more than damage {damage}"
        details.append(if_learned(victim, ("armour", armour_of(victim)), why))
    fill_boxes(context, victim, damage - hits, is_stun, *details, by=by, is_aimed=is_aimed)


def fill_boxes(
    context: Context,
    victim: Runner,
    boxes: int,
    is_stun: bool,
    *details: str,
    by: str | None = None,
    is_aimed: bool = True,
) -> None:
    """`details` are those of the soak, if there was one."""
    boxes, victim = damage_to_take(context, victim.id, boxes), context.token(victim.id)
    if not boxes or victim.has(DEAD):
        log_damage(context, victim, "takes no damage", "0", False, *details, by=by, is_aimed=is_aimed)
        return
    kind = "Stun" if is_stun else "Physical"
    what, callout = f"takes {boxes} {kind}", f"−{boxes}{kind[0]}"
    if details:
        what, callout = if_measured(victim, what, f"takes {kind} damage"), if_measured(victim, callout, kind)
    after = Monitors.of(victim).filled(boxes, is_stun)
    hurt = victim.with_status(physical=after.physical, stun=after.stun, is_treated=False)
    if is_stun and (spilled := hurt.status.physical - victim.status.physical):
        details += (if_health_known(victim, f"the surplus becomes {spilled} Physical"),)
    context.put(hurt)
    log_damage(context, hurt, what, callout, True, *details, by=by, is_aimed=is_aimed)
    _apply_wound_effects(context, hurt, boxes)
    context.announce(Damaged(victim.id, boxes))


def clear_boxes(context: Context, runner: Runner, most: int, is_stun: bool) -> None:
    track = "stun" if is_stun else "physical"
    boxes = min(most, getattr(runner.status, track))
    healed = runner.with_status(**{track: getattr(runner.status, track) - boxes})
    healed = with_monitor_conditions(healed.losing(DEAD, UNCONSCIOUS) if most else healed)
    if boxes:
        what = if_health_known(runner, f"heals {boxes} {track.capitalize()}", "heals")
        put_and_call_out(
            context, healed, what, if_health_known(runner, f"+{boxes}", "Healed"), "good", outcome="healing"
        )
    else:
        state = f"stays at {getattr(healed.status, track)} {track.capitalize()}"
        put_and_log(context, healed, if_health_known(runner, state, "is no better"))


def kill(context: Context, runner: Runner) -> None:
    fatal = max(runner.status.physical, runner.sheet.physical_boxes + runner.sheet.body + 1)
    corpse = with_monitor_conditions(runner.with_status(physical=fatal))
    put_and_call_out(context, corpse, "dies", "Dead", "bad")


def knock_down(context: Context, victim: Runner, why: str) -> None:
    if not victim.has(PRONE):
        put_and_log(context, victim.gaining(PRONE), "is knocked prone", why)
        context.halt(victim.id)


def with_monitor_conditions(runner: Runner) -> Runner:
    sheet, status = runner.sheet, runner.status
    is_dead = runner.has(DEAD) or status.physical > sheet.physical_boxes + sheet.body
    if not (is_dead or Monitors.of(runner).is_full or runner.has(UNCONSCIOUS)):
        return runner
    fallen = runner.losing(*LOST_WHEN_DOWN, UNCONSCIOUS).gaining(PRONE)
    return fallen.gaining(DEAD if is_dead else UNCONSCIOUS)


def _apply_wound_effects(context: Context, victim: Runner, boxes: int) -> None:
    after, limit = with_monitor_conditions(victim), victim.sheet.physical_limit
    if after.has(DEAD):
        why = f"the overflow is more than Body {victim.sheet.body}"
        put_and_call_out(context, after, "dies", "Dead", "bad", why)
    elif after.has(UNCONSCIOUS) and not victim.has(UNCONSCIOUS):
        put_and_call_out(context, after, "falls unconscious", "Down", "bad", "a monitor is full")
    elif boxes > limit:
        knock_down(context, victim, f"{boxes} boxes are more than a Physical limit of {limit}")
    elif boxes >= _ALWAYS_KNOCKS_DOWN:
        knock_down(context, victim, f"{_ALWAYS_KNOCKS_DOWN} boxes or more at once")


def take_fall_damage(context: Context, id: str, metres: float) -> None:
    is_safe = metres <= context.rules.settings.safe_fall + TOUCH
    put_and_log(context, context.token(id), f"falls {context.rules.length(metres)}{', unhurt' * is_safe}")
    if not is_safe:
        take_damage(context, id, [Modifier("Metres fallen", int(metres + TOUCH))], is_stun=False, ap=_FALL_AP)
        knock_down(context, context.token(id), "the fall")


def take_fire_damage(context: Context, id: str) -> None:
    damage = context.rules.settings.fire_damage
    take_damage(context, id, [Modifier("Fire", damage.value)], damage.is_stun, _FIRE_AP)
