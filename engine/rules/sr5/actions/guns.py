"""Changing clips, reloading, clearing a jam and changing the fire mode."""

from abc import abstractmethod
from dataclasses import replace

from engine.fight.actions.context import Context
from engine.fight.state.commands import Arguments, Parameter
from engine.fight.state.questions import Option
from engine.fight.state.situation import Situation
from engine.fight.state.words import if_own, say
from engine.rules.common.inventory import item_parameter, with_item
from engine.rules.common.simple_actions import SimpleAction, put_and_log
from engine.rules.sr5.actions.devices import DeviceUse
from engine.rules.sr5.equipment import FIRE_MODES
from engine.rules.sr5.status import Runner, WeaponState, weapon_in_hand
from engine.scenario.wording import counted


class _GunAction(SimpleAction):
    """An action on the gun in hand."""

    intent = "prepare"

    @abstractmethod
    def gun_obstacle(self, gun: WeaponState) -> str | None:
        """Why the gun rules the action out, as a phrase to follow the gun's name."""

    def needs(self, situation: Situation, actor: Runner) -> tuple[Parameter, ...]:
        return (item_parameter("weapon", "Weapon", [weapon_in_hand(actor)]),)

    def obstacle(self, situation: Situation, actor: Runner) -> str | None:
        gun = weapon_in_hand(actor)
        if gun.spec.kind != "gun":
            return f"{actor.name} has no gun in hand"
        reason = self.gun_obstacle(gun)
        return reason and f"The {gun.name} {reason}"


class EjectClip(DeviceUse, _GunAction):
    id, label, icon = "eject-clip", "Eject clip", "eject"
    help = "Take the clip out of the gun in hand. Free with DNI."

    def gun_obstacle(self, gun: WeaponState) -> str | None:
        return (
            "takes no clip" if gun.spec.feed != "clip" else "has no clip in it" if gun.is_clip_out else None
        )

    def do(self, context: Context, actor: Runner, arguments: Arguments) -> None:
        gun = weapon_in_hand(actor)
        spares = gun.spare_clips
        if spares is not None and gun.rounds != 0:
            spares = (*spares, gun.rounds or 1)
        emptied = replace(gun, rounds=gun.rounds and 0, spare_clips=spares, is_clip_out=True)
        put_and_log(context, with_item(actor, emptied), f"ejects the clip of the {gun.name}")


class InsertClip(_GunAction):
    id, label, icon, slot = "insert-clip", "Insert clip", "magazine-pistol", "simple"
    help = "Put the fullest spare clip into the gun in hand, once the old one is out."

    def gun_obstacle(self, gun: WeaponState) -> str | None:
        if gun.spec.feed != "clip":
            return "takes no clip"
        if not gun.is_clip_out:
            return "still has a clip in it: eject that first"
        return "has no spare clip" if gun.spare_clips == () else None

    def do(self, context: Context, actor: Runner, arguments: Arguments) -> None:
        gun = weapon_in_hand(actor)
        loaded = replace(gun, rounds=gun.spec.ammo, is_clip_out=False)
        if gun.spare_clips:
            *others, fullest = sorted(gun.spare_clips)
            loaded = replace(loaded, rounds=gun.spec.ammo and fullest, spare_clips=tuple(others))
        details = [] if loaded.rounds is None else [counted(loaded.rounds, "round")]
        put_and_log(context, with_item(actor, loaded), f"puts a clip into the {gun.name}", *details)


class Reload(_GunAction):
    id, label, icon, slot = "reload", "Reload", "ammunition", "complex"
    help = "Load as many loose rounds as your Agility into the gun in hand."

    def gun_obstacle(self, gun: WeaponState) -> str | None:
        return "has no clip in it" if gun.is_clip_out else "is full" if gun.rounds == gun.spec.ammo else None

    def do(self, context: Context, actor: Runner, arguments: Arguments) -> None:
        gun, agility = weapon_in_hand(actor), actor.sheet.agility
        assert gun.rounds is not None and gun.spec.ammo is not None
        rounds = min(gun.rounds + agility, gun.spec.ammo)
        phrase = say(
            "loads {} into the {}", if_own(actor, counted(rounds - gun.rounds, "round"), "rounds"), gun.name
        )
        details = f"at most Agility {agility}", f"it holds {rounds} of {gun.spec.ammo}"
        put_and_log(context, with_item(actor, replace(gun, rounds=rounds)), phrase, *details)


class ClearJam(_GunAction):
    id, label, icon, slot = "clear-jam", "Clear jam", "wrench", "complex"
    help = "Get the jammed gun in hand working again."

    def gun_obstacle(self, gun: WeaponState) -> str | None:
        return None if gun.is_jammed else "is not jammed"

    def do(self, context: Context, actor: Runner, arguments: Arguments) -> None:
        gun = weapon_in_hand(actor)
        put_and_log(context, with_item(actor, replace(gun, is_jammed=False)), f"clears the {gun.name}")


class ChangeMode(DeviceUse, _GunAction):
    id, label, icon = "change-mode", "Fire mode", "tune-variant"
    help = "Switch the gun in hand to another of its fire modes. Free with DNI."

    def gun_obstacle(self, gun: WeaponState) -> str | None:
        return None if len(gun.spec.selectors) > 1 else "has only one fire mode"

    def needs(self, situation: Situation, actor: Runner) -> tuple[Parameter, ...]:
        gun = weapon_in_hand(actor)
        others = tuple(Option(id, FIRE_MODES[id].label) for id in gun.spec.selectors if id != gun.mode)
        return *super().needs(situation, actor), Parameter(
            "mode", "option", "Mode", optional=True, options=others
        )

    def do(self, context: Context, actor: Runner, arguments: Arguments) -> None:
        gun, mode = weapon_in_hand(actor), FIRE_MODES[arguments["mode"]]
        switched = with_item(actor, replace(gun, selector=mode.selector))
        put_and_log(context, switched, f"switches the {gun.name} to {mode.label.lower()}")
