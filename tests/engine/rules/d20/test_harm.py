"""Damage and dying."""

import pytest

from tests.support import SWORD, Table


@pytest.mark.parametrize(
    ("type", "defences", "taken"),
    [
        ("piercing", {"dr": "3/pi", "resistant": ["piercing"]}, 1),
        ("slashing", {"dr": "3/pi"}, 6),
        ("bludgeoning", {"dr": "9/pi-s-b"}, 0),
        ("fire", {"dr": "[5/pi-s-f-ex]", "vulnerable": ["fire"]}, 2),
        ("energy", {"dr": "1/en", "resistant": ["energy"], "vulnerable": ["energy"]}, 4),
        ("poison", {"dr": "5/po"}, 6),
    ],
)
def test_reduction_then_resistance_and_vulnerability(type, defences, taken):
    table = Table("Ab", A={"weapons": [{**SWORD, "type": type}]}, b=defences)
    table.attack("A", "b", 15, 4)
    assert table.hp("b") == 30 - taken


def test_damage_is_never_negative():
    table = Table("Ab", A={"physique": -3})
    table.attack("A", "b", 19, 1)
    assert table.hp("b") == 30


def downed(**fields):
    table = Table("aB", B={"hp": 3}, **fields)
    table.attack("a", "B", 15, 8)
    return table


def test_foes_die_at_zero_unless_a_setting_says_otherwise():
    for settings, conditions in (({}, {"dead"}), ({"foes_die_at_zero": False}, {"unconscious", "prone"})):
        table = Table("Ab", b={"hp": 3}, settings=settings)
        table.attack("A", "b", 15, 8)
        assert (table.hp("b"), table.conditions("b")) == (0, conditions)


@pytest.mark.parametrize(
    ("saves", "condition"),
    [([10, 9, 10, 19], "stable"), ([9, 10, 2, 5], "dead"), ([1, 9], "dead"), ([10, 10, 9, 9], "unconscious")],
)
def test_death_saves_are_rolled_as_the_turn_is_skipped(saves, condition):
    table = downed()
    for face in saves:
        table.end_turns(dice={"B": [face]})
        assert table.turn == "a"
    assert condition in table.conditions("B")


def test_a_twenty_restores_one_hit_point_and_the_turn():
    table = downed()
    table.end_turns(dice={"B": [20]})
    assert (table.turn, table.hp("B"), table.conditions("B")) == ("B", 1, {"prone"})


def test_damage_while_down_fails_a_save_and_a_critical_two():
    table = downed()
    table.end_turns(dice={"B": [9]})
    table.attack("a", "B", 20, 2, 1, 1)
    assert table.conditions("B") == {"dead"}
    table.end_turns()
    table.refuses("already dead", "attack", "a", targets=["B"])


def test_one_who_comes_round_under_a_foe_rolls_clear():
    table = downed()
    table.do("move", "a", to=(1, 0))
    table.end_turns(dice={"B": [20]})
    assert (table["a"].cell, table["B"].cell) == ((1, 0), (0, 0))
