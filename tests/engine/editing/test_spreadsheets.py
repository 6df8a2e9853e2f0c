"""Creatures and parties as CSV."""

import csv
import json
from typing import ClassVar

import pytest

from app.cli import main
from app.ui.folders import library_folder
from engine.editing.library import UserLibrary
from engine.editing.spreadsheets.creatures import MOST_ROWS, CreatureFormat
from engine.editing.spreadsheets.importing import members_of, plan_import, with_members
from engine.files.parties.party import party_from, party_of, read_party
from engine.files.scenarios.raw_scenario import RawScenario
from engine.rules import rule_set
from engine.scenario.fields import Count, Model, Name
from engine.scenario.problems import BadFile
from tests.engine.gm.games import in_every_game, table_of
from tests.test_docs import example

THORN = {"name": "Thorn", "damage": "3d4"}


def format_of(game="d20"):
    return CreatureFormat(rule_set(game), {"weapons": {"Thorn": THORN}} if game == "d20" else {})


@pytest.fixture
def read(tmp_path):
    def read_(text, game="d20"):
        (tmp_path / "in.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return format_of(game).read(tmp_path / "in.csv")

    return read_


def creature(**sheet):
    return {"token": {}, "sheet": sheet}


def exported_and_read(format, creatures, path, decimal_comma=False):
    format.write(path, creatures, decimal_comma)
    return {row.name: format.values_of(row.fields) for row in format.read(path).rows}


@in_every_game
def test_a_games_template_and_its_whole_library_come_back_as_they_were(game, tmp_path):
    format = format_of(game)
    library = {name: creature(base=name) for name in rule_set(game).library()["creatures"]}
    creatures = {**format.examples, **library}
    expected = {name: format.values_of(each) for name, each in creatures.items()}
    assert exported_and_read(format, creatures, tmp_path / "out.csv") == expected
    assert (tmp_path / "out.csv").read_bytes().startswith(b'\xef\xbb\xbf"name","base",')


@pytest.mark.parametrize("decimal_comma", [False, True])
def test_unusual_values_come_back_as_they_were(decimal_comma, tmp_path):
    ability = {"name": "roar", "area": {"size": 7.5}, "modifiers": [{"bonus": -1}, {"edge": "advantage"}]}
    weapons = [THORN, {"name": "axe, bent (old"}, {"base": "dirk", "properties": []}]
    creatures = {
        "A": creature(speed=1.125, weapons=weapons, abilities=[ability]),
        "B": creature(base="footpad", armour={}, gear=[], skills={}, weapons=[{"name": "none"}]),
        "C": {"token": {"light": {"bright": 2.5, "lit": False}}, "sheet": {"weapons": [{"name": "claw"}]}},
    }
    format = format_of()
    expected = {name: format.values_of(each) for name, each in creatures.items()}
    assert exported_and_read(format, creatures, tmp_path / "out.csv", decimal_comma) == expected


def test_exported_text_is_never_a_formula_or_a_date(tmp_path):
    texts = ("=1+1", "+x", "-x", "@x", "'=x", "007", "3/4", "1e5")
    creatures = {text: creature(notes=text, initiative="-1d4") for text in texts}
    back = exported_and_read(format_of("freeform"), creatures, tmp_path / "out.csv")
    assert [(name, each["sheet"]["notes"]) for name, each in back.items()] == [(each, each) for each in texts]
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert all(row["name"] == row["notes"] == f"'{text}" for row, text in zip(rows, texts, strict=True))


@pytest.mark.parametrize(
    "data",
    [
        'name,hp,speed,armour,weapons\nZoë,14,7.5,flak vest,"dirk, cudgel"',
        "sep=;\r\nNAME;Hit points;Speed;Armor;Weapons\r\nZoë;14,0;7,5;Flak Vest;Dirk, Cudgel\r\n"
        .encode("cp1252"),
        "My foes, by name\n\n\tName\t\tHP\tspeed \tarmour\tweapons\n\t\t\n"
        "\tZoë\t\t+14\t7,50\tflak-vest\tdirk;cudgel".encode("utf-16"),
        '\ufeffname|hp|speed|armour|weapons|CR\rUndead\rZoe\u0308|14|7.5|flak\xa0vest|"dirk\rcudgel"|2\rTotal|14|7.5',
    ],
)  # fmt: skip
def test_a_file_reads_the_same_however_it_was_saved(read, data):
    (row,) = read(data).rows
    sheet = {"hp": 14, "speed": 7.5, "armour": "flak vest", "weapons": ["dirk", "cudgel"]}
    assert (row.name, row.fields) == ("Zoë", creature(**sheet))


def test_the_manuals_example_is_read(read):
    assert [row.name for row in read(example("spreadsheets.md", "csv")).rows] == [
        "Sergeant Vane",
        "Cave bear",
    ]


def test_what_is_left_out_is_told(read):
    warnings = read("name,hp,CR,# mine\nUndead\nA,3,1,x\nTotal,3").warnings
    assert [each.place for each in warnings] == ["row 1, column C", "row 2", "row 4"]


@pytest.mark.parametrize(
    ("game", "heading", "cell", "value"),
    [
        ("d20", "weapons", "thorn", [THORN]),
        (
            "d20",
            "weapons",
            "bite (damage: 2d6; reach: 7,5)",
            [{"name": "bite", "damage": "2d6", "reach": 7.5}],
        ),
        ("d20", "skills", "Sneak +2, swim: −1", {"Sneak": 2, "swim": -1}),
        ("chronicle", "skills", "Small arms 2", {"small_arms": 2}),
        ("chronicle", "vehicle", "WAHR", True),
        ("sr5", "armour", "12", 12),
        ("sr5", "armour", "Plate Vest", "plate vest"),
        ("uesrpg", "armour", "3", 3),
        ("uesrpg", "armour", "head: 2, right arm: 1", {"head": 2, "right_arm": 1}),
        ("uesrpg", "lucky", "1,2", [1, 2]),
    ],
)
def test_a_cell_is_read_by_its_fields_type(read, game, heading, cell, value):
    assert read(f'name,{heading}\nA,"{cell}"', game).rows[0].fields["sheet"] == {heading: value}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Foes\nname,HP\nA,3\n\nB,many", 'row 5, column B (HP): should be a whole number, not "many"'),
        ("sep=;\nname;hp\nA;0", "row 2, column B (hp): should be at least 1"),
        ("name,speed\nA,1.200", '"1.200" could be 1200 or 1.2'),
        (
            'name,weapons\nA,"dirk, cudgle"',
            "column B (weapons): item 2: among the library's weapons: unknown",
        ),
        ("name,weapons\nA,bite (damage: lots)", "item 1: damage: should be"),
        ("name,weapons\nA,bite (damage: 2", "its brackets do not pair up"),
        ("name,weapons\nA,boar speer (damage: 2d6)", 'the nearest known one is "boar spear"'),
        ('name,weapons\nA,"bite, damage: 2"', "should be in brackets after a name"),
        ("name,base\nA,footpda", 'column B (base): unknown creature "footpda"; the nearest known one is'),
        ("name,size\nA,0", "row 2, column B (size): should be at least 1"),
        ("name,hp\n#REF!,3", "column A (name): the spreadsheet could not work out its formula"),
        ("name,hp,ac\n,3,4", "row 2, column A (name): the name is missing"),
        ("name,hp\nA,3\na,4", '"a" is also in row 2'),
        ("name,weapons\nA,dirk,cudgel", 'row 2, column C: "cudgel" has no heading above it'),
        ("name,agilty\nA,3", 'row 1, column B: unknown heading "agilty"; the nearest known one is "agility"'),
        ("name,hp,Health\nA,3,4", 'an earlier column is for "hp" too'),
        ('name,hp\nA,3\n"B,4\nC,5', "row 3: a quotation mark is not closed"),
        ("who,hp\nA,3", 'no row has the heading "name"'),
        ("PK\x03\x04", "this is a workbook"),
        pytest.param("name,hp\n" + "A\n" * (MOST_ROWS + 1), "more than the limit", id="too many rows"),
    ],
)
def test_a_bad_cell_is_named_with_its_cause(read, text, message):
    with pytest.raises(BadFile) as error:
        read(text)
    assert message in str(error.value)


def test_a_field_that_a_game_adds_gets_a_column(tmp_path):
    class Counter(Model):
        name: Name
        most: Count = 1

    class Sheet(Model):
        size: Name = "small"
        counters: tuple[Counter, ...] = ()

    class Game(rule_set("freeform")):
        sheet_model: ClassVar = Sheet
        library = classmethod(lambda cls: {})

    (tmp_path / "in.csv").write_text('name,sheet size,size,counters\nA,huge,3,"luck (most: 3), rage"')
    sheet = {"size": "huge", "counters": [{"name": "luck", "most": 3}, {"name": "rage"}]}
    assert CreatureFormat(Game, {}).read(tmp_path / "in.csv").rows[0].fields == {
        "token": {"size": 3},
        "sheet": sheet,
    }


def test_an_update_keeps_what_the_row_leaves_blank_and_keeping_both_numbers_the_new_one(read):
    present = {"Grub": {"token": {"portrait": "g.png"}, "sheet": {"hp": 5, "ac": 12}}, "Mo": creature(hp=7)}
    spreadsheet = read("name,hp,ac\ngrub,9,\nMo,7,\nGrub 2,1,")
    plan = plan_import(format_of(), spreadsheet, present)
    assert plan.updated == {"Grub": {"token": {"portrait": "g.png"}, "sheet": {"hp": 9, "ac": 12}}}
    assert str(plan) == "1 added, 1 updated, 1 unchanged"
    assert list(plan_import(format_of(), spreadsheet, present, keeps_both=True).changes) == [
        "grub 3",
        "Grub 2",
    ]


def test_a_member_keeps_its_wounds_and_a_size_overrides_that_of_the_base(read):
    table = table_of("d20", A={"hp": 20})
    table.do("damage", targets=["A"], amount=4)
    document = party_of(table.situation).raw.document
    plan = plan_import(
        format_of(), read("name,base,hp,size\nA,,30,\nPony,dray horse,,1"), members_of(document)
    )
    old, pony = party_from(RawScenario(with_members(document, plan.changes))).situation.tokens
    assert (old.id, old.status.hp, pony.size, pony.icon != "account") == ("A", 26, 1, True)


def test_the_command_line_changes_nothing_for_a_bad_file_or_a_name_that_is_taken(tmp_path, capsys):
    file, party, library = (
        tmp_path / "a.csv",
        tmp_path / "Us.json",
        UserLibrary(library_folder(), rule_set("d20")),
    )

    def run(*arguments):
        return main(["spreadsheet", *map(str, arguments), "--rules", "d20"])

    assert [run("template", "-o", file), run("template", "-o", file), run("import", file)] == [0, 1, 0]
    before = library.path.read_bytes()
    for text, cause in (("New,3\nBad,x", "row 3, column B"), ("New,3\nexample footpad,50", "--update")):
        file.write_text(f"name,hp\n{text}")
        assert (run("import", file), library.path.read_bytes()) == (1, before)
        assert cause in capsys.readouterr().err
    assert run("import", file, "--update") == run("import", file, "--party", party) == 0
    assert json.loads(library.path.read_bytes())["creatures"]["Example footpad"]["sheet"]["hp"] == 50
    assert [each.sheet.hp for each in read_party(party).situation.tokens] == [3, 50]
    assert (
        run("export", "--party", party, "-o", file, "--force") == run("import", file, "--party", party) == 0
    )
    assert capsys.readouterr().out.endswith("0 added, 0 updated, 2 unchanged\n")
