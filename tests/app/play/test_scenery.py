"""Acting on the scenery from the windows."""

import pytest
from PySide6.QtWidgets import QDialog

from engine.rules import installed_ids
from tests.support import drawn, wall

GATE = wall("door", (2, 0), (2, 1), id="gate", hp=1, armour=0)
ON_SCENERY = {
    **{id: [(2.0, 0.5)] for id in ("smash", "force-door", "pick-lock", "bar-door")},
    **{id: [] for id in ("loot", "open-container", "disarm-trap", "interact")},
    "hand-over": [(0, 0)],
}
"""Each action, with the places to click for it."""


@pytest.mark.parametrize("game", installed_ids())
def test_each_action_on_the_scenery_can_be_taken(play_without_widgets, game):
    fields = {"items": [{"holds": {}, "cell": [0, 1]}], "traps": [{"cell": [0, 1], "hidden": False}]}
    fields["fixtures"] = [{"id": "lever", "cell": [1, 0]}]
    sheets = {"A": {"gear": [{"name": "cup"}]}, "c": {"token": {"conditions": ["dead"]}}}
    driver = play_without_widgets(
        drawn("BA.d .c..", {**GATE, "state": "locked"}, rules=game, **fields, **sheets)
    )
    for id, places in ON_SCENERY.items():
        driver.take(id, *places)
        driver.session.run_step(driver.session.fight.undo)


def names(driver):
    return [each.name for each in driver.situation.state.map_objects.values()]


def pick(driver, point, text):
    menu = driver.screen.context_menus.at(point)
    next(item for item in menu.actions() if item.text() == text).trigger()


@pytest.mark.parametrize(("begins", "column"), [("combat", 5), ("exploration", 40)])
def test_a_click_on_a_distant_chest_walks_up_and_opens_it(play_without_widgets, begins, column):
    chest = {"holds": {"gear": [{"name": "key"}]}, "cell": [column, 0]}
    driver = play_without_widgets(drawn("A" + "." * 41, items=[chest], begins=begins))
    driver.click((column, 0))
    assert driver.token("A").cell == (column - 1, 0) and names(driver) == ["key"]


def test_between_combats_a_click_on_a_fallen_foe_loots_it(play_without_widgets):
    fallen = {"gear": [{"name": "key"}], "token": {"conditions": ["dead"]}}
    driver = play_without_widgets(drawn("A...b", b=fallen, begins="exploration"))
    driver.click((4, 0))
    assert "key" in driver.token("A").status.inventory.names


def test_the_gm_smashes_repairs_bars_and_adds(play):
    driver = play(drawn(".A..b", GATE))
    driver.take("smash", (2.0, 0.5))
    assert driver.situation.state.doors["gate"].is_broken
    for text in ("Repair the door", "Close the door", "Bar the door from the east"):
        pick(driver, (2.0, 0.5), text)
    assert driver.situation.state.doors["gate"].barred == "east"
    for kind in ("an item", "a trap", "a fixture", "a device"):
        pick(driver, (0.5, 0.5), f"Add {kind} here…")
        dialog = next(each for each in driver.screen.findChildren(QDialog) if each.isVisible())
        dialog._perform()
        assert not dialog.problem.text()
    assert len(names(driver)) == 3
    for text in ("Switch the camera off", "Break the camera"):
        pick(driver, (0.5, 0.5), text)
    (device,) = driver.situation.state.devices.values()
    assert device.is_broken and not device.is_on
