"""Every attack that is rolled sets off the events of an attack, whatever it is made with."""

import pytest

from tests.engine.automation.duel import Duel, Loaded, flag, having

AT_B = {"targets": ["b"]}
BALL = {"spells": [{"name": "zap", "form": "ball"}], "magicka": 99}
BOLT = {"spells": [{"name": "zap"}], "magicka": 99}
ROLLED = [
    ("d20", "grapple", {}, AT_B),
    ("d20", "shove", {}, AT_B),
    ("chronicle", "grapple", {}, AT_B),
    ("chronicle", "ram", {}, AT_B),
    ("chronicle", "trample", {}, AT_B),
    ("uesrpg", "grapple", {}, AT_B),
    ("uesrpg", "bash", {}, AT_B),
    ("uesrpg", "cast", BOLT, AT_B),
]
AREAS = [
    ("d20", "throw-explosive", {"weapons": ["stick grenade"]}, {"to": [3, 0]}),
    ("d20", "burst-fire", {"weapons": ["trench sweeper"]}, {"direction": 0}),
    ("uesrpg", "cast", BALL, {"to": [3, 0]}),
]
GRENADE = ("sr5", "throw-grenade", {"weapons": ["concussion grenade"], "agility": 6}, {"to": [4, 0]})


class Scattering(Loaded):
    """A grenade that is thrown badly goes as far east as it can."""

    def faces(self, roll):
        if "scatter" in roll.purpose:
            return (6,) if roll.dice == (6,) else (3,)
        return super().faces(roll)


def each_of(*attacks):
    names = [f"{game} {action}" for game, action, *_ in attacks]
    return pytest.mark.parametrize(("game", "action", "sheet", "arguments"), attacks, ids=names)


def flags_on(*events):
    return having(*({"when": each, "do": [flag(each)]} for each in events))


def duel_for(game, action, **sheets):
    duel = Duel(game, "Ab" + "." * 12, **sheets)
    if action == "trample":
        duel.play("set-condition", targets=["b"], condition="prone")
    return duel


@each_of(*ROLLED, *AREAS, GRENADE)
def test_it_is_an_attack_that_hits_or_misses(game, action, sheet, arguments):
    own, theirs = flags_on("hits", "misses"), flags_on("is-attacked", "is-hit", "is-missed")
    duel = duel_for(game, action, A=sheet | own, b=theirs)
    duel.play(action, "A", **arguments)
    assert set(duel.flags) == {"is-attacked", "hits", "is-hit"}
    duel.fight.undo()
    duel.play(action, "A", Scattering("b"), **arguments)
    assert set(duel.flags) == {"is-attacked", "misses", "is-missed"}


@each_of(*ROLLED, GRENADE)
def test_a_miss_can_be_rolled_again(game, action, sheet, arguments):
    lucky = {"name": "lucky", "when": "misses", "optional": True, "do": [{"do": "reroll"}]}
    duel = duel_for(game, action, A=sheet | having(lucky))
    duel.play(action, "A", answerer := Loaded("b", ["lucky"], turns=True), **arguments)
    rolls = [each.faces for each in duel.fight.rolls if each.roll.token == "A"]
    assert answerer.asked.count("lucky") == 1
    assert len(rolls[0]) == len(rolls[1])
    assert rolls[0] != rolls[1]


@each_of(*ROLLED, AREAS[2], GRENADE)
def test_a_passive_that_asks_about_the_attack_changes_the_roll(game, action, sheet, arguments):
    either = {"any": [{"weapon": "melee"}, {"weapon": "ranged"}]}
    near = [] if action == "throw-grenade" else [{"who": "other", "within": 9}]
    keen = {"passive": True, "if": [either, *near], "modifiers": [{"to": "attack", "bonus": 2}]}
    plain, boosted = (duel_for(game, action, A=sheet | more) for more in ({}, having(keen)))
    assert plain.plan(action, "A", **arguments).rows != boosted.plan(action, "A", **arguments).rows


def test_a_grapple_spends_a_bonus_to_hit_but_none_to_damage():
    perks = (
        {"passive": True, "uses": 1, "modifiers": [{"to": to, "bonus": 2}]} for to in ("attack", "damage")
    )
    duel = Duel("d20", A=having(*perks))
    duel.play("grapple", "A", **AT_B)
    assert duel["A"].used == {"perk 0": 1}
