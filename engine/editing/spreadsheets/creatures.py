"""Reading and writing a spreadsheet of creatures. Its columns come from the game's sheet model."""

import difflib
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError

from engine.editing.library import CREATURE_FIELDS, with_all_fields
from engine.editing.spreadsheets.notation import Library, Notation, fields_of
from engine.editing.spreadsheets.table import Row, column_letters, read_table, table_bytes
from engine.fight.actions.ruleset import RuleSet
from engine.files.disk import write_atomically
from engine.scenario.model import TokenSpec
from engine.scenario.problems import BadFile, Problem, bad_file, validation_problems
from engine.scenario.wording import plain_spelling, quoted, spelled_as, unknown

Creatures = Mapping[str, dict[str, Any]]
"""By name. Each is `{"token": ..., "sheet": ...}`, as in the user's library."""

MOST_ROWS = 1000
_MOST_COLUMNS = 500
_MOST_PROBLEMS = 50
_EXAMPLES = 2
_IN_CELLS = ("size", "darkvision", "light")
_PLACEHOLDER = {"id": "token", "cell": (0, 0)}
_BLANKS = ("", "-", "\u2013", "\u2014", "n/a")
_TOTALS = ("total", "totals", "subtotal", "grand total", "sum", "average")
_FORMULA_ERROR = re.compile(r"#([A-Z/0]+[!?]|N/A|#+)|Err:\d+")
_OTHER_SPELLINGS = {"armor": "armour", "defense": "defence"}


class Column(NamedTuple):
    heading: str
    part: str
    """The `token` or the `sheet`."""
    key: str


_NAME = Column("name", "token", "name")


@dataclass(frozen=True)
class CreatureRow:
    number: int
    name: str
    fields: dict[str, dict[str, Any]]
    """The cells that are filled in, under `token` and `sheet`."""
    places: Mapping[tuple[str, str], str]
    """The name of each column in a message, by its part and key."""

    def place_of(self, part: str, key: str) -> str:
        return ", ".join(filter(None, (f"row {self.number}", self.places.get((part, key)))))


@dataclass(frozen=True)
class Spreadsheet:
    path: Path
    rows: Sequence[CreatureRow]
    warnings: Sequence[Problem]


class CreatureFormat:
    """The spreadsheet format of one game. `own` holds the user's weapons, which a cell may name."""

    def __init__(self, rules: type[RuleSet], own: Library) -> None:
        self._rules, self._notation = rules, Notation(rules.library(), own)
        self._models: dict[str, type[BaseModel]] = {"token": TokenSpec, "sheet": rules.sheet_model}
        self._bases = rules.library().get("creatures", {})

    @cached_property
    def columns(self) -> list[Column]:
        taken = ("name", *CREATURE_FIELDS)
        sheet = (
            Column("sheet " * (key in taken) + key.replace("_", " "), "sheet", key)
            for key in fields_of(self._rules.sheet_model)
        )
        token = (Column(key + " (cells)" * (key in _IN_CELLS), "token", key) for key in CREATURE_FIELDS)
        return [_NAME, *sheet, *token]

    @property
    def examples(self) -> Creatures:
        """The rows of a template: some of the game's creatures, written out."""
        examples = {
            f"Example {name}": {"token": each.get("token", {}), "sheet": each.get("sheet", {})}
            for name, each in list(self._bases.items())[:_EXAMPLES]
        }
        return examples or {"Example": {"token": {}, "sheet": {}}}

    def read(self, path: Path) -> Spreadsheet:
        """Raises BadFile, which names each bad cell."""
        table = read_table(path, self._header_score)
        if (header := next(table, None)) is None:
            raise bad_file(path, 'no row has the heading "name"; start from the template')
        if any(header.cells[_MOST_COLUMNS:]):
            raise bad_file(path, f"it has more than the limit of {_MOST_COLUMNS} columns")
        columns, warnings = self._columns_under(header, path)
        rows, problems = dict[str, CreatureRow](), list[Problem]()
        for count, row in enumerate((each for each in table if each.cells != header.cells), 1):
            if count > MOST_ROWS:
                raise bad_file(path, f"it has more than the limit of {MOST_ROWS:,} rows")
            first_cell, *others = filter(None, row.cells)
            if not others or first_cell.casefold().rstrip(":") in _TOTALS:
                cause = f"{quoted(first_cell)} is taken for a {'total' if others else 'title'}, and left out"
                warnings.append(Problem(f"row {row.number}", cause, "warning"))
            elif len(problems) < _MOST_PROBLEMS:
                creature = self._read_row(row, header, columns, problems)
                first = rows.setdefault(name_key(creature.name), creature)
                if creature.name and first is not creature:
                    cause = f"{quoted(creature.name)} is also in row {first.number}"
                    problems.append(Problem(creature.place_of("token", "name"), cause))
        if problems:
            raise BadFile(path, problems[:_MOST_PROBLEMS])
        if not rows:
            raise bad_file(path, "no row below its headings has a name and anything more")
        return Spreadsheet(path, list(rows.values()), warnings)

    def check(self, row: CreatureRow, creature: dict[str, Any]) -> Iterator[Problem]:
        """The problems of a creature that was made from this row, each at its cell."""
        if (base := creature["sheet"].get("base")) is not None and self._bases and base not in self._bases:
            yield Problem(row.place_of("sheet", "base"), unknown("creature", base, self._bases))
            return
        for part, model in self._models.items():
            try:
                model.model_validate({**(_PLACEHOLDER if part == "token" else {}), **creature[part]})
            except ValidationError as error:
                for problem in validation_problems(error, model):
                    key, *inner = re.findall(r"[^.\[\]]+", problem.place) or [""]
                    within = (f"item {int(each) + 1}" if each.isdecimal() else each for each in inner)
                    yield Problem(row.place_of(part, key), ": ".join((*within, problem.cause)))

    def values_of(self, creature: dict[str, Any]) -> dict[str, dict[str, Any]]:
        """Every field of a creature's token and sheet, with what it takes from its `base`."""
        sheet = with_all_fields(self._rules.sheet_model, creature["sheet"])
        usual = self._rules.token_defaults(sheet.get("base"))
        token = with_all_fields(TokenSpec, {**_PLACEHOLDER, **usual, **creature["token"]})
        return {"token": {key: token.get(key) for key in CREATURE_FIELDS}, "sheet": sheet}

    def write(self, path: Path, creatures: Creatures, decimal_comma: bool = False) -> None:
        """Raises BadFile."""
        header: list[str | float] = [each.heading for each in self.columns]
        rows = [header, *(self._cells(*each) for each in creatures.items())]
        try:
            write_atomically(path, table_bytes(rows, decimal_comma))
        except OSError as error:
            raise bad_file(path, f"cannot be written: {error.strerror}") from None

    @cached_property
    def _columns_by_spelling(self) -> dict[str, Column]:
        health = [each for each in self.columns if each.key in self._rules.sheet_with_health(1)][:1]
        return {
            **{word: each for each in health for word in ("health", "hitpoints", "hp")},
            **{_heading_key(each.key): each for each in self.columns},
            **{_heading_key(each.heading): each for each in self.columns},
        }

    def _header_score(self, cells: Sequence[str]) -> int:
        columns = {self._columns_by_spelling.get(_heading_key(each)) for each in set(cells)} - {None}
        return len(columns) if _NAME in columns else 0

    def _columns_under(self, header: Row, path: Path) -> tuple[dict[int, Column], list[Problem]]:
        """The columns by index, and warnings. Raises BadFile, as for a heading that seems misspelt."""
        columns, problems, warnings = dict[int, Column](), list[Problem](), list[Problem]()
        headings = [each.heading for each in self.columns]
        for index, heading in enumerate(header.cells):
            if not heading or heading.startswith("#"):
                continue
            place = f"row {header.number}, column {column_letters(index)}"
            if (column := self._columns_by_spelling.get(_heading_key(heading))) is None:
                if not difflib.get_close_matches(heading[:100].lower(), headings, cutoff=0.75):
                    cause = f"{quoted(heading)} is not on this game's sheets, and is left out"
                    warnings.append(Problem(place, cause, "warning"))
                    continue
                cause = unknown("heading", heading, headings)
                problems.append(Problem(place, f"{cause}. To leave the column out, put # before its heading"))
            elif column in columns.values():
                problems.append(Problem(place, f"an earlier column is for {quoted(column.heading)} too"))
            else:
                columns[index] = column
        if problems:
            raise BadFile(path, problems)
        return columns, warnings

    def _read_row(
        self, row: Row, header: Row, columns: Mapping[int, Column], problems: list[Problem]
    ) -> CreatureRow:
        places = {
            (each.part, each.key): f"column {column_letters(index)} ({header.cells[index]})"
            for index, each in columns.items()
        }
        creature = CreatureRow(row.number, "", {"token": {}, "sheet": {}}, places)
        for index, text in enumerate(row.cells):
            if column := columns.get(index):
                try:
                    if text.casefold() not in _BLANKS:
                        creature.fields[column.part][column.key] = self._value(column, text)
                except ValueError as error:
                    problems.append(Problem(creature.place_of(column.part, column.key), str(error)))
            elif text and not any(header.cells[index : index + 1]):
                place = f"row {row.number}, column {column_letters(index)}"
                problems.append(Problem(place, f"{quoted(text)} has no heading above it"))
                break
        problems += self.check(creature, creature.fields)
        if not (name := creature.fields["token"].pop("name", "")):
            problems.append(Problem(creature.place_of("token", "name"), "the name is missing"))
        return replace(creature, name=name)

    def _value(self, column: Column, text: str) -> Any:
        if _FORMULA_ERROR.fullmatch(text):
            raise ValueError(f"the spreadsheet could not work out its formula, and saved {text}")
        if column == _NAME:
            return " ".join(text.split())
        text = spelled_as(text, self._bases) if column.key == "base" else text
        return self._notation.read(column.key, fields_of(self._models[column.part])[column.key], text)

    def _cells(self, name: str, creature: dict[str, Any]) -> list[str | float]:
        values = self.values_of(creature)
        base = {key: value for key, value in values["sheet"].items() if key == "base" and value}
        blank, usual = (self.values_of({"token": {}, "sheet": each}) for each in ({}, base))
        cells: list[str | float] = [name]
        for _, part, key in self.columns[1:]:
            value = values[part][key]
            if isinstance(value, int | float) and not isinstance(value, bool):
                cells.append(value)
            elif value == blank[part].get(key) == usual[part].get(key) and _says_nothing(value):
                cells.append("")
            else:
                cells.append(self._text(part, key, values[part]))
        return cells

    def _text(self, part: str, key: str, record: dict[str, Any]) -> str:
        """A value in the notation, or as JSON if the notation would lose some of it."""
        model, value = self._models[part], record[key]
        text = self._notation.write(key, fields_of(model)[key], value)
        if not isinstance(value, list | dict):
            return text
        with suppress(ValueError):
            again = {**record, key: self._notation.read(key, fields_of(model)[key], text)}
            if with_all_fields(model, (_PLACEHOLDER if part == "token" else {}) | again)[key] == value:
                return text
        return json.dumps(value, ensure_ascii=False)


def name_key(name: str) -> str:
    """Names that differ only in case or spacing are one name."""
    return " ".join(name.casefold().split())


def _heading_key(heading: str) -> str:
    key = plain_spelling(heading)
    for spelling, ours in _OTHER_SPELLINGS.items():
        key = key.replace(spelling, ours)
    return key


def _says_nothing(value: Any) -> bool:
    return isinstance(value, dict) or value in (None, "", [])
