"""Following walls on from the ends of the examples, as a pen would: as straight as it can, however faint."""

from collections.abc import Iterator, Sequence

import numpy as np

from engine.editing.tracing.lines import Line, points_of
from engine.editing.tracing.raster import Frame, Pixels

_STRIDE = 0.35
_AHEAD = np.linspace(0.2, 0.9, 8)
_TURNS = np.radians(np.arange(-105, 106, 15))
_STIFFNESS = 0.25
_FAINTEST = 0.06
_REACH = 3
"""In pixels. The pen stops this near to a line."""


def followed(examples: Sequence[Line], stops: Sequence[Line], likelihood: Pixels, frame: Frame) -> list[Line]:
    """Each line ends where its wall fades, leaves the picture, or meets another line or one of the stops."""
    is_taken, roots = frame.drawn([*examples, *stops], 2 * _REACH + 1), np.sqrt(likelihood.clip(0))

    def walk(point: complex, heading: complex) -> Iterator[tuple[float, float]]:
        while True:
            yield point.real, point.imag
            x, y = np.rint(frame.to_pixels(np.array([point.real, point.imag]))).astype(int)
            is_taken[max(y - _REACH, 0) : y + _REACH + 1, max(x - _REACH, 0) : x + _REACH + 1] = True
            headings = heading * np.exp(1j * _TURNS)
            rays = (point + headings[:, None] * _AHEAD).ravel()
            values = frame.values_at(roots, np.column_stack([rays.real, rays.imag]))
            strengths = values.reshape(len(_TURNS), -1).mean(axis=1) ** 2
            best = (strengths * (1 - _STIFFNESS * abs(_TURNS))).argmax()
            point, heading = point + _STRIDE * headings[best], headings[best]
            place = np.array([[point.real, point.imag]])
            is_open = frame.holds(frame.to_pixels(place)) & ~frame.values_at(is_taken, place)
            if strengths[best] < _FAINTEST or not is_open.all():
                return

    ends = [
        (complex(*end), complex(*end) - complex(*before))
        for points in map(points_of, examples)
        for end, before in (points[:2], points[:-3:-1])
    ]
    paths = (list(walk(end, away / abs(away))) for end, away in ends if away)
    return [Line(path) for path in paths if len(path) > 3]
