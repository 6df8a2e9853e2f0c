"""How a weapon is used for one attack, and the numbers that follow from that alone."""

from dataclasses import dataclass
from typing import Literal

from engine.fight.dice import Modifier
from engine.rules.common.notation import Dice
from engine.rules.d20.damage import Damage
from engine.rules.d20.sheet import FEET_PER_CELL
from engine.rules.d20.status import Arm, Fighter

Mode = Literal["strike", "shoot", "throw"]

_USUAL_RANGE = 60
_IMPROVISED_DICE = Dice(1, 4)


@dataclass(frozen=True)
class Wielding:
    fighter: Fighter
    arm: Arm
    mode: Mode

    @property
    def is_melee(self) -> bool:
        return self.mode == "strike"

    @property
    def is_improvised(self) -> bool:
        return self.arm.weapon.shoots and self.mode != "shoot"

    @property
    def rate(self) -> int:
        """Attacks for each Standard action."""
        weapon = self.arm.weapon
        return 2 if self.mode == "shoot" and weapon.is_gun and weapon.fire_rate != "manual" else 1

    @property
    def reach(self) -> float:
        """In cells."""
        return self.arm.weapon.reach / FEET_PER_CELL

    @property
    def range(self) -> float:
        """In cells."""
        if self.mode == "throw":
            return max(20 + 10 * self.fighter.sheet.physique, 0) / FEET_PER_CELL
        feet = self.arm.weapon.range
        return (_USUAL_RANGE if feet is None else feet) / FEET_PER_CELL

    @property
    def obstacle(self) -> str | None:
        arm, whose = self.arm, f"{self.fighter.name}'s"
        if arm.fault == "stuck":
            return f"{whose} fists are stuck" if arm.is_unarmed else f"{whose} {arm.name} is stuck"
        if self.mode == "shoot" and arm.fault == "jammed":
            return f"{whose} {arm.name} is jammed"
        if self.mode == "shoot" and arm.rounds == 0:
            return f"{whose} {arm.name} is out of ammunition"
        return None

    @property
    def modifiers(self) -> tuple[Modifier, ...]:
        if self.is_improvised:
            return (Modifier("Improvised", 0),)
        stat = Modifier("Perception", self.fighter.sheet.perception) if self.mode == "shoot" else self._stat
        accuracy = self.arm.weapon.accuracy
        return (stat, Modifier("Accuracy", accuracy)) if accuracy else (stat,)

    @property
    def damage(self) -> Damage:
        weapon, physique = self.arm.weapon, Modifier("Physique", self.fighter.sheet.physique)
        if self.is_improvised:
            return Damage(_IMPROVISED_DICE, "bludgeoning", (physique,))
        if self.mode == "shoot":
            return Damage(weapon.damage, weapon.type, (physique,) if weapon.kind == "bow" else ())
        return Damage(weapon.damage, weapon.type, (self._stat,))

    @property
    def _stat(self) -> Modifier:
        sheet = self.fighter.sheet
        is_light = "light" in self.arm.weapon.properties
        return Modifier("Agility", sheet.agility) if is_light else Modifier("Physique", sheet.physique)


def usual_mode(arm: Arm, is_adjacent: bool) -> Mode:
    if arm.weapon.shoots:
        return "shoot"
    return "throw" if arm.weapon.kind == "thrown" and not is_adjacent else "strike"
