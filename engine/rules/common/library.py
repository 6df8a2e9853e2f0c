"""Ready-made weapons, gear and creatures, which a sheet names in place of spelling them out."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

from pydantic import model_validator

from engine.scenario.fields import Model
from engine.scenario.wording import unknown

_ASSETS = Path(__file__).resolve().parents[3] / "assets"


@cache
def library_of(game: str) -> Mapping[str, Mapping[str, Any]]:
    """Each shelf is one file, of entries by name."""
    return {
        path.stem: json.loads(path.read_text("utf-8")) for path in sorted((_ASSETS / game).glob("*.json"))
    }


def look_up(game: str, shelf: str, name: Any) -> dict[str, Any]:
    entries = library_of(game)[shelf]
    key = str(name).strip().lower()
    if key not in entries:
        raise ValueError(f"among the library's {shelf}: {unknown('name', name, entries)}")
    return {"name": key, **entries[key]}


class Stocked(Model):
    """May be given as the name of a library entry, or as changes to the one that `base` names."""

    shelf: ClassVar[tuple[str, str]]

    @model_validator(mode="before")
    @classmethod
    def _from_the_library(cls, data: Any) -> Any:
        data = {"base": data} if isinstance(data, str) else data
        if not isinstance(data, dict) or "base" not in data:
            return data
        return look_up(*cls.shelf, data["base"]) | {
            key: value for key, value in data.items() if key != "base"
        }
