"""The dialog that exports or prints the map, with its choices and a preview."""

import os
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from platformdirs import user_documents_path
from PySide6.QtCore import QSettings, Signal
from PySide6.QtWidgets import QButtonGroup, QCheckBox, QComboBox, QFileDialog, QRadioButton, QWidget

from app.canvas.export_options import PAPERS, UVTT_SUFFIXES, Crop, ExportOptions, ExportView, default_view
from app.canvas.exporting import box_of, export, key_for, levels_in, page_count, renderer_for, why_refused
from app.canvas.level_stack import levels_upward
from app.canvas.printing import is_printed, pages_for, title_of, usual_paper
from app.editor.saving import show_notes
from app.ui.background_work import Cancelled, run_in_background
from app.ui.dialogs import Dialog
from app.ui.folders import file_name
from app.ui.layouts import STRETCH, hbox, vbox
from app.ui.messages import may_write, warn
from app.ui.widgets import closing_buttons, dialog_button, label, named, number_box
from app.window.export_preview import ExportPreview
from engine.fight.state.loaded_scenario import LoadedScenario
from engine.fight.state.situation import Situation
from engine.scenario.problems import BadFile
from engine.scenario.wording import counted, sentence
from engine.space.space import Geometry

_FORMATS = {".pdf": "PDF, to print", ".png": "PNG picture", ".uvtt": "Universal VTT, for other tools"}
_VIEWS: dict[ExportView, tuple[str, str]] = {
    "mat": ("A clean mat", "No tokens, fog or secrets"),
    "players": ("What the players have seen", "With their tokens and their fog"),
    "key": ("A one-page key for the GM", "With notes, creatures and traps listed"),
    "gm": ("Everything the GM sees", "Secrets included"),
}
_CROP_NAMES = ("First column", "First row", "Last column", "Last row")
_SIDE_WIDTH = 290


class ExportDialog(Dialog):
    written = Signal(str)
    """Carries a sentence that says so."""

    def __init__(self, parent: QWidget, situation: Situation, settings: QSettings) -> None:
        super().__init__(parent, "Export or print the map")
        self._situation, self._settings, grid = situation, settings, situation.grid
        self._whole: Crop = 0, 0, grid.columns - 1, grid.rows - 1
        self._renderer_for = lru_cache(1)(
            lambda level, suffix, options: renderer_for(situation.showing(level), suffix, options)
        )
        self.preview, self.summary = ExportPreview(grid), label(wrap=True)
        self.format, self.paper = named(QComboBox(), "Format"), named(QComboBox(), "Paper")
        for suffix, words in _FORMATS.items():
            self.format.addItem(words, suffix)
        self.level = named(QComboBox(), "Level")
        self.level.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._list_levels(None)
        self.paper.addItems(PAPERS)
        self.paper.setCurrentText(str(settings.value("export/paper", usual_paper())))
        self.views = {view: QRadioButton(words) for view, (words, _) in _VIEWS.items()}
        self.views[default_view(self.suffix)].setChecked(True)
        self.saves_ink = QCheckBox("Save ink: lines on white")
        self._crop = [
            named(number_box(0, self._whole[2 + n % 2], self._whole[n]), name)
            for n, name in enumerate(_CROP_NAMES)
        ]
        self._uncrop = dialog_button("Whole map", "small", lambda: self.set_crop(self._whole))
        cancel, self.confirm = closing_buttons(self, "Export…", self._write)
        vbox(
            (hbox(self._choices(), (self.preview, 1), spacing=16), 1),
            hbox((self.summary, 1), cancel, self.confirm),
            on=self,
        )

        group = QButtonGroup(self)
        for each in self.views.values():
            group.addButton(each)
        self.format.currentIndexChanged.connect(self._change_format)
        self.preview.cropped.connect(self.set_crop)
        changes = (
            group.buttonClicked,
            self.level.activated,
            self.paper.currentIndexChanged,
            self.saves_ink.toggled,
        )
        for signal in (*changes, *(box.valueChanged for box in self._crop)):
            signal.connect(self._refresh)
        self._refresh()

    @property
    def suffix(self) -> str:
        return str(self.format.currentData())

    @property
    def options(self) -> ExportOptions:
        view = next(view for view, button in self.views.items() if button.isChecked())
        level = self.level.currentData()
        if self.suffix in UVTT_SUFFIXES:
            return ExportOptions(view, level=level)
        left, top, right, bottom = (box.value() for box in self._crop)
        crop = None if (left, top, right, bottom) == self._whole else (left, top, right, bottom)
        return ExportOptions(view, self.paper.currentText(), crop, self.saves_ink.isChecked(), level)

    def set_crop(self, crop: Crop) -> None:
        for box, value in zip(self._crop, crop, strict=True):
            box.blockSignals(True)
            box.setValue(value)
            box.blockSignals(False)
        self._refresh()

    def _choices(self) -> QWidget:
        side = QWidget()
        side.setFixedWidth(_SIDE_WIDTH)
        left, top, right, bottom = self._crop
        views = (
            vbox(self.views[view], hbox(24, label(hint, "muted"), spacing=0), spacing=0)
            for view, (_, hint) in _VIEWS.items()
        )
        vbox(
            vbox(label("FORMAT", "heading"), self.format, 6),
            *([vbox(label("LEVEL", "heading"), self.level, 6)] if self._situation.layout.levels else []),
            vbox(label("SHOW", "heading"), *views, 6),
            vbox(label("PAPER", "heading"), self.paper, self.saves_ink, 6),
            hbox(label("CROP", "heading"), STRETCH, self._uncrop),
            hbox((label("Columns", "muted"), 1), (left, 1), label("to", "muted"), (right, 1)),
            hbox((label("Rows", "muted"), 1), (top, 1), label("to", "muted"), (bottom, 1)),
            label("Or drag over the map in the preview.", "muted"),
            STRETCH,
            on=side,
            margins=0,
        )
        return side

    def _list_levels(self, chosen: str | None) -> None:
        situation = self._situation
        self.level.clear()
        if not situation.layout.levels:
            return
        if self.suffix == ".pdf":
            self.level.addItem("Every level", None)
        for id in reversed(levels_upward(situation)):
            self.level.addItem(situation.scenario.level_name(id), id)
        if chosen or self.suffix != ".pdf":
            self.level.setCurrentIndex(self.level.findData(chosen or situation.shown_level))

    def _change_format(self) -> None:
        self._list_levels(self.level.currentData())
        is_uvtt = self.suffix in UVTT_SUFFIXES
        if is_uvtt and self.options.view in ("players", "key"):
            self.views["mat" if self.options.view == "players" else "gm"].setChecked(True)
        for each in (self.views["players"], self.views["key"], self.saves_ink, *self._crop):
            each.setEnabled(not is_uvtt)
        self._refresh()

    def _refresh(self) -> None:
        suffix, options, grid = self.suffix, self.options, self._situation.grid
        self.paper.setEnabled(suffix == ".pdf" or options.view == "key")
        self._uncrop.setEnabled(options.crop is not None)
        refusal = why_refused(self._situation, suffix, options)
        self.confirm.setEnabled(refusal is None)
        # A crop that is half typed may be back to front.
        shown = replace(options, crop=None) if refusal else options
        box, paper = box_of(grid, shown.crop), self.paper.currentText()
        levels = [each.shown_level for each in levels_in(self._situation, suffix, shown)]
        level = self._situation.shown_level if self._situation.shown_level in levels else levels[0]
        if options.view == "key":
            key = key_for(self._situation.showing(level), shown)
            self.preview.show_source(key, box, [], can_crop=False)
            lead, notes = f"One page of {paper}{' for each level' * (len(levels) > 1)}", key.warnings
        else:
            view: ExportView = "mat" if suffix in UVTT_SUFFIXES else options.view
            renderer, notes = self._renderer_for(
                level, suffix, ExportOptions(view, saves_ink=options.saves_ink)
            )
            pages = (
                [
                    page
                    for row in pages_for(box, paper)
                    for page in row
                    if is_printed(renderer.situation, page)
                ]
                if suffix == ".pdf" and not refusal
                else []
            )
            self.preview.show_source(renderer, box, pages, can_crop=suffix not in UVTT_SUFFIXES)
            count = page_count(self._situation, shown) if suffix == ".pdf" and not refusal else 0
            lead = self._description(shown, count, skips_pages=renderer.situation.viewer is not None)
        causes = [refusal] if refusal else [lead, *(note.cause for note in notes)]
        self.summary.setText(" ".join(f"{sentence(cause)}." for cause in causes))

    def _description(self, options: ExportOptions, pages: int, skips_pages: bool) -> str:
        left, top, right, bottom = options.crop or self._whole
        size = f"{right - left + 1} × {bottom - top + 1} {self._situation.grid.cell_name}"
        if self.suffix in UVTT_SUFFIXES:
            secrets = "walls" if options.view == "mat" else "doors"
            return f"{size}, with walls, doors and lights but no tokens. Secret doors become plain {secrets}"
        paper = f"{'at most ' * skips_pages}{counted(pages, 'page')} of {options.paper}"
        return f"{size} on {paper}. Print at 100%, for one inch a cell" if pages else size

    def _write(self) -> None:
        if (path := self._ask_for_path()) is None:
            return
        self._settings.setValue("export/paper", self.paper.currentText())
        # With caches of its own, as the window goes on painting from the usual ones.
        situation, geometry = self._situation, Geometry(self._situation.space.layout)
        loaded = LoadedScenario(situation.scenario, situation.rules, geometry, situation.loaded.pictures)
        write = partial(export, Situation(loaded, situation.state), path, self.options)
        try:
            with suppress(Cancelled):
                notes = run_in_background(self, f"Writing {path.name}", write)
                self.accept()
                show_notes(self.parentWidget() or self, f"{path.name} is written.", notes)
                self.written.emit(f"{path.name} is written")
        except BadFile as error:
            warn(self, str(error))

    def _ask_for_path(self) -> Path | None:
        suffixes = UVTT_SUFFIXES if self.suffix in UVTT_SUFFIXES else (self.suffix,)
        level, situation = self.options.level, self._situation
        title = title_of(situation.showing(level)) if level else situation.scenario.name
        suggestion = user_documents_path() / (file_name(title) + self.suffix)
        kinds = f"{self.format.currentText()} ({' '.join(f'*{each}' for each in suffixes)})"
        name, _ = QFileDialog.getSaveFileName(self, "Export the map", os.fspath(suggestion), kinds)
        if not name or name.lower().endswith(suffixes):
            return Path(name) if name else None
        # The dialog has asked only about the name without its suffix.
        path = Path(name + self.suffix)
        return path if may_write(self, path) else None
