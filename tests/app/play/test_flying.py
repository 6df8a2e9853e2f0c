"""Flying from the window."""

from PySide6.QtCore import Qt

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
