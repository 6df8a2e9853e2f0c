"""Nothing that a designer has done is lost, and a fight's map can be put right."""

import json
import threading

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from app.editor import recovery
from app.library.entries import own_sections
from app.ui.background_work import Cancelled, run_in_background
from engine.files.fights.fight_file import read_fight
from tests.app.editor.conftest import Designer
from tests.support import drawn, wall

BUTTONS = QMessageBox.StandardButton


def test_leaving_asks_first(edit, answers, tmp_path):
    hand = edit(drawn("A....b"))
    hand.drag((0, 0), (1, 0))
    answers.button = BUTTONS.Cancel
    hand.press("Fights and scenarios")
    assert not hand.window.close()
    assert (len(answers.asked), hand.token("A").cell) == (2, (1, 0))
    answers.button = BUTTONS.Save
    hand.press("Fights and scenarios")
    assert json.loads((tmp_path / "scenario.json").read_text())["tokens"][0]["cell"] == [1, 0]


def test_leaving_asks_about_a_wall_that_is_half_drawn(edit, answers):
    hand = edit(drawn("A....b ...... ......"))
    hand.press("Wall")
    for corner in ((2.0, 0.0), (2.0, 2.0), (4.0, 2.0)):
        hand.click(corner)
    answers.button = BUTTONS.Cancel
    hand.press("Fights and scenarios")
    assert len(answers.asked) == 1
    assert hand.situation.scenario.walls[-1].points == ((2, 0), (2, 2), (4, 2))


def test_a_scenario_is_not_saved_over_another_tools_map(edit, answers, tmp_path):
    hand = edit(drawn("A....b"))
    answers.path = tmp_path / "cave.dd2vtt"
    answers.path.write_text("the original")
    hand.window.menus.actions["save-as"].trigger()
    assert (answers.path.read_text(), hand.draft.path.name) == ("the original", "cave.dd2vtt.json")


def test_a_save_that_fails_says_why_and_keeps_the_work(edit, answers, tmp_path):
    hand = edit(drawn("A....b"))
    hand.drag((0, 0), (1, 0))
    answers.path = tmp_path / "nowhere" / "map.json"
    hand.window.menus.actions["save-as"].trigger()
    assert "map.json cannot be written" in hand.dialog().text()
    assert hand.draft.is_modified


def test_work_is_recovered_after_a_crash_with_the_state_before_a_mistake(edit, window, tmp_path):
    hand = edit(drawn("A....b"))
    keeper = window.editing._keeper
    hand.drag((0, 0), (1, 0))
    keeper.keep()
    hand.press("Delete")
    keeper.keep()
    assert recovery.abandoned() == []
    # As a crash would leave it: the lock is gone, and the copies are not.
    keeper._lock = keeper._folder = None
    window.show_start()
    window.start.drafts[0].click()
    assert (len(hand.situation.tokens), hand.draft.path) == (1, tmp_path / "scenario.json")
    hand.draft.undo()
    assert (hand.token("A").cell, hand.draft.is_modified) == ((1, 0), True)
    hand.window.menus.actions["save"].trigger()
    window.show_start()
    assert window.start.drafts == []


def test_save_asks_before_it_replaces_a_change_on_disk(edit, answers, tmp_path):
    hand, path = edit(drawn("A....b")), tmp_path / "scenario.json"
    save = hand.window.menus.actions["save"].trigger
    hand.drag((0, 0), (1, 0))
    save()
    hand.drag((1, 0), (2, 0))
    path.write_text(theirs := json.dumps(drawn("A....b", name="Theirs")))
    answers.button = BUTTONS.Cancel
    save()
    assert path.read_text() == theirs and hand.draft.is_modified and len(answers.asked) == 1
    answers.button = BUTTONS.Yes
    save()
    assert json.loads(path.read_text())["tokens"][0]["cell"] == [2, 0]
    path.write_text(theirs)
    answers.button, answers.path = BUTTONS.Save, tmp_path / "mine.json"
    save()
    assert path.read_text() == theirs and hand.draft.path == answers.path


def test_recovered_work_knows_that_its_file_has_changed(edit, window, tmp_path):
    hand = edit(drawn("A....b"))
    hand.drag((0, 0), (1, 0))
    (keeper := window.editing._keeper).keep()
    keeper._lock = keeper._folder = None
    (copy,) = recovery.abandoned()
    assert not recovery.recovered(copy).is_changed_on_disk
    (tmp_path / "scenario.json").write_text(json.dumps(drawn("A.b")))
    assert recovery.recovered(copy).is_changed_on_disk


def test_a_map_edit_in_mid_fight_is_recovered_with_its_fight(edit, play, window):
    play(drawn("A.....b ......."))
    hand = Designer(window)
    window.menus.actions["edit"].trigger()
    hand.settle()
    hand.press("Wall")
    hand.drag((4.0, 0.0), (4.0, 2.0))
    hand.press("Select")
    (keeper := window.editing._fights_keeper).keep()
    keeper._lock = keeper._folder = None
    play(drawn("X.y"))
    window.show_start()
    window.start.drafts[0].click()
    hand.settle()
    hand.press("Apply to the fight")
    assert window.play and not hand.situation.sees(hand.token("A"), hand.token("b"))
    assert recovery.abandoned() == []


def test_changes_to_the_library_can_be_undone_after_its_window_has_closed(edit):
    hand = edit(drawn("A....b"))

    def press(*names):
        for name in names:
            hand.dialog()._buttons[name].click()
        return own_sections(hand.draft)["creatures"]

    hand.press("My library")
    copied = press("Duplicate")
    hand.dialog()._title.setText("Grub")
    hand.dialog()._title.editingFinished.emit()
    assert list(renamed := press()) == ["Grub"] and press("Delete") == {}
    hand.close_dialog()
    hand.press("My library")
    assert [press("Undo") for _ in range(4)] == [renamed, copied, {}, {}]
    assert [press("Redo") for _ in range(4)] == [copied, renamed, {}, {}]


def test_a_copy_that_cannot_be_kept_is_reported(edit, window, home):
    hand = edit(drawn("A....b"))
    home.mkdir(exist_ok=True)
    (home / "drafts").write_text("in the way")
    hand.drag((0, 0), (1, 0))
    window.editing._keeper.keep()
    assert "No copy of your work could be kept" in hand.screen.toast.message.text()


def test_a_scenario_with_errors_opens_in_the_editor(edit, window, tmp_path):
    document = drawn("A#..b")
    document["tokens"][0]["cell"] = [1, 0]
    (tmp_path / "bad.json").write_text(json.dumps(document))
    window.open(tmp_path / "bad.json")
    assert "stands in a wall" in window.editing.current.toast.message.text()


def test_a_wall_is_fixed_in_mid_fight(edit, play, window):
    play(drawn("A.....b .......", wall("door", (1, 0), (1, 1), id="gate")))
    hand = Designer(window)
    hand.click((1.0, 0.5))
    hand.click((2, 0))
    window.table.switch()
    window.activateWindow()
    window.menus.actions["edit"].trigger()
    assert window.table.is_held
    window.table.close()
    hand.settle()
    assert hand.token("A").cell == (2, 0)
    hand.press("Terrain")
    hand.select("Paint", "Rock (solid)")
    hand.click((2, 0))
    hand.press("Apply to the fight")
    assert "A would stand in a wall" in hand.screen.toast.message.text()
    hand.press("Undo")
    hand.press("Wall")
    hand.drag((4.0, 0.0), (4.0, 2.0))
    hand.press("Apply to the fight")
    assert not hand.situation.sees(hand.token("A"), hand.token("b"))
    assert hand.situation.state.doors["gate"].state == "open"
    hand.press("Undo")
    assert hand.situation.sees(hand.token("A"), hand.token("b"))
    hand.press("Redo")
    path = hand.screen.session.file.path
    window.close()
    reopened = read_fight(path).situation
    assert not reopened.sees(reopened.token("A"), reopened.token("b"))


def test_changes_to_a_fights_map_are_kept_if_the_fight_cannot_be_saved(edit, play, window, home):
    play(drawn("A.....b ......."))
    home.write_text("a file, where the folder should be")
    hand = Designer(window)
    hand.press("Edit the map")
    hand.press("Wall")
    hand.drag((4.0, 0.0), (4.0, 2.0))
    hand.press("Apply to the fight")
    assert window.editing.current and "cannot be written" in hand.screen.toast.message.text()
    hand.press("Play on unsaved")
    hand.press("Apply to the fight")
    assert window.play and not hand.situation.sees(hand.token("A"), hand.token("b"))


def test_long_work_leaves_the_window_alive_and_can_be_cancelled(window, monkeypatch):
    monkeypatch.setattr("app.ui.background_work._SECONDS_BEFORE_DIALOG", 0)
    stopped = threading.Event()

    def endless(progress):
        try:
            while not stopped.wait(0.005):
                progress(0.5, "Thinking")
        finally:
            stopped.set()

    def look():
        dialogs.append(dialog := QApplication.activeModalWidget())
        if dialog:
            dialog.canceled.emit()

    dialogs, timer = [], QTimer(interval=0)
    timer.timeout.connect(look)
    timer.start()
    with pytest.raises(Cancelled):
        run_in_background(window, "Work", endless)
    timer.stop()
    assert dialogs[0] is None, "the window was stalled until the dialog came"
    assert stopped.wait(5)
