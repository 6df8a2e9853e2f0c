import base64
import json
import re
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pytest
from PIL import Image, ImageChops, ImageStat

from app.canvas.export_options import ExportOptions
from app.canvas.exporting import export, page_count
from app.canvas.gm_key import key_entries
from app.canvas.without_secrets import without_secrets
from app.cli import main
from engine.fight.state.situation import Situation
from engine.files.scenarios.loading import load, set_up
from engine.files.scenarios.scenario_files import read_raw_scenario
from engine.scenario.problems import BadFile
from tests.engine.files.importers.maps import Imported, picture, scene, spots, uvtt, written
from tests.support import drawn, wall

pytestmark = pytest.mark.usefixtures("qapp")

WHOLE = (wall("wall", (3, 0), (3, 3)),)
WITH_A_SECRET = (
    wall("wall", (3, 0), (3, 1)),
    wall("door", (3, 1), (3, 2), secret=True, id="vault"),
    wall("wall", (3, 2), (3, 3)),
)
NOTES = [{"text": "The butler did it", "point": [1.5, 1.5]}]


def situation_of(drawing, *walls, **fields):
    setup = set_up(drawn(drawing, *walls, **fields))
    return Situation(setup.loaded, setup.state)


def exported(tmp_path, situation, suffix, view="gm", **options):
    """A PDF is given as its pictures, without the time at which it was made."""
    export(situation, tmp_path / f"out{suffix}", ExportOptions(view, **options))
    data = (tmp_path / f"out{suffix}").read_bytes()
    return (
        re.findall(rb"/Subtype /Image.*?stream(.*?)endstream", data, re.DOTALL) if suffix == ".pdf" else data
    )


@pytest.mark.parametrize("player", ["A", "."])
@pytest.mark.parametrize("suffix", [".png", ".pdf", ".uvtt"])
def test_the_players_version_is_the_same_whatever_is_hidden(tmp_path, suffix, player):
    plain = situation_of(f"{player}.... ..... .....", *WHOLE)
    secretive = situation_of(
        f"{player}...c ..... .b...", *WITH_A_SECRET, notes=NOTES, b={"token": {"hidden": True}}
    )
    assert exported(tmp_path, plain, suffix, "players") == exported(tmp_path, secretive, suffix, "players")
    assert exported(tmp_path, plain, suffix) != exported(tmp_path, secretive, suffix)


def inn(player=".", cellar=(), **fields):
    """The cellar shows through a hole in the ground, and the loft covers one corner."""
    levels = [
        {"id": "loft", "name": "Hay loft", "elevation": 2, "cells": [[0, 0], [1, 0]]},
        {"id": "cellar", "elevation": -2, "walls": WHOLE, **dict(cellar)},
    ]
    stairs = [
        {"from": [0, 1], "to": [0, 0, "loft"]},
        {"from": [0, 2], "to": [0, 2, "cellar"], "kind": "ladder"},
    ]
    hole = [{"kind": "hole", "cells": [[column, 1] for column in (1, 2, 3)]}]
    document = drawn(f"{player}.... ..... .....") | {"levels": levels, "stairs": stairs, "terrain": hole}
    return set_up(document | fields).situation


def mud(kind):
    return [{"kind": kind, "cost": 3, "look": "mud", "cells": [[4, 2]]}]


SECRETS = {
    "cellar": {
        "walls": WITH_A_SECRET,
        "notes": NOTES,
        "terrain": mud("quicksand"),
        "lights": [{"id": "alarm", "on": False, "point": [1, 1]}],
    },
    "briefing": "Rats",
    "fixtures": [{"id": "lever", "cell": [4, 1, "cellar"], "hidden": True}],
    "start_cells": [[4, 0]],
}


@pytest.mark.parametrize(("suffix", "level"), [(".png", "ground"), (".pdf", None), (".uvtt", "cellar")])
def test_a_clean_mat_keeps_the_secrets_of_every_level(tmp_path, suffix, level):
    plain, secretive = inn(cellar={"terrain": mud("open")}), inn(**SECRETS)
    first, second = (exported(tmp_path, each, suffix, "mat", level=level) for each in (plain, secretive))
    assert first == second
    assert without_secrets(plain).scenario == without_secrets(secretive).scenario


def test_a_pdf_holds_every_level_but_no_page_without_floor_and_none_unknown_to_the_players(tmp_path):
    wide = inn(grid={"shape": "square", "columns": 12, "rows": 3})
    assert page_count(wide, ExportOptions("mat", "A4")) == 5
    assert len(exported(tmp_path, inn(), ".pdf", "key")) == 3
    blind = inn("A", terrain=[], stairs=[])
    assert len(exported(tmp_path, blind, ".pdf", "players")) == 1
    for level, words in (("cellar", "seen nothing"), ("celar", 'nearest known one is "cellar"')):
        with pytest.raises(BadFile, match=words):
            exported(tmp_path, blind, ".png", "players", level=level)


def test_a_level_is_chosen_by_its_name_and_its_key_lists_its_own_stairs(tmp_path):
    situation = inn(**SECRETS)
    exported(tmp_path, situation, ".uvtt", level="hay LOFT")
    assert len(Imported(tmp_path / "out.uvtt").cells("hole")) == 13
    titles = {
        level: [each.title for each in key_entries(situation.showing(level), (0, 0, 5, 3))]
        for level in ("ground", "cellar")
    }
    assert titles == {
        "ground": ["Stairs up to Hay loft", "Ladder down to Cellar"],
        "cellar": ["Note", "Ladder up to Ground", "Secret door", "Lever"],
    }


def test_a_map_without_players_is_not_printed_black(tmp_path):
    (warning,) = export(situation_of("... ..b"), tmp_path / "a.PNG", options=ExportOptions("players"))
    with Image.open(tmp_path / "a.PNG") as image:
        assert (image.size, image.convert("L").getextrema()[0] > 20) == ((300, 200), True)
    assert "no token" in warning.cause


def test_the_picture_of_a_uvtt_has_no_tokens_or_secrets_and_lines_up(tmp_path):
    plain = json.loads(exported(tmp_path, situation_of("..... ..... .....", *WHOLE), ".dd2vtt"))
    full = json.loads(
        exported(tmp_path, situation_of("A.... ..... .b...", *WITH_A_SECRET, notes=NOTES), ".dd2vtt")
    )
    assert base64.b64decode(plain["image"]) == base64.b64decode(full["image"])
    map = Imported(tmp_path / "out.dd2vtt")
    assert min(map.colour_at((3, 1.5))[:3]) > 130 > max(map.colour_at((1.5, 1.5))[1:3])
    assert map.scenario.walls[1].secret


def test_a_pdf_has_one_inch_cells_on_as_many_pages_as_it_takes(tmp_path):
    export(situation_of(" ".join(["." * 15] * 10)), tmp_path / "a.pdf")
    data = (tmp_path / "a.pdf").read_bytes()
    sizes = re.findall(rb"/Subtype /Image\s*/Width (\d+)\s*/Height (\d+)", data)
    assert [(int(width) / 150, int(height) / 150) for width, height in sizes] == [(7, 10), (7, 10), (1, 10)]
    assert len(re.findall(rb"/Type /Page\b", data)) == 3


def test_a_pdf_is_a_clean_mat_unless_more_is_asked_for(tmp_path):
    full = situation_of(
        "A...c ..... .b...",
        *WITH_A_SECRET,
        notes=NOTES,
        dark=True,
        lights=[{"point": [1, 1], "colour": "#ff0000"}],
        goals=[{"kind": "reach", "cells": [[4, 2]], "secret": True}],
    )
    export(full, tmp_path / "default.pdf")
    (bare,) = exported(tmp_path, situation_of("..... ..... .....", *WHOLE), ".pdf")
    assert bare in (tmp_path / "default.pdf").read_bytes()


@pytest.mark.parametrize(
    ("flags", "paper", "inches"),
    [
        ("--paper letter --crop 1,1,9,2", (792, 612), [(9, 2)]),
        ("--paper A3 --crop 0,0,15,0", (842, 1191), [(10, 1), (6, 1)]),
    ],
)
def test_paper_and_crop(tmp_path, flags, paper, inches):
    source = written(tmp_path, drawn(" ".join(["." * 16] * 4)))
    assert main(["export", str(source), "-o", str(tmp_path / "a.pdf"), *flags.split()]) == 0
    data = (tmp_path / "a.pdf").read_bytes()
    sizes = re.findall(rb"/Subtype /Image\s*/Width (\d+)\s*/Height (\d+)", data)
    assert [(int(width) / 150, int(height) / 150) for width, height in sizes] == inches
    assert tuple(map(float, re.search(rb"/MediaBox \[0 0 (\S+) (\S+)\]", data).groups())) == paper


def test_a_crop_is_that_part_of_the_whole_and_keeps_hexes_whole(tmp_path):
    situation = situation_of("A.... ..#.. .b...")
    whole, part = (
        Image.open(BytesIO(exported(tmp_path, situation, ".png", crop=each))) for each in (None, (1, 1, 3, 2))
    )
    assert max(ImageStat.Stat(ImageChops.difference(whole.crop((100, 100, 400, 300)), part)).mean) < 1
    hexes = situation_of("..... ..... .....", shape="hex-pointy")
    assert Image.open(BytesIO(exported(tmp_path, hexes, ".png", crop=(1, 0, 2, 2)))).size == (250, 289)


def test_the_ink_saver_leaves_lines_on_white_and_no_black_fog(tmp_path):
    situation = situation_of("..... ..... A....", *WHOLE)
    image = Image.open(BytesIO(exported(tmp_path, situation, ".png", "players", saves_ink=True))).convert("L")
    assert ImageStat.Stat(image.crop((100, 0, 500, 300))).mean[0] > 235
    assert image.crop((330, 0, 500, 300)).getextrema() == (255, 255)
    assert image.crop((280, 140, 320, 160)).getextrema()[0] < 150


def test_the_key_is_one_page_that_lists_the_secrets_and_says_what_it_cut(tmp_path):
    situation = situation_of("..... ..... .b...", *WITH_A_SECRET, notes=NOTES, b={"token": {"hidden": True}})
    note, door, token = key_entries(situation, (0, 0, 5, 3))
    assert (note.text, door.title, door.points) == ("The butler did it", "Secret door", ((3, 1.5),))
    assert "hidden" in token.text
    assert key_entries(situation, (2, 0, 5, 3)) == [door]
    wordy = situation_of("..", notes=[{"text": "word " * 3000, "point": [1, 0.5]}])
    (warning,) = export(wordy, tmp_path / "a.pdf", ExportOptions("key"))
    assert "cut short" in warning.cause
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "a.pdf").read_bytes())) == 1


@pytest.mark.parametrize("is_baked", [True, False])
def test_a_uvtt_keeps_its_picture_lighting_and_colours(tmp_path, is_baked):
    light = {"position": {"x": 2, "y": 2}, "range": 3, "color": "ff3366CC"}
    source = uvtt(
        lights=[light], environment={"baked_lighting": is_baked}, line_of_sight=[spots((1, 1), (3, 1))]
    )
    map = Imported(written(tmp_path, source))
    back = json.loads(exported(tmp_path, map.situation, ".uvtt"))
    assert (back["image"], back["resolution"]) == (source["image"], source["resolution"])
    assert (back["environment"]["baked_lighting"], back["lights"][0]["color"]) == (is_baked, "ff3366cc")
    assert Imported(tmp_path / "out.uvtt").scenario.picture.has_lighting == is_baked
    back["lights"][0]["color"] = "ffff0000"
    assert Imported(written(tmp_path, back)).scenario.lights[0].colour == "#ff0000"


def test_darkness_goes_through_a_uvtt_but_is_no_light_to_other_tools(tmp_path):
    situation = situation_of("..", lights=[{"point": [0.5, 0.5], "darkness": True}])
    assert json.loads(exported(tmp_path, situation, ".uvtt"))["lights"] == []
    assert Imported(tmp_path / "out.uvtt").scenario.lights == situation.scenario.lights


def test_a_drawn_wall_is_painted_into_a_uvtt_at_its_own_resolution(tmp_path):
    walls = wall("wall", (1, 0), (1, 1), drawn=True), wall("wall", (2, 0), (2, 1))
    document = drawn("...", *walls, picture={"file": "a.png", "size": [3, 1]})
    situation = set_up(document, pictures={"a.png": picture(420, 140)}).situation
    assert json.loads(exported(tmp_path, situation, ".uvtt"))["resolution"]["pixels_per_grid"] == 140
    map = Imported(tmp_path / "out.uvtt")
    assert min(map.colour_at((1, 0.5))) > 130
    assert map.colour_at((2, 0.5)) == pytest.approx((0, 128, 0, 255), abs=3)


def test_pages_of_which_the_players_know_nothing_are_left_out(tmp_path):
    situation = situation_of("A" + "." * 24, wall("wall", (3, 0), (3, 1)))
    assert [len(exported(tmp_path, situation, ".pdf", each)) for each in ("gm", "players")] == [3, 1]


@pytest.mark.parametrize("suffix", [".png", ".pdf", ".uvtt"])
def test_a_worker_thread_paints_the_same(tmp_path, qtlog, suffix):
    situation = situation_of("A~..# ..... .b...", *WITH_A_SECRET, notes=NOTES, dark=True)
    with ThreadPoolExecutor(1) as pool:
        theirs = pool.submit(exported, tmp_path, situation, suffix).result()
    assert theirs == exported(tmp_path, situation, suffix)
    assert not qtlog.records


@pytest.mark.parametrize("suffix", [".png", ".pdf", ".uvtt"])
def test_a_cancelled_export_leaves_the_old_file(tmp_path, suffix):
    def cancel(share, doing):
        if share > 0.3:
            raise KeyboardInterrupt

    path = written(tmp_path, "old", f"a{suffix}")
    with pytest.raises(KeyboardInterrupt):
        export(situation_of("." * 12), path, progress=cancel)
    assert path.read_text() == "old"


def test_refusals(tmp_path):
    large = situation_of(" ".join(["." * 300] * 300))
    for situation, name, words in (
        (large, "a.pdf", "1,290 pages"),
        (large, "a.svg", "should end in"),
        (situation_of("."), "gone/a.png", "cannot be written"),
    ):
        with pytest.raises(BadFile, match=words):
            export(situation, tmp_path / name)


def test_import_and_export_from_the_command_line(tmp_path, capsys):
    source = written(tmp_path, uvtt(line_of_sight=[spots((1, 1), (30, 1))]), "é.DD2VTT")
    names = ["a.json", "b.enfilade", "c.uvtt", "d.enfilade"]
    steps = zip(("import", "export", "export", "import"), [source.name, *names], names, strict=False)
    assert [main([do, str(tmp_path / a), "-o", str(tmp_path / b)]) for do, a, b in steps] == [0] * 4
    said = capsys.readouterr()
    assert "8 by 6 squares, 1 wall" in said.out
    assert "warning: walls: walls that run off" in said.err
    assert list(read_raw_scenario(tmp_path / "b.enfilade").pictures.values()) == [picture()]
    assert (
        load(tmp_path / "d.enfilade").loaded.scenario.walls == load(tmp_path / "a.json").loaded.scenario.walls
    )


def test_import_takes_the_scene_that_is_named(tmp_path):
    source = written(tmp_path, [scene(), scene(name="Cellar")])
    assert main(["import", str(source), "-o", str(tmp_path / "a.json"), "--scene", "Cellar"]) == 0
    assert load(tmp_path / "a.json").loaded.scenario.name == "Cellar"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("check map.json", "enfilade import"),
        ("script map.json", "enfilade import"),
        ("render map.png -o a.png", "enfilade import"),
        ("import map.json -o map.json", "another name"),
        ("import map.json -o a.png", "should end in"),
        ("import map.png -o a.json --scene Inn", "only one map"),
        ("export ford -o a.enfilade --view players", "secrets"),
        ("export ford -o a.pdf --crop 0,0,99,3", "within 0,0,"),
        ("export ford -o a.pdf --crop 4,0,2,3", "from a first cell"),
        ("export ford -o a.uvtt --view key", "only for a .pdf"),
        ("export ford -o a.json", "should end in"),
    ],
)
def test_the_command_line_says_what_is_wrong(tmp_path, monkeypatch, capsys, line, words):
    monkeypatch.chdir(tmp_path)
    before = {written(tmp_path, scene()), written(tmp_path, picture(), "map.png")}
    assert main(line.split()) == 1
    assert words in capsys.readouterr().err
    assert set(tmp_path.iterdir()) == before


def test_import_replaces_a_file_only_by_force(tmp_path, capsys):
    source, output = written(tmp_path, uvtt(), "a.uvtt"), written(tmp_path, {"my": "edits"}, "a.json")
    before = {each: each.read_bytes() for each in tmp_path.iterdir()}
    assert main(["import", str(source), "-o", str(output)]) == 1
    assert "add --force" in capsys.readouterr().err
    assert {each: each.read_bytes() for each in tmp_path.iterdir()} == before
    assert main(["import", str(source), "-o", str(output), "--force"]) == 0
    assert load(output).loaded.scenario.grid.columns == 8


@pytest.mark.parametrize(
    "line",
    [
        "render inn.json -o art.png",
        "export inn.json -o ./art.png --view players",
        "render inn.json -o broken.png",
        "export inn.enfilade -o inn.enfilade",
        "export inn.enfilade -o art.png",
        "import inn.json -o inn.json --force",
        "import tiles.tmj -o tileset.json --force",
    ],
)
def test_no_command_writes_over_what_the_map_is_made_from(tmp_path, monkeypatch, capsys, line):
    monkeypatch.chdir(tmp_path)
    written(tmp_path, picture(), "art.png")
    written(tmp_path, picture()[:20], "broken.png")
    inn = drawn("A.b", picture={"file": "art.png", "size": [3, 1]}, A={"token": {"portrait": "broken.png"}})
    written(tmp_path, inn, "inn.json")
    tile = {"tilewidth": 8, "tileheight": 8}
    written(tmp_path, {"name": "a", "tilecount": 0, "columns": 0, **tile}, "tileset.json")
    tiled = {"type": "map", "orientation": "orthogonal", "width": 2, "height": 2, "layers": [], **tile}
    written(tmp_path, tiled | {"tilesets": [{"firstgid": 1, "source": "tileset.json"}]}, "tiles.tmj")
    assert main(["export", "inn.json", "-o", "inn.enfilade"]) == 0
    before = {each: each.read_bytes() for each in tmp_path.iterdir()}
    assert main(line.split()) == 1
    assert "choose another name" in capsys.readouterr().err
    assert {each: each.read_bytes() for each in tmp_path.iterdir()} == before
