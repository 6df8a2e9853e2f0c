"""Errors and warnings about a file, each with its place in the file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

from pydantic import BaseModel, ValidationError

from engine.scenario.wording import counted, quoted, unknown

Place = Sequence[str | int]

_EXPECTED_TYPES = {
    "a list": ("tuple", "list", "set", "frozen", "iterable"),
    "an object": ("dict", "model", "mapping", "dataclass"),
    "text": ("string",),
    "a whole number": ("int",),
    "a number": ("float",),
    "a finite number": ("finite",),
    "true or false": ("bool",),
}
"""What we call each expected type, and the first words of the pydantic error types that mean it."""
_BOUNDS = {
    "ge": "at least",
    "gt": "more than",
    "le": "at most",
    "lt": "less than",
    "multiple_of": "a multiple of",
}


@dataclass(frozen=True)
class Problem:
    place: str
    cause: str
    severity: Literal["error", "warning"] = "error"

    def report(self, file: object) -> str:
        return ": ".join(part for part in (str(file), self.severity, self.place, self.cause) if part)


class BadFile(Exception):
    def __init__(self, file: object, problems: Sequence[Problem]) -> None:
        super().__init__("\n".join(problem.report(file) for problem in problems))
        self.file, self.problems = file, tuple(problems)


def bad_file(file: object, cause: str, place: str = "") -> BadFile:
    """Return a BadFile that has one problem."""
    return BadFile(file, [Problem(place, cause)])


def format_place(place: Place) -> str:
    """Write a place in a JSON document as text, such as tokens[2].sheet.hp."""
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in place).removeprefix(".")


def validation_problems(
    error: ValidationError, model: type[BaseModel], within: Place = ()
) -> Iterator[Problem]:
    """Turn pydantic's errors into problems in our own words. `within` is put before each place."""
    for detail in error.errors():
        place, kind, value = detail["loc"], detail["type"], detail["input"]
        context = detail.get("ctx", {})
        if kind == "extra_forbidden":
            place, cause = place[:-1], unknown("key", place[-1], _keys_at(model, place[:-1]))
        elif kind == "missing" and isinstance(place[-1], int):
            place, cause = place[:-1], "has too few items"
        elif kind == "missing":
            place, cause = place[:-1], f"{quoted(place[-1])} is missing"
        elif kind == "too_short" and len(value) >= context["min_length"]:
            continue  # A list whose items are wrong is also reported as too short, having none left.
        else:
            cause = _length_message(kind, context, value) or _value_message(kind, context, value)
        yield Problem(format_place([*within, *(part for part in place if part != "[key]")]), cause)


def _length_message(kind: str, context: dict[str, Any], value: Any) -> str | None:
    noun = "character" if kind.startswith("string") else "item"
    if kind.endswith("too_long"):
        return f"has {len(value):,} {noun}s, more than the limit of {context['max_length']:,}"
    if kind.endswith("too_short"):
        least = counted(context["min_length"], noun)
        return "should not be empty" if least == "1 character" else f"should have at least {least}"
    return None


def _value_message(kind: str, context: dict[str, Any], value: Any) -> str:
    if kind in ("value_error", "assertion_error"):
        cause = str(context["error"])
    elif kind in ("literal_error", "enum"):
        cause = "should be " + context["expected"].replace("'", '"')
    elif bound := next((key for key in _BOUNDS if key in context), None):
        cause = f"should be {_BOUNDS[bound]} {context[bound]:,.12g}"
    elif kind == "string_unicode":
        return "holds half of a character, such as a lone \\ud83d"
    else:
        wanted = (name for name, words in _EXPECTED_TYPES.items() if kind.partition("_")[0] in words)
        if kind == "string_pattern_mismatch" or (name := next(wanted, None)) is None:
            return f"cannot be {quoted(value)}"
        cause = f"should be {name}"
    return f"{cause}, not {quoted(value)}" if cause.startswith("should") and value != "" else cause


def _keys_at(model: type[BaseModel], place: Place) -> list[str]:
    for part in place:
        fields = {field.alias or name: field for name, field in model.model_fields.items()}
        if part in fields:
            model = _model_within(fields[str(part)].annotation) or model
    return [field.alias or name for name, field in model.model_fields.items()]


def _model_within(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next((found for part in get_args(annotation) if (found := _model_within(part))), None)
