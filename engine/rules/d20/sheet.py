"""What a scenario says of a d20 token, and the settings that it may change."""

import re
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field, PlainSerializer, PlainValidator, field_validator

from engine.rules.common.notation import Dice, DiceField
from engine.scenario.fields import Count, Keyword, Length, Model, Name, Whole
from engine.scenario.wording import listed, quoted

FEET_PER_CELL = 5

DamageType = Literal["piercing", "slashing", "bludgeoning", "fire", "explosive", "poison", "acid", "energy"]
WeaponKind = Literal["melee", "thrown", "firearm", "crossbow", "bow"]
Property = Literal["light"]

_TYPE_CODES: dict[str, DamageType] = {
    "pi": "piercing",
    "s": "slashing",
    "b": "bludgeoning",
    "f": "fire",
    "ex": "explosive",
    "po": "poison",
    "a": "acid",
    "en": "energy",
}


@dataclass(frozen=True)
class Reduction:
    amount: int = 0
    codes: tuple[str, ...] = ()

    @classmethod
    def parse(cls, text: Any) -> "Reduction":
        if isinstance(text, Reduction):
            return text
        compact = re.sub(r"[\s\[\]]", "", "" if text is None else str(text).lower())
        if compact in ("", "0"):
            return cls()
        match = re.fullmatch(r"(\d{1,4})/([a-z-]+)", compact)
        if not match or not set(match[2].split("-")) <= set(_TYPE_CODES):
            raise ValueError(f'should be like "5/pi-s", with the codes {listed(list(_TYPE_CODES))}')
        return cls(int(match[1]), tuple(match[2].split("-")))

    def against(self, type: DamageType) -> int:
        return self.amount if any(_TYPE_CODES[code] == type for code in self.codes) else 0

    def __str__(self) -> str:
        return f"{self.amount}/{'-'.join(self.codes)}" if self.codes else ""


ReductionField = Annotated[
    Reduction, PlainValidator(Reduction.parse, json_schema_input_type=str), PlainSerializer(str)
]


class Weapon(Model):
    name: Name = "weapon"
    kind: Keyword[WeaponKind] = "melee"
    damage: DiceField = Dice(1, 6)
    type: Keyword[DamageType] = "piercing"
    accuracy: Whole = 0
    range: Length | None = None
    reach: Length = 5
    fire_rate: Keyword[Literal["manual", "semi-auto", "full-auto"]] = "manual"
    ammo: Count | None = None
    properties: tuple[Keyword[Property], ...] = ()

    @property
    def is_gun(self) -> bool:
        return self.kind in ("firearm", "crossbow")

    @property
    def shoots(self) -> bool:
        return self.is_gun or self.kind == "bow"


UNARMED = Weapon(name="unarmed", damage=Dice(bonus=1), type="bludgeoning")


class Sheet(Model):
    physique: Whole = 0
    agility: Whole = 0
    perception: Whole = 0
    intelligence: Whole = 0
    ac: Count = 10
    hp: Annotated[Count, Field(ge=1)] = 10
    speed: Length = 30
    dr: ReductionField = Reduction()
    resistant: tuple[Keyword[DamageType], ...] = ()
    vulnerable: tuple[Keyword[DamageType], ...] = ()
    weapons: tuple[Weapon, ...] = ()

    @field_validator("weapons")
    @classmethod
    def _names_differ(cls, weapons: tuple[Weapon, ...]) -> tuple[Weapon, ...]:
        names = [weapon.name.casefold() for weapon in weapons]
        for name in names:
            if names.count(name) > 1:
                raise ValueError(f"has two weapons named {quoted(name)}")
        return weapons


class Settings(Model):
    foes_die_at_zero: bool = True
    clearing_a_jam: Keyword[Literal["movement", "full"]] = "movement"
    fire_damage: DiceField = Dice(1, 6)
