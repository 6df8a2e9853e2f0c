"""Importing a plain picture. Its grid is read from its file name, found in it, or else guessed."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

from engine.files.importers.builder import ScenarioBuilder
from engine.files.importers.drawn_grid.lattice import Lattice
from engine.files.importers.drawn_grid.marks import LineMarks, line_marks
from engine.files.importers.drawn_grid.search import DrawnGrid, find_grid, shows_lines
from engine.files.importers.source import SourceFile
from engine.files.pictures import open_intact_picture
from engine.files.scenarios.raw_scenario import RawScenario
from engine.scenario.model import MOST_CELLS_A_SIDE
from engine.scenario.problems import BadFile
from engine.space.grids import Shape, make_grid

_SIZE_IN_CELLS = re.compile(
    r"(?<!\d)(?<!\d\.)(\d{1,4})[ _-]?(?:[x×]|by)[ _-]?(\d{1,4})"
    r"(?!\d|[ _-]?(?:px|pixels?|ft|feet|foot|m|met(?:er|re)s?|mm|cm)(?![a-z])|')",
    re.IGNORECASE,
)
_PIXELS_PER_CELL = re.compile(r"(?<![\dx×])(\d{2,3}) ?(?:ppi|dpi|ppg|px)(?![a-z])", re.IGNORECASE)
_COMMON_CELL_SIZES = (140, 100, 70, 150, 200, 256, 128, 72, 300, 50, 64)
_DEFAULT_CELL_SIZE = 70
_FEWEST_CELLS, _MOST_GUESSED = 8, 100
_SMALLEST_CELL_SIZE = 4
_UNNOTICED_STRETCH, _WORST_STRETCH = 0.02, 0.2
_SAME_SIZE, _SAME_PLACE = 0.02, 0.05
_WIDEST_MARGINS = 0.2
"""As a share of the picture."""
_ADVICE = "; fit the grid in the editor, or give the size in the name, as in crypt_30x20.jpg"


@dataclass(frozen=True)
class PictureGrid:
    pixels: tuple[int, int]
    lattice: Lattice
    """In the picture's pixels."""
    is_sure: bool
    has_grid: bool | None
    """Whether these lines are drawn in the picture, if that is known."""
    warning: str = ""


def grid_of_picture(data: bytes, path: Path, shape: Shape = "square") -> PictureGrid:
    """Choose a picture's grid. It has this shape unless the picture shows another. Raises BadFile."""
    try:
        marks = line_marks(data)
    except BadFile as error:
        raise BadFile(path, error.problems) from None
    drawn = find_grid(marks)
    named = _named_in_cells(path.stem, marks, drawn, shape) or _named_in_pixels(
        path.stem, marks, drawn, shape
    )
    if named:
        return named
    if drawn and drawn.is_sure:
        return PictureGrid(marks.pixels, drawn.lattice, is_sure=True, has_grid=True)
    return _guess(path.stem, marks.pixels, drawn, shape)


def needs_fitting(raw: RawScenario) -> bool:
    """Whether this is the import of a picture whose grid is a guess."""
    return any(note.cause.endswith(_ADVICE) for note in raw.notes)


def cells_in_name(name: str, pixels: tuple[int, int]) -> tuple[int, int] | None:
    """Return the columns and rows in a name such as crypt_30x20.jpg. Of several, take the best fit."""

    def rank(cells: tuple[int, int]) -> tuple[float, bool, float]:
        distance_from_default = abs(math.log(pixels[0] / cells[0] / _DEFAULT_CELL_SIZE))
        return max(_stretch(cells, pixels), _UNNOTICED_STRETCH), cells not in stated, distance_from_default

    stated = _sizes_in(name)
    fitting = (
        cells
        for cells in (*stated, *((rows, columns) for columns, rows in stated))
        if pixels[0] / cells[0] >= _SMALLEST_CELL_SIZE and _stretch(cells, pixels) <= _WORST_STRETCH
    )
    return min(fitting, key=rank, default=None)


def convert(source: SourceFile) -> RawScenario:
    open_intact_picture(source.content, source.path)
    source.progress(0.2, "Finding the grid")
    found = grid_of_picture(source.content, source.path)
    box = (0, 0, *found.pixels)
    builder = ScenarioBuilder(source, found.lattice.covering(box))
    builder.set_picture(source.content, box)
    builder.set_has_grid(found.has_grid)
    if found.warning:
        builder.warn("grid", found.warning + ("" if found.is_sure else _ADVICE))
    return builder.build()


def _sizes_in(name: str) -> list[tuple[int, int]]:
    pairs = ((int(columns), int(rows)) for columns, rows in _SIZE_IN_CELLS.findall(name))
    return [pair for pair in pairs if min(pair) >= 1 and max(pair) <= MOST_CELLS_A_SIDE]


def _stretch(cells: tuple[int, int], pixels: tuple[int, int]) -> float:
    """Return how far from square the cells would be, where 0 is square."""
    return abs(math.log(pixels[0] / cells[0] * cells[1] / pixels[1]))


def _named_in_cells(name: str, marks: LineMarks, drawn: DrawnGrid | None, shape: Shape) -> PictureGrid | None:
    """The grid of a name such as crypt_30x20, unless the picture plainly shows why it does not fit."""
    if not (cells := cells_in_name(name, marks.pixels)):
        return None
    (columns, rows), (width, height) = cells, marks.pixels
    across, down = make_grid(shape, columns, rows).extent
    if _stretch(cells, marks.pixels) <= _UNNOTICED_STRETCH:
        # The name counts squares, which gives the size of a cell of any shape.
        across, down = cells
    lattice = Lattice.of(shape, (width / across, height / down))
    is_stretched = abs(math.log(lattice.unit[0] / lattice.unit[1])) > _UNNOTICED_STRETCH
    if drawn and drawn.is_sure and not _agree(lattice, drawn.lattice, marks.pixels):
        share = drawn.lattice.unit[0] / lattice.unit[0]
        has_margins = 1 - _WIDEST_MARGINS <= share <= 1 + _SAME_SIZE and not _fills(
            drawn.lattice, marks.pixels
        )
        if is_stretched or has_margins or drawn.lattice.shape != shape:
            return None
    warning = ""
    if is_stretched:
        warning = f"the picture was stretched to the {columns} by {rows} cells that its name gives"
    elif cells not in _sizes_in(name):
        warning = f"the name says {rows} by {columns} cells, but the picture's shape is {columns} by {rows}"
    return _named(marks, lattice, drawn, warning)


def _named_in_pixels(
    name: str, marks: LineMarks, drawn: DrawnGrid | None, shape: Shape
) -> PictureGrid | None:
    """The grid of a name such as crypt_140ppi. Drawn lines of that size give its shape and offset."""
    stated = _PIXELS_PER_CELL.search(name)
    if not stated or not _SMALLEST_CELL_SIZE <= (size := int(stated[1])) <= min(marks.pixels) / 2:
        return None
    lattice = Lattice.of(shape, (size, size))
    if drawn and not _agree(lattice, drawn.lattice, marks.pixels):
        if math.isclose(drawn.lattice.unit[0], size, rel_tol=_SAME_SIZE):
            return PictureGrid(marks.pixels, drawn.lattice, is_sure=True, has_grid=True)
        if drawn.is_sure and (drawn.lattice.shape != shape or not _fills(lattice, marks.pixels)):
            return None
    return _named(marks, lattice, drawn)


def _named(marks: LineMarks, lattice: Lattice, drawn: DrawnGrid | None, warning: str = "") -> PictureGrid:
    is_drawn_sure = drawn is not None and drawn.is_sure
    has_grid = bool(drawn and is_drawn_sure and _agree(lattice, drawn.lattice, marks.pixels))
    if drawn and is_drawn_sure and not has_grid:
        size = drawn.lattice.unit[0]
        warning = f"the size in the name was used, but the lines in the picture are {size:.4g} pixels apart"
    return PictureGrid(marks.pixels, lattice, True, has_grid or shows_lines(marks, lattice), warning)


def _agree(first: Lattice, second: Lattice, pixels: tuple[int, int]) -> bool:
    """Whether the two have the same cells, from one corner of the picture to the other."""
    mapping = first.covering((0, 0, *pixels))
    ends = (mapping.grid.centre(cell) for cell in ((0, 0), (mapping.columns - 1, mapping.rows - 1)))
    centres = (
        Lattice(first.shape, (1, 1), end).transformed(mapping.unit, mapping.origin).centre for end in ends
    )
    return (
        first.shape == second.shape
        and math.isclose(first.unit[0], second.unit[0], rel_tol=_SAME_SIZE)
        and all(second.cells_from_a_centre(centre) <= _SAME_PLACE for centre in centres)
    )


def _fills(lattice: Lattice, pixels: tuple[int, int]) -> bool:
    """Whether the picture is a whole number of these cells."""
    mapping = lattice.covering((0, 0, *pixels))
    return math.isclose(sum(mapping.grid.extent), pixels[0] / mapping.unit[0] + pixels[1] / mapping.unit[1])


def _guess(name: str, pixels: tuple[int, int], drawn: DrawnGrid | None, shape: Shape) -> PictureGrid:
    longest = max(pixels)
    exact_sizes = [
        size
        for size in _COMMON_CELL_SIZES
        if pixels[0] % size == pixels[1] % size == 0 and _FEWEST_CELLS <= longest / size <= _MOST_GUESSED
    ]
    size = next(
        iter(exact_sizes), min(max(_DEFAULT_CELL_SIZE, longest / _MOST_GUESSED), longest / _FEWEST_CELLS)
    )
    lattice, reason = Lattice.of(shape, (size, size)), "no grid was found in the picture"
    if drawn:
        reason = "the picture's grid is unclear"
        # Doubtful lines that divide a usual cell exactly are more likely its floor tiles.
        parts = size / drawn.lattice.unit[0]
        are_tiles = exact_sizes and round(parts) > 1 and math.isclose(parts, round(parts), rel_tol=_SAME_SIZE)
        lattice = lattice if are_tiles else drawn.lattice
    if _sizes_in(name):
        reason = f"the size in the name does not fit the picture, and {reason}"
    grid = lattice.covering((0, 0, *pixels)).grid
    guess = f"{grid.columns} by {grid.rows} {grid.cell_name}, of {lattice.unit[0]:.4g} pixels, is a guess"
    return PictureGrid(pixels, lattice, False, None if drawn else False, f"{reason}, so {guess}")
