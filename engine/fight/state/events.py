"""The events that a fight announces. Reactions and rule sets respond to them."""

from dataclasses import dataclass

from engine.fight.state.learned import Facts
from engine.space.units import Cell


@dataclass(frozen=True)
class Event:
    """A rule set may announce kinds of its own."""


@dataclass(frozen=True)
class RoundStarted(Event):
    round: int


@dataclass(frozen=True)
class TurnStarted(Event):
    token: str


@dataclass(frozen=True)
class TurnEnding(Event):
    token: str
    is_missed: bool = False
    """Whether the token was surprised, or made to skip this turn."""


@dataclass(frozen=True)
class Acting(Event):
    """A token has paid for an action and is about to take it. If it goes down now, the action is lost."""

    token: str
    action: str


@dataclass(frozen=True)
class Reacting(Event):
    """A token has paid for a reaction. Only the rule set hears of this."""

    token: str
    reaction: str


@dataclass(frozen=True)
class Stepping(Event):
    """Route previews test these too, so take the mover's place from here and not from the state."""

    token: str
    origin: Cell
    to: Cell
    forced: bool = False


@dataclass(frozen=True)
class Leaving(Stepping):
    """A token is about to take a step."""


@dataclass(frozen=True)
class Entered(Stepping):
    """A token has taken a step."""


@dataclass(frozen=True)
class Fell(Event):
    token: str
    height: float


@dataclass(frozen=True)
class EnteredFire(Event):
    """A token has stepped into fire, or starts its turn there."""

    token: str


@dataclass(frozen=True)
class SmokeCleared(Event):
    """A smoke template has run out, or the GM has removed it."""


@dataclass(frozen=True)
class Attacking(Event):
    token: str
    target: str | None


@dataclass(frozen=True)
class Damaged(Event):
    token: str
    amount: int


@dataclass(frozen=True)
class DoorOpened(Event):
    token: str
    door: str


@dataclass(frozen=True)
class TriggerFired(Event):
    """The GM says that what this token was waiting for has happened."""

    token: str


@dataclass(frozen=True)
class CommandResolved(Event):
    """A command has finished. A rule set can now apply whatever depends on where everyone stands."""


# These are not announced. They are given to `Context.note`, for the sides to learn from.


@dataclass(frozen=True)
class Noticed(Event):
    """Part of a token's sheet has shown itself to all who see it, as a resistance does under a hit."""

    token: str
    facts: Facts


@dataclass(frozen=True)
class Scanned(Event):
    """A side has found out some of a token's sheet."""

    side: str
    token: str
    facts: Facts
    tells_health: bool = False


@dataclass(frozen=True)
class Revealed(Event):
    """A side has found out all of a token's sheet."""

    side: str
    token: str


@dataclass(frozen=True)
class Swept(Event):
    """A side has found out the DS and the networks of these devices."""

    side: str
    devices: tuple[str, ...]


@dataclass(frozen=True)
class DoorTried(Event):
    side: str
    door: str
    is_locked: bool
