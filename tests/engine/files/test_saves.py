import json
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.fight.state.state import Combat, MapObject
from engine.fight.state.summary import Slot
from engine.fight.state.token import Lamp
from engine.files.saves.classes import Unknown
from engine.files.saves.decoding import Decoder
from engine.files.saves.encoding import Encoder
from engine.files.saves.trees import Node, apply_difference, parse
from engine.files.saves.upgrades import VERSION, Upgrade
from engine.rules.d20 import D20
from engine.saved import saved

KEYS = st.sampled_from(["a", "b", "c", "~", "{}", (1, 2), 3])
VALUES = st.recursive(
    st.sampled_from([None, 0, 1, 1.0, True, float("inf"), "", "\ud800", b"\0\xff"]),
    lambda inner: (
        st.dictionaries(KEYS, inner, max_size=3)
        | st.tuples(inner, inner)
        | inner.map(lambda content: MapObject("id", "name", "icon", (0, 0), content))
    ),
    max_leaves=6,
)


def encode(value):
    return json.loads(json.dumps(Encoder(D20).encode(value)))


def decode(data, version=VERSION):
    return Decoder(D20).decode(parse(data), version)


def patched(old, new):
    difference = json.loads(json.dumps(Encoder(D20).difference(old, new)))
    return Decoder(D20).decode(apply_difference(parse(encode(old)), difference), VERSION)


@given(VALUES, VALUES)
def test_a_difference_gives_back_the_very_value(old, new):
    old, new = (MapObject("id", "name", "icon", (0, 0), each) for each in (old, new))
    assert repr(patched(old, new)) == repr(new)


def test_a_new_order_of_equal_scores_is_a_difference():
    assert list(patched(Combat({"a": 9, "b": 9}), Combat({"b": 9, "a": 9})).initiative) == ["b", "a"]


def test_a_difference_holds_only_what_changed():
    old = Combat({"a": 9, "b": 8})
    assert Encoder(D20).difference(old, replace(old, initiative={"a": 9, "b": 7})) == {
        "~": {"initiative": {"~{}": [[["b", 7]], []]}}
    }


def test_numbers_from_numpy_are_saved_as_plain_ones():
    assert encode((np.int64(3), np.bool_(True))) == [3, True]


def test_a_file_names_no_python_module_or_class():
    assert encode(Lamp(1, 2)) == {"lamp": {"bright": 1, "dim": 2, "is_lit": True, "colour": None}}


def test_a_field_that_a_file_lacks_takes_its_default():
    assert decode({"lamp": {"bright": 1, "dim": 2}}) == Lamp(1, 2, is_lit=True)
    assert decode({"fight.state.Lamp": {"bright": 1, "dim": 2}}, version=1) == Lamp(1, 2)


def test_an_upgrade_renames_drops_and_converts():
    upgrade = Upgrade(
        {"torch": "lamp"},
        {"lamp": {"feet": "bright", "smoke": None}},
        {"lamp": {"bright": lambda old: abs(old["feet"])}},
    )
    node = upgrade.apply(Node("torch", {"feet": -4, "smoke": 1, "dim": 8}))
    assert (node.tag, node.fields) == ("lamp", {"bright": 4, "dim": 8})


def test_states_that_are_read_share_what_did_not_change():
    decoder, old = Decoder(D20), MapObject("id", "name", "icon", (0, 0), lamp=Lamp(1, 2))
    first = parse(encode(old))
    second = apply_difference(first, Encoder(D20).difference(old, replace(old, cell=(1, 1))))
    assert decoder.decode(first, 1).lamp is decoder.decode(second, 1).lamp


@pytest.mark.parametrize(
    "data",
    [
        {"pathlib.Path": {}},
        {"engine.fight.session.fight.Fight": {}},
        {"fight.state.Lamp": {}},
        {"lamp": {"x": 1}},
    ],
)
def test_only_tagged_classes_and_their_fields_are_built(data):
    with pytest.raises(Unknown):
        decode(data)


def test_a_tag_cannot_be_taken_twice():
    with pytest.raises(ValueError, match="Lamp is already saved as 'lamp'"):
        saved("lamp")(Path)


def test_what_could_not_be_read_back_is_not_written():
    @dataclass(frozen=True)
    class Stranger:
        pass

    for value in (Stranger(), {1, 2}, Slot("a", "b")):
        with pytest.raises(TypeError, match="cannot be saved"):
            encode(value)
