"""The props that come with Enfilade. Each has an entry in the catalogue, and a drawing beside it."""

from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

from engine.scenario.fields import Model, SizeField
from engine.scenario.model import CarriedLightSpec, MadeOf, Meaning

_FOLDER = Path(__file__).resolve().parents[2] / "assets" / "props"


class PropKind(Model):
    theme: str = ""
    footprint: SizeField = (1, 1)
    meaning: Meaning = "none"
    made_of: MadeOf = "wood"
    light: CarriedLightSpec | None = None
    height: float = 0.5
    """In cells. It sets the length of the shadow, and a taller prop is drawn over a lower one."""
    core: float = 1
    """The share of its width and depth that has the meaning: a tree's trunk, and not its crown."""
    is_round: bool = False
    words: str = ""
    """What else a search finds it by."""


@cache
def catalogue() -> dict[str, PropKind]:
    return TypeAdapter(dict[str, PropKind]).validate_json((_FOLDER / "catalogue.json").read_bytes())


def drawing_of(kind: str) -> bytes | None:
    """The SVG of a kind, with a hundred units to a cell."""
    return (_FOLDER / f"{kind}.svg").read_bytes() if kind in catalogue() else None
