import pytest

from engine.fight.gm.edit_sheet import sheet_as_json
from engine.fight.visibility.view import view_of
from tests.engine.gm.games import in_every_game, table_of


@in_every_game
def test_a_made_up_condition_forbids_only_what_it_names(game):
    table = table_of(game, "A...b")
    table.do("set-condition", targets=["A"], condition="webbed", cannot_move=True)
    table.refuses("A cannot move: webbed", "move", "A", to=[1, 0])
    assert table.plan("attack", "A", targets=["b"])
    table.do("clear-condition", targets=["A"], condition="webbed")
    table.do("set-condition", targets=["A"], condition="dazed", cannot_act=True)
    table.refuses("A cannot act: dazed", "attack", "A", targets=["b"])
    table.do("move", "A", to=[1, 0])
    assert table["A"].cell == (1, 0)
    assert table.plan("end-turn", "A")


@in_every_game
def test_an_aura_forbids_the_reactions_of_those_in_it(game):
    table = table_of(game, "A.b")
    assert table.situation.can_react(table["b"])
    table.do(
        "set-condition", targets=["A"], condition="dread", cannot_react=True, radius=2, affects="enemies"
    )
    assert [table.situation.can_react(table[id]) for id in "Ab"] == [True, False]


def test_one_that_cannot_react_makes_no_opportunity_attack():
    table = table_of("freeform", "..Ab")
    assert table.plan("move", "A", to=[0, 0]).provocations
    table.do("set-condition", targets=["b"], condition="numb", cannot_react=True)
    assert not table.plan("move", "A", to=[0, 0]).provocations
    assert "b" not in table.do("move", "A", to=[0, 0], react={"b": ["opportunity-attack"]}).split()


@in_every_game
def test_counters_change_and_a_foes_stay_secret(game):
    kept = {"counters": {"Luck": 2}, "notes": "Fears geese"}
    table = table_of(game, A=kept, b=kept)
    table.do("set-counter", targets=["A", "b"], counter="luck", by=-1)
    table.do("set-counter", targets=["A"], counter="torches", value=4)
    assert sheet_as_json(table["A"].sheet)["counters"] == {"Luck": 1, "torches": 4}
    table.fight.undo()
    table.do("reveal-sheet", targets=["b"])
    view = view_of(table.situation, "players")
    assert (view.token("A").sheet.counters, view.token("A").sheet.notes) == ({"Luck": 1}, "Fears geese")
    assert (view.token("b").sheet.counters, view.token("b").sheet.notes) == ({}, "")


@pytest.mark.parametrize(
    "bad", [{"counter": " "}, {"counter": "x", "by": 10**6}, {"counter": "x", "by": 1, "value": 1}]
)
def test_a_bad_counter_is_refused(bad):
    table_of("freeform").refuses("counter", "set-counter", targets=["A"], **bad)
