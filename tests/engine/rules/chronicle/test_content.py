"""The library, the bundled scenarios and the manual's examples."""

import json
import re

import pytest

from engine.fight.session.fight import Fight
from engine.fight.state.devices import mesh_of
from engine.files.scenarios.bundled import bundled_scenarios
from engine.files.scenarios.loading import load, set_up
from engine.rules.chronicle import Chronicle
from engine.script.session import ScriptSession
from tests.engine.rules.chronicle.field import Field, with_sheets
from tests.support import drawn
from tests.test_docs import page

YARD = "A........ " + "......... " * 4
LIBRARY = Chronicle.library()


class Bundled(Field):
    def __init__(self, name):
        setup = load(bundled_scenarios()[name], 1)
        self.fight = Fight(setup.loaded, setup.state)

    def wait_for(self, id):
        self.end_turns()
        while self.turn != id:
            self.end_turns()

    def watchers_of(self, id):
        target = self[id]
        return [foe.id for foe in self.situation.foes_of(target) if self.situation.sees(foe, target)]


@pytest.mark.parametrize("name", LIBRARY["creatures"])
def test_each_creature_loads_with_its_weapons_and_devices(name):
    sheet = LIBRARY["creatures"][name]["sheet"]
    field = Field("..... ..A.. .....", shape="hex-pointy", A={"base": name, "weapons": sheet["weapons"]})
    assert field["A"].status.inventory.in_hand == field["A"].sheet.weapons[0].name
    assert len(field.situation.state.devices) == len(sheet.get("devices", ()))


def test_all_weapons_and_gear_load():
    inventory = Field("A", A={"weapons": list(LIBRARY["weapons"]), "gear": list(LIBRARY["gear"])})[
        "A"
    ].status.inventory
    assert inventory.names == {*LIBRARY["weapons"], *LIBRARY["gear"], "unarmed"}


def test_the_raids_turrets_and_gate_can_be_hacked_from_out_of_sight():
    raid, dice = Bundled("uplink"), {"interfacer": [4, 4, 2, 2, 2, 2, 2]}
    assert not any(raid.watchers_of(id) for id in ("interfacer", "breacher", "spotter", "medic"))
    raid.wait_for("interfacer")
    raid.do("move", "interfacer", to=[4, 14])
    raid.do("break-in", "interfacer", device="mast", dice=dice)
    for id in ("turret-n/fire control", "turret-s/fire control", "gate-lock"):
        raid.wait_for("interfacer")
        raid.do("pervade", "interfacer", device=id, dice=dice)
        raid.do("exploit", "interfacer", device=id)
    assert not raid.watchers_of("interfacer")
    assert raid.situation.state.doors["gate"].state == "open"
    raid.wait_for("turret-s")
    raid.refuses("sentry gun is dead", "attack", "turret-s", targets=["breacher"])


def test_the_ambush_starts_with_a_network_for_each_side():
    assert [each.name for each in mesh_of(Bundled("saltpan").situation).networks] == ["convoy", "raiders"]


def test_the_manuals_examples_load_and_a_script_reports_their_network():
    sheet, wiring = map(json.loads, re.findall(r"```json\n(.*?)```", page("rules/chronicle-sheets.md"), re.S))
    fields = with_sheets(YARD, {**wiring, "A": {**sheet, "gear": ["jack"]}})
    session = ScriptSession(set_up(drawn(YARD, **fields)))
    reply = session.reply('{"do": "move", "actor": "A", "to": [1, 1]}', 1)
    assert reply["networks"] == [
        {"name": "station", "devices": ["A/radio", "mast", "lock"], "weakest": "mast"}
    ]
    assert reply["devices"]["lock"] == {
        "on": True,
        "disabled": False,
        "compromised_by": None,
        "networks": ["station"],
    }
    preview = session.reply('{"do": "pervade", "actor": "A", "device": "lock", "preview": true}', 2)
    assert list(preview["chain"]) == ["A/radio", "mast", "lock"]
