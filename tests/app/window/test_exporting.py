"""The export dialog, and the switches for what lies over a picture."""

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from app.canvas.export_options import ExportOptions
from app.editor.tools.walls import WallTool
from app.window.export_dialog import ExportDialog
from engine.fight.visibility.view import View
from tests.engine.files.importers.maps import picture, written
from tests.support import drawn


@pytest.fixture
def pictured(tmp_path):
    written(tmp_path, picture(), "art.png")
    return drawn("A... .... ...b", picture={"file": "art.png", "size": [4, 3]})


def test_a_crop_is_dragged_on_the_preview_and_written(window, play, pictured, tmp_path, monkeypatch):
    play(pictured)
    window.menus.actions["export"].trigger()
    dialog = window.findChild(ExportDialog)
    assert (dialog.suffix, dialog.options.view) == (".pdf", "mat")
    assert "4 × 3 squares on 1 page" in dialog.summary.text()
    start, end = (dialog.preview.camera.to_view(each).toPoint() for each in ((2.5, 1.5), (1.5, 0.5)))
    QTest.mousePress(dialog.preview, Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(dialog.preview, end)
    QTest.mouseRelease(dialog.preview, Qt.MouseButton.LeftButton, pos=end)
    dialog.views["players"].click()
    dialog.format.setCurrentIndex(2)
    assert dialog.options == ExportOptions("mat")
    dialog.format.setCurrentIndex(1)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "out"), ""))
    dialog.confirm.click()
    with Image.open(tmp_path / "out.png") as image:
        assert image.size == (200, 200)


def test_the_gms_grid_switch_reaches_the_players_and_can_be_undone(window, play, pictured):
    play(pictured)
    switch, session = window.menus.actions["grid"], window.play.session
    assert switch.isChecked()
    switch.trigger()
    assert View(session.situation, "players").scenario.picture.has_grid and not switch.isChecked()
    session.undo()
    assert switch.isChecked()


def test_the_designer_switches_the_grid_and_draws_a_wall_over_the_picture(window, pictured, tmp_path):
    window.open(written(tmp_path, pictured), to_edit=True)
    editor = window.editing.current
    window.editing.menus.actions["grid"].trigger()
    editor.tools[WallTool].set_argument("drawn", True)
    editor.tools[WallTool].commit([(1, 0), (1, 2)])
    scenario = editor.draft.situation.scenario
    assert scenario.picture.has_grid and scenario.walls[0].drawn
    editor.draft.mark_saved(tmp_path / "map.json")
