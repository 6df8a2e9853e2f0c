"""Drawing, reloading, fixing and modifying weapons; dropping and picking up; shields and lanterns."""

from dataclasses import replace

from engine.fight.actions.context import Context
from engine.fight.state.commands import Arguments, Parameter
from engine.fight.state.questions import Option
from engine.fight.state.situation import Situation
from engine.fight.state.state import MapObject
from engine.fight.state.token import Budget, Lamp
from engine.rules.common.actions import inventory_actions
from engine.rules.common.inventory import UNARMED, item_parameter, with_in_hand, with_item
from engine.rules.common.simple_actions import SimpleAction, put_and_log
from engine.rules.d20.equipment import FEET_PER_CELL, Gear
from engine.rules.d20.inventory import (
    drop_gear,
    drop_item,
    gear_at_hand,
    gear_item,
    gear_items,
    gear_named,
    gear_parameter,
    is_in_hand,
    less_one_gear,
    missing_gear_reason,
    plus_gear,
    plus_weapon,
    stuck_weapons,
    weapon_in_hand,
    weapon_named,
    weapon_parameter,
    weapons_of,
)
from engine.rules.d20.status import CarriedWeapon, Fighter
from engine.scenario.wording import counted


class _WeaponAction(SimpleAction):
    slot, intent = "movement", "prepare"
    no_weapon_reason: str
    is_barred_when_stuck = True

    def fits(self, actor: Fighter, weapon: CarriedWeapon) -> bool:
        return is_in_hand(actor, weapon) and not weapon.is_unarmed

    def needs(self, situation: Situation, actor: Fighter) -> tuple[Parameter, ...]:
        return (weapon_parameter(weapon for weapon in weapons_of(actor) if self.fits(actor, weapon)),)

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        fitting = any(self.fits(actor, weapon) for weapon in weapons_of(actor))
        if fitting and self.is_barred_when_stuck and weapon_in_hand(actor).fault == "stuck":
            return f"{actor.name} must wrench free first"
        return None if fitting else f"{actor.name} {self.no_weapon_reason}"


class Draw(_WeaponAction):
    id, label, icon = "draw", "Draw", "swap-horizontal"
    help = "Take a weapon in hand, and put away the one that was there."
    no_weapon_reason = "has no other weapon within easy reach"
    is_for_concealed = False

    def fits(self, actor: Fighter, weapon: CarriedWeapon) -> bool:
        is_away = not is_in_hand(actor, weapon) and not weapon.is_unarmed
        return is_away and ("concealed" in weapon.spec.properties) == self.is_for_concealed

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        put_and_log(context, with_in_hand(actor, arguments["weapon"]), f"draws the {arguments['weapon']}")


class DrawConcealed(Draw):
    id, label, icon, slot = "draw-concealed", "Draw hidden", "incognito", "standard"
    help = "Take a concealed weapon in hand, and put away the one that was there."
    no_weapon_reason = "has no concealed weapon"
    is_for_concealed = True


class Sheathe(_WeaponAction):
    id, label, icon = "sheathe", "Sheathe", "tray-arrow-down"
    help = "Put away the weapon in hand."
    no_weapon_reason = "has no weapon in hand"

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        put_and_log(context, with_in_hand(actor, UNARMED), f"puts away the {arguments['weapon']}")


class Reload(_WeaponAction):
    id, label, icon = "reload", "Reload", "ammunition"
    help = "Fill the firearm, crossbow or launcher in hand."
    no_weapon_reason = "has nothing in hand that needs reloading"

    def fits(self, actor: Fighter, weapon: CarriedWeapon) -> bool:
        return super().fits(actor, weapon) and weapon.spec.reloads and weapon.rounds != weapon.spec.ammo

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        weapon = weapon_in_hand(actor)
        loaded = with_item(actor, replace(weapon, rounds=weapon.spec.ammo))
        put_and_log(context, loaded, f"reloads the {weapon.name}", counted(weapon.spec.ammo or 0, "round"))


class FixWeapon(_WeaponAction):
    id, label, icon = "fix-weapon", "Fix weapon", "wrench"
    help = "Clear a jam, or wrench a stuck weapon free."
    no_weapon_reason = "has nothing jammed or stuck"
    is_barred_when_stuck = False

    def fits(self, actor: Fighter, weapon: CarriedWeapon) -> bool:
        return weapon.fault is not None

    def cost(self, situation: Situation, actor: Fighter) -> Budget:
        return situation.rules.slot(situation.rules.settings.clearing_a_jam).cost

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        weapon = weapon_named(actor, arguments["weapon"])
        if weapon.fault == "jammed":
            put_and_log(context, with_item(actor, weapon.cleared()), f"clears the {weapon.name}")
        else:
            put_and_log(context, with_item(actor, weapon.freed()), "wrenches free")


class ModifyWeapon(SimpleAction):
    id, label, icon, slot, intent = "modify-weapon", "Modify", "cog", "standard", "prepare"
    help = "Attach a modification to the weapon in hand, or remove one that is on it."

    def needs(self, situation: Situation, actor: Fighter) -> tuple[Parameter, ...]:
        spec = weapon_in_hand(actor).spec
        attached = [part.name for part in spec.modifications]
        spare = [
            gear
            for gear in gear_at_hand(actor, "modification")
            if gear.name not in attached and (spec.shoots or not gear.fitting.needs_a_barrel)
        ]
        options = [Option(gear.name, f"Attach {gear.name}") for gear in spare]
        options += [Option(name, f"Remove {name}") for name in attached]
        return (Parameter("item", "option", "Change", optional=True, options=tuple(options)),)

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        weapon = weapon_in_hand(actor)
        if weapon.is_natural or weapon.spec.kind == "explosive":
            return f"{actor.name} has no weapon in hand that takes a modification"
        if weapon.spec.comes_in_bundles and (weapon.rounds or 1) > 1:
            return f"The {weapon.name} is one of a bundle, which takes no modification"
        if weapon.fault == "stuck":
            return f"{actor.name} must wrench free first"
        if self.needs(situation, actor)[0].options:
            return None
        return missing_gear_reason(actor, f"modification that fits the {weapon.name}", "modification")

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        weapon, name = weapon_in_hand(actor), arguments["item"]
        parts = {part.name: part for part in weapon.spec.modifications}
        if name in parts:
            changed, phrase = plus_gear(actor, parts.pop(name)), f"takes the {name} off"
        else:
            parts[name] = gear_named(actor, name).model_copy(update={"count": 1})
            changed, phrase = less_one_gear(actor, name), f"fits the {name} to"
        spec = weapon.spec.model_copy(update={"modifications": tuple(parts.values())})
        is_blade_gone = weapon.spec.poison_goes_on_bayonet and not spec.bayonet
        modified = replace(weapon, spec=spec, coating=None if is_blade_gone else weapon.coating)
        put_and_log(context, with_item(changed, modified), f"{phrase} the {weapon.name}")


def _drop_and_log(context: Context, fighter: Fighter, gear: Gear) -> None:
    put_and_log(context, fighter, f"drops the {gear.name}")
    drop_gear(context, fighter, gear, fighter.cell)


class TakeOut(inventory_actions.ItemAction):
    id, label, icon, slot, intent = "take-out", "Take out", "bag-personal", "movement", "prepare"
    help = "Take something that is stowed out of your pack, so that it can be used."
    no_item_reason = "{actor} has nothing stowed"

    def needs(self, situation: Situation, actor: Fighter) -> tuple[Parameter, ...]:
        return (gear_parameter(item.spec for item in gear_items(actor) if item.is_stowed),)

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        gear = gear_named(actor, arguments["item"]).model_copy(update={"stowed": False})
        put_and_log(context, with_item(actor, gear_item(gear)), f"takes out the {gear.name}")


class Drop(inventory_actions.Drop):
    help = "Leave the weapon in hand, or something that is not stowed, on the ground."
    no_item_reason = "{actor} has nothing to drop"

    def needs(self, situation: Situation, actor: Fighter) -> tuple[Parameter, ...]:
        held = {weapon.name: weapon for weapon in (weapon_in_hand(actor), *stuck_weapons(actor))}
        weapons = [weapon for weapon in held.values() if not weapon.is_natural]
        gear = [gear for gear in gear_at_hand(actor) if gear.kind != "shield" or not actor.has("shielded")]
        items = item_parameter("item", "Item", [*weapons, *map(gear_item, gear)])
        return items, weapon_parameter(weapons[:1])

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        name = arguments["item"]
        if name == arguments.get("weapon") or any(weapon.name == name for weapon in stuck_weapons(actor)):
            put_and_log(context, actor, f"drops the {name}")
            drop_item(context, actor, name, actor.cell)
        else:
            _drop_and_log(context, actor, gear_named(actor, name))


class PickUp(inventory_actions.PickUp):
    slot = "movement"

    def taking(self, actor: Fighter, map_object: MapObject) -> Fighter:
        item = map_object.content
        taker = plus_weapon(actor, item) if item.is_weapon else plus_gear(actor, item.spec)
        return replace(taker, lamp=map_object.lamp or actor.lamp)


class ReadyShield(SimpleAction):
    id, label, icon, slot, intent = "ready-shield", "Shield", "shield", "movement", "defend"
    help = "Ready a shield, for +2 to Armour Class."

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        if actor.has("shielded"):
            return f"{actor.name}'s shield is already up"
        return None if gear_at_hand(actor, "shield") else missing_gear_reason(actor, "shield", "shield")

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        put_and_log(context, actor.gaining("shielded"), "readies a shield", "+2 to Armour Class")


class DropShield(SimpleAction):
    id, label, icon, slot, intent = "drop-shield", "Drop shield", "shield-off", "movement", "interact"
    help = "Unstrap a readied shield and leave it on the ground."

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        return None if actor.has("shielded") else f"{actor.name} has no shield up"

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        _drop_and_log(context, actor, gear_at_hand(actor, "shield")[0])


class LightLantern(SimpleAction):
    id, label, icon, slot, intent = "light-lantern", "Lantern", "coach-lamp", "movement", "prepare"
    help = "Light a lantern, or the light that the token carries."

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        if actor.lamp:
            return f"{actor.name}'s lantern is already lit" if actor.lamp.is_lit else None
        return None if gear_at_hand(actor, "lantern") else missing_gear_reason(actor, "lantern", "lantern")

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        bright = next((gear.bright for gear in gear_at_hand(actor, "lantern")), 0) / FEET_PER_CELL
        lamp, length = replace(actor.lamp or Lamp(bright, 2 * bright), is_lit=True), context.rules.length
        radii = f"bright for {length(lamp.bright)}, dim to {length(lamp.dim)}"
        put_and_log(context, replace(actor, lamp=lamp), "lights a lantern", radii)


class DouseLantern(SimpleAction):
    id, label, icon, slot, intent = "douse-lantern", "Douse", "lightbulb-off", "free", "prepare"
    help = "Put out the light that you carry."

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        return None if actor.lamp and actor.lamp.is_lit else f"{actor.name} carries no light"

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        lamp = actor.lamp and replace(actor.lamp, is_lit=False)
        put_and_log(context, replace(actor, lamp=lamp), "puts out the lantern")
