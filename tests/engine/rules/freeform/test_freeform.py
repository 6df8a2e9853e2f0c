import pytest

from engine.fight.state.commands import Command
from engine.files.scenarios.loading import set_up
from engine.rules.freeform import Freeform
from tests.engine.gm.games import boost, play, shot
from tests.support import Table, drawn, wall


def free(drawing, *walls, **fields):
    sheets = {
        mark: {"hp": 30, "weapons": ["sword"], **fields.pop(mark, {})} for mark in drawing if mark.isalpha()
    }
    return Table(drawing, *walls, rules="freeform", **sheets, **fields)


@pytest.mark.parametrize(
    ("diagonals", "over"), [("equal", "1.5 m"), ("alternating", "4.5 m"), ("exact", "4 m")]
)
def test_speed_is_shown_in_any_unit_and_diagonal_rule_but_not_enforced(diagonals, over):
    settings = {"unit": "m", "units_per_cell": 1.5}
    table = free("A...b ..... ..... ..... .....", diagonals=diagonals, settings=settings, A={"speed": 4.5})
    assert table.plan("move", "A", to=(4, 4)).rows[0] == ("Over its speed by", over)
    table.do("move", "A", to=(4, 4))
    assert table["A"].cell == (4, 4)


def test_initiative_is_the_sheets_own_roll():
    table = free("A.b", b={"initiative": "1d1+70", "token": {"initiative": None}})
    assert (table.turn, table.situation.state.combat.initiative["b"]) == ("b", 71)


@pytest.mark.parametrize(
    ("verdict", "faces", "lost"),
    [("hit", [4], 7), ("miss", [], 0), ("critical", [4, 2], 9), ("double", [4], 14), ("half", [4], 3)],
)
def test_the_table_says_what_an_attack_does(verdict, faces, lost):
    table = free("Ab")
    assert "A attacks b: 15" in table.attack("A", "b", 10, *faces, react={"b": [verdict]})
    assert table.hp("b") == 30 - lost


@pytest.mark.parametrize(("face", "words"), [(10, "has 15 (rolled 10), which meets"), (9, "short of")])
def test_the_question_sets_the_roll_against_the_defence(face, words):
    table = free("Ab", b={"defence": 15})
    table.do("set-dice", side="players")
    table.fight.perform(shot())
    table.fight.answer((face,))
    assert f"{words} Defence 15" in table.fight.question.prompt


def test_reach_and_cover_are_shown_but_stop_nothing():
    table = free("A..b", wall("low", (3, 0), (3, 1)))
    rows = dict(table.plan("attack", "A", targets=["b"]).rows)
    assert (rows["Distance"], rows["Cover"]) == ("15 ft, beyond a reach of 5 ft", "Half cover, low wall")
    table.attack("A", "b", 10, 1)
    assert table.hp("b") == 26


@pytest.mark.parametrize(("gap", "weapon"), [(0, "Knife"), (3, "Sling"), (10, "Bow"), (25, "Bow")])
def test_a_plain_attack_takes_the_weapon_that_fits(gap, weapon):
    table = free(f"A{'.' * gap}b", A={"weapons": ["sling", "bow", "knife"]})
    assert table.plan("attack", "A", targets=["b"]).title == f"{weapon} → b"
    assert table.plan("attack", "A", targets=["b"], weapon="sling").title == "Sling → b"


@pytest.mark.parametrize(
    ("ruling", "faces", "total"),
    [(boost("1d4"), [10, 3], 18), (boost(edge=1), [4, 12], 17), (boost(2, "defence", 1), [4, 12], 7)],
)
def test_boosts_change_an_attack(ruling, faces, total):
    assert f"A attacks b: {total} " in play(free("Ab"), shot(ruling), {"A": faces}, {"b": ["miss"]})


def test_anyone_rolls_any_dice_and_conditions_change_only_a_test():
    table = free("A.b")
    table.do("set-condition", targets=["b"], condition="blessed", bonus="1d4")
    assert "b rolls 17 for 2d20kh1" in table.do("roll", "b", formula="2d20kh1", dice={"b": [3, 17]})
    assert "b rolls 13 for 1d20+2" in table.do("roll", "b", formula="d20+2", test=True, dice={"b": [8, 3]})
    assert "b rolls 9" in play(table, Command("roll", "b", {"formula": "d20"}, boost(1)), {"b": [8]})
    table.refuses("no dice", "roll", "b", formula=3)


def test_at_no_hit_points_a_token_is_skipped_until_it_is_healed():
    table = free("Abc")
    table.do("damage", targets=["b"], amount=50)
    table.end_turns()
    assert (table.hp("b"), table.conditions("b"), table.turn) == (0, {"unconscious"}, "c")
    table.do("restore", targets=["b"], amount=4)
    assert (table.hp("b"), table.conditions("b")) == (4, set())


def test_a_condition_of_any_name_runs_out():
    table = free("A.b")
    table.do("set-condition", targets=["b"], condition="Hunter's Mark", rounds=2)
    table.end_turns(3)
    assert table.conditions("b") == {"hunter's mark"}
    table.end_turns()
    assert table.conditions("b") == set()


def test_leaving_reach_brings_a_reminder_and_moving_within_it_does_not():
    table = free("...Ab", b={"reach": 10})
    assert "leaving" not in table.do("move", "A", to=(2, 0))
    assert [each.reactor for each in table.plan("move", "A", to=(0, 0)).provocations] == ["b"]
    assert "A is leaving b's reach" in table.do("move", "A", to=(0, 0))


@pytest.mark.parametrize(
    ("reaction", "faces", "after"),
    [("opportunity-attack", [10, 2], ((0, 0), 25)), ("stop-the-move", [], ((2, 0), 30))],
)
def test_the_reminder_offers_an_attack_or_a_stop(reaction, faces, after):
    table = free("..Ab")
    table.do("move", "A", to=(0, 0), react={"b": [reaction]}, dice={"b": faces})
    assert (table["A"].cell, table.hp("A")) == after


def test_each_token_saves_for_itself():
    fire = {
        "name": "fire",
        "range": 30,
        "area": {"size": 5},
        "save": "Dex 13",
        "damage": "2d6",
        "damage_per_turn": 1,
    }
    table = free("A..bcd", A={"abilities": [fire]})
    table.do("ability", "A", to=(4, 0), dice={"A": [3, 4]}, react={"c": ["half"], "d": ["miss"]})
    assert [(table.hp(id), table.conditions(id)) for id in "bcd"] == [
        (23, {"fire"}),
        (27, set()),
        (30, set()),
    ]


def test_every_creature_of_the_library_loads_with_a_weapon():
    for base in Freeform.library()["creatures"]:
        assert (
            set_up(drawn("A.. ... ...", rules="freeform", A={"base": base})).state.tokens["A"].sheet.weapons
        )


def test_the_sheet_is_laid_out_with_what_it_has():
    abilities = [{"name": "zap", "damage": "1d4", "heals": 2}, {"name": "aura", "passive": True}]
    table = free("Ab", A={"defence": 15, "abilities": abilities})
    full, bare = (table.situation.rules.summary(table[id]) for id in "Ab")
    assert full.figures == (("Defence", "15"), ("Speed", "30 ft"), ("Reach", "5 ft"))
    assert dict(full.sections) == {
        "Attacks": (("Sword", "1d20+5, for 1d8+3"),),
        "Abilities": (("Zap", "Attack for 1d4 damage and heal 2."), ("Aura", "The GM says what happens.")),
    }
    assert (bare.figures, dict(bare.sections)["Abilities"]) == (full.figures[1:], ())
