"""The chronicle rule set, as the engine sees it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, ClassVar

from engine.fight.actions.action import Action, Reaction
from engine.fight.actions.context import Context
from engine.fight.automation.fixtures import Interact
from engine.fight.dice.formulas import Formula
from engine.fight.dice.rolls import Modifier
from engine.fight.mechanics.conditions import log_initiative
from engine.fight.mechanics.doors import CloseDoor, OpenDoor
from engine.fight.mechanics.turns import EndTurn
from engine.fight.state.commands import Parameter
from engine.fight.state.situation import Situation
from engine.fight.state.summary import Row
from engine.fight.state.token import Budget, Seat
from engine.rules.chronicle import improvised
from engine.rules.chronicle.action_costs import SLOTS
from engine.rules.chronicle.actions import attack, grappling, inventory, movement, skills
from engine.rules.chronicle.actions.abilities import UseAbility
from engine.rules.chronicle.actions.board import Board, Disembark
from engine.rules.chronicle.actions.exploit import Exploit
from engine.rules.chronicle.actions.hold import Hold, TakeHeldAction
from engine.rules.chronicle.actions.network_access import Boot, BreakIn, SwitchDevice
from engine.rules.chronicle.actions.pervade import Pervade, Reboot
from engine.rules.chronicle.actions.ram_and_trample import Ram, Trample
from engine.rules.chronicle.actions.scan import Scan, statistic_of
from engine.rules.chronicle.actions.speak import Speak
from engine.rules.chronicle.actions.toss import Toss
from engine.rules.chronicle.actions.vault import Vault
from engine.rules.chronicle.checks import Check, plain_pool
from engine.rules.chronicle.conditions import CONDITIONS, conditions_of
from engine.rules.chronicle.damage import heal_wounds, take_damage, take_wounds
from engine.rules.chronicle.defences import Evade, Fortitude, HunkerDown
from engine.rules.chronicle.event_handlers import handle_event
from engine.rules.chronicle.reactions import Overwatch, Riposte, Trip
from engine.rules.chronicle.scenery import SCENERY
from engine.rules.chronicle.sheet import SKILLS, Gear, Settings, Sheet, Weapon
from engine.rules.chronicle.status import Trooper, initial_status, is_inside, is_stalled, item_of
from engine.rules.chronicle.summary import ChronicleEstimator, health_of, summary_of
from engine.rules.common.actions.grappling import PINNED, Release
from engine.rules.common.actions.inventory_actions import item_placement
from engine.rules.common.actions.movement import flight_actions
from engine.rules.common.ruleset import CommonRuleSet
from engine.rules.common.scenery.actions import scenery_actions
from engine.rules.common.scenery.containers import OpenContainer
from engine.rules.common.scenery.locks import BarDoor, ForceDoor, PickLock
from engine.rules.common.scenery.traps import DisarmTrap, TrapPlacement
from engine.scenario.model import DeviceSpec
from engine.scenario.wording import counted, unknown


def _save(situation: Situation, token: Trooper, save: str, against: int) -> Check:
    return replace(Check.of(situation, token, save, aspect="defence"), difficulty=Modifier("DS", against))


class _Release(Release):
    at_any_time = True


class Chronicle(CommonRuleSet):
    id, name = "chronicle", "Chronicle"
    sheet_model, settings_model = Sheet, Settings
    placements: ClassVar = {"items": item_placement(Weapon, Gear, item_of), "traps": TrapPlacement}
    has_networks = True
    health_key = "max_wounds"
    unit, units_per_cell = "spaces", 1
    slots, conditions = SLOTS, CONDITIONS
    damage_types = ("attack",)
    grid_shape = "hex-flat"
    improvised_fields, improvised_sheet = improvised.FIELDS, staticmethod(improvised.sheet_with)
    saves = ("athletics", "endurance", "resolve")
    difficulty = Parameter("against", "whole", "DS", bounds=(0, 99), if_absent="3")
    reactions = (TakeHeldAction(), Trip(), Riposte(), Overwatch(), Evade(), HunkerDown(), Fortitude())
    choices: ClassVar = {
        "escape": "The free contest against a grapple, at the start of a turn.",
        "learn": "A statistic for an inspection to tell, such as learn:resilience.",
        "reveal": "Show the players a token that the GM has hidden, when their sweep would find it.",
    }
    # Within a slot, those that apply least often come first: the action bar shows the first that apply.
    actions = (
        *(attack.Attack(), grappling.Escape(), Reboot(), Pervade(), BreakIn(), movement.Dash()),
        *(grappling.Grapple(), movement.Disengage(), skills.Hide(), skills.Heal(), skills.Compose()),
        *(Boot(), skills.Assist(), skills.UseSkill()),
        *(movement.Move(), *flight_actions(movement.Move)),
        *(movement.Stand(), Disembark(), Board(), Ram()),
        *(attack.TakeAim(), Vault(), Trample(), movement.JumpDown()),
        *(grappling.Takedown(), grappling.Pin(), Toss(), Exploit(), Scan(), attack.Suppress()),
        *(inventory.PickUp(), inventory.SwitchWeapon(), Hold(), UseAbility()),
        *(OpenDoor("free"), CloseDoor("free"), Interact("free"), _Release(), inventory.Equip(), Speak()),
        *(DisarmTrap(SCENERY), *scenery_actions(SCENERY, "brief"), skills.Search(), OpenContainer("free")),
        *(SwitchDevice(), inventory.HandOver(), inventory.Drop(), EndTurn()),
    )

    observe = staticmethod(handle_event)
    summary = summary_of
    estimator = ChronicleEstimator()
    scenery = SCENERY
    health = staticmethod(health_of)

    def length(self, cells: float) -> str:
        return counted(round(cells, 1), "space")

    def muster(self, token: Trooper) -> Trooper:
        sheet = token.sheet
        trooper = self.with_first_status(token, initial_status(sheet))
        trooper = trooper.losing("holding", "aboard", "assisted", "stalled")
        if hiding := trooper.condition("hidden"):
            dice = sheet.technique + sheet.skill("stealth")
            trooper = trooper.gaining(replace(hiding, value=dice * sum(self.settings.successes) // 6))
        if trooper.has("down", "dead") or sheet.wounds == sheet.max_wounds:
            trooper = trooper.with_status(wounds=sheet.max_wounds)
            return trooper if trooper.has("down", "dead") else trooper.gaining("down")
        return trooper

    def without_effect_of(self, token: Trooper, condition: str) -> Trooper:
        """A token is down exactly when it has its maximum of wounds."""
        most = token.sheet.max_wounds
        if token.status.wounds < most or token.has("down", "dead"):
            return token
        return token.with_status(wounds=most - 1) if condition == "down" else token.gaining("down")

    def built_in_devices(self, token: Trooper) -> tuple[DeviceSpec, ...]:
        return tuple(
            DeviceSpec(
                **{**each.model_dump(), "networks": each.networks or token.sheet.networks},
                id=f"{token.id}/{each.name}"[:200],
                carrier=token.id,
            )
            for each in token.sheet.devices
        )

    def device_faults(self, carrier: Trooper, device: DeviceSpec) -> Iterator[tuple[str, str]]:
        weapons = [item.name.lower() for item in carrier.status.inventory.weapons]
        if device.weapon is not None and device.weapon.lower() not in weapons:
            yield "weapon", unknown("weapon", device.weapon, weapons)
        if device.segment is not None and device.segment not in carrier.sheet.segments:
            yield "segment", unknown("segment", device.segment, carrier.sheet.segments)

    def full_budget(self, token: Trooper) -> Budget:
        return dict(self.settings.slots)

    def prohibition(self, situation: Situation, token: Trooper, action: Action[Any] | Reaction) -> str | None:
        if isinstance(action, EndTurn):
            return None
        if token.has(PINNED) and not isinstance(action, grappling.Escape):
            return f"{token.name} is pinned, and can only try to escape"
        if is_stalled(situation, token) and not isinstance(action, Fortitude):
            return f"{token.name} has nobody conscious aboard"
        if is_inside(token) and isinstance(
            action, OpenDoor | CloseDoor | Interact | ForceDoor | PickLock | BarDoor
        ):
            return f"{token.name} cannot reach out of the vehicle"
        return None

    def between_combats(self, token: Trooper) -> Trooper:
        return token.with_status(benefits=())

    def rested(self, token: Trooper) -> Trooper:
        return token.with_status(wounds=0, vigour=token.sheet.vigour, assisted_skill=None)

    def makes_save(self, context: Context, token: Trooper, save: str, against: int) -> bool:
        return _save(context, token, save, against).succeeds(context)

    def chance_to_save(self, situation: Situation, token: Trooper, save: str, against: int) -> float:
        return _save(situation, token, save, against).chance

    @property
    def tests(self) -> tuple[str, ...]:
        return SKILLS

    def passes_test(self, context: Context, token: Trooper, test: str, against: int) -> bool:
        return Check.of(context, token, test).meeting(against).succeeds(context)

    def roll_initiative(self, context: Context, token: Trooper) -> float:
        pool = plain_pool(context, token, "initiative", (Modifier("Technique", token.sheet.technique),))
        tally = context.attempt(pool)
        log_initiative(context, token, tally.successes, tally.dice, pool.explain(tally)[0])
        return tally.successes

    def hurt(self, context: Context, id: str, amount: int, kind: str | None = None) -> None:
        take_wounds(context, id, amount, allows_fortitude=False)

    def deal_damage(self, context: Context, id: str, amount: int, type: str, dice: Formula) -> None:
        take_damage(context, id, amount)

    def kill(self, context: Context, id: str) -> None:
        token = context.token(id)
        context.put(token.with_status(wounds=token.sheet.max_wounds))
        super().kill(context, id)

    def mend(self, context: Context, id: str, amount: int, kind: str | None = None) -> None:
        heal_wounds(context, context.token(id), amount)

    def is_down(self, token: Trooper) -> bool:
        return token.has("unconscious", "down", "dead")

    def is_defeated(self, token: Trooper) -> bool:
        return self.is_down(token) or token.has("stalled")

    def movement_obstacle(self, situation: Situation, token: Trooper) -> str | None:
        return movement.why_cannot_move(situation, token)

    def seats_on(self, situation: Situation, carrier: Trooper) -> tuple[Seat, ...]:
        """Seats are numbered from 1. Seat 0 would steer, and a vehicle acts on its own turn."""
        count = carrier.sheet.seats if carrier.sheet.vehicle else 0
        return tuple(Seat(carrier.id, number + 1, carrier.sheet.enclosed) for number in range(count))

    def conditions_of(self, token: Trooper) -> tuple[str, ...]:
        return conditions_of(token)

    def running_values(self, token: Trooper) -> Mapping[str, Any]:
        status = token.status
        return {"wounds": status.wounds, "vigour": status.vigour, "in_hand": status.inventory.in_hand}

    def learned(self, token: Trooper, side: str) -> tuple[Row, ...]:
        return tuple(statistic_of(token, id) for knower, id in token.status.learned if knower == side)

    def shows_health(self, token: Trooper, side: str) -> bool:
        return token.side == side or (side, "wounds") in token.status.learned
