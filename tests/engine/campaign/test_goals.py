import pytest

from engine.fight.mechanics.goals import describe_goal, winners
from engine.fight.visibility.view import View
from tests.engine.gm.games import in_every_game, table_of
from tests.support import Table, wall

GATE = wall("door", (1, 0), (1, 1), id="gate")
RELIEF = {"token": {"group": "relief"}}


def met(table):
    return table.situation.state.goals_met


def present(table):
    return "".join(token.id for token in table.situation.combatants)


@in_every_game
def test_reinforcements_come_in_their_round_and_take_their_turn(game):
    early = {"token": {"group": "relief", "initiative": 99}}
    table = table_of(
        game, "A.b.c", c=early, reinforcements=[{"group": "relief", "round": 2, "text": "Horns!"}]
    )
    assert (
        "c" not in table.situation.state.tokens and "c" not in View(table.situation, "players").state.reserves
    )
    table.do("place", targets=["b"], to=[4, 0])
    table.end_turns(2)
    assert (table.turn, table["c"].cell) == ("c", (3, 0))
    assert "Horns!" in [entry.text for entry in table.fight.log]


@pytest.mark.parametrize(
    ("trigger", "cause"),
    [
        ({"door": "gate"}, lambda t: t.do("open-door", "A", door="gate")),
        ({"enters": [[0, 1]]}, lambda t: t.do("move", "A", to=[0, 2])),
        ({"down": "b"}, lambda t: t.do("damage", targets=["b"], amount=99)),
        ({"goal": "in"}, lambda t: t.do("move", "A", to=[0, 2])),
        ({}, lambda t: t.do("call-in", group="relief")),
    ],
)
def test_each_trigger_calls_a_group_in_once(trigger, cause):
    goals = [{"id": "in", "kind": "reach", "cells": [[0, 2]]}]
    table = Table(
        "A...b ..... ....c", GATE, c=RELIEF, goals=goals, reinforcements=[{"group": "relief", **trigger}]
    )
    table.end_turns(2)
    assert present(table) == "Ab"
    assert cause(table).count("c arrives") == 1
    assert present(table) == "Abc"
    table.fight.undo()
    assert present(table) == "Ab"


def test_sleepers_wake_when_one_of_them_sees_a_foe():
    den = {"token": {"group": "den", "asleep": True}}
    table = Table("A.b#c", GATE, b=den, c=den, reinforcements=[{"group": "den", "sight": True}])
    table.end_turns()
    assert present(table) == "A"
    table.do("open-door", "A", door="gate")
    assert present(table) == "Abc"


def test_those_who_are_yet_to_come_must_be_beaten_too():
    table = Table(
        "A.b.c", c=RELIEF, reinforcements=[{"group": "relief", "round": 9}], goals=[{"kind": "defeat"}]
    )
    table.do("damage", targets=["b"], amount=99)
    assert (met(table), winners(table.situation), table.situation.victors) == ((), None, ("players",))
    table.do("call-in", group="relief")
    assert "Goal met: Defeat every foe" in table.do("change-side", targets=["c"], side="players")
    assert winners(table.situation) == ("players",)


def test_goals_are_met_in_their_order_and_the_last_wins():
    goals = [
        {"id": "boss", "kind": "defeat", "targets": ["c"]},
        {"kind": "reach", "cells": [[0, 0], [1, 0]], "after": "boss", "text": "Get out"},
        {"kind": "survive", "rounds": 9, "optional": True},
    ]
    table = Table("A.B.c.d", goals=goals)
    table.do("place", targets=["B"], to=[1, 0])
    assert met(table) == ()
    table.do("place", targets=["B"], to=[2, 0])
    assert "Goal met: Defeat c" in table.do("damage", targets=["c"], amount=99)
    assert winners(table.situation) is None
    log = table.do("place", targets=["B"], to=[1, 0])
    assert "Goal met: Get out" in log and "Victory: Players" in log


def test_surviving_takes_whole_rounds_and_those_who_are_named():
    goals = [{"kind": "survive", "rounds": 2}, {"kind": "survive", "rounds": 2, "targets": ["B"]}]
    table = Table("A.B.c", goals=goals, rules="freeform")
    table.do("damage", targets=["B"], amount=99)
    table.end_turns(3)
    assert met(table) == ()
    table.end_turns()
    assert met(table) == (0,)


@pytest.mark.parametrize("held_back", [[], [{"group": "late", "round": 9}]])
def test_a_goal_calls_an_unseen_masked_token_by_its_alias(held_back):
    masked = {"token": {"alias": "The stranger", "hidden": True, "group": "late"}}
    table = Table("A.b.c", b=masked, goals=[{"targets": ["b"]}], reinforcements=held_back)
    view = View(table.situation, "players")
    assert describe_goal(view, view.scenario.goals[0]) == "Defeat The stranger"


def test_the_players_are_told_only_their_own_open_secrets_aside():
    goals = [
        {"kind": "defeat", "targets": ["c"], "secret": True},
        {"kind": "survive", "side": "foes", "rounds": 1},
        {"kind": "defeat", "targets": ["b"]},
    ]
    table = Table("A.b.c.d", goals=goals)
    table.do("damage", targets=["b", "c"], amount=99)
    view = View(table.situation, "players")
    assert ([goal.targets for goal in view.scenario.goals], view.state.goals_met) == ([("b",)], (0,))
    told = [each.text for entry in table.fight.log if (each := entry.for_players) and "Goal" in each.text]
    assert told == ["Goal met: Defeat b"]
