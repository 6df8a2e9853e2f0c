"""A scenario or party as it is stored and edited: an unchecked JSON document, and its pictures."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from engine.scenario.problems import Problem
from engine.space.units import Point

Document = dict[str, Any]
Progress = Callable[[float, str], None]
"""Called with the share that is done and what is under way. It may raise, to cancel the work."""
PICTURE_FIELDS = {"tokens": "portrait", "props": "picture"}
"""The lists whose entries may name a picture, and the field in which they do."""


def no_progress(share: float, doing: str) -> None:
    """A Progress that does nothing."""


def share_of(progress: Progress, start: float, end: float) -> Progress:
    """A Progress for one stretch of the work."""
    return lambda share, doing: progress(start + share * (end - start), doing)


@dataclass(frozen=True)
class RawScenario:
    document: Any
    pictures: Mapping[str, bytes] = field(default_factory=dict)
    notes: tuple[Problem, ...] = ()
    """Warnings from reading it: pictures that are missing, and what an import dropped or approximated."""
    origin: Point | None = None
    """If an imported map was cut from a larger one, where its corner was in that, in cells."""


def declared_format(document: Any) -> str:
    """The document's "format", ignoring case and spaces."""
    return str(document.get("format", "")).strip().lower() if isinstance(document, dict) else ""


def pictures_named(document: Any) -> dict[str, str]:
    """The place in the document of each file's first mention, by the file's name."""
    return {name: place for place, name in reversed([*_mentions(document)]) if isinstance(name, str) and name}


def _mentions(map: Any) -> Iterator[tuple[str, Any]]:
    if not isinstance(map, dict):
        return
    if isinstance(picture := map.get("picture"), dict):
        yield "picture.file", picture.get("file")
    for key in ("levels", *PICTURE_FIELDS):
        entries = map.get(key)
        for number, entry in enumerate(entries if isinstance(entries, list | tuple) else ()):
            if key == "levels" and isinstance(entry, dict):
                own = _mentions({**entry, "levels": ()})
                yield from ((f"levels[{number}].{place}", name) for place, name in own)
            elif isinstance(entry, dict) and PICTURE_FIELDS[key] in entry:
                yield f"{key}[{number}].{PICTURE_FIELDS[key]}", entry[PICTURE_FIELDS[key]]
