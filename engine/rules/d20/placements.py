"""The items and traps that a scenario puts on the map."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, ClassVar, Self

from pydantic import model_validator

from engine.fight.actions.ruleset import Placement
from engine.fight.state.situation import Situation
from engine.fight.state.state import MapObject
from engine.rules.common.actions.inventory_actions import ObjectPlacement
from engine.rules.common.inventory import lying
from engine.rules.common.library import LibraryEntry, look_up
from engine.rules.common.scenery.containers import containers
from engine.rules.d20.actions.objects import Container, HeavyObject
from engine.rules.d20.actions.poisons import Plant
from engine.rules.d20.actions.traps import PlacedTrap, trap_object
from engine.rules.d20.equipment import Gear, Poison, Trap, Weapon
from engine.rules.d20.inventory import gear_item
from engine.rules.d20.status import CarriedWeapon
from engine.scenario.checks import why_no_place
from engine.scenario.fields import CellField, Keyword, Length, Model, Name
from engine.scenario.wording import quoted, unknown


class Contents(Model):
    weapons: tuple[Weapon, ...] = ()
    gear: tuple[Gear, ...] = ()


class ItemPlacement(ObjectPlacement, LibraryEntry):
    shelf: ClassVar = ("d20", "objects")

    weapon: Weapon | None = None
    gear: Gear | None = None
    holds: Contents | None = None
    weight: Length | None = None
    plant: Poison | None = None

    @model_validator(mode="after")
    def _has_one_kind(self) -> Self:
        parts = (self.weapon, self.gear, self.holds, self.weight, self.plant)
        if sum(part is not None for part in parts) != 1:
            raise ValueError('needs exactly one of "weapon", "gear", "holds", "weight" and "plant"')
        return self

    def map_object(self, id: str, situation: Situation) -> MapObject:
        if item := (CarriedWeapon.of(self.weapon) if self.weapon else self.gear and gear_item(self.gear)):
            map_object = lying(id, item, self.cell)
        elif self.holds:
            contents = Container(
                (*map(CarriedWeapon.of, self.holds.weapons), *map(gear_item, self.holds.gear))
            )
            map_object = MapObject(id, "chest", "treasure-chest", self.cell, contents)
        elif self.plant:
            map_object = MapObject(id, "poison plant", "sprout", self.cell, Plant(self.plant))
        else:
            load = HeavyObject(self.weight or 0)
            map_object = MapObject(id, "heavy object", "package-variant-closed", self.cell, load, blocks=True)
        return self.dressed(map_object)


class TrapPlacement(Placement, Trap):
    name: Name = "trap"
    cells: tuple[CellField, ...] = ()
    door: Name | None = None
    container: Name | None = None
    side: Keyword[Name] | None = None
    hidden: bool = True

    @model_validator(mode="before")
    @classmethod
    def _from_the_library(cls, data: Any) -> Any:
        if not isinstance(data, dict) or "base" not in data:
            return data
        entry = look_up("d20", "gear", data["base"])
        if entry["kind"] != "trap":
            raise ValueError(f"{quoted(data['base'])} is in the library, but is no trap")
        return {"name": entry["name"], **entry["trap"], **{key: data[key] for key in data if key != "base"}}

    def map_object(self, id: str, situation: Situation) -> MapObject:
        trap = Trap(**{key: getattr(self, key) for key in Trap.model_fields})
        placed = PlacedTrap(trap, self.door or self.container, self.side)
        map_object = trap_object(situation, id, self.name, (self.cell, *self.cells), placed)
        return map_object if self.hidden else replace(map_object, known_to=None)

    def faults(self, situation: Situation) -> Iterator[tuple[str, str]]:
        yield from super().faults(situation)
        yield from (
            ("cells", cause) for cell in self.cells if (cause := why_no_place(situation.layout, cell))
        )
        for key, id, known in (
            ("door", self.door, list(situation.state.doors)),
            ("container", self.container, [each.id for each in containers(situation)]),
        ):
            if (self.trigger == key) != (id is not None):
                yield key, f'it is given exactly when the "trigger" is "{key}"'
            elif id is not None and id not in known:
                yield key, unknown(key, id, known)
