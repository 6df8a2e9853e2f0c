"""Smashing and blowing up furniture and crates, and searching, in every game."""

from contextlib import closing

import pytest

from engine.fight.session.snapshot import Snapshot
from engine.fight.state.commands import Command
from engine.fight.state.scenery import piece_named
from engine.files.fights.fight_file import FightFile, read_fight
from engine.script.replies import players_state_of
from tests.engine.rules.test_scenery import BOMB, EASY, HARD, act, in_every_game, room, shown, view
from tests.support import RIFLE, Table, wall


def prop(kind, column, row=0, **keys):
    return {"kind": kind, "point": [column + 0.5, row + 0.5], **keys}


def crates(*cells):
    return [{"kind": "solid", "look": "crates", "cells": [list(each) for each in cells]}]


def broken(situation):
    return [each.kind for each in situation.scenario.props if each.broken]


@in_every_game
@pytest.mark.parametrize(
    "given", [{"props": [prop("crate", 2, meaning="blocks-sight")]}, {"terrain": crates((2, 0))}]
)
def test_a_smashed_crate_opens_the_way_and_undo_shuts_it(game, given):
    table = room(game, **given)
    assert "b" not in view(table).state.tokens and shown(table, "smash", thing="crate@2,0").chance is not None
    while not broken(table.situation):
        told = act(table, "smash", thing="crate@2,0")
    assert "The crate breaks" in told and "b" in view(table).state.tokens
    assert table.plan("move", "A", to=(3, 0)).route.cost == 3
    table.refuses("already broken", "break-thing", thing="crate@2,0")
    table.fight.undo()
    assert table.situation.layout.ground((2, 0)).solid and not broken(view(table))


def test_a_broken_brazier_gives_no_cover_or_light_until_it_is_repaired():
    table = Table("A....b", props=[prop("brazier", 4, id="fire")], dark=True)

    def rules():
        return table.situation.cover(table["A"], table["b"]).level, table.situation.brightness(((5, 0),))

    table.do("break-thing", thing="fire")
    assert rules() == ("none", "dark")
    table.do("repair-thing", thing="prop:brazier@4,0")
    assert rules() == ("half", "bright")


def test_toughness_goes_by_material_and_size_and_a_picture_cannot_be_broken():
    others = [prop("rug", 5), {"point": [6.5, 0.5]}, prop("crate", 7, made_of="unbreakable")]
    table = Table(
        "A.......b", props=[{"kind": "table", "point": [2, 0.5]}, prop("pillar", 3), prop("urns", 4), *others]
    )
    pieces = (piece_named(table.situation, id) for id in ("table@2,0", "pillar@3,0", "urns@4,0"))
    numbers = map(table.situation.rules.scenery.toughness_of, pieces)
    assert [(each.hp, each.armour) for each in numbers] == [(20, 2), (30, 8), (5, 0)]
    for id in ("rug@5,0", "obstacle@6,0", "crate@7,0", "@", "a@²,1", "table@9999999999999999999999,0"):
        table.refuses("nknown door, object", "break-thing", thing=id)


@pytest.mark.parametrize("shape", ["square", "hex-pointy"])
def test_a_wall_or_another_crate_shields_a_crate(shape):
    shield = wall("wall", (1, -1), (1, 2))
    table = Table(
        "..A....b", shield, shape=shape, terrain=crates((0, 0), (4, 0), (5, 0)), A={"weapons": [RIFLE]}
    )
    assert table.plan("smash", "A", thing="crate@4,0")
    for id in ("crate@0,0", "crate@5,0"):
        table.refuses("line of fire", "smash", "A", thing=id)


def test_a_blast_breaks_what_it_reaches_in_one_step_and_the_preview_counts_them():
    props = [prop("barrel", 5, 0), prop("barrel", 5, 2), prop("barrel", 1, 0)]
    table = Table(
        "......... A........ ........b", props=props, terrain=crates((6, 1), (7, 1)), A={"weapons": [BOMB]}
    )
    rows = shown(table, "throw-explosive", to=(5, 1)).rows
    assert {("Barrel × 2", "100% to break"), ("Crate", "100% to break")} <= set(rows)
    act(table, "throw-explosive", to=(5, 1))
    assert table.situation.state.broken_props == ("barrel@5,0", "barrel@5,2", "crate@6,1")
    table.fight.undo()
    assert not broken(table.situation)


def test_the_players_remember_a_prop_as_they_last_saw_it(tmp_path):
    gate = wall("door", (2, 0), (2, 1), id="gate", state="open")
    table = room("d20", gate, drawing=".A....", props=[prop("bookshelf", 4, footprint=[1, 1])])
    with closing(FightFile.create(tmp_path / "a.fight", table.fight)):
        act(table, "close-door", door="gate")
        before = Snapshot.of(table.fight), players_state_of(table.fight)
        assert not act(table, "break-thing", None, thing="bookshelf@4,0")
        after = Snapshot.of(table.fight)
        assert (after.content, players_state_of(table.fight)) == (before[0].content, before[1])
    table.fight = read_fight(tmp_path / "a.fight")
    assert (broken(table.situation), broken(view(table))) == (["bookshelf"], [])
    act(table, "open-door", door="gate")
    assert players_state_of(table.fight)["scenery"] == {"prop:bookshelf@4,0": {"broken": True}}
    table.do("repair-thing", thing="bookshelf@4,0")
    assert not broken(view(table))


def test_a_prop_on_another_level_breaks_alone_and_outlasts_an_edit():
    loft = {
        "id": "loft",
        "elevation": 3,
        "props": [prop("crate", 1)],
        "lights": [{"id": "l", "point": [1, 1]}],
    }
    table = Table("A..b", props=[prop("crate", 1)], levels=[loft])
    table.do("break-thing", thing="crate@1,0,loft")
    table.do("set-light", light="l", on=False)
    table.do("edit-map", map={"props": [prop("barrel", 2), prop("crate", 1)]})
    ground = table.situation.layout.ground
    assert (ground((1, 0)).prop, ground((1, 0, "loft")).prop) == ("crate", "broken crate")
    table.do("repair-thing", thing="crate@1,0,loft")
    assert table.situation.layout.ground((1, 0, "loft")).prop == "crate"


def test_a_pillar_is_not_repaired_round_a_token():
    table = Table("A..b", props=[prop("pillar", 1)])
    table.do("break-thing", thing="pillar@1,0")
    table.do("move", "A", to=(1, 0))
    table.refuses("A would stand in a wall", "repair-thing", thing="pillar@1,0")


def test_a_token_on_a_table_gets_no_cover_from_it():
    table = Table("A....bc", props=[{"kind": "table", "point": [5, 0.5]}])
    assert [table.situation.cover(table["A"], table[id]).level for id in "bc"] == ["none", "half"]
    assert table.situation.space.cover_field((5, 0)).origin_cover((0, 0)) == 0


@in_every_game
def test_a_search_finds_what_its_roll_meets_in_sight(game):
    own = {"base": "tin mine", "side": "foes"} if game == "d20" else {}
    places = {"easy": (2, EASY), "hard": (3, HARD), "far": (9, EASY)}
    traps = [{"id": id, "cell": [column, 0], "dc": dc[game], **own} for id, (column, dc) in places.items()]
    panel = wall("door", (1, 0), (1, 1), id="panel", secret=True)
    lever = {"id": "lever", "cell": [4, 0], "hidden": True}
    table = room(
        game,
        panel,
        drawing=".A........",
        traps=traps,
        fixtures=[lever],
        A={"intuition": 6} if game == "sr5" else {},
    )
    for _ in range(200):
        if table.situation.state.doors["panel"].secret:
            act(table, "observe" if game == "sr5" else "search")
    assert set(view(table).state.map_objects) == {"easy", "lever"} and "panel" in view(table).state.doors


def test_a_trigger_breaks_a_prop():
    trigger = {"when": {"flag": "quake"}, "do": [{"do": "break-thing", "thing": "idol"}]}
    table = Table("A..b", props=[prop("statue", 2, id="idol")], triggers=[trigger])
    table.fight.perform(Command("set-flag", None, {"flag": "quake"}))
    assert broken(table.situation) == ["statue"]
