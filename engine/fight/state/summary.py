"""How a rule set describes its slots, its conditions and a token, for the windows to show."""

from dataclasses import dataclass, field
from typing import Literal

from engine.fight.state.token import Budget

Row = tuple[str, str]


@dataclass(frozen=True)
class Slot:
    """A group on the action bar, and what an action in it usually costs."""

    id: str
    label: str
    cost: Budget = field(default_factory=dict)


@dataclass(frozen=True)
class ConditionInfo:
    id: str
    icon: str
    help: str

    @property
    def label(self) -> str:
        return self.id.replace("-", " ").capitalize()


@dataclass(frozen=True)
class Gauge:
    label: str
    share: float
    """How full the bar is, from 0 to 1."""
    text: str
    kind: Literal["health", "other"] = "health"


@dataclass(frozen=True)
class Summary:
    """A token's sheet, ready to show."""

    gauges: tuple[Gauge, ...] = ()
    figures: tuple[Row, ...] = ()
    sections: tuple[tuple[str, tuple[Row, ...]], ...] = ()
