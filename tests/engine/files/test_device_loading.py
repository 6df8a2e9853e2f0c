import pytest

from engine.files.scenarios.loading import set_up
from engine.scenario.problems import BadFile
from tests.engine.rules.chronicle.field import device, with_sheets
from tests.support import drawn

PAIR = [device("camera", (0, 0), "net"), device("relay", (1, 0), "net")]


def load(**fields):
    return set_up(drawn("A.b", **with_sheets("A.b", fields)))


@pytest.mark.parametrize(
    ("fields", "place", "cause"),
    [
        ({"devices": [{"id": "x"}]}, "devices[0]", 'exactly one of "cell" and "carrier"'),
        ({"devices": [device("x", "A", cell=[0, 0])]}, "devices[0]", "exactly one"),
        ({"devices": [device("x", (9, 0))]}, "devices[0].cell", "off the map"),
        ({"devices": [device("x", "Z")]}, "devices[0].carrier", '"Z"'),
        ({"devices": [device("x", "A", weapon="gnu")]}, "devices[0].weapon", '"gun"'),
        ({"devices": [device("x", "A", segment="hul")]}, "devices[0].segment", '"hull"'),
        ({"devices": [device("x", (0, 0), weapon="gun")]}, "devices[0].weapon", 'with a "carrier"'),
        ({"devices": [device("x", (0, 0), door="gate")]}, "devices[0].door", '"gate"'),
        ({"devices": [PAIR[0], PAIR[0]]}, "devices[1].id", "already the id"),
        ({"A": {"devices": [{"name": "radio"}] * 2}}, "tokens[0].sheet.devices", 'named "radio"'),
        ({"devices": PAIR, "cables": [["camera", "realy"]]}, "cables[0]", '"relay"'),
        ({"devices": PAIR, "cables": [["relay", "relay"]]}, "cables[0]", "to itself"),
        ({"devices": PAIR, "cables": [["relay"]]}, "cables[0]", "pair of ids"),
        ({"jamming": [{"radius": 2}]}, "jamming[0]", "needs either"),
        ({"jamming": [{"cells": [[0, 0]], "radius": 2}]}, "jamming[0]", "needs either"),
        ({"jamming": [{"cell": [0, 7]}]}, "jamming[0]", "off the map"),
    ],
)
def test_a_fault_is_reported_at_its_place(fields, place, cause):
    with pytest.raises(BadFile) as error:
        load(**fields)
    (problem,) = error.value.problems
    assert problem.place == place
    assert cause in problem.cause


def test_a_useless_cable_and_a_misspelt_network_are_warnings():
    setup = load(devices=[PAIR[0], device("relay", (1, 0), "Net")], cables=[["camera", "relay"]])
    assert [each.place for each in setup.warnings] == ["cables[0]", "devices[1].networks"]


def test_a_game_without_networks_refuses_them():
    with pytest.raises(BadFile, match='cables: the rule set "d20" has none'):
        set_up(drawn("A.b", devices=PAIR, cables=[["camera", "relay"]]))


def test_a_sheets_devices_are_named_for_their_token_and_take_its_networks():
    sheet = {"networks": ["net"], "devices": [{"name": "radio"}, {"name": "pager", "networks": ["own"]}]}
    devices = load(A=sheet, devices=PAIR, cables=[["A/radio", "relay"]]).state.devices
    assert (devices["A/radio"].networks, devices["A/pager"].networks) == (("net",), ("own",))
