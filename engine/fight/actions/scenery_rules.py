"""`SceneryRules`: how a game's doors, objects and devices stand up to damage."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from engine.fight.actions.action import Plan
from engine.fight.actions.context import Context
from engine.fight.dice.formulas import Formula
from engine.fight.dice.odds import Odds, added, certain, formula_odds, sum_of
from engine.fight.state.scenery import Piece, PieceKind
from engine.fight.state.situation import Situation
from engine.fight.state.state import MapObject
from engine.fight.state.token import Token
from engine.fight.state.toughness import Toughness
from engine.scenario.model import MadeOf
from engine.space.areas import Area

_TIMES_AN_OBJECT: Mapping[MadeOf, tuple[float, int]] = {
    "flimsy": (0.5, 0),
    "wood": (1, 1),
    "timber": (3, 2),
    "metal": (2, 3),
    "stone": (3, 4),
}
"""A prop's hit points for each of its cells, and its armour, as multiples of a usual object's."""


@dataclass(frozen=True)
class Harm:
    """Damage of one type, before it is rolled."""

    dice: Formula
    type: str = ""
    pierces: int = 0
    """The armour that it ignores."""
    pool: int = 0
    """The size of a pool of six-sided dice whose successes are added."""
    worth: tuple[int, ...] = ()
    """The successes that each of the pool's faces scores."""

    @property
    def odds(self) -> Odds[int]:
        return added(formula_odds(self.dice), sum_of(self.worth, self.pool) if self.pool else certain(0))

    def __str__(self) -> str:
        pool = f" + the successes of {self.pool}d6" * bool(self.pool)
        return f"{self.dice}{pool} {self.type}".strip()


@dataclass(frozen=True)
class Blast:
    area: Area
    harms: tuple[Harm, ...]
    falloff: int = 0
    """The damage that it loses for each cell from its origin."""


class SceneryRules:
    """The plain rule: armour comes off each blow, and a piece breaks when it has no hit points left."""

    usual: ClassVar[Mapping[PieceKind, Toughness]] = {
        "door": Toughness(20, 3),
        "thing": Toughness(10, 2),
        "device": Toughness(8, 2),
    }

    def toughness_of(self, piece: Piece) -> Toughness:
        """With the usual numbers for those that it lacks."""
        own, usual = piece.toughness, self.usual["thing" if piece.made_of else piece.kind]
        if piece.made_of:
            hp, armour = _TIMES_AN_OBJECT[piece.made_of]
            usual = Toughness(math.ceil(usual.hp_left * hp * len(piece.cells)), (usual.armour or 0) * armour)
        return Toughness(own.hp or usual.hp, usual.armour if own.armour is None else own.armour, own.damage)

    def after_armour(self, amount: int, harm: Harm, armour: int) -> int:
        return max(amount - max(armour - harm.pierces, 0), 0)

    def can_be_smashed(self, map_object: MapObject) -> bool:
        return not map_object.danger

    def is_caught_by_blasts(self, map_object: MapObject) -> bool:
        return map_object.blocks

    def blast_of(self, situation: Situation, actor: Token, plan: Plan) -> Blast | None:
        """The blast that a planned action would set off, if any."""
        return None

    def before_breaking(self, context: Context, piece: Piece, breaker: str | None) -> None:
        """Apply what follows from a piece's breaking, such as spilling what it holds."""
