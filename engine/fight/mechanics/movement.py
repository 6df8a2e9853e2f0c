"""Carrying a token along a route, one announced step at a time."""

from collections.abc import Iterator
from dataclasses import replace

from engine.fight.actions.context import Context
from engine.fight.mechanics.conditions import spread_auras
from engine.fight.mechanics.exploring import halts_at_discovery
from engine.fight.state.events import Entered, EnteredFire, Fell, Leaving
from engine.fight.state.log import Entry, Slide
from engine.fight.state.situation import Situation
from engine.fight.state.state import Token
from engine.fight.state.words import say
from engine.scenario.wording import counted
from engine.space.moves import Mover, Moves
from engine.space.routes import Route, Step, reach_from
from engine.space.units import TOUCH, Cell

_FARTHEST_ROLL = 12


def mover_of(situation: Situation, token: Token, omniscient: bool = False) -> Mover:
    """A token's size and obstacles. Enemies block it. It can pass allies, but stop only on the fallen."""
    if token is not situation.state.tokens.get(token.id):
        return _mover_of(situation, token, omniscient)
    return situation.cached((mover_of, token.id, omniscient), lambda: _mover_of(situation, token, omniscient))


def _mover_of(situation: Situation, token: Token, omniscient: bool) -> Mover:
    rules = situation.rules
    blocked = {map_object.cell for map_object in situation.state.map_objects.values() if map_object.blocks}
    crowded: set[Cell] = set()
    for other in situation.tokens:
        is_own_mount = token.seat is not None and token.seat.carrier == other.id
        if (
            other.id == token.id
            or other.seat
            or is_own_mount
            or not (omniscient or situation.knows_of(token, other))
        ):
            continue
        is_enemy = situation.are_enemies(token, other)
        if not rules.is_down(other):
            (blocked if is_enemy else crowded).update(situation.cells(other))
        elif not is_enemy and not rules.is_gone(other):
            crowded.update(situation.cells(other))
    return Mover(token.size, frozenset(blocked), frozenset(crowded), rules.step_cost_factor(situation, token))


def cost_notes(situation: Situation, steps: tuple[Step, ...], factor: int) -> tuple[str, ...]:
    """Why these steps cost what they do."""
    notes = [counted(len(steps), "step")]
    for cost in sorted({step.link.terrain_cost for step in steps} - {1.0}):
        notes.append(
            f"{sum(step.link.terrain_cost == cost for step in steps)} on ground that costs ×{cost:g}"
        )
    if doubled := sum(step.link.flips_parity and not step.odd_after for step in steps):
        notes.append(f"{counted(doubled, 'second diagonal')} at double cost")
    if low := sum(step.link.low for step in steps):
        notes.append(f"{situation.rules.length(low)} more for crossing {counted(low, 'low wall')}")
    if climbed := sum(step.climbed for step in steps):
        notes.append(f"{climbed} climbed at ×3 for each cell of height")
    if factor != 1:
        notes.append(f"all at ×{factor}")
    return tuple(notes)


def walk(context: Context, id: str, route: Route, verb: str, is_limited: bool = True) -> None:
    """Move a token along a route. If it is stopped, it pays only for the steps that it took."""
    fall_back_to_free_cell(context, id, [route.start, *take_steps(context, id, route, verb, is_limited, {})])


def take_steps(
    context: Context, id: str, route: Route, verb: str, is_limited: bool, lines: dict[str, Entry]
) -> Iterator[Cell]:
    """Take the steps one by one, and yield each cell. `lines` is each walker's last log line."""
    context.take_halt(id)
    factor = context.rules.step_cost_factor(context, context.token(id))
    known = context.state.knowledge.get(context.token(id).side) if context.is_exploring else None
    leg = Route(route.start)
    for origin, step in zip(route.cells, route.steps, strict=False):
        if _is_blocked(context, id, step):
            return
        context.announce(Leaving(id, origin, step.to))
        if _is_stopped(context, id, origin, factor) or _is_blocked(context, id, step):
            return
        token = context.token(id)
        left = max(token.pace.left - step.cost, 0.0)
        if is_limited and step.cost > token.pace.left + TOUCH:
            return
        spent, steps = token.pace.spent + step.cost, token.pace.steps + 1
        pace = replace(token.pace, left=left, spent=spent, steps=steps, odd_diagonals=step.odd_after)
        context.put(replace(token, cell=step.to, pace=pace))

        line = _extendable_log_index(context, id, lines)
        leg = Route(origin, (step,)) if line is None else Route(leg.start, (*leg.steps, step))
        text = say("{} {} {}", token, verb, context.rules.length(leg.cost))
        entry = Entry(text, cost_notes(context, leg.steps, factor), about=(id,), cues=(Slide(id, leg.cells),))
        lines[id] = context.log(entry, in_place_of=line)

        finish_step(context, id, origin, step)
        if halts_at_discovery(context, id, known):
            context.halt(id)
        yield step.to
        if _is_stopped(context, id, step.to, factor):
            return


def _extendable_log_index(context: Context, id: str, lines: dict[str, Entry]) -> int | None:
    """The index of the log line that this step can extend, if only steps have been logged since."""
    for number in reversed(range(len(context.entries))):
        if context.entries[number] is lines.get(id):
            return number
        if all(context.entries[number] is not line for line in lines.values()):
            break
    return None


def finish_step(context: Context, id: str, origin: Cell, step: Step, forced: bool = False) -> None:
    """Announce the events that follow from a step: auras, falls, fire and the step itself."""
    spread_auras(context)
    if step.is_fall:
        context.announce(Fell(id, -step.link.rise))
    if context.is_in_fire(context.token(id)) and not context.is_in_fire(context.token(id), origin):
        burn_in_fire(context, id)
    context.announce(Entered(id, origin, step.to, forced))


def burn_in_fire(context: Context, id: str) -> None:
    if not context.rules.is_gone(context.token(id)):
        context.log(Entry(say("{} is in the fire", context.token(id)), about=(id,), tone="bad"))
        context.announce(EnteredFire(id))


def _is_stopped(context: Context, id: str, expected: Cell, factor: int) -> bool:
    token, rules = context.token(id), context.rules
    return (
        context.take_halt(id)
        or token.cell != expected
        or rules.is_down(token)
        or (context.movement_obstacle(token) is not None and not token.ruling.waives)
        or rules.step_cost_factor(context, token) != factor
    )


def _is_blocked(context: Context, id: str, step: Step) -> bool:
    """The plan may not have known of a token, and a reaction may have shut a door."""
    token = context.token(id)
    moves = context.space.moves(mover_of(context, token, omniscient=True))
    if any(link.to == step.to for link in moves.open_links(token.cell)):
        return False
    context.note_discovery(token.side)
    context.log(Entry(say("{} finds the way blocked", token), about=(id,)))
    return True


def fall_back_to_free_cell(context: Context, id: str, visited: list[Cell]) -> None:
    """Move a token that was stopped on another's cell back to the last free cell of its route."""
    token = context.token(id)
    if token.cell != visited[-1] or context.rules.is_gone(token):
        return
    moves = context.space.moves(mover_of(context, token, omniscient=True))
    back = visited[::-1]
    free = next((number for number, cell in enumerate(back) if moves.can_stop(cell)), None)
    if free is None:
        # One that it dragged along may stand where it started.
        move_to_free_cell(context, id)
    elif free:
        context.note_discovery(token.side)
        context.put(replace(token, cell=back[free]))
        slide = Slide(id, tuple(back[: free + 1]))
        context.log(Entry(say("{} falls back to a free cell", token), about=(id,), cues=(slide,)))


def move_to_free_cell(context: Context, id: str) -> None:
    """Move a token that shares its cell, or is in a chasm, to the nearest free cell."""
    token = context.token(id)
    mover = mover_of(context, token, omniscient=True)
    if context.is_in_chasm(token):
        _climb_out(context, token, mover)
        return
    if token.seat or context.space.moves(mover).can_stop(token.cell):
        return
    passing = replace(
        mover, blocked=frozenset(), crowded=mover.blocked | mover.crowded, cost_factor=1, climbs=True
    )
    free = [
        cell for cell in context.space.reach(token.cell, _FARTHEST_ROLL, passing).costs if cell != token.cell
    ]
    if free:
        context.put(replace(token, cell=free[0]))
        context.log(
            Entry(say("{} rolls clear", token), about=(id,), cues=(Slide(id, (token.cell, free[0])),))
        )


def _climb_out(context: Context, token: Token, mover: Mover) -> None:
    space = context.space
    across = Moves(space.geometry.steps_over_chasms, space.open_doors, Mover(token.size, climbs=True))
    moves = space.moves(mover)
    for cell in reach_from(across, (token.cell, False), _FARTHEST_ROLL).costs:
        if moves.can_stand(cell) and moves.can_stop(cell):
            context.put(replace(token, cell=cell))
            context.log(Entry(say("{} is back on the edge", token), about=(token.id,)))
            return
