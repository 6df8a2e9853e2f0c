"""Automatic copies of unsaved work, to recover after a crash."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from app.editor.draft import Draft
from app.ui.folders import drafts_folder
from engine.files.disk import write_atomically
from engine.files.fights.database import is_fight_file
from engine.files.scenarios.scenario_files import read_raw_scenario, write_raw_scenario
from engine.scenario.problems import BadFile, bad_file

_PAUSE = 1000
_COPIES_KEPT = 10
_COPIES = "copy-*.json"
_ORIGIN = "origin.txt"
_DIGEST = "digest.txt"


def _lock_on(folder: Path) -> QLockFile | None:
    lock = QLockFile(str(folder / "lock"))
    lock.setStaleLockTime(0)
    return lock if lock.tryLock(0) else None


def abandoned() -> list[Path]:
    """The last copy of each draft that no running editor holds."""
    copies = (sorted(folder.glob(_COPIES)) for folder in drafts_folder().glob("*") if folder.is_dir())
    return [each[-1] for each in copies if each and _lock_on(each[-1].parent)]


def is_copy(path: Path) -> bool:
    return path.parent.parent == drafts_folder().resolve()


def origin_of(copy: Path) -> Path | None:
    """The scenario or the fight that was being edited."""
    with suppress(OSError, ValueError):
        return Path(text) if (text := (copy.parent / _ORIGIN).read_text("utf-8")) else None
    return None


def recovered(copy: Path, draft: Draft | None = None) -> Draft:
    """The recovered draft, with the earlier copies as its undo history. Raises BadFile.

    Given the draft of a fight's map, the copies are applied to that.\n"""
    is_of_a_fight = draft is not None
    for each in sorted(copy.parent.glob(_COPIES)):
        with suppress(BadFile):
            raw = read_raw_scenario(each)
            draft = draft or Draft(raw, is_saved=False)
            draft.pictures.update(raw.pictures)
            draft.edit_whole("Recovered change", raw.document)
    if draft is None:
        raise bad_file(copy, "none of the copies of this draft can be read")
    if not is_of_a_fight and (origin := origin_of(copy)) and not is_fight_file(origin):
        draft.path = origin
        with suppress(OSError, ValueError):
            draft.digest = (copy.parent / _DIGEST).read_text("ascii")
    return draft


class DraftBackup(QObject):
    def __init__(self, draft: Draft, folder: Path | None = None) -> None:
        """`folder` holds the copies that the draft was recovered from."""
        super().__init__(draft)
        self._draft, self._folder = draft, folder
        self._lock = _lock_on(folder) if folder else None
        self._timer = QTimer(self, singleShot=True, interval=_PAUSE)
        self._timer.timeout.connect(self.keep)
        draft.changed.connect(self._note_change)
        if draft.is_modified and not folder:
            self._timer.start()

    def keep(self) -> None:
        self._timer.stop()
        try:
            if self._folder is None:
                drafts_folder().mkdir(parents=True, exist_ok=True)
                self._folder = Path(tempfile.mkdtemp(prefix="", dir=drafts_folder()))
                self._lock = _lock_on(self._folder)
            copies = sorted(self._folder.glob(_COPIES))
            number = int(copies[-1].stem.partition("-")[2]) + 1 if copies else 0
            write_atomically(self._folder / _ORIGIN, str(self._draft.path or "").encode("utf-8", "replace"))
            write_atomically(self._folder / _DIGEST, (self._draft.digest or "").encode())
            write_raw_scenario(self._folder / f"copy-{number:08}.json", self._draft.raw)
            for old in copies[: 1 - _COPIES_KEPT]:
                old.unlink()
        except (OSError, BadFile) as error:
            self._draft.refuse(f"No copy of your work could be kept against a crash. Save it. {error}")

    def discard(self) -> None:
        self._timer.stop()
        self._lock = None
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)
        self._folder = None

    def _note_change(self) -> None:
        if not self._draft.is_modified:
            self.discard()
        elif not self._timer.isActive():
            self._timer.start()
