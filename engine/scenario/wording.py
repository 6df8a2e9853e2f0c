"""Helpers for the wording of messages, and for choosing names."""

import difflib
import json
import re
import unicodedata
from collections.abc import Collection, Container, Iterable, Sequence
from itertools import chain, count, islice

from engine.scenario.fields import LONGEST_NAME

_LONGEST_QUOTE = 60


def quoted(value: object) -> str:
    """Return the value as JSON, shortened if it is long."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 3] + "..."


def unknown(what: str, name: object, known: Iterable[str]) -> str:
    """Return the message for an unknown name, with the nearest known name as a hint."""
    nearest = difflib.get_close_matches(str(name)[:200].lower(), list(known), n=1, cutoff=0)
    hint = f"; the nearest known one is {quoted(nearest[0])}" if nearest else "; there are none"
    return f"unknown {what} {quoted(name)}{hint}"


def spelled_as(word: str, known: Collection[str]) -> str:
    """Return the known word that differs from `word` only in case, width, spacing or final punctuation.

    If there is none, or more than one, return `word`.
    """
    if word in known:
        return word
    plain = plain_spelling(word)
    alike = [each for each in known if plain_spelling(each) == plain]
    return alike[0] if len(alike) == 1 else word


def plain_spelling(word: str) -> str:
    """Return the word without what `spelled_as` overlooks."""
    word = unicodedata.normalize("NFKC", word).casefold().replace("\u2019", "'")
    return re.sub(r"[\s_\u200b\u2010-\u2015-]+", "", word).rstrip(".,;:")


def listed(words: Sequence[str], joiner: str = "and") -> str:
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(number: float, noun: str) -> str:
    return f"{number:g} {noun}" + ("" if number == 1 else "s")


def signed(number: float) -> str:
    return f"{number:+g}".replace("-", "−")


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def unused_name(name: str, taken: Container[str], joint: str = " ") -> str:
    """Return the name, with a number added if it is taken, and shortened to fit the limit for names."""
    names = chain([name[:LONGEST_NAME]], (_ending_in(name, f"{joint}{number}") for number in count(2)))
    return next(each for each in names if each not in taken)


def numbered(name: str, copies: int, taken: Collection[str]) -> list[str]:
    """Return an unused name for each copy, such as "Goblin 1". A single copy needs no number."""
    if copies == 1:
        return [unused_name(name, taken)]
    names = (_ending_in(name, f" {number}") for number in count(1))
    return [*islice((each for each in names if each not in taken), copies)]


def _ending_in(name: str, ending: str) -> str:
    return name[: LONGEST_NAME - len(ending)] + ending


def percent(chance: float) -> str:
    """Write a chance as a percentage. Only an impossible one is 0%, and only a certain one is 100%."""
    return "<1%" if 0 < chance <= 0.005 else ">99%" if 0.995 <= chance < 1 else f"{chance:.0%}"
