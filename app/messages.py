"""Message boxes. Their text is never markup."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from app.folders import new_fight_path
from engine.files.database import Damaged, ReadOnly
from engine.files.fight_file import FightFile, read_fight
from engine.scenario.problems import BadFile
from engine.scenario.wording import sentence

_MOST_PROBLEMS_SHOWN = 8


def warn(parent: QWidget, text: str, opens: bool = True) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.Warning, "Enfilade", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    if opens:
        _open(box)
    return box


def report_unwritten(parent: QWidget, path: Path, error: BadFile) -> None:
    warn(parent, f"{path.name} {error.problems[0].cause}.")


def may_write(parent: QWidget, path: Path) -> bool:
    """Asks if there is a file there already."""
    if not path.exists():
        return True
    box = warn(parent, f"{path.name} exists already. Replace it?", opens=False)
    box.setStandardButtons(QMessageBox.StandardButton.Yes | QMessageBox.StandardButton.Cancel)
    return box.exec() == QMessageBox.StandardButton.Yes


def _open(box: QMessageBox) -> None:
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def report_unopened(parent: QWidget, path: Path, error: BadFile, open_: Callable[[Path], object]) -> None:
    """Why a file cannot be opened. Where a copy of it could be, that is offered."""
    lines = [f"{each.place}: {each.cause}" if each.place else sentence(each.cause) for each in error.problems]
    box = warn(
        parent, "\n\n".join([f"{path.name} cannot be opened.", *lines[:_MOST_PROBLEMS_SHOWN]]), opens=False
    )
    if len(lines) > _MOST_PROBLEMS_SHOWN:
        box.setDetailedText(str(error))

    def open_a_copy() -> None:
        try:
            fight = read_fight(path, salvages=True)
            FightFile.create(copy := new_fight_path(fight.stage.scenario.name), fight).close()
        except BadFile as problem:
            warn(parent, str(problem))
        else:
            open_(copy)

    if isinstance(error, ReadOnly) or (isinstance(error, Damaged) and error.intact):
        box.setStandardButtons(QMessageBox.StandardButton.Cancel)
        text = "Open a copy" if isinstance(error, ReadOnly) else "Open a recovered copy"
        box.addButton(text, QMessageBox.ButtonRole.AcceptRole).clicked.connect(open_a_copy)
    # Only now: an open box keeps a pointer to its Escape button, and crashes if that has been replaced.
    _open(box)
