"""What a game must offer the engine."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

from engine.fight.actions import Action, Reaction, Row
from engine.fight.context import Context
from engine.fight.moments import Moment
from engine.fight.situation import Situation
from engine.fight.state import Budget, Token
from engine.scenario.fields import Model
from engine.space.grids import Diagonals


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


class RuleSet(ABC):
    id: ClassVar[str]
    name: ClassVar[str]
    sheet_model: ClassVar[type[Model]]
    settings_model: ClassVar[type[Model]] = Model
    diagonals: ClassVar[Diagonals] = "equal"
    rolls_initiative_each_round: ClassVar[bool] = False
    takes_any_condition: ClassVar[bool] = False

    slots: ClassVar[tuple[Slot, ...]]
    actions: ClassVar[tuple[Action[Any], ...]]
    reactions: ClassVar[tuple[Reaction, ...]] = ()
    conditions: ClassVar[tuple[ConditionInfo, ...]] = ()

    unit: str
    units_per_cell: float

    def __init__(self, settings: Any) -> None:
        self.settings = settings

    def slot(self, id: str) -> Slot:
        return next(slot for slot in self.slots if slot.id == id)

    def length(self, cells: float) -> str:
        """A length in the game's own unit."""
        return f"{round(cells * self.units_per_cell, 1):g} {self.unit}"

    @abstractmethod
    def muster(self, token: Token) -> Token:
        """Give a token that enters the map its status."""

    @abstractmethod
    def full_budget(self, token: Token) -> Budget: ...

    def budget_at_turn_start(self, token: Token) -> Budget:
        return self.full_budget(token)

    @abstractmethod
    def roll_initiative(self, context: Context, token: Token) -> float: ...

    def observe(self, context: Context, moment: Moment) -> None:  # noqa: B027
        """Apply what follows from a moment without anyone's choosing, before reactions are offered."""

    @abstractmethod
    def is_down(self, token: Token) -> bool:
        """Whether it is out of action: it does not act, react or block the way."""

    def is_gone(self, token: Token) -> bool:
        """Whether even its turn has nothing left to settle."""
        return self.is_down(token)

    def is_low(self, token: Token) -> bool:
        """Whether it is kneeling or prone, as cover counts it."""
        return token.has("prone", "kneeling")

    def movement_obstacle(self, situation: Situation, token: Token) -> str | None:
        """Why it cannot take a step of its own accord."""
        return None

    def step_cost_factor(self, situation: Situation, token: Token) -> int:
        return 1

    def conditions_of(self, token: Token) -> tuple[str, ...]:
        """Those that it holds, and any that follow from its status."""
        return tuple(condition.id for condition in token.conditions)

    @abstractmethod
    def running_values(self, token: Token) -> Mapping[str, Any]:
        """What a script's reply says of a token."""

    @abstractmethod
    def summary(self, token: Token) -> Summary: ...
