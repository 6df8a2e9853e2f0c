"""Acting on the scenery from the windows."""

import pytest
from PySide6.QtWidgets import QDialog

from tests.support import drawn, wall

GATE = wall("door", (2, 0), (2, 1), id="gate", hp=1, armour=0)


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
