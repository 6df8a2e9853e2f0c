import pytest

from engine.editing import levels, parts, walls
from engine.editing.documents import resize_map
from engine.editing.grid_fitting import with_grid_fitted
from engine.editing.level_view import location_of, seen_from, whole_from
from engine.editing.parts import Part
from engine.files.importers.drawn_grid.lattice import Lattice
from engine.files.scenarios.loading import set_up
from tests.support import drawn, wall

PICTURE = {"file": "map.png", "size": [4, 2]}
DOOR = wall("door", (1, 0), (1, 2)) | {"id": "door"}


def barn(**loft):
    own = {"cells": [[0, 0], [0, 1], [1, 0], [1, 1]], "walls": [DOOR | {"id": "hatch"}]}
    return drawn(
        "A... ...b",
        DOOR,
        b={"token": {"cell": [0, 1, "loft"]}},
        ground="grass",
        levels=[{"id": "loft", "elevation": 2, **own, **loft}],
        stairs=[{"from": [2, 0], "to": [1, 0, "loft"]}],
        start_cells=[[3, 0], [0, 0, "loft"]],
    )


def test_an_edit_to_a_level_changes_that_level_alone_and_takes_no_id_from_another():
    whole = barn()
    view = seen_from(whole, "loft")
    assert whole_from(view, "loft", whole) == whole and view["ground"] == "grass"
    view, _ = walls.with_wall(view, "door", [(0, 1), (1, 1)])
    view, _ = parts.add_entry(view | {"dark": True}, "tokens", {"id": "c", "cell": [1, 1]})
    edited = whole_from(view, "loft", whole)
    situation = set_up(edited).situation
    assert situation.layout.door_levels == {"door": "ground", "hatch": "loft", "door-2": "loft"}
    assert [each.cell for each in situation.tokens] == [(0, 0), (0, 1, "loft"), (1, 1, "loft")]
    assert situation.scenario.is_dark("loft") and not situation.scenario.dark


def test_new_levels_make_room_and_the_ground_stays_at_zero():
    document, between = levels.with_new_level(barn(), "ground", 1)
    document, cellar = levels.with_new_level(document, "ground", -1)
    assert levels.elevations_of(document) == {cellar: -2, "ground": 0, between: 2, "loft": 4}
    document = levels.with_level_moved(document, between, -1)
    assert levels.elevations_of(document) == {cellar: -4, between: -2, "ground": 0, "loft": 2}


def test_a_copy_of_the_ground_is_its_buildings_with_new_doors():
    document = drawn(
        "A... ...b", wall("wall", (1, 0), (0, 0), (0, 2), (1, 2)), DOOR, lights=[{"point": [3, 1]}]
    )
    document, id = levels.with_level_copied(document, "ground")
    level = set_up(document).loaded.scenario.maps[id]
    assert (level.cells, level.lights, level.walls[1].id) == (((0, 0), (0, 1)), (), "door-2")


def test_a_deleted_level_takes_all_that_names_it():
    scenario = set_up(levels.without_level(barn(), "loft")).loaded.scenario
    assert (scenario.levels, scenario.stairs, len(scenario.tokens), scenario.start_cells) == (
        (),
        (),
        1,
        ((3, 0),),
    )


def test_resizing_moves_every_level():
    whole = barn()
    scenario = set_up(
        whole_from(resize_map(seen_from(whole, "loft"), 3, 3, 0, 1), "loft", whole) | {"start_cells": []}
    ).loaded.scenario
    assert scenario.walls[0].points == scenario.levels[0].walls[0].points == ((1, 1), (1, 3))
    assert (scenario.stairs[0].start, scenario.stairs[0].end) == ((2, 1), (1, 1, "loft"))
    assert scenario.levels[0].cells[0] == (0, 1)


@pytest.mark.parametrize(("loft", "scale"), [({}, 2), ({"picture": PICTURE}, 1)])
def test_other_levels_follow_a_fitted_grid_unless_they_have_pictures(loft, scale):
    fitted = with_grid_fitted(barn(**loft) | {"picture": PICTURE}, Lattice.of("square", (0.5, 0.5)))
    scenario = set_up(fitted).loaded.scenario
    assert scenario.walls[0].points[1] == (2, 4) and scenario.levels[0].walls[0].points[1] == (
        scale,
        2 * scale,
    )
    assert len(scenario.levels[0].cells) == 4 * scale**2 and scenario.tokens[1].cell[2] == "loft"


@pytest.mark.parametrize(
    ("place", "level", "part"),
    [
        ("levels[0].walls[0].points[1]", "loft", Part("walls", 0)),
        ("walls[0].id", "ground", Part("walls", 0)),
        ("stairs[0].to", "loft", Part("stairs", 0)),
        ("stairs[0]", "ground", Part("stairs", 0)),
        ("tokens[1].sheet.health", "loft", Part("tokens", 1)),
        ("start_cells[1]", "loft", None),
        ("levels[0]", "loft", None),
        ("", None, None),
    ],
)
def test_a_problem_is_found_on_its_level(place, level, part):
    assert location_of(barn(), place)[:2] == (level, part)
