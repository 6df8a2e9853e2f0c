from dataclasses import replace

import pytest

from app.play.clicking.proposals import propose_travel
from engine.fight.state.commands import Command
from engine.fight.state.state import Lead
from tests.app.tool_driver import ToolDriver
from tests.support import Table, drawn, wall


@pytest.fixture(scope="module")
def table():
    """A long wall beside A, with a gap at its far end, and a strip that is walled off altogether."""
    rows = ["A" + "." * 79, *["." * 80] * 118, "." * 50 + "b" + "." * 29]
    return Table(" ".join(rows), wall("wall", (0, 3), (45, 3), (45, 100)), wall("wall", (75, 0), (75, 120)))


def test_in_a_combat_no_route_is_sought_beyond_the_reach(table):
    situation = table.situation
    assert propose_travel(situation, situation.active, (4, 2), ()).plans[0].route.end == (4, 2)
    refused = propose_travel(situation, situation.active, (1, 5), ())
    assert refused.refusal == "There is no way there in the 60 ft that A has"
    assert refused.last[1].arguments["to"] == (1, 5), "the GM can still allow it"


def test_exploring_finds_a_route_however_far_or_roundabout(table):
    situation = table.situation.led_by(Lead("A"))
    situation.state = replace(situation.state, combat=None)
    assert propose_travel(situation, situation.active, (1, 5), ()).plans[0].route.cost > 200
    assert propose_travel(situation, situation.active, (60, 115), ()).plans[0].route.end == (60, 115)
    assert propose_travel(situation, situation.active, (77, 2), ()).refusal == "There is no way there"


def test_exploring_seeks_a_far_route_only_once_the_pointer_rests_or_clicks(qtbot):
    driver = ToolDriver(drawn(" ".join(["A" + "." * 79, *["." * 80] * 39])))
    driver.session.perform(Command("end-combat", None))
    assert driver.situation.is_exploring
    assert driver.hover((3, 3)) and driver.overlay.plans
    driver.hover((70, 30))
    assert (driver.overlay.pointer, driver.overlay.plans) == ((70, 30), ())
    qtbot.waitUntil(lambda: bool(driver.overlay.plans))
    assert driver.overlay.plans[0].route.end == (70, 30)
    driver.click((75, 5))
    assert driver.token("A").cell == (75, 5)
    driver.close()
