"""What the map keeps between frames must look as it would if it were painted afresh."""

import io

import numpy as np
import pytest
import shapely
from PIL import Image
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QPainterPath

from app.canvas.animation import Animation
from app.canvas.painting.camera import Camera
from app.canvas.painting.drawing import path_of, pieces_of
from app.canvas.painting.overlay import Bands
from app.canvas.painting.picture_cache import decoded
from app.canvas.tool import Tool
from app.canvas.view import MapView
from app.play.clicking.proposals import click_movement_ranges
from engine.fight.session.fight import Fight
from engine.fight.state.log import Entry, Slide, Strike
from engine.fight.visibility.view import View
from engine.files.scenarios.bundled import find_scenario
from engine.files.scenarios.loading import load
from tests.support import Table, wall


@pytest.fixture
def view_of(qtbot):
    def make(situation, camera, bands=Bands()):
        tool = Tool(None)
        tool.bands = bands
        view = MapView(situation, tool)
        qtbot.addWidget(view)
        view.resize(480, 360)
        view.show()
        view.look_through(camera)
        return view

    return make


def pixels(view):
    image = view.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
    return np.frombuffer(image.constBits(), np.uint8).astype(int)


@pytest.mark.parametrize(("name", "side"), [("uplink", None), ("mine", "players")])
def test_a_map_panned_in_strips_looks_as_one_painted_whole(view_of, name, side):
    setup = load(find_scenario(name))
    situation = Fight(setup.loaded, setup.state).situation
    situation = View(situation, side) if side else situation
    hero = next(token for token in situation.tokens if token.side == "players")
    bands = click_movement_ranges(situation, hero)
    x, y = situation.middle(hero)
    panned = view_of(situation, Camera(25, round(-100 - 25 * x), round(-60 - 25 * y)), bands)
    for step in [(7, 3), (1, 0), (31, 22), (-4, 9), (12, -2)] * 7:
        pixels(panned)
        panned.pan(QPointF(*step))
    difference = abs(pixels(panned) - pixels(view_of(situation, panned.camera, bands)))
    assert (difference > 24).mean() < 1e-4


@pytest.mark.parametrize("after", ["A~. ..b", "A.. .#b", ".A. ..b"])
@pytest.mark.parametrize("walls", [(), (wall("wall", (2, 0), (2, 1)),)])
def test_nothing_is_left_of_the_situation_before(view_of, after, walls):
    camera, changed = Camera(40, 20, 20), Table(after, *walls).situation
    view = view_of(Table("A.. ..b").situation, camera)
    before = pixels(view)
    view.show_situation(changed)
    assert (pixels(view) == pixels(view_of(changed, camera))).all()
    assert (pixels(view) != before).any()


def test_a_layer_shows_until_it_is_taken_away(view_of):
    view = view_of(Table("A.. ..b").situation, Camera(40, 20, 20))
    before = pixels(view)
    view.show_layer("blot", lambda painter: painter.fillRect(1, 0, 1, 1, "magenta"))
    view.pan(QPointF(10, 10))
    assert view.grab().toImage().pixelColor(90, 50).name() == "#ff00ff"
    view.pan(QPointF(-10, -10))
    view.show_layer("blot", None)
    assert abs(pixels(view) - before).max() <= 24


def test_a_turn_of_the_wheel_is_shown_at_once_and_then_sharpened(view_of, qtbot):
    situation = Table("A.#.. ..~.b", wall("wall", (1, 0), (1, 2))).situation
    view = view_of(situation, Camera(40, 20, 20))
    before = pixels(view)
    view.glide(2, QPointF(20, 20))
    rough, sharp = pixels(view), pixels(view_of(situation, Camera(80, 20, 20)))
    assert 0 < abs(rough - sharp).mean() < abs(before - sharp).mean() / 8
    qtbot.waitUntil(lambda: bool((pixels(view) == sharp).all()))


def test_a_path_keeps_its_holes_and_can_be_split():
    path = path_of(shapely.box(0, 0, 9, 9).difference(shapely.box(3, 3, 6, 6)))
    assert path.contains(QPointF(1, 1)) and not path.contains(QPointF(4, 4))
    assert path_of(shapely.Polygon()).isEmpty() and pieces_of(QPainterPath(), 1)[0].isEmpty()
    row = path_of(shapely.multipolygons([shapely.box(2 * n, 0, 2 * n + 1, 1) for n in range(50)]))
    assert [piece.boundingRect().width() for piece in pieces_of(row, 20)] == [39, 39, 19]


@pytest.mark.parametrize(("mode", "alpha"), [("RGB", 255), ("RGBA", 0), ("P", 255), ("L", 255)])
def test_a_picture_is_decoded_to_its_last_row(qapp, mode, alpha):
    picture, file = Image.new("RGBA", (5, 150), (0, 0, 0, 0)), io.BytesIO()
    picture.putpixel((4, 149), (255, 255, 255, 255))
    (picture if mode == "RGBA" else picture.convert("RGB").convert(mode)).save(file, "PNG")
    image = decoded(file.getvalue())
    assert image.pixelColor(4, 149).name() == "#ffffff" and image.pixelColor(0, 0).alpha() == alpha


@pytest.mark.parametrize("most_pixels", [1600, 100])
@pytest.mark.parametrize(
    ("mode", "colour", "options", "shown"),
    [
        ("I;16", 0x4080, {}, "#ff404040"),
        ("I;16", 0x4080, {"transparency": 0x4081}, "#ff404040"),
        ("I;16", 0x4080, {"transparency": 0x4080}, "#00000000"),
        ("RGB", (9, 9, 9), {"transparency": (9, 9, 9)}, "#00000000"),
        ("LA", (64, 255), {}, "#ff404040"),
        ("1", 1, {}, "#ffffffff"),
        ("CMYK", (255, 0, 0, 0), {"format": "JPEG", "quality": 100}, "#ff00ffff"),
    ],
)
def test_unusual_picture_modes_keep_their_colour(qapp, most_pixels, mode, colour, options, shown):
    file = io.BytesIO()
    Image.new(mode, (40, 40), colour).save(file, **{"format": "PNG"} | options)
    pixel = decoded(file.getvalue(), most_pixels).pixelColor(5, 5)
    assert pixel.name(pixel.NameFormat.HexArgb) == shown


@pytest.mark.parametrize(("between", "is_together"), [((), True), ((Strike("A", "c", True),), False)])
def test_tokens_that_set_off_one_after_another_walk_together(qapp, monkeypatch, between, is_together):
    situation, animation = Table("A... B..c").situation, Animation(qapp)
    cues = (Slide("A", ((0, 0), (1, 0), (2, 0))), *between, Slide("B", ((0, 1), (1, 1), (2, 1))))
    animation.play(situation, situation, [Entry("", cues=(cue,)) for cue in cues])
    monkeypatch.setattr(Animation, "_now", 0.1)
    places = animation.places()
    assert places["A"][0] > 0.5
    assert places["B"][0] == (places["A"][0] if is_together else 0.5)
    animation.deleteLater()
