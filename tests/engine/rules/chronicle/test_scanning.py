"""Hide, and the three scans."""

import pytest

from engine.fight.view import View
from tests.engine.rules.chronicle.field import NONE, ONE, THREE, TWO, Field, being

SCOUT = {"gear": ["scanner"]}
SMOKE_ON_B = [{"kind": "obscured", "cells": [[2, 0]]}]


def seen(field):
    return {token.id for token in View(field.situation, "players").tokens}


def test_hiding_needs_to_be_out_of_sight_or_obscured():
    Field("A.b").refuses("in sight of b", "hide", "A")
    for field in (Field("A#b"), Field("b.A", terrain=SMOKE_ON_B)):
        field.do("hide", "A", dice={"A": THREE})
        assert field["A"].condition("hidden").value == 3


def test_the_hidden_cannot_be_targeted():
    field = Field("Ab", A={"gear": ["scanner", "jack"]}, b=being("hidden", "compromised"))
    for action in ("attack", "grapple", "suppress", "ram", "pervade", "exploit"):
        field.refuses("hidden", action, "A", targets=["b"])
    field.refuses("hidden", "scan", "A", targets=["b"], mode="mark")


def test_attacking_or_stepping_into_the_open_ends_hiding():
    field = Field("A..b", A=being("hidden"))
    field.attack("A", "b", *NONE)
    assert field.conditions("A") == set()
    field = Field("A%..b", A=being("hidden"))
    field.do("move", "A", to=[1, 0])
    assert field.conditions("A") == {"hidden"}
    field.do("move", "A", to=[2, 0])
    assert field.conditions("A") == set()


def test_a_scan_needs_a_scanner():
    Field("A.b").refuses("no scanner", "scan", "A")


def test_a_sweep_shows_the_unconcealed_with_no_roll_until_the_next_turn_ends():
    field = Field("A#b", A=SCOUT)
    assert seen(field) == {"A"}
    field.do("scan", "A")
    field.end_turns(2)
    assert seen(field) == {"A", "b"}
    field.end_turns()
    assert seen(field) == {"A"}


@pytest.mark.parametrize(("faces", "found"), [(ONE, False), (TWO, True)])
def test_a_sweep_must_meet_the_stealth_roll(faces, found):
    field = Field("a#B", B=SCOUT)
    field.do("hide", "a", dice={"a": TWO})
    field.end_turns()
    field.do("scan", "B", dice={"B": faces})
    assert ("a" in seen(field), field["a"].has("hidden")) == (found, not found)


@pytest.mark.parametrize(("faces", "found"), [(TWO, False), (THREE, True)])
def test_with_no_stealth_roll_the_ds_is_the_sum_of_the_penalties(faces, found):
    field = Field("A#b", A=SCOUT, b={"gear": ["shimmer cloak"]}, terrain=SMOKE_ON_B)
    field.do("scan", "A", dice={"A": faces})
    assert ("b" in seen(field)) == found


def test_a_concealed_foe_can_be_marked_on_the_turn_after_it_is_found():
    field = Field("A#b", A=SCOUT, terrain=SMOKE_ON_B)
    field.refuses("sweep for it first", "scan", "A", mode="mark", targets=["b"])
    field.do("scan", "A", dice={"A": ONE})
    field.end_turns(2)
    field.on("scan", "A", "b", *TWO, mode="mark")
    assert field["b"].has("marked")


@pytest.mark.parametrize("zone", ["ao", "theater"])
def test_a_sweep_off_the_map_is_rolled_for_the_gm(zone):
    field = Field("A#b", A=SCOUT)
    assert "scores 3" in field.do("scan", "A", zone=zone, dice={"A": THREE})
    assert seen(field) == {"A"}


def test_inspection_tells_half_of_detect_in_chosen_statistics_with_no_roll():
    field = Field("A.b", A={**SCOUT, "skills": {"detect": 5}}, b={"wounds": 2})
    rules = field.situation.rules
    assert not rules.shows_health(field["b"], "players")
    field.on("scan", "A", "b", mode="inspect", react={"A": ["learn:wounds", "learn:weapons"]})
    assert rules.learned(field["b"], "players") == (("Wounds", "2 of 6"), ("Weapons", "gun"))
    assert rules.shows_health(field["b"], "players")
    Field("A.b", A=SCOUT).refuses("Detect skill of 2", "scan", "A", mode="inspect", targets=["b"])


@pytest.mark.parametrize(("faces", "conditions"), [(ONE, set()), (TWO, {"marked"})])
def test_a_mark_must_exceed_defense_and_needs_no_sight(faces, conditions):
    field = Field("A#b", A=SCOUT)
    field.on("scan", "A", "b", *faces, mode="mark")
    field.end_turns(2)
    assert field.conditions("b") == conditions
