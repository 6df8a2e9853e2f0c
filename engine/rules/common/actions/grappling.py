"""One token holding another. The victim has the condition, and the condition's source is the holder."""

import math
from dataclasses import replace

from engine.fight.actions.context import Context
from engine.fight.mechanics.movement.steps import finish_step, mover_of
from engine.fight.state.commands import TARGET, Arguments
from engine.fight.state.events import Entered
from engine.fight.state.log import Entry
from engine.fight.state.questions import Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.summary import Row
from engine.fight.state.token import Token
from engine.fight.state.words import say
from engine.rules.common.simple_actions import SimpleAction
from engine.space.routes import Step
from engine.space.units import air_cell, plan_of

GRAPPLED = "grappled"
PINNED = "pinned"
"""A tighter grip, which ends with the grapple."""


def holder_of(situation: Situation, victim: Token) -> Token | None:
    grip = victim.condition(GRAPPLED)
    return situation.token(grip.source) if grip and grip.source else None


def victims_of(situation: Situation, holder: Token) -> list[Token]:
    return [t for t in situation.tokens if (grip := t.condition(GRAPPLED)) and grip.source == holder.id]


def is_holding(situation: Situation, holder: Token, victim: Token) -> bool:
    actual = holder_of(situation, victim)
    return actual is not None and actual.id == holder.id


def check_holding(situation: Situation, holder: Token, target: Token) -> None:
    if not is_holding(situation, holder, target):
        raise Refusal(f"{holder.name} is not holding {target.name}")


def victim_named(situation: Situation, holder: Token, arguments: Arguments) -> Token:
    """Return the target, whom the holder must be holding, or the first victim if no target is given."""
    if "targets" not in arguments:
        return victims_of(situation, holder)[0]
    target = situation.token(arguments["targets"][0])
    check_holding(situation, holder, target)
    return target


def set_free(context: Context, victim: Token, why: str) -> None:
    context.put(victim.losing(GRAPPLED, PINNED))
    context.log(Entry(say("{} is free", victim), (why,), about=(victim.id,)))


def end_broken_grapples(context: Context) -> None:
    """End each grapple whose holder is down or no longer next to the victim."""
    for victim in context.tokens:
        holder = holder_of(context, victim)
        if holder and context.rules.is_down(holder):
            set_free(context, victim, say("{} is down", holder))
        elif holder and not _are_adjacent(context, holder, victim):
            set_free(context, victim, say("out of {}'s reach", holder))


def drag_along(context: Context, entered: Entered) -> None:
    """Move each victim one step, as near as possible to where its holder was."""
    holder = context.token(entered.token)
    behind = context.grid.middle(entered.origin, holder.size)
    for victim in victims_of(context, holder):
        moves = context.space.moves(replace(mover_of(context, victim, omniscient=True), climbs=True))
        links = [
            link
            for link in moves.open_links(victim.cell)
            if moves.can_stop(link.to)
            and _are_adjacent(context, holder, victim.moved_to(air_cell(link.to, link.altitude)))
        ]
        if links:
            link = min(
                links,
                key=lambda link: (
                    math.dist(context.grid.middle(link.to, victim.size), behind),
                    abs(link.lift),
                ),
            )
            context.put(replace(victim, cell=link.to, altitude=link.altitude))
            step = Step(link, 0.0, odd_after=False, climbed=True)
            finish_step(context, victim.id, victim.cell, step, forced=True)


def _are_adjacent(situation: Situation, holder: Token, victim: Token) -> bool:
    own, cells = situation.cells(holder), situation.cells(victim)
    neighbours = {plan_of(other) for cell in own for other in (cell, *situation.grid.neighbours(cell))}
    rise = situation.layout.base(cells) - situation.layout.base(own)
    is_level = -victim.size - 1 < rise < holder.size + 1
    return (
        is_level and not neighbours.isdisjoint(map(plan_of, cells)) and situation.space.can_touch(own, cells)
    )


class Release(SimpleAction):
    id, label, icon, slot, intent = "release", "Release", "hand-wave", "free", "interact"
    help = "Let go of those that you grapple, or of one of them."
    parameters = (replace(TARGET, label="Whom to let go, or confirm for all", optional=True),)

    def obstacle(self, situation: Situation, actor: Token) -> str | None:
        return None if victims_of(situation, actor) else f"{actor.name} is holding nobody"

    def preview_rows(self, situation: Situation, actor: Token, arguments: Arguments) -> tuple[Row, ...]:
        victim_named(situation, actor, arguments)
        return ()

    def do(self, context: Context, actor: Token, arguments: Arguments) -> None:
        for victim in victims_of(context, actor):
            if victim.id in arguments.get("targets", (victim.id,)):
                set_free(context, victim, say("{} lets go", actor))
