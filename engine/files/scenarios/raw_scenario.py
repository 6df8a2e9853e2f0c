"""A scenario or party as it is stored and edited: an unchecked JSON document, and its pictures."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from engine.scenario.problems import Problem

Document = dict[str, Any]
Progress = Callable[[float, str], None]
"""Called with the share that is done and what is under way. It may raise, to cancel the work."""


def no_progress(share: float, doing: str) -> None:
    """A Progress that does nothing."""


@dataclass(frozen=True)
class RawScenario:
    document: Any
    pictures: Mapping[str, bytes] = field(default_factory=dict)
    notes: tuple[Problem, ...] = ()
    """Warnings from reading it: pictures that are missing, and what an import dropped or approximated."""


def declared_format(document: Any) -> str:
    """The document's "format", ignoring case and spaces."""
    return str(document.get("format", "")).strip().lower() if isinstance(document, dict) else ""


def pictures_named(document: Any) -> dict[str, str]:
    """The place in the document of each file's first mention, by the file's name."""
    if not isinstance(document, dict):
        return {}
    picture, tokens = document.get("picture"), document.get("tokens")
    mentions = [("picture.file", picture.get("file"))] if isinstance(picture, dict) else []
    levels = document.get("levels")
    for number, level in enumerate(levels if isinstance(levels, list | tuple) else ()):
        if isinstance(level, dict) and isinstance(level.get("picture"), dict):
            mentions.append((f"levels[{number}].picture.file", level["picture"].get("file")))
    for number, token in enumerate(tokens if isinstance(tokens, list) else ()):
        mentions += [(f"tokens[{number}].portrait", token.get("portrait"))] if isinstance(token, dict) else []
    return {name: place for place, name in reversed(mentions) if isinstance(name, str) and name}
