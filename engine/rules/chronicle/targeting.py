"""Who can be targeted, with what, and how hard they are to hit."""

from dataclasses import replace

from engine.fight.dice import Modifier, explain_sum, total
from engine.fight.networking import devices_of
from engine.fight.questions import Refusal
from engine.fight.situation import Situation
from engine.rules.chronicle.conditions import is_restrained
from engine.rules.chronicle.status import Trooper, is_inside
from engine.rules.chronicle.trials import Check
from engine.rules.common.kits import UNARMED, Item
from engine.rules.common.targets import check_other, check_range, check_reach
from engine.space.cover import Cover
from engine.space.units import TOUCH

_COVER_BONUS = {"half": 1, "three-quarters": 2}


def check_known(situation: Situation, actor: Trooper, target: Trooper) -> None:
    check_other(actor, target)
    if target.has("hidden") and situation.are_enemies(actor, target):
        raise Refusal(f"{target.name} is hidden, and cannot be targeted")


def check_exposed(situation: Situation, actor: Trooper, target: Trooper) -> None:
    check_known(situation, actor, target)
    if target.seat and target.seat.is_inside:
        raise Refusal(f"{target.name} is inside {situation.token(target.seat.carrier).name}")


def check_melee(situation: Situation, actor: Trooper, target: Trooper, reach: float = 1) -> None:
    check_exposed(situation, actor, target)
    if is_inside(actor):
        raise Refusal(f"{actor.name} cannot reach out of the vehicle")
    check_reach(situation, actor, target, reach)


def line_of_fire(situation: Situation, actor: Trooper, target: Trooper, limit: float) -> Cover:
    """The target's cover. Raises Refusal if it cannot be shot at."""
    check_exposed(situation, actor, target)
    check_range(situation, actor, situation.distance(actor, target), limit, target.name)
    cover = situation.cover(actor, target)
    if not cover.sees:
        actor.ruling.object(f"{target.name} is in full cover: {cover.cause}")
    if not situation.can_make_out(actor, target) and not situation.is_revealed_to(target, actor.side):
        actor.ruling.object(f"It is too dark for {actor.name} to see {target.name}")
    return cover


def against_defense(
    situation: Situation, check: Check, attacker: Trooper, target: Trooper, cover: Cover, *penalties: Modifier
) -> Check:
    is_adjacent = situation.distance(attacker, target) <= 1 + TOUCH
    terms = {
        "Defense": target.sheet.defense,
        cover.describe(): _COVER_BONUS.get(cover.level, 0),
        "Restrained": -2 * is_restrained(target),
        "Prone": (-2 if is_adjacent else 1) * target.has("prone"),
        "Vulnerable": -target.has("vulnerable"),
    }
    parts = tuple(Modifier(name, value) for name, value in terms.items() if value or name == "Defense")
    # A defence is not rolled here, so each of a boost's dice counts as one.
    parts += tuple(Modifier(each.name, each.points) for each in target.boosts("defence") if each.points)
    parts = attacker.ruling.changed(parts)
    check = replace(check, pool=replace(check.pool, against=parts))
    name = f"({explain_sum(parts).rpartition(' = ')[0]}) =" if len(parts) > 1 else "Defense"
    return check.exceeding(name, max(total(parts), 0), *penalties)


def fault_in(situation: Situation, trooper: Trooper, weapon: Item) -> str | None:
    """A weapon works only while every device that is tied to it does."""
    for device in devices_of(situation, trooper):
        if (device.weapon or "").lower() == weapon.name.lower() and not device.works:
            state = "disabled" if device.is_disabled else "off"
            return f"{trooper.name}'s {weapon.name} is dead: its {device.name} is {state}"
    return None


def weapons_at_hand(trooper: Trooper) -> list[Item]:
    """A vehicle's are all mounted and ready."""
    kit = trooper.status.kit
    return [item for item in kit.weapons if trooper.sheet.vehicle or item.name in (kit.in_hand, UNARMED)]


def working_weapons(situation: Situation, trooper: Trooper) -> list[Item]:
    return [item for item in weapons_at_hand(trooper) if not fault_in(situation, trooper, item)]
