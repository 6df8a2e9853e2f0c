"""Shadowrun 5e with house rules for actions. docs/rules/sr5.md lists its actions and rulings."""

from engine.rules.sr5.ruleset import SR5

__all__ = ["SR5"]
