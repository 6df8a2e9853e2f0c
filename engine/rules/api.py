"""All that a rule set from another package may import. docs/plugins.md says which members are public."""

from engine.fight.actions.action import Action, Aim, Forecast, Plan, Range, Reaction
from engine.fight.actions.context import Context
from engine.fight.actions.ruleset import Placement, RuleSet
from engine.fight.actions.scenery_rules import Harm
from engine.fight.automation.attacks import damage_to_take, is_rerolled, report_attack, report_damage
from engine.fight.automation.fixtures import Interact
from engine.fight.automation.odds import after_reductions, reroll_factor
from engine.fight.automation.passives import in_attack, with_passive_abilities
from engine.fight.dice.formula_parser import parse_formula
from engine.fight.dice.formulas import Formula, RollResult
from engine.fight.dice.odds import Odds, TooManyOutcomes, formula_odds
from engine.fight.dice.rolls import Die, Modifier
from engine.fight.mechanics.conditions import roll_and_log
from engine.fight.mechanics.doors import CloseDoor, OpenDoor
from engine.fight.mechanics.movement.travel import MovePlan, Travel
from engine.fight.mechanics.turns import EndTurn
from engine.fight.state.commands import TARGET, Arguments, Parameter
from engine.fight.state.estimator import Estimator, Rounding
from engine.fight.state.events import (
    Acting,
    Attacking,
    Cause,
    CommandResolved,
    Damaged,
    DoorOpened,
    Entered,
    EnteredFire,
    Event,
    Fell,
    Leaving,
    Noticed,
    RoundStarted,
    TurnEnding,
    TurnStarted,
    Used,
)
from engine.fight.state.log import Callout, Cue, Entry, Result, Strike
from engine.fight.state.questions import Choice, Option, Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.state import MapObject
from engine.fight.state.summary import ConditionInfo, Gauge, Slot, Summary
from engine.fight.state.token import Budget, Condition, Duration, Token
from engine.fight.state.toughness import Toughness
from engine.fight.state.words import gm_only, if_health_known, if_known, if_own, if_seen, openly, say
from engine.rules.common.abilities import Ability, UseAbility
from engine.rules.common.actions.movement import Climbing, JumpingDown, flight_actions
from engine.rules.common.actions.speech import Speak
from engine.rules.common.checks import FormulaTest, roll_extra_damage
from engine.rules.common.dice_fields import FormulaField
from engine.rules.common.inventory import Item
from engine.rules.common.scenery.belongings import Belongings, HandOver, Loot
from engine.rules.common.scenery.locks import BarDoor, ForceDoor, PickLock
from engine.rules.common.scenery.rules import Attempt, Blow, CommonScenery
from engine.rules.common.scenery.search import Search
from engine.rules.common.scenery.smash import Smash
from engine.rules.common.scenery.traps import DisarmTrap, TrapPlacement, trap_watches
from engine.rules.common.simple_actions import SimpleAction, option_parameter
from engine.saved import saved
from engine.scenario.fields import Count, Counters, Length, Model, Name, Text
from engine.scenario.wording import sentence as sentence_case
from engine.space.sight.cover import Cover
from engine.space.units import Cell

__all__ = [
    "TARGET",
    "Ability",
    "Acting",
    "Action",
    "Aim",
    "Arguments",
    "Attacking",
    "Attempt",
    "BarDoor",
    "Belongings",
    "Blow",
    "Budget",
    "Callout",
    "Cause",
    "Cell",
    "Choice",
    "Climbing",
    "CloseDoor",
    "CommandResolved",
    "CommonScenery",
    "Condition",
    "ConditionInfo",
    "Context",
    "Count",
    "Counters",
    "Cover",
    "Cue",
    "Damaged",
    "Die",
    "DisarmTrap",
    "DoorOpened",
    "Duration",
    "EndTurn",
    "Entered",
    "EnteredFire",
    "Entry",
    "Estimator",
    "Event",
    "Fell",
    "ForceDoor",
    "Forecast",
    "Formula",
    "FormulaField",
    "FormulaTest",
    "Gauge",
    "HandOver",
    "Harm",
    "Interact",
    "Item",
    "JumpingDown",
    "Leaving",
    "Length",
    "Loot",
    "MapObject",
    "Model",
    "Modifier",
    "MovePlan",
    "Name",
    "Noticed",
    "Odds",
    "OpenDoor",
    "Option",
    "Parameter",
    "PickLock",
    "Placement",
    "Plan",
    "Range",
    "Reaction",
    "Refusal",
    "Result",
    "RollResult",
    "RoundStarted",
    "Rounding",
    "RuleSet",
    "Search",
    "SimpleAction",
    "Situation",
    "Slot",
    "Smash",
    "Speak",
    "Strike",
    "Summary",
    "Text",
    "Token",
    "TooManyOutcomes",
    "Toughness",
    "TrapPlacement",
    "Travel",
    "TurnEnding",
    "TurnStarted",
    "UseAbility",
    "Used",
    "after_reductions",
    "damage_to_take",
    "flight_actions",
    "formula_odds",
    "gm_only",
    "if_health_known",
    "if_known",
    "if_own",
    "if_seen",
    "in_attack",
    "is_rerolled",
    "openly",
    "option_parameter",
    "parse_formula",
    "report_attack",
    "report_damage",
    "reroll_factor",
    "roll_and_log",
    "roll_extra_damage",
    "saved",
    "say",
    "sentence_case",
    "trap_watches",
    "with_passive_abilities",
]
