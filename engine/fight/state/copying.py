"""A quick `dataclasses.replace`, for the values that every step changes many times."""

from typing import Any, TypeVar

ValueT = TypeVar("ValueT")


def changed(value: ValueT, **changes: Any) -> ValueT:
    """Only for a frozen dataclass that has no `__post_init__` and caches nothing."""
    copy = object.__new__(type(value))
    fields = copy.__dict__
    fields |= value.__dict__
    for name in changes:
        if name not in fields:
            raise TypeError(f"{type(value).__name__} has no field {name}")
    fields |= changes
    return copy
