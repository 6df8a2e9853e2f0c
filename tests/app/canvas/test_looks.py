"""How walls, ground, light and fog look on a map that has no picture."""

from typing import get_args

import numpy as np
import pytest
import shapely
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QPainter

from app.canvas.layers.fog import FogLayer
from app.canvas.layers.reach import paint_bands
from app.canvas.map_renderer import MapRenderer
from app.canvas.painting.camera import Camera
from app.canvas.painting.edges import weathered
from app.canvas.painting.overlay import Bands
from app.canvas.painting.strip_cache import SMOOTH
from app.canvas.without_secrets import without_secrets
from engine.fight.visibility.view import View
from engine.space.grids import make_grid
from engine.space.layout import WallLook
from engine.space.segments import region_of
from tests.support import Table, wall

pytestmark = pytest.mark.usefixtures("qapp")

CELL = 32
FIELD = "A....... " + "........ " * 5
WHOLE = wall("wall", (4, 0), (4, 6))


def pixels_of(image):
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., 2::-1].astype(int)


def shown(situation, for_players=False, shows_guides=False):
    renderer = MapRenderer(situation, for_players, shows_guides)
    return pixels_of(renderer.picture(QSize(8 * CELL, 6 * CELL), Camera(CELL)))


def on_white(paint, scale=CELL):
    """The green of each pixel, and where on the map each lies."""
    image = QImage(8 * scale, 6 * scale, QImage.Format.Format_RGB32)
    image.fill("white")
    with QPainter(image) as painter:
        painter.setRenderHints(SMOOTH)
        painter.scale(scale, scale)
        paint(painter)
    return pixels_of(image)[..., 1], *(np.indices((6 * scale, 8 * scale))[::-1] + 0.5) / scale


def fog_over(situation, scale=CELL):
    fog, box = FogLayer(View(situation, "players"), scale), (0, 0, 8, 6)
    return on_white(lambda painter: (fog.paint_shade(painter, box, True), fog.paint(painter, box)), scale)


@pytest.mark.parametrize("kind", ["wall", "low"])
def test_each_look_is_its_own_and_the_map_gives_the_default(kind):
    line = wall(kind, (4, 0), (4, 6))
    looks = {look: shown(Table(FIELD, line | {"look": look}).situation) for look in get_args(WallLook)}
    assert len({each.tobytes() for each in looks.values()}) == len(looks)
    assert (shown(Table(FIELD, line, wall_look="hedge").situation) == looks["hedge"]).all()


def test_an_opening_matches_the_wall_that_it_continues_unless_it_has_a_look():
    walls = [wall("wall", (0, 1), (4, 1), look="brick"), wall("wall", (4, 0), (4, 1), look="timber")]
    openings = [wall("door", (4, 1), (4, 2)), wall("window", (0, 1), (0, 2), look="metal")]
    layout = Table(FIELD, *walls, *openings, wall("door", (6, 4), (7, 4)), wall_look="cave").situation.layout
    assert [each.look for each in layout.walls[2:]] == ["timber", "metal", "cave"]


@pytest.mark.parametrize("look", ["stone", "timber", "hedge"])
@pytest.mark.parametrize("lean", [0, 0.5])
def test_nothing_shows_a_secret_door_or_how_a_wall_was_split(look, lean):
    a, b, c, d, e = ((3 + lean * y, y) for y in (0, 1.25, 2.5, 4, 6))
    whole = Table(FIELD, wall("wall", a, e, look=look)).situation
    pieces = (wall("wall", *ends, look=look) for ends in ((e, d), (a, b), (c, d)))
    split = Table(FIELD, *pieces, wall("door", c, b, secret=True, look="metal")).situation
    assert (shown(split, True) == shown(whole, True)).all()
    assert (shown(without_secrets(split)) == shown(without_secrets(whole))).all()
    assert {each.look for each in View(split, "players").layout.walls} == {look}


@pytest.mark.parametrize("mark", [{"one_way": "movement"}, {"terrain": True}])
def test_only_the_gm_sees_the_marks_of_special_walls(mark):
    plain, marked = (Table(FIELD, WHOLE | each).situation for each in ({}, mark))
    assert (shown(plain, shows_guides=True) != shown(marked, shows_guides=True)).any()
    assert (shown(without_secrets(plain)) == shown(without_secrets(marked))).all()


def test_the_players_get_no_marks_on_a_one_way_wall_that_they_know():
    facing = wall("wall", (4, 6), (4, 0))
    plain, marked = (Table(FIELD, facing | each).situation for each in ({}, {"one_way": "movement"}))
    assert [each.one_way for each in View(marked, "players").layout.walls] == ["movement"]
    assert (shown(plain, True, shows_guides=True) == shown(marked, True, shows_guides=True)).all()


@pytest.mark.parametrize("scale", [10, 32, 48])
@pytest.mark.parametrize(("start", "lean"), [(4, 0), (4.1, 0), (3.9, 0), (3.2, 0.37), (1.6, 1)])
def test_remembered_ground_reaches_its_wall_and_goes_no_farther(start, lean, scale):
    table = Table(FIELD, wall("wall", (start - lean, -1), (start + 7 * lean, 7)))
    table.do("remove-token", targets=["A"])
    green, x, y = fog_over(table.situation, scale)
    beyond = (x - start - lean * y) / np.hypot(1, lean)
    assert not green[beyond > 0.5 / scale].any()
    inside = green[(beyond < -max(0.2, 4 / scale)) & (x > 0.5) & (abs(y - 3) < 2)]
    assert inside.min() > 80 and np.ptp(inside) <= 3


def test_fog_fades_inward_from_the_edge_of_sight():
    situation = Table(FIELD, wall("wall", (2, -1), (2, 2))).situation
    green, x, y = fog_over(situation)
    sight = View(situation, "players").sight
    assert not green[~shapely.contains_xy(sight.buffer(0.05), x, y)].any()
    across = green[5 * CELL]
    assert across[CELL] == 255 and abs(np.diff(across)).max() < 40


def test_light_falls_off_smoothly_with_its_steepest_step_at_the_edge_of_bright():
    lights = [{"point": [0.5, 3.5], "bright": 3, "dim": 6}]
    lit, plain = (
        shown(Table(FIELD, ground="snow", dark=dark, lights=lights).situation) for dark in (True, False)
    )
    share = (lit / plain)[int(3.4 * CELL), CELL:, 1]
    assert abs(np.diff(share)).max() < 0.06
    by_half_cells = -np.diff(share[CELL // 4 :: CELL // 2])
    assert (by_half_cells[:11] > 0).all() and by_half_cells.argmax() == 4


@pytest.mark.parametrize("shape", ["square", "hex-flat"])
def test_a_natural_edge_keeps_each_cells_middle_on_its_own_side(shape):
    grid = make_grid(shape, 14, 14)
    cells = np.argwhere(np.ones((14, 14)))
    is_water = np.random.default_rng(3).random(len(cells)) < 0.45
    shore = weathered(region_of(grid, map(tuple, cells[is_water].tolist())), 0.42, 0.06, grid.extent)
    assert (shapely.contains_xy(shore, *grid.centres(cells).T) == is_water).all()


def test_difficult_ground_is_marked_and_ground_that_only_looks_like_it_is_not():
    patches = ({"kind": kind, "look": "mud", "cells": [[3, 3]]} for kind in ("difficult", "open"))
    difficult, plain = (shown(Table(FIELD, terrain=[patch]).situation) for patch in patches)
    rows, columns = np.nonzero((difficult != plain).any(axis=2))
    assert {*rows // CELL, *columns // CELL} == {3}


def test_reach_has_no_outline_round_a_crate():
    layout = Table("A....... ........ ..#..... ........ ........ ........").situation.layout
    cells = frozenset((x, y) for x in range(5) for y in range(5)) - {(2, 2)}
    green, x, y = on_white(lambda painter: paint_bands(painter, layout, Bands((cells,)), CELL))
    assert green[(abs(x - 2.5) < 1) & (abs(y - 2.5) < 1)].min() == green[CELL, CELL] > green.min()


def test_the_outer_band_has_no_outline_round_a_token():
    far = frozenset((x, y) for x in range(7) for y in range(5)) - {(4, 2)}
    bands = Bands((frozenset({(0, 0)}), far))
    green, x, y = on_white(lambda painter: paint_bands(painter, Table(FIELD).situation.layout, bands, CELL))
    assert green[(abs(x - 4.5) < 1) & (abs(y - 2.5) < 1)].min() == green[CELL, 2 * CELL] > green.min()
