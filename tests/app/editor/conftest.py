import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox, QScrollArea

from tests.app.driver import LEFT, PLAIN, Driver


class Designer(Driver):
    @property
    def screen(self):
        return self.window.editing.current or self.window.play

    @property
    def draft(self):
        return self.window.editing.current.draft

    @property
    def situation(self):
        return self.draft.situation if self.window.editing.current else super().situation

    def entries(self, key):
        return self.draft.document.get(key, [])

    def trace(self, *places):
        handle, (first, *others) = self.window.windowHandle(), map(self.spot, places)
        QTest.mousePress(handle, LEFT, PLAIN, first)
        for spot in others:
            QTest.mouseMove(handle, spot)
        QTest.mouseRelease(handle, LEFT, PLAIN, others[-1])
        self.settle()

    def fill_in(self, name, text):
        field = self._showing(QLineEdit, name)
        for area in self.window.findChildren(QScrollArea):
            if area.isAncestorOf(field):
                area.ensureWidgetVisible(field)
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)
        self.settle()
        self.screen.view.setFocus()

    def control(self, key):
        self.key(key, Qt.KeyboardModifier.ControlModifier)

    def dialog(self):
        self.settle()
        return QApplication.activeModalWidget()

    def close_dialog(self, accepts=True):
        dialog = self.dialog()
        dialog.accept() if accepts else dialog.reject()
        self.window.activateWindow()
        self.settle()


@pytest.fixture
def answers(monkeypatch):
    """Stands in for the user at file dialogs and prompts."""

    class Answers:
        path, button, asked = None, QMessageBox.StandardButton.Discard, []

    Answers.asked = []
    for name in ("getSaveFileName", "getOpenFileName"):
        monkeypatch.setattr(QFileDialog, name, lambda *_, **__: (str(Answers.path or ""), ""))
    monkeypatch.setattr(
        QMessageBox, "exec", lambda box: (Answers.asked.append(box.text()), Answers.button)[1]
    )
    return Answers


@pytest.fixture
def edit(answers, play, window, tmp_path):
    """Opens a scenario in the editor, and returns a hand to edit it with."""

    def open_(document):
        path = tmp_path / "scenario.json"
        path.write_text(json.dumps(document))
        assert window.open(path, to_edit=True) is None
        return Designer(window)

    yield open_
    answers.button = QMessageBox.StandardButton.Discard
