"""Pools of six-sided dice whose faces score successes."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np

from engine.fight.actions import Row
from engine.fight.dice import Faces, Modifier, explain_sum, total
from engine.fight.log import Die
from engine.fight.rulings import Boost
from engine.fight.state import Token
from engine.rules.common.boosting import Boostable, better_of_two
from engine.scenario.wording import signed

_MOST_DICE = 200


@dataclass(frozen=True)
class Tally:
    faces: Faces
    dice: tuple[Die, ...]
    rolled: int
    """What the dice scored."""
    successes: int
    """The same within the limit, and with the bonuses."""


@dataclass(frozen=True, kw_only=True)
class Pool(Boostable[Tally]):
    """Its `modifiers` add up to the number of dice."""

    worth: tuple[int, ...]
    """The successes that each face scores, from 1 to 6."""
    limit: Modifier | None = None
    bonuses: tuple[Modifier, ...] = ()
    """Successes that are added to the roll's."""
    sets_first_die_apart: bool = False
    against: tuple[Modifier, ...] = ()
    """What it is judged by, where that is not rolled."""

    @property
    def size(self) -> int:
        return min(max(total(self.modifiers), 0), _MOST_DICE)

    @property
    def dice(self) -> tuple[int, ...]:
        return (6,) * self.size * (2 if self.edge else 1)

    @property
    def named_numbers(self) -> tuple[Modifier, ...]:
        return *self.modifiers, *filter(None, [self.limit]), *self.bonuses, *self.against

    @property
    def successes_by_face(self) -> tuple[int, ...]:
        return self.worth

    @property
    def takes_total(self) -> bool:
        return not self.edge

    def plus(self, boost: Boost) -> Self:
        return replace(
            self, modifiers=self.modifiers + (Modifier(boost.name, boost.points),) * bool(boost.points)
        )

    def changed(self, roller: Token) -> Self:
        change = roller.ruling.changed
        limit = self.limit and change((self.limit,))[0]
        return replace(self, modifiers=change(self.modifiers), limit=limit, bonuses=change(self.bonuses))

    def score(self, faces: Faces) -> Tally:
        if not self.edge:
            return self._tally(faces)
        tallies = map(self._tally, (faces[: self.size], faces[self.size :]))
        kept, other = sorted(tallies, key=lambda tally: -self.edge * tally.rolled)
        return replace(kept, dice=kept.dice + tuple(replace(die, style="ignored") for die in other.dice))

    def _tally(self, faces: Faces) -> Tally:
        rolled = sum(self.worth[face - 1] for face in faces)
        dice = tuple(
            Die(
                6,
                face,
                "special"
                if self.sets_first_die_apart and not n
                else "plain"
                if self.worth[face - 1]
                else "ignored",
            )
            for n, face in enumerate(faces)
        )
        return Tally(faces, dice, rolled, self._counted(rolled))

    @property
    def odds(self) -> list[tuple[int, float]]:
        """Numbers of successes with their chances. A number may come more than once."""
        chances = better_of_two(_spread(self.worth, self.size), self.edge)
        return [(self._counted(rolled), chance) for rolled, chance in enumerate(chances)]

    def chance_of(self, least: int) -> float:
        return min(round(sum(chance for successes, chance in self.odds if successes >= least), 12), 1.0)

    def chance_against(self, other: "Pool", by: int) -> float:
        """The chance of at least `by` more successes than the other pool."""
        return min(round(sum(chance * self.chance_of(theirs + by) for theirs, chance in other.odds), 12), 1.0)

    @property
    def rows(self) -> tuple[Row, ...]:
        return (
            ("Dice", explain_sum(self.modifiers)),
            *([(self.limit.name, f"at most {self.limit.value}")] if self.limit else []),
            *((bonus.name, f"{signed(bonus.value)} to the result") for bonus in self.bonuses),
            *self.boost_rows,
        )

    def explain(self, tally: Tally) -> tuple[str, ...]:
        scored = [f"scores {tally.rolled}"]
        if self.limit and tally.rolled > self.limit.value:
            scored.append(f"{self.limit.name} caps it at {self.limit.value}")
        scored += [f"{bonus.name} {signed(bonus.value)}" for bonus in self.bonuses]
        return f"dice: {explain_sum(self.modifiers)}", ", ".join(scored), *self.edge_lines

    def _counted(self, rolled: int) -> int:
        return (min(rolled, self.limit.value) if self.limit else rolled) + total(self.bonuses)


@lru_cache(256)
def _spread(worth: tuple[int, ...], size: int) -> list[float]:
    one, spread = np.bincount(worth) / len(worth), np.ones(1)
    for _ in range(size):
        spread = np.convolve(spread, one)
    return [float(chance) for chance in spread]
