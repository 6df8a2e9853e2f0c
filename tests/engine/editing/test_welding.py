import math
import random

import pytest
import shapely

from engine.editing.documents import new_document
from engine.editing.walls import circle
from engine.editing.welding import welded
from engine.fight.state.situation import Situation
from engine.files.scenarios.likely_mistakes import likely_mistakes
from engine.files.scenarios.loading import set_up

BLANK = new_document("Blank", "freeform", "square", 12, 12)


def situation_of(document):
    setup = set_up(document)
    return Situation(setup.loaded, setup.state)


def weld(walls, **more):
    document = (
        BLANK | more | {"walls": [each if isinstance(each, dict) else {"points": each} for each in walls]}
    )
    result, count = welded(document, situation_of(document))
    assert likely_mistakes(situation_of(result)) == []
    return result["walls"], count


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([[[1, 1], [4.8, 1]], [[5, 1.2], [5, 5]]], [[[1, 1], [5, 1]], [[5, 1], [5, 5]]]),
        ([[[1, 3], [4.8, 3]], [[5, 1], [5, 5]]], [[[1, 3], [5, 3]], [[5, 1], [5, 5]]]),
        ([[[1, 3], [5.2, 3]], [[5, 1], [5, 5]]], [[[1, 3], [5, 3]], [[5, 1], [5, 5]]]),
        ([[[1, 1], [4.8, 1]], [[5, 1], [8, 1]]], [[[1, 1], [5, 1]], [[5, 1], [8, 1]]]),
        ([[[1.2, 1], [5, 1], [5, 5], [1, 5], [1, 1.2]]], [[[1, 1], [5, 1], [5, 5], [1, 5], [1, 1]]]),
        (
            [[[1, 1], [5, 1]], [[5.1, 1.2], [8, 1.2]], [[3, 1], [3, 4]]],
            [[[1, 1], [5, 1], [5.1, 1.2]], [[5.1, 1.2], [8, 1.2]], [[3, 1], [3, 4]]],
        ),
    ],
    ids=["corner", "short of a wall", "past a wall", "in line", "its own start", "with a wall on it"],
)
def test_a_gap_is_closed_and_straight_walls_stay_straight(before, after):
    assert weld(before) == ([{"points": points} for points in after], 1)


def test_a_wall_comes_to_a_door_and_keeps_its_other_keys():
    door = {"id": "gate", "kind": "door", "points": [[5, 1], [6, 1]]}
    wall = {"id": "north", "drawn": True, "points": [[1, 1], [4.8, 1.1]]}
    assert weld([door, wall]) == ([door, wall | {"points": [[1, 1], [5, 1]]}], 1)


def test_a_wall_is_joined_to_rock():
    walls, _ = weld([[[1, 1.5], [4.8, 1.5]]], terrain=[{"kind": "solid", "cells": [[5, 1]]}])
    assert walls == [{"points": [[1, 1.5], [5, 1.5]]}]


def test_doorways_and_low_walls_are_left():
    walls = [{"points": [[1, 1], [4, 1]]}, {"points": [[5, 1], [8, 1]]}]
    walls.append({"kind": "low", "points": [[2, 1.2], [2, 4]]})
    assert weld(walls) == (walls, 0)


def test_no_gap_is_left_in_carelessly_drawn_rooms():
    chance = random.Random(0)
    sides = [[(x, y), (x + 3, y)] for x in (1, 4, 7) for y in (1, 4, 7, 10)]
    sides += [[(y, x) for x, y in side] for side in sides]
    for _ in range(5):
        walls, _ = weld([[[at + chance.uniform(-0.1, 0.1) for at in end] for end in side] for side in sides])
        lines = shapely.MultiLineString([wall["points"] for wall in walls])
        assert sum(shapely.Polygon(hole).area > 5 for hole in lines.buffer(1e-6).interiors) == 9


@pytest.mark.parametrize("radius", [0.5, 3, 40])
def test_a_circle_is_closed_and_close_to_round(radius):
    ring = circle((2, 3), radius)
    assert ring[0] == ring[-1] and (2, 3 + radius) in ring and len(ring) < 100
    middle = [(a + b) / 2 for a, b in zip(ring[0], ring[1], strict=True)]
    assert math.dist(middle, (2, 3)) > radius - 0.035
