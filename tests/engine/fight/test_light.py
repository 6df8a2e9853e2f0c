import math
import random
from contextlib import suppress

import pytest
import shapely

from engine.fight.state.questions import Refusal
from engine.fight.visibility.side_sight import lit_region, vision_of
from engine.fight.visibility.view import View
from engine.space.space import Space
from tests.support import RIFLE, Table, wall

LANTERN = {"token": {"light": {"bright": 1, "dim": 3}}}


def brightness(table):
    return [table.situation.brightness(((column, 0),)) for column in range(table.situation.grid.columns)]


def sees(table, id, other):
    return table.situation.sees(table[id], table[other])


def test_a_map_is_lit_unless_it_says_otherwise():
    assert brightness(Table("A.")) == ["bright", "bright"]
    assert brightness(Table("A.", dark=True)) == ["dark", "dark"]


def test_a_light_is_bright_then_dim_up_to_its_radii():
    table = Table("A.....", dark=True, lights=[{"point": [0.5, 0.5], "bright": 2}])
    assert brightness(table) == ["bright"] * 3 + ["dim"] * 2 + ["dark"]


@pytest.mark.parametrize(
    ("kind", "beyond"), [("wall", "dark"), ("curtain", "dark"), ("window", "dim"), ("low", "dim")]
)
def test_light_stops_where_sight_does(kind, beyond):
    assert brightness(Table("A..", wall(kind, (2, 0), (2, 1)), dark=True, A=LANTERN))[2] == beyond


def test_light_spills_through_a_door_that_is_opened():
    table = Table("A.", wall("door", (1, 0), (1, 1), id="gate"), dark=True, A=LANTERN)
    table.do("open-door", "A", door="gate")
    assert brightness(table) == ["bright", "bright"]


def test_a_carried_light_moves_and_gives_its_bearer_away():
    table = Table("A.....b", dark=True, A=LANTERN)
    assert (sees(table, "A", "b"), sees(table, "b", "A")) == (False, True)
    table.do("move", "A", to=(3, 0))
    assert sees(table, "A", "b")


def test_darkvision_has_a_range_and_does_not_pass_walls():
    owl = {"token": {"darkvision": 3}}
    table = Table("A..bc", dark=True, A=owl)
    assert [sees(table, "A", "b"), sees(table, "A", "c"), sees(table, "b", "A")] == [True, False, False]
    assert not sees(Table("A#b", dark=True, A=owl), "A", "b")


def test_in_the_dark_only_lit_ground_is_seen():
    rows = " ".join(["A" + "." * 11] + ["." * 12] * 11)
    table = Table(rows, dark=True, lights=[{"point": [7, 7], "bright": 1, "dim": 3}])
    region = vision_of(table.situation, [table["A"]])
    assert shapely.intersection(region, shapely.box(2, 2, 12, 12)).area == pytest.approx(
        math.pi * 9, rel=1e-3
    )


def test_a_side_sees_neither_the_unlit_nor_the_hidden():
    table = Table("Abd..c", dark=True, A=LANTERN, d={"token": {"hidden": True, "light": {"bright": 9}}})
    assert [token.id for token in View(table.situation, "players").tokens] == ["A", "b"]


def test_d20_in_the_dark():
    table = Table("A....b", dark=True, A={"weapons": [RIFLE]}, b=LANTERN | {"weapons": [RIFLE]})
    assert table.plan("attack", "A", targets=["b"]).roll.advantages == ("Attacker unseen",)
    table.end_turns()
    assert table.plan("attack", "b", targets=["A"]).roll.disadvantages == ("Target unseen",)
    assert Table(".Ab", dark=True).plan("move", "A", to=(0, 0)).provocations == ()


GLOOM = {"point": [3.5, 0.5], "bright": 0, "dim": 1, "darkness": True}


def test_a_source_of_darkness_beats_daylight_and_lamps_and_stops_at_walls():
    assert brightness(Table("A.....", lights=[GLOOM])) == ["bright"] * 2 + ["dark"] * 3 + ["bright"]
    assert brightness(Table("A.....", wall("wall", (4, 0), (4, 1)), lights=[GLOOM]))[3:5] == [
        "dark",
        "bright",
    ]
    lamp = {"point": [0.5, 0.5], "bright": 4}
    assert brightness(Table("A.....", dark=True, lights=[GLOOM, lamp]))[1:] == [
        "bright",
        *["dark"] * 3,
        "dim",
    ]


def test_a_lamp_in_darkness_is_smothered():
    table = Table("A..b...", dark=True, lights=[GLOOM], b=LANTERN)
    assert set(brightness(table)) == {"dark"}
    assert not sees(table, "A", "b")


@pytest.mark.parametrize("darkvision", [0, 5])
def test_by_day_only_darkvision_sees_into_darkness_but_all_see_past_it(darkvision):
    table = Table("A..b..c", lights=[GLOOM], A={"token": {"darkvision": darkvision}})
    view = View(table.situation, "players")
    assert (sees(table, "A", "b"), sees(table, "A", "c")) == (bool(darkvision), True)
    assert ("b" in view.state.tokens) == view.map.knows((3, 0)) == bool(darkvision)
    assert [view.sight.contains(shapely.Point(x, 0.5)) for x in (3.5, 5.5)] == [bool(darkvision), True]
    assert not view.brightly_lit.contains(shapely.Point(3.5, 0.5))
    assert view.brightness(((3, 0),)) == ("dark" if darkvision else "bright")
    assert view.has_darkness == bool(darkvision)


def lamplit_rooms(count):
    lights = [{"point": [8.5 + n % 40, 0.5 + n // 40 / 100], "bright": 1} for n in range(count)]
    doors = wall("door", (3, 0), (3, 1), id="near"), wall("door", (6, 0), (6, 1), id="far")
    return Table("A.b" + "." * 47, *doors, dark=True, A=LANTERN, lights=[*lights, {"point": [1, 0.5]}])


def test_a_step_works_out_no_light_that_it_has_not_changed(monkeypatch):
    table = lamplit_rooms(1100)
    lit_region(table.situation)
    View(table.situation, "players")
    looks, regions_from = [], Space.regions_from
    monkeypatch.setattr(Space, "regions_from", lambda *each: looks.append(each) or regions_from(*each))
    with monkeypatch.context() as patch:
        patch.setattr(shapely, "intersection", None)
        table.do("damage", targets=["b"], amount=1)
        View(table.situation, "players")
    assert not looks
    table.do("set-door", door="near", state="open")
    lit_region(table.situation)
    assert 0 < len(looks) < 10


@pytest.mark.parametrize("dark", [False, True])
def test_what_is_known_does_not_depend_on_what_was_looked_at_before(dark):
    def states(forgets):
        gate = wall("door", (3, 0), (3, 1), id="gate"), wall("wall", (3, 1), (3, 3))
        items = [{"cell": [5, 2], "weapon": RIFLE}]
        table = Table("A....c. B.#.... ....d..", *gate, dark=dark, c=LANTERN, A=LANTERN, items=items)
        chance, script = random.Random(3), []
        for _ in range(40):
            who, cell = [chance.choice("ABcd")], (chance.randrange(7), chance.randrange(3))
            script += chance.choice([
                [("place", {"targets": who, "to": cell})],
                [("move", {"to": cell})],
                [("set-door", {"door": "gate", "state": chance.choice(["open", "closed"])})],
                [(chance.choice(["hide-token", "reveal-token"]), {"targets": who})],
                [("end-turn", {})],
                [("undo", {})],
            ])  # fmt: skip
        for action, arguments in script:
            if forgets:
                table.fight.loaded._kept.clear()
            with suppress(Refusal):
                actor = table.turn if action in ("move", "end-turn") else None
                table.fight.undo() if action == "undo" else table.do(action, actor, **arguments)
            yield table.situation.state.knowledge

    remembering = list(states(False))
    assert remembering == list(states(True))
    assert remembering[-1]["players"].discoveries > 1
