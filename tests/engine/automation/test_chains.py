"""Abilities and held actions that set each other off."""

import inspect
import sys

import pytest

from tests.engine.automation.duel import Duel, Loaded, flag, having
from tests.support import Table, wall

THORNS = {"when": "is-attacked", "uses": 1, "do": [{"do": "strike", "targets": ["other"]}]}


def with_stack_left(frames, call):
    def descend(depth):
        return descend(depth - 1) if depth else call()

    return descend(sys.getrecursionlimit() - len(inspect.stack(0)) - frames)


@pytest.mark.parametrize("game", ["d20", "chronicle", "sr5", "freeform"])
def test_fifty_attacks_inside_one_another_go_the_same_however_deep_the_caller_is(game):
    duel, limit = Duel(game, A=having(*[THORNS] * 26), b=having(*[THORNS] * 26)), sys.getrecursionlimit()
    log = duel.miss()
    assert "stops after 50 firings" in log
    duel.fight.undo()
    assert with_stack_left(80, duel.miss) == log
    assert sys.getrecursionlimit() == limit


def test_held_actions_are_firings_of_the_chain():
    links = [{"when": {"flag": str(n)}, "do": [flag(str(n + 1))]} for n in range(49)]
    opens = {"when": {"flag": "49"}, "do": [{"do": "push", "targets": ["b"], "toward": "A", "steps": 1}]}
    for first, is_offered in (("1", True), ("0", False)):
        duel = Duel("d20", "A.b", triggers=[*links, opens])
        duel.play("ready", "A", trigger="reach")
        duel.play("end-turn", "A")
        duel.play("set-flag", None, answerer := Loaded("A"), flag=first)
        assert ("readied-action" in answerer.asked) == is_offered


def test_a_door_shows_a_second_foe_to_one_who_waits_with_a_first_in_sight():
    table = Table("bAc", wall("door", (2, 0), (2, 1), id="gate"))
    table.do("ready", "A", trigger="sight")
    table.end_turns(2)
    table.do("open-door", "c", door="gate", react={"A": ["readied-action"]}, dice={"A": [19, 1]})
    assert table.hp("c") < table.hp("b")
