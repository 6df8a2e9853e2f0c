import pytest

from engine.fight.state.commands import Command
from tests.engine.rules.uesrpg.table import BOW, KNIFE, Arena, being


@pytest.mark.parametrize(
    ("defence", "own", "theirs", "hp"),
    [
        ("evade", [61], [51], (20, 20)),
        ("evade", [15, 5], [51], (20, 17)),
        ("evade", [45], [41], (20, 20)),
        ("evade", [55, 5], [41], (20, 17)),
        ("evade", [2, 5], [50], (20, 17)),
        ("evade", [60], [3], (20, 20)),
        ("evade", [15], [7], (20, 20)),
        ("parry", [55], [59], (20, 20)),
        ("parry", [60, 5], [59], (20, 17)),
        ("block", [55, 5], [11], (20, 20)),
        ("block", [55, 6], [11], (20, 16)),
        ("block", [2, 5], [55], (20, 17)),
        ("block", [55], [2], (20, 20)),
        ("block", [61], [11], (20, 20)),
        ("counter-attack", [61], [11, 6], (16, 20)),
        ("counter-attack", [21], [31, 6], (16, 20)),
        ("counter-attack", [31], [35], (20, 20)),
        ("counter-attack", [41, 6], [35], (20, 16)),
        ("counter-attack", [61], [61], (20, 20)),
    ],
)
def test_the_result_table(defence, own, theirs, hp):
    arena = Arena("Ab", b={"shield": 5})
    arena.clash(own, theirs, defence)
    assert (arena.hp("A"), arena.hp("b"), arena.ap("b")) == (*hp, 2)


def test_what_breaks_a_block_hits_the_shield_arm():
    assert "b loses 4 HP: left arm" in Arena("Ab", b={"shield": 5}).clash([50, 6], [11], "block")


def offered(arena, action="attack", **arguments):
    arena.fight.perform(Command(action, "A", {"targets": ["b"], **arguments}))
    question = arena.fight.question
    return (
        {option.id: option.note for option in question.options} if question and question.token == "b" else {}
    )


@pytest.mark.parametrize(
    ("attacker", "defender", "defences"),
    [
        ({}, {"shield": 5}, "evade parry block counter-attack"),
        ({}, {"weapons": [KNIFE]}, "evade parry"),
        ({}, {"shield": 5, "weapons": ["war blade"]}, "evade parry counter-attack"),
        ({"weapons": [BOW]}, {"shield": 5, "weapons": [KNIFE]}, "evade block"),
        ({}, {"ap": 0}, ""),
        ({}, being("restrained"), ""),
        ({}, being("stunned"), ""),
        ({}, being("defensive-stance"), "evade parry"),
    ],
)
def test_which_defences_are_offered(attacker, defender, defences):
    assert list(offered(Arena("A.b", A=attacker, b=defender))) == defences.split()


def test_each_defence_shows_its_exact_odds():
    # Half of all evasions fail. Against the 47 ordinary passes, 3 criticals always hit, and so do the
    # 41, 31, 21, 11 and 1 attack rolls with more degrees than 16, 10, 10, 10 and 1 of those passes.
    ways = 60 * 50 + 3 * 47 + 41 * 16 + 31 * 10 + 21 * 10 + 11 * 10 + 1 * 1
    arena = Arena("Ab")
    assert arena.plan("attack", "A", targets=["b"]).chance_if["evade"] == ways / 10_000
    assert offered(arena)["evade"] == "44% to be hit"


def test_reactions_and_actions_share_ap_and_counters_count_as_attacks():
    arena = Arena("Ab")
    arena.clash([61], [61], "counter-attack")
    arena.clash([61], [61], "counter-attack")
    arena.end_turns()
    assert arena.ap("b") == 1
    arena.refuses("two attacks", "attack", "b", targets=["A"])


def test_a_successful_evasion_allows_a_step_that_provokes_nothing():
    arena = Arena("A.b.")
    arena.clash([45], [41], "evade")
    assert arena["b"].cell == (2, 0)
    arena.clash([45], [41], "evade", "step:3,0", taking=["opportunity-attack"])
    assert arena["b"].cell == (3, 0)


def test_a_defensive_stance_adds_10_and_forbids_attacks_until_the_next_turn():
    arena = Arena("aB.")
    arena.do("defensive-stance", "a")
    arena.refuses("Defensive Stance", "attack", "a", targets=["B"])
    arena.refuses("Defensive Stance", "cast", "a", targets=["B"], spell="bolt")
    arena.end_turns()
    arena.do("attack", "B", targets=["a"], dice={"B": [55], "a": [60]}, react={"a": ["evade"]})
    arena.do("grapple", "B", targets=["a"], dice={"B": [60], "a": [70]})
    arena.do("ready-item", "B", react={"a": ["opportunity-attack"]})
    assert (arena.hp("a"), arena.conditions("a")) == (20, {"defensive-stance"})
    arena.end_turns()
    assert arena.chance("a", "B") == 0.6


def test_an_advantage_chooses_the_location():
    log = Arena("Ab").clash([45, 5], [], taking=["choose-location", "location:right-leg"])
    assert "b loses 3 HP: right leg" in log


def test_pressing_helps_one_attack_on_that_foe():
    arena = Arena("cAb")
    arena.clash([45, 1], [], taking=["press"])
    assert (arena.chance("A", "b"), arena.chance("A", "c")) == (0.7, 0.6)
    arena.attack("A", "b", 71)
    assert arena.conditions("A") == set()


def test_a_defender_gains_an_advantage_only_if_the_attack_fails():
    arena = Arena("Ab")
    arena.clash([15], [55], "parry", "overextend")
    assert arena.chance("A", "b") == 0.6
    arena.clash([61], [55], "parry", "overextend")
    arena.end_turns(2)
    assert arena.chance("A", "b") == 0.5


def test_an_overwhelmed_foe_makes_no_opportunity_attack():
    arena = Arena("...Ab")
    arena.clash([45, 1], [], taking=["overwhelm"])
    arena.do("move", "A", to=[0, 0], react={"b": ["opportunity-attack"]})
    assert arena.ap("b") == 3


def test_an_advantage_buys_a_free_trick_but_a_shot_gains_none():
    arena = Arena("Ab")
    arena.clash([45, 1, 30], [90], taking=["free-trip"])
    assert (arena.conditions("b"), arena.ap("A")) == ({"prone"}, 2)
    archery = Arena("Ab", A={"weapons": [BOW]})
    archery.clash([45, 1], [], taking=["press"])
    assert archery.conditions("A") == set()


def test_bash_disarm_and_trip_are_contests_within_2_m():
    arena = Arena("Ab..", A={"ap": 5})
    arena.clash([45], [41], action="bash")
    assert (arena["b"].cell, arena.ap("b")) == ((1, 0), 3)
    arena.clash([55], [41], action="bash")
    assert (arena["b"].cell, arena.ap("b")) == ((2, 0), 2)
    arena.clash([55], [41], action="disarm")
    assert arena["b"].status.inventory.in_hand == "unarmed"
    arena.refuses("holds no weapon", "disarm", "A", targets=["b"])
    arena.clash([55], [41], action="trip")
    assert (arena.conditions("b"), arena["A"].status.attacks_made) == ({"prone"}, 0)
    Arena("A..b").refuses("beyond a reach of 2 m", "trip", "A", targets=["b"])


def test_the_prompts_say_what_is_at_stake():
    arena = Arena("Ab", A={"lucky": list(range(1, 101))})
    offered(arena)
    assert "100% to hit, for 1d8" in arena.fight.question.prompt
    arena.fight.answer(None)
    assert "The blow is landing on the" in arena.fight.question.prompt


def test_evade_warns_when_no_step_leaves_the_area():
    arena = Arena("A....b..")
    arena.fight.perform(Command("cast", "A", {"spell": "ball", "to": [5, 0]}))
    assert arena.fight.question.options[0].note == "70% to be hit · no step gets clear"
