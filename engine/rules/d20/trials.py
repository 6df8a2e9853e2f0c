"""d20 rolls: checks, saves and attacks, scored the same way for the odds and for the roll."""

from dataclasses import dataclass

from engine.fight.actions import Row
from engine.fight.dice import Faces, Modifier, Trial, explain_sum, total
from engine.fight.log import Die
from engine.scenario.wording import signed

CRITICAL_MARGIN = 10


@dataclass(frozen=True)
class Outcome:
    dice: tuple[Die, ...]
    natural: int
    total: int
    succeeded: bool
    is_critical: bool = False
    is_fumble: bool = False


@dataclass(frozen=True)
class Check(Trial[Outcome]):
    """Succeeds on meeting the sum of `against`."""

    against: tuple[Modifier, ...] = ()
    advantages: tuple[str, ...] = ()
    disadvantages: tuple[str, ...] = ()

    @property
    def edge(self) -> int:
        """1 for Advantage, -1 for Disadvantage; they do not stack, and cancel."""
        return bool(self.advantages) - bool(self.disadvantages)

    @property
    def dice(self) -> tuple[int, ...]:
        return (20, 20) if self.edge else (20,)

    def score(self, faces: Faces) -> Outcome:
        natural = max(faces) if self.edge > 0 else min(faces)
        kept = faces.index(natural)
        dice = tuple(Die(20, face, "plain" if n == kept else "ignored") for n, face in enumerate(faces))
        result = natural + total(self.modifiers)
        return Outcome(dice, natural, result, *self._judge(natural, result - total(self.against)))

    def _judge(self, natural: int, margin: int) -> tuple[bool, bool, bool]:
        return margin >= 0, False, False

    @property
    def naturals(self) -> dict[int, float]:
        """The chance that each face is the one kept."""
        return {face: (20 + self.edge * (2 * face - 21)) / 400 for face in range(1, 21)}

    @property
    def chance(self) -> float:
        hits = (
            chance for face, chance in self.naturals.items() if self.score((face,) * len(self.dice)).succeeded
        )
        return round(sum(hits), 12)

    @property
    def rows(self) -> tuple[Row, ...]:
        return (
            *((modifier.name, signed(modifier.value)) for modifier in self.modifiers),
            *(
                (part.name, signed(part.value) if n else str(part.value))
                for n, part in enumerate(self.against)
            ),
            *((reason, "Advantage") for reason in self.advantages),
            *((reason, "Disadvantage") for reason in self.disadvantages),
        )

    def explain(self, outcome: Outcome) -> tuple[str, ...]:
        lines = [explain_sum((Modifier("d20", outcome.natural), *self.modifiers))]
        if self.against:
            lines.append(f"against {explain_sum(self.against)}")
        lines += [f"Advantage: {reason}" for reason in self.advantages]
        lines += [f"Disadvantage: {reason}" for reason in self.disadvantages]
        return tuple(lines)


@dataclass(frozen=True)
class AttackRoll(Check):
    """Must exceed the sum of `against`."""

    critical_from: int = 20
    fumble_up_to: int = 1

    def _judge(self, natural: int, margin: int) -> tuple[bool, bool, bool]:
        if natural <= self.fumble_up_to:
            return False, False, True
        is_critical = natural >= self.critical_from or margin >= CRITICAL_MARGIN
        return is_critical or margin > 0, is_critical, False
