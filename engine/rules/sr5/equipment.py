"""The models of weapons and gear. Lengths are in metres."""

import re
from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, PlainSerializer, PlainValidator, model_validator

from engine.rules.common.inventory import UNARMED
from engine.rules.common.library import LibraryEntry
from engine.saved import saved
from engine.scenario.fields import Count, Keyword, Length, Name, Whole

_DAMAGE_PATTERN = re.compile(r"(?:(\d{1,3})|\(?STR(?:\+?([+-]\d{1,3}))?\)?)([PS])")
WeaponKind = Literal["gun", "bow", "thrown", "grenade", "melee"]
Category = Literal["pistol", "smg", "short", "long"]
Selector = Annotated[Literal["SS", "SA", "BF", "FA"], BeforeValidator(lambda word: str(word).strip().upper())]
_USUAL_SKILLS = {"gun": "firearms", "bow": "archery", "melee": "melee"}
_GUN_RANGES = (5.0, 15.0, 30.0, 50.0)
_RANGES_BY_STRENGTH = {"bow": (1, 10, 30, 60), "thrown": (1, 2, 3, 5), "grenade": (2, 4, 6, 10)}


@saved("sr5.damage")
@dataclass(frozen=True)
class Damage:
    value: int
    is_stun: bool = False
    adds_strength: bool = False

    @classmethod
    def parse(cls, text: Any) -> "Damage":
        if isinstance(text, Damage):
            return text
        match = _DAMAGE_PATTERN.fullmatch("".join(re.sub("[−–—]", "-", str(text).upper()).split()))
        if not match:
            raise ValueError('should be damage, such as "8P", "6S" or "STR+2P"')
        flat, bonus, letter = match.groups()
        return cls(int(flat or bonus or 0), letter == "S", adds_strength=flat is None)

    def with_strength(self, strength: int) -> "Damage":
        if not self.adds_strength:
            return self
        return replace(self, value=max(self.value + strength, 0), adds_strength=False)

    def __str__(self) -> str:
        amount = ("STR" + f"{self.value:+}" * bool(self.value)) if self.adds_strength else str(self.value)
        return amount + ("S" if self.is_stun else "P")


DamageField = Annotated[
    Damage, PlainValidator(Damage.parse, json_schema_input_type=str), PlainSerializer(str)
]


@dataclass(frozen=True)
class FireMode:
    id: str
    selector: str
    """The position of the gun's switch, which both lengths of full-auto share."""
    label: str
    bullets: int

    @property
    def has_recoil(self) -> bool:
        return self.selector != "SS"

    @property
    def defence(self) -> int:
        return 1 - self.bullets

    @property
    def note(self) -> str:
        burst = f": {self.bullets} bullets, and −{-self.defence} to the target's defence"
        return self.label + (burst if self.defence else ": one bullet")


FIRE_MODES = {
    mode.id: mode
    for mode in (
        FireMode("SS", "SS", "Single shot", 1),
        FireMode("SA", "SA", "Semi-auto", 1),
        FireMode("BF", "BF", "Burst fire", 3),
        FireMode("FA", "FA", "Full auto", 6),
        FireMode("FA10", "FA", "Long full auto", 10),
    )
}


@saved("sr5.weapon")
class Weapon(LibraryEntry):
    shelf: ClassVar = ("sr5", "weapons")

    name: Name = "weapon"
    given_kind: Keyword[WeaponKind] | None = Field(None, alias="kind")
    category: Keyword[Category] | None = None
    holster: Keyword[Literal["quick-draw", "slide"]] | None = None
    skill: Keyword[Name] | None = None
    accuracy: Count | None = None
    damage: DamageField = Damage(6)
    ap: Whole = 0
    modes: tuple[Selector, ...] = ()
    rc: Count = 0
    ammo: Count | None = None
    feed: Keyword[Literal["clip", "internal"]] = "clip"
    clips: Annotated[Count, Field(le=100)] | None = None
    ranges: tuple[Length, ...] = ()
    reach: Annotated[Count, Field(le=10)] = 0
    smartgun: bool = False
    natural: bool = Field(default=False, description="It is part of the body, and cannot be looted.")
    falloff: Annotated[Count, Field(ge=1)] = 2

    @model_validator(mode="after")
    def _parts_fit_together(self) -> Self:
        if len(self.ranges) not in (0, 4) or list(self.ranges) != sorted(self.ranges):
            raise ValueError('"ranges" should be four lengths, from the shortest to the longest')
        if self.modes and self.kind != "gun":
            raise ValueError('has "modes", so its "kind" must be "gun"')
        if self.holster and self.bulk != "pistol":
            raise ValueError('has a "holster", so its "category" must be "pistol"')
        if self.kind == "grenade" and self.damage.adds_strength:
            raise ValueError('is a grenade, so its "damage" cannot add Strength')
        return self

    @property
    def kind(self) -> WeaponKind:
        return self.given_kind or ("gun" if self.modes else "melee")

    @property
    def bulk(self) -> Category:
        is_long = self.kind == "bow" or self.reach > 0
        return self.category or ("pistol" if self.kind == "gun" else "long" if is_long else "short")

    @property
    def skill_name(self) -> str:
        return self.skill or _USUAL_SKILLS.get(self.kind, "throwing")

    @property
    def selectors(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.modes)) or (("SA",) if self.kind == "gun" else ())

    @property
    def comes_in_bundles(self) -> bool:
        """Whether `ammo` counts the weapons themselves."""
        return self.kind in ("thrown", "grenade")

    def range_bounds(self, strength: int) -> tuple[float, ...]:
        factors = _RANGES_BY_STRENGTH.get(self.kind)
        return self.ranges or (tuple(factor * strength for factor in factors) if factors else _GUN_RANGES)


FISTS = Weapon(name=UNARMED, kind="melee", skill=UNARMED, damage=Damage.parse("STR S"))


@saved("sr5.gear")
class Gear(LibraryEntry):
    shelf: ClassVar = ("sr5", "gear")

    name: Name = "gear"
    device: bool = False
    """A device has a switch, and gives its bonuses only while it is on."""
    armour: Count = 0
    bonuses: dict[Keyword[Name], Whole] = Field(default_factory=dict)
