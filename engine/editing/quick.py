"""A fight that nobody prepared: a bare map, the party on one side, and foes on the other."""

from collections.abc import Sequence

from engine.editing.crowds import Crowd, with_crowd
from engine.editing.documents import grid_of
from engine.files.design import Design
from engine.files.expedition import with_party
from engine.files.loading import Setup, set_up
from engine.files.party import Party

_APART = 12


def quick_fight(design: Design, party: Party, foes: Sequence[Crowd], seed: int) -> Setup:
    """Raises BadFile, or Refusal if the map is too small."""
    grid = grid_of(design.document)
    middle, half = grid.rows // 2, min(_APART, grid.columns // 2) // 2
    left, right = max(grid.columns // 2 - half - 1, 0), min(grid.columns // 2 + half, grid.columns - 1)
    rows = sorted(range(middle % 2, grid.rows, 2), key=lambda row: abs(row - middle))
    document = {**design.document, "start_cells": [[left, row] for row in rows[: len(party.camp.tokens)]]}
    for number, crowd in enumerate(foes):
        setup = set_up(document, seed, "the quick fight", design.pictures)
        spot = (right, rows[number % len(rows)])
        document, _ = with_crowd(document, setup.situation, crowd, spot, makes_room=True)
    return with_party(set_up(document, seed, "the quick fight", design.pictures), party)
