from PySide6.QtWidgets import QFileDialog

from app.window.export_dialog import ExportDialog
from app.window.floors_dialog import FloorsDialog
from tests.engine.files.importers.maps import uvtt, written


def test_floors_are_reordered_imported_added_to_and_offered_for_export(window, tmp_path, monkeypatch):
    ground, upper, cellar = (
        written(tmp_path, uvtt(), f"inn_{name}.uvtt") for name in ("main", "upper", "cellar")
    )
    window.floors.open([upper, ground])
    dialog = window.findChild(FloorsDialog)
    dialog.rows[1].elevation.setValue(0)
    assert not dialog.confirm.isEnabled() and "same elevation" in dialog.summary.text()
    dialog.rows[1].down.click()
    dialog.rows[0].column.setValue(1)
    dialog.confirm.click()
    draft = window.editing.current.draft
    assert [(each["name"], each["elevation"]) for each in draft.whole["levels"]] == [("Upper", -2)]
    assert draft.whole["grid"]["columns"] == 9

    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(cellar)], ""))
    window.editing.menus.actions["add-file"].trigger()
    window.findChildren(FloorsDialog)[-1].confirm.click()
    assert (draft.level, draft.whole["levels"][1]["elevation"], len(draft.pictures)) == ("inn-cellar", -4, 3)

    window.menus.actions["export"].trigger()
    export = window.findChild(ExportDialog)
    assert export.options.level is None and "3 pages" in export.summary.text()
    export.format.setCurrentIndex(1)
    assert export.options.level == "inn-cellar"
    draft.undo()
    assert len(draft.whole["levels"]) == 1
    draft.mark_saved(tmp_path / "inn.json")
