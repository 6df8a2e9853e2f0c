"""All that a rule set from another package may import. docs/plugins.md says which members are public."""

from engine.fight.actions import Action, Aim, Forecast, Plan, Range, Reaction
from engine.fight.commands import TARGET
from engine.fight.context import Context
from engine.fight.doors import CloseDoor, OpenDoor
from engine.fight.log import Die, Entry
from engine.fight.moments import Entered, Leaving, TurnEnding, TurnStarted
from engine.fight.questions import Refusal
from engine.fight.ruleset import Gauge, RuleSet, Slot, Summary
from engine.fight.situation import Situation
from engine.fight.state import Token
from engine.fight.travel import Travel
from engine.fight.turns import EndTurn
from engine.scenario.fields import Model

__all__ = [
    "TARGET",
    "Action",
    "Aim",
    "CloseDoor",
    "Context",
    "Die",
    "EndTurn",
    "Entered",
    "Entry",
    "Forecast",
    "Gauge",
    "Leaving",
    "Model",
    "OpenDoor",
    "Plan",
    "Range",
    "Reaction",
    "Refusal",
    "RuleSet",
    "Situation",
    "Slot",
    "Summary",
    "Token",
    "Travel",
    "TurnEnding",
    "TurnStarted",
]
