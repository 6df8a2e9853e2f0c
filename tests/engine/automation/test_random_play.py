"""Random abilities and triggers under random play: nothing breaks, chains end, and undo restores all."""

import random

import pytest

from benchmarks.random_play import guessed
from engine.fight.automation.effects import EFFECTS
from engine.fight.session.fight import Fight
from engine.fight.state.questions import Refusal
from engine.files.fights.fight_file import FightFile, read_fight
from engine.files.scenarios.loading import set_up_with_errors
from engine.rules import rule_set
from engine.scenario.triggers import EVENTS, EVENTS_OF_EFFECT
from tests.engine.automation.duel import ACTION, REACTION, cells
from tests.engine.gm.games import in_every_game
from tests.support import drawn, wall
from tests.twins import CREATURES
from tests.whims import Whim, random_command

_USUAL = ("damage", "restore", "strike", "push", "set-condition", "set-flag", "halt")
_ANY = [name for name in EFFECTS if name not in EVENTS_OF_EFFECT]


def scenario(game, chance):
    ready = list(rule_set(game).library()["abilities"])
    marks = {mark: {"base": chance.choice(CREATURES[game])} for mark in "ABcde"}
    document = drawn(".Ac... .Bd.e. ......", wall("door", (4, 0), (4, 1), id="gate"), rules=game)
    for token in document["tokens"]:
        token["sheet"] = marks[token["id"]]
    document["tokens"][-1] |= {"asleep": True, "hidden": True, "group": "late"}
    document |= {
        "fixtures": [{"id": "lever", "cell": [1, 2]}],
        "lights": [{"id": "lamp", "point": [1.5, 1.5]}],
    }
    situation = set_up_with_errors(document).situation

    def effect(when):
        fitting = [name for name, events in EVENTS_OF_EFFECT.items() if when in events]
        name = chance.choice(chance.choice([[*_USUAL, *fitting * 5], _ANY]))
        given = guessed(EFFECTS[name].needs(situation), situation, situation.token("A"), chance)
        if "targets" in given or name == "strike":
            given["targets"] = [chance.choice(["self", "other", "other", "late", "foes"])]
        if name == "push":
            given = {"targets": given["targets"], "away_from": "self", "steps": 2}
        return {"do": name, **({"amount": chance.choice([1, "half"])} if name == "reduce-damage" else given)}

    def conditions():
        tests = [{"has": "prone"}, {"health_below": 1}, {"within": cells(game, 1)}, {"flanked": True}]
        tests += [{"weapon": "melee"}, {"flag": "now"}]
        one = {"who": chance.choice(["self", "other"]), **chance.choice(tests)}
        return chance.choice([[], [], [], [one], [{"not": one}]])

    def ability(number):
        when = chance.choice([*EVENTS, None, None])
        fields = [
            {},
            {},
            {"damage": "1d4"},
            {"heals": 2},
            {"range": cells(game, 3), "damage": 3, "save": situation.rules.saves[0]},
        ]
        fields += [{"area": {"size": cells(game, 1)}, "damage_per_turn": 1}, {"modifiers": [{"bonus": 1}]}]
        fields += [{"grants": chance.choice(situation.rules.actions).id}] * (game == "d20")
        cost = chance.choice([{}, {}, {"cost": REACTION[game]}, {"cost": ACTION[game]}, {"optional": True}])
        limit = chance.choice(
            [{}, {"uses": 2, "per": chance.choice(["turn", "round", "combat"])}, {"uses": 1, "recharge": 4}]
        )
        do = [effect(when) for _ in range(chance.randint(0, 2))]
        return {
            "name": f"perk {number}",
            "when": when,
            "if": conditions(),
            "do": do,
            **chance.choice(fields),
            **cost,
            **limit,
        }

    for token in document["tokens"]:
        token["sheet"]["abilities"] = [*map(ability, range(3)), *chance.sample(ready, 3)]
    whens = [
        {"round": 2},
        {"enters": [[0, 0], [1, 2], [2, 2]]},
        {"door": "gate"},
        {"down": "c"},
        {"flag": "now"},
    ]
    whens += [{"used": "lever"}, {"sight": True}]
    document["triggers"] = [
        {"when": when, "if": conditions(), "do": [effect(None), effect(None)], "once": chance.random() < 0.3}
        for when in whens
    ]
    return document


def play(game, seed, commands):
    chance = random.Random(seed)
    setup = set_up_with_errors(scenario(game, chance), seed)
    assert all(len(each.sheet.abilities) == 6 for each in setup.situation.tokens), setup.warnings
    fight = Fight(setup.loaded, setup.state, Whim(chance))
    for _ in range(commands):
        before = fight.situation
        if not before.tokens:
            break
        command = random_command(before, chance, meddling=0.1)
        try:
            fight.perform(command, Whim(chance))
        except Refusal:
            assert fight.situation.state is before.state
            continue
        after = fight.situation
        assert all(left >= 0 for each in after.tokens for left in each.budget.values()), command
        fight.undo()
        assert fight.situation.state == before.state, command
        fight.redo()
        assert fight.situation.state == after.state
    return fight


@in_every_game
@pytest.mark.parametrize("seed", range(2))
def test_nothing_breaks_and_all_of_it_is_saved(game, seed, tmp_path):
    fight = play(game, seed, 60)
    assert any(" uses " in each.text or " is set off" in each.text for each in fight.log)
    FightFile.create(tmp_path / "a.fight", fight).close()
    assert read_fight(tmp_path / "a.fight").records == fight.records
