"""Whom and what an action can be aimed at. The checks raise Refusal."""

from collections.abc import Iterable

from engine.fight.state.commands import Arguments
from engine.fight.state.questions import Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.token import Token
from engine.fight.state.words import if_seen, say
from engine.space.sight.cover import Cover, CoverOptions
from engine.space.units import TOUCH, Cell


def check_valid_target(actor: Token, target: Token) -> None:
    if target.id == actor.id:
        raise Refusal(f"{actor.name} cannot be its own target")
    if target.has("dead"):
        raise Refusal(say("{} is already dead", target))


def check_sees(situation: Situation, actor: Token, target: Token) -> None:
    if not situation.sees(actor, target):
        raise Refusal(f"{actor.name} cannot see {target.name}")


def distance_beyond(distance: float, limit: float) -> float:
    """How far the distance exceeds the limit, or 0. A rounding error does not count."""
    return distance - limit if distance > limit + TOUCH else 0.0


def check_range(situation: Situation, actor: Token, distance: float, limit: float, what: str) -> None:
    if distance_beyond(distance, limit):
        away, most = map(situation.rules.length, (distance, limit))
        actor.ruling.refuse_unless_waived(f"{what} is {away} away, beyond a range of {most}")


def check_line_of_throw(situation: Situation, actor: Token, cell: Cell) -> None:
    cover = situation.space.cover(situation.cells(actor), (cell,), CoverOptions(curtains_count=False))
    if not cover.sees:
        actor.ruling.refuse_unless_waived(f"A {cover.cause} is in the way")


def cover_against_shot(situation: Situation, shooter: Token, target: Token) -> Cover:
    cover = situation.cover(shooter, target)
    if not cover.sees:
        shooter.ruling.refuse_unless_waived(say("{} is in full cover: {}", target, cover.cause))
    return cover


def check_reach(situation: Situation, actor: Token, target: Token, reach: float) -> None:
    """Raises Refusal, with the reason, unless the actor could strike or touch the target."""
    if situation.reaches(actor, situation.cells(target), reach):
        return
    distance = situation.gap_with_height(situation.cells(actor), situation.cells(target))
    if distance_beyond(distance, reach):
        where = f"{situation.rules.length(distance)} away, beyond a reach of {situation.rules.length(reach)}"
    else:
        cover = situation.cover(actor, target)
        where = f"behind a {'window' if cover.sees else cover.cause}"
    actor.ruling.refuse_unless_waived(say("{} is {}", target, if_seen(target, where, "out of reach")))


def target_within_touch(situation: Situation, actor: Token, arguments: Arguments) -> Token:
    """Return the target, which must be within one cell, or the actor if no target is given."""
    target = situation.token(arguments.get("targets", (actor.id,))[0])
    if not situation.reaches(actor, situation.cells(target), 1):
        actor.ruling.refuse_unless_waived(f"{target.name} is out of {actor.name}'s reach")
    return target


def can_touch_any(situation: Situation, actor: Token, tokens: Iterable[Token]) -> bool:
    return any(situation.reaches(actor, situation.cells(token), 1) for token in tokens)


def is_known_foe(situation: Situation, token: Token, other: Token) -> bool:
    """Whether `other` is an enemy that is still standing, and that `token` knows of."""
    return (
        situation.are_enemies(token, other)
        and not situation.rules.is_down(other)
        and situation.knows_of(token, other)
    )


def area_target_name(situation: Situation, actor: Token, caught: Token) -> str:
    """Return a token's name for the preview of an area, marked if it is no enemy."""
    return caught.name if situation.are_enemies(actor, caught) else f"{caught.name} (no enemy)"
