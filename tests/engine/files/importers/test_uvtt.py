import base64
import json

import pytest
import shapely

from engine.files.exporters.uvtt import losses_in_uvtt, uvtt_of
from engine.files.scenarios.loading import set_up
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


def portal(start, end, closed=True):
    return {"bounds": spots(start, end), "closed": closed}


def can_cross(map, start=(3, 1), end=(3, 2)):
    """With the first door open."""
    geometry = map.situation.loaded.geometry
    doors = {door.id for door in geometry.layout.doors[:1]}
    return any(link.to == end and link.doors <= doors for link in geometry.steps.links(start, 1))


PARTITION = [spots((0, 2), (3, 2)), spots((4, 2), (8, 2))]
DOOR = portal((3, 2), (4, 2))


@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize(
    "double",
    [
        portal((3, 2), (4.002, 2)),
        portal((4, 2.1), (3, 2.1)),
        portal((2.9, 2.02), (4.1, 2.02)),
        portal((3.1, 2), (3.9, 2)),
        portal((3, 2), (4, 2), closed=False),
        portal((2.9, 2.1), (4.1, 2.1), closed=False),
        portal((2.8, 2), (4.2, 2), closed=False),
    ],
)
def test_two_portals_in_one_doorway_are_one_tight_door(imported, double, way):
    map = imported(uvtt(line_of_sight=PARTITION, portals=[DOOR, double][::way]))
    assert [wall.state for wall in map.scenario.walls if wall.kind == "door"] == ["closed"]
    assert can_cross(map)
    opaque = shapely.union_all([shapely.LineString(line) for kind, *line in map.walls if kind != "window"])
    assert len(shapely.box(0, 0, 8, 6).difference(opaque.buffer(1e-6)).geoms) == 2


def test_the_leaves_of_a_double_door_and_a_corner_stay_apart(imported):
    doors = [DOOR, portal((3.98, 2), (5, 2)), portal((3, 2), (3, 3)), portal((3, 3), (4, 3))]
    assert [each[0] for each in imported(uvtt(portals=doors)).walls] == ["door"] * 4


def test_a_door_in_a_glass_wall_cuts_it(imported):
    map = imported(uvtt(portals=[portal((0, 2), (8, 2), closed=False), DOOR]))
    assert map.walls == [("window", (0, 2), (3, 2)), ("window", (4, 2), (8, 2)), ("door", (3, 2), (4, 2))]


@pytest.mark.parametrize(
    ("is_first_closed", "software", "states"),
    [(True, None, ["closed", None]), (False, None, ["open", None]), (True, "Arkenforge", ["closed", "open"])],
)
def test_a_portal_that_is_not_closed_never_seals_a_room(imported, is_first_closed, software, states):
    portals = [portal((3, 2), (4, 2), is_first_closed), portal((5, 2), (7, 2), closed=False)]
    lines = [spots((0, 2), (2.95, 2)), spots((4, 2), (5, 2)), spots((7, 2), (8, 2))]
    map = imported(uvtt(line_of_sight=lines, portals=portals, software=software))
    assert [wall.state if wall.kind == "door" else None for wall in map.scenario.walls[3:]] == states
    assert can_cross(map)
    assert ("became open doors, at [3, 2]" in map.report) != is_first_closed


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
        assert getattr(map.scenario, key) == getattr(before.loaded.scenario, key)
    assert (list(map.raw.pictures.values()), map.report) == ([picture()], "")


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


@pytest.mark.parametrize(
    ("software", "expected"), [(None, [True, False, False]), ("Arkenforge", [False] * 3)]
)
def test_only_the_outline_of_a_small_object_is_seen_into(imported, software, expected):
    pillar, room = (spots((a, a), (b, a), (b, b), (a, b), (a, a)) for a, b in ((2, 3), (0, 6)))
    map = imported(uvtt(objects_line_of_sight=[pillar, room, spots((7, 0), (7, 5))], software=software))
    assert [wall.terrain for wall in map.scenario.walls] == expected
