"""Revising a map: doors that move, floors that follow, and buildings that take all that is theirs."""

import pytest
import shapely

from engine.editing import parts, walls
from engine.editing.arranging import edits
from engine.editing.arranging.motion import Motion
from engine.editing.arranging.selection import Selection, selection_within, with_parts_marked
from engine.editing.documents import grid_of, new_document
from engine.editing.parts import Part
from engine.editing.picking import PartShapes
from engine.fight.state.questions import Refusal
from engine.files.scenarios.loading import set_up, set_up_with_errors

RING = [[2, 2], [7, 2], [7, 6], [2, 6], [2, 2]]
NEIGHBOUR = [[7, 2], [10, 2], [10, 6], [7, 6], [7, 2]]


def built(*lines, shape="square", **fields):
    """Each line is a wall's points, or a kind and its points."""
    document = new_document("Test", "freeform", shape, 20, 16) | fields
    for line in lines:
        document, _ = walls.with_wall(document, *(line if isinstance(line[0], str) else ("wall", line)))
    return document


def lines_of(document, kind="wall"):
    return [each["points"] for each in document["walls"] if each.get("kind", "wall") == kind]


def assert_same_walls(document, expected):
    for kind in ("wall", "door", "window"):
        found, wanted = (shapely.MultiLineString(lines_of(each, kind)) for each in (document, expected))
        assert found.length == pytest.approx(wanted.length)
        assert found.is_empty or found.buffer(1e-6).covers(wanted)


def part_of(document, kind):
    return Part("walls", [each.get("kind", "wall") for each in document["walls"]].index(kind))


def boxed(document, *box):
    shapes = PartShapes(document, set_up_with_errors(document).situation)
    return selection_within(document, shapes, shapely.box(*box))


def moved(document, selection, *offset):
    return edits.moved(document, selection, Motion(grid_of(document), offset))


@pytest.mark.parametrize("kind", ["door", "window"])
@pytest.mark.parametrize(
    ("old", "pointer", "new"),
    [
        ([[3, 2], [4, 2]], (5.5, 2), [[5, 2], [6, 2]]),
        ([[2, 2], [3, 2]], (2.1, 4.4), [[2, 4], [2, 5]]),
        ([[3, 2], [5, 2]], (7.1, 4.1), [[7, 3], [7, 5]]),
        ([[7, 3], [7, 4]], (7, 5.5), [[7, 5], [7, 6]]),
        ([[7, 3], [7, 4]], (13, 9.5), [[13, 9], [13, 10]]),
    ],
    ids=["along", "from a corner", "round a corner", "in two walls", "off the wall"],
)
def test_a_dragged_opening_leaves_the_map_as_if_it_had_been_drawn_there(kind, old, pointer, new):
    document = built(RING, NEIGHBOUR, (kind, old))
    part, middle = part_of(document, kind), shapely.LineString(old).centroid
    offset = round(pointer[0] - middle.x), round(pointer[1] - middle.y)
    document, selection = edits.with_opening_at(
        document, part, edits.opening_dropped(document, part, offset, pointer)
    )
    assert_same_walls(document, built(RING, NEIGHBOUR, (kind, new)))
    assert selection.parts == (part_of(document, kind),)


@pytest.mark.parametrize(
    "lines",
    [
        [RING],
        [RING, NEIGHBOUR],
        [[[7, 1], [7, 4]]],
        [RING, ("window", [[7, 2], [7, 3]]), ("window", [[7, 4], [7, 5]])],
        [RING, ("window", [[7, 4], [7, 5]])],
    ],
    ids=["a room", "two rooms", "a wall's end", "between windows", "beside a window"],
)
def test_a_wall_closes_over_a_deleted_door(lines):
    document = built(*lines, ("door", [[7, 3], [7, 4]]))
    assert_same_walls(edits.deleted(document, Selection((part_of(document, "door"),))), built(*lines))


def test_a_wall_closes_over_a_row_of_openings_that_starts_at_its_corner():
    document = built(RING, *(("window", [[7, y], [7, y + 1]]) for y in (2, 3, 4)))
    row = Selection(tuple(Part("walls", number) for number in (1, 2, 3)))
    assert_same_walls(edits.deleted(document, row), built(RING))


@pytest.mark.parametrize("others", [(), (NEIGHBOUR,)])
@pytest.mark.parametrize("round_the_corner", [(), (("door", [[7, 2], [7, 3]]),)])
def test_a_wall_closes_over_a_whole_side_of_openings(others, round_the_corner):
    (left, top), (right, _) = min(RING), max(RING)
    side = (("window", [[x, top], [x + 1, top]]) for x in range(left, right))
    document = built(RING, *others, *side, *round_the_corner)
    row = Selection(tuple(Part("walls", n) for n, each in enumerate(document["walls"]) if "kind" in each))
    healed, whole = (
        shapely.MultiLineString(lines_of(each))
        for each in (edits.deleted(document, row), built(RING, *others))
    )
    assert shapely.union_all(healed).equals(shapely.union_all(whole))


def test_a_healed_room_has_its_four_corners_again_and_a_corridor_stays_open():
    document = built(RING, ("door", [[3, 2], [4, 2]]))
    [ring] = lines_of(edits.deleted(document, Selection((part_of(document, "door"),))))
    assert ring[0] == ring[-1] and sorted(ring[1:]) == sorted(RING[1:])
    sides = [[1, 1], [5, 1]], [[1, 2], [5, 2]]
    document = built(*sides, ("door", [[5, 1], [5, 2]]))
    assert lines_of(edits.deleted(document, Selection((Part("walls", 2),)))) == list(sides)


def test_a_room_drawn_against_a_door_is_cut_by_it_and_closes_when_dragged_away():
    door = ("door", [[7, 3], [7, 4]])
    document = built(RING, door, NEIGHBOUR)
    assert_same_walls(document, built(RING, NEIGHBOUR, door))
    document, _ = moved(document, Selection((Part("walls", 2),)), 2, 0)
    assert_same_walls(document, built(RING, door, [[x + 2, y] for x, y in NEIGHBOUR]))


@pytest.mark.parametrize("offset", [0, 1, 2, 5])
def test_a_duplicate_that_is_dragged_away_leaves_both_whole(offset):
    lines = [RING, ("door", [[3, 2], [4, 2]]), ("window", [[4, 6], [6, 6]])]
    document = built(*lines)
    document, copy = edits.pasted(
        document, edits.copied(document, Selection((Part("walls", 0),))), (offset, 0)
    )
    document, _ = moved(document, copy, 10 - offset, 0)
    copies = [
        (each.get("kind", "wall"), [[x + 10, y] for x, y in each["points"]])
        for each in built(*lines)["walls"]
    ]
    assert_same_walls(document, built(*lines, *copies))


def test_a_floor_follows_each_change_to_its_walls():
    document = built(RING, ("door", [[3, 2], [4, 2]]), floors=[{"look": "planks", "points": RING[:-1]}])
    room = Part("walls", 0)
    for change, area in (
        (lambda each: walls.with_vertex_inserted(each, room, 2, (9, 4)), 24),
        (lambda each: walls.with_vertex_moved(each, room, 1, (7, 1)), 26.5),
        (lambda each: walls.without_vertex(each, room, 2), 21.5),
        (lambda each: moved(each, Selection((room,)), 3, 3)[0], 21.5),
    ):
        document = change(document)
        floor = shapely.Polygon(document["floors"][0]["points"])
        assert floor.area == pytest.approx(area)
        assert floor.exterior.equals(shapely.MultiLineString([each["points"] for each in document["walls"]]))


def house(shape="square"):
    return built(
        RING,
        ("door", [[3, 2], [4, 2]]),
        shape=shape,
        terrain=[
            {"kind": "difficult", "elevation": 1, "cells": [[3, 3], [4, 3]]},
            {"look": "water", "cells": [[column, 7] for column in range(20)]},
        ],
        tokens=[{"id": "a", "side": "players", "cell": [5, 3]}, {"id": "b", "group": "g", "cell": [15, 3]}],
        props=[{"kind": "table", "point": [5, 4.5]}],
        start_cells=[[3, 4], [18, 1]],
        goals=[{"kind": "reach", "cells": [[4, 4]]}],
        reinforcements=[{"group": "g", "enters": [[3, 5]]}],
        triggers=[{"when": {"enters": [[4, 5]]}, "do": [{"do": "halt"}]}],
        stairs=[{"from": [5, 5], "to": [12, 12]}],
    )


def test_a_boxed_building_takes_all_that_is_inside_and_leaves_the_river():
    before = house()
    document, _ = moved(before, boxed(before, 1, 1, 8, 8), 6, -1)
    layout = set_up(document).situation.layout
    assert [(layout.surface(cell), layout.ground(cell).cost) for cell in ((3, 3), (9, 2))] == [(0, 1), (1, 2)]
    assert before["terrain"][1] in document["terrain"]
    assert document["start_cells"] == [[9, 3], [18, 1]] and document["goals"][0]["cells"] == [[10, 3]]
    assert document["reinforcements"][0]["enters"] == [[9, 4]]
    assert document["triggers"][0]["when"]["enters"] == [[10, 4]]
    assert document["stairs"] == [{"from": [11, 4], "to": [12, 12]}]
    with pytest.raises(Refusal, match="off the map"):
        moved(before, boxed(before, 1, 1, 8, 8), -4, 0)


def test_a_house_leaves_no_pit_in_the_plateau_that_it_stood_on():
    plateau = {"elevation": 2, "cells": [[column, row] for row in range(9) for column in range(12)]}
    document = built(RING, terrain=[plateau])
    assert moved(document, boxed(document, 1, 1, 8, 7), 2, 1)[0]["terrain"] == [plateau]


@pytest.mark.parametrize("shape", ["square", "hex-pointy", "hex-flat"])
@pytest.mark.parametrize("turn", ["turn", "flip", "flip over"])
def test_turning_keeps_distances_and_comes_back_to_the_start(shape, turn):
    start = house(shape)
    start["tokens"][1]["cell"], grid = [3, 4], grid_of(start)
    start, selection = moved(start, boxed(start, 1, 1, 8, 6.5), *grid.snapped_offset((1, 1), (7, 2)))
    sides = len(grid.corner_offsets)
    degrees, count = (360 / sides, sides) if turn == "turn" else (180 * (turn == "flip over"), 2)
    motion, document = Motion(grid, degrees=degrees, is_flipped=turn != "turn").about((10.3, 5.1)), start
    for number in range(count):
        document, selection = edits.moved(document, selection, motion)
        first, second = (tuple(each["cell"]) for each in document["tokens"])
        assert grid.distance(first, second) == grid.distance(*(each["cell"] for each in start["tokens"]))
        if number == 0:
            assert (
                document["props"][0].get("rotation", 0) == degrees and document["tokens"] != start["tokens"]
            )
    assert_same_walls(document, start)
    assert all(document[key] == start[key] for key in ("tokens", "goals", "stairs", "start_cells"))
    assert document["props"][0]["point"] == pytest.approx(start["props"][0]["point"], abs=0.01)


@pytest.mark.parametrize("size", [{"size": 2}, {"sheet": {"base": "tunnel bear"}}])
def test_a_large_token_and_a_one_way_wall_flip_with_their_room(size):
    document = built(RING, rules="d20", tokens=[{"id": "ogre", "cell": [2, 2], **size}])
    flip = Motion(grid_of(document), is_flipped=True).about((4.5, 4))
    flipped, _ = edits.moved(document, boxed(document, 1, 1, 8, 7), flip)
    assert flipped["tokens"][0]["cell"] == [5, 2]
    assert shapely.LinearRing(lines_of(flipped)[0]).is_ccw == shapely.LinearRing(RING).is_ccw


def test_what_is_locked_stays_and_a_copy_is_free_and_in_a_group_of_its_own():
    table, token = Part("props", 0), Part("tokens", 0)
    document = with_parts_marked(with_parts_marked(house(), [table, token], group=1), [table], locked=True)
    assert table not in boxed(document, 1, 1, 8, 7).parts
    assert moved(document, Selection((table, token)), 1, 0)[0]["props"] == document["props"]
    with pytest.raises(Refusal, match="locked"):
        edits.deleted(document, Selection((table,)))
    document, copies = edits.pasted(document, edits.copied(document, Selection((table, token))), (8, 0))
    assert [parts.marks_of(parts.entry_of(document, each)) for each in copies.parts] == [{"group": 2}] * 2
    assert set_up(document).loaded.scenario.props[0].editor.locked


@pytest.mark.parametrize(
    ("how", "side"), [({}, "east"), ({"degrees": 90}, "south"), ({"is_flipped": True}, "west")]
)
def test_a_bar_turns_with_its_door(how, side):
    door = {"kind": "door", "points": [[2, 1], [2, 2]], "barred": "east"}
    assert Motion(grid_of(house("square")), **how).about((3, 3)).entry("walls", door)["barred"] == side
