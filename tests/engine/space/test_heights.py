"""Hills, levels, special walls and flight, in small examples."""

import pytest
import shapely

from engine.space.areas import Area
from engine.space.distance_fields import WalkGraph
from engine.space.jumps import landings_towards
from engine.space.layout import Fall
from engine.space.moves import Mover
from engine.space.segments import region_of
from engine.space.units import Body, plan_array
from tests.support import Table, space_of, wall

ROOM = "........ " * 4
FLIER = Mover(flies=True, altitude=1)


def block(columns, rows):
    return [[column, row] for column in columns for row in rows]


def level(id, elevation, cells=None, **fields):
    return {"id": id, "elevation": elevation, "cells": cells, **fields}


def hole(*cells):
    return {"kind": "hole", "cells": [list(cell) for cell in cells]}


def inn(*walls, **fields):
    """A balcony over the three western columns."""
    return space_of(ROOM, *walls, levels=[level("upper", 2, block(range(3), range(4)))], **fields)


def cost(space, start, goal, mover=None):
    route = space.route(start, (goal,), mover or Mover())
    return route and route.cost


def test_cover_names_the_ground_or_a_floor():
    assert space_of("..2..").cover(((0, 0),), ((4, 0),)).describe() == "Full cover, the ground"
    assert inn().cover(((1, 1),), ((1, 2, "upper"),)).describe() == "Full cover, a floor"


def test_a_large_token_is_taller_but_stoops_under_a_floor():
    ridge = space_of("...1... ...1...")
    assert not ridge.cover(((0, 0),), ((6, 0),)).sees
    assert ridge.cover(ridge.layout.footprint((0, 0), 2), ((6, 0),)).sees
    space = inn()
    assert not space.cover(space.layout.footprint((0, 0), 3), ((1, 1, "upper"),)).sees


def test_distance_counts_altitude_from_the_top_of_a_tall_token():
    layout = space_of(ROOM).layout
    flier = Body(((2, 0),), 4)
    assert (layout.gap(((0, 0),), flier), layout.gap(flier, layout.footprint((0, 0), 2))) == (4, 3)


def test_an_area_passes_under_a_flier_and_reaches_a_giant_s_head():
    space = space_of(ROOM)
    low, high = Area("burst", (0.5, 0.5), 2), Area("burst", (0.5, 0.5), 2, altitude=3)
    assert [space.catches(low, Body(((1, 0),), altitude)) for altitude in (1, 2)] == [True, False]
    assert [space.catches(high, space.layout.footprint((1, 0), size)) for size in (1, 3)] == [False, True]


@pytest.mark.parametrize("one_way", ["sight", "movement", "both"])
def test_a_one_way_wall_lets_through_only_what_comes_from_its_left(one_way):
    space = space_of(ROOM, wall("wall", (4, 4), (4, 0), one_way=one_way))
    west, east = (2, 1), (6, 1)
    assert space.cover((west,), (east,)).sees == (one_way != "movement")
    assert space.vision((2.5, 1.5)).area == pytest.approx(16 if one_way == "movement" else 32)
    assert cost(space, west, east) == (None if one_way == "sight" else 4)
    assert (east in space.cells_in(Area("burst", (2.5, 1.5), 5))) == (one_way == "both")
    assert not space.cover((east,), (west,)).sees and cost(space, east, west) is None
    field = WalkGraph(space.geometry, frozenset(), 1, False).towards((east,))
    assert (field.at(west) == 4) == (one_way != "sight")


def test_a_terrain_wall_shows_its_rock_and_hides_what_is_behind():
    space = space_of(ROOM, wall("wall", (3, 0), (5, 0), (5, 4), (3, 4), (3, 0), terrain=True))
    assert space.vision((0.5, 1.5)).area == pytest.approx(20)
    assert [space.cover(((2, 1),), ((column, 1),)).sees for column in (3, 4, 5)] == [True, True, False]
    assert cost(space, (2, 1), (3, 1)) is None and not space.can_touch(((2, 1),), ((3, 1),))


def test_a_long_line_passes_one_terrain_wall_wherever_it_lies():
    space = space_of("." * 40, wall("wall", (12.5, 0), (12.5, 1), terrain=True))
    assert space.cover(((0, 0),), ((39, 0),)).level == "none" and (39, 0) in space.visible(((0, 0),))


def test_a_portcullis_stops_feet_and_swords_but_not_sight():
    space = space_of(ROOM, wall("door", (4, 0), (4, 4), id="gate", see_through=True))
    near, far = ((3, 1),), ((4, 1),)
    assert space.cover(near, far).level == "none" and space.vision((0.5, 0.5)).area == pytest.approx(32)
    assert not space.can_touch(near, far) and cost(space, *near, *far) is None
    assert space.doors_within(near, 1) == ["gate"]
    assert cost(space.geometry.space(frozenset({"gate"})), *near, *far) == 1


def test_no_door_is_reached_through_a_floor():
    door = wall("door", (2, 0), (2, 1))
    space = space_of(ROOM, door, levels=[level("upper", 2, walls=[door])])
    assert [space.doors_within((cell,), 1) for cell in ((1, 0), (1, 0, "upper"))] == [
        ["door-1"],
        ["upper-door-1"],
    ]


def test_the_view_from_a_balcony_has_the_room_below_and_from_under_it_nothing_on_it():
    space = inn()
    (above,), (below,) = (space.layout.eyes((cell,)) for cell in ((2, 1, "upper"), (1, 1)))
    assert shapely.symmetric_difference(space.vision(above), shapely.box(4, 0, 8, 4)).area < 1e-9
    assert not shapely.intersects_xy(space.vision(below, "upper"), 1.5, 1.5)
    assert space.vision(below).area == pytest.approx(32)


def test_a_walled_stairwell_shows_nothing_of_the_cellar():
    shaft = wall("wall", (3, 1), (4, 1), (4, 2), (3, 2), (3, 1))
    space = space_of(ROOM, shaft, terrain=[hole((3, 1))], levels=[level("cellar", -2)])
    for cell in ((2, 1), (2, 0), (1, 2), (4, 3)):
        assert list(space.view(*space.layout.eyes((cell,)))) == ["ground"]


def test_cells_that_touch_at_their_corners_enclose_nothing():
    assert region_of(space_of(ROOM).grid, [(1, 0), (0, 1), (2, 1), (1, 2)]).area == pytest.approx(4)


@pytest.mark.parametrize("size", [1, 2])
def test_a_token_climbs_to_a_balcony_and_is_pushed_off_it(size):
    space, edge = inn(), (3 - size, 1, "upper")
    assert cost(space, (3, 1), edge, Mover(size)) is None
    assert cost(space, (3, 1), edge, Mover(size, climbs=True)) == 6 * size
    (step,) = space.push_route(edge, 0, 1, Mover(size, jumps=True)).steps
    assert (step.to, step.is_fall, step.link.rise) == ((3, 1), True, -2)


def test_a_large_token_takes_stairs_and_crosses_from_a_ramp_to_a_bridge():
    stairs = [{"from": [4, 1], "to": [2, 1, "upper"]}]
    assert cost(inn(stairs=stairs), (4, 1), (1, 1, "upper"), Mover(2)) == 3
    space = space_of("22....22 22....22", levels=[level("bridge", 2, block(range(2, 6), range(2)))])
    assert cost(space, (0, 0), (6, 0), Mover(2)) == 6


def test_what_falls_lands_on_the_first_floor_below_or_nowhere():
    space = space_of(
        ROOM, terrain=[hole((2, 1), (6, 1))], levels=[level("pit", -3, block(range(4), range(4)))]
    )
    layout = space.layout
    assert layout.fall(Body(((2, 1),), 1)) == Fall((2, 1, "pit"), 4)
    assert layout.fall(Body(((1, 1),), 2)) == Fall((1, 1), 2)
    assert layout.fall(((6, 1),)).to is None
    into_pit, into_nothing = (space.push_route((x, 1), 0, 1, Mover(jumps=True)) for x in (1, 5))
    assert into_pit.end == (2, 1, "pit") and not layout.is_chasm(((2, 1),))
    assert into_nothing.end == (6, 1) and layout.is_chasm(((6, 1),))


def test_a_jump_clears_a_hole_and_reaches_a_balcony_but_not_through_its_floor():
    space = space_of(ROOM, terrain=[hole((2, 1))], levels=[level("pit", -3)])
    assert landings_towards(space, Mover(), (1, 1), (3, 1))[-1].step.to == (3, 1)
    (landing,) = landings_towards(inn(), Mover(), (3, 1), (2, 1, "upper"))
    assert (landing.step.to, landing.height) == ((2, 1, "upper"), 2)
    assert not landings_towards(inn(), Mover(), (1, 1), (2, 1, "upper"))


def test_a_flier_stays_level_over_any_ground():
    space = space_of(".~_.....", terrain=[{"elevation": -5, "cells": [[4, 0]]}, hole((5, 0))])
    route = space.route((0, 0), ((7, 0),), FLIER)
    assert (route.cost, [step.altitude for step in route.steps]) == (7, [1, 1, 1, 6, 1, 1, 1])
    assert not any(step.is_fall for step in route.steps)
    landing = Mover(flies=True, altitude=1, end_altitude=0)
    assert (cost(space, (0, 0), (2, 0), FLIER), cost(space, (0, 0), (2, 0), landing)) == (2, None)


@pytest.mark.parametrize(("top", "expected"), [(None, None), (1, 7), (4, 7), (6, 10)])
def test_a_flier_rises_over_a_wall_that_has_a_top(top, expected):
    assert cost(space_of(ROOM, wall("wall", (4, 0), (4, 4), top=top)), (0, 1), (7, 1), FLIER) == expected


@pytest.mark.parametrize("diagonals", ["equal", "alternating", "none"])
def test_a_flight_through_open_air_costs_its_distance(diagonals):
    space, climber = space_of(ROOM, diagonals=diagonals), Mover(flies=True, end_altitude=3)
    for goal in ((0, 0), (2, 0), (7, 0)):
        assert cost(space, (0, 0), goal, climber) == space.layout.gap(((0, 0),), Body((goal,), 3))


def test_a_flier_goes_down_a_hole_and_keeps_under_the_ceiling():
    space = space_of(ROOM, terrain=[hole((3, 1))], levels=[level("cellar", -2)])
    route = space.route((0, 1), ((6, 1, "cellar"),), Mover(flies=True, altitude=3))
    assert (3, 1, "cellar") in route.cells and route.steps[-1].altitude == 1
    assert cost(space_of(ROOM, levels=[level("cellar", -2)]), (0, 1), (6, 1, "cellar"), FLIER) is None


def test_a_flier_passes_over_a_foe_on_foot_but_not_through_one_in_the_air():
    space, foe = space_of(".....", wall("wall", (2, 0), (2, 1), bottom=2)), frozenset({(2, 0)})
    assert cost(space, (0, 0), (4, 0), Mover(blocked=foe, flies=True, altitude=1)) == 4
    both = Mover(blocked=foe, flies=True, altitude=1, blocked_air=frozenset({((2, 0), 1)}))
    assert cost(space, (0, 0), (4, 0), both) is None


def test_the_way_that_a_flier_plans_crosses_a_chasm():
    geometry = space_of("..__..").geometry
    walks = [WalkGraph(geometry, frozenset(), 1, False, flies).towards(((5, 0),)) for flies in (False, True)]
    assert [each.at((0, 0)) for each in walks] == [float("inf"), 5]


def test_light_stops_at_a_floor_and_a_level_can_be_dark_alone():
    cellar = level("cellar", -2, dark=True, lights=[{"point": [0.5, 0.5], "bright": 2}])
    situation = Table(ROOM, rules="freeform", levels=[cellar], lights=[{"point": [7.5, 0.5]}]).situation
    cells = ((1, 0, "cellar"), (4, 0, "cellar"), (7, 0, "cellar"), (7, 3))
    assert [situation.brightness((cell,)) for cell in cells] == ["bright", "dim", "dark", "bright"]


def test_a_token_knows_the_ledge_beside_it_though_it_cannot_see_the_top():
    table = Table("A4.b")
    assert (1, 0) not in table.situation.space.visible(((0, 0),))
    assert table.situation.space.explored_by_touch((0, 0))["ground"].knows(
        table.situation.grid, plan_array([(1, 0)])
    )


@pytest.mark.parametrize(
    "mover", [Mover(), Mover(climbs=True), Mover(climbs=True, size=2), Mover(flies=True, altitude=0)]
)
@pytest.mark.parametrize("depth", [0, 1])
def test_nobody_passes_through_a_hill_s_face_into_the_cellar_under_it(mover, depth):
    space = space_of("..444 ..444", levels=[level("cellar", depth, block(range(2, 5), range(2)))])
    outside, inside = (0, 0), (2, 0, "cellar")
    assert cost(space, outside, inside, mover) is None and cost(space, inside, outside, mover) is None
    assert outside not in [each.step.to for each in landings_towards(space, mover, inside, outside)]


def test_a_tunnel_is_entered_by_a_hole_at_its_mouth():
    space = space_of("..444", terrain=[hole((1, 0))], levels=[level("mine", 0, block(range(1, 5), [0]))])
    assert cost(space, (0, 0), (3, 0, "mine")) == 3
