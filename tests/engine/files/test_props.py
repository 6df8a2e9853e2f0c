"""A prop's meaning follows it about the map, and its picture follows the scenario."""

import io
import json
from random import Random

import pytest
from PIL import Image

from engine.editing import own_props, props
from engine.fight.session.fight import Fight
from engine.fight.state.commands import Command
from engine.fight.state.situation import Situation
from engine.fight.visibility.view import View
from engine.files.exporters.uvtt import uvtt_of
from engine.files.scenarios.likely_mistakes import likely_mistakes
from engine.files.scenarios.loading import set_up, set_up_with_errors
from engine.files.scenarios.raw_scenario import RawScenario
from engine.files.scenarios.scenario_files import read_raw_scenario, write_raw_scenario
from engine.scenario.problems import BadFile
from engine.scenario.props import cells_under
from engine.script.replies import players_state_of
from engine.space.grids import make_grid
from engine.space.moves import Mover
from tests.support import drawn, wall

ROOM = "......... ......... A.....b.. ......... ........."
SHAPES = ("square", "hex-pointy", "hex-flat")


def furnished(*entries, drawing=ROOM, walls=(), pictures=None, **fields):
    setup = set_up_with_errors(drawn(drawing, *walls, props=list(entries), **fields), 0, "map", pictures)
    return Situation(setup.loaded, setup.state)


def cover_of(situation):
    return situation.cover(*situation.tokens).describe()


def png(size=(40, 20), colour="red"):
    Image.new("RGBA", size, colour).save(buffer := io.BytesIO(), "PNG")
    return buffer.getvalue()


def problems_of(*entries, **fields):
    setup = set_up_with_errors(drawn(ROOM, props=list(entries), **fields), 0)
    return {each.place: each.cause for each in setup.warnings}


@pytest.mark.parametrize("shape", ["square", "hex-pointy"])
@pytest.mark.parametrize(
    ("entry", "cover"),
    [
        ({"kind": "round-table"}, "Half cover, round table"),
        ({"kind": "wardrobe"}, "Three-quarters cover, wardrobe"),
        ({"kind": "pillar"}, "Full cover, pillar"),
        ({"kind": "pillar", "meaning": "none"}, "No cover"),
        ({"kind": "chair", "meaning": "half-cover", "name": "pew"}, "Half cover, pew"),
        ({"icon": "pillar"}, "No cover"),
    ],
)
def test_cover_is_named_after_its_prop(shape, entry, cover):
    point = make_grid(shape, 9, 5).centre((5, 2))
    assert cover_of(furnished({**entry, "point": point}, shape=shape)) == cover


def test_a_prop_with_an_icon_changes_nothing():
    situation = furnished({"icon": "campfire", "point": [3, 3], "size": 4}, dark=True)
    assert not situation.layout.terrain
    assert not situation.lights


def test_a_bush_obscures_rubble_slows_and_a_brazier_lights_until_it_is_put_out():
    brazier = {"kind": "brazier", "point": [7.5, 2.5]}
    others = {"kind": "bush", "point": [1.5, 0.5]}, {"kind": "rubble", "point": [2.5, 0.5]}
    situation = furnished(brazier, *others, dark=True)
    assert situation.layout.ground((1, 0)).obscured
    assert situation.layout.ground((2, 0)).cost == 2
    assert [situation.brightness((cell,)) for cell in ((6, 2), (0, 2))] == ["bright", "dim"]
    assert furnished(props.with_light_removed(brazier), dark=True).brightness(((6, 2),)) == "dark"


def test_a_table_is_climbed_over_but_passed_freely_and_a_wardrobe_needs_a_climb():
    situation = furnished({"kind": "crate", "point": [2.5, 2.5]}, {"kind": "wardrobe", "point": [4.5, 0.5]})
    moves = situation.space.moves(Mover())
    lows = {link.to: link.low for link in moves.open_links((1, 2))}
    assert lows[2, 2]
    assert not lows[2, 1]
    assert next(link for link in moves.open_links((3, 0)) if link.to == (4, 0)).needs_climb
    assert situation.layout.has_barricades


def test_each_level_has_its_own():
    level = {"id": "loft", "elevation": 2, "props": [{"kind": "pillar", "point": [3.5, 0.5]}]}
    layout = furnished(levels=[level]).layout
    assert layout.ground((3, 0, "loft")).solid
    assert not layout.ground((3, 0)).solid


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("kind", "count"), [("crate", 1), ("table", 2), ("bar-counter", 3), ("oak", 1)])
def test_a_snapped_prop_keeps_its_cells_count_as_it_turns_and_comes_back(shape, kind, count):
    grid, step = make_grid(shape, 12, 12), 90 if shape == "square" else 60
    start = {"kind": kind, "point": [5.3, 5.9], "rotation": 30 if shape == "hex-flat" else 0}
    entry = first = props.snapped(start, grid)
    seen = set()
    for _ in range(360 // step):
        seen.add(cells := cells_under(grid, props.spec_of(entry)))
        assert len(cells) == count
        entry = props.turned_on_grid(entry, grid, step)
    assert entry["point"] == pytest.approx(first["point"], abs=0.01)
    assert len(seen) > 1 or count == 1


def test_scaling_and_flipping_move_the_rule():
    grid, bar = make_grid("square", 12, 12), {"kind": "bar-counter", "point": [5.5, 5.5], "rotation": 45}
    assert cells_under(grid, props.spec_of(bar)) == ((4, 4), (5, 5), (6, 6))
    assert cells_under(grid, props.spec_of(props.flipped(bar))) == ((4, 6), (5, 5), (6, 4))
    assert len(cells_under(grid, props.spec_of(props.scaled({"kind": "crate", "point": [5, 5]}, 2)))) == 4


def test_the_players_know_only_the_props_that_they_have_seen():
    near = {"picture": "near.png", "point": [3, 0.5], "footprint": [2, 1], "meaning": "blocks-sight"}
    far = {"picture": "far.png", "point": [7.5, 0.5], "meaning": "half-cover", "light": {}}
    pictures = {"near.png": png(), "far.png": png(colour="blue")}
    setup = set_up(drawn(ROOM, wall("wall", (5, 0), (5, 5)), props=[near, far]), 0, pictures=pictures)
    fight = Fight(setup.loaded, setup.state)
    view = View(fight.situation, "players")
    assert [each.picture for each in view.scenario.props] == list(view.loaded.pictures) == ["near.png"]
    assert view.layout.ground((2, 0)).solid
    assert not view.layout.ground((7, 0)).cover
    assert not view.lights


def test_problems_name_the_prop():
    assert '"pillar"' in problems_of({"kind": "pilar", "point": [3, 3]})["props[0].kind"]
    assert 'on the prop "pillar"' in problems_of({"kind": "pillar", "point": [0.5, 2.5]})["tokens[0].cell"]
    walled_in = {"kind": "brazier", "point": [3.5, 0.5], "meaning": "blocks-sight"}
    assert "lights nothing" in problems_of(walled_in)["props[0].point"]
    situation = furnished({"kind": "statue", "point": [3.5, 1.5]}, walls=[wall("door", (3, 1), (3, 2))])
    assert [each.cause for each in likely_mistakes(situation)] == ['"statue" blocks a door']


def test_props_past_the_limit_are_refused():
    with pytest.raises(BadFile, match="more than the limit"):
        furnished(*[{"kind": "rug", "point": [1, 1], "footprint": [50, 50], "scale": 10}] * 3)


def test_universal_vtt_gets_their_walls_and_lights():
    situation = furnished({"kind": "pillar", "point": [3.5, 0.5]}, {"kind": "brazier", "point": [4.5, 3.5]})
    content = json.loads(uvtt_of(situation, png(), 10))
    assert {(each["x"], each["y"]) for each in content["line_of_sight"][0]} == {
        (3, 0),
        (4, 0),
        (4, 1),
        (3, 1),
    }
    assert [(each["position"], each["range"]) for each in content["lights"]] == [({"x": 4.5, "y": 3.5}, 8)]
    assert [each["kind"] for each in content["enfilade"]["walls"]] == ["low"]


def test_the_brush_keeps_clear_of_walls_tokens_and_itself():
    situation = furnished(walls=[wall("wall", (3.5, 0), (3.5, 5))])
    stroke = props.Scatter(situation, [{"kind": "rock"}, {"kind": "bush"}], 2, Random(1))
    for point in ((0, 2), (9, 2)):
        stroke.move_to(point)
    cells = [cell for each in stroke.entries for cell in cells_under(situation.grid, props.spec_of(each))]
    assert len(cells) == len(set(cells)) > 10
    assert not {(0, 2), (6, 2), *((3, row) for row in range(5))} & set(cells)
    assert {each["kind"] for each in stroke.entries} == {"rock", "bush"}


@pytest.mark.parametrize("name", ["inn.json", "inn.enfilade"])
def test_own_pictures_are_saved_with_the_scenario(tmp_path, name):
    level = {"id": "loft", "elevation": 2, "props": [{"picture": "b.png", "point": [1, 1]}]}
    document = drawn(ROOM, props=[{"picture": "a.png", "point": [1, 1]}], levels=[level])
    write_raw_scenario(tmp_path / name, RawScenario(document, {"a.png": png(), "b.png": png(colour="blue")}))
    raw = read_raw_scenario(tmp_path / name)
    assert raw.pictures[raw.document["props"][0]["picture"]] == png()
    assert raw.pictures[raw.document["levels"][0]["props"][0]["picture"]] == png(colour="blue")


def test_a_folder_is_kept_but_for_its_bad_files(tmp_path):
    folder, library = tmp_path / "pack", tmp_path / "library"
    (folder / "more").mkdir(parents=True)
    files = {"Cart_3x2.PNG": png((1500, 1000)), "more/cart_3x2.png": png(), "._cart.png": b"", "a.txt": b""}
    files |= {
        "text.png": b"words",
        "cut.png": png()[:60],
        "clear.png": png(colour=0),
        "wide.png": png((9000, 1)),
    }
    for name, data in files.items():
        (folder / name).write_bytes(data)
    for _ in range(2):
        copies, problems = own_props.keep_pictures(library, own_props.pictures_in(folder))
    assert len(own_props.kept_pictures(library)) == len(copies) == 2
    assert {each.place for each in problems} == {"text.png", "cut.png", "clear.png", "wide.png"}
    assert Image.open(io.BytesIO(copies[0].read_bytes())).width == 1024
    entry = own_props.entry_for(copies[0])
    assert (own_props.title_of(entry["picture"]), entry["footprint"]) == ("cart", [3, 2])


def test_the_file_name_of_a_picture_is_not_the_name_of_its_prop(tmp_path):
    (file := tmp_path / "mimic-chest.png").write_bytes(png())
    prop = {**own_props.entry_for(file), "id": "bait", "point": [1.5, 0.5], "meaning": "half-cover"}
    setup = set_up(drawn("A.b", props=[prop]), 0, "", {file.name: file.read_bytes()})
    fight = Fight(setup.loaded, setup.state)
    assert View(fight.situation, "players").layout.terrain[1, 0].prop == "obstacle"
    fight.perform(Command("smash", "A", {"thing": "prop:bait"}))
    reply = json.dumps(players_state_of(fight, fight.log))
    assert "obstacle" in reply and "mimic" not in reply
    assert b"mimic" not in uvtt_of(fight.situation, b"", 50)
