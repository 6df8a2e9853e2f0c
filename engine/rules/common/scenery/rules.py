"""What a game tells the shared actions on the scenery: its blows, its tests and their costs."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Literal

from engine.fight.actions.action import Plan
from engine.fight.actions.context import Context
from engine.fight.actions.scenery_rules import Blast, Harm, SceneryRules
from engine.fight.dice.formulas import Formula
from engine.fight.state.scenery import Piece
from engine.fight.state.situation import Situation
from engine.fight.state.state import MapObject
from engine.fight.state.summary import Row
from engine.fight.state.token import Budget, Token
from engine.rules.common.abilities import AbilityPlan
from engine.rules.common.scenery.belongings import Belongings
from engine.rules.common.scenery.containers import Container, spill

Task = Literal["force", "pick", "disarm"]
PURPOSES: dict[Task, str] = {"force": "force a door", "pick": "pick a lock", "disarm": "disarm a trap"}


@dataclass(frozen=True)
class Blow:
    """What one weapon does to the scenery."""

    weapon: str
    reach: float
    """In cells."""
    is_melee: bool
    harms: tuple[Harm, ...]

    @classmethod
    def of_dice(cls, weapon: str, reach: float, is_melee: bool, dice: Formula) -> "Blow":
        return cls(weapon, reach, is_melee, (Harm(dice),))


@dataclass(frozen=True)
class Attempt:
    """A test against a DC."""

    rows: tuple[Row, ...]
    """The roller's own numbers, without the DC."""
    chance: float | None
    succeeds: Callable[[Context], bool]
    """Rolls it, and logs the roll."""


class CommonScenery(SceneryRules, ABC):
    belongings: ClassVar[Belongings] = Belongings()
    main_slot: ClassVar[str]
    """The slot of a blow, and of a test."""
    door_dc: ClassVar[int]
    bar_dc: ClassVar[int]
    """What a bar adds to the DC of forcing a door."""

    @abstractmethod
    def blows(self, situation: Situation, actor: Token) -> list[Blow]:
        """One for each weapon that could be used now, the usual one first."""

    def blow_cost(self, situation: Situation, actor: Token) -> Budget:
        return situation.rules.slot(self.main_slot).cost

    def attack_obstacle(self, situation: Situation, actor: Token) -> str | None:
        return None

    def provoke(self, context: Context, actor: Token, blow: Blow) -> None:
        """Offer the reactions that such an attack provokes in this game."""

    def spend(self, context: Context, actor: Token, blow: Blow) -> None:
        """Count the blow as an attack, and use up its ammunition."""
        context.put(actor.losing("hidden"))

    def usual_dc(self, situation: Situation) -> int:
        return self.door_dc

    @abstractmethod
    def attempt(self, situation: Situation, actor: Token, task: Task, dc: int, owner: str | None) -> Attempt:
        """`owner` is `NOBODY` if the log must not tell the players the DC."""

    def is_caught_by_blasts(self, map_object: MapObject) -> bool:
        return map_object.blocks or isinstance(map_object.content, Container)

    def blast_of(self, situation: Situation, actor: Token, plan: Plan) -> Blast | None:
        if isinstance(plan, AbilityPlan) and plan.area and plan.ability.damage:
            return Blast(plan.area, (Harm(plan.ability.damage, plan.ability.damage_type() or ""),))
        return None

    def before_breaking(self, context: Context, piece: Piece, breaker: str | None) -> None:
        if piece.kind == "thing":
            spill(context, context.state.map_objects[piece.id], breaker)
