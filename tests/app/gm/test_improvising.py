"""Improvising in the window: spreadsheets, made-up foes, portraits, typed damage and dice."""

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLabel, QMenu, QMessageBox

from app.editor.library_dialog import LibraryDialog
from app.library.creature_card import CreatureCard
from app.ui.folders import library_folder
from engine.editing.library import UserLibrary
from engine.files.fights.fight_file import read_fight
from engine.rules import rule_set
from tests.app.driver import Driver
from tests.app.gm.test_controls import YARD, B, follow, hp, keys, right_click
from tests.app.party.test_campaign import CONTROL, dialog_of, push
from tests.support import drawn


@pytest.fixture
def choose_file(monkeypatch):
    def choose(path):
        for name in ("getSaveFileName", "getOpenFileName"):
            monkeypatch.setattr(QFileDialog, name, lambda *_, **__: (str(path), ""))

    return choose


def close_message(hand):
    (box,) = [each for each in hand.window.findChildren(QMessageBox) if each.isVisible()]
    text = box.text()
    box.close()
    hand.settle()
    return text


def words_on(widget):
    return " ".join(each.text() for each in widget.findChildren(QLabel) if each.isVisible())


def test_a_party_comes_from_its_template_in_one_step_and_a_bad_cell_is_named(window, choose_file, tmp_path):
    hand = Driver(window)
    hand.press("New party…")
    push(hand, "Create")
    dialog = dialog_of(hand)
    choose_file(tmp_path / "us")
    follow(hand, "Save a template", menu=dialog.spreadsheets.findChild(QMenu))
    choose_file(tmp_path / "us.csv")
    dialog.spreadsheets.import_file()
    assert "2 added" in close_message(hand)
    (tmp_path / "us.csv").write_text("name;hp\nAnn;5\nBo;<b>x</b>")
    dialog.spreadsheets.import_file()
    assert 'row 3, column B (hp): should be a whole number, not "<b>x</b>"' in close_message(hand)
    assert dialog.members.count() == 2
    push(hand, "Undo")
    assert dialog.members.count() == 0


def test_an_import_into_the_library_asks_before_it_updates_and_is_undone_whole(
    play, choose_file, tmp_path, monkeypatch
):
    library = UserLibrary(library_folder(), rule_set("d20"))
    library.save_entries("creatures", before := {"Grub": {"token": {}, "sheet": {"hp": 3}}})
    hand = play(drawn(YARD))
    dialog = LibraryDialog(hand.window, hand.screen.session)
    dialog.open()
    (tmp_path / "foes.csv").write_text("name,hp\nGrub,9\nMo,4")
    choose_file(tmp_path / "foes.csv")
    monkeypatch.setattr(QMessageBox, "exec", lambda box: QMessageBox.StandardButton.Cancel)
    dialog.spreadsheets.import_file()
    assert library.read()["creatures"] == before
    monkeypatch.setattr(QMessageBox, "exec", lambda box: QMessageBox.StandardButton.Yes)
    dialog.spreadsheets.import_file()
    assert "1 added, 1 updated" in close_message(hand)
    dialog._buttons["Undo"].click()
    assert library.read()["creatures"] == before


def test_a_foe_is_made_up_and_ones_own_is_shown_and_then_added_with_its_portrait(play, tmp_path):
    Image.new("RGB", (9, 9), "lime").save(tmp_path / "face.png")
    library = UserLibrary(library_folder(), rule_set("d20"))
    token = {"portrait": library.save_portrait("face.png", (tmp_path / "face.png").read_bytes()), "size": 2}
    library.save_entries("creatures", {"Grub": {"token": token, "sheet": {"hp": 33, "ac": 19}}})
    hand = play(drawn(YARD))
    right_click(hand, (7, 0), "Add a token here")
    hand.fill("AC", "16")
    hand.press("Confirm")
    assert (hand.token("token").sheet.ac, str(hand.token("token").sheet.weapons[0].damage)) == (16, "1d6+1")
    hand.key("t", CONTROL)
    hand.select("Creature", "Grub (yours)")
    card = hand.screen.findChild(CreatureCard)
    assert "33 of 33" in words_on(card)
    hand.click((5, 1))
    path = hand.screen.session.file.path
    hand.screen.session.close()
    saved = read_fight(path).situation
    assert saved.token("grub").size == 2 and saved.token("grub").portrait in saved.loaded.pictures
    assert hand.screen.sheet.isVisible() and not card.isVisible()


def test_a_sheet_gets_a_portrait_and_damage_a_type_and_a_token_real_dice(play, choose_file, tmp_path):
    Image.new("RGB", (9, 9), "lime").save(tmp_path / "face.png")
    choose_file(tmp_path / "face.png")
    hand = play(drawn(YARD, b={"hp": 30, "resistant": ["fire"]}))
    hand.press("Edit the sheet: A")
    push(hand, "Portrait…")
    hand.fill("Darkvision", "12")
    push(hand, "Apply")
    assert hand.token("A").darkvision == 12 and hand.token("A").portrait in hand.situation.loaded.pictures
    hand.key("a")
    hand.select("Result", "Hit for")
    keys(hand, "8")
    hand.select("Type of the damage", "Fire")
    hand.click(B)
    assert hp(hand, "b") == 26
    right_click(hand, B, "Rolls real dice")
    right_click(hand, B, "Damage")
    hand.select("Type", "Fire")
    keys(hand, "2d6\n")
    assert hand.question.token == "b"
    hand.press("Roll for me")
    hand.screen.roll_changer.ask(0)
    hand.press("Roll for me")
    assert hand.screen.session.fight.rolls[0].overrules


def test_a_quick_fight_has_its_games_grid_and_shows_and_makes_up_creatures(window):
    hand = Driver(window)
    hand.press("Quick fight…")
    hand.select("Game", "Chronicle")
    dialog = dialog_of(hand)
    hand.fill("Search the library", "anvil")
    assert "0 of 16" in words_on(dialog.library.card)
    hand.fill("Name", "Brute")
    hand.fill("Resilience", "lots")
    push(hand, "Add")
    assert 'should be a number, not "lots"' in words_on(dialog)
    hand.fill("Resilience", "9")
    push(hand, "Add")
    push(hand, "Party")
    QTest.keyClick(dialog.library.search, Qt.Key.Key_Return)
    push(hand, "Fight")
    assert (hand.situation.scenario.grid.shape, hand.token("brute").sheet.resilience) == ("hex-flat", 9)
