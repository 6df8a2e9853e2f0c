import pytest

from engine.fight.gm import GM_COMMANDS
from engine.fight.state.commands import Command
from engine.fight.state.questions import Refusal
from engine.fight.visibility.view import View
from tests.engine.gm.games import harm, in_every_game, table_of
from tests.support import RIFLE, Table, wall

GATE = wall("door", (5, 0), (5, 1), id="gate")
B = {"targets": ["b"]}


def order(table):
    return "".join(token.id for token in table.situation.combatants)


def seen(table):
    return {token.id: token.name for token in View(table.situation, "players").tokens}


def fogged(table):
    return bool(table.situation.state.knowledge["players"].fog)


def door(table):
    return table.situation.state.doors["gate"]


# In order: some clear up after the one before.
SESSION = [
    ("damage", {**B, "amount": 3}, lambda t: harm(t, "b") == 3),
    ("restore", {**B, "amount": 2}, lambda t: harm(t, "b") == 1),
    ("set-condition", {**B, "condition": "Prone"}, lambda t: "prone" in t.conditions("b")),
    ("clear-condition", {**B, "condition": "prone"}, lambda t: "prone" not in t.conditions("b")),
    ("edit-sheet", {**B, "name": "Boss"}, lambda t: (t["b"].name, harm(t, "b")) == ("Boss", 1)),
    ("set-counter", {**B, "counter": "luck", "by": 2}, lambda t: t["b"].sheet.counters == {"luck": 2}),
    ("mask-name", {**B, "alias": "Shape"}, lambda t: seen(t)["b"] == "Shape"),
    ("unmask-name", B, lambda t: seen(t)["b"] == "Boss"),
    ("hide-token", B, lambda t: "b" not in seen(t)),
    ("reveal-token", B, lambda t: "b" in seen(t)),
    ("place", {**B, "to": [6, 0]}, lambda t: t["b"].cell == (6, 0) and "b" not in seen(t)),
    ("set-door", {"door": "gate", "state": "locked", "secret": True}, lambda t: door(t).secret),
    ("set-door", {"door": "gate", "state": "open"}, lambda t: "b" in seen(t) and not door(t).secret),
    ("paint-fog", {"cells": [[6, 0]]}, lambda t: "b" not in seen(t)),
    ("clear-fog", {}, lambda t: "b" in seen(t) and not fogged(t)),
    ("reorder", {**B, "after": ["c"]}, lambda t: order(t) == "Acb"),
    ("set-initiative", {**B, "score": 49}, lambda t: order(t) == "Abc"),
    ("postpone-turn", {"targets": ["A"], "after": ["b"]}, lambda t: (order(t), t.turn) == ("bAc", "b")),
    ("skip-turn", B, lambda t: t.turn == "A"),
    ("give-turn", {"targets": ["c"]}, lambda t: t.turn == "c"),
    ("add-token", {"name": "d", "to": [1, 0], "initiative": 99}, lambda t: order(t) == "dbAc"),
    ("remove-token", {"targets": ["c"]}, lambda t: "c" not in (*order(t), *seen(t)) and t.turn == "d"),
    ("roll-dice", {"formula": "3d1+2"}, lambda t: "rolls 5" in t.fight.log[-1].text),
    ("set-dice", {"side": "foes"}, lambda t: t.situation.state.table_settings.real_dice == ("foes",)),
    (
        "set-reaction",
        {**B, "habit": "never"},
        lambda t: t.situation.state.table_settings.policy(t["b"], "x") == "never",
    ),
    ("reveal-sheet", B, lambda t: t.situation.knows_sheet("players", t["b"])),
    ("conceal-sheet", B, lambda t: not t.situation.knows_sheet("players", t["b"])),
    ("show-odds", {}, lambda t: t.situation.knows_sheet("players", t["b"])),
    ("show-odds", {"shown": False}, lambda t: not View(t.situation, "players").knows_numbers_of(t["b"])),
    ("sleep", B, lambda t: order(t) == "dA"),
    ("end-combat", {}, lambda t: t.situation.is_exploring),
    ("rest", B, lambda t: harm(t, "b") == 0),
    ("start-combat", {"targets": ["A"]}, lambda t: order(t) == "A"),
    ("join-combat", {"targets": ["d"], "score": 3}, lambda t: order(t) == "Ad"),
    ("set-alliance", {"side": "foes", "with": "players"}, lambda t: not t.situation.foes_of(t["A"])),
    ("change-side", {**B, "side": "Wolves"}, lambda t: t.situation.foes_of(t["A"]) == [t["b"]]),
    ("set-temperament", {**B, "temperament": "guard"}, lambda t: t["b"].post == t["b"].cell),
    ("show-handout", {"text": "Run"}, lambda t: View(t.situation, "players").state.handout.text == "Run"),
    ("hide-handout", {}, lambda t: not t.situation.state.handout),
    ("show-ending", {"result": "defeat"}, lambda t: View(t.situation, "players").state.verdict == "defeat"),
    ("sketch", {"points": [[0, 0], [2, 1]]}, lambda t: View(t.situation, "players").state.sketches),
    ("erase-sketch", {"points": [[0, 1], [2, 0]]}, lambda t: not t.situation.state.sketches),
]
ON_THINGS = ("place-thing", "reveal-thing", "remove-thing")
TESTED_ELSEWHERE = (
    "say",
    "set-flag",
    "set-light",
    "toggle-light",
    *("add-thing", "break-thing", "repair-thing", "set-device"),
    "edit-map",
    "call-in",
    "roll-initiative",
    "damage-with-saves",
    "wake",
    "fire-trigger",
    "push",
    "set-altitude",
    "compel",
    "place-template",
    "remove-template",
)


def check_step(table, action, arguments, holds):
    before = (table.situation.state, table.fight.log)
    assert table.fight.perform(Command(action, None, arguments)), f"{action} is not logged"
    assert holds(table), action
    table.fight.undo()
    assert (table.situation.state, table.fight.log) == before
    table.fight.redo()
    assert holds(table), action


@in_every_game
def test_each_command_does_its_job_and_is_logged_and_undone(game):
    table = table_of(game, "A.bc...", GATE)
    for step in SESSION:
        check_step(table, *step)
    assert {step[0] for step in SESSION} | {*ON_THINGS, *TESTED_ELSEWHERE} == set(GM_COMMANDS)


def test_a_trap_is_moved_revealed_and_removed():
    table = Table("A...b", traps=[{"id": "pit", "cell": [1, 0]}])
    pit = {"thing": "pit"}
    check_step(
        table, "place-thing", {**pit, "to": [3, 0]}, lambda t: map_objects(t)["pit"].danger == ((3, 0),)
    )
    check_step(table, "reveal-thing", pit, lambda t: map_objects(t)["pit"].is_known_to("players"))
    check_step(table, "remove-thing", pit, lambda t: not map_objects(t))


def map_objects(table):
    return table.situation.state.map_objects


@pytest.mark.parametrize(
    ("action", "arguments", "reason"),
    [
        ("damage", B, '"amount" is missing'),
        ("damage", {**B, "amount": "lots"}, "should be dice"),
        ("damage", {"targets": ["z"], "amount": 1}, "z"),
        ("set-condition", {**B, "condition": " "}, "1 to 60 characters"),
        ("set-condition", {**B, "condition": "x", "bonus": "21d20"}, "at most 20 dice"),
        (
            "set-condition",
            {**B, "condition": "x", "edge": "advantage", "applies_to": "damage"},
            "not Advantage",
        ),
        ("clear-condition", {**B, "condition": "prone"}, "has no condition"),
        ("edit-sheet", {**B, "sheet": {"hp": "many"}}, r"sheet\.hp"),
        ("place", {**B, "to": [0, 0]}, "A is standing there"),
        ("place", {**B, "to": [1, 0]}, "cannot stand there"),
        ("place", {**B, "to": [9, 0]}, "off the map"),
        ("add-token", {"base": "dragon", "to": [4, 0]}, 'cannot be "dragon"'),
        ("add-token", {"size": 2, "to": [4, 0]}, "off the map"),
        ("reveal-token", B, "not hidden"),
        ("mask-name", {"targets": ["A"]}, "players' own"),
        ("unmask-name", B, "not masked"),
        ("give-turn", {"targets": ["A"]}, "already A's turn"),
        ("postpone-turn", {**B, "after": ["c"]}, "not b's own turn"),
        ("postpone-turn", {"targets": ["A"], "after": ["A"]}, "does not act later"),
        ("reorder", {**B, "after": ["b"]}, "not another token"),
        ("set-door", {"door": "gate", "state": "closed"}, "so already"),
        ("remove-thing", {"thing": "pit"}, "none to choose"),
        ("roll-dice", {"formula": 4}, "no dice"),
        ("set-dice", {"side": "fose"}, "foes"),
        ("set-reaction", {"habit": "never"}, "either for"),
        ("paint-fog", {"cells": [[50, 0]]}, "off the map"),
    ],
)
def test_bad_input_is_refused_with_its_reason(action, arguments, reason):
    Table("A#bc...", GATE).refuses(reason, action, **arguments)


def test_the_players_cannot_give_the_gms_commands():
    with pytest.raises(Refusal, match="Only the GM"):
        Table("A.b").fight.perform(Command("damage", None, {**B, "amount": 1}, side="players"))


@in_every_game
def test_damage_fells_and_healing_brings_back(game):
    table = table_of(game, "A.bc")
    table.fight.perform(Command("damage", None, {**B, "amount": 99}))
    assert table.situation.rules.is_down(table["b"])
    table.do("restore", **B, amount=999)
    assert (table.situation.rules.is_down(table["b"]), harm(table, "b")) == (False, 0)


def test_one_roll_of_damage_serves_for_all():
    table = Table("A.bc")
    table.do("damage", targets=["b", "c"], amount="2d6+1", dice={"b": [3, 4]})
    assert (table.hp("b"), table.hp("c")) == (22, 22)


def test_sr5_takes_damage_on_either_monitor():
    street = table_of("sr5")
    street.do("damage", **B, amount=2, kind="stun")
    assert street.values("b", "physical", "stun") == (0, 2)


def test_an_edited_sheet_keeps_wounds_and_spent_ammunition():
    table = table_of("d20")
    table.attack("A", "b", 2)
    table.do("damage", targets=["A"], amount=5)
    table.do("edit-sheet", targets=["A"], sheet={"hp": 40, "weapons": [{**RIFLE, "damage": "2d6"}]})
    sheet = str(table.situation.summary(table["A"]))
    assert (table.hp("A"), "2d6" in sheet, "4/5" in sheet) == (35, True, True)


@in_every_game
def test_a_newcomer_from_the_library_is_a_foe_and_rolls_initiative(game):
    table = table_of(game, "A..b .... .... ....")
    base = next(iter(table.situation.rules.library()["creatures"]))
    for cell in ((0, 2), (2, 2)):
        table.fight.perform(Command("add-token", None, {"base": base, "to": cell}))
    added = table.situation.tokens[2:]
    assert [token.side for token in added] == ["foes"] * 2
    assert (len({token.name for token in added}), len(table.situation.combatants)) == (2, 4)


def test_a_skipped_token_misses_one_turn():
    table = Table("A.bc")
    table.do("skip-turn", **B)
    table.end_turns()
    assert table.turn == "c"
    table.end_turns(2)
    assert table.turn == "b"


def test_a_delayed_token_goes_on_with_what_it_had_left():
    table = Table("Ab.c")
    table.attack("A", "b", 2)
    table.do("postpone-turn", targets=["A"], after=["b"])
    table.end_turns()
    table.refuses("A has no Standard action", "attack", "A", **B)


def test_the_gms_order_among_ties_outlasts_a_newcomer():
    tied = {"token": {"initiative": 10}}
    table = Table("Abcd.", b=tied, c=tied, d=tied)
    table.do("reorder", targets=["d"], after=["b"])
    table.do("add-token", name="e", to=[4, 0], initiative=20)
    assert order(table) == "Aebdc"
