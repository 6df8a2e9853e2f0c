import json

from PySide6.QtCore import Qt

from tests.app.table.hands import Finger
from tests.support import drawn


def test_players_explore_by_taps_and_the_display_stays_open_for_the_next_map(both, tmp_path):
    gm, finger = both(drawn("AB...... ........", begins="exploration"))
    display = gm.window.table.window
    finger.click((6, 1))
    assert gm.token("A").cell == (6, 1) and gm.token("B").cell[0] > 4
    finger.click(gm.token("B").cell)
    finger.press("Together")
    finger.click((0, 0))
    assert (gm.token("A").cell, gm.token("B").cell) == ((6, 1), (0, 0))

    gm.window.activateWindow()
    gm.settle()
    gm.key("m", Qt.KeyboardModifier.ControlModifier)
    (path := tmp_path / "next.json").write_text(json.dumps(drawn("X....y", name="Second")))
    gm.window.open(path)
    gm.settle()
    gm.press("Show on the table")
    assert gm.window.table.window is display and display.isVisible()
    assert list(Finger(display).situation.state.tokens) == ["A", "B", "y"]
