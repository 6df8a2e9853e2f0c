"""The actions on the scenery that every built-in game lists."""

from typing import Any

from engine.fight.actions.action import Action
from engine.rules.common.scenery.belongings import Loot
from engine.rules.common.scenery.locks import BarDoor, ForceDoor, PickLock
from engine.rules.common.scenery.rules import CommonScenery
from engine.rules.common.scenery.smash import Smash


def scenery_actions(rules: CommonScenery, minor_slot: str) -> tuple[Action[Any], ...]:
    """Barring a door takes the minor slot, and the others the game's main one."""
    loot = Loot(rules.main_slot, rules.belongings)
    return ForceDoor(rules), PickLock(rules), loot, Smash(rules), BarDoor(minor_slot)
