from engine.rules.uesrpg.equipment import Spell
from tests.engine.rules.uesrpg.table import Arena, being
from tests.support import wall


def magicka(arena):
    return arena["A"].status.magicka


def test_costs_and_damage_go_by_form_and_level():
    costs = [Spell(form=form, level=3).cost for form in ("touch", "bolt", "ball", "cone", "healing")]
    assert costs == [7, 8, 12, 13, 7]
    assert (
        " ".join(str(Spell(level=level).damage) for level in range(1, 8)) == "1d4 1d6 1d8 1d10 2d6 2d8 2d10"
    )


def test_magicka_is_spent_pass_or_fail_and_armour_does_not_count():
    arena = Arena("A.....b")
    arena.clash([71], [], action="cast", spell="bolt")
    assert magicka(arena) == 24
    arena.clash([65, 5], [], action="cast", spell="bolt")
    assert (magicka(arena), arena.hp("b"), arena.ap("A")) == (22, 15, 1)
    arena.refuses("two attacks", "cast", "A", spell="bolt", targets=["b"])
    arena.do("cast", "A", spell="healing", dice={"A": [90]})


def test_it_costs_at_least_1_and_the_whole_cost_must_be_there():
    arena = Arena("Ab", A={"willpower": 90, "magicka": 5})
    arena.refuses("takes 6 magicka", "cast", "A", spell="bolt", targets=["b"])
    arena.clash([65, 5], [], action="cast", spell="touch")
    assert magicka(arena) == 4


def test_only_evade_and_block_answer_a_spell_and_touch_needs_reach():
    arena = Arena("Ab.c", b={"shield": 5})
    assert list(arena.plan("cast", "A", spell="touch", targets=["b"]).chance_if) == ["evade", "block"]
    arena.clash([65, 5], [11], "parry", "block", action="cast", spell="touch")
    assert arena.hp("b") == 20
    arena.refuses("beyond a reach", "cast", "A", spell="touch", targets=["c"])


def test_a_ball_has_one_roll_and_evade_helps_only_if_its_step_leaves_it():
    arena = Arena("A....bC.d.e")
    react = {"b": ["evade"], "d": ["evade"]}
    arena.do("cast", "A", spell="ball", to=[6, 0], react=react, dice={"A": [25, 4], "b": [45], "d": [45]})
    assert [arena.hp(id) for id in "bCde"] == [16, 16, 20, 20]
    assert (arena["d"].cell, arena["A"].status.attacks_made, magicka(arena)) == ((9, 0), 1, 24)


def test_a_cone_reaches_5_m_and_cover_counts_for_each_target():
    arena = Arena("A.b..cd", wall("low", (5, 0), (5, 1)))
    rows = dict(arena.plan("cast", "A", spell="cone", direction=0).rows)
    assert (rows["b"], rows["c"]) == ("70%", "50% · half cover")
    arena.do("cast", "A", spell="cone", direction=0, dice={"A": [65, 4]})
    assert [arena.hp(id) for id in "Abcd"] == [20, 16, 20, 20]


def test_a_ball_needs_a_clear_line():
    Arena("A#.b").refuses("no clear line", "cast", "A", spell="ball", to=[3, 0])


def test_healing_restores_twice_its_level_and_wakes_the_dying():
    arena = Arena("AB", B=being("stable"))
    arena.do("cast", "A", spell="healing", targets=["B"], dice={"A": [50]})
    assert (arena.hp("B"), arena.conditions("B"), arena["A"].status.attacks_made) == (4, set(), 0)
