"""Edits to a document, with no window."""

import math

import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from engine.editing import documents, parts, terrain, walls
from engine.editing.library import UserLibrary, placement_presets
from engine.editing.parts import Part
from engine.files.scenarios.bundled import bundled_scenarios
from engine.files.scenarios.likely_mistakes import likely_mistakes
from engine.files.scenarios.loading import load, set_up, set_up_with_errors
from engine.rules.d20 import D20
from engine.scenario.problems import BadFile
from tests.support import Table, drawn, wall

FIELD = " ".join(["." * 10] * 8)
ROOM = wall("wall", (1, 1), (6, 1), (6, 5), (1, 5), (1, 1))


def situation_of(document):
    setup = set_up_with_errors(document)
    return setup.situation


def advice(*arguments, **fields):
    return [each.cause for each in likely_mistakes(situation_of(drawn(*arguments, **fields)))]


def length_of(document, kind):
    return sum(
        shapely.LineString(each["points"]).length
        for each in document["walls"]
        if each.get("kind", "wall") == kind
    )


@given(st.lists(st.tuples(st.floats(0.5, 9.5), st.floats(0.5, 7.5)), min_size=2, max_size=5), st.floats(0, 1))
def test_a_door_anywhere_on_a_wall_leaves_no_gap_and_no_wall_under_it(points, share):
    line = shapely.LineString(points)
    if line.length < 1.5 or not line.is_simple or min(map(math.dist, points, points[1:])) < 0.5:
        return
    document = drawn(FIELD, wall("wall", *points))
    ends = walls.doorway_at(document, Part("walls", 0), line.interpolate(share, normalized=True).coords[0])
    document, _ = walls.with_wall(document, "door", ends)
    whole = shapely.union_all([shapely.LineString(each["points"]) for each in document["walls"]])
    assert whole.buffer(2e-3).covers(line)
    assert length_of(document, "wall") <= line.length - math.dist(*ends) + 1e-6


def test_a_door_cuts_both_walls_of_rooms_side_by_side_and_no_wall_that_meets_it():
    document = drawn(
        FIELD, ROOM, wall("wall", (6, 1), (9, 1), (9, 5), (6, 5), (6, 1)), wall("low", (6, 2), (8, 2))
    )
    document, door = walls.with_wall(
        document, "door", walls.doorway_at(document, Part("walls", 0), (6.1, 2.7))
    )
    assert parts.entry_of(document, door)["points"] == [[6, 2], [6, 3]]
    assert (length_of(document, "wall"), length_of(document, "low")) == pytest.approx((18 + 14 - 2, 2))
    geometry = situation_of(document).loaded.geometry
    assert geometry.space(frozenset({"door"})).route((5, 2), ((6, 2),)).cost == 1
    assert geometry.space().route((5, 2), ((6, 2),)) is None


def test_a_door_in_a_finely_drawn_cave_spans_many_of_its_edges():
    ring = [(5 + 3 * math.cos(n / 20 * math.pi), 4 + 3 * math.sin(n / 20 * math.pi)) for n in range(40)]
    document = drawn(FIELD, wall("wall", *ring, ring[0]))
    document, _ = walls.with_wall(document, "door", walls.doorway_at(document, Part("walls", 0), (2, 4)))
    assert length_of(document, "door") == pytest.approx(1, abs=0.02)
    assert likely_mistakes(situation_of(document)) == []
    assert situation_of(document).space.vision((5, 4)).area < 29


def test_snapping_prefers_a_walls_end_then_a_wall_then_the_grid():
    geometry = situation_of(drawn(FIELD, wall("wall", (1.3, 1.3), (5.3, 1.3)))).loaded.geometry
    snaps = [walls.snap_point(geometry, point, 0.25, True) for point in ((1.2, 1.2), (3.1, 1.2), (3.1, 2.8))]
    assert snaps == [(1.3, 1.3), pytest.approx((3.1, 1.3)), (3, 3)]
    assert walls.snap_point(geometry, (3.123, 2.8), 0.25, False) == (3.12, 2.8)


def test_a_ring_stays_closed_without_its_first_vertex():
    document = walls.without_vertex(drawn(FIELD, ROOM), Part("walls", 0), 4)
    assert document["walls"][0]["points"] == [[6, 1], [6, 5], [1, 5], [6, 1]]


def test_painting_one_layer_leaves_the_other():
    document = drawn(FIELD, terrain=[{"kind": "difficult", "elevation": 2, "cells": [[0, 0], [1, 0]]}])
    document = terrain.paint_cells(document, terrain.GROUND_KEYS, {"kind": "obscured"}, [(1, 0), (2, 0)])
    document = terrain.paint_cells(document, terrain.HEIGHT_KEYS, {}, [(0, 0)])
    grounds = [situation_of(document).space.layout.ground((column, 0)) for column in range(3)]
    assert [(each.cost, each.obscured, each.elevation) for each in grounds] == [
        (2, False, 0),
        (1, True, 2),
        (1, True, 0),
    ]


def test_a_fill_stops_at_walls_and_other_terrain():
    document = drawn(FIELD, ROOM, terrain=[{"kind": "difficult", "cells": [[2, 2]]}])
    geometry = situation_of(document).loaded.geometry
    assert len(terrain.flood_fill_cells(document, geometry, terrain.GROUND_KEYS, (3, 3))) == 19
    assert len(terrain.flood_fill_cells(document, geometry, terrain.HEIGHT_KEYS, (3, 3))) == 20


@pytest.mark.parametrize("name", bundled_scenarios())
def test_a_map_that_is_grown_on_every_side_plays_the_same(name):
    before = load(bundled_scenarios()[name])
    document, spec = documents.editable_document(before.loaded), before.loaded.scenario.grid
    after = set_up(documents.resize_map(document, spec.columns + 6, spec.rows + 6, 3, 3))

    def relations(setup):
        situation = setup.situation
        first, *others = situation.tokens
        return [(situation.distance(first, each), situation.cover(first, each).level) for each in others]

    assert relations(after) == relations(before)


def test_shrinking_cuts_terrain_and_keeps_a_token_as_a_problem():
    document = documents.resize_map(drawn("A.~~b"), 3, 1)
    assert document["terrain"] == [{"kind": "difficult", "cells": [[2, 0]]}]
    assert "is off the map" in set_up_with_errors(document).warnings[0].cause


def test_copies_name_each_other_and_not_their_originals():
    devices = [
        {"id": "radio", "carrier": "a", "networks": ["n"]},
        {"id": "lock", "cell": [1, 0], "door": "gate", "networks": ["n"]},
    ]
    document = drawn(
        FIELD.replace(".", "a", 1),
        wall("door", (2, 0), (2, 1), id="gate"),
        rules="chronicle",
        devices=devices,
        cables=[["radio", "lock"]],
    )
    clip = parts.copy_parts(document, [Part("tokens", 0), Part("walls", 0), Part("devices", 1)])
    document, _ = parts.paste_parts(document, documents.grid_of(document), clip, (0, 3))
    state = set_up(document).state
    assert (state.devices["radio-2"].carrier, state.devices["lock-2"].door) == ("a-2", "gate-2")
    assert sorted(document["cables"][1]) == ["lock-2", "radio-2"]
    document = parts.remove_parts(document, [Part("tokens", 0)])
    assert (len(document["cables"]), list(set_up(document).state.devices)) == (
        1,
        ["lock", "lock-2", "radio-2"],
    )


def renamed(document, key, number, id):
    part = Part(key, number)
    return parts.replace_entry(document, part, {**parts.entry_of(document, part), "id": id})


def test_goals_reinforcements_and_cables_follow_a_new_id():
    document = drawn(
        "a.b.C",
        wall("door", (1, 0), (1, 1), id="gate"),
        rules="chronicle",
        a={"devices": [{"name": "radio", "networks": ["n"]}]},
        b={"token": {"group": "late"}},
        devices=[{"id": id, "cell": [1, 0], "networks": ["n"]} for id in ("lock", "a/spare")],
        cables=[["a/radio", "lock"], ["a/spare", "lock"]],
        goals=[{"targets": ["a", "b"]}, {"kind": "compromise", "targets": ["lock", "a/radio"]}],
        reinforcements=[{"group": "late", "door": "gate", "down": "a"}],
    )
    for key, id in (("tokens", "boss"), ("walls", "hatch"), ("devices", "bolt")):
        document = renamed(document, key, 0, id)
    scenario = set_up(document).loaded.scenario
    assert scenario.cables == (("boss/radio", "bolt"), ("a/spare", "bolt"))
    assert [goal.targets for goal in scenario.goals] == [("boss", "b"), ("bolt", "boss/radio")]
    assert [(each.door, each.down) for each in scenario.reinforcements] == [("hatch", "boss")]


def test_a_goal_keeps_to_a_group_when_its_namesake_gets_a_new_id():
    document = drawn("a.b.C", b={"token": {"group": "a"}}, goals=[{"targets": ["a"]}])
    assert renamed(document, "tokens", 0, "boss")["goals"] == [{"targets": ["a"]}]


def test_a_gap_is_found_once_and_a_join_is_no_gap():
    assert advice(FIELD, wall("wall", (1, 1), (6, 1), (6, 5), (1, 5), (1, 1.1))) == [
        "a gap of 0.1 cells at [1.0, 1.0] leaks sight"
    ]
    assert len(advice(FIELD, ROOM, wall("wall", (3, 1.2), (3, 4)))) == 1
    assert (
        advice(FIELD, ROOM, wall("wall", (3, 1), (3, 4)), wall("wall", (8, 1), (8.1, 1), (8.2, 1.1), (9, 3)))
        == []
    )
    assert advice(FIELD, ROOM, wall("low", (3, 1.2), (3, 4))) == []


def test_a_foe_is_out_of_reach_only_if_no_door_or_climb_leads_there():
    assert advice("A.#.b") == ['no player can reach "b", even with every door open']
    assert advice("A...b", wall("door", (2, 0), (2, 1), state="locked")) == advice("A.3.b") == []


@pytest.mark.parametrize("name", bundled_scenarios())
def test_the_bundled_scenarios_need_no_advice(name):
    setup = load(bundled_scenarios()[name])
    assert likely_mistakes(setup.situation) == []


def test_a_damaged_library_is_never_written_over(tmp_path):
    library = UserLibrary(tmp_path, D20)
    library.save_entries("weapons", {"Thorn": {"name": "Thorn"}})
    library.save_entries("weapons", {"Spike": {"name": "Spike"}, "Thorn": None})
    assert list(UserLibrary(tmp_path, D20).read()["weapons"]) == ["Spike"]
    (tmp_path / "d20.json").write_text('{"format": "enfilade-lib')
    with pytest.raises(BadFile, match="ends too soon"):
        library.save_entries("weapons", {"Barb": {}})
    assert (tmp_path / "d20.json").read_text() == '{"format": "enfilade-lib'


def test_a_portrait_never_takes_the_place_of_its_namesake(tmp_path):
    library = UserLibrary(tmp_path, D20)
    names = [library.save_portrait("art/chief.png", data) for data in (b"orc", b"elf", b"orc", b"elf")]
    assert names == ["chief.png", "chief-2.png"] * 2
    assert [library.read_portrait(name) for name in names[:2]] == [b"orc", b"elf"]
    assert [library.save_portrait(name, b"orc") for name in ("aux.png", "who?.png")] == [
        "aux_.png",
        "who_.png",
    ]


def test_only_traps_are_offered_as_traps():
    assert "tin mine" in placement_presets(D20, "traps")
    assert "poultice" in set(placement_presets(D20, "items")) - set(placement_presets(D20, "traps"))


def test_a_secret_door_in_no_wall_is_pointed_out():
    door = wall("door", (1, 1), (1, 2), secret=True)
    in_wall = [door, wall("wall", (1, 0), (1, 1))]
    for drawing, walls_drawn, count in (
        ("A. .. .#", [door], 1),
        ("A. .. .#", in_wall, 0),
        ("A# .. .#", [door], 0),
    ):
        advice = likely_mistakes(Table(drawing, *walls_drawn).situation)
        assert sum("secret door" in each.cause for each in advice) == count
