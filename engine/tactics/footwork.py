"""Where to stand: each cell in reach is scored roughly, and the best few by the rules themselves."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.fight.actions import Provocation, Reaction
from engine.fight.commands import Command
from engine.fight.moments import Entered
from engine.fight.resolution import why_unavailable
from engine.fight.situation import Situation
from engine.fight.state import Token
from engine.fight.travel import Travel
from engine.space.units import TOUCH, Cell, Floats, Ints
from engine.tactics.appraisal import Appraisal, Suggestion
from engine.tactics.aside import available, certain_outcome, planned
from engine.tactics.bearings import OUT_OF_SIGHT, Paths, Slope, outlook_from, paths_of
from engine.tactics.strikes import Strike, best_strike, risk_of
from engine.tactics.talents import BANDS

_MOST_FOES = 5
_SHORTLIST = 3
_CAUTION = 0.5
_PATIENCE = 4
"""After so many rounds in which nobody is hurt, no danger holds it back."""
_NEXT_TURN = 0.25
_AFTER_A_MOVE = 0.8
_FROM_THERE = 0.3
_FROM_OUT_OF_SIGHT = 0.4
_SHARED = 0.7
_ABOUT_AS_NEAR = 2.5
_LAST_STRETCH = 0.15
"""How much it still pays to come nearer, once the next turn's move would be enough."""
_MELEE = 3
_ARMS_LENGTH = 4
_HAZARD = 0.4
_A_STEP = 0.0005
_WORTH_MOVING = 0.003
_AN_ACTION = 0.02
_BAND_EDGES = np.array(BANDS[:-1]) + 1e-4


@dataclass(frozen=True)
class Errand:
    """Somewhere to go, and what each turn's walk towards it is worth."""

    cells: tuple[Cell, ...]
    worth: float
    reason: str
    within: float = 0.0


@dataclass(frozen=True)
class Gait:
    """A way to travel, after any step that it takes to begin it."""

    travel: Travel
    situation: Situation
    first: Command | None = None

    def allowance(self, actor: str) -> float:
        return self.travel.allowance(self.situation, self.situation.token(actor))

    def paid(self, actor: str) -> Token:
        token = self.situation.token(actor)
        return token.paying(self.situation.rules.cost_of(self.situation, token, self.travel))


@dataclass(frozen=True, kw_only=True)
class Move(Suggestion):
    """Its worth is the gain over staying."""

    strike: float
    """The worth of attacking from there."""
    foes: int
    """How many were in sight."""
    then: Command | None = None
    """The move itself, if the command only makes it possible."""


def paths_for(picture: Situation, actor: Token) -> Paths:
    doors = frozenset(
        id
        for id, door in picture.state.doors.items()
        if door.state == "open" or (door.state == "closed" and not door.secret)
    )
    climbs = any(isinstance(action, Travel) and action.climbs for action in picture.rules.actions)
    return paths_of(picture.stage.geometry, doors, picture.steered_by(actor).size, climbs)


def gaits_of(picture: Situation, actor: Token) -> list[Gait]:
    """The shortest first, and only one of each length."""
    layout = picture.space.layout
    is_steep = layout.has_heights or layout.has_barricades
    situations: list[tuple[Situation, Command | None]] = [(picture, None)]
    for action in picture.rules.actions:
        command = Command(action.id, actor.id)
        if action.extends_move and (after := certain_outcome(picture, command)):
            situations.append((after, command))
    gaits = [
        Gait(action, situation, first)
        for situation, first in situations
        for action in picture.rules.actions
        if isinstance(action, Travel)
        and action.is_plain
        and (is_steep or not action.climbs)
        and not why_unavailable(situation, situation.token(actor.id), action)
    ]
    gaits.sort(key=lambda gait: (gait.allowance(actor.id), bool(gait.first), not gait.travel.climbs))
    lengths = {gait.allowance(actor.id): gait for gait in reversed(gaits)}
    return [gait for length, gait in reversed(lengths.items()) if length >= 1 - TOUCH]


class Footwork:
    def __init__(self, appraisal: Appraisal, errand: Errand | None) -> None:
        self._appraisal, self._errand = appraisal, errand
        self._picture, self._actor = appraisal.picture, appraisal.actor
        self._body = self._picture.steered_by(self._actor)
        self._foes = appraisal.foes[:_MOST_FOES]
        self._paths = paths_for(self._picture, self._actor)
        self._pace = max(appraisal.talents_of(self._body).speed, 1.0)
        self._is_holding_out = any(
            goal.kind == "survive" and (not goal.targets or self._actor.answers_to(*goal.targets))
            for goal in appraisal.goals
        )
        self._nerve = 3.0 if self._is_holding_out else max(1 - appraisal.memory.quiet_rounds / _PATIENCE, 0.0)

    def best_move(self, here: Strike | None, may_strike: bool) -> Move | None:
        """None if it does best to stay, making the attack given."""
        best: Move | None = None
        is_committed = not may_strike and not self._errand and self._appraisal.good_range <= _MELEE
        gaits = [] if is_committed and self._is_at_close_quarters else gaits_of(self._picture, self._actor)
        if not gaits:
            return None
        staying = float(self._standing(np.array([self._body.cell]))[0][0]) + (here.worth if here else 0)
        for number, gait in enumerate(gaits):
            if (
                number
                and not self._errand
                and (here or (best and best.strike) or not self._has_far_to_go(may_strike))
            ):
                break
            bar = staying + _WORTH_MOVING + (best.worth if best else 0)
            if move := self._best_with(gait, may_strike, bar, _AN_ACTION * number * bool(self._foes)):
                best = replace(move, worth=move.worth - staying)
        return best

    def slopes(self) -> Iterator[Slope]:
        """Those that it is walking down."""
        if self._errand:
            yield self._paths.towards(self._errand.cells)
        elif self._quarry:
            yield self._paths.towards((self._quarry[0].cell,))

    @property
    def _is_at_close_quarters(self) -> bool:
        """Where a foe would only follow it, or strike as it left."""
        nearest = (self._picture.distance(self._body, foe) for foe in self._foes[:1])
        return not self._is_holding_out and any(each <= self._appraisal.good_range for each in nearest)

    def _has_far_to_go(self, may_strike: bool) -> bool:
        """One that has made its attacks does not spend what it has left on running."""
        return may_strike or self._is_holding_out

    def _best_with(self, gait: Gait, may_strike: bool, bar: float, price: float) -> Move | None:
        situation, paid = gait.situation, gait.paid(self._actor.id)
        costs = gait.travel.reach(situation, situation.token(paid.id)).costs
        places = [cell for cell in costs if cell != self._body.cell]
        if not places:
            return None
        cells = np.array(places)
        standing, offence = self._standing(cells)
        may_strike = may_strike and any(available(situation.supposing(paid), paid, "attack"))
        standing -= price + _A_STEP * np.array([costs[cell] for cell in places])
        rough = standing + offence * may_strike - self._risk_of_leaving(cells)
        best = None
        for number in np.argsort(-rough, kind="stable")[:_SHORTLIST].tolist():
            if rough[number] <= bar:
                break
            command, risk = self._way_to(gait, places[number], costs[places[number]])
            if command is None or standing[number] + offence[number] * may_strike - risk <= bar:
                continue
            is_hopeful = may_strike and offence[number] > 0
            strike = self._strike_from(gait, places[number], costs[places[number]]) if is_hopeful else None
            worth = float(standing[number]) - risk + (strike.worth if strike else 0)
            if worth > bar:
                reason = f"Move for {strike.reason}" if strike else self._reason(places[number])
                best = Move(
                    gait.first or command,
                    reason,
                    worth,
                    strike=strike.worth if strike else 0,
                    foes=len(self._appraisal.foes),
                    then=command if gait.first else None,
                )
                # A rough score is not exact enough to tell apart two that are close.
                bar = worth + 0.3 * float(offence[number]) * may_strike * bool(strike)
        return best

    def _reason(self, cell: Cell) -> str:
        if self._errand:
            return self._errand.reason
        foe = self._quarry[0] if self._quarry else self._foes[0]
        slope = self._paths.towards((foe.cell,))
        is_nearer = slope.at(cell) < slope.at(self._body.cell) - 1
        return f"Close in on {foe.name}" if is_nearer else f"Take a safer place against {foe.name}"

    def _strike_from(self, gait: Gait, cell: Cell, cost: float) -> Strike | None:
        paid = gait.paid(self._actor.id)
        paid = paid.with_pace(steps=paid.pace.steps + round(cost), spent=paid.pace.spent + cost)
        there = gait.situation.supposing(replace(paid, cell=cell))
        if self._body.id != paid.id:
            there = there.supposing(replace(self._body, cell=cell))
        return best_strike(self._appraisal, there)

    def _way_to(self, gait: Gait, cell: Cell, cost: float) -> tuple[Command | None, float]:
        """With what the way risks. It goes round hazards where it can."""
        situation, actor = gait.situation, gait.situation.token(self._actor.id)
        command = Command(gait.travel.id, actor.id, {"to": cell})
        if not self._hazards and not self._may_be_watched(cell, cost):
            return command, 0.0
        plan = planned(situation, command)
        if plan and plan.route and self._crosses_hazard(plan.route.cells[1:]):
            mover = gait.travel.mover(situation, actor)
            wary = replace(mover, blocked=mover.blocked | self._hazards)
            reach = situation.space.reach(
                self._body.cell, gait.allowance(actor.id), wary, actor.pace.odd_diagonals
            )
            if detour := reach.route(cell):
                command = replace(command, arguments={"to": cell, "via": detour.cells[1:-1]})
                plan = planned(situation, command)
        if plan is None or plan.route is None:
            return None, 0.0
        risk = sum(
            risk_of(self._appraisal, reactor)
            for reactor in dict.fromkeys(each.reactor for each in plan.provocations)
        )
        if risk and self._is_unavoidable(plan.provocations, cell):
            risk *= 0.2
        return command, (risk + _HAZARD * self._crosses_hazard(plan.route.cells[1:])) * min(
            self._nerve + 0.02, 1
        )

    def _may_be_watched(self, cell: Cell, cost: float) -> bool:
        """Spares planning a route that passes near nobody."""
        picture, start = self._picture, self._body.cell
        distance, arrival = picture.grid.distance, Entered(self._body.id, start, cell)
        return any(
            reaction.is_triggered(picture, foe, arrival)
            if radius > _ARMS_LENGTH
            else distance(start, foe.cell) + distance(foe.cell, cell)
            <= cost + 2 * (radius + foe.size + self._body.size - 1)
            for foe, reaction, radius in self._watchers
        )

    def _is_unavoidable(self, provocations: tuple[Provocation, ...], cell: Cell) -> bool:
        """A reaction to coming near is the price of fighting at all."""
        gap, here = self._picture.grid.distance, self._body.cell
        foes = [self._picture.token(each.reactor) for each in provocations]
        return len({foe.id for foe in foes}) == 1 and gap(cell, foes[0].cell) <= foes[0].size + 0.5 < gap(
            here, foes[0].cell
        )

    def _crosses_hazard(self, cells: tuple[Cell, ...]) -> bool:
        return any(not self._hazards.isdisjoint(self._picture.cells(self._body, cell)) for cell in cells)

    @cached_property
    def _hazards(self) -> frozenset[Cell]:
        things = self._picture.state.things.values()
        traps = (cell for thing in things if thing.spares != self._actor.side for cell in thing.danger)
        return frozenset((*self._picture.cells_under("fire"), *traps))

    @cached_property
    def _watchers(self) -> list[tuple[Token, Reaction, float]]:
        """Each foe that could react to a step, how, and from how far."""
        picture = self._picture
        return [
            (foe, reaction, radius)
            for foe in self._foes
            if picture.can_react(foe)
            for reaction in picture.rules.reactions
            if reaction.id not in self._actor.pace.avoids
            and (radius := reaction.watch_radius(picture, foe)) is not None
            and reaction.is_ready(picture, foe)
        ]

    @cached_property
    def _engaged_with(self) -> list[tuple[Token, float]]:
        own = self._picture.cells(self._body)
        zones = (
            (foe, radius)
            for foe, reaction, radius in self._watchers
            if reaction.threatens(self._picture, foe, own)
        )
        return list({foe.id: (foe, radius) for foe, radius in zones}.values())

    def _risk_of_leaving(self, cells: Ints) -> Floats:
        risks = np.zeros(len(cells))
        for foe, radius in self._engaged_with:
            distances = self._seen_from(foe, cells)[0]
            risks += (distances > radius + TOUCH) * risk_of(self._appraisal, foe.id)
        return risks * min(self._nerve + 0.02, 1)

    def _seen_from(self, foe: Token, cells: Ints) -> tuple[Floats, Ints, Ints]:
        """Between the nearest parts of the two."""
        picture, size = self._picture, self._body.size
        distances, own, theirs = outlook_from(picture.space, foe.cell).over(cells)
        if foe.size > 1 or size > 1:
            parts = np.array([picture.grid.footprint((c, r), size) for c, r in cells.tolist()]).reshape(-1, 2)
            spans = [outlook_from(picture.space, cell).over(parts)[0] for cell in picture.cells(foe)]
            distances = np.min(spans, axis=0).reshape(len(cells), -1).min(axis=1)
        return distances, own, theirs

    def _standing(self, cells: Ints) -> tuple[Floats, Floats]:
        """For each cell: the worth of ending the turn there, and the rough worth of attacking from it."""
        appraisal = self._appraisal
        offence, exposure = np.zeros(len(cells)), np.zeros(len(cells))
        for foe in self._foes:
            distances, own, theirs = self._seen_from(foe, cells)
            offence = np.maximum(offence, _by_band(distances, theirs, appraisal.prospect, foe))
            if self._nerve and not foe.asleep:
                exposure += self._exposure(foe, distances, own) / self._rivals(foe, distances)
        worth = _NEXT_TURN * offence * (not self._is_holding_out)
        worth -= _CAUTION * self._nerve * exposure / max(appraisal.health(self._actor), 0.5)
        places = [(column, row) for column, row in cells.tolist()]
        if self._hazards:
            worth -= _HAZARD * np.array([self._crosses_hazard((cell,)) for cell in places])
        if errand := self._errand:
            worth -= (
                errand.worth * np.maximum(self._walks(errand.cells, places) - errand.within, 0) / self._pace
            )
        elif self._quarry and not self._is_holding_out:
            foe, prospect, band = self._quarry
            distances, _, theirs = self._seen_from(foe, cells)
            walks = self._walks((foe.cell,), places)
            is_in_range = (theirs != OUT_OF_SIGHT) & (distances <= band + TOUCH)
            turns = (
                np.where(is_in_range, 0, np.maximum(walks - band, 0) + np.minimum(walks, band) / 4)
                / self._pace
            )
            urgency = 1 - (1 - _LAST_STRETCH) * self._nerve
            worth -= prospect * (urgency * np.minimum(turns, 1) + np.maximum(turns - 1, 0))
        return worth, offence

    def _walks(self, goals: tuple[Cell, ...], places: list[Cell]) -> Floats:
        """As the crow flies, if there is no way."""
        slope = self._paths.towards(goals)
        if slope.at(self._body.cell) == np.inf:
            return np.array([self._picture.grid.distance(goals[0], cell) for cell in places])
        return np.minimum(slope.over(places), slope.at(self._body.cell) + 100)

    def _exposure(self, foe: Token, distances: Floats, shelters: Ints) -> Floats:
        threat, speed = self._appraisal.threat, self._appraisal.talents_of(foe).speed
        nearer = np.maximum(distances - speed, 1)
        is_unseen = shelters == OUT_OF_SIGHT
        kept = np.where(is_unseen | (nearer <= 1), 0, shelters)
        after_a_move = _by_band(nearer, kept, threat, foe) * np.where(
            is_unseen, _FROM_OUT_OF_SIGHT, _AFTER_A_MOVE
        )
        from_there = _by_band(distances, shelters, threat, foe)
        return np.maximum(from_there, _FROM_THERE * from_there + (1 - _FROM_THERE / 2) * after_a_move)

    def _rivals(self, foe: Token, distances: Floats) -> Floats:
        """A foe has only one turn to share among those who are about as near to it."""
        picture = self._picture
        others = [picture.distance(foe, each) for each in picture.foes_of(foe) if each.id != self._actor.id]
        return 1 + _SHARED * np.searchsorted(np.sort(others), distances + _ABOUT_AS_NEAR)

    @cached_property
    def _quarry(self) -> tuple[Token, float, int] | None:
        """The foe to make for, the worth of a turn's attacks on it, and from how far to make them."""
        hopes, band = [], self._appraisal.good_range
        for foe in self._foes:
            best, walk = (
                self._appraisal.prospect(foe, band, 0),
                min(self._paths.towards((foe.cell,)).at(self._body.cell), 1000),
            )
            hopes.append((best / (1 + max(walk - band, 0) / self._pace), (foe, max(best, 0.05), band)))
        return max(hopes, key=lambda hope: hope[0])[1] if hopes else None


def _by_band(
    distances: Floats, shelters: Ints, value: Callable[[Token, int, int], float], foe: Token
) -> Floats:
    codes = np.searchsorted(_BAND_EDGES, distances) * (OUT_OF_SIGHT + 1) + shelters
    table = np.zeros(len(BANDS) * (OUT_OF_SIGHT + 1))
    for code in np.flatnonzero(np.bincount(codes)).tolist():
        band, shelter = divmod(code, OUT_OF_SIGHT + 1)
        table[code] = 0 if shelter == OUT_OF_SIGHT else value(foe, BANDS[band], shelter)
    values: Floats = table[codes]
    return values
