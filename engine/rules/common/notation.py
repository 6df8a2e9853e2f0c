"""Dice as people write them: 2d6+3."""

import re
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator

from engine.scenario.wording import signed

_PATTERN = re.compile(r"(\d{0,4})d(\d{1,4})([+-]\d{1,4})?|(\d{1,4})")
_MOST_DICE = 100


@dataclass(frozen=True)
class Dice:
    count: int = 0
    sides: int = 0
    bonus: int = 0

    @classmethod
    def parse(cls, text: Any) -> "Dice":
        if isinstance(text, Dice):
            return text
        compact = re.sub(r"\s*([d+-])\s*", r"\1", str(text).strip().lower().replace("−", "-"))
        match = _PATTERN.fullmatch(compact)
        if not match:
            raise ValueError('should be dice, such as "2d6+1"')
        count, sides, bonus, flat = match.groups()
        if flat:
            return cls(bonus=int(flat))
        if not 1 <= int(count or 1) <= _MOST_DICE or int(sides) < 1:
            raise ValueError(f"should be 1 to {_MOST_DICE} dice, each with at least one side")
        return cls(int(count or 1), int(sides), int(bonus or 0))

    @property
    def to_roll(self) -> tuple[int, ...]:
        return (self.sides,) * self.count

    def __str__(self) -> str:
        if not self.count:
            return str(self.bonus)
        return f"{self.count}d{self.sides}{signed(self.bonus) if self.bonus else ''}"


DiceField = Annotated[Dice, PlainValidator(Dice.parse, json_schema_input_type=str), PlainSerializer(str)]
