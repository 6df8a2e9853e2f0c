"""Many positions that one token might take, on any level and at any altitude, measured all at once."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.fight.state.situation import Situation
from engine.fight.state.token import Token
from engine.space.units import Cell, Floats, Ints, altitude_of, level_of, plan_array


class Sighting(NamedTuple):
    """Each array has an entry for each position."""

    distances: Floats
    own_cover: Ints
    their_cover: Ints


class Positions:
    def __init__(self, situation: Situation, token: Token, places: Sequence[Cell]) -> None:
        """A place in the air is an `air_cell`."""
        self._situation, self._size, self.places = situation, token.size, places
        layers = defaultdict[tuple[str, float], list[int]](list)
        for number, place in enumerate(places):
            layers[level_of(place), altitude_of(place)].append(number)
        cells = plan_array(places)
        self._layers = [(*layer, np.array(numbers), cells[numbers]) for layer, numbers in layers.items()]
        self._sightings: dict[str, Sighting] = {}

    def __len__(self) -> int:
        return len(self.places)

    @cached_property
    def heights(self) -> Floats:
        """Of the token's feet."""
        heights = np.zeros(len(self))
        for level, altitude, numbers, cells in self._layers:
            heights[numbers] = self._situation.space.obstacles.surfaces(cells, level) + altitude
        return heights

    def seen_from(self, other: Token) -> Sighting:
        if other.id not in self._sightings:
            self._sightings[other.id] = self._seen_from(other)
        return self._sightings[other.id]

    def _seen_from(self, other: Token) -> Sighting:
        situation, field_of = self._situation, self._situation.space.cover_field
        distances, (own, theirs) = np.zeros(len(self)), np.zeros((2, len(self)), np.intp)
        for level, altitude, numbers, cells in self._layers:
            field = field_of(other.cell, other.altitude, altitude)
            distances[numbers], own[numbers], theirs[numbers] = field.over(cells, level)
            if other.size > 1 or self._size > 1:
                footprints = (situation.grid.footprint(self.places[each], self._size) for each in numbers)
                parts = plan_array(part for footprint in footprints for part in footprint)
                fields = (field_of(cell, other.altitude, altitude) for cell in situation.cells(other))
                spans = np.min([each.over(parts, level)[0] for each in fields], axis=0)
                distances[numbers] = spans.reshape(len(cells), -1).min(axis=1)
        return Sighting(distances, own, theirs)
