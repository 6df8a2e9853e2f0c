"""The base class and the field types of the pydantic models that are read from files."""

import re
from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter

from engine.saved import saved
from engine.space.units import GROUND

_T = TypeVar("_T")
_LARGEST_NUMBER = 100_000
LONGEST_NAME = 200
LONGEST_TEXT = 20_000


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


def _reject_bool(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


def _normalise_keyword(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _require_pair(value: Any) -> Any:
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise ValueError("should be a pair of numbers, such as [3, 4]")
    return value


def _require_place(value: Any) -> Any:
    if not isinstance(value, list | tuple) or len(value) != 3 or not isinstance(value[2], str):
        if isinstance(value, list | tuple) and len(value) == 3:
            raise ValueError(
                'should be a pair of numbers, and then perhaps a level\'s id, as in [3, 4, "upper"]'
            )
        return _validator(False).validate_python(value)
    place = _validator(True).validate_python(value)
    return place[:2] if place[2] == GROUND else place


@cache
def _validator(has_level: bool) -> TypeAdapter[Any]:
    """A place is checked as one of its two forms, since a union would report the errors of both."""
    return TypeAdapter(tuple[Whole, Whole, Name] if has_level else PlanCellField)


def _require_two_ids(value: Any) -> Any:
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise ValueError('should be a pair of ids, such as ["camera", "relay"]')
    return value


def _require_colour(value: Any) -> str:
    if not (digits := re.fullmatch(r"#?([0-9a-f]{6})", str(value).strip().lower())):
        raise ValueError('should be a colour, such as "#ff8800"')
    return f"#{digits[1]}"


Whole = Annotated[int, Field(ge=-_LARGEST_NUMBER, le=_LARGEST_NUMBER), BeforeValidator(_reject_bool)]
Count = Annotated[int, Field(ge=0, le=_LARGEST_NUMBER), BeforeValidator(_reject_bool)]
Number = Annotated[float, Field(ge=-_LARGEST_NUMBER, le=_LARGEST_NUMBER), BeforeValidator(_reject_bool)]
Length = Annotated[float, Field(ge=0, le=_LARGEST_NUMBER), BeforeValidator(_reject_bool)]
Name = Annotated[str, Field(min_length=1, max_length=LONGEST_NAME)]
Text = Annotated[str, Field(max_length=LONGEST_TEXT)]
Counters = Annotated[dict[Name, Whole], Field(max_length=50)]
"""Numbers that the table keeps for itself, by name. No rule reads them."""
Keyword = Annotated[_T, BeforeValidator(_normalise_keyword)]
"""A word from a fixed vocabulary, in any case."""
Colour = Annotated[str, Field(json_schema_extra={"format": "color"}), BeforeValidator(_require_colour)]
PlanCellField = Annotated[tuple[Whole, Whole], BeforeValidator(_require_pair)]
CellField = Annotated[tuple[Whole, Whole] | tuple[Whole, Whole, Name], BeforeValidator(_require_place)]
"""A place: a cell of the ground, or a cell and the id of its level."""
PointField = Annotated[tuple[Number, Number], BeforeValidator(_require_pair)]
CableField = Annotated[tuple[Name, Name], BeforeValidator(_require_two_ids)]
_Extent = Annotated[Length, Field(gt=0)]
SizeField = Annotated[tuple[_Extent, _Extent], BeforeValidator(_require_pair)]
FileName = Annotated[str, Field(min_length=1, max_length=1000)]
"""A path from the scenario's folder, or within its bundle."""


@saved("editor_marks")
class EditorMarks(Model):
    group: Annotated[Count, Field(ge=1)] | None = None
    """Parts with the same number are selected together."""
    locked: bool = False


class MapPart(Model):
    """Something on the map that the editor can select."""

    editor: EditorMarks | None = Field(default=None, description="Its group and lock. Play ignores them.")
