"""Readying, reloading, using, dropping and picking up items."""

from dataclasses import replace

from engine.fight.actions.context import Context
from engine.fight.state.commands import Arguments, Parameter
from engine.fight.state.situation import Situation
from engine.rules.common.actions import inventory_actions
from engine.rules.common.inventory import UNARMED, Item, item_parameter, with_item
from engine.rules.common.simple_actions import put_and_log
from engine.rules.uesrpg.action_costs import SecondaryAction
from engine.rules.uesrpg.damage import heal
from engine.rules.uesrpg.equipment import Gear
from engine.rules.uesrpg.reactions import ProvokingAction
from engine.rules.uesrpg.status import Fighter, weapon_in_hand
from engine.scenario.wording import sentence


def _reload(context: Context, actor: Fighter) -> None:
    weapon = weapon_in_hand(actor)
    left = weapon.to_reload - 1
    phrase = f"{'works at reloading' if left else 'reloads'} the {weapon.name}"
    details = [f"{left} AP to go"] if left else []
    put_and_log(context, with_item(actor, replace(weapon, to_reload=left)), phrase, *details)


class Reload(SecondaryAction, ProvokingAction):
    id, label, icon, intent = "reload", "Reload", "reload", "prepare"
    help = "Spend 1 AP towards reloading the weapon in hand. It provokes."

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        return None if weapon_in_hand(actor).to_reload else f"{actor.name} has nothing in hand to reload"

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        _reload(context, actor)


class _ReadyWeapon(inventory_actions.SwitchWeapon):
    def needs(self, situation: Situation, actor: Fighter) -> tuple[Parameter, ...]:
        in_hand, *others = actor.status.inventory.weapons
        unloaded = [in_hand] * bool(weapon_in_hand(actor).to_reload)
        others.sort(key=lambda weapon: weapon.name == UNARMED)
        return (item_parameter("weapon", "Weapon", unloaded + others),)

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        if arguments["weapon"] == actor.status.inventory.in_hand:
            _reload(context, actor)
        else:
            super().do(context, actor, arguments)


class ReadyItem(SecondaryAction, ProvokingAction, _ReadyWeapon):
    id, label = "ready-item", "Ready item"
    help = "Take another weapon in hand, or reload the one that is there. It provokes."


def _potions(fighter: Fighter) -> list[Item[Gear]]:
    return [item for item in fighter.status.inventory.gear if item.spec.is_potion]


class UseItem(SecondaryAction, ProvokingAction, inventory_actions.ItemAction):
    id, label, icon, intent = "use-item", "Drink", "bottle-tonic", "aid"
    help = "Drink a potion that restores HP, Stamina or magicka. It provokes."
    no_item_reason = "{actor} has no potion"

    def needs(self, situation: Situation, actor: Fighter) -> tuple[Parameter, ...]:
        return item_parameter("item", "Potion", _potions(actor)), *super().needs(situation, actor)

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        name, status, sheet = arguments["item"], actor.status, actor.sheet
        potion: Gear = status.inventory[name].spec
        stamina = min(status.stamina + potion.stamina, sheet.stamina)
        magicka = min(status.magicka + potion.magicka, sheet.magicka)
        gains = {"Stamina": stamina - status.stamina, "magicka": magicka - status.magicka}
        drinker = actor.with_status(
            inventory=status.inventory.without(name), stamina=stamina, magicka=magicka
        )
        put_and_log(
            context, drinker, f"drinks the {name}", *(f"+{n} {what}" for what, n in gains.items() if n)
        )
        if potion.hp:
            heal(context, drinker, potion.hp, sentence(name))


class Drop(SecondaryAction, inventory_actions.Drop):
    help = "Leave the weapon in hand, a shield or other gear on the ground."


class PickUp(SecondaryAction, ProvokingAction, inventory_actions.PickUp):
    help = "Pick up something within 1 m. A weapon goes to an empty hand. It provokes."
