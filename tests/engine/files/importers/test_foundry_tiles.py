from io import BytesIO

import pytest
from PIL import Image

from engine.scenario.problems import BadFile
from tests.engine.files.importers.maps import picture, scene, written

RED, GREEN, BLUE, YELLOW = (255, 0, 0, 255), (0, 128, 0, 255), (0, 0, 255, 255), (255, 255, 0, 255)
QUARTERS = ((2.5, 1.5), (3.5, 1.5), (2.5, 2.5), (3.5, 2.5))
PLACE = {"x": 20, "y": 10, "width": 20, "height": 20}
V14 = {"levels": [{"_id": "a", "elevation": {"bottom": 0, "top": 20}}]}


@pytest.fixture(autouse=True)
def files(tmp_path):
    flag, buffer = Image.new("RGBA", (20, 20), RED), BytesIO()
    flag.paste(BLUE, (10, 0, 20, 10))
    flag.paste(YELLOW, (0, 10, 20, 20))
    flag.save(buffer, "PNG")
    (tmp_path / "Tiles é").mkdir()
    written(tmp_path, buffer.getvalue(), "Tiles é/flag.png")
    for colour in ("green", "red", "blue"):
        written(tmp_path, picture(8, 6, colour), f"{colour}.png")


def tile(src="maps/Tiles%20%C3%A9/flag.png?v=2", texture=(), **fields):
    return {**PLACE, "texture": {"src": src, "tint": None, "scaleY": None, **dict(texture)}, **fields}


def small(*tiles, **fields):
    return scene(width=80, height=60, grid={"size": 10, "distance": 5}, tiles=tiles) | fields


def floor(src="green.png", **fields):
    return tile(src, x=0, y=0, width=80, height=60, **fields)


@pytest.mark.parametrize(
    ("placed", "fields", "colours"),
    [
        (tile(), {}, [RED, BLUE, YELLOW, YELLOW]),
        (tile(x=40, y=30), {"padding": 0.25}, [RED, BLUE, YELLOW, YELLOW]),
        (tile(rotation=90), {}, [YELLOW, RED, YELLOW, BLUE]),
        (tile(texture={"scaleX": -1}), {}, [BLUE, RED, YELLOW, YELLOW]),
        (tile(texture={"scaleX": -1}, rotation=90), {}, [YELLOW, BLUE, YELLOW, RED]),
        (
            tile(x=25, y=15, width=10, height=10, texture={"scaleX": 2, "scaleY": -2}),
            {},
            [YELLOW, YELLOW, RED, BLUE],
        ),
        (tile(x=-70, width=200, texture={"fit": "contain"}), {}, [RED, BLUE, YELLOW, YELLOW]),
        (tile(x=10, y=0, texture={"anchorX": 0, "anchorY": 0}), {}, [RED, BLUE, YELLOW, YELLOW]),
        (tile(texture={"tint": "#00ffff"}), {}, [(0, 0, 0, 255), BLUE, *[(0, 255, 0, 255)] * 2]),
        (PLACE | {"img": "Tiles é/flag.png", "width": -20}, {"grid": 10}, [BLUE, RED, YELLOW, YELLOW]),
        (tile(x=30, y=20, rotation=90), V14, [YELLOW, RED, YELLOW, BLUE]),
        (tile(texture={"anchorX": 0, "anchorY": 0}), V14, [RED, BLUE, YELLOW, YELLOW]),
    ],
)
def test_a_tile_lies_where_foundry_puts_it(imported, placed, fields, colours):
    map = imported(small(placed, **fields))
    assert [map.colour_at(point) for point in QUARTERS] == colours
    assert map.colour_at((1.5, 1.5))[3] == 0
    assert "none" not in map.report


@pytest.mark.parametrize(
    ("over", "under"),
    [({"z": 2}, {"z": 1}), ({"sort": 2}, {}), ({"elevation": 1}, {"elevation": 0, "sort": 9})],
)
def test_tiles_are_stacked_in_order_over_the_background(imported, over, under):
    tiles = tile("red.png", alpha=0.5, **over), tile("blue.png", **under), floor("red.png", elevation=-10)
    map = imported(small(*tiles, background={"src": "green.png"}))
    assert map.colour_at((3, 2)) == pytest.approx((128, 0, 127, 255), abs=1)
    assert map.colour_at((1, 1)) == GREEN


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"hidden": True}, "hidden tiles"),
        ({"alpha": 0}, "hidden tiles"),
        ({"x": 80}, "off the map"),
        ({"overhead": True}, "overhead"),
        ({"overhead": True, "flags": {"levels": {"rangeBottom": 10}}}, "overhead"),
        ({"elevation": 20}, "overhead"),
        ({"elevation": 1, "occlusion": {"mode": 1}}, "overhead"),
        ({"elevation": 1, "restrictions": {"light": True}}, "overhead"),
    ],
)
def test_what_is_hidden_or_overhead_leaves_the_background_as_it_is(imported, fields, words):
    map = imported(small(tile(**fields), background={"src": "green.png"}))
    assert list(map.raw.pictures.values()) == [picture(8, 6)]
    assert words in map.report


def test_a_scene_of_an_upper_floor_gets_that_floor(imported):
    map = imported(small(floor("red.png", elevation=20), floor(elevation=10, occlusion={"mode": 1})))
    assert map.colour_at((1, 1)) == GREEN
    assert imported(small(floor(overhead=True))).scenario.picture is None
    assert imported(small(floor(levels=["b"]), **V14)).scenario.picture is None


def test_a_file_that_cannot_be_used_is_named(imported, tmp_path):
    written(tmp_path, picture()[:60], "cut.png")
    written(tmp_path, "<svg/>", "sign.svg")
    names = "a/old%20hut.webp", "fire.webm", "cut.png", "sign.svg"
    map = imported(small(*(tile(name) for name in names)))
    assert map.scenario.picture is None
    for words in (
        '"old hut.webp" is missing',
        '"fire.webm" is a video',
        '"cut.png" was left',
        '"sign.svg" was left',
    ):
        assert words in map.report
    assert "has none" not in map.report
    assert imported(small(floor("green.webm"))).colour_at((1, 1)) == GREEN


def test_a_name_from_a_mac_is_found(imported, tmp_path):
    written(tmp_path, picture(), "caf\u00e9.png")
    assert imported(small(floor("Cafe%CC%81.png"))).colour_at((1, 1)) == GREEN


def test_walls_are_drawn_where_no_tile_shows_them(imported):
    walls = [{"c": [20, 10, 40, 10]}, {"c": [40, 10, 70, 10]}]
    map = imported(small(tile(), walls=walls, background={"src": "gone.png"}))
    assert [wall.drawn for wall in map.scenario.walls] == [False, True]
    assert '"gone.png" is missing' in map.report


def test_the_picture_keeps_the_detail_of_its_tiles(imported, tmp_path):
    written(tmp_path, picture(240, 180), "fine.png")
    (data,) = imported(small(floor("fine.png"), tile())).raw.pictures.values()
    assert Image.open(BytesIO(data)).size == (240, 180)


def test_too_much_to_draw_is_refused_before_any_of_it(imported):
    huge = tile(x=0, y=0, width=8000, height=8000)
    with pytest.raises(BadFile, match="pixels in its tiles"):
        imported(scene(width=8000, height=8000, tiles=[huge] * 40 + [tile(width=1, height=1)]))


@pytest.mark.parametrize(
    ("light", "colour"),
    [
        ({"config": {"dim": 5, "color": "#FF9A00", "alpha": 0.5}}, "#ff9a00"),
        ({"dim": 5, "tintColor": "#0000ff"}, "#0000ff"),
        ({"config": {"dim": 5, "color": "#ff9a00", "alpha": 0}}, None),
        ({"config": {"dim": 5, "color": ""}}, None),
    ],
)
def test_a_light_keeps_its_colour(imported, light, colour):
    assert imported(small(lights=[{"x": 5, "y": 5, **light}])).scenario.lights[0].colour == colour


@pytest.mark.parametrize(
    "light",
    [{"config": {"dim": 10, "negative": True}}, {"config": {"dim": 10, "luminosity": -0.5}}, {"dim": -10}],
)
def test_a_source_of_darkness_is_kept_unless_it_waits_for_night(imported, light):
    at_night = {"x": 75, "y": 55, "config": {"dim": 10, "negative": True, "darkness": {"min": 0.7}}}
    map = imported(small(lights=[{"x": 5, "y": 5, **light}, at_night]))
    assert [map.situation.brightness((cell,)) for cell in ((2, 0), (3, 0), (7, 5))] == [
        "dark",
        "bright",
        "bright",
    ]
