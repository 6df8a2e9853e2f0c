"""Small phrases that messages share."""

import difflib
import json
from collections.abc import Collection, Container, Iterable, Sequence
from itertools import count, islice

_LONGEST_QUOTE = 60


def quoted(value: object) -> str:
    """A value as it would stand in a JSON file, cut short if need be."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 3] + "..."


def unknown(what: str, name: object, known: Iterable[str]) -> str:
    nearest = difflib.get_close_matches(str(name)[:200].lower(), list(known), n=1, cutoff=0)
    hint = f"; the nearest known one is {quoted(nearest[0])}" if nearest else "; there are none"
    return f"unknown {what} {quoted(name)}{hint}"


def listed(words: Sequence[str], joiner: str = "and") -> str:
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(number: float, noun: str) -> str:
    return f"{number:g} {noun}" + ("" if number == 1 else "s")


def signed(number: float) -> str:
    return f"{number:+g}".replace("-", "−")


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def unused_name(name: str, taken: Container[str], joint: str = " ") -> str:
    return (
        name
        if name not in taken
        else next(new for n in count(2) if (new := f"{name}{joint}{n}") not in taken)
    )


def numbered(name: str, copies: int, taken: Collection[str]) -> list[str]:
    """Names that are not taken. One alone needs no number."""
    names = (f"{name} {number}" for number in count(1 + (copies == 1)))
    unused = [*islice((each for each in names if each not in taken), copies)]
    return [name] if copies == 1 and name not in taken else unused


def percent(chance: float) -> str:
    """Only what is impossible is 0%, and only what is certain is 100%."""
    return "<1%" if 0 < chance <= 0.005 else ">99%" if 0.995 <= chance < 1 else f"{chance:.0%}"
