"""The rows of a CSV file, however a spreadsheet has saved it."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from engine.files.disk import read_bytes
from engine.files.text import BadJson, decode
from engine.scenario.problems import bad_file

_LARGEST_FILE = 8 * 2**20
_SEPARATORS = ",;\t|"
_MOST_ROWS_ABOVE_HEADER = 100
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SEPARATOR_LINE = re.compile(r'"?sep=([^"\r\n])"?[,;\t ]*(\r\n?|\n)', re.IGNORECASE)
_NOT_READ_AS_TEXT = re.compile(r"'*(\s*[-+=@\uff0d\uff0b\uff1d\uff20]|[\d\s.,:/%Ee-]*\d[\s%]*$)")
"""What a spreadsheet would take for a formula, a number or a date, with any apostrophes before it."""
_INVISIBLE = str.maketrans("\xa0\u202f", "  ", "\u200b\u2060\ufeff")


class Row(NamedTuple):
    number: int
    """As a spreadsheet shows it."""
    cells: list[str]


def read_table(path: Path, header_score: Callable[[Sequence[str]], int]) -> Iterator[Row]:
    """Yield the header, and then each row below it that is not empty. Raises BadFile.

    The header, and with it the separator, is the one with the best score. If all score 0, nothing is yielded.
    """
    text, separators = _text_of(path), _SEPARATORS
    if line := _SEPARATOR_LINE.match(text):
        text, separators = text[line.end() :], line[1] + separators
    best, separator, start = 0, "", 0
    for each in separators:
        with suppress(csv.Error):
            for number, cells in enumerate(islice(_reader(text, each), _MOST_ROWS_ABOVE_HEADER), 1):
                if (score := header_score([*map(_cleaned, cells)])) > best:
                    best, separator, start = score, each, number
    if not best:
        return
    number = 0
    try:
        for number, cells in enumerate(_reader(text, separator, strict=True), 1):
            if number >= start and any(cleaned := [*map(_cleaned, cells)]):
                yield Row(number, cleaned)
    except csv.Error:
        cause = "a quotation mark is not closed, or has text after it"
        raise bad_file(path, cause, f"row {number + 1}") from None


def table_bytes(rows: Iterable[Sequence[str | float]], decimal_comma: bool = False) -> bytes:
    """CSV that Excel opens as it is. Where numbers have a decimal comma, it expects semicolons.

    Excel needs the byte order mark to read UTF-8, and ignores that mark if there is a `sep=` line.
    """

    def written(cell: str | float) -> str:
        if isinstance(cell, str):
            return f"'{cell}" if _NOT_READ_AS_TEXT.match(cell) else cell
        return number_text(cell).replace(".", "," if decimal_comma else ".")

    file = io.StringIO()
    # LibreOffice splits at commas and semicolons alike, unless the cell is quoted.
    writer = csv.writer(file, delimiter=";" if decimal_comma else ",", quoting=csv.QUOTE_ALL)
    writer.writerows(map(written, row) for row in rows)
    return file.getvalue().encode("utf-8-sig", "replace")


def number_text(number: float) -> str:
    """Three decimals get a fourth, as 1.125 is over a thousand in some countries."""
    return re.sub(r"(\.\d{3})$", r"\g<1>0", repr(number).removesuffix(".0"))


def column_letters(index: int) -> str:
    """A for 0, and AA for 26."""
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _text_of(path: Path) -> str:
    data = read_bytes(path, _LARGEST_FILE)
    if data.startswith(_WORKBOOK_SIGNATURES):
        raise bad_file(path, "this is a workbook; in your spreadsheet, save it as CSV")
    try:
        text = decode(data).rstrip("\x1a")
    except BadJson as error:
        raise bad_file(path, str(error)) from None
    if not text.strip():
        raise bad_file(path, "the file is empty")
    return text.replace("\r\r\n", "\n")


def _reader(text: str, separator: str, strict: bool = False) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline=None)
    return csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ", strict=strict)


def _cleaned(cell: str) -> str:
    cell = unicodedata.normalize("NFC", cell.translate(_INVISIBLE)).strip()
    if as_text := re.fullmatch(r'="([^"]*)"', cell):
        return as_text[1]
    return cell[1:] if cell.startswith("'") and _NOT_READ_AS_TEXT.match(cell) else cell
