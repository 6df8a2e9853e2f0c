"""Importing files as the floors of a new building, or as levels of the scenario in the editor."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from app.editor import saving
from app.editor.draft import Draft
from app.ui.background_work import Cancelled, run_in_background
from app.ui.messages import report_problems
from app.window.edit_mode import EditMode
from app.window.floors_dialog import FloorsDialog
from engine.editing.building.floor_files import FloorFile, arranged, check_count, read_floor
from engine.editing.building.stacking import building_of
from engine.editing.levels import elevations_of
from engine.files.importers import needs_import
from engine.files.scenarios.raw_scenario import RawScenario
from engine.scenario.problems import BadFile

_MAPS = (
    "Maps and pictures (*.json *.enfilade *.dd2vtt *.df2vtt *.uvtt "
    "*.tmx *.tmj *.db *.png *.jpg *.jpeg *.webp)"
)


class FloorImport:
    def __init__(self, window: QWidget, editing: EditMode) -> None:
        self._window, self._editing = window, editing

    def browse(self) -> None:
        if paths := self._ask("Choose a file for each floor"):
            self.open(paths)

    def browse_for_levels(self) -> None:
        if (screen := self._editing.scenario) and (paths := self._ask("Choose the level's map")):
            screen.inspector.commit()
            screen.view.tool.reset()
            draft = screen.draft
            ground = FloorFile(draft.path or Path("This scenario"), draft.raw, "")
            self._attempt(partial(self._arrange, paths, ground, partial(self._add_to, draft)))

    def open(self, paths: Sequence[Path]) -> None:
        def open_building(raw: RawScenario) -> None:
            if self._editing.open_import(raw, takes_default_rules=all(map(needs_import, paths))):
                saving.show_notes(self._window, "The floors are imported.", raw.notes)

        self._attempt(partial(self._arrange, paths, None, open_building))

    def _ask(self, title: str) -> list[Path]:
        return [
            *map(Path, QFileDialog.getOpenFileNames(self._window, title, "", f"{_MAPS};;All files (*)")[0])
        ]

    def _arrange(
        self, paths: Sequence[Path], ground: FloorFile | None, use: Callable[[RawScenario], None]
    ) -> None:
        check_count(paths)
        reads = ((path, partial(read_floor, path, self._editing.scene_in(path))) for path in paths)
        files = [run_in_background(self._window, f"Reading {path.name}", read) for path, read in reads]
        dialog = FloorsDialog(self._window, arranged(files, ground), keeps_ground=ground is not None)

        def finish() -> None:
            floors = dialog.floors
            use(run_in_background(self._window, "Joining the floors", lambda _: building_of(floors)))

        dialog.accepted.connect(partial(self._attempt, finish))
        dialog.open()

    def _add_to(self, draft: Draft, raw: RawScenario) -> None:
        before = draft.whole
        added = [id for id in elevations_of(raw.document) if id not in elevations_of(before)]
        draft.pictures |= raw.pictures
        draft.edit_whole("Add a level from a file", raw.document, added[0])
        if draft.whole is not before:
            saving.show_notes(self._window, "The level is added.", raw.notes)

    def _attempt(self, work: Callable[[], None]) -> None:
        try:
            with suppress(Cancelled):
                work()
        except BadFile as error:
            report_problems(self._window, f"{Path(str(error.file)).name} cannot be a floor.", error.problems)
