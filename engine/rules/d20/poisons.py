"""Delivering poison, saving against it, and the drying of coated weapons."""

from dataclasses import replace

from engine.fight.actions.context import Context
from engine.fight.state.words import NOBODY, if_own
from engine.rules.common.inventory import with_item
from engine.rules.common.simple_actions import put_and_log
from engine.rules.d20.checks import dc, physique_save, roll_check
from engine.rules.d20.conditions import FROM_POISON, GENERIC_POISON_DC, apply_condition
from engine.rules.d20.damage import Damage, apply_damage, roll_damage
from engine.rules.d20.equipment import Poison
from engine.rules.d20.inventory import has_weapon, weapon_named, weapons_of
from engine.rules.d20.status import CarriedWeapon, Fighter
from engine.rules.d20.wielding import Wielding


def with_dc(poison: Poison, user: Fighter) -> Poison:
    generic = GENERIC_POISON_DC + user.sheet.intelligence
    return poison if poison.dc is not None else poison.model_copy(update={"dc": generic})


def expose_to_poison(context: Context, user: Fighter, id: str, poison: Poison) -> None:
    victim, target = context.token(id), with_dc(poison, user).dc or 0
    if victim.has("dead") or roll_check(context, physique_save(victim, dc(target, user.id))).succeeded:
        return
    apply_damage(
        context, id, roll_damage(context, user.id, Damage(poison.damage.formula, "poison", poison_dc=target))
    )
    if not context.token(id).has("poisoned"):
        apply_condition(context, id, "poisoned", target)
    for effect in poison.effects:
        apply_condition(context, id, effect, target, by_poison=True)


def deliver_poison(context: Context, wielding: Wielding, target: str, has_hit: bool) -> None:
    """A blade keeps its dose until it hits; an arrow takes its dose with it, hit or miss."""
    fighter, name = context.token(wielding.fighter.id), wielding.weapon.name
    is_coated_part = wielding.is_melee if wielding.spec.poison_goes_on_bayonet else not wielding.is_misused
    coating = wielding.weapon.coating if is_coated_part else None
    own = None if wielding.is_misused else wielding.spec.poison
    if coating and (has_hit or wielding.mode == "shoot") and has_weapon(fighter, name):
        left = replace(coating, doses=coating.doses - 1) if coating.doses > 1 else None
        context.put(with_item(fighter, replace(weapon_named(fighter, name), coating=left)))
    for poison in (own, coating and coating.poison) if has_hit else ():
        if poison:
            expose_to_poison(context, fighter, target, poison)


def _dried_one_round(weapon: CarriedWeapon) -> CarriedWeapon:
    coating = weapon.coating
    dried = replace(coating, rounds=coating.rounds - 1) if coating and coating.rounds > 1 else None
    return replace(weapon, coating=dried)


def dry_coatings(context: Context, id: str) -> None:
    for weapon in (_dried_one_round(weapon) for weapon in weapons_of(context.token(id)) if weapon.coating):
        context.put(with_item(context.token(id), weapon))
        if weapon.coating is None:
            put_and_log(context, context.token(id), if_own(id, f"finds the poison on the {weapon.name} dry"))


def dry_idle_coatings(context: Context) -> None:
    """Dry the coatings on weapons that lie on the ground, or whose owner takes no turns."""
    takes_turns = {token.id for token in (context.tokens if context.is_exploring else context.combatants)}
    for token in context.tokens:
        if token.asleep or token.id not in takes_turns:
            dry_coatings(context, token.id)
    for map_object in context.state.map_objects.values():
        if isinstance(map_object.content, CarriedWeapon) and map_object.content.coating:
            context.put_object(replace(map_object, content=_dried_one_round(map_object.content)))


def without_poison(fighter: Fighter) -> Fighter:
    """Remove Poisoned, and the conditions that the poison caused."""
    ended = [held.id for held in fighter.conditions if held.source == FROM_POISON and held.duration]
    return fighter.losing("poisoned", *ended)


def save_against_poison(context: Context, id: str) -> None:
    fighter = context.token(id)
    poisoned = fighter.condition("poisoned")
    if (
        poisoned
        and roll_check(
            context, physique_save(fighter, dc(poisoned.value or GENERIC_POISON_DC, NOBODY))
        ).succeeded
    ):
        put_and_log(context, without_poison(fighter), "shakes off the poison")
