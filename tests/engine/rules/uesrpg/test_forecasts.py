"""The parts of a forecast that playing every roll out does not check."""

import pytest

from engine.fight.session.forecasts import forecast_of
from engine.fight.state.commands import Command
from engine.rules.uesrpg.defences import CounterAttack, IncomingAttack, Parry
from tests.engine.rules.uesrpg.table import Arena, being


def forecast(arena, action="attack", **arguments):
    command = Command(action, "A", {"targets": ["b"], **arguments})
    (only,) = forecast_of(arena.situation, command, arena.fight.plan(command))
    return only


def test_a_coup_de_grace_is_sure_to_take_all():
    arena = Arena("Ab", b=being("paralysed"))
    assert arena.chance("A", "b", variation="coup-de-grace") == 1
    foreseen = forecast(arena, variation="coup-de-grace")
    assert (foreseen.hit, foreseen.critical, foreseen.drop, foreseen.damage) == (1, 0, 1, 20)


def test_it_has_the_cards_chance_against_the_defence():
    arena = Arena("Ab")
    foreseen, chances = forecast(arena), arena.plan("attack", "A", targets=["b"]).chance_if
    assert foreseen.hit == pytest.approx(min(chances.values()))


def test_a_defence_that_cannot_fail_leaves_no_chance():
    dart = {"name": "dart", "damage": 6, "range": 5}
    arena = Arena("A.b", A={"abilities": [dart]}, b={"skills": {"evade": 100}, "unlucky": []})
    assert arena.plan("ability", "A", targets=["b"]).chance_if == {"evade": 0}


@pytest.mark.parametrize(("stamina", "drop"), [(-2, 0), (-3, 0.6)])
def test_a_drain_drops_only_one_on_the_brink_of_fainting(stamina, drop):
    arena = Arena("Ab", A={"weapons": []}, b={"stamina": 0}).grappling()
    for _ in range(-stamina):
        arena.do("grapple-attack", "A", drain=True, dice={"A": [45]})
        arena.end_turns(2)
    assert forecast(arena, "grapple-attack", drain=True).drop == pytest.approx(drop)


def test_a_counter_is_worth_a_parry_and_its_chance_to_hit_back():
    arena = Arena("Ab")
    arena.do("reveal-sheet", targets=["b"])
    arena.end_turns(1)
    question = arena.situation, arena["A"], IncomingAttack("b", arena.plan("attack", "b", targets=["A"]))
    (back,) = CounterAttack().forecast(*question)
    assert (back.target, back.hit > 0) == ("b", True)
    assert CounterAttack().option(*question).merit == pytest.approx(
        Parry().option(*question).merit + back.hit
    )


def test_a_counter_that_cannot_be_made_has_no_forecast():
    arena = Arena("A.b", b={"weapons": []})
    event = IncomingAttack("A", arena.plan("attack", "A", targets=["b"]))
    assert CounterAttack().forecast(arena.situation, arena["b"], event) == ()


@pytest.mark.parametrize(("damage", "faces", "lost"), [("1d8+1d6", [7, 4], 9), ("1d6!", [6, 6, 1], 11)])
def test_a_weapon_rolls_all_its_dice(damage, faces, lost):
    arena = Arena("Ab", A={"weapons": [{"damage": damage}]})
    assert ("Damage", damage) in arena.plan("attack", "A", targets=["b"]).rows
    arena.clash([45, *faces], [])
    assert arena.hp("b") == 20 - lost


@pytest.mark.parametrize(
    ("damage", "totals"),
    [
        ("1d8+1d6", [(first + second, 1 / 48) for first in range(1, 9) for second in range(1, 7)]),
        ("1d6!", [(6 * sixes + last, 6 ** -(sixes + 1)) for sixes in range(20) for last in range(1, 6)]),
    ],
)
def test_the_forecast_counts_all_of_a_weapons_dice(damage, totals):
    arena = Arena("Ab", A={"weapons": [{"damage": damage}]}, b={"ap": 0, "hp": 9})
    losses = [(min(max(total - 2, 0), 9), 0.6 * chance) for total, chance in totals]
    foreseen = forecast(arena)
    assert foreseen.damage == pytest.approx(sum(lost * chance for lost, chance in losses))
    assert foreseen.drop == pytest.approx(sum(chance for lost, chance in losses if lost == 9))
