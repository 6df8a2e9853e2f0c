"""The models of an sr5 sheet and of the game's settings."""

import math
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field, field_validator

from engine.rules.common import abilities
from engine.rules.common.library import LibraryEntry, LibrarySheet, look_up
from engine.rules.sr5.equipment import Damage, DamageField, Gear, Weapon
from engine.saved import saved
from engine.scenario.fields import Count, Counters, Keyword, Length, Model, Name, Text, Whole

PHYSICAL_ATTRIBUTES = ("body", "agility", "reaction", "strength")
ATTRIBUTES = (*PHYSICAL_ATTRIBUTES, "willpower", "logic", "intuition", "charisma")
Rating = Annotated[Count, Field(le=50)]


@saved("sr5.ability")
class Ability(LibraryEntry, abilities.Ability):
    shelf: ClassVar = ("sr5", "abilities")

    cost: Keyword[Literal["free", "simple", "complex", "banked"]] = "complex"
    skill: Keyword[Name] | None = None
    """The skill rolled with Agility to hit, if the ability attacks a single target."""
    ap: Whole = 0
    stun: bool = False

    @property
    def is_stun(self) -> bool:
        return self.stun or self.type == "stun"

    def damage_type(self) -> str:
        """The monitor and the AP, such as "stun -2"."""
        return f"{'stun' if self.is_stun else 'physical'} {self.ap}"


@saved("sr5.sheet")
class Sheet(LibrarySheet):
    game: ClassVar = "sr5"

    body: Rating = 3
    agility: Rating = 3
    reaction: Rating = 3
    strength: Rating = 3
    willpower: Rating = 3
    logic: Rating = 3
    intuition: Rating = 3
    charisma: Rating = 3
    essence: Annotated[float, Field(ge=0, le=6)] = 6
    metatype: Keyword[Name] = "human"
    armour: Count = 0
    augmentation: Annotated[Count, Field(le=3)] = 0
    dni: bool = False
    smartlink: bool = False
    skills: dict[Keyword[Name], Rating] = Field(default_factory=dict)
    boxes: Annotated[Count, Field(ge=1)] | None = None
    """The size of both monitors, in place of the sizes that the attributes give."""
    physical: Count = 0
    stun: Count = 0
    weapons: tuple[Weapon, ...] = ()
    gear: tuple[Gear, ...] = ()
    abilities: tuple[Ability, ...] = ()
    counters: Counters = Field(default_factory=dict)
    notes: Text = ""

    @field_validator("armour", mode="before")
    @classmethod
    def _by_name(cls, armour: Any) -> Any:
        return look_up(cls.game, "armour", armour)["armour"] if isinstance(armour, str) else armour

    @property
    def points(self) -> int:
        return 2 + self.augmentation

    @property
    def links(self) -> list[str]:
        return ["DNI"] * self.dni + ["smartlink"] * self.smartlink

    @property
    def physical_limit(self) -> int:
        return math.ceil((2 * self.strength + self.body + self.reaction) / 3)

    @property
    def mental_limit(self) -> int:
        return math.ceil((2 * self.logic + self.intuition + self.willpower) / 3)

    @property
    def social_limit(self) -> int:
        return math.ceil((2 * self.charisma + self.willpower + self.essence) / 3)

    @property
    def physical_boxes(self) -> int:
        return self.boxes or 8 + math.ceil(self.body / 2)

    @property
    def stun_boxes(self) -> int:
        return self.boxes or 8 + math.ceil(self.willpower / 2)


@saved("sr5.settings")
class Settings(Model):
    reroll_initiative: bool = Field(True, description="Initiative is rolled again for every turn.")
    safe_fall: Length = Field(3, description="The longest fall that does no damage, in metres.")
    lock_threshold: Annotated[Count, Field(ge=1)] = Field(3, description="The hits that unlock a door.")
    secret_door_threshold: Count = Field(3, description="The hits on Perception that find a secret door.")
    fire_damage: DamageField = Field(
        Damage(6), description="Soaked on entering fire, and at a phase's start in it."
    )
