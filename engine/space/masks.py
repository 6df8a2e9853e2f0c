"""Sets of whole-numbered points, as bits in square chunks, so that a change touches little."""

from collections.abc import Iterator, Mapping

import numpy as np

from engine.space.units import Flags, Ints

Mask = Mapping[tuple[int, int], bytes]
"""By the chunk's column and row. Its bits run down each column in turn."""

SIDE = 64
FULL = b"\xff" * (SIDE * SIDE // 8)
_EMPTY = bytes(len(FULL))


def bits_of(chunk: bytes) -> Flags:
    """Indexed by column, then row."""
    return np.unpackbits(np.frombuffer(chunk, np.uint8)).reshape(SIDE, SIDE).view(np.bool_)


def chunk_of(bits: Flags) -> bytes:
    return np.packbits(bits).tobytes()


def mask_of(points: Ints) -> Mask:
    mask = {}
    for key, members in _by_chunk(points):
        bits = np.zeros((SIDE, SIDE), np.bool_)
        bits[tuple((points[members] % SIDE).T)] = True
        mask[key] = chunk_of(bits)
    return mask


def points_of(mask: Mask) -> Ints:
    parts = (np.argwhere(bits_of(mask[key])) + np.multiply(key, SIDE) for key in sorted(mask))
    return np.concatenate([np.empty((0, 2), np.intp), *parts])


def holds(mask: Mask, points: Ints) -> Flags:
    result = np.zeros(len(points), np.bool_)
    for key, members in _by_chunk(points) if mask else ():
        if key in mask:
            result[members] = bits_of(mask[key])[tuple((points[members] % SIDE).T)]
    return result


def united(mask: Mask, other: Mask) -> Mask:
    """The first mask itself, if the other adds nothing."""
    changed = {}
    for key, chunk in other.items():
        own = mask.get(key, _EMPTY)
        if (
            own not in (chunk, FULL)
            and (both := _as_bytes(int.from_bytes(own) | int.from_bytes(chunk))) != own
        ):
            changed[key] = both
    return {**mask, **changed} if changed else mask


def without(mask: Mask, other: Mask) -> Mask:
    left = {
        key: int.from_bytes(chunk) & ~int.from_bytes(other.get(key, _EMPTY)) for key, chunk in mask.items()
    }
    return {key: _as_bytes(bits) for key, bits in left.items() if bits}


def _as_bytes(bits: int) -> bytes:
    return bits.to_bytes(len(FULL))


def _by_chunk(points: Ints) -> Iterator[tuple[tuple[int, int], Ints]]:
    keys = points // SIDE
    order = np.lexsort(keys.T)
    starts = np.flatnonzero(np.diff(keys[order], axis=0).any(axis=1)) + 1
    for members in np.split(order, starts) if len(points) else ():
        column, row = keys[members[0]].tolist()
        yield (column, row), members
