"""What the GM makes up in mid-fight: foes, changes to a token, typed damage, a new roll and real dice."""

import json

import pytest

from engine.fight.state.commands import Command
from engine.fight.state.questions import Refusal, Roll, Scripted
from engine.fight.state.rulings import Ruling
from engine.fight.state.token import Lamp
from engine.files.parties.party import party_of, with_ids
from engine.files.scenarios.loading import set_up
from engine.script.session import ScriptSession
from tests.engine.gm.games import harm, in_every_game, play, shot, table_of
from tests.support import drawn


def gm(table, action, dice=None, **arguments):
    return play(table, Command(action, None, arguments), dice)


@pytest.mark.parametrize(
    ("game", "numbers", "as_attacker", "as_target"),
    [
        ("d20", {"defence": 17, "attack": 6, "damage": "2d8+3"}, ("+6", "2d8+3"), ("17",)),
        ("freeform", {"defence": 17, "attack": 6, "damage": "2d8"}, ("1d20", "+6", "2d8"), ("17",)),
        ("sr5", {"defence": 9, "armour": 14, "attack": 11, "damage": "9"}, ("11", "9P"), ("= 9", "14")),
        ("uesrpg", {"defence": 37, "armour": 4, "attack": 71, "damage": "2d8"}, ("71", "2d8"), ()),
        ("chronicle", {"defence": 3, "armour": 13, "attack": 7, "damage": 11}, ("7", "11 +"), ("13",)),
    ],
)
@pytest.mark.parametrize("more", [{"to": [1, 0]}, {"to": [5, 0], "range": 60}])
def test_a_made_up_foe_attacks_and_defends_with_the_numbers_given(
    game, numbers, as_attacker, as_target, more
):
    table = table_of(game, "A......b")
    gm(table, "add-token", name="ogre", **numbers, **more)
    for actor, target, expected in (("ogre", "A", as_attacker), ("A", "ogre", as_target)):
        if table.situation.active.id != actor:
            gm(table, "give-turn", targets=[actor])
        rows = str(table.fight.plan(Command("attack", actor, {"targets": (target,)})).rows)
        assert all(each in rows for each in expected), rows
    play(table, Command("attack", "A", {"targets": ("ogre",)}))


def test_numbers_that_are_left_out_are_the_usual_ones_and_a_library_creature_takes_none():
    table = table_of("uesrpg")
    gm(table, "add-token", name="imp", to=[1, 0], defence=33, armour=4)
    sheet = table["imp"].sheet
    assert (sheet.skills, sheet.armour.head) == ({"combat": 55, "evade": 33}, 4)
    with pytest.raises(Refusal, match="does not go with"):
        gm(table, "add-token", base="bone archer", to=[2, 0], defence=33)


@in_every_game
def test_a_tokens_size_and_senses_are_edited_and_it_moves_to_where_it_fits(game):
    table = table_of(game, "..... .Ab.. ..... .....")
    light = {"bright": 3, "colour": "#ff0000"}
    gm(table, "edit-sheet", targets=["A"], token={"size": 2, "darkvision": 6, "light": light})
    gm(table, "edit-sheet", targets=["A"], token={"icon": "sword"})
    token, cells = table["A"], table.situation.cells
    assert (token.size, token.darkvision, token.lamp) == (2, 6, Lamp(3, 6, colour="#ff0000"))
    assert table["b"].cell not in cells(token)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"size": 0}, "token.size: should be at least 1"),
        ({"size": 3}, "off the map"),
        ({"side": "foes"}, "unknown key"),
        ({"portrait": "x.png"}, "Unknown picture"),
    ],
)
def test_a_bad_edit_of_a_token_is_refused(fields, cause):
    with pytest.raises(Refusal, match=cause):
        gm(table_of("d20"), "edit-sheet", targets=["A"], token=fields)


def test_a_library_creature_that_is_shrunk_stays_so_on_its_next_map():
    table = table_of("d20", "A... ...b")
    gm(table, "add-token", base="dray horse", side="players", size=1, to=[1, 0])
    assert [each.size for each in party_of(table.situation).situation.tokens] == [1, 1]


def test_darkvision_and_light_that_are_edited_in_show_a_foe_at_once():
    for fields in ({"darkvision": 9}, {"light": {"bright": 9}}):
        table = table_of("d20", "A....b", dark=True)
        assert not table.situation.can_make_out(table["A"], table["b"])
        gm(table, "edit-sheet", targets=["A"], token=fields)
        assert table.situation.can_make_out(table["A"], table["b"])


@pytest.mark.parametrize(
    ("game", "sheet", "type", "lost"),
    [
        ("d20", {"hp": 30, "resistant": ["fire"]}, "fire", 4),
        ("d20", {"hp": 30, "vulnerable": ["fire"]}, "fire", 16),
        ("d20", {"hp": 30, "dr": "3/s"}, "slashing", 5),
        ("d20", {"hp": 30, "dr": "3/s"}, None, 8),
        ("uesrpg", {"armour": 3, "magic_armour": 1}, "physical", 5),
        ("uesrpg", {"armour": 3, "magic_armour": 1}, "magic", 7),
        ("chronicle", {"resilience": 6}, "attack", 2),
        ("freeform", {}, "necrotic", 8),
    ],
)
def test_typed_damage_meets_the_games_resistances_in_a_command_and_a_ruling(game, sheet, type, lost):
    commanded, ruled = (table_of(game, b=sheet) for _ in range(2))
    gm(commanded, "damage", targets=["b"], amount=8, type=type)
    play(ruled, shot(Ruling(outcome=8, damage_type=type)))
    assert harm(commanded, "b") == harm(ruled, "b") == lost


def test_typed_damage_is_soaked_in_sr5_and_an_explosion_is_reduced_for_each_die_in_d20():
    table = table_of("sr5", b={"body": 2, "armour": 1})
    gm(table, "damage", {"b": [6, 5, 1]}, targets=["b"], amount=5, type="stun")
    assert (table["b"].status.stun, table["b"].status.physical) == (3, 0)
    table = table_of("d20", b={"hp": 30, "dr": "2/ex"})
    gm(table, "damage", {"b": [4, 4, 4]}, targets=["b"], amount="3d6", type="explosive")
    assert harm(table, "b") == 6


def test_a_script_gives_a_ruling_a_type_and_has_a_roll_made_anew():
    session = ScriptSession(set_up(drawn("Ab", b={"hp": 30, "resistant": ["fire"]})))

    def send(**line):
        return session.reply(json.dumps(line), 1)

    attack = {"do": "attack", "actor": "A", "targets": ["b"]}
    assert "nearest known one is" in send(**attack, ruling={"hit": 8, "type": "fier"})["reason"]
    assert send(**attack, ruling={"hit": 8, "type": "Fire"})["tokens"]["b"]["hp"] == 26
    send(do="damage", targets=["b"], amount="1d20")
    left = [send(do="change-roll")["tokens"]["b"]["hp"] for _ in range(5)]
    send(do="undo")
    assert len(set(left)) > 2 and send(do="change-roll")["tokens"]["b"]["hp"] == left[-1]


def test_one_token_rolls_real_dice_until_its_side_is_set_and_the_party_keeps_that():
    table = table_of("d20", "AB.c")

    def is_asked(id):
        table.fight.perform(Command("roll-dice", None, {"formula": "1d6", "targets": [id]}))
        if was_asked := isinstance(table.fight.question, Roll):
            table.fight.answer(None, Scripted())
        return was_asked

    gm(table, "set-dice", targets=["A", "c"])
    assert [*map(is_asked, "ABc")] == [True, False, True]
    document = with_ids(party_of(table.situation).raw.document, {"A": "Z"})
    assert document["table"] == {"token_dice": {"Z": True}}
    gm(table, "set-dice", side="players")
    gm(table, "set-dice", targets=["B"], real=False)
    assert [*map(is_asked, "ABc")] == [True, False, True]
    gm(table, "set-dice", side="players", real=False)
    assert [*map(is_asked, "ABc")] == [False, False, True]
