"""Random maps with hills, levels, holes and every sort of wall, held against the plain definitions."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest
import shapely
from hypothesis import settings

from engine.space.areas import Area, bursts_catching
from engine.space.grids import make_grid
from engine.space.layout import Ground, Layout, Level, Stairs, Wall
from engine.space.moves import Mover
from engine.space.sight.cover_field import OUT_OF_SIGHT
from engine.space.space import Geometry
from engine.space.units import Body, level_of, on_level, places_on
from tests.engine.space.plain_heights import PlainHeights

KINDS = ["wall"] * 5 + ["door", "window", "curtain", "low", "barricade"]
GROUNDS = [Ground(cost=2), Ground(solid=True), Ground(impassable=True), *[Ground(is_hole=True)] * 3]
GROUNDS += [Ground(elevation=height) for height in (-1, -0.5, 0.5, 0.5, 1, 1.5, 2.5)]
GRIDS = ["equal", "hex-pointy", "alternating", "hex-flat", "exact", "none"]

seeded = pytest.mark.parametrize("seed", range(settings().max_examples // 5))


def random_wall(chance, grid, cells, id, is_flat):
    def point():
        centre, corner = grid.centre(chance.choice(cells)), chance.choice(grid.corner_offsets.tolist())
        anywhere = tuple(round(chance.uniform(-1, side + 1), 2) for side in grid.extent)
        return chance.choice([(centre[0] + corner[0], centre[1] + corner[1])] * 3 + [anywhere] * 2 + [centre])

    kind = chance.choice(KINDS)
    return Wall(
        kind,
        tuple(point() for _ in range(chance.randint(2, 3))),
        id,
        bottom=None if is_flat else chance.choice([None] * 5 + [0.5, 1.25]),
        top=None if is_flat else chance.choice([None] * 4 + [1.5, 2, 5]),
        one_way=chance.choice([None] * 6 + ["sight", "movement", "both"]),
        terrain=kind in ("wall", "curtain") and chance.random() < 0.3,
        see_through=kind == "door" and chance.random() < 0.5,
    )


def scene(seed, side=6):
    """A space, its plain twin, and its places that can be stood on, shuffled. One map in five is flat."""
    chance, name, is_flat = random.Random(seed), GRIDS[seed % len(GRIDS)], seed % 5 == 4
    shape, diagonals = (name, "equal") if "hex" in name else ("square", name)
    grid = make_grid(shape, chance.randint(4, side), chance.randint(4, side), diagonals)
    cells = [(column, row) for column in range(grid.columns) for row in range(grid.rows)]

    def level(id, elevation):
        walls = [random_wall(chance, grid, cells, f"{id}{n}", is_flat) for n in range(chance.randint(0, 4))]
        terrain = {
            cell: chance.choice(GROUNDS[:4] if is_flat else GROUNDS)
            for cell in chance.sample(cells, chance.randint(0, len(cells) // 3))
        }
        edge = chance.randint(1, grid.columns)
        floor = chance.choice([None, frozenset(cell for cell in cells if cell[0] < edge)])
        return Level(id, elevation, tuple(walls), terrain, floor)

    ground, heights = (
        level("ground", 0),
        chance.sample([-3, -2, 1, 2, 3, 4.5], 0 if is_flat else chance.randint(0, 2)),
    )
    layout = Layout(grid, ground.walls, ground.terrain, tuple(level(f"at {each}", each) for each in heights))
    plain = PlainHeights(layout)
    places = [
        place
        for place, surface in plain.surfaces.items()
        if not any(layout.ground(on_level(place, id)).solid for id in layout.all_levels)
        and layout.ground(place).can_be_entered
    ]
    chance.shuffle(places)
    stairs = [
        Stairs(*chance.sample(places, 2), chance.random() < 0.3, chance.choice([None, 1])) for _ in heights
    ]
    plain.layout = layout = replace(layout, stairs=tuple(stairs))
    return Geometry(layout).space(), plain, places


def finished(search):
    with pytest.raises(StopIteration) as end:
        while True:
            next(search)
    return end.value.value


@seeded
def test_cover_and_distance_agree_with_the_definition(seed):
    space, plain, places = scene(seed)
    for a, b, altitudes in ((*places[:2], (0, 0)), (*places[2:4], (seed % 3, seed % 2))):
        cover = space.cover(Body((a,), altitudes[0]), Body((b,), altitudes[1]))
        assert cover.score == pytest.approx(plain.cover(a, b, altitudes))
        assert bool(cover.cause) == bool(cover.score)
        assert space.layout.distance(a, b) == pytest.approx(plain.distance(a, b))


@seeded
def test_visible_places_and_bursts_agree_with_the_definition(seed):
    space, plain, places = scene(seed, side=8)
    for place, altitude in zip(places, (0, 0, 1.5), strict=False):
        assert space.visible(Body((place,), altitude)) == plain.visible(place, altitude)
    burst = Area("burst", space.grid.centre(places[0]), 1 + seed % 7 / 2, level=level_of(places[0]))
    expected = plain.burst(places[0], burst.length)
    assert set(space.cells_in(burst)) == expected
    for place in places[1:6]:
        assert space.catches(burst, (place,)) == (place in expected)
        assert bool(bursts_catching(space.obstacles, places[:1], burst.length, (place,))) == (
            place in expected
        )


@seeded
def test_a_view_holds_the_visible_places_and_nothing_behind_a_wall(seed):
    space, plain, places = scene(seed, side=8)
    chance, layout = random.Random(seed), space.layout
    walls_alone = PlainHeights(layout)
    walls_alone.sheets = [each for each in plain.sheets if each.kind != "riser" and not each.wall.terrain]
    walls_alone.passes_a_floor = lambda start, end: False
    for viewer, altitude, limit in zip(places, (0, 1.5, 0), (math.inf, math.inf, 3.3), strict=False):
        (eye,) = layout.eyes(Body((viewer,), altitude))
        regions, head = space.regions_from(eye, limit), (*eye.point, eye.height)
        assert all(shapely.is_valid(region) for region in regions.values())
        visible = plain.visible(viewer, altitude)
        for place in set(plain.surfaces) - {viewer}:
            region, (x, y, height) = regions.get(level_of(place), shapely.Polygon()), plain.centre(place, 0.9)
            span = math.dist(head, (x, y, height))
            if shapely.intersects_xy(region, x, y) != (place in visible and span < limit):
                # A line that only grazes something, or is seen edge on, casts a shadow of no width.
                nudged = (
                    (x + across, y + down, height) for across in (-1e-4, 1e-4) for down in (-2e-4, 2e-4)
                )
                grazes = any(plain.is_blocked(head, each) == (place in visible) for each in nudged)
                is_on_the_edge = shapely.dwithin(region.boundary, shapely.Point(x, y), 1e-4)
                assert grazes or is_on_the_edge or abs(span - limit) < 0.01, place
            x, y = x + chance.uniform(-0.35, 0.35), y + chance.uniform(-0.35, 0.35)
            assert not (shapely.intersects_xy(region, x, y) and walls_alone.is_blocked(head, (x, y, height)))


@seeded
def test_reach_and_routes_agree_with_the_definition(seed):
    space, plain, (start, *goals) = scene(seed)
    expected, reach = plain.costs(start), space.reach(start, 1000)
    assert reach.costs == pytest.approx(expected)
    for goal in goals[:4]:
        route = space.route(start, (goal,))
        assert (route and route.cost) == pytest.approx(expected.get(goal))


@seeded
def test_the_quick_searches_agree_with_cover(seed):
    space, plain, places = scene(seed, side=5)
    viewer = Body((places[0],), seed % 2)
    seen = {place for place in plain.surfaces if space.cover(viewer, (place,)).sees}
    assert finished(space.visible_cells(viewer)) == seen
    for level in space.layout.all_levels:
        cells = np.array([place[:2] for place in plain.surfaces if level_of(place) == level]).reshape(-1, 2)
        _, cover, _ = space.cover_field(places[0], viewer.altitude).over(cells, level)
        assert set(places_on(cells[cover != OUT_OF_SIGHT], level)) <= seen


@seeded
def test_a_flier_goes_wherever_a_walker_can_and_through_no_wall_or_floor(seed):
    space, plain, (start, *goals) = scene(seed, side=5)
    flier = Mover(flies=True, end_altitude=0)
    reach = space.reach(start, 1000, flier)
    assert set(reach.costs) >= set(space.reach(start, 1000).costs)
    for goal in goals[:2]:
        route = space.route(start, (goal,), flier)
        assert (route and route.cost) == pytest.approx(reach.costs.get(goal))
        height = plain.surfaces[start]
        for origin, step in zip(route.cells, route.steps, strict=False) if route else ():
            before, height = height, space.layout.surface(step.to) + step.altitude
            if not step.link.stairs and origin != step.to and {origin, step.to} <= set(plain.surfaces):
                assert (
                    plain.passage(origin, step.to, (before, height), {"wall", "door", "solid", "window"})
                    is not None
                )


@seeded
def test_a_large_token_s_routes_cost_what_its_reach_says(seed):
    space, _, places = scene(seed, side=8)
    mover = Mover(2, climbs=True)
    start, *goals = [*filter(space.moves(mover).can_stand, places), places[0]]
    reach = space.reach(start, 1000, mover)
    for goal in goals[:3] if space.moves(mover).can_stand(start) else ():
        route = space.route(start, (goal,), mover)
        assert (route and route.cost) == pytest.approx(
            reach.costs.get(goal) if route or goal != places[0] else None
        )
