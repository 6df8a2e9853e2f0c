import math

import pytest
import shapely

from engine.scenario.problems import BadFile
from tests.engine.files.importers.maps import dungeon, spots

ROOMS = (-4, -1, 3, 3), (-1, 0, 1, 1), (0, -2, 5, 5)


def door(type, dir=(1, 0)):
    return {"x": -1, "y": 0, "dir": spots(dir)[0], "type": type}


def test_rooms_are_merged_and_walled(imported):
    notes = [{"text": "A <b>key</b>", "ref": "1", "pos": {"x": 2.5, "y": 0.5}}]
    map = imported(dungeon(*ROOMS, ROOMS[0], story="Old.", notes=notes, water=spots((0, 0), (-1, 1))))
    (outline,) = map.scenario.walls
    assert (map.size, shapely.Polygon(outline.points).area) == ((11, 7), 9 + 1 + 25)
    assert map.cells("difficult") == {(5, 3)}
    assert (map.scenario.name, map.scenario.description) == ("Tomb", "Old.")
    assert (map.scenario.notes[0].text, map.scenario.notes[0].point) == ("A <b>key</b>", (7.5, 3.5))


@pytest.mark.parametrize(
    ("type", "kind"),
    list(enumerate([None, "door", None, None, "door", "door", "door", "door", None, None])),
)
def test_door_types(imported, type, kind):
    map = imported(dungeon(*ROOMS, doors=[door(type)]))
    assert map.walls[1:] == ([(kind, (4, 3), (4, 4))] if kind else [])
    assert map.scenario.walls[-1].secret == (type == 6)
    assert map.scenario.walls[-1].see_through == (type == 4)


def test_a_rotunda_is_round_and_open_to_its_door(imported):
    (outline,) = imported(dungeon(*ROOMS[:2], (*ROOMS[2], True), doors=[door(0)])).scenario.walls
    floor = shapely.Polygon(outline.points)
    assert floor.area - 10 == pytest.approx(math.pi * 6.5, rel=0.02)
    assert floor.covers(shapely.box(3, 3, 7, 4))


@pytest.mark.parametrize(
    ("content", "words"),
    [(dungeon(), "at least 1"), (dungeon((0, 0, 10**8, 1)), "limit of 1,000"),
     (dungeon(*ROOMS, doors=[door(1, (0, 0))]), r"doors\[0\]\.dir")],
)  # fmt: skip
def test_refusals(imported, content, words):
    with pytest.raises(BadFile, match=words):
        imported(content)
