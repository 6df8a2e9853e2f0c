"""What changes about a chronicle token during a fight."""

from dataclasses import dataclass

from engine.fight.state.situation import Situation
from engine.fight.state.token import Token
from engine.rules.chronicle.sheet import Gear, Sheet, Weapon
from engine.rules.common.inventory import UNARMED, Inventory, Item
from engine.saved import saved

_ICONS = {"melee": "knife-military", "subterfuge": "knife", "small_arms": "pistol", "gunnery": "rocket"}


@saved("chronicle.status")
@dataclass(frozen=True)
class Status:
    wounds: int
    vigour: int
    inventory: Inventory
    benefits: tuple[str, ...] = ()
    """Which of Heal and Compose the token has benefited from in this encounter."""
    assisted_skill: str | None = None
    learned: tuple[tuple[str, str], ...] = ()
    """Pairs of a side and a statistic of this token that the side has learned."""


Trooper = Token[Sheet, Status]


def item_of(spec: Weapon | Gear) -> Item:
    if isinstance(spec, Gear):
        return Item(spec.name, spec.icon, spec, is_stowed=spec.stowed)
    icon = "boxing-glove" if spec.name == UNARMED else _ICONS[spec.skill]
    return Item(spec.name, icon, spec, is_weapon=True)


def initial_status(sheet: Sheet) -> Status:
    fists = item_of(Weapon(name=UNARMED, damage=sheet.grit, dd=1))
    specs: tuple[Weapon | Gear, ...] = (*sheet.weapons, *sheet.gear)
    return Status(sheet.wounds, sheet.vigour, Inventory.of(map(item_of, specs), fists))


def is_inside(trooper: Trooper) -> bool:
    return trooper.seat is not None and trooper.seat.is_inside


def is_stalled(situation: Situation, trooper: Trooper) -> bool:
    """Whether the token is a vehicle whose occupants are all down. An empty vehicle drives itself."""
    crew = situation.riders_of(trooper) if trooper.sheet.vehicle else []
    return bool(crew) and all(map(situation.rules.is_down, crew))
