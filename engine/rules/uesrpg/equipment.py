"""The models of weapons, armour, gear and spells."""

from typing import Annotated, Any, ClassVar, Literal, Self, get_args

from pydantic import Field, model_validator

from engine.rules.common.dice_fields import Dice, DiceField
from engine.rules.common.effects import ModifierSpec
from engine.rules.common.library import LibraryEntry
from engine.saved import saved
from engine.scenario.fields import Count, Keyword, Length, Name

GAME = "uesrpg"
Location = Literal["head", "body", "right-arm", "left-arm", "right-leg", "left-leg"]
Quality = Literal["slashing", "splitting", "crushing", "two-handed", "thrown"]
Form = Literal["touch", "bolt", "ball", "cone", "healing", "self"]
SpellCondition = Literal["hidden", "restrained", "stunned", "paralysed"]
LOCATIONS: tuple[Location, ...] = get_args(Location)
WEAPON_ARM: Location = "right-arm"
SHIELD_ARM: Location = "left-arm"
_LOCATION_BY_DIGIT: dict[int, Location] = {
    0: "head",
    6: "right-leg",
    7: "left-leg",
    8: "right-arm",
    9: "left-arm",
}
_BASE_COSTS: dict[Form, int] = {"touch": 1, "bolt": 2, "ball": 6, "cone": 7, "healing": 1, "self": 1}
_HARMLESS_FORMS = ("healing", "self")
_DAMAGE_BY_LEVEL = (Dice(1, 4), Dice(1, 6), Dice(1, 8), Dice(1, 10), Dice(2, 6), Dice(2, 8), Dice(2, 10))


def location_of(face: int) -> Location:
    return _LOCATION_BY_DIGIT.get(face % 10, "body")


def in_words(location: Location) -> str:
    return location.replace("-", " ")


@saved("uesrpg.weapon")
class Weapon(LibraryEntry):
    shelf: ClassVar = (GAME, "weapons")

    name: Name = "weapon"
    damage: DiceField = Dice(1, 6)
    reach: Length = 1
    ranges: tuple[Length, Length, Length] | None = None
    reload: Count = 0
    natural: bool = Field(default=False, description="It is part of the body, and cannot be looted.")
    qualities: tuple[Keyword[Quality], ...] = ()

    @model_validator(mode="after")
    def _has_sound_ranges(self) -> Self:
        if self.ranges and list(self.ranges) != sorted(self.ranges):
            raise ValueError('its "ranges" should go from the shortest to the longest')
        if "thrown" in self.qualities and not self.ranges:
            raise ValueError('a thrown weapon needs "ranges"')
        return self

    @property
    def hands(self) -> int:
        return 2 if "two-handed" in self.qualities else 1

    @property
    def can_strike(self) -> bool:
        return self.ranges is None or "thrown" in self.qualities


@saved("uesrpg.armour")
class Armour(LibraryEntry):
    """May also be given as one number, for every location."""

    shelf: ClassVar = (GAME, "armour")

    name: Name = "armour"
    head: Count = 0
    body: Count = 0
    right_arm: Count = 0
    left_arm: Count = 0
    right_leg: Count = 0
    left_leg: Count = 0

    @model_validator(mode="before")
    @classmethod
    def _by_location(cls, data: Any) -> Any:
        data = dict.fromkeys(LOCATIONS, data) if isinstance(data, int | float) else data
        if not isinstance(data, dict):
            return data
        return {key.replace("-", "_").replace(" ", "_"): value for key, value in data.items()}

    def at(self, location: Location) -> int:
        rating: int = getattr(self, location.replace("-", "_"))
        return rating


@saved("uesrpg.gear")
class Gear(LibraryEntry):
    shelf: ClassVar = (GAME, "gear")

    name: Name = "gear"
    block: Count = 0
    """The Block Rating, if it is a shield."""
    hp: Count = 0
    stamina: Count = 0
    magicka: Count = 0

    @property
    def is_potion(self) -> bool:
        return bool(self.hp or self.stamina or self.magicka)


@saved("uesrpg.spell")
class Spell(LibraryEntry):
    shelf: ClassVar = (GAME, "spells")

    name: Name = "spell"
    form: Keyword[Form] = "bolt"
    level: Annotated[Count, Field(ge=1, le=len(_DAMAGE_BY_LEVEL))] = 1
    school: Keyword[Name] | None = None
    magicka: Annotated[Count, Field(ge=1)] | None = None
    """The spell's cost, in place of the cost that its form and level give."""
    harms: bool | None = None
    modifiers: tuple[ModifierSpec, ...] = ()
    condition: Keyword[SpellCondition] | None = None
    rounds: Annotated[Count, Field(le=999)] = 1
    save: Keyword[Literal["willpower", "endurance", "evade", "none"]] = "willpower"
    """What an enemy tests to resist a spell that does no harm."""

    @model_validator(mode="after")
    def _has_a_form_that_can_harm(self) -> Self:
        if self.harms and self.form in _HARMLESS_FORMS:
            raise ValueError(f'its "form" is "{self.form}", so "harms" cannot be true')
        return self

    @property
    def skill(self) -> str:
        usual = "destruction" if self.is_attack else "restoration" if self.healing else "alteration"
        return self.school or usual

    @property
    def is_attack(self) -> bool:
        if self.harms is not None:
            return self.harms
        return not (self.form in _HARMLESS_FORMS or self.modifiers or self.condition)

    @property
    def can_be_resisted(self) -> bool:
        return self.save != "none" and not self.is_attack and self.form not in _HARMLESS_FORMS

    @property
    def cost(self) -> int:
        return self.magicka or _BASE_COSTS[self.form] + 2 * self.level

    @property
    def damage(self) -> Dice:
        return _DAMAGE_BY_LEVEL[self.level - 1]

    @property
    def healing(self) -> int:
        return 2 * self.level if self.form == "healing" else 0
