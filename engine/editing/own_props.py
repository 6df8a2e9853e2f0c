"""The designer's own pictures of props, which are kept in a folder of the library."""

import io
import re
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path, PurePath
from typing import Any

from PIL import Image, ImageOps

from engine.files.disk import portable_name, read_bytes, write_atomically
from engine.files.pictures import SUFFIXES, in_8_bits, open_picture
from engine.files.scenarios.raw_scenario import Progress, no_progress
from engine.scenario.model import LONGEST_PROP
from engine.scenario.problems import BadFile, Problem, bad_file
from engine.scenario.wording import unused_name

MOST_PICTURES = 1000
KEPT_SIDE = 1024
"""A larger picture is kept at this size."""
_LARGEST_FILE = 30 * 2**20
_LONGEST_SIDE = 8192
_MOST_FILES_SEARCHED = 20_000
_LONGEST_STEM = 50
_HEADER = 2**16
_SIZE_IN_NAME = re.compile(r"(?<![\d.])(\d{1,2}(?:\.\d+)?) ?[x\u00d7] ?(\d{1,2}(?:\.\d+)?)(?!\d)", re.I)


def pictures_in(folder: Path) -> list[Path]:
    """Those of its subfolders too, but no hidden file. Raises BadFile if there are none, or too many."""
    files = list(islice(folder.rglob("*"), _MOST_FILES_SEARCHED + 1))
    if len(files) > _MOST_FILES_SEARCHED:
        raise bad_file(folder, f"it holds more than {_MOST_FILES_SEARCHED:,} files: choose a smaller folder")
    found = [
        file
        for file in files
        if file.suffix.lower() in (*SUFFIXES.values(), ".jpeg")
        and not any(part.startswith(".") for part in file.relative_to(folder).parts)
        and file.is_file()
    ]
    if not found:
        raise bad_file(folder, "it holds no PNG, JPEG, WebP, GIF or BMP picture")
    return sorted(found)


def kept_pictures(library: Path) -> list[Path]:
    return sorted(library.glob("*.png"))


def keep_pictures(
    library: Path, files: Sequence[Path], progress: Progress = no_progress
) -> tuple[list[Path], list[Problem]]:
    """Copy pictures into the library. Returns the copies, and why each of the others was left out.

    Raises BadFile, and copies none, if the library has no room for them.
    """
    if len(files) + len(kept_pictures(library)) > MOST_PICTURES:
        cause = f"with these {len(files):,}, you would have more than the limit of {MOST_PICTURES:,} props"
        raise bad_file("", cause)
    copies, problems = [], []
    for number, file in enumerate(files):
        progress(number / len(files), file.name)
        try:
            copies.append(_keep(library, file))
        except BadFile as error:
            problems.append(Problem(file.name, error.problems[0].cause))
        except OSError as error:
            problems.append(Problem(file.name, f"its copy cannot be written: {error.strerror}"))
    return copies, problems


def entry_for(file: Path) -> dict[str, Any]:
    """A prop with a kept picture. Its size is in its name, as in "cart_3x2", or else it is one cell deep.

    Raises BadFile or OSError.
    """
    with file.open("rb") as opened:
        width, height = open_picture(opened.read(_HEADER), file).size
    name, stated = file.name, _SIZE_IN_NAME.search(file.stem)
    cells = max(map(float, stated.groups())) if stated else 0
    per_pixel = min(cells or max(width, height) / min(width, height), LONGEST_PROP) / max(width, height)
    footprint = [max(round(side * per_pixel, 2), 0.1) for side in (width, height)]
    return {"picture": name, "footprint": footprint}


def title_of(name: str) -> str:
    """What the designer finds a picture by. It may be a secret, so it is never the name of a prop."""
    words = re.sub(r"[\s_-]+", " ", _SIZE_IN_NAME.sub("", PurePath(name).stem))
    return words.strip().lower()[:_LONGEST_STEM] or "prop"


def _keep(library: Path, file: Path) -> Path:
    data = _as_small_png(read_bytes(file, _LARGEST_FILE), file)
    stem = portable_name(re.sub(r"[^\w .\u00d7-]+", "_", file.stem))[-_LONGEST_STEM:].strip(". ").lower()
    others = _stems_of_others(library, stem or "prop", data)
    copy = library / f"{unused_name(stem or 'prop', set(others), '-')}.png"
    library.mkdir(parents=True, exist_ok=True)
    write_atomically(copy, data)
    return copy


def _stems_of_others(library: Path, stem: str, data: bytes) -> Iterable[str]:
    alike = (file for file in library.glob(f"{stem}*.png"))
    return (file.stem for file in alike if file.stat().st_size != len(data) or file.read_bytes() != data)


def _as_small_png(data: bytes, file: Path) -> bytes:
    image = open_picture(data, file)
    if max(image.size) > _LONGEST_SIDE:
        raise bad_file(file, f"a prop's picture may be at most {_LONGEST_SIDE:,} pixels a side")
    try:
        ImageOps.exif_transpose(image, in_place=True)
        image = in_8_bits(image).convert("RGBA")
    except (OSError, ValueError, SyntaxError, IndexError):
        raise bad_file(file, "the picture is damaged or cut short") from None
    if image.getbbox() is None:
        raise bad_file(file, "the picture is wholly transparent")
    image.thumbnail((KEPT_SIDE, KEPT_SIDE), Image.Resampling.LANCZOS)
    image.info.clear()
    image.save(buffer := io.BytesIO(), "PNG")
    return buffer.getvalue()
