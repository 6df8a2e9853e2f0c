"""Every cell in which a token would be seen from a place. The answers equal `Cover.sees`."""

from collections.abc import Callable, Generator
from functools import partial

import numpy as np

from engine.space.segments import STOPS_SIGHT
from engine.space.sight.batch import sees_each
from engine.space.sight.lines import Obstacles
from engine.space.sight.view import LevelViews
from engine.space.sight.vision import Occluders
from engine.space.units import (
    GROUND,
    HEAD,
    KNEE,
    Body,
    BodyLike,
    Cell,
    Eye,
    Flags,
    Ints,
    as_body,
    level_of,
    places_on,
)

HORIZON = 40
"""How far the search goes from the viewer, in cells."""
_CACHED_VIEWERS = 1024
_CELLS_AT_ONCE = 100


class VisibleCells:
    """Its methods yield every few milliseconds, so that a window stays responsive, and return the result."""

    def __init__(self, obstacles: Obstacles, occluders_at: Callable[[float], Occluders]) -> None:
        self._obstacles, self._occluders_at = obstacles, occluders_at
        self._seen: dict[Body, dict[str, Ints]] = {}

    def seen_from(self, viewer: BodyLike) -> Generator[None, None, set[Cell]]:
        viewer, is_flat = as_body(viewer), self._obstacles.layout.is_flat
        seen = set(viewer.cells)
        # On a flat map a large viewer sees what its cells see, and those can be shared.
        for body in [Body((cell,)) for cell in viewer.cells] if is_flat else [viewer]:
            if body not in self._seen:
                if len(self._seen) >= _CACHED_VIEWERS:
                    del self._seen[next(iter(self._seen))]
                search = self._search_flat(body.cells[0]) if is_flat else self._search_levels(body)
                self._seen[body] = yield from search
            for level, cells in self._seen[body].items():
                seen.update(places_on(cells, level))
        return seen

    def _search_flat(self, cell: Cell) -> Generator[None, None, dict[str, Ints]]:
        """The views from the cell's points only narrow down the cells to try. Lines decide."""
        obstacles, grid = self._obstacles, self._obstacles.layout.grid
        centre, eyes = grid.centre(cell), obstacles.points_of((cell,))
        if cell not in grid or obstacles.is_on_wall(centre):
            return {}
        view_from = self._occluders_at(HEAD).view_from
        views = [
            (np.array((x, y)), view_from((x, y), 1.5 * HORIZON, partial(obstacles.stop_view, Eye((x, y)))))
            for x, y in eyes.tolist()
        ]
        yield None
        corners = np.concatenate([view.corners().reshape(-1, 2) + eye for eye, view in views])
        box = np.clip([corners.min(axis=0), corners.max(axis=0)], eyes[0] - HORIZON, eyes[0] + HORIZON)
        cells = obstacles.with_floors(grid.cells_near(tuple(box.ravel())), GROUND)
        # The line between centres settles most cells that are seen.
        centres = grid.centres(cells)
        is_seen = views[0][1].contain(*(centres - centre).T)
        is_seen[is_seen] = ~obstacles.are_blocked_from(centre, centres[is_seen], STOPS_SIGHT)
        rest = np.flatnonzero(~is_seen)
        yield None
        x, y = obstacles.candidate_points(cells[rest]).T
        rest = rest[np.any([view.contain(x - eye[0], y - eye[1]) for eye, view in views], axis=(0, 1))]
        is_seen[rest] = yield from self._are_seen((cell,), cells[rest], GROUND)
        return {GROUND: cells[is_seen].astype(np.int16)}

    def _search_levels(self, viewer: Body) -> Generator[None, None, dict[str, Ints]]:
        obstacles, layout = self._obstacles, self._obstacles.layout
        if viewer.cells[0] not in layout:
            return {}
        eyes, views = obstacles.points_of(viewer), []
        for x, y, height in eyes.tolist():
            if not obstacles.is_on_wall((x, y, height)) and layout.grid.encloses((x, y)):
                eye = Eye((x, y), height, level_of(viewer.cells[0]))
                views.append(LevelViews(obstacles, self._occluders_at(height), eye, HORIZON))
                yield None
        found: dict[str, Ints] = {}
        for level in layout.all_levels if views else ():
            near = np.unique(np.concatenate([view.candidates(level, KNEE) for view in views]), axis=0)
            cells = obstacles.with_floors(near, level)
            plan, surfaces = obstacles.candidate_points(cells), obstacles.surfaces(cells, level)[:, None]
            points = np.concatenate(
                [obstacles.at_heights(plan, surfaces + aim) for aim in (HEAD, KNEE)], axis=1
            )
            is_seen = views[0].may_see(points[:, 0])
            is_seen[is_seen] = ~obstacles.are_blocked_from(eyes[0].tolist(), points[is_seen, 0], STOPS_SIGHT)
            rest, may_be_seen = np.flatnonzero(~is_seen), np.zeros(len(cells), np.bool_)
            for view in views:
                yield None
                may_be_seen[rest] = view.may_see(points[rest]).any(axis=1)
                rest = rest[~may_be_seen[rest]]
            is_seen[may_be_seen] = yield from self._are_seen(viewer, cells[may_be_seen], level)
            found[level] = cells[is_seen].astype(np.int16)
        return found

    def _are_seen(self, viewer: BodyLike, cells: Ints, level: str) -> Generator[None, None, Flags]:
        seen, at_once = [], _CELLS_AT_ONCE if self._obstacles.layout.is_flat else _CELLS_AT_ONCE // 4
        for start in range(0, len(cells), at_once):
            yield None
            batch = places_on(cells[start : start + at_once], level)
            seen += sees_each(self._obstacles, viewer, [(cell,) for cell in batch])
        return np.array(seen, np.bool_)
