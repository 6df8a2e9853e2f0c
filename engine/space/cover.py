"""Cover: how much of a target the walls hide from an attacker, and which walls."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import shapely

from engine.space.obstacles import Obstacles
from engine.space.segments import STOPS_SIGHT, Kind, shapes_of
from engine.space.units import TOUCH, Cell, Floats, Ints, Point

Level = Literal["none", "half", "three-quarters", "full"]

_SHELTER_DEPTH = 1.5
_NAMES = {Kind.LOW: "low wall", Kind.SOLID: "solid obstacle"}


@dataclass(frozen=True)
class Terms:
    """The circumstances that change what counts as cover."""

    target_is_low: bool = False
    curtains_count: bool = True
    windows_count: bool = False


@dataclass(frozen=True)
class Blocker:
    kind: Kind
    ends: tuple[Point, Point]

    @property
    def name(self) -> str:
        return _NAMES.get(self.kind, self.kind.name.lower())


@dataclass(frozen=True)
class SightLine:
    start: Point
    end: Point
    score: float = 0.0
    blocker: Blocker | None = None

    @property
    def stop(self) -> Point:
        """Where the line meets its blocker, or else its end."""
        if self.blocker is None:
            return self.end
        line, wall = shapes_of(np.array([(self.start, self.end), self.blocker.ends]))
        x, y = shapely.get_coordinates(shapely.shortest_line(line, wall))[0].tolist()
        return x, y


@dataclass(frozen=True)
class Cover:
    """The lines from the attacker's best point to each of the target's."""

    lines: tuple[SightLine, ...] = ()

    @property
    def score(self) -> float:
        return sum(line.score for line in self.lines) / len(self.lines) if self.lines else 0.0

    @property
    def level(self) -> Level:
        score = self.score
        if score < 0.25:
            return "none"
        if score <= 0.5:
            return "half"
        return "three-quarters" if score < 1 else "full"

    @property
    def sees(self) -> bool:
        return self.level != "full"

    @property
    def cause(self) -> str:
        """The name of what gave most of the cover, or "" if nothing gave any."""
        shares: dict[str, float] = {}
        for line in self.lines:
            if line.blocker:
                shares[line.blocker.name] = shares.get(line.blocker.name, 0.0) + line.score
        return max(shares, key=shares.__getitem__, default="")

    def describe(self) -> str:
        return "No cover" if self.level == "none" else f"{self.level.capitalize()} cover, {self.cause}"


def cover_between(
    obstacles: Obstacles, attacker: tuple[Cell, ...], target: tuple[Cell, ...], terms: Terms
) -> Cover:
    if set(attacker) & set(target):
        return Cover()
    return cover_from(
        obstacles, obstacles.points_of(attacker), obstacles.layout.elevation(attacker), target, terms
    )


def cover_from(
    obstacles: Obstacles, eyes: Floats, elevation: float, target: tuple[Cell, ...], terms: Terms
) -> Cover:
    """Cover against the best of some points at a height."""
    marks = obstacles.points_of(target)
    lines = np.stack([np.repeat(eyes, len(marks), axis=0), np.tile(marks, (len(eyes), 1))], axis=1)
    line, segment = obstacles.segments.touching(lines)
    is_above = elevation - obstacles.layout.elevation(target) >= 1 - TOUCH
    touch_scores = _scores_by_kind(terms, is_above)[obstacles.kinds[segment]]
    partial = np.flatnonzero((touch_scores > 0) & (touch_scores < 1))
    if len(partial):
        touch_scores[partial] *= _shelters(lines[line[partial]], obstacles.segments.ends[segment[partial]])

    scores = np.zeros(len(lines))
    np.maximum.at(scores, line, touch_scores)
    if obstacles.is_in_rock(_point(eyes[0])):
        scores[:] = 1
    best_eye = int(scores.reshape(len(eyes), -1).sum(axis=1).argmin())

    result = []
    for number in range(best_eye * len(marks), (best_eye + 1) * len(marks)):
        start, end, score = _point(lines[number, 0]), _point(lines[number, 1]), float(scores[number])
        culprits = segment[(line == number) & (touch_scores == score)]
        result.append(
            SightLine(start, end, score, _first_met(obstacles, start, end, culprits) if score else None)
        )
    return Cover(tuple(result))


def _scores_by_kind(terms: Terms, attacker_is_above: bool) -> Floats:
    scores = STOPS_SIGHT.astype(np.float64)
    scores[Kind.CURTAIN] = terms.curtains_count
    scores[Kind.WINDOW] = terms.windows_count
    if not attacker_is_above:
        scores[Kind.LOW] = 0.75 if terms.target_is_low else 0.5
        scores[Kind.BARRICADE] = 0.75
    return scores


def _shelters(lines: Floats, walls: Floats) -> Floats:
    """1 where the wall touches its line near the target's end, else 0."""
    back = lines[:, 0] - lines[:, 1]
    share = _SHELTER_DEPTH / np.maximum(np.hypot(back[:, 0], back[:, 1]), _SHELTER_DEPTH)
    tails = np.stack([lines[:, 1] + back * share[:, None], lines[:, 1]], axis=1)
    return np.asarray(shapely.dwithin(shapes_of(tails), shapes_of(walls), TOUCH), dtype=np.float64)


def _first_met(obstacles: Obstacles, start: Point, end: Point, segments: Ints) -> Blocker:
    if not len(segments):
        return Blocker(Kind.SOLID, (start, start))
    first = segments[0]
    if len(segments) > 1:
        line = shapes_of(np.array([(start, end)]))
        meetings = shapely.shortest_line(line, shapes_of(obstacles.segments.ends[segments]))
        first = segments[np.argmin(shapely.distance(shapely.points(start), meetings))]
    ends = obstacles.segments.ends[first]
    return Blocker(Kind(obstacles.kinds[first]), (_point(ends[0]), _point(ends[1])))


def _point(pair: Floats) -> Point:
    return float(pair[0]), float(pair[1])
