"""d20 with firearms, explosives and traps. docs/rules/d20.md lists its actions and rulings."""

from engine.rules.d20.ruleset import D20

__all__ = ["D20"]
