"""Vault: a straight leap or scramble, as far as an Athletics test pays for."""

import math
from dataclasses import dataclass, replace

from engine.fight.actions.action import Action, Plan
from engine.fight.actions.context import Context
from engine.fight.mechanics.device_links import links_lost_along
from engine.fight.mechanics.movement.steps import finish_step, mover_of
from engine.fight.mechanics.movement.threats import Threats, hazard_rows
from engine.fight.state.commands import Arguments, Parameter
from engine.fight.state.events import Leaving
from engine.fight.state.log import Entry, Slide
from engine.fight.state.questions import Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.words import say
from engine.rules.chronicle.actions.movement import NO_OVERWATCH, extend_hiding, why_cannot_move
from engine.rules.chronicle.checks import Check, or_piloting, roll_check
from engine.rules.chronicle.status import Trooper
from engine.rules.common.simple_actions import put_and_log
from engine.space.jumps import Landing, landings_towards
from engine.space.routes import Route
from engine.space.units import TOUCH

_COST_WITH_FOOTHOLD, _COST_WITHOUT_FOOTHOLD = 2, 3


@dataclass(frozen=True, kw_only=True)
class _VaultPlan(Plan):
    check: Check
    landings: tuple[Landing, ...]


def _successes_for(landing: Landing) -> int:
    """The successes that a landing takes. A rising space costs its height in place of its distance."""
    height = math.ceil(landing.height - TOUCH)
    rising = height * (_COST_WITH_FOOTHOLD if landing.has_foothold else _COST_WITHOUT_FOOTHOLD)
    return math.ceil(landing.step.cost - TOUCH) - bool(height) + rising


class Vault(Action[_VaultPlan]):
    id, label, icon, slot, intent = "vault", "Vault", "arrow-u-down-right", "manoeuvre", "move"
    help = "Roll Athletics to leap over gaps, low walls and foes: a space a success, more to go up."
    needs_footing = True
    parameters = (Parameter("to", "cell", "Where to land"),)

    def obstacle(self, situation: Situation, actor: Trooper) -> str | None:
        return why_cannot_move(situation, actor) or (
            None if actor.sheet.vaults else f"{actor.name} cannot vault"
        )

    def plan(self, situation: Situation, actor: Trooper, arguments: Arguments) -> _VaultPlan:
        goal, length = arguments["to"], situation.rules.length
        check = Check.of(situation, actor, or_piloting(actor, "athletics"))
        most = max(check.pool.odds.chances)
        if situation.grid.distance(actor.cell, goal) > most + TOUCH:
            raise Refusal(f"Too far: the best roll takes {actor.name} {length(most)}")
        mover = mover_of(situation, actor, omniscient=True)
        landings = landings_towards(situation.space, mover, actor.cell, goal)
        if not landings or landings[-1].step.to != goal:
            raise Refusal(f"{actor.name} cannot land there, or a wall is in the way")
        last = landings[-1]
        check = check.meeting(_successes_for(last))
        rows = [*check.rows, *[("Rises", length(last.height))] * bool(last.height)]
        rows += [("Falls", length(-last.step.link.rise))] * last.step.is_fall
        route = Route(actor.cell, (last.step,))
        provocations = Threats(situation, actor, actor.pace.avoids + NO_OVERWATCH).along(route)
        losses = links_lost_along(situation, actor, route)
        rows += [(f"Provokes {situation.token(each.reactor).name}", each.reaction) for each in provocations]
        rows += hazard_rows(situation, actor, route)
        rows += [(f"Drops the link to {network}", device) for _, device, network in losses]
        return _VaultPlan(
            title=f"{self.label} {length(last.step.cost)}",
            rows=(*rows, ("With fewer", "it lands short" if landings[1:] else "it stays where it is")),
            chance=check.chance,
            route=route,
            provocations=provocations,
            alerts=tuple(cell for cell, _, _ in losses),
            traveller=actor.id,
            check=check,
            landings=landings,
        )

    def perform(self, context: Context, actor: Trooper, plan: _VaultPlan) -> None:
        tally = roll_check(context, plan.check, "to vault")
        spare = tally.successes - (plan.check.needed - _successes_for(plan.landings[-1]))
        step = next((each.step for each in reversed(plan.landings) if _successes_for(each) <= spare), None)
        if step is None:
            put_and_log(context, context.token(actor.id), "stays where it is")
            return
        context.put(context.token(actor.id).with_pace(avoids=actor.pace.avoids + NO_OVERWATCH))
        context.announce(Leaving(actor.id, actor.cell, step.to))
        leaper = context.token(actor.id)
        is_free = context.space.moves(mover_of(context, leaper, omniscient=True)).can_stop(step.to)
        is_stopped = (
            leaper.cell != actor.cell or context.rules.is_down(leaper) or why_cannot_move(context, leaper)
        )
        if is_free and not is_stopped:
            spaces = context.grid.steps_between(actor.cell, step.to)
            leaper = extend_hiding(context, leaper, (step.to,))
            context.put(replace(leaper, cell=step.to).with_pace(steps=leaper.pace.steps + spaces))
            slide = Slide(actor.id, (actor.cell, step.to))
            text = say("{} vaults {}", actor, context.rules.length(step.cost))
            context.log(Entry(text, about=(actor.id,), cues=(slide,)))
            finish_step(context, actor.id, actor.cell, step)
        context.put(context.token(actor.id).with_pace(avoids=actor.pace.avoids))
