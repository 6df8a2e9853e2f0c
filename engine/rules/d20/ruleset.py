"""The d20 rule set, as the engine sees it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from engine.fight.context import Context
from engine.fight.dice import Modifier
from engine.fight.doors import CloseDoor, OpenDoor
from engine.fight.log import Entry
from engine.fight.moments import Fell, Moment, Scorched, TurnEnding, TurnStarted
from engine.fight.ruleset import ConditionInfo, RuleSet, Summary
from engine.fight.situation import Situation
from engine.fight.state import Budget
from engine.fight.turns import EndTurn
from engine.rules.d20 import attacks, dying, economy, footwork, handling, hazards
from engine.rules.d20.sheet import FEET_PER_CELL, Settings, Sheet
from engine.rules.d20.status import Fighter, Flurry, arm_in_hand, first_status, with_arm
from engine.rules.d20.summary import summary_of
from engine.rules.d20.trials import Check


class D20(RuleSet):
    id, name = "d20", "d20"
    sheet_model, settings_model = Sheet, Settings
    unit, units_per_cell = "ft", FEET_PER_CELL
    slots = economy.SLOTS
    actions = (
        attacks.Attack(),
        footwork.Move(),
        footwork.Stand(),
        handling.FixWeapon(),
        handling.Reload(),
        handling.PickUp(),
        handling.Draw(),
        handling.Sheathe(),
        footwork.Climb(),
        footwork.JumpDown(),
        footwork.Run(),
        attacks.FullAttack(),
        footwork.Disengage(),
        OpenDoor("free"),
        CloseDoor("free"),
        footwork.Kneel(),
        footwork.GoProne(),
        handling.Drop(),
        EndTurn(),
    )
    reactions = (attacks.OpportunityAttack(),)
    conditions = (
        ConditionInfo("prone", "arrow-collapse-down", "Moves at double cost and attacks with Disadvantage. "
                      "Blows at it have Advantage, and shots Disadvantage."),
        ConditionInfo("kneeling", "human-handsdown", "Low walls give three-quarters cover. Cannot move."),
        ConditionInfo("off-balance", "rotate-right", "The next attack against it has Advantage."),
        ConditionInfo("jammed", "wrench", "Its gun cannot shoot until it is fixed."),
        ConditionInfo("stuck", "wrench", "Its weapon cannot be used until it is wrenched free."),
        ConditionInfo("unconscious", "sleep", "Takes no actions. At 0 hit points, rolls death saves."),
        ConditionInfo("stable", "medical-bag", "At 0 hit points, but rolls no death saves."),
        ConditionInfo("dead", "skull", "Out of the fight."),
    )  # fmt: skip

    def muster(self, token: Fighter) -> Fighter:
        fighter = replace(token, status=first_status(token.sheet))
        for fault in ("jammed", "stuck"):
            if fighter.has(fault):
                fighter = with_arm(fighter.losing(fault), replace(arm_in_hand(fighter), fault=fault))
        if fighter.has("stable"):
            fighter = fighter.gaining("unconscious")
        return fighter.with_status(hp=0) if fighter.has("dead", "stable") else fighter

    def full_budget(self, token: Fighter) -> Budget:
        return economy.FULL_BUDGET

    def roll_initiative(self, context: Context, token: Fighter) -> float:
        check = Check(token.id, "initiative", (Modifier("Agility", token.sheet.agility),))
        outcome = context.attempt(check)
        text = f"{token.name} has initiative {outcome.total}"
        context.log(Entry(text, check.explain(outcome), outcome.dice, (token.id,)))
        return outcome.total

    def observe(self, context: Context, moment: Moment) -> None:
        match moment:
            case TurnStarted(id) if dying.is_dying(context.token(id)):
                dying.roll_death_save(context, context.token(id))
            case Fell(id, height):
                hazards.fall(context, id, height)
            case Scorched(id):
                hazards.scorch(context, id)
            case TurnEnding(id):
                context.put(context.token(id).with_status(flurry=Flurry()))

    def is_down(self, token: Fighter) -> bool:
        return token.has("unconscious", "dead")

    def is_gone(self, token: Fighter) -> bool:
        return token.has("dead")

    def movement_obstacle(self, situation: Situation, token: Fighter) -> str | None:
        return f"{token.name} is kneeling, and must rise to move" if token.has("kneeling") else None

    def step_cost_factor(self, situation: Situation, token: Fighter) -> int:
        return 2 if token.has("prone") else 1

    def conditions_of(self, token: Fighter) -> tuple[str, ...]:
        faults = dict.fromkeys(arm.fault for arm in token.status.arms if arm.fault)
        return (*super().conditions_of(token), *faults)

    def running_values(self, token: Fighter) -> Mapping[str, Any]:
        return {"hp": token.status.hp}

    def summary(self, token: Fighter) -> Summary:
        return summary_of(token)
