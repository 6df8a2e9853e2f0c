"""Scoring evenly spaced lines, at every pitch and offset, along one axis of a picture."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from engine.files.importers.drawn_grid.marks import Marks
from engine.space.units import Floats

FINEST_PITCH = 7
FEWEST_LINES = 3

_STRIPS = 8
_NEIGHBOURHOOD = 41
_QUIET = 1.0
"""Marks that vary by less than this are no evidence, however plain their surroundings."""
_MOST_FROM_A_STRIP = 4
_DRIFT = 1.5
"""How many pixels the last tooth moves from one pitch to the next."""
_SAME_PITCH = 0.03


@dataclass(frozen=True)
class Combs:
    """The best comb at each pitch, for lines of one sign."""

    pitches: Floats
    scores: Floats
    offsets: Floats

    def best_near(self, pitch: float, tolerance: float) -> tuple[float, float]:
        """The pitch and offset of the best comb near this pitch. The nearer of two wins if they are close."""
        distance = np.abs(np.log(self.pitches / pitch)) / tolerance
        best = np.where(distance <= 1, self.scores * (1 - 0.2 * np.sqrt(distance)), -distance).argmax()
        return float(self.pitches[best]), float(self.offsets[best])


def pitches_for(width: float, height: float) -> Floats:
    """Every pitch worth trying on a picture of this size."""
    coarsest = max(min(width, height) / FEWEST_LINES, FINEST_PITCH + 1)
    logs: Floats = np.arange(math.log(FINEST_PITCH), math.log(coarsest), _DRIFT / max(width, height))
    return np.exp(logs)


def combs_of(marks: Marks, pitches: Floats) -> dict[int, Combs]:
    """The combs for dark lines under the key 1, and for light ones under -1."""
    profile = _profile(marks)
    length, padding = len(profile), math.ceil(pitches[-1]) + 1
    windows = sliding_window_view(np.pad(profile, (0, 2 * padding)).astype(np.float32), padding)
    scores, offsets = np.zeros((2, len(pitches))), np.zeros((2, len(pitches)))
    widths, starts = np.unique(np.ceil(pitches).astype(int), return_index=True)
    for width, start, end in zip(widths, starts, [*starts[1:], len(pitches)], strict=True):
        teeth = np.rint(pitches[start:end, None] * np.arange(math.ceil(length / pitches[start]))).astype(int)
        sums = windows[teeth.clip(max=length), :width].sum(axis=1)
        scores[:, start:end] = sums.max(axis=1), -sums.min(axis=1)
        offsets[:, start:end] = sums.argmax(axis=1), sums.argmin(axis=1)
    scores /= np.sqrt(length / pitches + 1)
    return {sign: Combs(pitches, scores[row], offsets[row] + 0.5) for row, sign in enumerate((1, -1))}


def peaks(pitches: Floats, scores: Floats, count: int) -> list[tuple[float, float]]:
    """The best scores, each with its pitch. No two are of nearly the same pitch."""
    found, logs = [], np.log(pitches)
    for _ in range(count):
        if scores[best := scores.argmax()] > 0:
            found.append((float(scores[best]), float(pitches[best])))
            scores = np.where(np.abs(logs - logs[best]) < _SAME_PITCH, 0, scores)
    return found


def _profile(marks: Marks) -> Floats:
    """How far each place stands out as a line. Strips vote alike, so no bold floor drowns a faint grid."""
    total = np.zeros(marks.shape[1])
    for strip in np.array_split(marks, min(_STRIPS, len(marks))):
        means = strip.mean(axis=0, dtype=np.float32)
        means = means - _local_mean(means)
        total += (means / (_local_mean(np.abs(means)) + _QUIET)).clip(-_MOST_FROM_A_STRIP, _MOST_FROM_A_STRIP)
    return total - _local_mean(total)


def _local_mean(values: Floats) -> Floats:
    padded = np.pad(values, _NEIGHBOURHOOD // 2, "reflect")
    return np.convolve(padded, np.full(_NEIGHBOURHOOD, 1 / _NEIGHBOURHOOD), "valid")
