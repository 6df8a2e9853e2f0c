"""The models of a token's sheet and of the game's settings."""

from typing import Annotated, Any, ClassVar

from pydantic import Field, model_validator

from engine.rules import api
from engine.rules.common import abilities
from engine.rules.common.library import LibraryEntry, LibrarySheet
from engine.rules.common.ready_abilities import in_units

GAME = "freeform"


@api.saved("freeform.weapon")
class Weapon(LibraryEntry):
    """The range is in cells, so that the library's weapons suit any unit."""

    shelf: ClassVar = (GAME, "weapons")

    name: api.Name = "attack"
    roll: api.FormulaField = api.parse_formula("1d20")
    damage: api.FormulaField = api.parse_formula("1d6")
    range_cells: api.Length | None = None
    natural: bool = Field(default=False, description="It is part of the body, and cannot be looted.")


@api.saved("freeform.gear")
class Gear(api.Model):
    """Something carried that has no rules of its own, such as a key."""

    name: api.Name = "gear"

    @model_validator(mode="before")
    @classmethod
    def _by_name(cls, data: Any) -> Any:
        return {"name": data} if isinstance(data, str) else data


@api.saved("freeform.ability")
class Ability(LibraryEntry, abilities.Ability):
    shelf: ClassVar = (GAME, "abilities")
    free_cost: ClassVar = None

    save: api.Name | None = None
    """Such as "Dexterity 13". If it is set, the table is asked whether each target saves."""
    in_cells: bool = False
    """Whether its lengths are in cells, as the library's are so that they suit any unit."""

    def in_units(self, units_per_cell: float) -> "Ability":
        return (
            Ability.model_validate(in_units(self.model_dump(mode="json"), units_per_cell))
            if self.in_cells
            else self
        )


@api.saved("freeform.sheet")
class Sheet(LibrarySheet):
    game: ClassVar = GAME

    hp: Annotated[api.Count, Field(ge=1)] = 10
    defence: api.Count | None = None
    speed: api.Length | None = None
    speed_cells: api.Length | None = Field(None, title="Or speed (cells)")
    fly_speed_cells: api.Length | None = Field(None, title="Or flying speed (cells)")
    """These two stand in for speeds that are not given, so that the library's creatures suit any unit."""
    reach: api.Length | None = None
    initiative: api.FormulaField = api.parse_formula("1d20")
    save: api.FormulaField = api.parse_formula("1d20")
    weapons: tuple[Weapon, ...] = ()
    gear: tuple[Gear, ...] = ()
    abilities: tuple[Ability, ...] = ()
    counters: api.Counters = Field(default_factory=dict)
    notes: api.Text = ""

    def in_units(self, units_per_cell: float) -> "Sheet":
        """With nothing left in cells."""
        usual_speed = None if self.speed_cells is None else self.speed_cells * units_per_cell
        changes = {
            "abilities": tuple(each.in_units(units_per_cell) for each in self.abilities),
            "speed": usual_speed if self.speed is None else self.speed,
            "fly_speed": self.fly_speed or (self.fly_speed_cells or 0) * units_per_cell,
        }
        return self.model_copy(update=changes | {"speed_cells": None, "fly_speed_cells": None})


@api.saved("freeform.settings")
class Settings(api.Model):
    unit: api.Name = Field("ft", description="The name of the unit of length.")
    units_per_cell: Annotated[api.Length, Field(ge=0.001)] = Field(
        5, description="How many of them make a cell."
    )
