"""The files that are to be floors, with the order, names, heights and places that they get by default."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product, takewhile
from pathlib import Path

from engine.editing.documents import editable_document, grid_of
from engine.editing.levels import elevations_of
from engine.editing.parts import entries_of
from engine.files.importers import import_scenario, needs_import
from engine.files.importers.picture import needs_fitting
from engine.files.pictures import open_picture, upright_size
from engine.files.scenarios.loading import set_up
from engine.files.scenarios.raw_scenario import Progress, RawScenario, no_progress
from engine.scenario.model import MOST_LEVELS, STOREY
from engine.scenario.problems import bad_file
from engine.scenario.wording import sentence
from engine.space.units import PlanCell, Point

_CELLAR, _GROUND, _UPPER, _ATTIC, _ROOF = range(-1, 4)
_RANKS = {
    _CELLAR: "cellars?|basements?|underground|undercroft|b",
    _ROOF: "roofs?|rooftops?",
    _ATTIC: "attic|loft|top",
    _GROUND: "ground|groundfloor|main|downstairs|lower",
    _UPPER: "upper|upstairs|gallery|balcony",
}
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_SIZES = re.compile(r"\d+ ?[x×] ?\d+|\d+ ?(?:ppi|dpi|ppg|px)", re.IGNORECASE)
_WORD = re.compile(r"(?<![^ _])-\d+|\d+|[A-Z][a-z]+|[^\W\d_][^\W\d_A-Z]*(?:(?<=[A-Z])[A-Z]+(?![a-z]))?")
_MOST_CORNERS = 300
_FEWEST_MATCHES = 3
_SAME_SHAPE = 0.005


@dataclass(frozen=True)
class FloorFile:
    path: Path
    raw: RawScenario
    name: str
    elevation: float = 0
    offset: PlanCell = (0, 0)
    """The columns and rows from the ground's corner to its own."""
    number: int = 0
    """Its place among the files as they were given."""


def check_count(paths: Sequence[Path]) -> None:
    """Raises BadFile."""
    if len(paths) > MOST_LEVELS + 1:
        raise bad_file(paths[-1], f"a building can have {MOST_LEVELS + 1} floors, not {len(paths):,}")


def read_floor(path: Path, scene: str | None = None, progress: Progress = no_progress) -> FloorFile:
    """Raises BadFile."""
    raw = import_scenario(path, scene, progress)
    if not needs_import(path):
        raw = replace(raw, document=editable_document(set_up(raw.document, 0, path, raw.pictures).loaded))
    return FloorFile(path, raw, scene or path.stem)


def arranged(files: Sequence[FloorFile], ground: FloorFile | None = None) -> list[FloorFile]:
    """Lowest first: as their names say, and otherwise as given. The ground is at 0."""
    words = _own_words([each.name for each in (*files, *([ground] if ground and ground.name else []))])[
        : len(files)
    ]
    ranked = sorted(zip(map(_rank, words), range(len(files)), strict=True))
    floors = [replace(files[n], name=sentence(" ".join(words[n])) or files[n].name) for _, n in ranked]
    floors = [
        replace(each, name=f"Floor {each.name}") if each.name.lstrip("-").isdigit() else each
        for each in floors
    ]
    number = sum(rank < (_GROUND, 0) for rank, _ in ranked)
    if ground:
        floors.insert(number, ground)
    number = min(number, len(floors) - 1)
    floors = [_with_grid_of_its_like(each, floors) for each in floors]
    return [replace(each, offset=_offset(each.raw, floors[number].raw)) for each in stacked(floors, number)]


def stacked(floors: Sequence[FloorFile], ground: int) -> list[FloorFile]:
    """Each a storey above the last. A file may have levels of its own."""
    heights, top = [], 0.0
    for floor in floors:
        own = elevations_of(floor.raw.document).values()
        heights.append(top + STOREY - min(own))
        top = heights[-1] + max(own)
    return [
        replace(each, elevation=height - heights[ground])
        for each, height in zip(floors, heights, strict=True)
    ]


def _own_words(names: Sequence[str]) -> list[list[str]]:
    """Each name without its size, or the words that all start with."""
    words = [_WORD.findall(_SIZES.sub(" ", name)) for name in names]
    alike = (len({word.lower() for word in column}) == 1 for column in zip(*words, strict=False))
    shared = sum(takewhile(bool, alike)) if words[1:] else 0
    return [each[shared:] for each in words]


def _rank(words: list[str]) -> tuple[int, int]:
    words = [word.lower() for word in words]
    numbers = [int(word) for word in words if re.fullmatch(r"-?\d\d?", word)]
    number = next(iter([_ORDINALS.index(word) + 1 for word in words if word in _ORDINALS] + numbers[::-1]), 0)
    # A bare B is a basement only with a number, as in B2.
    words = [word for word in words if number or word != "b"]
    named = (rank for rank, pattern in _RANKS.items() if any(re.fullmatch(pattern, word) for word in words))
    rank = next(named, _CELLAR if number < 0 else _UPPER if number else _GROUND)
    return rank, -abs(number) if rank == _CELLAR else number


def _with_grid_of_its_like(floor: FloorFile, floors: Sequence[FloorFile]) -> FloorFile:
    """A picture whose grid is a guess takes that of another floor's picture of the same shape."""
    if not needs_fitting(floor.raw):
        return floor
    alike = (
        each.raw
        for each in floors
        if math.isclose(_shape_of(each.raw), _shape_of(floor.raw), rel_tol=_SAME_SHAPE)
    )
    model = min(alike, key=needs_fitting)
    place = {
        key: model.document["picture"][key] for key in ("origin", "size") if key in model.document["picture"]
    }
    picture = {"file": floor.raw.document["picture"]["file"], **place}
    document = floor.raw.document | {"grid": model.document["grid"], "picture": picture}
    return (
        floor if model is floor.raw else replace(floor, raw=replace(floor.raw, document=document, notes=()))
    )


def _shape_of(raw: RawScenario) -> float:
    if not (data := raw.pictures.get((raw.document.get("picture") or {}).get("file", ""))):
        return math.nan
    width, height = upright_size(open_picture(data, ""))
    return width / height


def _offset(raw: RawScenario, ground: RawScenario) -> PlanCell:
    """Where it was cut from the same map, or else where most of its walls' corners meet the ground's."""
    grid, own = grid_of(ground.document), grid_of(raw.document)
    if raw.origin and ground.origin and raw.origin != ground.origin:
        return round(raw.origin[0] - ground.origin[0]), round(raw.origin[1] - ground.origin[1])
    if (grid.columns, grid.rows) == (own.columns, own.rows):
        return 0, 0
    (x, y), centred = grid.centre((0, 0)), ((grid.columns - own.columns) // 2, (grid.rows - own.rows) // 2)
    shifts = Counter((a[0] - b[0], a[1] - b[1]) for a, b in product(_corners(ground), _corners(raw)))
    most = max(shifts.values(), default=0)
    best = (grid.cell_at((x + across, y + down)) for (across, down), count in shifts.items() if count == most)
    return min(best, key=lambda each: math.dist(each, centred)) if most >= _FEWEST_MATCHES else centred


def _corners(raw: RawScenario) -> list[Point]:
    points = (point for wall in entries_of(raw.document, "walls") for point in wall["points"])
    return list(dict.fromkeys((round(2 * x) / 2, round(2 * y) / 2) for x, y in points))[:_MOST_CORNERS]
