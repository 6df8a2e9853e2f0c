"""The sr5 rule set, as the engine sees it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar

from engine.fight.actions.action import Action, Reaction
from engine.fight.actions.context import Context
from engine.fight.dice.formulas import Formula
from engine.fight.dice.rolls import Modifier
from engine.fight.mechanics.turns import EndTurn
from engine.fight.state.commands import Parameter
from engine.fight.state.situation import Situation
from engine.fight.state.token import Budget, Duration
from engine.rules.common.actions.inventory_actions import item_placement
from engine.rules.common.actions.movement import flight_actions
from engine.rules.common.actions.speech import Speak
from engine.rules.common.dice_pools import DicePool
from engine.rules.common.inventory import with_item
from engine.rules.common.ruleset import CommonRuleSet
from engine.rules.common.scenery.actions import scenery_actions
from engine.rules.common.scenery.belongings import HandOver
from engine.rules.common.scenery.containers import OpenContainer
from engine.rules.common.scenery.traps import DisarmTrap, TrapPlacement
from engine.rules.sr5 import action_costs, checks, conditions, improvised
from engine.rules.sr5.actions import abilities, attack, devices, guns, inventory, movement, skills
from engine.rules.sr5.actions.attack import PLANNED_BULLETS, Attack
from engine.rules.sr5.actions.carnival import Carnival
from engine.rules.sr5.actions.grenades import ThrowGrenade
from engine.rules.sr5.actions.take_cover import TakeCover
from engine.rules.sr5.conditions import (
    AIMING,
    CALLED_SHOT,
    DEAD,
    FULL_DEFENCE,
    JAMMED,
    RUNNING,
    SPLITTING,
)
from engine.rules.sr5.damage import clear_boxes, fill_boxes, kill, take_damage, with_monitor_conditions
from engine.rules.sr5.defences import INTERRUPTS, full_defence_dice
from engine.rules.sr5.equipment import Gear, Weapon
from engine.rules.sr5.event_handlers import handle_event
from engine.rules.sr5.reactions import Intercept
from engine.rules.sr5.scenery import SCENERY
from engine.rules.sr5.sheet import Settings, Sheet
from engine.rules.sr5.status import (
    Phase,
    Runner,
    WeaponState,
    initial_status,
    item_of,
    status_conditions,
    weapon_in_hand,
    weapons_of,
    with_phase,
)
from engine.rules.sr5.summary import SR5Estimator, health_of, summary_of
from engine.scenario.wording import counted

_SAVES = {"dodge": ("reaction", "intuition"), "resist": ("body", "willpower")}


def _save_pool(runner: Runner, save: str) -> DicePool:
    dice = [*(checks.attribute(runner, name) for name in _SAVES[save]), *checks.wound_modifier(runner)]
    dice += full_defence_dice(runner) if save == "dodge" else []
    return checks.make_pool(runner, "defence", dice)


class SR5(CommonRuleSet):
    id, name = "sr5", "SR5"
    sheet_model, settings_model = Sheet, Settings
    placements: ClassVar = {"items": item_placement(Weapon, Gear, item_of), "traps": TrapPlacement}
    unit, units_per_cell = "m", 1
    diagonals = "alternating"
    rolls_initiative_each_round = True
    health_key = "boxes"
    harm_kinds = ("physical", "stun")
    damage_types = harm_kinds
    improvised_fields, improvised_sheet = improvised.FIELDS, staticmethod(improvised.sheet_with)
    saves = tuple(_SAVES)
    difficulty = Parameter("against", "whole", "Threshold", bounds=(0, 99), if_absent="3")
    slots = action_costs.SLOTS
    conditions = conditions.CONDITIONS
    reactions = (*INTERRUPTS, Intercept())
    choices: ClassVar = {
        PLANNED_BULLETS: "Before a phase's first shot, take the recoil of the bullets that are to follow it."
    }
    # Within a slot, those that apply least often come first: the action bar shows the first that apply.
    actions = (
        *(Attack(), guns.ClearJam(), ThrowGrenade(), Carnival(), movement.Sprint(), guns.Reload()),
        skills.UseSkill(),
        *(movement.Stand(), guns.InsertClip(), inventory.PickUp(), TakeCover(), attack.TakeAim()),
        *(inventory.ReadyWeapon(), guns.ChangeMode(), guns.EjectClip(), abilities.UseAbility()),
        *(devices.OpenDoor("simple", once_a_turn=False), devices.CloseDoor("simple", once_a_turn=False)),
        devices.Interact("simple", once_a_turn=False),
        *(skills.Observe(), devices.UseDevice(), inventory.PutDown()),
        *(
            DisarmTrap(SCENERY),
            *scenery_actions(SCENERY, "simple"),
            OpenContainer("simple", once_a_turn=False),
        ),
        HandOver("simple", SCENERY.belongings),
        *(movement.Run(), attack.CallShot(), attack.SplitAttack(), movement.DropProne()),
        *(inventory.Drop(), Speak()),
        *(movement.Move(), *flight_actions(movement.Move)),
        *(movement.Climb(), movement.JumpDown(), EndTurn()),
    )

    observe = staticmethod(handle_event)
    summary = summary_of
    estimator = SR5Estimator()
    scenery = SCENERY
    health = staticmethod(health_of)

    def muster(self, token: Runner) -> Runner:
        runner = self.with_first_status(token, initial_status(token.sheet))
        for given in runner.conditions:
            if given.id in (RUNNING, FULL_DEFENCE) and not given.duration:
                runner = runner.gaining(replace(given, duration=Duration(runner.id)))
            elif given.id == AIMING:
                runner = runner.gaining(replace(given, value=1))
        return with_monitor_conditions(runner.losing(*status_conditions(runner)))

    def with_effect_of(self, token: Runner, condition: str) -> Runner | None:
        if condition == JAMMED:
            gun = next((weapon for weapon in weapons_of(token) if weapon.spec.kind == "gun"), None)
            return with_item(token, replace(gun, is_jammed=True)) if gun else None
        if condition == CALLED_SHOT:
            return with_phase(token, called_shot=token.status.phase.called_shot or "damage")
        return with_phase(token, is_splitting=True) if condition == SPLITTING else None

    def without_effect_of(self, token: Runner, condition: str) -> Runner:
        for weapon in weapons_of(token) if condition == JAMMED else ():
            token = with_item(token, replace(weapon, is_jammed=False))
        if condition == CALLED_SHOT:
            return with_phase(token, called_shot=None)
        return with_phase(token, is_splitting=False) if condition == SPLITTING else token

    def full_budget(self, token: Runner) -> Budget:
        return action_costs.EMPTY_BANK

    def budget_at_turn_start(self, token: Runner) -> Budget:
        return action_costs.EMPTY_BANK if self.is_down(token) else action_costs.phase_budget(token)

    def cost_of(self, situation: Situation, actor: Runner, action: Action[Any]) -> Budget:
        return action_costs.total_cost(situation, actor, action.cost(situation, actor))

    def shortfall(self, token: Runner, cost: Budget) -> str | None:
        return action_costs.shortfall(token, cost)

    def prohibition(self, situation: Situation, token: Runner, action: Action[Any] | Reaction) -> str | None:
        if (
            isinstance(action, devices.DeviceUse)
            and not token.sheet.dni
            and not situation.has_the_turn(token)
        ):
            return f"Without DNI, {token.name} can work a device only in its own phase"
        return None

    def at_ease(self, token: Runner) -> Runner:
        for weapon in weapons_of(token):
            token = with_item(token, replace(weapon, single_shot_round=None))
        phase = token.status.phase
        plans = Phase(called_shot=phase.called_shot, is_splitting=phase.is_splitting)
        return token.with_status(phase=plans, defences=0, intercepted=())

    def as_turn_starts(self, token: Runner) -> Runner:
        return with_phase(token, has_tested_at_ease=False).with_status(defences=0)

    def rested(self, token: Runner) -> Runner:
        for weapon in (weapon for weapon in weapons_of(token) if not weapon.spec.comes_in_bundles):
            loaded = WeaponState.of(weapon.spec)
            token = with_item(token, replace(loaded, name=weapon.name, selector=weapon.selector))
        return token.with_status(physical=0, stun=0, is_treated=False, phase=Phase())

    def makes_save(self, context: Context, token: Runner, save: str, against: int) -> bool:
        return checks.roll_test(context, _save_pool(token, save), f"tries to {save}").successes >= against

    def chance_to_save(self, situation: Situation, token: Runner, save: str, against: int) -> float:
        return _save_pool(token, save).chance_of(against)

    @property
    def tests(self) -> tuple[str, ...]:
        return *self.saves, *checks.LINKED_ATTRIBUTES

    def passes_test(self, context: Context, token: Runner, test: str, against: int) -> bool:
        if test in self.saves:
            return self.makes_save(context, token, test, against)
        return checks.roll_test(context, checks.skill_pool(token, test), f"tests {test}").successes >= against

    def rest_briefly(self, context: Context, token: Runner) -> None:
        """An hour's rest heals a box of Stun for each hit on Body + Willpower."""
        if token.status.stun:
            pool = checks.make_pool(
                token, "recovery", [checks.attribute(token, name) for name in _SAVES["resist"]]
            )
            hits = checks.roll_test(context, pool, "recovers").successes
            clear_boxes(context, context.token(token.id), hits, is_stun=True)

    def roll_initiative(self, context: Context, token: Runner) -> float:
        return checks.roll_initiative(context, token)

    def hurt(self, context: Context, id: str, amount: int, kind: str | None = None) -> None:
        if amount and not context.token(id).has(DEAD):
            fill_boxes(context, context.token(id), amount, kind == "stun")

    def deal_damage(self, context: Context, id: str, amount: int, type: str, dice: Formula) -> None:
        """An ability's type has its AP after the monitor, as in "stun -2"."""
        monitor, _, ap = type.partition(" ")
        take_damage(context, id, [Modifier("Damage", amount)], monitor == "stun", int(ap or 0))

    def kill(self, context: Context, id: str) -> None:
        if not context.token(id).has(DEAD):
            kill(context, context.token(id))

    def mend(self, context: Context, id: str, amount: int, kind: str | None = None) -> None:
        clear_boxes(context, context.token(id), amount, kind == "stun")

    def walking_speed(self, token: Runner) -> float:
        """A fast flier walks only to crawl or climb, so its allowance then needs no share taken."""
        return movement.unhurried_metres(token)

    def conditions_of(self, token: Runner) -> tuple[str, ...]:
        implied = (id for id, holds in status_conditions(token).items() if holds and not token.has(id))
        return *super().conditions_of(token), *implied

    def readiness(self, situation: Situation, token: Runner) -> str:
        return f"{counted(banked, 'point')} banked" if (banked := action_costs.points_of(token)) else ""

    def running_values(self, token: Runner) -> Mapping[str, Any]:
        weapon = weapon_in_hand(token)
        return {
            "physical": token.status.physical,
            "stun": token.status.stun,
            "points": action_costs.points_of(token),
            "in_hand": weapon.name,
            "ammo": weapon.rounds,
            "mode": weapon.mode,
        }
