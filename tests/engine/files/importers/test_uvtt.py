import base64
import json

import pytest

from engine.files.loading import set_up
from engine.files.uvtt_export import losses_in_uvtt, uvtt_of
from engine.scenario.problems import BadFile
from tests.engine.files.importers.maps import picture, spots, uvtt
from tests.support import Table, drawn, wall

WALLS = (
    wall("wall", (1, 0), (1, 1.23456789), (3, 1)),
    wall("door", (2, 1), (2, 2), id="gate", state="locked"),
    wall("door", (3, 1), (3, 2), (4, 2), secret=True),
    wall("door", (0, 2), (1, 2), state="open"),
    *(wall(kind, (n, 2), (n, 3)) for n, kind in enumerate(("window", "curtain", "low", "barricade"))),
)


def situation_of(shape="square"):
    lights = [{"point": [0.5, 0.5], "bright": 1, "dim": 5}]
    setup = set_up(
        drawn("A...# ..~.. ....2", *WALLS, shape=shape, diagonals="exact", dark=True, lights=lights)
    )
    return setup.situation


def test_a_crop_is_moved_to_the_corner_and_loses_what_is_off_it(imported):
    lines = [spots((3, 3), (5, 3)), spots((9, 4), (14, 4)), spots((20, 20), (21, 20)), spots((4, 4), (4, 4))]
    portals = [{"bounds": spots((30, 3), (31, 3))}]
    map = imported(uvtt((2, 2), line_of_sight=[*lines, lines[0][::-1]], portals=portals))
    assert map.walls == [("wall", (1, 1), (3, 1)), ("wall", (7, 2), (8, 2))]
    assert (map.size, map.scenario.picture.origin, map.scenario.picture.size) == ((8, 6), (0, 0), (8, 6))
    for words in ("doors off the map", "walls off the map", "cut at its edge", "no length", "repeated"):
        assert words in map.report


def test_objects_are_walls_and_open_portals_are_windows(imported):
    portal = {"bounds": spots((1, 1), (2, 1)), "position": {"x": 7, "y": 5}, "closed": False}
    map = imported(uvtt(objects_line_of_sight=[spots((4, 1), (4, 2))], portals=[portal]))
    assert map.walls == [("wall", (4, 1), (4, 2)), ("window", (1, 1), (2, 1))]


@pytest.mark.parametrize("way", [1, -1])
def test_a_door_on_an_unbroken_wall_cuts_it_and_leaves_no_gap(imported, way):
    lines = [spots((0, 2), (8, 2))[::way], spots((3, 0), (3, 2))]
    map = imported(uvtt(line_of_sight=lines, portals=[{"bounds": spots((3, 2.02), (4, 2.02))}]))
    assert sorted(sorted(each[1:]) for each in map.walls if each[0] == "wall") == [
        [(0, 2), (3, 2.02)],
        [(3, 0), (3, 2)],
        [(4, 2.02), (8, 2)],
    ]


@pytest.mark.parametrize(("ambient", "dark"), [("FF202020", True), ("ffe0e0e0", False), (None, False)])
def test_lights_and_darkness(imported, ambient, dark):
    lights = [{"position": {"x": x, "y": 3}, "range": 5} for x in (3, 30)]
    map = imported(uvtt((1, 1), lights=lights, environment={"ambient_light": ambient}))
    assert (map.lights, map.scenario.dark) == ([((2, 2), 2.5, 5)], dark)
    assert "lights off the map were dropped (1)" in map.report


@pytest.mark.parametrize(
    ("image", "words"),
    [("", "has none"), ("C:\\maps\\x.png", '"x.png" is missing'), ("A", "damaged"), ("AAAA", "no PNG"),
     (base64.b64encode(picture()[:60]).decode(), "cut short")],
)  # fmt: skip
def test_a_picture_that_cannot_be_used_is_a_warning(imported, image, words):
    map = imported(uvtt(image=image))
    assert map.scenario.picture is None
    assert words in map.report


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (uvtt(size=(1001, 5)), "limit of 1,000 a side"),
        (uvtt(size=(0, 5)), r"resolution\.map_size\.x"),
        (uvtt(line_of_sight=[[0] * 250_002]), "limit of 250,000"),
        (uvtt(line_of_sight=[spots((0, 0), (float("nan"), 1))]), r"line_of_sight\[0\]\[1\]\.x"),
        ({"line_of_sight": []}, '"resolution" is missing'),
    ],
)
def test_refusals(imported, content, words):
    with pytest.raises(BadFile, match=words):
        imported(content)


@pytest.mark.parametrize("shape", ["square", "hex-pointy", "hex-flat"])
def test_an_export_imports_back_the_same(imported, shape):
    before = situation_of(shape)
    map = imported(uvtt_of(before, picture(), 8))
    for key in ("name", "rules", "grid", "walls", "terrain", "lights", "dark"):
        assert getattr(map.scenario, key) == getattr(before.stage.scenario, key)
    assert (list(map.design.pictures.values()), map.report) == ([picture()], "")


def test_what_other_tools_see_of_an_export(imported):
    content = json.loads(uvtt_of(situation_of(), picture(), 8))
    del content["enfilade"]
    map = imported(content)
    assert [each[0] for each in map.walls] == ["wall"] * 2 + ["door"] * 4 + ["window", "door"]
    assert set(map.walls[1][1:]) == {(4, 0), (5, 0), (5, 1), (4, 1)}
    assert (map.lights, map.scenario.dark) == ([((0.5, 0.5), 2.5, 5)], True)
    losses = "\n".join(each.cause for each in losses_in_uvtt(situation_of("hex-flat")))
    for words in ("hexes", "secret doors", "curtains", "barricades (2)", "tokens were left out (1)"):
        assert words in losses


def test_another_tools_changes_win_over_our_own_key(imported):
    content = json.loads(uvtt_of(situation_of(), picture(), 8))
    content["line_of_sight"][0] = spots((0, 1), (1, 1))
    map = imported(content)
    assert map.walls[0] == ("wall", (0, 1), (1, 1))
    assert "only the standard keys" in map.report


def test_doors_are_exported_as_they_now_stand(imported):
    table = Table("A..b", wall("door", (1, 0), (1, 1), id="gate"))
    table.do("open-door", "A", door="gate")
    assert imported(uvtt_of(table.situation, picture(), 8)).scenario.walls[0].state == "open"
