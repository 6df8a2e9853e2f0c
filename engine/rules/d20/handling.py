"""Drawing, reloading, fixing, dropping and picking up weapons."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import count

from engine.fight.arguments import Arguments
from engine.fight.commands import Need
from engine.fight.context import Context
from engine.fight.questions import Option
from engine.fight.situation import Situation
from engine.fight.state import Budget, Thing
from engine.rules.common.deeds import Deed, record
from engine.rules.d20.sheet import UNARMED
from engine.rules.d20.status import Arm, Fighter, arm_in_hand, arm_named, with_arm, without_arm
from engine.scenario.wording import counted, sentence
from engine.space.units import Cell

_ICONS = {
    "melee": "sword",
    "thrown": "knife-military",
    "firearm": "pistol",
    "crossbow": "bow-arrow",
    "bow": "bow-arrow",
}


def icon_of(arm: Arm) -> str:
    return "boxing-glove" if arm.is_unarmed else _ICONS[arm.weapon.kind]


def weapon_need(arms: Iterable[Arm]) -> Need:
    options = tuple(Option(arm.name, sentence(arm.name), icon=icon_of(arm)) for arm in arms)
    return Need("weapon", "option", "Weapon", optional=True, options=options)


def let_go(context: Context, fighter: Fighter, name: str, cell: Cell) -> None:
    """Leave a weapon on the map, or one of a bundle of throwing weapons."""
    arm = arm_named(fighter, name)
    if arm.weapon.kind == "thrown" and arm.rounds and arm.rounds > 1:
        context.put(with_arm(fighter, replace(arm, rounds=arm.rounds - 1)))
        arm = replace(arm, rounds=1)
    else:
        context.put(without_arm(fighter, name))
    context.put_thing(Thing(context.new_id("item"), name, icon_of(arm), cell, arm))


class _WeaponDeed(Deed):
    slot, intent = "movement", "prepare"
    nothing_fits: str

    def fits(self, actor: Fighter, arm: Arm) -> bool:
        return arm.name == actor.status.in_hand and not arm.is_unarmed

    def needs(self, situation: Situation, actor: Fighter) -> tuple[Need, ...]:
        return (weapon_need(arm for arm in actor.status.arms if self.fits(actor, arm)),)

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        fitting = any(self.fits(actor, arm) for arm in actor.status.arms)
        return None if fitting else f"{actor.name} {self.nothing_fits}"


class Draw(_WeaponDeed):
    id, label, icon = "draw", "Draw", "swap-horizontal"
    help = "Take a weapon in hand, and put away the one that was there."
    nothing_fits = "has no other weapon"

    def fits(self, actor: Fighter, arm: Arm) -> bool:
        return arm.name != actor.status.in_hand and not arm.is_unarmed

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        record(context, actor.with_status(in_hand=arguments["weapon"]), f"draws the {arguments['weapon']}")


class Sheathe(_WeaponDeed):
    id, label, icon = "sheathe", "Sheathe", "tray-arrow-down"
    help = "Put away the weapon in hand."
    nothing_fits = "has no weapon in hand"

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        record(context, actor.with_status(in_hand=UNARMED.name), f"puts away the {arguments['weapon']}")


class Reload(_WeaponDeed):
    id, label, icon = "reload", "Reload", "ammunition"
    help = "Fill the firearm or crossbow in hand."
    nothing_fits = "has nothing in hand that needs reloading"

    def fits(self, actor: Fighter, arm: Arm) -> bool:
        return super().fits(actor, arm) and arm.weapon.is_gun and arm.rounds != arm.weapon.ammo

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        arm = arm_in_hand(actor)
        loaded = with_arm(actor, replace(arm, rounds=arm.weapon.ammo))
        record(context, loaded, f"reloads the {arm.name}", counted(arm.weapon.ammo or 0, "round"))


class FixWeapon(_WeaponDeed):
    id, label, icon = "fix-weapon", "Fix weapon", "wrench"
    help = "Clear a jam, or wrench a stuck weapon free."
    nothing_fits = "has nothing jammed or stuck"

    def fits(self, actor: Fighter, arm: Arm) -> bool:
        return arm.fault is not None

    def cost(self, situation: Situation, actor: Fighter) -> Budget:
        return situation.rules.slot(situation.rules.settings.clearing_a_jam).cost

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        arm = arm_named(actor, arguments["weapon"])
        deed = f"clears the {arm.name}" if arm.fault == "jammed" else "wrenches free"
        record(context, with_arm(actor, replace(arm, fault=None)), deed)


class Drop(_WeaponDeed):
    id, label, icon, slot = "drop", "Drop", "hand-back-right-off", "free"
    help = "Leave the weapon in hand on the ground."
    nothing_fits = "has nothing in hand"

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        record(context, actor, f"drops the {arguments['weapon']}")
        let_go(context, actor, arguments["weapon"], actor.cell)


class PickUp(Deed):
    id, label, icon, slot, intent = "pick-up", "Pick up", "hand-extended", "movement", "interact"
    help = "Pick up something within 5 ft. A weapon goes to an empty hand."

    def needs(self, situation: Situation, actor: Fighter) -> tuple[Need, ...]:
        options = tuple(
            Option(thing.id, sentence(thing.name), icon=thing.icon)
            for thing in situation.state.things.values()
            if situation.reaches(actor, (thing.cell,), 1)
        )
        return (Need("item", "option", "Item", optional=True, options=options),)

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        return (
            None if self.needs(situation, actor)[0].options else f"Nothing lies within {actor.name}'s reach"
        )

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        thing = context.state.things[arguments["item"]]
        context.remove_thing(thing.id)
        record(context, _taking(actor, thing.content), f"picks up the {thing.name}")


def _taking(fighter: Fighter, arm: Arm) -> Fighter:
    own = {own.name: own for own in fighter.status.arms}
    twin = own.get(arm.name)
    if twin and twin.weapon == arm.weapon and arm.weapon.kind == "thrown":
        return with_arm(fighter, replace(twin, rounds=(twin.rounds or 1) + (arm.rounds or 1)))
    if twin:
        name = next(name for number in count(2) if (name := f"{arm.name} {number}") not in own)
        arm = replace(arm, weapon=arm.weapon.model_copy(update={"name": name}))
    in_hand = arm.name if arm_in_hand(fighter).is_unarmed else fighter.status.in_hand
    return fighter.with_status(arms=(*fighter.status.arms, arm), in_hand=in_hand)
