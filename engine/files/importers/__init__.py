"""Other tools' maps, as designs."""

from importlib import import_module
from pathlib import Path
from types import ModuleType

from engine.files.database import is_fight_file
from engine.files.design import Design, Progress, unwatched
from engine.files.design_files import is_bundle, read_design
from engine.files.disk import read_bytes
from engine.files.importers.recognition import format_at, recognised
from engine.files.importers.source import Source
from engine.scenario.problems import bad_file

_CONVERTERS = ("foundry", "picture", "tiled", "uvtt", "watabou")
"""Modules of this package. Each is imported when it is first needed, to keep start-up short."""


def design_from(path: Path, scene: str | None = None, progress: Progress = unwatched) -> Design:
    """Raises BadFile. Its notes list all that was dropped or approximated."""
    progress(0, "Reading the file")
    if path.is_file() and is_fight_file(path):
        raise bad_file(path, "this is a fight, not a map: open it to go on playing")
    kind, content = ("enfilade", None) if is_bundle(path) else recognised(read_bytes(path), path)
    if scene is not None and kind != "foundry":
        raise bad_file(path, "it holds only one map, so no scene can be chosen")
    progress(0.1, "Converting the map")
    source = Source(path, content, scene, progress)
    design = read_design(path) if kind == "enfilade" else _converter(kind).converted(source)
    progress(1, "Done")
    return design


def is_foreign(path: Path) -> bool:
    """Whether `design_from` would convert it."""
    return format_at(path) in _CONVERTERS


def scene_names(path: Path) -> list[str]:
    """Empty unless it holds several maps. No two are the same, and `design_from` takes each."""
    if format_at(path) != "foundry":
        return []
    names = list(_converter("foundry").by_name(recognised(read_bytes(path), path)[1]))
    return names if len(names) > 1 else []


def _converter(kind: str) -> ModuleType:
    return import_module(f"{__name__}.{kind}")
