"""A rough score for standing on each of many cells."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.fight.state.state import Token
from engine.space.distance_fields import DistanceField
from engine.space.sight.cover_field import OUT_OF_SIGHT
from engine.space.units import GROUND, TOUCH, Cell, Floats, Ints, places_on
from engine.tactics.computer.capabilities import BANDS
from engine.tactics.computer.move_modes import walk_graph_for
from engine.tactics.computer.scoring import Appraisal

_MOST_FOES = 5
_EXPOSURE_WEIGHT = 0.5
_PATIENCE = 4
"""After this many rounds in which nobody is hurt, danger is ignored."""
_NEXT_TURN = 0.25
_AFTER_A_MOVE = 0.8
_FROM_THERE = 0.3
_FROM_OUT_OF_SIGHT = 0.4
_SHARED = 0.7
_ABOUT_AS_NEAR = 2.5
_LAST_STRETCH = 0.15
"""How much it still pays to come nearer, once the next turn's move would be enough."""
HAZARD = 0.4
_BAND_EDGES = np.array(BANDS[:-1]) + 1e-4


@dataclass(frozen=True)
class Objective:
    """Somewhere to go, and the score of each turn's walk towards it."""

    cells: tuple[Cell, ...]
    score: float
    reason: str
    within: float = 0.0
    may_run: bool = True


class CellScorer:
    def __init__(self, appraisal: Appraisal, objective: Objective | None) -> None:
        self._appraisal, self._objective = appraisal, objective
        self._known, self._actor = appraisal.known, appraisal.actor
        self._body = self._known.steered_by(self._actor)
        self.foes = appraisal.foes[:_MOST_FOES]
        self._paths = walk_graph_for(self._known, self._actor)
        self._speed = max(appraisal.capabilities_of(self._body).speed, 1.0)
        self.is_holding_out = any(
            goal.kind == "survive" and (not goal.targets or self._actor.answers_to(*goal.targets))
            for goal in appraisal.goals
        )
        self.caution = 3.0 if self.is_holding_out else max(1 - appraisal.memory.quiet_rounds / _PATIENCE, 0.0)

    def scores(self, cells: Ints, may_attack: bool) -> tuple[Floats, Floats]:
        """For each cell: the score of ending the turn there, and the rough score of attacking from it."""
        appraisal = self._appraisal
        offence, exposure = np.zeros(len(cells)), np.zeros(len(cells))
        for foe in self.foes:
            distances, own, theirs = self.seen_from(foe, cells)
            if may_attack:
                offence = np.maximum(offence, _by_band(distances, theirs, appraisal.best_estimate, foe))
            if self.caution and not foe.asleep:
                exposure += self._exposure(foe, distances, own) / self._targets_sharing(foe, distances)
        danger = _EXPOSURE_WEIGHT * self.caution * exposure / max(appraisal.health(self._actor), 0.5)
        score = _NEXT_TURN * offence * (not self.is_holding_out) - danger
        places = places_on(cells, GROUND)
        if self.hazards:
            score -= HAZARD * np.array([self.crosses_hazard((cell,)) for cell in places])
        if objective := self._objective:
            remaining = np.maximum(self._walks(objective.cells, places) - objective.within, 0)
            score -= objective.score * remaining / self._speed
        elif self.main_target and not self.is_holding_out:
            foe, best_estimate, band = self.main_target
            distances, _, theirs = self.seen_from(foe, cells)
            walks = self._walks((foe.cell,), places)
            is_in_range = (theirs != OUT_OF_SIGHT) & (distances <= band + TOUCH)
            remaining = np.where(is_in_range, 0, np.maximum(walks - band, 0) + np.minimum(walks, band) / 4)
            turns = remaining / self._speed
            urgency = 1 - (1 - _LAST_STRETCH) * self.caution
            score -= best_estimate * (urgency * np.minimum(turns, 1) + np.maximum(turns - 1, 0))
        return score, offence

    def distance_fields(self) -> Iterator[DistanceField]:
        """The distances to the objective, or else to the main target."""
        if self._objective:
            yield self._paths.towards(self._objective.cells)
        elif self.main_target:
            yield self._paths.towards((self.main_target[0].cell,))

    def crosses_hazard(self, cells: tuple[Cell, ...]) -> bool:
        return any(not self.hazards.isdisjoint(self._known.cells(self._body, cell)) for cell in cells)

    @cached_property
    def hazards(self) -> frozenset[Cell]:
        map_objects = self._known.state.map_objects.values()
        traps = (cell for each in map_objects if each.spares != self._actor.side for cell in each.danger)
        return frozenset((*self._known.cells_under("fire"), *traps))

    @cached_property
    def main_target(self) -> tuple[Token, float, int] | None:
        """The foe to head for, the score of a turn's attacks on it, and the band to attack from."""
        estimates, band = [], self._appraisal.good_range
        for foe in self.foes:
            best = self._appraisal.best_estimate(foe, band, 0)
            walk = min(self._paths.towards((foe.cell,)).at(self._body.cell), 1000)
            estimates.append((best / (1 + max(walk - band, 0) / self._speed), (foe, max(best, 0.05), band)))
        return max(estimates, key=lambda each: each[0])[1] if estimates else None

    def seen_from(self, foe: Token, cells: Ints) -> tuple[Floats, Ints, Ints]:
        """For each cell: the distance to the foe, the actor's cover there, and the foe's cover."""
        known, size = self._known, self._body.size
        distances, own, theirs = known.space.cover_field(foe.cell).over(cells)
        if foe.size > 1 or size > 1:
            parts = np.array([known.grid.footprint((c, r), size) for c, r in cells.tolist()]).reshape(-1, 2)
            spans = [known.space.cover_field(cell).over(parts)[0] for cell in known.cells(foe)]
            distances = np.min(spans, axis=0).reshape(len(cells), -1).min(axis=1)
        return distances, own, theirs

    def _walks(self, goals: tuple[Cell, ...], places: list[Cell]) -> Floats:
        """The walking distance from each place to the goals, or the straight one if there is no route."""
        field = self._paths.towards(goals)
        if field.at(self._body.cell) == np.inf:
            return np.array([self._known.grid.distance(goals[0], cell) for cell in places])
        return np.minimum(field.over(places), field.at(self._body.cell) + 100)

    def _exposure(self, foe: Token, distances: Floats, covers: Ints) -> Floats:
        threat, speed = self._appraisal.threat, self._appraisal.capabilities_of(foe).speed
        nearer = np.maximum(distances - speed, 1)
        is_unseen = covers == OUT_OF_SIGHT
        kept = np.where(is_unseen | (nearer <= 1), 0, covers)
        discount = np.where(is_unseen, _FROM_OUT_OF_SIGHT, _AFTER_A_MOVE)
        after_a_move = _by_band(nearer, kept, threat, foe) * discount
        from_there = _by_band(distances, covers, threat, foe)
        return np.maximum(from_there, _FROM_THERE * from_there + (1 - _FROM_THERE / 2) * after_a_move)

    def _targets_sharing(self, foe: Token, distances: Floats) -> Floats:
        """How many ways the foe's turn is split, among those who are about as near to it."""
        known = self._known
        others = [known.distance(foe, each) for each in known.foes_of(foe) if each.id != self._actor.id]
        return 1 + _SHARED * np.searchsorted(np.sort(others), distances + _ABOUT_AS_NEAR)


def _by_band(
    distances: Floats, covers: Ints, value: Callable[[Token, int, int], float], foe: Token
) -> Floats:
    codes = np.searchsorted(_BAND_EDGES, distances) * (OUT_OF_SIGHT + 1) + covers
    table = np.zeros(len(BANDS) * (OUT_OF_SIGHT + 1))
    for code in np.flatnonzero(np.bincount(codes)).tolist():
        band, cover = divmod(code, OUT_OF_SIGHT + 1)
        table[code] = 0 if cover == OUT_OF_SIGHT else value(foe, BANDS[band], cover)
    values: Floats = table[codes]
    return values
