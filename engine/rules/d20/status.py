"""What changes about a d20 token during a fight."""

from dataclasses import dataclass
from typing import Literal

from engine.fight.state import Token
from engine.rules.d20.sheet import UNARMED, Sheet, Weapon


@dataclass(frozen=True)
class Arm:
    """One carried weapon."""

    weapon: Weapon
    rounds: int | None = None
    """None if its ammunition is not counted."""
    fault: Literal["jammed", "stuck"] | None = None

    @property
    def name(self) -> str:
        return self.weapon.name

    @property
    def is_unarmed(self) -> bool:
        return self.name == UNARMED.name


@dataclass(frozen=True)
class Flurry:
    """The attacks that this turn's Standard or Full action has opened."""

    actions: int = 0
    made: int = 0
    rate: int | None = None
    """The lowest number of attacks for each action among the weapons used so far."""


@dataclass(frozen=True)
class Status:
    hp: int
    arms: tuple[Arm, ...]
    """`unarmed` is always among them."""
    in_hand: str = UNARMED.name
    flurry: Flurry = Flurry()
    saves_made: int = 0
    saves_failed: int = 0


Fighter = Token[Sheet, Status]


def first_status(sheet: Sheet) -> Status:
    arms = [Arm(weapon, weapon.ammo) for weapon in sheet.weapons]
    if not any(arm.is_unarmed for arm in arms):
        arms.append(Arm(UNARMED))
    return Status(sheet.hp, tuple(arms), arms[0].name)


def arm_named(fighter: Fighter, name: str) -> Arm:
    return next(arm for arm in fighter.status.arms if arm.name == name)


def arm_in_hand(fighter: Fighter) -> Arm:
    return arm_named(fighter, fighter.status.in_hand)


def with_arm(fighter: Fighter, arm: Arm) -> Fighter:
    return fighter.with_status(
        arms=tuple(arm if own.name == arm.name else own for own in fighter.status.arms)
    )


def without_arm(fighter: Fighter, name: str) -> Fighter:
    in_hand = UNARMED.name if fighter.status.in_hand == name else fighter.status.in_hand
    return fighter.with_status(
        arms=tuple(arm for arm in fighter.status.arms if arm.name != name), in_hand=in_hand
    )
