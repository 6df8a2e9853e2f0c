import json
from dataclasses import dataclass, make_dataclass, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.fight import commands
from engine.fight.state import Combat, Lamp, Thing
from engine.files.codec import Codec
from engine.files.saved_classes import Unknown
from engine.rules.common import abilities
from engine.rules.d20 import D20, sheet

KEYS = st.sampled_from(["a", "b", "c", "~", "{}", (1, 2), 3])
VALUES = st.recursive(
    st.sampled_from([None, 0, 1, 1.0, True, float("inf"), "", "\ud800", b"\0\xff"]),
    lambda inner: (
        st.dictionaries(KEYS, inner, max_size=3)
        | st.tuples(inner, inner)
        | inner.map(lambda content: Thing("id", "name", "icon", (0, 0), content))
    ),
    max_leaves=6,
)


def through_json(data):
    return json.loads(json.dumps(data))


def patched(old, new):
    return Codec(D20).patched(old, through_json(Codec(D20).difference(old, new)))


@given(VALUES, VALUES)
def test_a_difference_gives_back_the_very_value(old, new):
    old, new = (Thing("id", "name", "icon", (0, 0), each) for each in (old, new))
    assert repr(patched(old, new)) == repr(new)


def test_a_new_order_of_equal_scores_is_a_difference():
    assert list(patched(Combat({"a": 9, "b": 9}), Combat({"b": 9, "a": 9})).initiative) == ["b", "a"]


def test_a_difference_holds_only_what_changed():
    old = Combat({"a": 9, "b": 8})
    assert Codec(D20).difference(old, replace(old, initiative={"a": 9, "b": 7})) == {
        "~": {"initiative": {"~{}": [[["b", 7]], []]}}
    }


def test_numbers_from_numpy_are_saved_as_plain_ones():
    assert through_json(Codec(D20).encode((np.int64(3), np.bool_(True)))) == [3, True]


def test_namesakes_stay_apart():
    both = (abilities.Ability(name="a"), sheet.Ability(name="a"))
    assert [*map(type, Codec(D20).decode(Codec(D20).encode(both)))] == [abilities.Ability, sheet.Ability]


def test_a_new_namesake_takes_over_nothing(monkeypatch):
    saved = Codec(D20).encode(Lamp(1, 2))
    for module in (sheet, commands):
        namesake = make_dataclass("Lamp", ["bright", "dim", "is_lit"], frozen=True)
        namesake.__module__ = module.__name__
        monkeypatch.setattr(module, "Lamp", namesake, raising=False)
    assert Codec(D20).decode(saved) == Lamp(1, 2)
    with pytest.raises(Unknown):
        Codec(D20).classes.named("fight.elsewhere.Lamp")


def test_a_class_may_move_or_leave_an_alias_and_a_field_may_be_added(monkeypatch):
    monkeypatch.setattr(commands, "Lantern", Lamp, raising=False)
    for name in ("fight.elsewhere.Lamp", "fight.commands.Lantern"):
        assert Codec(D20).decode({name: {"bright": 1, "dim": 2}}) == Lamp(1, 2, is_lit=True)
    assert Codec(D20).classes.named("rules.d20.elsewhere.Ability") is sheet.Ability


@pytest.mark.parametrize(
    "name", ["pathlib.Path", "fight.fight.Fight", "fight.state.replace", "rules.sr5.status.Phase"]
)
def test_only_frozen_data_of_the_engine_and_the_rule_set_is_built(name):
    with pytest.raises(Unknown):
        Codec(D20).decode({name: {}})


def test_what_could_not_be_read_back_is_not_written():
    @dataclass(frozen=True)
    class Stranger:
        pass

    for value in (Stranger(), {1, 2}):
        with pytest.raises(TypeError, match="cannot be saved"):
            Codec(D20).encode(value)
