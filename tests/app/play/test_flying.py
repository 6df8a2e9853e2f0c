"""Flying from the window."""

import pytest
from PySide6.QtCore import Qt

from tests.app.driver import FLIGHT
from tests.support import drawn

SHIFT = Qt.KeyboardModifier.ShiftModifier


def test_a_click_crosses_a_ditch_and_buttons_and_keys_change_altitude(play):
    driver = play(drawn("A_....b", A={"speed": 40, "fly_speed": 35}))
    driver.click((2, 0))
    assert driver.token("A").cell == (2, 0)
    driver.press("Fly up")
    driver.key(Qt.Key.Key_Up, SHIFT)
    assert driver.token("A").altitude == 2
    driver.key(Qt.Key.Key_L, SHIFT)
    assert driver.token("A").altitude == 0


@pytest.mark.parametrize("game", ["freeform", "d20", "chronicle", "sr5", "uesrpg"])
def test_each_way_of_flying_can_be_taken(play_without_widgets, game):
    hand = play_without_widgets(
        drawn("A_....b", rules=game, A={"fly_speed": 40 if game == "d20" else 6, "token": {"altitude": 1}})
    )
    for action in FLIGHT:
        hand.take(action, *[(2, 0)] * (action == "fly"))
    assert (hand.token("A").cell, hand.token("A").altitude) == ((2, 0), 0)
