"""JSON as people's editors save it."""

import json
from pathlib import Path
from typing import Any

from engine.files.disk import read_bytes
from engine.scenario.problems import bad_file
from engine.scenario.wording import quoted


class BadJson(Exception):
    def __init__(self, cause: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(cause)
        self.line, self.column = line, column


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a byte order mark; failing those, Windows-1252."""
    encoding = json.detect_encoding(data)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        if encoding != "utf-8" or b"\0" in data:
            raise BadJson("it is not text, or is cut short") from None
        return data.decode("cp1252", errors="replace")


def parse_json(text: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        is_cut = not text[error.pos :].strip() or error.msg.startswith("Unterminated")
        cause = "it ends too soon" if is_cut else error.msg[0].lower() + error.msg[1:].removesuffix(" at")
        raise BadJson(f"not valid JSON: {cause}", error.lineno, error.colno) from None
    except RecursionError:
        raise BadJson("it is nested too deeply") from None
    except ValueError:
        raise BadJson("it holds a number with too many digits") from None


def read_json(path: Path) -> Any:
    return json_in(read_bytes(path), path)


def json_in(data: bytes, file: object) -> Any:
    try:
        text = decode(data)
        if not text.strip():
            raise BadJson("the file is empty")
        return parse_json(text)
    except BadJson as error:
        place = f"line {error.line}, column {error.column}" if error.line else ""
        raise bad_file(file, str(error), place) from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) < len(pairs):
        keys = [key for key, _ in pairs]
        repeated = next(key for number, key in enumerate(keys) if key in keys[:number])
        raise BadJson(f"the key {quoted(repeated)} stands twice in one object")
    return result
