"""The actions that a turn holds, and the attacks that they buy."""

from engine.fight.ruleset import Slot
from engine.fight.state import Budget
from engine.rules.d20.status import Fighter, Flurry

STANDARD = Slot("standard", "Standard", {"standard": 1})
MOVEMENT = Slot("movement", "Movement", {"movement": 1})
FULL = Slot("full", "Full", {"standard": 1, "movement": 1})
BONUS = Slot("bonus", "Bonus", {"bonus": 1})
FREE = Slot("free", "Free")
REACTION = Slot("reaction", "Reaction", {"reaction": 1})

SLOTS = (STANDARD, MOVEMENT, FULL, BONUS, FREE, REACTION)
FULL_BUDGET: Budget = {"standard": 1, "movement": 1, "bonus": 1, "reaction": 1}


def attacks_left(fighter: Fighter, rate: int) -> int:
    """How many of those already opened remain for a weapon with this many attacks to the action."""
    flurry = fighter.status.flurry
    return max(flurry.actions * min(rate, flurry.rate or rate) - flurry.made, 0)


def attack_cost(fighter: Fighter, rate: int) -> Budget:
    return {} if attacks_left(fighter, rate) else STANDARD.cost


def after_one_attack(fighter: Fighter, rate: int) -> Fighter:
    flurry = fighter.status.flurry if attacks_left(fighter, rate) else Flurry(actions=1)
    return fighter.with_status(flurry=Flurry(flurry.actions, flurry.made + 1, min(rate, flurry.rate or rate)))
