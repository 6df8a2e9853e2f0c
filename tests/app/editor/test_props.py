"""A designer furnishes a map."""

import pytest
from PIL import Image
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from app.canvas.layers.props_and_labels import PropLayer
from engine.scenario.model import PropSpec
from engine.scenario.prop_catalogue import catalogue, drawing_of
from tests.app.editor.conftest import Designer
from tests.support import drawn

EMPTY = " ".join(["." * 14] * 9)


def covered(hand):
    return {cell for cell, ground in hand.situation.layout.terrain.items() if ground.prop}


def test_every_kind_has_a_drawing_of_its_footprint(qapp):
    assert len(catalogue()) >= 60
    for id, kind in catalogue().items():
        width, depth = (100 * side for side in kind.footprint)
        assert QSvgRenderer(drawing_of(id)).viewBoxF() == QRectF(-width / 2, -depth / 2, width, depth), id


@pytest.mark.parametrize("pose", [{}, {"rotation": 90}, {"rotation": 180}, {"flipped": True}])
def test_the_shadow_falls_the_same_way_however_it_is_turned(qapp, pose):
    image = QImage(100, 100, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        painter.scale(50, 50)
        PropLayer([PropSpec(kind="pillar", point=(1, 1), **pose)], {}).paint(painter, (0, 0, 2, 2), 50)
    assert image.pixelColor(77, 79).alpha() > 60
    assert image.pixelColor(23, 21).alpha() < 5


def test_a_prop_is_found_placed_turned_scaled_and_changed(edit):
    hand = edit(drawn(EMPTY))
    hand.press("Prop")
    hand.fill_in("Search the props", "bar counter")
    hand.key(Qt.Key.Key_E)
    hand.click((5, 4))
    assert covered(hand) == {(5, 3), (5, 4), (5, 5)}
    hand.press("Select")
    hand.drag((5, 4), (7, 4))
    hand.key(Qt.Key.Key_Q)
    assert covered(hand) == {(6, 4), (7, 4), (8, 4)}
    hand.drag((7.5, 4 - 24 / hand.screen.view.camera.scale), (10.0, 4.5))
    assert covered(hand) == {(7, 3), (7, 4), (7, 5)}
    hand.drag((8.0, 6.0), (8.3, 7.0))
    assert hand.entries("props")[0]["scale"] == 1.75
    hand.select("Meaning", "blocks sight")
    assert hand.situation.layout.ground((7, 6)).solid
    assert set(hand.entries("props")[0]) == {"kind", "point", "rotation", "scale", "meaning"}


def test_own_pictures_are_scattered_in_one_step_of_undo(edit, tmp_path):
    Image.new("RGBA", (30, 30), "green").save(tmp_path / "fern.png")
    hand = edit(drawn(EMPTY))
    hand.press("Prop")
    hand.screen.prop_picker.add_files([tmp_path / "fern.png"])
    hand.select("Meaning", "Obscures")
    hand.screen.props.set_argument("scatter", True)
    hand.trace((2, 4), (5, 4), (9, 5))
    assert len(covered(hand)) == len(hand.entries("props")) > 5
    assert list(hand.situation.loaded.pictures) == ["fern.png"]
    hand.control("Z")
    assert not hand.entries("props")


def test_an_own_picture_that_is_placed_in_mid_fight_joins_the_fight(play, window, answers, tmp_path):
    Image.new("RGBA", (30, 30), "green").save(tmp_path / "fern.png")
    play(drawn("A..... .....b"))
    hand, session = Designer(window), window.play.session
    window.editing.edit_fight(session)
    hand.press("Prop")
    hand.screen.prop_picker.add_files([tmp_path / "fern.png"])
    hand.select("Meaning", "Half cover")
    hand.click((3, 1))
    assert "fern.png" in hand.situation.loaded.pictures
    hand.press("Apply to the fight")
    assert session.situation.layout.ground((3, 1)).prop == "obstacle"
    assert "fern.png" in session.situation.loaded.pictures
