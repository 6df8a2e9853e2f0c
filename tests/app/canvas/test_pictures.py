"""What is, and is not, painted over a map's own picture."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageDraw
from PySide6.QtCore import QSize

from app.canvas.map_renderer import MapRenderer
from app.canvas.painting.camera import Camera
from app.canvas.painting.picture_cache import picture_of
from app.canvas.painting.picture_features import has_grid
from engine.files.scenarios.loading import set_up
from engine.space.grids import make_grid
from tests.support import drawn, wall

pytestmark = pytest.mark.usefixtures("qapp")

CELL = 60
FLOOR, STONE, BEYOND, BLACK = (200, 190, 150), (90, 90, 200), (255, 0, 0), (0, 0, 0)
WHOLE = (wall("wall", (3, 0), (3, 3)),)


def png(image):
    buffer = BytesIO()
    image.save(buffer, "PNG")
    return buffer.getvalue()


def art(front=0.15, back=0.15):
    """Two rooms, with a wall between them that reaches this far to each side of x = 3."""
    image = Image.new("RGB", (5 * CELL, 3 * CELL), FLOOR)
    image.paste(BEYOND, (3 * CELL, 0, *image.size))
    image.paste(STONE, (round((3 - front) * CELL), 0, round((3 + back) * CELL), image.height))
    return image


def with_a_door(**fields):
    is_drawn = fields.pop("walls_drawn", False)
    pieces = (wall("wall", (3, y), (3, y + 1), drawn=is_drawn) for y in (0, 2))
    return (*pieces, wall("door", (3, 1), (3, 2), **fields))


def shown(*walls, image=None, spec=(), for_players=True, drawing="A.... ..... .....", **fields):
    picture = {"file": "art.png", "size": [5, 3], "has_grid": True, **dict(spec)}
    setup = set_up(
        drawn(drawing, *walls, picture=picture, **fields), pictures={"art.png": png(image or art())}
    )
    renderer = MapRenderer(setup.situation, for_players, shows_guides=True)
    result = renderer.picture(QSize(5 * CELL, 3 * CELL), Camera(CELL))
    return np.array(result.constBits()).reshape(3 * CELL, 5 * CELL, 4)[..., 2::-1]


def at(pixels, x, y):
    return tuple(pixels[int(y * CELL), int(x * CELL)].tolist())


def changed(pixels):
    """Where the art is not as it was, to the right of the token."""
    return (pixels != np.array(art()))[:, int(1.2 * CELL) :].any(axis=2)


def test_the_players_get_the_art_and_the_gm_thin_lines():
    walls = wall("wall", (2, 0), (5, 0)), wall("low", (2, 0), (2, 3)), wall("window", (3, 0), (3, 3))
    marks = {"drawing": "A.... .~... .....", "floors": [{"look": "snow", "points": [[2, 0], [4, 0], [4, 2]]}]}
    marks["terrain"] = [{"elevation": 0.1, "cells": [[0, 0], [1, 0]]}]
    assert not changed(shown(*walls, **marks)).any()
    assert 1 <= changed(shown(*WHOLE, for_players=False))[CELL].sum() <= 5
    assert at(shown(for_players=False, **marks), 1.5, 1.5) != FLOOR


def test_what_is_marked_as_drawn_is_solid():
    floor = {"look": "snow", "drawn": True, "points": [[3.5, 0], [5, 0], [5, 3], [3.5, 3]]}
    terrain = [{"kind": "difficult", "drawn": True, "cells": [[1, 2]]}]
    on = [
        shown(floors=[floor], terrain=terrain, image=Image.new("RGB", (5, 3), each))
        for each in ("red", "blue")
    ]
    for point in ((4.5, 1.5), (1.5, 2.5)):
        assert at(on[0], *point) == pytest.approx(at(on[1], *point), abs=3)
    assert changed(shown(wall("low", (2, 0), (2, 3), drawn=True)))[CELL].sum() > 0.15 * CELL


def test_walls_beside_a_picture_are_drawn():
    small = {"size": [1, 3]}
    assert (shown(*WHOLE, spec=small) == shown(WHOLE[0] | {"drawn": True}, spec=small)).all()


@pytest.mark.parametrize(("front", "back"), [(0.15, 0.15), (0.05, 0.05), (0.25, 0.25), (0, 0.2), (0.2, 0.05)])
def test_fog_stops_after_a_walls_art_and_before_the_next_room(front, back):
    pixels = shown(*WHOLE, image=art(front, back))
    assert at(pixels, 3 + back - 0.045, 1.5) == STONE
    assert not pixels[:, round((3 + back) * CELL) :].any()


def test_a_passage_behind_a_secret_door_in_black_rock_does_not_show():
    image = Image.new("RGB", (5 * CELL, 3 * CELL), FLOOR)
    image.paste(BLACK, (3 * CELL, 0, *image.size))
    image.paste(BEYOND, (int(3.1 * CELL), CELL, 5 * CELL, 2 * CELL))
    behind = shown(*with_a_door(secret=True), image=image)[:, 3 * CELL :]
    assert (behind == behind[0]).all()


@pytest.mark.parametrize("door_drawn", [False, True])
@pytest.mark.parametrize("walls_drawn", [False, True])
def test_a_secret_door_looks_like_the_wall_round_it(walls_drawn, door_drawn):
    secret = with_a_door(secret=True, drawn=door_drawn, walls_drawn=walls_drawn)
    assert (shown(*secret) == shown(WHOLE[0] | {"drawn": walls_drawn})).all()


def test_a_door_is_a_small_handle_that_shows_when_it_is_open():
    closed, opened = (shown(*with_a_door(state=state)) for state in ("closed", "open"))
    assert len({STONE, at(closed, 3, 1.62), at(opened, 3, 1.62)}) == 3
    assert {at(closed, 3, y) for y in (1.1, 1.25, 1.75, 1.9)} == {STONE}
    assert all(blue > 2 * red for red, _, blue in (at(opened, 3, y) for y in (1.1, 1.25, 1.75, 1.9)))
    assert (shown(*with_a_door(state="locked")) == closed).all()


@pytest.mark.parametrize(("has_its_own", "is_drawn"), [(True, False), (False, True), (None, True)])
def test_the_grid_is_drawn_unless_the_picture_has_one(has_its_own, is_drawn):
    assert changed(shown(spec={"has_grid": has_its_own})).any() == is_drawn


@pytest.mark.parametrize("lines", ["square", "hex-flat", None])
@pytest.mark.parametrize("shape", ["square", "hex-flat"])
def test_a_pictures_own_grid_is_noticed_if_it_lies_on_ours(shape, lines):
    image = Image.fromarray(np.random.default_rng(1).integers(90, 160, (300, 360, 3), np.uint8))
    for line in make_grid(lines, 8, 6).lines_near((0, 0, 6, 5)) if lines else ():
        ImageDraw.Draw(image).line((line * CELL).ravel().tolist(), (80, 80, 80), 2)
    document = drawn(" ".join(["......"] * 5), shape=shape, picture={"file": "a.png", "size": [6, 5]})
    situation = set_up(document, pictures={"a.png": png(image)}).situation
    assert has_grid(picture_of(situation.loaded), shape) == (shape == lines)


def test_a_coloured_light_tints_the_art_unless_it_is_painted_in():
    lights = [{"point": [2, 1.5], "bright": 2, "colour": "#000080"}]
    red, _, blue = at(shown(lights=lights), 2.3, 1.5)
    assert red < FLOOR[0] - 30 and blue == FLOOR[2]
    assert not changed(shown(lights=lights, spec={"has_lighting": True})).any()
    glows = [
        at(shown(lights=lights, dark=True, spec={"has_lighting": each}), 2.3, 1.5) for each in (True, False)
    ]
    assert glows[0][2] <= FLOOR[2] < glows[1][2]


def test_darkness_shows_to_the_players_only_where_they_could_see():
    near, beyond = ([{"point": [x, 1.5], "bright": 0.45, "darkness": True}] for x in (2.3, 3.6))
    assert at(shown(*WHOLE, lights=near), 2.3, 1.5) == BLACK
    assert (shown(*WHOLE, lights=beyond) == shown(*WHOLE)).all()
