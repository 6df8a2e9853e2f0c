"""Whether one body sees each of many others. The answers equal `Cover.sees`, and come far quicker."""

from collections.abc import Iterable, Sequence

import numpy as np

from engine.space.segments import STOPS_SIGHT
from engine.space.sight.lines import Obstacles, lines_between
from engine.space.units import BodyLike, as_body

_SMALLEST_BATCH = 4


def sees_each(obstacles: Obstacles, viewer: BodyLike, targets: Sequence[BodyLike]) -> list[bool]:
    """A target is seen if any line to it is clear, or if it shares a cell with the viewer."""
    eyes, points = obstacles.points_of(viewer), [obstacles.points_of(target) for target in targets]
    blocked, _, _ = obstacles.trace(lines_between(eyes, np.concatenate(points)), STOPS_SIGHT)
    firsts = np.cumsum([0, *map(len, points[:-1])])
    hidden = np.logical_and.reduceat(blocked.reshape(len(eyes), -1).all(axis=0), firsts).tolist()
    own = set(as_body(viewer).cells)
    return [
        not (is_hidden and own.isdisjoint(as_body(target).cells))
        for is_hidden, target in zip(hidden, targets, strict=True)
    ]


class BatchSight:
    """Caches what a body on some cells sees."""

    def __init__(self, obstacles: Obstacles, viewer: BodyLike) -> None:
        self._obstacles, self._viewer = obstacles, viewer
        self._seen: dict[BodyLike, bool] = {}

    def precompute(self, targets: Iterable[BodyLike]) -> None:
        """Test these targets in one batch, unless they are too few to gain by it."""
        unknown = [target for target in targets if target not in self._seen]
        if len(unknown) >= _SMALLEST_BATCH:
            self._seen.update(zip(unknown, sees_each(self._obstacles, self._viewer, unknown), strict=True))

    def may_see(self, target: BodyLike) -> bool:
        """False only if the target is already known to be out of sight. It tests no lines."""
        return self._seen.get(target, True)

    def sees(self, target: BodyLike) -> bool:
        if target not in self._seen:
            (self._seen[target],) = sees_each(self._obstacles, self._viewer, [target])
        return self._seen[target]
