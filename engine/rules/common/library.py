"""Ready-made weapons, gear, abilities and creatures, which a sheet names in place of spelling them out."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

from pydantic import Field, field_validator, model_validator

from engine.rules.common.ready_abilities import ready_abilities
from engine.scenario.fields import Keyword, Length, Model, Name
from engine.scenario.wording import quoted, unknown

_ASSETS = Path(__file__).resolve().parents[3] / "assets"


@cache
def library_of(game: str) -> Mapping[str, Mapping[str, Any]]:
    """Return the entries by section and name. Each section is one file, but for the shared abilities."""
    paths = sorted((_ASSETS / game).glob("*.json"))
    sections = {path.stem: json.loads(path.read_text("utf-8")) for path in paths}
    return sections | (
        {"abilities": ready} if (ready := ready_abilities(_ASSETS / "abilities", game)) else {}
    )


def look_up(game: str, section: str, name: Any) -> dict[str, Any]:
    entries = library_of(game)[section]
    key = str(name).strip().lower()
    if key not in entries:
        raise ValueError(f"among the library's {section}: {unknown('name', name, entries)}")
    return {"name": key, **entries[key]}


class LibraryEntry(Model):
    """A model that can be written as a library entry's name, or as changes to the entry named by `base`."""

    shelf: ClassVar[tuple[str, str]]

    @model_validator(mode="before")
    @classmethod
    def _from_the_library(cls, data: Any) -> Any:
        data = {"base": data} if isinstance(data, str) else data
        if not isinstance(data, dict) or "base" not in data:
            return data
        changes = {key: value for key, value in data.items() if key != "base"}
        return look_up(*cls.shelf, data["base"]) | changes


class LibrarySheet(Model):
    """A sheet that can be written as changes to the library creature named by `base`."""

    game: ClassVar[str]

    base: Keyword[Name] | None = None
    fly_speed: Length = Field(0, title="Flying speed")
    hovers: bool = False

    @model_validator(mode="before")
    @classmethod
    def _from_the_library(cls, data: Any) -> Any:
        has_base = isinstance(data, dict) and data.get("base") is not None
        return look_up(cls.game, "creatures", data["base"])["sheet"] | data if has_base else data

    @field_validator("weapons", "gear", "abilities", "spells", "devices", check_fields=False)
    @classmethod
    def _names_differ(cls, entries: tuple[Any, ...]) -> tuple[Any, ...]:
        names = [entry.name.casefold() for entry in entries]
        for name in names:
            if names.count(name) > 1:
                raise ValueError(f"has two entries named {quoted(name)}")
        return entries
