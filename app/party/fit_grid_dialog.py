"""The editor's Fit grid tool on its own, for the picture of a quick fight."""

from collections.abc import Sequence

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from app.canvas.gestures import Gestures
from app.editor.draft import Draft
from app.editor.tools.picture import FitGridTool
from app.editor.view import EditorView
from app.play.arguments_strip import ArgumentsStrip
from app.play.toast import Toast
from app.ui.dialogs import Dialog
from app.ui.layouts import vbox
from app.ui.widgets import label, panel_frame
from engine.fight.state.commands import Parameter
from engine.files.scenarios.raw_scenario import RawScenario

_STRIP_HEIGHT = 92


class FitGridDialog(Dialog):
    def __init__(self, parent: QWidget, raw: RawScenario, notice: str) -> None:
        super().__init__(parent, "Fit the grid")
        self.resize(self.screen().availableSize().boundedTo(QSize(1040, 780)))
        self.draft = Draft(raw)
        self.draft.setParent(self)
        self._tool = _BareFitGridTool(self.draft)
        self.view = EditorView(self.draft, self._tool)
        self._tool.pixel = lambda: 1 / self.view.camera.scale
        self._under_strip = panel_frame()
        self._under_strip.setFixedHeight(_STRIP_HEIGHT)
        self._strip = ArgumentsStrip(self, self._under_strip)
        heading = label(f"{notice} Check the magenta grid against the picture.".strip(), wrap=True)
        vbox(heading, (self.view, 1), self._under_strip, on=self)
        Gestures(self.view).menu_wanted.connect(lambda: self._tool.reset())
        self.draft.changed.connect(self._refresh)
        self.draft.refused.connect(Toast(self.view).say)
        self._tool.form_changed.connect(self._show_form)
        self._tool.closed.connect(self.accept)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._show_form()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._strip.reposition()

    def _refresh(self) -> None:
        self.view.show_situation(self.draft.situation)
        self.view.fit()
        self._tool.fill_in_options()

    def _show_form(self) -> None:
        self._tool.fill_in_options()
        self._strip.show_form(self._tool)
        self.view.setFocus()


class _BareFitGridTool(FitGridTool):
    """Nothing is placed on a quick fight's map yet, so there is nothing to keep on the art."""

    @property
    def needs(self) -> Sequence[Parameter]:
        return [each for each in super().needs if each.key != "moves_parts"]
