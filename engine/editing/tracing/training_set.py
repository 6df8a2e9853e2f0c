"""The profiles to learn from: on the examples, beside them, across them, and anywhere."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from scipy.spatial import KDTree

from engine.editing.tracing.lines import Line, segments_of
from engine.editing.tracing.profiles import ACROSS, DIRECTIONS, OFFSETS, Profiles, direction_at
from engine.editing.tracing.raster import PIXELS_A_CELL, Pixels
from engine.space.units import Floats, Ints

_ON_WALLS = 3000
_BESIDE = 1500
_ACROSS = 400
_ANYWHERE = 5000
_PATCHED = 3000
_REJECTED = 1000
_SHARE_MOVED = 0.7
_BLANK = 20
"""Ground with less contrast than this, in levels of brightness, is sampled less often."""
_CLEARANCE = 0.17 * PIXELS_A_CELL
_GREY = np.array([0, 128, 128, 0, 0], np.float32)

Places = tuple[Floats, Ints]
"""Pixels, and a direction at each."""


class TrainingSet(NamedTuple):
    profiles: Pixels
    is_wall: Pixels


def training_set(
    profiles: Profiles,
    examples: Sequence[Line],
    existing: Sequence[Line],
    rejected: Sequence[Line],
    lookalikes: Places | None = None,
) -> TrainingSet:
    """Nothing is learnt from the existing lines that are not examples. The lookalikes are not walls."""
    sampler = _Sampler(profiles, [*examples, *existing])
    chance = sampler.chance
    pixels, directions = sampler.on(examples, chance.normal(0, 0.6, _ON_WALLS))
    # A wall may lie anywhere between two pixels, so each sample is mixed with its neighbour.
    before, after = (sampler.read((pixels + way * ACROSS[directions], directions)) for way in (-0.5, 0.5))
    walls = before + (after - before) * chance.random((_ON_WALLS, 1, 1))
    # Other walls stand on other floors, in other light.
    walls = sampler.relit(
        sampler.moved(walls, _half_widths(walls) - chance.integers(2, size=(2, len(walls))))
    )
    beside = sampler.on(examples, chance.uniform(3, 12, _BESIDE) * chance.choice((-1, 1), _BESIDE))
    pixels, directions = sampler.on(examples, chance.normal(0, 2, _ACROSS))
    patches = sampler.read_off_walls(sampler.anywhere(_PATCHED))
    others = [
        sampler.relit(sampler.read_off_walls(beside)),
        sampler.read((pixels, (directions + chance.integers(3, DIRECTIONS - 2, _ACROSS)) % DIRECTIONS)),
        sampler.read_off_walls(sampler.anywhere(_ANYWHERE)),
        # Without these, the seams that moving leaves would be taken for the sign of a wall.
        sampler.moved(patches, chance.integers(3, 7, (2, len(patches)))),
    ]
    if rejected:
        others.append(sampler.read(sampler.on(rejected, chance.normal(0, 1, _REJECTED))))
    if lookalikes:
        others.append(sampler.read(lookalikes))
    samples = np.concatenate([walls, *others], dtype=np.float32)
    return TrainingSet(samples, np.arange(len(samples)) < len(walls))


def _half_widths(profiles: Pixels) -> Ints:
    """For each side of each profile, the pixels from its middle to its outermost strong edge."""
    steps = np.diff(profiles[..., :4] * (1, 2, 2, 0.5), axis=1)
    edges = np.sqrt((steps**2).sum(axis=2) / np.diff(OFFSETS))
    is_strong = edges > 0.5 * edges[:, 2:-2].max(axis=1, keepdims=True)
    reaches = (-OFFSETS[:-1], OFFSETS[1:])
    return np.array([np.where(is_strong & (reach <= 6), reach, 0).max(axis=1) for reach in reaches])


class _Sampler:
    def __init__(self, profiles: Profiles, walls: Sequence[Line]) -> None:
        self._profiles, self._frame = profiles, profiles.frame
        self._walls = KDTree(self._frame.to_pixels(shapely.get_coordinates(shapely.segmentize(walls, 0.06))))
        self.chance = np.random.default_rng(0)

    def on(self, lines: Sequence[Line], shifts: Floats) -> Places:
        """A random place along the lines for each shift, moved sideways by that many pixels."""
        ends, count = self._frame.to_pixels(segments_of(lines)), len(shifts)
        spans = ends[:, 1] - ends[:, 0]
        lengths = np.hypot(*spans.T)
        chosen = self.chance.choice(len(ends), count, p=lengths / lengths.sum())
        angles = np.arctan2(spans[chosen, 1], spans[chosen, 0]) + self.chance.normal(0, 0.05, count)
        directions = direction_at(angles)
        pixels = ends[chosen, 0] + self.chance.random((count, 1)) * spans[chosen]
        return pixels + shifts[:, None] * ACROSS[directions], directions

    def anywhere(self, count: int) -> Places:
        """Half of them are level or upright, as most lines in a map are. Few are on blank ground."""
        chance, wanted, count = self.chance, count, 4 * count
        pixels = chance.random((count, 2)) * self._frame.shape[::-1] - 0.5
        square = chance.integers(2, size=count) * (DIRECTIONS // 2)
        directions = np.where(chance.random(count) < 0.5, square, chance.integers(DIRECTIONS, size=count))
        contrast = np.ptp(self._profiles.near(pixels, directions)[..., 0], axis=1).clip(1, _BLANK)
        chosen = chance.choice(count, wanted, p=contrast / contrast.sum())
        return pixels[chosen], directions[chosen]

    def read(self, places: Places) -> Pixels:
        return self._profiles.near(*places).astype(np.float32)

    def read_off_walls(self, places: Places) -> Pixels:
        pixels, directions = places
        is_clear = np.isinf(self._walls.query(pixels, distance_upper_bound=_CLEARANCE)[0])
        is_kept = is_clear & self._frame.holds(pixels)
        return self.read((pixels[is_kept], directions[is_kept]))

    def moved(self, profiles: Pixels, half_widths: Ints) -> Pixels:
        """On most sides of the profiles, replace what lies beyond their width with some other place."""
        for side, widths in zip((-1, 1), half_widths, strict=True):
            is_moved = self.chance.random((len(profiles), 1)) < _SHARE_MOVED
            is_replaced = is_moved & (side * OFFSETS > widths.clip(2)[:, None])
            profiles = np.where(is_replaced[..., None], self.read(self.anywhere(len(profiles))), profiles)
        return profiles

    def relit(self, profiles: Pixels) -> Pixels:
        gain = np.exp(self.chance.normal(0, 0.1, (len(profiles), 1, 1)))
        tint = self.chance.normal(0, 2, (len(profiles), 1, len(_GREY))) * (_GREY > 0)
        relit: Pixels = ((profiles - _GREY) * gain + _GREY + tint).astype(np.float32)
        return relit
