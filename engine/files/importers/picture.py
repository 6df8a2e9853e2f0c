"""A plain picture, with its grid from its name or from a guess."""

import math
import re
from collections.abc import Iterator

from PIL import ExifTags

from engine.files.design import Design
from engine.files.importers.draft import Draft
from engine.files.importers.frame import Frame, squares_over
from engine.files.importers.source import Source
from engine.files.pictures import intact
from engine.scenario.model import MOST_CELLS_A_SIDE

_CELLS = re.compile(r"(?<!\d)(?<!\d\.)(\d{1,4}) ?[x×] ?(\d{1,4})(?!\d| ?px)", re.IGNORECASE)
_PIXELS = re.compile(r"(?<![\dx×])(\d{2,3}) ?(?:ppi|dpi|ppg|px)(?![a-z])", re.IGNORECASE)
_USUAL_CELLS = (140, 100, 70, 150, 200, 256, 128, 72, 300, 50, 64)
_FALLBACK_CELL = 70
_FEWEST_CELLS, _MOST_GUESSED = 8, 100
_SMALLEST_CELL = 4
_STRETCH = 0.02


def cells_in_name(name: str) -> tuple[int, int] | None:
    """The columns and rows in a name such as crypt_30x20.jpg."""
    return min(_sizes_in(name), key=math.prod, default=None)


def converted(source: Source) -> Design:
    image = intact(source.content, source.path)
    # Pillow would decode all of a PNG to look for its EXIF.
    is_turned = "exif" in image.info and image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
    width, height = image.size[:: -1 if is_turned else 1]
    frame, warning = _frame_for(source.path.stem, width, height)
    draft = Draft(source, frame)
    draft.set_picture(source.content, (0, 0, width, height))
    if warning:
        draft.warn("grid", warning)
    return draft.finished()


def _sizes_in(name: str) -> Iterator[tuple[int, int]]:
    for columns, rows in _CELLS.findall(name):
        if all(1 <= int(side) <= MOST_CELLS_A_SIDE for side in (columns, rows)):
            yield int(columns), int(rows)


def _frame_for(name: str, width: int, height: int) -> tuple[Frame, str | None]:
    def fits(columns: int, rows: int) -> bool:
        return math.isclose(width / columns, height / rows, rel_tol=_STRETCH)

    cells = cells_in_name(name)
    # A name may give the size in pixels.
    if cells and width / cells[0] >= _SMALLEST_CELL:
        (columns, rows), warning = cells, None
        if not fits(columns, rows) and fits(rows, columns):
            columns, rows = rows, columns
            warning = (
                f"the name says {rows} by {columns} cells, but the picture's shape is {columns} by {rows}"
            )
        elif not fits(columns, rows):
            warning = f"the picture was stretched to the {columns} by {rows} cells that its name gives"
        return Frame("square", columns, rows, unit=(width / columns, height / rows)), warning
    if (stated := _PIXELS.search(name)) and _SMALLEST_CELL <= int(stated[1]) <= min(width, height) / 2:
        return squares_over((0, 0, width, height), (int(stated[1]),) * 2), None
    longest = max(width, height)
    whole = (each for each in _USUAL_CELLS if width % each == height % each == 0)
    cell = next(
        (each for each in whole if _FEWEST_CELLS <= longest / each <= _MOST_GUESSED),
        min(max(_FALLBACK_CELL, longest / _MOST_GUESSED), longest / _FEWEST_CELLS),
    )
    frame = squares_over((0, 0, width, height), (cell, cell))
    return frame, (
        f"{frame.columns} by {frame.rows} cells, of {cell:.3g} pixels, is a guess; "
        "fit the grid in the editor, or give the size in the name, as in crypt_30x20.jpg"
    )
