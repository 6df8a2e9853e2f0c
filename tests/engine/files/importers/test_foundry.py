import json
import math

import pytest

from engine.files.importers import scene_names
from engine.scenario.problems import BadFile
from tests.engine.files.importers.maps import picture, scene, written

LIGHT = {"x": 350, "y": 350, "config": {"bright": 3, "dim": 6}}
GRID = {"size": 100, "type": 1, "distance": 1.5, "units": "m"}
VERSIONS = {
    "0.8": {
        "grid": 100,
        "gridDistance": 1.5,
        "img": "worlds/w/my%20inn.png",
        "shiftX": 100,
        "darkness": 1,
        "walls": [{"c": [200, 300, 400, 300], "move": 1, "sense": 0}],
        "lights": [{"x": 350, "y": 350, "bright": 3, "dim": 6}],
    },
    "9": {"grid": 100, "gridType": 1, "gridDistance": 1.5, "img": "my inn.png", "shiftX": 100, "darkness": 1},
    "10": {
        "grid": GRID,
        "background": {"src": "my inn.png", "offsetX": 100},
        "darkness": 1,
        "globalLight": False,
    },
    "12": {
        "grid": GRID,
        "background": {"src": "MY INN.PNG", "offsetX": 100},
        "environment": {"darknessLevel": 1, "globalLight": {"enabled": True, "darkness": {"max": 0.5}}},
    },
    "14": {
        "grid": GRID,
        "shiftX": 100,
        "levels": [{"_id": "a", "background": {"src": "my inn.png"}}],
        "environment": {"darknessLevel": 1, "globalLight": {"enabled": False}},
    },
}


@pytest.mark.parametrize("version", VERSIONS)
def test_every_version_gives_the_same_map(imported, tmp_path, version):
    written(tmp_path, picture(), "my inn.png")
    walls = [{"c": [200, 300, 400, 300], "move": 20, "sight": 0}]
    map = imported(scene(padding=0.25, walls=walls, lights=[LIGHT]) | VERSIONS[version])
    assert (map.size, map.scenario.picture.origin, map.scenario.picture.size) == ((8, 6), (0, 0), (8, 6))
    assert (map.walls, map.lights) == ([("window", (1, 1), (3, 1))], [((2.5, 1.5), 2, 4)])
    assert map.scenario.dark


def test_a_shift_of_part_of_a_cell_moves_the_picture_and_not_the_grid(imported, tmp_path):
    written(tmp_path, picture(format="JPEG"), "map.JPG")
    map = imported(scene(background={"offsetX": -30}, walls=[{"c": [100, 0, 100, 100]}]))
    assert (map.size, map.scenario.picture.origin) == ((9, 6), (0.3, 0))
    assert map.walls == [("wall", (1, 0), (1, 1))]


@pytest.mark.parametrize(
    ("codes", "expected", "words"),
    [
        ({"move": 0}, ("curtain", "closed", False), ""),
        ({"sight": 30}, ("window", "closed", False), "close by"),
        ({"ds": 2}, ("wall", "closed", False), ""),
        ({"door": 2, "sight": 0}, ("door", "closed", True), "now stop sight"),
        ({"door": 1, "ds": 1}, ("door", "open", False), ""),
        ({"door": 2, "ds": 2}, ("door", "locked", True), ""),
        ({"move": 0, "sight": 0}, None, "neither"),
    ],
)
def test_wall_codes(imported, codes, expected, words):
    map = imported(scene(walls=[{"c": [100, 100, 200, 100]} | codes]))
    assert next(((each.kind, each.state, each.secret) for each in map.scenario.walls), None) == expected
    assert words in map.report


@pytest.mark.parametrize("legacy", [False, True])
@pytest.mark.parametrize("type", [2, 3, 4, 5])
def test_the_centre_of_their_hex_is_the_centre_of_ours(imported, type, legacy):
    cell = 100 * (math.sqrt(3) / 2 if legacy else 1)
    along, across = (4.5 if type in (2, 4) else 4) * cell, (0.5 + 0.75 * 3) * cell * 2 / math.sqrt(3)
    x, y = (along, across) if type < 4 else (across, along)
    grid, flags = {"size": 100, "type": type}, {"core": {"legacyHex": legacy}}
    map = imported(scene(padding=0.1, grid=grid, flags=flags, notes=[{"x": x, "y": y}]))
    point, ours = map.scenario.notes[0].point, map.situation.grid
    assert map.scenario.grid.shape == ("hex-pointy" if type < 4 else "hex-flat")
    assert point == pytest.approx(ours.centre(ours.cell_at(point)), abs=1e-3)


def test_hex_padding_gains_half_a_hex_when_its_rows_are_odd(imported, tmp_path):
    written(tmp_path, picture(), "map.png")
    corner = {"x": 150 + 200, "y": 50 * math.sqrt(3) + 200}
    map = imported(scene(padding=0.1, grid={"size": 100, "type": 2}, notes=[corner]))
    assert [each - 2 for each in map.scenario.notes[0].point] == pytest.approx(
        map.scenario.picture.origin, abs=1e-3
    )


def test_what_is_dropped_is_reported_and_hidden_text_stays_with_the_gm(imported):
    drawings = [{"x": 100, "y": 100, "text": "Bar"}, {"x": 200, "y": 100, "text": "Trap", "hidden": True}]
    lights = [LIGHT | {"hidden": True}, LIGHT | {"levels": ["b"]}]
    levels = [{"_id": "a"}]
    map = imported(scene(sounds=[{}, {}], drawings=drawings, lights=lights, levels=levels, grid={"type": 0}))
    assert ([each.text for each in map.scenario.labels], map.scenario.notes[0].title) == (["Bar"], "Trap")
    assert not map.lights
    for words in ("sounds were dropped (2)", "switched off", "on no level", "given squares"):
        assert words in map.report


@pytest.mark.parametrize("wrap", [list, lambda s: {"scenes": s}, lambda s: "\r\n".join(map(json.dumps, s))])
def test_several_scenes(imported, tmp_path, wrap):
    content = wrap([scene(), scene(width=300), scene(name="Cellar", width=200)])
    assert "3 scenes" in imported(content).report
    assert scene_names(tmp_path / "map.json") == ["Inn", "Inn 2", "Cellar"]
    assert [imported(content, scene=name).size[0] for name in ("Inn", "Inn 2", "cellar")] == [8, 3, 2]
    with pytest.raises(BadFile, match='nearest known one is "Cellar"'):
        imported(content, scene="Celar")


def test_a_later_line_of_a_pack_replaces_or_deletes_an_earlier_one(imported, tmp_path):
    lines = [scene(_id="a"), scene(_id="b"), scene(_id="b", width=300), {"_id": "a", "$$deleted": True}]
    text = "\n".join(map(json.dumps, lines))
    assert imported(text, "scenes.db").size == (3, 6)
    assert scene_names(tmp_path / "scenes.db") == []
    with pytest.raises(BadFile, match="line 4: not valid JSON: it ends too soon"):
        imported(text[:-1], "scenes.db")


def test_a_scene_without_a_size_is_not_given_one(imported):
    with pytest.raises(BadFile, match='"width" is missing'):
        imported(scene(width=None))


def test_a_doorway_holds_one_door_as_secret_and_shut_as_any(imported):
    walls = [
        {"c": [0, 200, 800, 200]},
        {"c": [300, 200, 400, 200], "door": 1, "ds": 1},
        {"c": [401, 200, 300, 200], "door": 2, "ds": 2},
    ]
    map = imported(scene(walls=walls))
    assert [each[0] for each in map.walls] == ["wall", "wall", "door"]
    assert map.walls[0] == ("wall", (0, 2), (3, 2))
    assert (map.scenario.walls[2].state, map.scenario.walls[2].secret) == ("locked", True)


def test_a_shutter_leaves_its_window_and_a_window_leaves_its_wall(imported):
    shuttered, walled = [300, 200, 400, 200], [300, 400, 400, 400]
    walls = [{"c": shuttered, "door": 1, "move": 0}, {"c": shuttered, "sight": 0}]
    map = imported(scene(walls=[*walls, {"c": walled}, {"c": walled, "sight": 0}]))
    assert sorted(each[0] for each in map.walls) == ["door", "wall", "window", "window"]


def test_text_that_does_not_show_is_no_label(imported):
    drawings = [{"x": 50, "y": 50, "text": "Trap"} | each for each in ({"textAlpha": 0}, {"levels": ["b"]})]
    map = imported(scene(drawings=drawings, levels=[{"_id": "a"}, {"_id": "b"}]))
    assert (map.scenario.labels, [note.title for note in map.scenario.notes]) == ((), ["Trap"])
