"""Levels and stairs in scenario files: their problems, saving them, and one level as a flat scenario."""

import pytest

from engine.files.scenarios.likely_mistakes import likely_mistakes
from engine.files.scenarios.loading import set_up
from engine.files.scenarios.raw_scenario import RawScenario
from engine.files.scenarios.scenario_files import read_raw_scenario, write_raw_scenario
from engine.scenario.problems import BadFile
from tests.engine.files.test_scenario_files import RED
from tests.support import drawn, wall

DOOR = wall("door", (1, 0), (1, 2))
LOFT = {"id": "loft", "elevation": 2, "cells": [[0, 0], [0, 1], [1, 0], [1, 1]], "walls": [DOOR]}
STAIRS = {"from": [2, 0], "to": [1, 0, "loft"]}


def barn(*walls, **fields):
    given = {"levels": [LOFT], "stairs": [STAIRS], "b": {"token": {"cell": [0, 1, "loft"]}}}
    return drawn("A... ...b", *walls, **given | fields)


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        (
            {"b": {"token": {"cell": [0, 1, "lofty"]}}},
            'unknown level "lofty"; the nearest known one is "loft"',
        ),
        ({"b": {"token": {"cell": [3, 1, "loft"]}}}, '[3, 1, "loft"] has no floor'),
        (
            {"b": {"token": {"cell": [0, 1, 2]}}},
            "tokens[1].cell: should be a pair of numbers, and then perhaps",
        ),
        ({"b": {"token": {"cell": [0, "x", "loft"]}}}, "tokens[1].cell[1]: should be a whole number"),
        (
            {"terrain": [{"kind": "hole", "cells": [[0, 0]]}]},
            '"A" cannot stand at [0, 0]: [0, 0] has no floor',
        ),
        ({"levels": [LOFT, LOFT]}, 'levels[1].id: "loft" is already the id of levels[0]'),
        ({"levels": [LOFT, {"id": "ground", "elevation": 4}]}, 'levels[1].id: "ground" is the id of'),
        ({"levels": [{"id": str(n), "elevation": n} for n in range(21)]}, "more than the limit of 20"),
        ({"levels": [LOFT | {"cells": [[9, 0]]}]}, "levels[0].cells[0]: [9, 0] is off the map"),
        ({"stairs": [STAIRS | {"to": [3, 0, "loft"]}]}, 'stairs[0].to: [3, 0, "loft"] has no floor'),
        (
            {"stairs": [STAIRS | {"from": [0, 0, "attic"]}]},
            'stairs[0].from: [0, 0, "attic"] is on an unknown level',
        ),
        ({"stairs": [STAIRS | {"to": [2, 0, "ground"]}]}, "stairs[0]: both its ends are [2, 0]"),
        ({"start_cells": [[3, 0, "loft"]]}, 'start_cells[0]: [3, 0, "loft"] has no floor'),
        (
            {"items": [{"cell": [3, 0, "loft"], "name": "crate", "weight": 50}]},
            'items[0].cell: [3, 0, "loft"] has no floor',
        ),
        (
            {"walls": [DOOR | {"id": "x"}], "levels": [LOFT | {"walls": [DOOR | {"id": "x"}]}]},
            'levels[0].walls[0].id: "x" is already the id of walls[0]',
        ),
        (
            {"walls": [DOOR | {"bottom": 2, "top": 1}]},
            "walls[0].top: should be more than its bottom of 2, not 1",
        ),
        ({"walls": [DOOR | {"kind": "wall", "see_through": True}]}, "see_through: only a door has this"),
        (
            {"grid": {"shape": "square", "columns": 1000, "rows": 1000}}
            | {"levels": [{"id": str(n), "elevation": n} for n in range(5)]},
            "6,000,000 cells on all levels are more than the limit of 5,000,000",
        ),
    ],
)
def test_a_mistake_with_levels_is_named(fields, problem):
    with pytest.raises(BadFile) as raised:
        set_up(barn(**fields))
    assert problem in str(raised.value)


@pytest.mark.parametrize("tokens", [{}, {"tokens": []}])
def test_a_level_that_nobody_can_reach_is_a_warning(tokens):
    def warnings(*stairs):
        document = barn(levels=[LOFT, {"id": "cellar", "elevation": -2}], stairs=list(stairs)) | tokens
        return [each.place for each in likely_mistakes(set_up(document).situation)]

    assert warnings() == ["levels[1]"]
    assert warnings({"from": [3, 0], "to": [3, 0, "cellar"]}) == []


def test_a_hole_with_a_cost_is_still_a_kind_of_the_designer_s_own():
    layout = set_up(drawn("A.", terrain=[{"kind": "hole", "cost": 3, "cells": [[1, 0]]}])).situation.layout
    assert layout.has_floor((1, 0)) and layout.ground((1, 0)).cost == 3


def test_a_scenario_with_levels_is_the_same_once_written_out():
    scenario = set_up(barn()).loaded.scenario
    assert set_up(scenario.model_dump(mode="json")).loaded.scenario == scenario


def test_a_level_s_picture_goes_into_a_bundle(tmp_path):
    document = barn(levels=[LOFT | {"picture": {"file": "art/loft.png", "size": [4, 2]}}])
    write_raw_scenario(tmp_path / "barn.enfilade", RawScenario(document, {"art/loft.png": RED}))
    read = read_raw_scenario(tmp_path / "barn.enfilade")
    assert read.pictures[read.document["levels"][0]["picture"]["file"]] == RED


def test_one_level_loads_as_a_flat_scenario():
    loaded = set_up(barn(DOOR)).loaded
    loft = loaded.on_level("loft")
    layout = loft.geometry.layout
    assert list(loaded.first_doors) == ["door-1", "loft-door-1"] and list(loft.first_doors) == ["loft-door-1"]
    assert [(token.id, token.cell) for token in loft.scenario.tokens] == [("b", (0, 1))]
    assert layout.is_flat and layout.has_floor((1, 1)) and not layout.has_floor((2, 1))
    assert set_up(loft.scenario.model_dump(mode="json")).situation.layout == layout
