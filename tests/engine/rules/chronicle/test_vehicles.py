"""Occupants and segments."""

import pytest

from tests.engine.rules.chronicle.field import GRENADE, GUN, NONE, THREE, TWO, Field, being, device, vehicle

CANNON = {**GUN, "name": "cannon", "skill": "gunnery", "damage": 20}


def test_an_occupant_boards_moves_with_the_vehicle_and_gets_out():
    field = Field("AB......c .........", B=vehicle())
    field.do("board", "A", targets=["B"])
    field.refuses("passenger", "dash", "A", to=[0, 1])
    field.end_turns()
    field.do("move", "B", to=[4, 0])
    assert field["A"].cell in field.situation.cells(field["B"])
    field.end_turns(2)
    field.refuses("not a free cell beside", "disembark", "A", to=[0, 0])
    field.do("disembark", "A", to=[3, 0])
    assert (field["A"].seat, field.slots("A")) == (None, {"tactical", "brief", "reflex"})


def test_boarding_needs_a_friendly_vehicle_with_a_seat():
    field = Field("BAc .D.", B=vehicle(size=1, seats=0), c=vehicle(size=1))
    for target, reason in (("B", "no seat"), ("c", "will not let"), ("D", "no working vehicle")):
        field.refuses(reason, "board", "A", targets=[target])


@pytest.mark.parametrize(("enclosed", "wounds"), [(True, 0), (False, 1)])
def test_only_an_open_vehicles_occupants_can_be_hit(enclosed, wounds):
    field = Field(
        "A..b.c", A={"weapons": [GRENADE]}, b=vehicle(size=1, enclosed=enclosed), c=being(rides="b")
    )
    if enclosed:
        field.refuses("inside", "attack", "A", targets=["c"])
    field.attack("A", "b", *TWO, 2)
    assert field.wounds("bc") == (1, wounds)


def test_an_enclosed_occupant_shoots_out_but_cannot_reach_out():
    field = Field("ABc", A=being(rides="B"), B=vehicle(size=1))
    field.refuses("cannot reach out", "attack", "A", targets=["c"], weapon="unarmed")
    assert "misses" in field.attack("A", "c", *NONE)


def test_a_wreck_throws_its_occupants_out_prone():
    field = Field("A..b.c", A={"weapons": [CANNON]}, b=vehicle(size=1), c=being(rides="b"))
    field.attack("A", "b", *TWO, 2)
    assert (field.conditions("b"), field.conditions("c")) == ({"down"}, {"prone"})


def test_a_vehicle_fires_any_weapon_without_switching():
    field = Field("A..b", A=vehicle(size=1, weapons=[GUN, CANNON]))
    field.refuses("all mounted", "switch-weapon", "A")
    field.attack("A", "b", *TWO, 2, weapon="cannon")
    assert field.conditions("b") == {"down"}


@pytest.mark.parametrize(("resilience", "is_disabled"), [(5, True), (6, False)])
def test_wounding_a_called_segment_disables_a_device_in_it(resilience, is_disabled):
    devices = [device("radio", "b"), device("sight", "b", segment="turret", weapon="gun")]
    tank = vehicle(size=1, segments=["hull", "turret"], defense=0, resilience=resilience)
    field = Field("A..b", b=tank, devices=devices)
    assert field.needs(called="segment", segment="turret") == 3
    field.attack("A", "b", *THREE, 2, called="segment", segment="turret")
    assert (field.device("sight").is_disabled, field.device("radio").is_disabled) == (is_disabled, False)


def test_only_a_vehicle_has_segments():
    sheets = {"A": {"technique": 3}, "b": vehicle(size=1, defense=0), "c": {"defense": 0}}
    field = Field("A..b ...c", devices=[device("radio", "c")], **sheets)
    field.refuses("No target is a vehicle", "attack", "A", targets=["c"], called="segment")
    field.do("attack", "A", targets=["b", "c"], called="segment", dice={"A": [4, 4, 6, 2]})
    assert (field.wounds("c"), field.device("radio").works) == (1, True)
