"""Finding and changing every place and point in a document, or in a piece of one."""

from collections.abc import Callable, Iterator
from typing import Any

from engine.space.units import Cell, Point

POINT_KEYS = ("point", "points", "corner")
PLACE_KEYS = ("cell", "cells", "enters", "start_cells", "from", "to", "via")
UNPLACED_KEYS = ("sheet", "settings")


def is_pair(value: Any) -> bool:
    """Whether the value is two numbers. Items and traps are not validated here, so they can hold anything."""
    is_sequence = isinstance(value, list | tuple)
    return is_sequence and len(value) == 2 and all(isinstance(part, int | float) for part in value)


def is_place(value: Any) -> bool:
    has_level = isinstance(value, list | tuple) and len(value) == 3 and isinstance(value[2], str)
    return is_pair(value[:2] if has_level else value)


def as_place(value: Any) -> Cell:
    return (int(value[0]), int(value[1]), value[2]) if value[2:] else (int(value[0]), int(value[1]))


def places_in(value: Any) -> Iterator[Cell]:
    return map(as_place, _found(value, "", PLACE_KEYS))


def points_in(value: Any) -> Iterator[Point]:
    return ((each[0], each[1]) for each in _found(value, "", POINT_KEYS))


def with_places(value: Any, change: Callable[[Cell], Cell | None]) -> Any:
    """Change each place. One that becomes None is left out of its list, or is None if it is in no list."""
    return _changed(value, "", PLACE_KEYS, lambda each: (new := change(as_place(each))) and list(new))


def with_points(value: Any, change: Callable[[Point], Point]) -> Any:
    return _changed(value, "", POINT_KEYS, lambda each: list(change((each[0], each[1]))))


def only_here(value: Any) -> Any:
    """Without the places that name a level."""
    return with_places(value, lambda place: place if len(place) == 2 else None)


def _found(value: Any, key: str, keys: tuple[str, ...]) -> Iterator[Any]:
    if key in keys and is_place(value):
        yield value
    elif isinstance(value, list | tuple) and not is_pair(value):
        for item in value:
            yield from _found(item, key, keys)
    elif isinstance(value, dict) and key not in UNPLACED_KEYS:
        for name, item in value.items():
            yield from _found(item, name, keys)


def _changed(value: Any, key: str, keys: tuple[str, ...], change: Callable[[Any], Any]) -> Any:
    if key in keys and is_place(value):
        return change(value)
    if isinstance(value, list | tuple) and not is_pair(value):
        items = ((item, _changed(item, key, keys, change)) for item in value)
        return [new for old, new in items if new is not None or old is None]
    if isinstance(value, dict) and key not in UNPLACED_KEYS:
        return {name: _changed(item, name, keys, change) for name, item in value.items()}
    return value
