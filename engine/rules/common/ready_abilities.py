"""The ready abilities, which are written once and put into each game's own terms.

`ready.json` has lengths in cells. A value such as "$bonus" is looked up under the game in `terms.json`,
and its key is left out if the game has no such term.
"""

import json
from pathlib import Path
from typing import Any

_LENGTHS = ("range", "size", "within")
_IN_CELLS = "in_cells"


def ready_abilities(folder: Path, game: str) -> dict[str, Any]:
    """If a game's terms have no `cell`, each scenario chooses its unit, so lengths stay in cells."""
    ready, games = (json.loads((folder / name).read_text("utf-8")) for name in ("ready.json", "terms.json"))
    if (terms := games.get(game)) is None:
        return {}
    entries = {name: _in_terms(entry, terms) | {_IN_CELLS: True} for name, entry in ready.items()}
    return (
        {name: in_units(each, terms["cell"]) for name, each in entries.items()}
        if "cell" in terms
        else entries
    )


def in_units(ability: dict[str, Any], units_per_cell: float) -> dict[str, Any]:
    """The ability with its lengths in the game's unit, if they are in cells."""

    def scaled(value: Any, key: str) -> Any:
        if isinstance(value, dict):
            return {name: scaled(each, name) for name, each in value.items() if name != _IN_CELLS}
        if isinstance(value, list) and key != "do":
            return [scaled(each, key) for each in value]
        return value * units_per_cell if key in _LENGTHS and isinstance(value, int | float) else value

    return dict(scaled(ability, "")) if ability.get(_IN_CELLS) else ability


def _in_terms(value: Any, terms: dict[str, Any]) -> Any:
    if isinstance(value, dict):
        return {key: own for key, each in value.items() if (own := _in_terms(each, terms)) is not None}
    if isinstance(value, list):
        return [_in_terms(each, terms) for each in value]
    return terms.get(value[1:]) if isinstance(value, str) and value.startswith("$") else value
