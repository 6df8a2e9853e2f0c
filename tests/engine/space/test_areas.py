import pytest

from engine.space.areas import Area
from tests.support import open_space, space_of, wall


def test_a_burst_keeps_the_cells_exactly_on_its_radius():
    cells = open_space(20, 20).cells_in(Area("burst", (5.5, 5.5), 5))
    assert (8, 9) in cells
    assert len(cells) == 81


def test_an_oversized_area_is_only_the_map():
    assert len(open_space(20, 20).cells_in(Area("burst", (5.5, 5.5), 100_000))) == 400


@pytest.mark.parametrize("shape", ["hex-pointy", "hex-flat"])
def test_hex_areas_are_measured_in_steps(shape):
    space = open_space(15, 15, shape=shape)
    assert len(space.cells_in(Area("burst", space.grid.centre((7, 7)), 6))) == 127


def test_a_cone_keeps_its_edges_and_not_its_origin():
    cells = open_space(9, 9).cells_in(Area("cone", (4.5, 4.5), 2, direction=90, angle=90))
    assert set(cells) == {(3, 5), (4, 5), (5, 5), (4, 6)}


def test_a_line_has_width_and_only_runs_ahead():
    cells = open_space(9, 9).cells_in(Area("line", (4.5, 4.5), 2.5, direction=180, width=2))
    assert set(cells) == {(column, row) for column in (2, 3) for row in (3, 4, 5)}


@pytest.mark.parametrize(
    ("kind", "count"), [("wall", 2), ("door", 2), ("window", 4), ("curtain", 4), ("low", 4), ("barricade", 4)]
)
def test_what_stops_an_area(kind, count):
    assert len(space_of("....", wall(kind, (2, 0), (2, 1))).cells_in(Area("burst", (0.5, 0.5), 9))) == count


def test_an_area_can_start_at_a_corner():
    assert set(open_space(9, 9).cells_in(Area("burst", (4, 4), 1))) == {(3, 3), (3, 4), (4, 3), (4, 4)}
    hexes = open_space(9, 9, shape="hex-pointy")
    corner = tuple(hexes.grid.centre((4, 4)) + hexes.grid.corner_offsets[1])
    assert set(hexes.cells_in(Area("burst", corner, 1))) == {(4, 4), (5, 4), (4, 5)}


def test_cover_against_an_area_ignores_curtains_and_is_none_at_the_origin():
    space = space_of(".....", wall("curtain", (1, -1), (1, 2)), wall("low", (4, -1), (4, 2)))
    for origin in ((0.5, 0.5), (0, 1)):
        blast = Area("burst", origin, 9)
        assert [space.cover_against(blast, ((column, 0),)).level for column in (0, 2, 4)] == [
            "none",
            "none",
            "half",
        ]
    assert space.cover_against(Area("burst", (4.5, 0.5), 1), ((4, 0),)).level == "none"


def test_a_far_wall_stops_a_long_area_just_as_a_near_one_does():
    space = open_space(70, 60, wall("wall", (40, 0), (40, 60)))
    assert set(space.cells_in(Area("burst", (0.5, 0.5), 999))) == {
        (x, y) for x in range(40) for y in range(60)
    }
