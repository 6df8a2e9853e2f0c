"""The computer's temperaments, and what it does besides moving and attacking."""

import pytest

from engine.fight.state.commands import Command
from engine.tactics.computer.player import Computer
from tests.engine.tactics.test_computer import (
    FIGHTER,
    SHOOTER,
    actions,
    change,
    each_rule_set,
    hurt,
    turn,
    turns,
)
from tests.engine.tactics.test_heights import has_struck, on, unopposed
from tests.support import Table, wall


@each_rule_set
def test_a_guard_stays_for_a_far_foe_strikes_a_near_one_and_goes_back(game):
    table = Table("A" + "." * 24 + "b", rules=game, A=on(FIGHTER[game], temperament="guard"), b=FIGHTER[game])
    turns(table, 2)
    assert table["A"].cell[0] <= 1
    table.do("place", targets=["b"], to=[4, 0])
    assert has_struck(turns(unopposed(table), 1))
    table.do("place", targets=["b"], to=[25, 0])
    change(table, table["b"].gaining("hidden"))
    turns(table, 1)
    assert table["A"].cell == (0, 0)


@each_rule_set
def test_one_that_flees_fights_until_it_is_badly_hurt(game):
    table = Table("............A..b", rules=game, A=on(FIGHTER[game], temperament="flee"), b=FIGHTER[game])
    assert "Flee" not in Computer().suggest(table.situation).reason
    while table.situation.health(table["A"]).share > 0.5:
        hurt(table, "A", 3)
    change(table, table["A"].losing("prone"))
    assert Computer().suggest(table.situation).reason == "Flee from b, being badly hurt"
    assert not has_struck(turn(table)) and table["A"].cell[0] < 10


@each_rule_set
def test_one_that_keeps_its_distance_backs_away_and_shoots(game):
    own = on(SHOOTER[game], temperament="keep-distance")
    table = Table("............A..b", rules=game, A=own, b=FIGHTER[game])
    assert has_struck(turn(table)) and table["A"].cell[0] <= 9


def test_a_hunter_leaves_its_sides_goal_for_a_foe():
    table = Table("........A....b", goals=[{"kind": "reach", "cells": [[0, 0]]}])
    table.do("set-temperament", targets=["A"], temperament="hunt")
    assert has_struck(turn(table))


@pytest.mark.parametrize(("game", "kind"), [*((game, "window") for game in FIGHTER), ("d20", "wall")])
def test_it_gets_through_a_locked_door_when_there_is_no_way_round(game, kind):
    walls = wall(kind, (3, 1), (3, 2)), wall("door", (3, 0), (3, 1), id="d", state="locked")
    table = Table("......  A....b", *walls, rules=game, A=FIGHTER[game], b=FIGHTER[game])
    assert {"force-door", "pick-lock", "smash"} & set(actions(turns(table, 4)))


@pytest.mark.parametrize("game", FIGHTER)
def test_it_never_bars_the_door_that_it_wants_to_get_through(game):
    door = wall("door", (1, 0), (1, 1), id="d", state="locked", dc=40, armour=99)
    table = Table(
        "A..  ..b", wall("window", (1, 1), (1, 2)), door, rules=game, A=FIGHTER[game], b=FIGHTER[game]
    )
    done = actions(turns(table, 4))
    assert "open-door" in done and "bar-door" not in done


def test_it_goes_round_a_locked_door_if_it_can():
    walls = wall("window", (3, 1), (3, 2)), wall("door", (3, 0), (3, 1), id="d", state="locked")
    done = turns(Table("..A..b  ......  ......", *walls), 2)
    assert has_struck(done) and not {"force-door", "pick-lock", "smash"} & set(actions(done))


@pytest.mark.parametrize("game", ["d20", "chronicle"])
def test_a_guard_holds_its_shot_for_whoever_comes_round_the_corner(game):
    table = Table(
        "A....  ####.  b....", rules=game, A=on(SHOOTER[game], temperament="guard"), b=FIGHTER[game]
    )
    turn(table)
    assert table["A"].held.trigger.kind == "sight"
    table.fight.perform(Command("move", "b", {"to": (4, 0)}), Computer())
    assert table["A"].held is None and any(each.roll for each in table.fight.record.answers)


@pytest.mark.parametrize("game", ["d20", "chronicle", "uesrpg"])
def test_one_that_has_fled_out_of_sight_hides(game):
    own = {"base": "boar hunter"} if game == "uesrpg" else FIGHTER[game]
    table = Table("A#b", rules=game, A=on(own, temperament="flee"), b=FIGHTER[game])
    while table.situation.health(table["A"]).share > 0.5:
        hurt(table, "A", 3)
    assert "hide" in actions(turn(table))


def test_it_grapples_a_foe_only_if_it_has_friends_at_hand_to_strike():
    for field, first in (("Ad  BC", "grapple"), ("Ad  ..", "attack")):
        sheets = {mark: FIGHTER["chronicle"] for mark in field if mark.isalpha()}
        assert first in actions(turn(Table(field, rules="chronicle", **sheets)))


@pytest.mark.parametrize(
    ("game", "carrier", "action"),
    [("chronicle", {"base": "dune skiff"}, "board"), ("d20", on({"speed": 60}, size=2), "mount")],
)
def test_it_rides_when_there_is_far_to_go(game, carrier, action):
    for gap, rides in ((30, True), (6, False)):
        field = f"AB{'.' * gap}c  {'.' * (gap + 3)}"
        table = Table(field, rules=game, A=FIGHTER[game], B=carrier, c=FIGHTER[game])
        assert (action in actions(turn(table))) == rides


def test_a_side_keeps_to_the_foe_that_it_last_attacked():
    sheets = {
        "A": SHOOTER["d20"],
        "B": SHOOTER["d20"],
        "c": {"hp": 500, "ac": 30},
        "d": {"hp": 500, "ac": 30},
    }
    table, computer = (
        Table("A_____c  _______  _______  _______  _______  _______  _______  B_____d", **sheets),
        Computer(),
    )
    table.do("reveal-sheet", targets=["c", "d"])
    commands = turn(table, computer) + turn(table, computer)
    assert len({each.arguments["targets"] for each in commands if each.action == "attack"}) == 1
