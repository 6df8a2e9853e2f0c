"""Setting a map's picture, and fitting the grid to it while all that was placed stays on the art."""

import math
from collections import defaultdict
from collections.abc import Container, Iterator
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
import shapely

from engine.editing.documents import grid_of, resize_map, with_each_map
from engine.editing.library import token_size
from engine.editing.parts import entries_of, to_json_value, with_entries, without_keys
from engine.editing.places import (
    PLACE_KEYS,
    POINT_KEYS,
    UNPLACED_KEYS,
    as_place,
    is_pair,
    is_place,
    places_in,
    points_in,
)
from engine.editing.props import scaled
from engine.editing.rooms import cells_under
from engine.editing.terrain import with_floor
from engine.fight.state.questions import Refusal
from engine.files.importers.drawn_grid.lattice import Lattice
from engine.files.importers.grid_mapping import GridMapping
from engine.files.importers.picture import PictureGrid
from engine.files.scenarios.raw_scenario import Document
from engine.scenario.model import MOST_CELLS_A_SIDE, LabelSpec, PropSpec
from engine.space.grids import Grid
from engine.space.units import Box, Cell, Point

_DECORATIONS: dict[str, type[PropSpec | LabelSpec]] = {"props": PropSpec, "labels": LabelSpec}
_DECORATION_SIZES = (0.1, 100)
_NEARLY_WHOLE = 0.25
_SAME_SHAPE = 0.005


def with_picture(document: Document, file: str, found: PictureGrid) -> Document:
    """Set the map's picture, on the grid that was found in it. Whatever is on the map keeps its cell.

    If that grid is in doubt and the map is in use, the map's own grid is kept.
    """
    (width, height), old = found.pixels, document.get("picture")
    if found.is_sure or not (old or has_parts(document)):
        pictured = {**document, "picture": {"file": file, "size": [width, height]}}
        return with_grid_fitted(pictured, found.lattice, found.has_grid, moves_parts=False)
    if old and math.isclose(old["size"][0] / old["size"][1], width / height, rel_tol=_SAME_SHAPE):
        return {
            **document,
            "picture": {"file": file, "origin": old.get("origin", [0, 0]), "size": old["size"]},
        }
    return with_picture_inside(document, file, found.pixels)


def with_floor_under_picture(document: Document) -> Document:
    """A level shows its picture only where it has a floor, so one that has none yet gets it all over."""
    if document.get("cells") != []:
        return document
    return with_floor(document, cells_under(grid_of(document), shapely.box(*picture_box(document))))


def with_picture_inside(document: Document, file: str, pixels: tuple[int, int]) -> Document:
    """Set the map's picture, scaled to fit the map."""
    scale = min(side / count for side, count in zip(grid_of(document).extent, pixels, strict=True))
    return {**document, "picture": {"file": file, "size": to_json_value([each * scale for each in pixels])}}


def has_parts(document: Document) -> bool:
    """Whether anything is placed on the map."""
    return any(_places(document))


def dragged_lattice(document: Document, start: Point, end: Point, cells: int, is_squashed: bool) -> Lattice:
    """The grid in which two points are landmarks, `cells` steps apart in a line.

    If `is_squashed`, the width and the height of a cell are each taken from the drag, if it has any.
    """
    grid, drag = grid_of(document), np.subtract(end, start)
    unit = np.full(2, grid.cells_between_landmarks(start, end) / cells)
    if is_squashed:
        steps = grid.centres(np.array(grid.neighbours((0, 0)))) - grid.centre((0, 0))
        step = steps[(steps @ drag / np.hypot(*steps.T)).argmax()]
        unit = np.divide(drag / cells, step, out=np.ones(2), where=~np.isclose(step, 0))
    (width, height), (left, top) = unit.tolist(), (start - unit * grid.landmark_near((0, 0))).tolist()
    return Lattice.of(document["grid"]["shape"], (width, height), (left, top))


def rounded_to_picture(document: Document, lattice: Lattice) -> Lattice:
    """Clicks are never exact, and most pictures are a whole number of squares, so round a near miss."""
    box = picture_box(document)
    edges = (np.reshape(box, (2, 2)) - lattice.centre) / lattice.unit + 0.5
    columns, rows = np.diff(edges.round(), axis=0)[0].tolist()
    if lattice.shape != "square" or np.abs(edges - edges.round()).max() > _NEARLY_WHOLE or not columns * rows:
        return lattice
    return Lattice.of("square", ((box[2] - box[0]) / columns, (box[3] - box[1]) / rows), box[:2])


def picture_box(document: Document) -> Box:
    (left, top), (width, height) = document["picture"].get("origin", (0, 0)), document["picture"]["size"]
    return left, top, left + width, top + height


def with_grid_fitted(
    document: Document, lattice: Lattice, has_grid: bool | None = None, moves_parts: bool = True
) -> Document:
    """Make the lattice, which is in the map's coordinates, its grid. Raises Refusal if it is too fine.

    The map is resized to hold the whole picture and all that is placed. That stays where it is on the
    picture if `moves_parts`, and otherwise keeps its coordinates. So do the other levels, if any of them has
    a picture of its own.
    """
    old, box = grid_of(document), picture_box(document)
    places = np.array([*_places(document)], float).reshape(-1, 2).clip(0, old.extent)
    if moves_parts:
        points = np.concatenate([places, np.reshape(box, (2, 2))])
        mapping = lattice.covering((*points.min(axis=0).tolist(), *points.max(axis=0).tolist()))
        columns, rows = mapping.columns, mapping.rows
    else:
        mapping = lattice.covering(box)
        used = [old.cell_at((x, y)) for x, y in (places - 1e-6).tolist()]
        last_column, last_row = np.max([(0, 0), *used], axis=0).tolist()
        columns = max(mapping.columns, min(last_column + 1, old.columns))
        rows = max(mapping.rows, min(last_row + 1, old.rows))
    others_stay = any(level.get("picture") for level in entries_of(document, "levels"))
    if others_stay:
        columns, rows = max(columns, old.columns), max(rows, old.rows)
    if max(columns, rows) > MOST_CELLS_A_SIDE:
        raise Refusal(
            f"That makes {columns:,} by {rows:,} cells, and the limit is {MOST_CELLS_A_SIDE:,} a side"
        )
    fitted = _Refit(old, mapping, others_stay).document(document) if moves_parts else document
    spec = document["grid"] if lattice.shape == "square" else without_keys(document["grid"], "diagonals")
    fitted = resize_map({**fitted, "grid": {**spec, "shape": lattice.shape}}, columns, rows)
    (left, top), (right, bottom) = mapping.convert_point(box[:2]), mapping.convert_point(box[2:])
    picture = {**document["picture"], "origin": [left, top], "size": [right - left, bottom - top]}
    picture = without_keys(picture, "has_grid") | ({} if has_grid is None else {"has_grid": has_grid})
    return {**fitted, "picture": to_json_value(picture)}


def _places(document: Document) -> Iterator[Point]:
    """Every point that the document names, and the centre of every cell."""
    return chain(points_in(document), map(grid_of(document).centre, places_in(document)))


class _Refit:
    """Carries what is placed from one grid to another that lies over it."""

    def __init__(self, old: Grid, mapping: GridMapping, others_stay: bool) -> None:
        self._others_stay = others_stay
        self._old, self._mapping, self._new = old, mapping, mapping.grid

    def document(self, document: Document) -> Document:
        moved: Document = self._moved(without_keys(document, "tokens", "start_cells"), "")
        moved = self._with_sizes(moved) if self._others_stay else with_each_map(moved, self._with_sizes)
        starts: dict[Cell, None] = {}
        for cell in entries_of(document, "start_cells"):
            starts[self._cell(cell, taken=starts)] = None
        moved = with_entries(moved, "start_cells", to_json_value([*starts]))
        return with_entries(moved, "tokens", self._tokens(document))

    def _with_sizes(self, map: Document) -> Document:
        for key, model in _DECORATIONS.items():
            default = model.model_fields["size"].default
            map = with_entries(map, key, [self._resized(each, default) for each in entries_of(map, key)])
        return map

    def _moved(self, value: Any, key: str) -> Any:
        if key == "levels" and self._others_stay:
            return value
        if key in POINT_KEYS and is_pair(value):
            return to_json_value(self._mapping.convert_point(value))
        if key in PLACE_KEYS and is_place(value):
            return list(self._cell(value))
        if key in PLACE_KEYS and isinstance(value, list) and all(map(is_place, value)):
            return to_json_value(self._area(value))
        if isinstance(value, list):
            return [self._moved(item, key) for item in value]
        if isinstance(value, dict) and key not in UNPLACED_KEYS:
            return {name: self._moved(item, name) for name, item in value.items()}
        return value

    def _resized(self, entry: dict[str, Any], default: float) -> dict[str, Any]:
        if entry.get("kind") or entry.get("picture"):
            return scaled(entry, 1 / math.sqrt(math.prod(self._mapping.unit)))
        size = entry.get("size", default) / math.sqrt(math.prod(self._mapping.unit))
        return {**entry, "size": round(float(np.clip(size, *_DECORATION_SIZES)), 2)}

    def _tokens(self, document: Document) -> list[dict[str, Any]]:
        """Tokens that come to share a cell are spread out, but a rider stays on its mount."""
        tokens = entries_of(document, "tokens")
        cells: dict[str, Cell] = {}
        taken: set[Cell] = set()
        for token in sorted(tokens, key=lambda each: bool(each.get("rides"))):
            size = token_size(document, token)
            cells[token["id"]] = cells.get(token.get("rides", "")) or self._cell(token["cell"], size, taken)
            taken.update(self._new.footprint(cells[token["id"]], size))
        return [{**token, "cell": list(cells[token["id"]])} for token in tokens]

    def _cell(self, cell: Any, size: int = 1, taken: Container[Cell] = ()) -> Cell:
        """The nearest cell where something of this size has room."""
        if cell[2:] and self._others_stay:
            return as_place(cell)
        new, size = self._new, min(size, self._new.largest_token)
        x, y = self._mapping.convert_point(self._old.middle((int(cell[0]), int(cell[1])), size))
        reach = size
        while reach <= 2 * max(*new.extent, size):
            box = x - reach, y - reach, x + reach, y + reach
            near = (as_place([*each, *cell[2:]]) for each in new.cells_near(box).tolist())
            for each in sorted(near, key=lambda each: math.dist(new.middle(each, size), (x, y))):
                if all(part in new and part not in taken for part in new.footprint(each, size)):
                    return each
            reach *= 2
        return as_place([*new.cell_at((x, y)), *cell[2:]])

    def _area(self, cells: list[Any]) -> list[Cell]:
        """The cells whose centres lie in these. An area too small to hold any centre gets the nearest."""
        kept = [as_place(cell) for cell in cells if cell[2:] and self._others_stay]
        cells = [cell for cell in cells if not (cell[2:] and self._others_stay)]
        covered = [
            as_place([*new, *cell[2:]])
            for cell in cells
            for new in self._new_cells_in.get((cell[0], cell[1]), ())
        ]
        return [*kept, *dict.fromkeys(covered or map(self._cell, cells))]

    @cached_property
    def _new_cells_in(self) -> dict[Cell, list[Cell]]:
        cells, found = self._new.cells_near((0, 0, *self._new.extent)), defaultdict[Cell, list[Cell]](list)
        centres = self._new.centres(cells) * self._mapping.unit + self._mapping.origin
        for (column, row), (x, y) in zip(cells.tolist(), centres.tolist(), strict=True):
            found[self._old.cell_at((x, y))].append((column, row))
        return found
