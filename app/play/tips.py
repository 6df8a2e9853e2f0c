"""What the card beside the pointer says."""

from dataclasses import replace

from app.canvas.overlay import Card
from app.play.proposals import Proposal, token_at
from engine.fight import triggers
from engine.fight.actions import Row
from engine.fight.situation import Situation
from engine.fight.state import Token
from engine.fight.travel import Journey
from engine.scenario.model import PLAYERS
from engine.space.units import Cell, Point

_FOES_CONSIDERED = 8
_MOST_ROWS = 14


def card_for(
    situation: Situation, proposal: Proposal, point: Point, is_on_a_cell: bool = True
) -> Card | None:
    cell = situation.grid.cell_at(point)
    anchor = situation.grid.centre(cell) if is_on_a_cell else point
    if proposal.refusal:
        return Card(anchor, proposal.refusal, _thing_rows(situation, cell), is_refusal=True)
    if not proposal.plans:
        token = token_at(situation, point)
        return Card(anchor, token.name, _token_rows(situation, token)) if token else None
    *approach, plan = proposal.plans
    rows = tuple(row for step in approach for row in (("First", step.title), *step.rows)) + plan.rows
    if isinstance(plan, Journey) and plan.traveller:
        rows += cover_rows(situation, situation.token(plan.traveller), plan.route.end)
        rows += ground_rows(situation, plan.route.end) + _thing_rows(situation, cell)
    if len(rows) > _MOST_ROWS:
        rows = (*rows[: _MOST_ROWS - 1], ("And", f"{len(rows) - _MOST_ROWS + 1} more"))
    return Card(anchor, plan.title, rows, plan.chance)


def _token_rows(situation: Situation, token: Token) -> tuple[Row, ...]:
    health = situation.rules.health(token)
    waiting = [("Waits until", triggers.describe(situation, token.held.trigger))] if token.held else []
    return ((health.label, health.text), *waiting, *_thing_rows(situation, token.cell))


def _thing_rows(situation: Situation, cell: Cell) -> tuple[Row, ...]:
    here = (thing for thing in situation.state.things.values() if cell == thing.cell or cell in thing.danger)
    return tuple(
        ("Here", thing.name + ("" if thing.is_known_to(PLAYERS) else ", unknown to the players"))
        for thing in here
    )


def cover_rows(situation: Situation, actor: Token, cell: Cell) -> tuple[Row, ...]:
    """The cover that a token would have on a cell, against the nearest foes that it knows of."""
    there = replace(actor, cell=cell)
    foes = [foe for foe in situation.foes_of(actor) if situation.knows_of(actor, foe)]
    names: dict[str, list[str]] = {"none": [], "half": [], "three-quarters": [], "full": []}
    for foe in sorted(foes, key=lambda foe: situation.distance(there, foe))[:_FOES_CONSIDERED]:
        names[situation.cover(foe, there).level].append(foe.name)
    labels = {"none": "Exposed to", "half": "Half cover from", "three-quarters": "¾ cover from"}
    rows = tuple((label, ", ".join(names[level])) for level, label in labels.items() if names[level])
    return rows or ((("Cover", "out of sight"),) if foes else ())


def ground_rows(situation: Situation, cell: Cell) -> tuple[Row, ...]:
    """Whatever about a cell is out of the ordinary."""
    ground, brightness = situation.space.layout.ground(cell), situation.brightness((cell,))
    rows = (
        ("Height", situation.rules.length(ground.elevation) if ground.elevation else ""),
        ("Light", brightness if situation.stage.scenario.dark else ""),
        ("Air", "obscured" if ground.obscured or cell in situation.cells_under("smoke") else ""),
    )
    return tuple(row for row in rows if row[1])
