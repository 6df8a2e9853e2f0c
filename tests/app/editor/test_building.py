"""A designer builds scenarios with the mouse."""

import json

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox

from app.editor.commands import set_picture
from engine.files.scenarios.loading import load
from tests.app.editor.conftest import Designer
from tests.support import drawn, wall

EMPTY = " ".join(["." * 14] * 9)
SHIFT = Qt.KeyboardModifier.ShiftModifier


def test_a_scenario_is_built_saved_reopened_and_played(edit, window, answers, tmp_path):
    hand = Designer(window)
    hand.press("New map…")
    games = next(box for box in hand.dialog().findChildren(QComboBox) if box.accessibleName() == "Game")
    games.setCurrentIndex(games.findData("d20"))
    hand.close_dialog()
    hand.press("Room")
    hand.drag((10.1, 3.9), (15.9, 10.2))
    hand.press("Door")
    hand.click((10.1, 6.4))
    hand.press("Terrain")
    hand.drag((7, 3), (7, 5))
    hand.press("Token")
    hand.select("Creature", "Sharpshooter")
    hand.click((8, 6))
    hand.select("Side", "Foes")
    hand.select("Creature", "Rail guard")
    hand.click((14, 6))
    hand.press("Select")
    hand.click((8, 6))
    hand.fill_in("Initiative", "99")
    hand.fill_in("HP", "40")
    answers.path = tmp_path / "crypt"
    hand.control("S")
    assert not hand.draft.is_modified

    hand.press("Fights and scenarios")
    assert window.open(tmp_path / "crypt.json") is None
    assert hand.token("sharpshooter").status.hp == 40
    assert hand.situation.space.layout.ground((7, 4)).cost == 2
    assert not hand.situation.sees(hand.token("sharpshooter"), hand.token("rail-guard"))
    hand.click((10.0, 6.5))
    hand.click((14, 6))
    hand.press("End turn")
    assert "Rail guard with the" in "".join(entry.text for entry in hand.screen.session.fight.log)
    assert hand.situation.active.id == "rail-guard"


def test_each_gesture_is_one_undo(edit):
    hand = edit(drawn(EMPTY))
    documents = [hand.draft.document]
    gestures = {
        "Room": lambda: hand.drag((1.0, 1.0), (5.0, 4.0)),
        "Door": lambda: hand.click((3.4, 1.0)),
        "Wall": lambda: [*map(hand.click, ((7.0, 1.0), (9.0, 1.0), (9.0, 4.0))), hand.key(Qt.Key.Key_Escape)],
        "Cave": lambda: hand.trace(
            (2.3, 6.1), (4.2, 5.5), (6.0, 7.4), (3.5, 8.3), (2.6, 7.0), (2.4, 6.4), (2.4, 6.2)
        ),
        "Terrain": lambda: hand.trace((10, 6), (11, 6), (12, 7)),
        "Height": lambda: hand.trace((10, 1), (12, 1)),
        **dict.fromkeys(
            ("Token", "Light", "Item", "Trap", "Prop", "Label", "GM note"), lambda: hand.click((11, 4))
        ),
    }
    for tool, gesture in gestures.items():
        hand.press(tool)
        gesture()
        assert hand.draft.document != documents[-1], tool
        documents.append(hand.draft.document)
    chain, cave = (each["points"] for each in hand.entries("walls")[-2:])
    assert (chain, cave[0]) == ([[7, 1], [9, 1], [9, 4]], cave[-1])
    for document in documents[-2::-1]:
        hand.control("Z")
        assert hand.draft.document == document
    assert not hand.draft.is_modified
    hand.control("Y")
    assert hand.draft.document == documents[1]


def test_vertices_are_dragged_inserted_and_deleted(edit):
    hand = edit(drawn(EMPTY, wall("wall", (1, 1), (7, 1)), wall("low", (7, 1), (7, 5))))
    hand.click((2.0, 1.0))
    hand.drag((7.0, 1.0), (9.1, 2.1))
    assert [each["points"] for each in hand.entries("walls")] == [[[1, 1], [9, 2]], [[9, 2], [7, 5]]]
    hand.drag((5.0, 1.5), (4.0, 4.0))
    assert hand.entries("walls")[0]["points"] == [[1, 1], [4, 4], [9, 2]]
    hand.click((1.0, 1.0))
    hand.key(Qt.Key.Key_Delete)
    assert hand.entries("walls")[0]["points"] == [[4, 4], [9, 2]]
    hand.select("Kind", "door")
    assert list(hand.situation.state.doors) == ["door"]


@pytest.mark.parametrize("shape", ["square", "hex-pointy", "hex-flat"])
def test_many_are_moved_copied_changed_and_deleted_at_once(edit, shape):
    hand = edit(drawn(EMPTY.replace("." * 14, ".ab.c" + "." * 9, 1), shape=shape))
    gap = hand.situation.distance(hand.token("a"), hand.token("b"))
    hand.drag((3.3, 2.0), (0.05, -0.1))
    hand.click((4, 0), SHIFT)
    assert len(hand.draft.selection) == 3
    hand.drag((1, 0), (2, 3))
    assert (hand.token("a").cell, hand.situation.distance(hand.token("a"), hand.token("b"))) == ((2, 3), gap)
    hand.control("C")
    hand.hover((8, 6))
    hand.control("V")
    assert [token.id for token in hand.situation.tokens] == ["a", "b", "c", "a-2", "b-2", "c-2"]
    hand.fill_in("Side", "wolves")
    assert [token.side for token in hand.situation.tokens] == ["foes"] * 3 + ["wolves"] * 3
    hand.key(Qt.Key.Key_Delete)
    assert len(hand.situation.tokens) == 3


def test_a_network_is_laid_out(edit):
    hand = edit(drawn(EMPTY.replace(".", "a", 1), rules="chronicle"))
    hand.press("Device")
    for cell in ((3, 3), (12, 3), (0, 0)):
        hand.click(cell)
    hand.press("Cable")
    hand.drag((3, 3), (12, 3))
    hand.press("Jamming")
    hand.click((6, 7))
    hand.press("Select")
    hand.click((3, 3))
    hand.fill_in("Id", "relay")
    assert hand.entries("cables") == [["relay", "terminal-2"]]
    assert (hand.entries("devices")[2]["carrier"], hand.entries("jamming")) == (
        "a",
        [{"cell": [6, 7], "radius": 2}],
    )
    hand.key(Qt.Key.Key_Delete)
    assert hand.entries("cables") == []


def test_a_bad_value_is_explained_and_not_written(edit):
    hand = edit(drawn("A...."))
    hand.click((0, 0))
    hand.fill_in("HP", "lots")
    assert "hp: should be a whole number" in hand.screen.inspector._problem.text()
    assert not hand.draft.is_modified


def test_the_problems_are_those_of_check_and_lead_to_their_places(edit):
    walls = wall("wall", (4, 0), (4, 1.9)), wall("wall", (4, 2), (4, 3)), wall("wall", (6, 0), (6, 3))
    hand = edit(drawn("A#...... ........ .......b", *walls))
    hand.drag((0, 0), (1, 0))
    problems = hand.screen.problems
    problems.refresh()
    assert [each.cause.split(" ")[1] for each in problems.problems[:2]] == ["stands", "gap"]
    problems.itemClicked.emit(problems.item(1))
    assert (hand.draft.selection, hand.screen.view.pings.point) == ((("walls", 0),), (4, 1.9))
    hand.press("Play-test")
    assert "stands in a wall" in hand.screen.toast.message.text()


def test_a_play_test_leaves_the_scenario_untouched_and_saves_no_fight(edit, home):
    hand = edit(drawn("A....b"))
    hand.drag((5, 0), (4, 0))
    document = hand.draft.document
    hand.press("Play-test")
    hand.click((2, 0))
    assert (hand.token("A").cell, hand.token("b").cell) == ((2, 0), (4, 0))
    hand.press("Back to the editor")
    assert (hand.draft.document, hand.token("A").cell) == (document, (0, 0))
    assert not list(home.glob("fights/*"))


def test_a_tokens_eyes_hide_what_it_cannot_see(edit):
    hand = edit(drawn("A....b", wall("wall", (3, 0), (3, 1))))

    def lightness():
        picture = hand.window.grab().toImage()
        return [picture.pixelColor(hand.spot(cell)).lightness() for cell in ((1, 0), (4, 0))]

    hand.click((0, 0))
    near, far = lightness()
    hand.key("V")
    assert lightness()[0] == near
    assert lightness()[1] < far / 2


def test_a_picture_is_fitted_by_its_name_or_by_a_drag(edit, tmp_path):
    hand = edit(drawn(EMPTY))
    for name in ("crypt_30x20.png", "crypt.png"):
        Image.new("RGB", (600, 400), "red").save(tmp_path / name)
    set_picture(hand.screen, tmp_path / "crypt_30x20.png")
    assert (hand.situation.grid.extent, hand.draft.document["picture"]["size"]) == ((30, 20), [30, 20])
    set_picture(hand.screen, tmp_path / "crypt.png")
    hand.settle()
    hand.fill_in("Cells dragged over", "4")
    hand.drag((5.0, 5.0), (15.0, 15.0))
    assert (hand.situation.grid.extent, hand.draft.document["picture"]["size"]) == ((12, 8), [12, 8])
    assert hand.window.grab().toImage().pixelColor(hand.spot((5, 5))).name() == "#ff0000"


def test_a_creature_of_ones_own_goes_into_a_bundle_with_its_portrait(edit, answers, tmp_path):
    hand = edit(drawn(EMPTY))
    Image.new("RGB", (90, 60), "lime").save(tmp_path / "face.png")
    hand.press("My library")
    library = hand.dialog()
    library._buttons["Duplicate"].click()
    library._title.setText("Grub")
    library._title.editingFinished.emit()
    answers.path = tmp_path / "face.png"
    library._buttons["Portrait…"].click()
    hand.close_dialog()

    hand = edit(drawn(EMPTY, name="Another"))
    hand.press("Token")
    hand.select("Creature", "Grub (yours)")
    hand.click((4, 4))
    hand.hover((9, 4))
    assert hand.window.grab().toImage().pixelColor(hand.spot((4, 4))).name() == "#00ff00"
    answers.path = tmp_path / "out.enfilade"
    hand.window.menus.actions["save-as"].trigger()
    setup = load(tmp_path / "out.enfilade")
    assert (setup.warnings, list(setup.loaded.pictures)) == ((), [setup.state.tokens["grub"].portrait])
    assert "base" not in json.dumps(hand.entries("tokens"))


def test_walls_take_the_look_that_is_chosen_and_doors_match(edit):
    hand = edit(drawn(EMPTY))
    hand.select("Wall look", "brick")
    hand.press("Room")
    hand.drag((1.1, 1.1), (4.1, 4.1))
    hand.select("Look", "Timber")
    hand.drag((6.1, 1.1), (10.1, 4.1))
    hand.press("Door")
    hand.select("Kind", "Portcullis")
    hand.click((6.1, 2.4))
    assert [each.look for each in hand.situation.layout.walls[:2]] == ["brick", "timber"]
    assert [(each.look, each.see_through) for each in hand.situation.layout.doors] == [("timber", True)]
    hand.press("Select")
    hand.click((2.4, 1.0))
    hand.select("Look", "hedge")
    assert hand.entries("walls")[0]["look"] == "hedge"
