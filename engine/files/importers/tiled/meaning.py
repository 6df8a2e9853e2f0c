"""What a designer's classes, names and properties in Tiled stand for."""

import math
import re
from dataclasses import dataclass
from typing import Any, get_args

from pytiled_parser import Layer, Tile, tiled_object

from engine.scenario.layout import TERRAIN_KINDS
from engine.space.layout import WallKind

WALLS = get_args(WallKind)
_KINDS = {kind: kind for kind in (*WALLS, *TERRAIN_KINDS, "light", "note")} | {
    "collision": "wall",
    "collider": "wall",
    "low wall": "low",
    "secret door": "secret door",
    "locked door": "locked door",
    "difficult terrain": "difficult",
}

Holder = Layer | Tile | tiled_object.TiledObject


@dataclass(frozen=True)
class Meaning:
    kind: str | None
    properties: dict[str, Any]

    @classmethod
    def of(cls, *holders: Holder) -> "Meaning":
        """The first holder that says something wins."""
        properties: dict[str, Any] = {}
        for holder in reversed(holders):
            properties |= holder.properties or {}
        words = (
            word
            for each in holders
            for word in ((each.properties or {}).get("kind"), each.class_, getattr(each, "name", ""))
        )
        kind = next(filter(None, map(_kind_in, words)), None)
        if kind in ("secret door", "locked door"):
            return cls("door", properties | {kind.split()[0]: True})
        return cls(kind, properties)

    def flag(self, name: str) -> bool:
        return str(self.properties.get(name)).strip().lower() in ("true", "1", "yes")

    def number(self, name: str) -> float | None:
        try:
            value = float(self.properties.get(name, "nan"))
        except (ValueError, OverflowError):
            return None
        return value if math.isfinite(value) else None

    @property
    def state(self) -> str:
        stated = str(self.properties.get("state")).strip().lower()
        return next((each for each in ("locked", "open") if stated == each or self.flag(each)), "closed")

    @property
    def patch(self) -> dict[str, Any]:
        """The keys of its terrain, if it is any."""
        patch: dict[str, Any] = (
            {"kind": self.kind} if self.kind in TERRAIN_KINDS and self.kind != "open" else {}
        )
        if (cost := self.number("cost")) is not None:
            patch["cost"] = min(max(cost, 0.1), 1000)
        if elevation := self.number("elevation"):
            patch["elevation"] = min(max(elevation, -1000), 1000)
        return patch


def _kind_in(word: object) -> str | None:
    plain = " ".join(re.findall(r"[^\W\d_]+", str(word or "").lower()))
    return _KINDS.get(plain) or _KINDS.get(plain.removesuffix("s"))
