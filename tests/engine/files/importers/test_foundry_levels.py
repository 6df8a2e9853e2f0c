import pytest

from engine.scenario.problems import BadFile
from tests.engine.files.importers.maps import building_picture, picture, scene, written

WELL = {"x": 200, "y": 200, "width": 100, "height": 100}
STOREYS = {"levels": {"sceneLevels": [["10", "19", "Gallery"], ["0", "9", ""], ["0", "99", "All"]]}}
FLOOR = {"x": 0, "y": 0, "width": 800, "height": 600, "texture": {"src": "upper.png"}}
LAMP = {"x": 250, "y": 350, "config": {"dim": 10}}
ARCHER = {"name": "Archer", "x": 300, "y": 300, "elevation": 10}
UPSTAIRS = [200, 200, 500, 200]
UPPER_FLOOR = {(column, row) for column in (2, 3, 4) for row in (2, 3)}


def ranged(bottom, top, **more):
    return {"flags": {"levels": {"rangeBottom": bottom, "rangeTop": top, **more}}}


def high(ends, bottom, top, **codes):
    return {"c": ends, "flags": {"wall-height": {"bottom": bottom, "top": top}}, **codes}


def region(behaviour, **fields):
    return {"shapes": [{"type": "rectangle", **WELL}], "behaviors": [behaviour], **fields}


SCRIPT = {
    "type": "executeScript",
    "system": {"source": "CONFIG.Levels.handlers.RegionHandler.stair(region,event);"},
}
V11 = {
    "background": {"src": "ground.png"},
    "flags": STOREYS,
    "tiles": [FLOOR | {"overhead": True} | ranged(10, 19)],
    "walls": [high(UPSTAIRS, 10, 19), high([100, 0, 100, 100], 0, 9)],
    "lights": [LAMP | ranged("10", "19")],
    "drawings": [WELL | {"text": "Stair 0-10", "hidden": True} | ranged(0, 9, drawingMode=2)],
    "tokens": [ARCHER],
}
V12 = V11 | {
    "tiles": [FLOOR | {"elevation": 10, "occlusion": {"mode": 1}}],
    "lights": [LAMP | {"elevation": 10}],
    "drawings": [],
    "regions": [region(SCRIPT, elevation={"bottom": 0, "top": 10})],
}
V14 = {
    "levels": [
        {
            "_id": "b",
            "name": "Gallery",
            "elevation": {"bottom": 10, "top": 20},
            "background": {"src": "upper.png"},
        },
        {"_id": "a", "elevation": {"bottom": 0, "top": 10}, "background": {"src": "ground.png"}},
    ],
    "walls": [{"c": UPSTAIRS, "levels": ["b"]}, {"c": [100, 0, 100, 100], "levels": ["a"]}],
    "lights": [LAMP | {"elevation": 10, "levels": ["a", "b"]}],
    "regions": [region({"type": "changeLevel"}, levels=["a", "b"])],
    "tokens": [ARCHER | {"level": "b"}],
}


@pytest.fixture(autouse=True)
def files(tmp_path):
    written(tmp_path, picture(), "ground.png")
    written(tmp_path, building_picture((8, 6), (2, 2, 5, 4)), "upper.png")


@pytest.mark.parametrize("fields", [V11, V11 | {"flags": {}}, V12, V12 | {"flags": {}}, V14])
def test_every_way_of_saving_storeys_gives_the_same_building(imported, fields):
    map = imported(scene(**fields))
    scenario, (upper,) = map.scenario, map.scenario.levels
    assert (upper.elevation, set(upper.cells)) == (2, UPPER_FLOOR)
    assert [(each.points, each.bottom, each.top) for each in (*scenario.walls, *upper.walls)] == [
        (((1, 0), (1, 1)), None, None),
        (((2, 2), (5, 2)), None, pytest.approx(1.8) if fields == V12 | {"flags": {}} else None),
    ]
    assert [(each.start, each.end) for each in scenario.stairs] == [((2, 2), (2, 2, upper.id))]
    assert [(each.cell, each.altitude) for each in scenario.tokens] == [((3, 3, upper.id), 0)]
    assert (len(upper.lights), scenario.lights, scenario.notes) == (1, (), ())
    assert (
        set(map.raw.pictures) == {scenario.picture.file, upper.picture.file} and "dropped" not in map.report
    )


def test_a_missing_floor_tile_still_gives_a_floor_and_a_hole_cuts_it(imported):
    tile = FLOOR | {
        "x": 200,
        "y": 200,
        "width": 300,
        "height": 200,
        "texture": {"src": "gone.png"},
        "elevation": 10,
    }
    hole = WELL | {"x": 400} | ranged(0, 19, drawingMode=1)
    map = imported(scene(**V12 | {"tiles": [tile], "drawings": [hole]}))
    assert set(map.scenario.levels[0].cells) == UPPER_FLOOR - {(4, 2)}


def test_a_lift_stops_at_each_floor_and_a_wall_without_heights_stands_on_all(imported):
    storeys = {"levels": {"sceneLevels": [[-10, -1, "Ground"], [0, 9], [10, 19]]}}
    lift = WELL | ranged(-10, 19, drawingMode=3, elevatorFloors="10,Top|-10,Vault|0,Hall")
    scenario = imported(scene(flags=storeys, drawings=[lift], walls=[{"c": UPSTAIRS}])).scenario
    assert [(each.start[2:], each.end[2:]) for each in scenario.stairs] == [
        (("level",), ()),
        ((), ("upper-floor",)),
    ]
    assert [len(each.walls) for each in scenario.maps.values()] == [1, 1, 1]


def test_heights_are_in_the_scenes_unit(imported):
    old = {
        "c": [0, 300, 100, 300],
        "flags": {"wallHeight": {"wallHeightTop": "4.5", "wallHeightBottom": None}},
    }
    door, lintel = high([0, 100, 100, 100], 0, 3, door=1), high([0, 100, 100, 100], 3, "Infinity")
    fields = {
        "walls": [door, lintel, old],
        "lights": [LAMP | {"elevation": 6}],
        "tokens": [ARCHER | {"elevation": 3}],
    }
    scenario = imported(scene(grid={"size": 100, "distance": 1.5}, **fields)).scenario
    assert [(each.bottom, each.top) for each in scenario.walls] == [(None, 2), (2, None), (None, 3)]
    assert (scenario.lights[0].altitude, scenario.tokens[0].altitude) == (4, 2)


@pytest.mark.parametrize(("direction", "passes_east"), [(1, False), (2, True)])
def test_a_one_way_wall_is_passed_from_the_side_that_foundry_ignores(imported, direction, passes_east):
    space = imported(scene(walls=[{"c": [400, 600, 400, 0], "dir": direction}])).situation.space
    west, east = (3, 2), (4, 2)
    assert (east in space.visible((west,)), west in space.visible((east,))) == (passes_east, not passes_east)


@pytest.mark.parametrize("limited", [{"sight": 10}, {"sense": 2, "move": 1}])
def test_terrain_walls_show_what_they_outline_and_a_portcullis_is_seen_through(imported, limited):
    walls = [{"c": [x, 0, x, 600], **limited} for x in (200, 400)]
    map = imported(scene(walls=[*walls, {"c": [100, 0, 100, 600], "door": 1, "sight": 0}]))
    assert {column for column, _ in map.situation.space.visible(((0, 2),))} == {0, 1, 2, 3}
    assert "wall" not in map.report and "door" not in map.report


def test_only_the_players_own_tokens_see_for_them_and_one_that_cannot_stand_is_dropped(imported):
    friend = {"name": "Ann", "disposition": 1, "y": 0}
    ogre = {"name": "Ogre", "x": 400, "y": 200, "width": 2, "height": 2, "hidden": True}
    map = imported(
        scene(tokens=[friend | {"actorLink": True}, friend | {"x": 100}, ogre, friend, {"x": -500}])
    )
    assert [(each.id, each.side, each.cell, each.size, each.hidden) for each in map.scenario.tokens] == [
        ("ann", "players", (0, 0), 1, False),
        ("ann-2", "neutral", (1, 0), 1, False),
        ("ogre", "foes", (4, 2), 2, True),
    ]
    assert "on another token were dropped (1)" in map.report


def test_too_many_levels_are_refused(imported):
    with pytest.raises(BadFile, match="levels besides the ground"):
        imported(scene(flags={"levels": {"sceneLevels": [[10 * n, 10 * n + 9] for n in range(22)]}}))
