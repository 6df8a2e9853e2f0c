from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QImage

from app.editor.tools.picture import FitGridTool
from engine.files.importers.drawn_grid.lattice import Lattice
from tests.app.editor.conftest import Designer
from tests.engine.files.importers.gridded import SIZE, assert_lies_on, gridded, saved
from tests.support import drawn

HEXES = Lattice("hex-flat", (45, 40), (200, 150))


def test_a_doubtful_picture_opens_in_fit_grid_where_a_drag_shows_and_fits_its_hexes(
    answers, window, tmp_path
):
    (path := tmp_path / "a.jpg").write_bytes(saved(gridded(HEXES, within=(120, 90, 380, 290))))
    window.open(path)
    hand = Designer(window)
    assert "is a guess" in hand.dialog().text()
    hand.close_dialog()
    assert isinstance(hand.screen.view.tool, FitGridTool)
    hand.select("Grid", "Hexes, flat tops")
    hand.press("Squashed")
    across, down = (
        side / count for side, count in zip(hand.draft.document["picture"]["size"], SIZE, strict=True)
    )
    left, top = hand.draft.document["picture"]["origin"]
    start, end = ((left + x * across, top + y * down) for x, y in ((201, 149), (316, 212)))
    hand.click(start)
    before = hand.screen.view.grab().toImage().copy(0, 0, 200, 200)
    hand.hover(end)
    assert hand.screen.view.grab().toImage().copy(0, 0, 200, 200) != before
    hand.click(end)
    assert_lies_on(hand.draft.document["picture"], hand.draft.document["grid"]["shape"], HEXES)


def test_a_quick_fight_is_on_the_grid_of_its_picture(play):
    hand = play(drawn("A.b"))
    QGuiApplication.clipboard().setImage(QImage.fromData(saved(gridded(HEXES))))
    hand.key("k", Qt.KeyboardModifier.ControlModifier)
    dialog = QGuiApplication.instance().activeModalWidget()
    dialog.map.paste()
    document = dialog.map.raw("d20").document
    assert_lies_on(document["picture"], document["grid"]["shape"], HEXES)
    assert (document["rules"], document["picture"]["has_grid"]) == ("d20", True)
    dialog.reject()
