"""Checks on the file to which a command writes a scenario. Each raises BadFile."""

from pathlib import Path

from engine.files.scenarios.scenario_files import BUNDLE_SUFFIX
from engine.scenario.problems import bad_file


def check_suffix(output: Path) -> None:
    if output.suffix.lower() not in (".json", BUNDLE_SUFFIX):
        raise bad_file(output, f"the name should end in .json or {BUNDLE_SUFFIX}")


def check_is_free(output: Path, may_replace: bool) -> None:
    if output.exists() and not may_replace:
        raise bad_file(output, "it exists already; choose another name, or add --force")
