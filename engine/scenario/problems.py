"""What is wrong with a file, and where."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

from pydantic import BaseModel, ValidationError

from engine.scenario.wording import counted, quoted, unknown

Place = Sequence[str | int]

_PHRASES = {
    "tuple_type": "should be a list",
    "dict_type": "should be an object",
    "model_type": "should be an object",
    "string_type": "should be text",
    "string_too_short": "should not be empty",
    "int_type": "should be a whole number",
    "int_parsing": "should be a whole number",
    "int_from_float": "should be a whole number",
    "float_type": "should be a number",
    "float_parsing": "should be a number",
    "bool_type": "should be true or false",
    "bool_parsing": "should be true or false",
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
        self.problems = tuple(problems)


def bad_file(file: object, cause: str, place: str = "") -> BadFile:
    """With one problem."""
    return BadFile(file, [Problem(place, cause)])


def path_to(place: Place) -> str:
    """A place in a JSON document, written as tokens[2].sheet.hp."""
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in place).removeprefix(".")


def problems_in(error: ValidationError, model: type[BaseModel], within: Place = ()) -> Iterator[Problem]:
    details = error.errors()
    for detail in details:
        place, kind, value = detail["loc"], detail["type"], detail["input"]
        if kind == "extra_forbidden":
            yield Problem(
                path_to([*within, *place[:-1]]), unknown("key", place[-1], _keys_at(model, place[:-1]))
            )
        elif kind == "missing":
            yield Problem(path_to([*within, *place[:-1]]), f"{quoted(place[-1])} is missing")
        elif kind == "too_short":
            # A list whose items are wrong is also reported as too short, having none left.
            if len(value) < (least := detail["ctx"]["min_length"]):
                yield Problem(path_to([*within, *place]), f"should have at least {counted(least, 'item')}")
        else:
            phrase = _PHRASES.get(kind) or detail["msg"].removeprefix("Value error, ").removeprefix("Input ")
            shown = f", not {quoted(value)}" if phrase.startswith("should") and value != "" else ""
            yield Problem(path_to([*within, *place]), phrase.replace("'", '"') + shown)


def _keys_at(model: type[BaseModel], place: Place) -> list[str]:
    for part in place:
        if part in model.model_fields:
            model = _model_within(model.model_fields[str(part)].annotation) or model
    return [field.alias or name for name, field in model.model_fields.items()]


def _model_within(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next((found for part in get_args(annotation) if (found := _model_within(part))), None)
