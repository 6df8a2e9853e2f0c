"""The scenarios that ship with the product."""

from pathlib import Path

from engine.scenario.problems import BadFile, Problem
from engine.scenario.wording import listed

_MAPS = Path(__file__).resolve().parents[2] / "maps"
FIRST_FIGHT = _MAPS.with_name("assets") / "first-fight.json"


def bundled_scenarios() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_MAPS.glob("*.json"))}


def locate(name: str) -> Path:
    """The file of this name or, if there is none, the bundled scenario."""
    path, bundled = Path(name), bundled_scenarios()
    try:
        if name.lower() in bundled and not path.is_file():
            return bundled[name.lower()]
        if path.exists():
            return path
    except OSError as error:
        raise BadFile(name, [Problem("", f"cannot be read: {error.strerror}")]) from None
    raise BadFile(name, [Problem("", f"no such file; the bundled scenarios are {listed(list(bundled))}")])
