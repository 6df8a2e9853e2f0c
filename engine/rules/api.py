"""All that a rule set from another package may import. docs/plugins.md says which members are public."""

from engine.fight.actions.action import Action, Aim, Forecast, Plan, Range, Reaction
from engine.fight.actions.context import Context
from engine.fight.actions.ruleset import Placement, RuleSet
from engine.fight.dice.formula_parser import parse_formula
from engine.fight.dice.formulas import Formula, RollResult
from engine.fight.dice.odds import Odds, TooManyOutcomes, formula_odds
from engine.fight.dice.rolls import Die, Modifier
from engine.fight.mechanics.conditions import roll_and_log
from engine.fight.mechanics.doors import CloseDoor, OpenDoor
from engine.fight.mechanics.travel import MovePlan, Travel
from engine.fight.mechanics.turns import EndTurn
from engine.fight.state.commands import TARGET, Arguments, Parameter
from engine.fight.state.estimator import Estimator, Rounding
from engine.fight.state.events import (
    Acting,
    Attacking,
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
)
from engine.fight.state.log import Callout, Cue, Entry, Result, Strike
from engine.fight.state.questions import Choice, Option, Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.state import Budget, Condition, Duration, MapObject, Token
from engine.fight.state.summary import ConditionInfo, Gauge, Slot, Summary
from engine.fight.state.words import gm_only, if_health_known, if_known, if_own, if_seen, openly, say
from engine.rules.common.checks import FormulaTest
from engine.rules.common.dice_fields import FormulaField
from engine.rules.common.movement import Climbing, JumpingDown
from engine.rules.common.simple_actions import SimpleAction, option_parameter
from engine.rules.common.speech import Speak
from engine.saved import saved
from engine.scenario.fields import Count, Counters, Length, Model, Name, Text
from engine.scenario.wording import sentence as sentence_case
from engine.space.sight.cover import Cover
from engine.space.units import Cell

__all__ = [
    "TARGET",
    "Acting",
    "Action",
    "Aim",
    "Arguments",
    "Attacking",
    "Budget",
    "Callout",
    "Cell",
    "Choice",
    "Climbing",
    "CloseDoor",
    "CommandResolved",
    "Condition",
    "ConditionInfo",
    "Context",
    "Count",
    "Counters",
    "Cover",
    "Cue",
    "Damaged",
    "Die",
    "DoorOpened",
    "Duration",
    "EndTurn",
    "Entered",
    "EnteredFire",
    "Entry",
    "Estimator",
    "Event",
    "Fell",
    "Forecast",
    "Formula",
    "FormulaField",
    "FormulaTest",
    "Gauge",
    "JumpingDown",
    "Leaving",
    "Length",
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
    "SimpleAction",
    "Situation",
    "Slot",
    "Speak",
    "Strike",
    "Summary",
    "Text",
    "Token",
    "TooManyOutcomes",
    "Travel",
    "TurnEnding",
    "TurnStarted",
    "formula_odds",
    "gm_only",
    "if_health_known",
    "if_known",
    "if_own",
    "if_seen",
    "openly",
    "option_parameter",
    "parse_formula",
    "roll_and_log",
    "saved",
    "say",
    "sentence_case",
]
