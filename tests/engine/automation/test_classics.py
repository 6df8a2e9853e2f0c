"""Perks that most games have in some form, entered as a GM would and played."""

import pytest

from engine.rules import rule_set
from engine.rules.common.abilities import Ability
from tests.engine.automation.duel import Duel, Loaded, cells
from tests.engine.gm.games import in_every_game

FREE = dict.fromkeys(("d20", "chronicle", "sr5", "freeform"), "free") | {"uesrpg": 0}


@in_every_game
def test_a_death_burst_hurts_those_around_and_sets_off_the_next(game):
    bomb = {"abilities": [{"base": "death burst", "save": None, "damage": 200}]}
    duel = Duel(game, "A.bcD", b=bomb, c=bomb)
    duel.play("damage", targets=["b"], amount=999)
    assert [duel.harm(id) > 0 for id in "AcD"] == [False, True, True]


@in_every_game
def test_a_counterspell_cancels_an_ability_whose_use_stays_spent(game):
    duel = Duel(game, "A.b", A={"abilities": ["ward"]}, b={"abilities": ["counterspell"]})
    duel.play("give-turn", targets=["b"])
    duel.play("give-turn", targets=["A"])
    log = duel.play("ability", "A", Loaded("A", ["counterspell"]), targets=["A"])
    assert "A's ward is cancelled" in log and "counterspell" not in duel.told
    assert (duel["A"].has("ward"), duel["A"].used, duel["b"].used) == (
        False,
        {"ward": 1},
        {"counterspell": 1},
    )


def test_a_counterspell_cancels_a_spell_whose_magicka_stays_spent():
    duel = Duel("uesrpg", "A...b", A={"spells": ["ember dart"]}, b={"abilities": ["counterspell"]})
    duel.play("cast", "A", Loaded("A", ["counterspell"]), targets=["b"])
    assert (duel.harm("b"), duel["A"].status.magicka) == (0, 14)


@in_every_game
def test_a_breath_recharges_on_a_high_roll_of_which_the_players_hear_nothing(game):
    duel = Duel(game, "A....b", b={"abilities": ["fiery breath"]})
    duel.play("end-turn", "A")
    duel.play("ability", "b", direction=0)
    for winner, used in ((None, {"fiery breath": 1}), ("b", {})):
        for _ in range(2):
            duel.play("end-turn", duel.turn, Loaded(winner))
        assert duel["b"].used == used
    assert "recharge" not in duel.told


def test_a_recharge_needs_uses():
    with pytest.raises(ValueError, match='needs "uses"'):
        Ability(recharge=5)


@in_every_game
def test_a_smite_adds_to_a_hit_and_a_parry_takes_from_one(game):
    def harm(*takes):
        duel = Duel(
            game,
            A={"abilities": ["smite"]},
            b={"abilities": [{"base": "deflect", "cost": FREE[game], "optional": True}]},
        )
        duel.hit(Loaded("A", takes))
        return duel.harm("b")

    assert harm("deflect") < harm() < harm("smite")


@in_every_game
def test_rage_that_halves_harm_holds_only_while_it_lasts(game):
    tough = {"name": "tough", "when": "would-be-damaged", "if": [{"has": "rage"}]}
    duel = Duel(game, A={"abilities": ["rage", tough | {"do": [{"do": "reduce-damage", "amount": "half"}]}]})
    duel.play("damage", targets=["A"], amount=4)
    duel.play("ability", "A")
    duel.play("damage", targets=["A"], amount=4)
    assert duel.harm("A") == 6


@in_every_game
@pytest.mark.parametrize("shape", ["burst", "cone"])
def test_a_large_creatures_area_starts_at_its_edge(game, shape):
    blast = {"name": "blast", "damage": 40, "area": {"shape": shape, "size": cells(game, 1.5)}}
    duel = Duel(game, ".A.... b...ce ...... ..d...", A={"token": {"size": 3}, "abilities": [blast]})
    plan = duel.plan("ability", "A", **({"direction": 0} if shape == "cone" else {}))
    assert {each.target for each in plan.aims} == ({"c"} if shape == "cone" else {"b", "c", "d"})


@in_every_game
def test_a_summons_appears_beside_its_caller_and_a_blink_beside_its_target(game):
    large = next(
        name for name, each in rule_set(game).library()["creatures"].items() if each["token"].get("size")
    )
    call = {
        "name": "call",
        "cost": FREE[game],
        "do": [{"do": "add-token", "base": large, "name": "pet", "to": "self"}],
    }
    blink = {
        "name": "blink",
        "range": cells(game, 9),
        "do": [{"do": "place", "targets": ["self"], "to": "other"}],
    }
    duel = Duel(game, "A......b ........ ........", A={"abilities": [call, blink]})
    duel.play("ability", "A", ability="call")
    assert duel.situation.distance(duel["A"], duel["pet"]) == 1
    duel.play("ability", "A", ability="blink", targets=["b"])
    assert duel.situation.distance(duel["A"], duel["b"]) == 1
