import base64
import json
from pathlib import Path

import pytest

from app.cli import main
from engine.editing.building.floor_files import FloorFile, arranged, read_floor
from engine.editing.building.stacking import building_of
from engine.editing.documents import new_document
from engine.files.scenarios.loading import load, set_up
from engine.files.scenarios.raw_scenario import RawScenario
from engine.scenario.problems import BadFile
from tests.engine.files.importers.maps import building_picture, picture, scene, spots, uvtt, written

HOUSE = {(column, row) for column in (2, 3, 4) for row in (2, 3)}


def ring(left, top, right, bottom):
    return [spots((left, top), (right, top), (right, bottom), (left, bottom), (left, top))]


def blank(name, shape="square", columns=8, rows=6, **fields):
    return FloorFile(
        Path(name), RawScenario(new_document(name, "freeform", shape, columns, rows) | fields), name
    )


def built(floors):
    raw = building_of(floors)
    return set_up(raw.document, pictures=raw.pictures).loaded.scenario


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (
            "inn_attic inn_cellar inn_ground inn_upstairs",
            {"Cellar": -2, "Ground": 0, "Upstairs": 2, "Attic": 4},
        ),
        ("Tower-10_30x20 Tower-2_30x20 Tower-1_30x20", {"Floor 1": 0, "Floor 2": 2, "Floor 10": 4}),
        (
            "InnB1 InnB2 InnSecondFloor InnFirstFloor",
            {"B 2": -4, "B 1": -2, "First Floor": 0, "Second Floor": 2},
        ),
        ("keep_0 keep_-1", {"Floor -1": -2, "Floor 0": 0}),
        ("nave belfry", {"Nave": 0, "Belfry": 2}),
    ],
)
def test_the_names_give_the_order(names, expected):
    assert {each.name: each.elevation for each in arranged([*map(blank, names.split())])} == expected


@pytest.mark.parametrize(
    ("outside", "inside", "walls"),
    [((0, 0, 0, 0), "tan", []), ("black", "tan", []), ("white", "white", []), (None, None, ring(2, 2, 5, 4))],
)
def test_the_outside_of_an_upper_floor_is_no_floor(tmp_path, outside, inside, walls):
    data = building_picture((8, 6), (2, 2, 5, 4), outside, inside) if outside else picture()
    upper = written(tmp_path, uvtt(image=base64.b64encode(data).decode(), line_of_sight=walls), "upper.uvtt")
    assert set(built(arranged([blank("ground"), read_floor(upper)])).levels[0].cells) == HOUSE


def test_a_garden_painted_round_an_upper_floor_is_no_floor(tmp_path):
    data = base64.b64encode(building_picture((12, 12), (1, 1, 11, 11), "black", "green")).decode()
    upper = written(tmp_path, uvtt(size=(12, 12), image=data, line_of_sight=ring(2, 2, 5, 4)), "upper.uvtt")
    assert (
        set(built(arranged([blank("ground", columns=12, rows=12), read_floor(upper)])).levels[0].cells)
        == HOUSE
    )


def test_floors_of_other_sizes_line_up_by_their_crop_or_their_walls(tmp_path):
    maps = {
        "0.uvtt": uvtt((10, 10), line_of_sight=ring(12, 12, 15, 14)),
        "1.uvtt": uvtt((9, 11), (7, 4), line_of_sight=ring(12, 12, 15, 14)),
        "2.json": scene(width=300, height=200, walls=[{"c": [0, 0, 300, 0]}, {"c": [0, 200, 300, 200]}]),
    }
    scenario = built(arranged([read_floor(written(tmp_path, map, name)) for name, map in maps.items()]))
    assert (scenario.grid.columns, scenario.grid.rows, scenario.picture.origin) == (9, 6, (1, 0))
    assert [each.walls[0].points[0] for each in scenario.maps.values()] == [(3, 2)] * 3


@pytest.mark.parametrize("shape", ["hex-pointy", "hex-flat"])
def test_a_floor_keeps_every_hex_its_own_levels_and_its_tokens(shape):
    tokens = [{"id": "rat", "cell": [1, 1]}]
    own = {
        "levels": [{"id": "loft", "elevation": 3}],
        "stairs": [{"from": [0, 0], "to": [0, 0, "loft"]}],
        "dark": True,
    }
    ground, upper = blank("inn", shape, tokens=tokens), blank("inn upper", shape, tokens=tokens, **own)
    scenario = built([ground, FloorFile(upper.path, upper.raw, "Upper", 2, (1, 1))])
    assert [(each.id, each.elevation, each.dark) for each in scenario.levels] == [
        ("upper", 2, True),
        ("loft", 5, True),
    ]
    assert len(scenario.levels[0].cells) == 48 and scenario.stairs[0].end == (1, 1, "loft")
    assert [(each.id, each.cell[2:]) for each in scenario.tokens] == [("rat", ()), ("rat-2", ("upper",))]


@pytest.mark.parametrize(
    ("floors", "words"),
    [
        ([blank("a"), blank("c", "hex-flat")], "share one grid"),
        ([blank("a")] * 22, "21 levels besides the ground"),
        ([blank("a", columns=1000, rows=1000)] * 6, "cells on all levels"),
    ],
)
def test_floors_that_make_no_building_are_refused(floors, words):
    with pytest.raises(BadFile, match=words):
        building_of(arranged(floors))


def test_the_command_line_bundles_each_floors_picture(tmp_path, capsys):
    ground, output = written(tmp_path, uvtt(), "inn.uvtt"), tmp_path / "inn.enfilade"
    loft = written(tmp_path, building_picture((8, 6), (2, 2, 5, 4)), "inn.png")
    command = ["import", str(loft), str(ground), "-o", str(output)]
    assert main([*command, "--elevation", "3"]) == 1 and "needs 2 values" in capsys.readouterr().err
    assert main([*command, "--elevation", "3", "0", "--name", "Loft", "Inn"]) == 0
    loaded = load(output).loaded
    (level,) = loaded.scenario.levels
    assert (level.id, level.elevation, set(level.cells), len(loaded.pictures)) == ("loft", 3, HOUSE, 2)
    assert main([*command[:-1], str(written(tmp_path, json.dumps(scene()), "b.json")), "--force"]) == 0
    assert (
        main(["import", str(ground), str(tmp_path / "b.json"), "-o", str(tmp_path / "b.json"), "--force"])
        == 1
    )
