"""How much it takes to break a door, an object or a device."""

from dataclasses import dataclass

from engine.saved import saved


@saved("toughness")
@dataclass(frozen=True)
class Toughness:
    """None stands for the game's usual number. In a side's view, it is a number that is not known."""

    hp: int | None = None
    armour: int | None = None
    damage: int = 0

    @property
    def hp_left(self) -> int:
        return max((self.hp or 0) - self.damage, 0)


USUAL = Toughness()
