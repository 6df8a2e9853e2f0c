"""The Unofficial Elder Scrolls RPG, third edition. docs/rules/uesrpg.md lists its actions and rulings."""

from engine.rules.uesrpg.ruleset import UESRPG

__all__ = ["UESRPG"]
