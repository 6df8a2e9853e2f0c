"""Readying a weapon, and dropping, putting down and picking up items."""

from dataclasses import replace

from engine.fight.state.commands import Arguments
from engine.fight.state.situation import Situation
from engine.fight.state.state import MapObject
from engine.fight.state.token import Budget
from engine.rules.common.actions import inventory_actions
from engine.rules.common.inventory import UNARMED, Item, with_item
from engine.rules.common.scenery.belongings import Belongings
from engine.rules.common.simple_actions import SimplePlan
from engine.rules.sr5.action_costs import POINTS, SIMPLE, cost_row, ready_cost, total_cost
from engine.rules.sr5.conditions import AIMING
from engine.rules.sr5.status import Runner, WeaponState, weapon_named, weapons_of, with_in_hand


class ReadyWeapon(inventory_actions.SwitchWeapon):
    id, label, slot = "ready-weapon", "Ready", "simple"
    help = "Take a weapon in hand: Free from a fast holster, Simple up to an SMG, Complex if it is long."

    def cost(self, situation: Situation, actor: Runner) -> Budget:
        """The cost of the quickest weapon to ready. The plan has the cost of the chosen weapon."""
        costs = map(ready_cost, weapons_of(actor)[1:])
        return min(costs, key=lambda cost: cost.get(POINTS, 0), default=SIMPLE.cost)

    def plan(self, situation: Situation, actor: Runner, arguments: Arguments) -> SimplePlan:
        cost = total_cost(situation, actor, ready_cost(weapon_named(actor, arguments["weapon"])))
        return replace(super().plan(situation, actor, arguments), cost=cost, rows=(cost_row(actor, cost),))


class Drop(inventory_actions.Drop):
    help = "Let go of the weapon in hand or a piece of gear, in anyone's phase."
    at_any_time = True


class PutDown(inventory_actions.Drop):
    id, label, icon, slot, verb = "put-down", "Put down", "tray-arrow-down", "simple", "puts down"
    help = "Set the weapon in hand or a piece of gear on the ground, with care."


class SR5Belongings(Belongings):
    def taking(self, token: Runner, item: Item) -> Runner:
        """A thrown weapon joins a bundle of its kind."""
        if isinstance(item, WeaponState) and item.spec.comes_in_bundles:
            for bundle in (each for each in weapons_of(token) if each.spec == item.spec):
                token = with_item(token, replace(bundle, rounds=(bundle.rounds or 0) + (item.rounds or 0)))
                return (
                    with_in_hand(token, bundle.name) if token.status.inventory.in_hand == UNARMED else token
                )
        return super().taking(token, item)

    def without(self, token: Runner, item: Item) -> Runner:
        return super().without(
            token.losing(AIMING) if item.name == token.status.inventory.in_hand else token, item
        )


class PickUp(inventory_actions.PickUp):
    slot = "simple"

    def taking(self, actor: Runner, map_object: MapObject) -> Runner:
        return SR5Belongings().taking(actor, map_object.content)
