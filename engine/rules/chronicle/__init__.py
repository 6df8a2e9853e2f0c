"""Science fiction on hexes, with dice pools, vehicles and electronic warfare."""

from engine.rules.chronicle.ruleset import Chronicle

__all__ = ["Chronicle"]
