from itertools import pairwise

import pytest

from engine.space.moves import Mover
from tests.support import SAMPLES, needs_samples, open_space, space_of, wall


def cost(space, start, *stops, **mover):
    route = space.route(start, stops, Mover(**mover))
    return route and route.cost


@pytest.mark.parametrize(("start", "goal"), [((2, 3), (2, 4)), ((2, 2), (1, 3))])
def test_a_one_hex_move_has_no_detour(start, goal):
    assert open_space(9, 9, shape="hex-pointy").route(start, (goal,)).cells == (start, goal)


def test_a_hex_line_skips_no_cell():
    space = open_space(9, 9, shape="hex-pointy")
    cells = space.route((0, 0), ((4, 3),)).cells
    assert len(cells) == 7
    assert all(after in space.grid.neighbours(before) for before, after in pairwise(cells))


def test_a_waypoint_does_not_reset_the_count_of_diagonals():
    assert cost(open_space(9, 9, diagonals="alternating"), (0, 0), (3, 3), (4, 4)) == 6


def test_every_costly_cell_is_charged_when_entered():
    assert cost(space_of(".~~."), (0, 0), (3, 0)) == 5
    assert cost(space_of("~..."), (0, 0), (3, 0)) == 3


def test_terrain_of_the_designers_own():
    road = {"kind": "road", "cost": 0.5, "cells": [[column, 1] for column in range(7)]}
    assert cost(space_of("....... .......", terrain=[road]), (0, 0), (6, 0)) == 3.5


def test_a_sealed_goal_has_no_route_and_the_map_is_not_searched():
    space = open_space(1000, 1000, wall("wall", (5, 5), (8, 5), (8, 8), (5, 8), (5, 5)))
    assert cost(space, (0, 0), (6, 6)) is None
    assert cost(space, (6, 6), (0, 0)) is None
    assert space.geometry.steps.links.cache_info().currsize < 2000


def test_nobody_slips_between_blocks_or_cuts_a_corner():
    assert cost(space_of(".# #."), (0, 0), (1, 1)) is None
    assert cost(space_of(".# .."), (0, 0), (1, 1)) == 2
    assert cost(space_of("._ .."), (0, 0), (1, 1)) == 2


@pytest.mark.parametrize(
    ("kind", "expected"),
    [("wall", None), ("door", None), ("window", None), ("barricade", None), ("curtain", 1), ("low", 2)],
)
def test_each_kind_of_wall_in_both_directions(kind, expected):
    space = space_of("....", wall(kind, (2, 0), (2, 1)))
    assert cost(space, (1, 0), (2, 0)) == cost(space, (2, 0), (1, 0)) == expected


def test_opening_a_door_leaves_the_other_state_as_it_was():
    shut = open_space(4, 1, wall("door", (2, 0), (2, 1), id="gate"))
    assert cost(shut, (0, 0), (3, 0)) is None
    assert cost(shut.geometry.space(frozenset({"gate"})), (0, 0), (3, 0)) == 3
    assert cost(shut, (0, 0), (3, 0)) is None


def test_a_wall_of_no_length_still_stops_a_step_through_it():
    assert cost(space_of("..", wall("wall", (1, 0.5), (1, 0.5))), (0, 0), (1, 0)) is None


def test_touching_has_a_tolerance():
    assert cost(space_of("..", wall("wall", (1, 0), (1, 0.5 - 5e-10))), (0, 0), (1, 0)) is None
    assert cost(space_of("..", wall("wall", (1, 0), (1, 0.5 - 5e-9))), (0, 0), (1, 0)) == 1


def test_a_large_token_pays_its_dearest_step_and_straddles_nothing():
    assert cost(space_of("... ..~"), (0, 0), (1, 0), size=2) == 2
    pillar = space_of("..... .....", wall("wall", (3.95, 1), (4.05, 1)))
    assert cost(pillar, (0, 0), (2, 0), size=2) == 2
    assert cost(pillar, (0, 0), (3, 0), size=2) is None


def test_heights():
    ledge = space_of(".1")
    assert cost(ledge, (0, 0), (1, 0)) is None
    assert cost(ledge, (0, 0), (1, 0), climbs=True) == 3
    assert cost(ledge, (1, 0), (0, 0)) == 1
    assert cost(space_of("..", terrain=[{"elevation": 0.5, "cells": [[1, 0]]}]), (0, 0), (1, 0)) == 1
    cliff = space_of(".2")
    assert cost(cliff, (1, 0), (0, 0)) is None
    assert cost(cliff, (1, 0), (0, 0), jumps=True) == 1
    assert cost(cliff, (1, 0), (0, 0), climbs=True) == cost(cliff, (0, 0), (1, 0), climbs=True) == 6


def test_the_straightest_of_equal_routes():
    space = open_space(9, 9)
    assert {row for _, row in space.route((0, 4), ((8, 4),)).cells} == {4}
    assert space.reach((0, 0), 8).route((6, 2)).cells == (
        (0, 0),
        (1, 0),
        (2, 1),
        (3, 1),
        (4, 1),
        (5, 2),
        (6, 2),
    )


def test_fewer_reactions_come_before_straightness_but_after_cost():
    space = open_space(5, 3)
    around = space.route((0, 1), ((4, 1),), provokes=lambda _, to: frozenset("g" if to == (2, 1) else ""))
    assert around.cost == 4
    assert (2, 1) not in around.cells
    assert (
        space.route((0, 1), ((1, 1),), provokes=lambda origin, to: frozenset("g" * (origin[1] == to[1]))).cost
        == 1
    )


def test_one_foe_provoked_twice_counts_once():
    foes = {(1, 0): "a", (2, 0): "a", (3, 0): "a", (1, 1): "b", (2, 1): "c", (3, 1): "b"}
    route = open_space(5, 2).route((0, 1), ((4, 1),), provokes=lambda _, to: frozenset(foes.get(to, "")))
    assert route.cells[1:-1] == ((1, 0), (2, 0), (3, 0))


@needs_samples
@pytest.mark.parametrize("name", ["arena", "lak110d"])
def test_route_lengths_match_the_moving_ai_benchmarks(name):
    rows = (SAMPLES / "movingai" / f"{name}.map").read_text().splitlines()[4:]
    space = space_of(
        " ".join("".join("." if mark in ".G" else "#" for mark in row) for row in rows), diagonals="exact"
    )
    lines = (SAMPLES / "movingai" / f"{name}.map.scen").read_text().strip().splitlines()[1:]
    assert lines
    for line in lines:
        *ends, length = line.split()[4:]
        x, y, to_x, to_y = map(int, ends)
        assert cost(space, (x, y), (to_x, to_y)) == pytest.approx(float(length), abs=1e-4), line


_GRIDS = [{"diagonals": each} for each in ("equal", "alternating", "exact", "none")] + [{"shape": "hex-flat"}]


@pytest.mark.parametrize("grid", _GRIDS, ids=str)
def test_a_long_route_is_the_one_that_trying_them_all_gives(grid):
    space = open_space(26, 22, wall("wall", (12, 7), (12, 13)), **grid)
    reach = space.reach((1, 10), 99)
    for goal in ((25, 10), (24, 1), (23, 21), (20, 14)):
        assert space.route((1, 10), (goal,)) == reach.route(goal)


@pytest.mark.parametrize("grid", _GRIDS, ids=str)
@pytest.mark.parametrize("slope", [0, 0.4])
def test_ten_times_the_length_tries_at_most_twelve_times_the_cells(grid, slope):
    def cells_tried(length):
        space = open_space(320, 320, **grid)
        space.route((5, 90), ((5 + length, 90 + round(slope * length)),))
        return space.geometry.steps.links.cache_info().currsize

    assert cells_tried(300) <= 12 * cells_tried(30)


def test_a_long_route_goes_far_from_the_straight_line_to_spare_itself_a_danger():
    def provokes(_, to):
        return frozenset(["fire"] * (to[0] == 15 and to[1] < 25))

    route = open_space(31, 31).route((0, 15), ((30, 15),), provokes=provokes)
    assert (route.cost, route.cells[15]) == (30, (15, 25))
