"""The storeys of a Foundry scene: its own levels, those of the Levels module, or those its floors imply."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from engine.files.importers.foundry.scene import Placeable, Scene, Tile, Wall, number_in
from engine.files.importers.foundry.stairways import stair_heights
from engine.files.importers.walls import round_number
from engine.scenario.model import MOST_LEVELS, STOREY


@dataclass(frozen=True, eq=False)
class Storey:
    """Its heights are in the scene's own unit."""

    bottom: float
    top: float = math.inf
    name: str = ""
    id: str | None = None
    """Version 14's."""
    picture: str | None = None


class Storeys:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._sliver = min(1, scene.cell_length / 4)
        """With the Levels module, a storey ends one unit under the next."""
        self.all = sorted(self._own() or self._by_module(), key=lambda each: each.bottom)
        if scene.levels:
            self.ground = min(self.all, key=lambda each: (abs(each.bottom), each.id != scene.first_level))
        else:
            self.ground = min(self.all, key=lambda each: abs(each.bottom - scene.ground_height))
            if scene.picture and self.ground.bottom > scene.ground_height + self._sliver:
                self.ground = Storey(scene.ground_height, self.ground.bottom)
                self.all = sorted([*self.all, self.ground], key=lambda each: each.bottom)

    @property
    def elevations(self) -> dict[Storey, float]:
        """In cells above the ground. Version 14 lets levels share a height, and those are stacked."""
        found, number = {self.ground: 0.0}, self.all.index(self.ground)
        for direction, run in ((1, self.all[number:]), (-1, self.all[number::-1])):
            for last, storey in pairwise(run):
                rise = (storey.bottom - last.bottom) / self._scene.cell_length or direction * STOREY
                found[storey] = round_number(found[last] + rise)
        return found

    def at(self, height: float, among: list[Storey] | None = None) -> Storey:
        """The highest storey that starts at or under this height, or else the lowest."""
        among = among or self.all
        under = [each for each in among if each.bottom <= height + self._sliver / 2]
        return max(under, key=lambda each: (each.bottom, each is self.ground), default=among[0])

    def listed(self, ids: tuple[str, ...]) -> list[Storey]:
        return [each for each in self.all if each.id in ids or not (ids and self._scene.levels)]

    def home_of(self, thing: Placeable) -> Storey | None:
        """None if it is only on levels that the scene lacks."""
        height = (
            self._scene.elevation_of(thing)
            if isinstance(thing, Tile)
            else thing.height_or(self.ground.bottom)
        )
        return self.at(height, among) if (among := self.listed(thing.levels)) else None

    def altitude_of(self, thing: Placeable, storey: Storey) -> float:
        """In cells. The Levels module's range says only which storey a thing is on."""
        return round_number(
            max((thing.elevation or storey.bottom) - storey.bottom, 0) / self._scene.cell_length
        )

    def spans_of(self, wall: Wall) -> Iterator[tuple[Storey, float | None, float | None]]:
        """Each storey that a wall stands in, with its bottom and top there in cells, or None for no end."""
        bottom = -math.inf if wall.bottom is None else wall.bottom
        top = math.inf if wall.top is None else wall.top
        for storey in self.listed(wall.levels) if bottom < top else ():
            ceiling = min((each.bottom for each in self.all if each.bottom > storey.bottom), default=math.inf)
            lip = 0 if storey is self.all[0] else self._sliver
            if top <= storey.bottom + lip or bottom >= ceiling - self._sliver:
                continue
            is_full = top >= (min(storey.top, ceiling - self._sliver) if self.all[1:] else math.inf)
            low, high = ((each - storey.bottom) / self._scene.cell_length for each in (bottom, top))
            yield storey, round_number(low) if low > 0 else None, None if is_full else round_number(high)

    def _own(self) -> list[Storey]:
        return [
            Storey(
                each.bottom or 0, math.inf if each.top is None else each.top, each.name, each.id, each.picture
            )
            for each in self._scene.levels
        ]

    def _by_module(self) -> list[Storey]:
        """Of ranges that start at about the same height, the narrowest is the storey."""
        kept: list[Storey] = []
        found = sorted(self._declared(), key=lambda each: each.top - each.bottom) or self._implied()
        for storey in found:
            if all(abs(storey.bottom - each.bottom) >= self._scene.cell_length for each in kept):
                kept.append(storey)
            if len(kept) > MOST_LEVELS + 1:
                break
        return kept or [Storey(self._scene.ground_height)]

    def _declared(self) -> Iterator[Storey]:
        entries = self._scene.module_levels
        for entry in entries if isinstance(entries, list) else ():
            if isinstance(entry, dict):
                entry = [entry.get(key) for key in ("bottom", "top", "name")]
            if isinstance(entry, list) and entry[1:] and (bottom := number_in(entry[0])) is not None:
                top, name = number_in(entry[1]), entry[2] if entry[2:] else ""
                yield Storey(bottom, math.inf if top is None else top, str(name or ""))

    def _implied(self) -> list[Storey]:
        """A raised tile is a floor if it has a range, or if walls, stairs or tokens stand at its height."""
        scene = self._scene
        built_on = {*(wall.bottom for wall in scene.walls), *stair_heights(scene), scene.ground_height}
        stood_on = {token.elevation for token in scene.tokens}
        heights = {
            height
            for tile in scene.tiles
            if tile.picture and not tile.hidden
            if (height := scene.elevation_of(tile)) in built_on
            or tile.range_top is not None
            or (height in stood_on and not (tile.is_roof or tile.fades))
        }
        heights |= {*stair_heights(scene), *[scene.ground_height] * bool(scene.picture)}
        tops = {scene.elevation_of(tile): tile.range_top for tile in scene.tiles if tile.range_top}
        nearest_first = sorted(
            filter(math.isfinite, heights), key=lambda each: abs(each - scene.ground_height)
        )
        return [Storey(height, tops.get(height, math.inf)) for height in nearest_first]
