"""Play with nothing enforced but walls and turns, for any game that has no rule set here."""

from engine.rules.freeform.ruleset import Freeform

__all__ = ["Freeform"]
