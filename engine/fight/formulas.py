"""Dice as people write them: 2d6+3, 2d20kh1, 1d8+2d6-1."""

import re
from dataclasses import dataclass, replace

from engine.fight.dice import Faces
from engine.fight.log import Die
from engine.scenario.wording import signed

_TERM = re.compile(r"([+-])(?:(\d{0,4})d(\d{1,4}|%)(?:k([hl]?)(\d{0,3}))?|(\d{1,4}))(?=[+-]|$)")
_MOST_DICE = 100


@dataclass(frozen=True)
class Handful:
    count: int
    """Below zero, the dice are taken away."""
    sides: int
    keep: int = 0
    """So many of the highest or, below zero, of the lowest. With 0, all count."""

    def kept(self, faces: Faces) -> list[bool]:
        order = sorted(range(len(faces)), key=faces.__getitem__, reverse=self.keep > 0)
        return [not self.keep or number in order[: abs(self.keep)] for number in range(len(faces))]

    def __str__(self) -> str:
        keep = f"k{'h' if self.keep > 0 else 'l'}{abs(self.keep)}" if self.keep else ""
        return f"{signed(self.count)}d{self.sides}{keep}"


@dataclass(frozen=True)
class Result:
    total: int
    dice: tuple[Die, ...]
    working: str


@dataclass(frozen=True)
class Formula:
    handfuls: tuple[Handful, ...] = ()
    bonus: int = 0

    @classmethod
    def parse(cls, text: object) -> "Formula":
        """Raises ValueError, with a phrase that begins "should"."""
        if isinstance(text, Formula):
            return text
        rest = re.sub(r"\s*([dk+-])\s*", r"\1", str(text).strip().lower().replace("−", "-"))
        rest = rest if rest.startswith(("+", "-")) else "+" + rest
        handfuls, bonus = [], 0
        while rest:
            if not (match := _TERM.match(rest)):
                raise ValueError('should be dice, such as "2d6+1"')
            sign, count, sides, end, keep, flat = match.groups()
            if flat:
                bonus += int(sign + flat)
            else:
                kept = 0 if end is None else int(keep or 1) * (-1 if end == "l" else 1)
                handfuls.append(Handful(int(sign + (count or "1")), int(sides.replace("%", "100")), kept))
                if end is not None and not 1 <= abs(kept) <= abs(handfuls[-1].count):
                    raise ValueError("should keep at least one die, and no more than are rolled")
            rest = rest[match.end() :]
        formula = cls(tuple(handfuls), bonus)
        if len(formula.to_roll) > _MOST_DICE or not all(each.count and each.sides for each in handfuls):
            raise ValueError(f"should be 1 to {_MOST_DICE} dice, each with at least one side")
        return formula

    @property
    def to_roll(self) -> tuple[int, ...]:
        return tuple(each.sides for each in self.handfuls for _ in range(abs(each.count)))

    @property
    def is_plain_sum(self) -> bool:
        return all(each.count > 0 and not each.keep for each in self.handfuls)

    def score(self, faces: Faces) -> Result:
        total, dice, terms = self.bonus, list[Die](), list[str]()
        for handful in self.handfuls:
            own, sign = faces[len(dice) : len(dice) + abs(handful.count)], 1 if handful.count > 0 else -1
            for face, counts in zip(own, handful.kept(own), strict=True):
                dice.append(Die(handful.sides, face, "plain" if counts else "ignored"))
                total += sign * face * counts
                terms += [signed(sign * face)] * counts
        terms += [signed(self.bonus)] * bool(self.bonus)
        working = " ".join(terms).removeprefix("+") + f" = {total}".replace("-", "−") * (len(terms) > 1)
        return Result(total, tuple(dice), f"{self}: {working}")

    def __neg__(self) -> "Formula":
        return Formula(tuple(replace(each, count=-each.count) for each in self.handfuls), -self.bonus)

    def __bool__(self) -> bool:
        return bool(self.handfuls or self.bonus)

    @property
    def signed(self) -> str:
        return "".join(
            [*map(str, self.handfuls), *[signed(self.bonus)] * bool(self.bonus or not self.handfuls)]
        )

    def __str__(self) -> str:
        return self.signed.removeprefix("+")
