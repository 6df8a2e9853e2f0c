"""The uesrpg rule set, as the engine sees it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar

from engine.fight.actions.action import Action, Reaction
from engine.fight.actions.context import Context
from engine.fight.automation.fixtures import Interact
from engine.fight.dice.formulas import Formula
from engine.fight.dice.rolls import Die, Modifier, explain_sum, total
from engine.fight.mechanics.conditions import log_initiative
from engine.fight.mechanics.doors import CloseDoor, OpenDoor
from engine.fight.mechanics.turns import EndTurn
from engine.fight.state.commands import Parameter
from engine.fight.state.situation import Situation
from engine.fight.state.token import Budget, Duration, TurnEdge
from engine.fight.state.words import if_known, say
from engine.rules.common.actions.grappling import Release
from engine.rules.common.actions.inventory_actions import item_placement
from engine.rules.common.actions.movement import flight_actions
from engine.rules.common.actions.speech import Speak
from engine.rules.common.inventory import with_item
from engine.rules.common.ruleset import CommonRuleSet
from engine.rules.common.scenery.actions import scenery_actions
from engine.rules.common.scenery.belongings import HandOver
from engine.rules.common.scenery.containers import OpenContainer
from engine.rules.common.scenery.traps import DisarmTrap, TrapPlacement
from engine.rules.uesrpg import improvised
from engine.rules.uesrpg.action_costs import AP, SLOTS, ap_of, with_ap
from engine.rules.uesrpg.actions import attack, grappling, hold, inventory, movement, skills
from engine.rules.uesrpg.actions.abilities import UseAbility
from engine.rules.uesrpg.actions.attack import Attack
from engine.rules.uesrpg.actions.grappling import GrappleMove
from engine.rules.uesrpg.actions.spells import Cast
from engine.rules.uesrpg.advantages import CHOICES
from engine.rules.uesrpg.bash_disarm_trip import Bash, Disarm, Trip
from engine.rules.uesrpg.checks import passes_save, save_check
from engine.rules.uesrpg.conditions import (
    CONDITIONS,
    disabling_condition,
    is_restrained,
    status_conditions,
)
from engine.rules.uesrpg.damage import Damage, heal, kill, take_damage, through_armour
from engine.rules.uesrpg.defences import DEFENCES, STEP, DefensiveStance
from engine.rules.uesrpg.equipment import GAME, Gear, Location, Weapon
from engine.rules.uesrpg.event_handlers import handle_event
from engine.rules.uesrpg.reactions import OPPORTUNITY_ATTACK
from engine.rules.uesrpg.scenery import SCENERY
from engine.rules.uesrpg.sheet import Settings, Sheet, bonus
from engine.rules.uesrpg.stamina import RegainAP, faint_if_exhausted
from engine.rules.uesrpg.status import Fighter, initial_status, item_of, weapon_named
from engine.rules.uesrpg.summary import UesrpgEstimator, summary_of

_GIVEN_LIMB: Location = "left-leg"
_UNTIL_ITS_FIRST_TURN: dict[str, TurnEdge] = {
    "stunned": "end",
    "disengaged": "end",
    "overwhelmed": "end",
    "defensive-stance": "start",
}


class UESRPG(CommonRuleSet):
    id, name = GAME, "UESRPG 3e"
    sheet_model, settings_model = Sheet, Settings
    placements: ClassVar = {"items": item_placement(Weapon, Gear, item_of), "traps": TrapPlacement}
    diagonals = "alternating"
    unit, units_per_cell = "m", 1
    slots = SLOTS
    conditions = CONDITIONS
    damage_types = ("physical", "magic")
    improvised_fields, improvised_sheet = improvised.FIELDS, staticmethod(improvised.sheet_with)
    saves = ("evade", "endurance", "willpower")
    difficulty = Parameter("against", "whole", "Modifier", bounds=(-100, 100), if_absent="0")
    reactions = (*DEFENCES, OPPORTUNITY_ATTACK, hold.DelayedTurn())
    choices: ClassVar = {STEP: "The free step of an evasion, to a cell such as step:4,2.", **CHOICES}
    # Within a slot, those that apply least often come first: the action bar shows the first that apply.
    # A click on a cell takes the first way of moving that gets there, so Dash comes after the free ones.
    actions = (
        *(movement.Move(), *flight_actions(movement.Move)),
        *(Release(), OpenDoor("free"), CloseDoor("free"), Interact("free"), RegainAP()),
        *(movement.DropProne(), movement.Climb(), movement.JumpDown(), Speak()),
        *(Attack(), grappling.GrappleAttack(), grappling.Takedown(), GrappleMove(), Cast()),
        *(skills.FirstAid(), grappling.Grapple(), DefensiveStance(), movement.Disengage()),
        *(Bash(), hold.Delay(), Disarm()),
        *(movement.Dash(), grappling.Resist(), movement.Stand(), movement.Arise(), inventory.Reload()),
        *(inventory.PickUp(), UseAbility(), Trip(), attack.TakeAim(), inventory.ReadyItem()),
        *(inventory.UseItem(), skills.Hide(), inventory.Drop()),
        *(
            DisarmTrap(SCENERY),
            *scenery_actions(SCENERY, "secondary"),
            skills.Search(),
            OpenContainer("free"),
            HandOver("secondary", SCENERY.belongings),
        ),
        EndTurn(),
    )

    observe = staticmethod(handle_event)
    summary = summary_of
    estimator = UesrpgEstimator()
    scenery = SCENERY

    def muster(self, token: Fighter) -> Fighter:
        fighter = with_ap(self.with_first_status(token, initial_status(token.sheet)), token.sheet.ap)
        for given in fighter.conditions:
            if given.id in _UNTIL_ITS_FIRST_TURN and not given.duration:
                duration = Duration(token.id, _UNTIL_ITS_FIRST_TURN[given.id])
                fighter = fighter.gaining(replace(given, duration=duration))
        fighter = fighter.losing(*status_conditions(fighter))
        fighter = fighter.gaining("unconscious") if fighter.has("stable") else fighter
        return fighter.with_status(hp=0) if fighter.has("dead", "stable") else fighter

    def with_effect_of(self, token: Fighter, condition: str) -> Fighter | None:
        """Change the status so that a condition holds. The limb that is crippled or lost is the left leg."""
        status = token.status
        crippled, lost = (
            tuple(dict.fromkeys((*limbs, _GIVEN_LIMB))) for limbs in (status.crippled, status.lost)
        )
        changes: dict[str, dict[str, Any]] = {
            "crippled": {"crippled": crippled},
            "maimed": {"crippled": crippled, "lost": lost},
            "fatigued": {"stamina": min(status.stamina, -1)},
            "aiming": {"aims": max(status.aims, 1)},
        }
        return token.with_status(**changes[condition]) if condition in changes else None

    def without_effect_of(self, token: Fighter, condition: str) -> Fighter:
        """Undo `with_effect_of`. If the left leg is not among the hurt limbs, all of them are healed."""
        status = token.status
        if condition in ("crippled", "maimed"):
            hurt = set(status.lost) if condition == "maimed" else set(status.crippled) - set(status.lost)
            healed = hurt & {_GIVEN_LIMB} or hurt
            crippled, lost = (
                tuple(each for each in limbs if each not in healed)
                for limbs in (status.crippled, status.lost)
            )
            return token.with_status(crippled=crippled, lost=lost)
        if condition == "fatigued":
            return token.with_status(stamina=max(status.stamina, 0))
        return token.with_status(aims=0) if condition == "aiming" else token

    def full_budget(self, token: Fighter) -> Budget:
        return {AP: token.sheet.ap}

    def budget_at_turn_start(self, token: Fighter) -> Budget:
        return token.budget

    def shortfall(self, token: Fighter, cost: Budget) -> str | None:
        needed, left = cost.get(AP, 0), ap_of(token)
        return f"That takes {needed} AP, and {token.name} has {left or 'none'}" if needed > left else None

    def prohibition(self, situation: Situation, token: Fighter, action: Action[Any] | Reaction) -> str | None:
        state = disabling_condition(token)
        return f"{token.name} is {state}" if state and action.id not in (EndTurn.id, Speak.id) else None

    def at_ease(self, token: Fighter) -> Fighter:
        return token.with_status(
            attacks_made=0,
            ap_owed=0,
            dashed=0.0,
            has_acted=False,
            has_exerted=False,
            delayed_ap=None,
            ap_set_aside=None,
        )

    def as_turn_starts(self, token: Fighter) -> Fighter:
        return token.with_status(has_acted=False, has_exerted=False)

    def rested(self, token: Fighter) -> Fighter:
        sheet = token.sheet
        for item in token.status.inventory.weapons:
            token = with_item(token, replace(weapon_named(token, item.name), to_reload=0))
        return token.with_status(
            hp=sheet.hp, stamina=sheet.stamina, magicka=sheet.magicka, aims=0, crippled=token.status.lost
        )

    def makes_save(self, context: Context, token: Fighter, save: str, against: int) -> bool:
        return passes_save(context, token, save, Modifier("Difficulty", against))

    def chance_to_save(self, situation: Situation, token: Fighter, save: str, against: int) -> float:
        check = save_check(token, save, Modifier("Difficulty", against))
        return check.chance if check else 0

    @property
    def tests(self) -> tuple[str, ...]:
        return *self.saves, "strength", "agility"

    def rest_briefly(self, context: Context, token: Fighter) -> None:
        """A Stamina Point comes back, and a tenth of its Magicka."""
        sheet, status = token.sheet, token.status
        magicka = min(status.magicka + bonus(sheet.magicka), sheet.magicka)
        context.put(token.with_status(stamina=min(status.stamina + 1, sheet.stamina), magicka=magicka))

    def roll_initiative(self, context: Context, token: Fighter) -> float:
        (face,) = context.roll(token.id, say("initiative"), (6,))
        parts = (Modifier("d6", face), Modifier("Rating", token.sheet.initiative_rating))
        log_initiative(context, token, total(parts), (Die(6, face),), if_known(token, explain_sum(parts)))
        return total(parts)

    def hurt(self, context: Context, id: str, amount: int, kind: str | None = None) -> None:
        take_damage(context, id, Damage((Modifier("Damage", amount),), ()))

    def deal_damage(self, context: Context, id: str, amount: int, type: str, dice: Formula) -> None:
        sheet = context.token(id).sheet
        armour = sheet.magic_armour if type == "magic" else sheet.armour.body
        take_damage(context, id, through_armour(Damage((Modifier("Damage", amount),), ()), armour, (), 0, id))

    def kill(self, context: Context, id: str) -> None:
        if not context.token(id).has("dead"):
            kill(context, context.token(id))

    def mend(self, context: Context, id: str, amount: int, kind: str | None = None) -> None:
        fighter = context.token(id)
        if amount and fighter.has("dead"):
            fighter = fighter.losing("dead")
            fighter = fighter if fighter.status.hp else fighter.gaining("unconscious")
        heal(context, fighter, amount, "Healing")
        faint_if_exhausted(context, context.token(id))

    def movement_obstacle(self, situation: Situation, token: Fighter) -> str | None:
        state = "restrained" if is_restrained(token) else disabling_condition(token)
        return f"{token.name} is {state}" if state else None

    def step_cost_factor(self, situation: Situation, token: Fighter) -> int:
        return 2 if token.has("prone") else 1

    def conditions_of(self, token: Fighter) -> tuple[str, ...]:
        implied = {"restrained": is_restrained(token), **status_conditions(token)}
        return *super().conditions_of(token), *(id for id in implied if implied[id] and not token.has(id))

    def readiness(self, situation: Situation, token: Fighter) -> str:
        return f"{ap_of(token)} AP"

    def running_values(self, token: Fighter) -> Mapping[str, Any]:
        status = token.status
        return {
            "hp": status.hp,
            "ap": ap_of(token),
            "stamina": status.stamina,
            "magicka": status.magicka,
            "attacks": status.attacks_made,
            "in_hand": status.inventory.in_hand,
        }
