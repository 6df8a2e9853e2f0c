"""The dialogs and thumbnails for saving a fight and exporting its log."""

import os
from importlib import import_module
from pathlib import Path

from platformdirs import user_documents_path
from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QImage, QRegion
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from app.canvas.map_renderer import encoded
from app.gm.screen import GmScreen, Toolbar
from app.ui.folders import file_name
from app.ui.messages import may_write, report_unwritten, warn
from engine.fight.session.fight import Fight
from engine.files.disk import write_atomically
from engine.files.exporters.markdown import markdown_of
from engine.files.fault_log import report_fault
from engine.files.fights.fight_file import FightFile
from engine.scenario.problems import BadFile, bad_file

_THUMBNAIL = QSize(608, 320)


def screen_for(fight: Fight, file: FightFile | None, toolbar: Toolbar, parent: QWidget) -> GmScreen:
    """If a saved fight cannot be shown, close its file and raise BadFile."""
    # Imported now, so that the first preview of an attack does not wait for it.
    import_module("icepool")
    try:
        return GmScreen(fight, file, toolbar, parent)
    except Exception as error:
        if file is None:
            raise
        file.close()
        raise bad_file(file.path, report_fault(error)) from None


def save_thumbnail(screen: GmScreen) -> None:
    if screen.session.file and screen.isVisible():
        picture = QImage(screen.view.size(), QImage.Format.Format_RGB32)
        # Without the panels that lie over the map.
        screen.view.render(picture, QPoint(), QRegion(), QWidget.RenderFlag.DrawWindowBackground)
        mode = Qt.AspectRatioMode.KeepAspectRatioByExpanding
        small = picture.scaled(_THUMBNAIL, mode, Qt.TransformationMode.SmoothTransformation)
        screen.session.file.save_thumbnail(encoded(small, "JPEG"))


def save_as(screen: GmScreen) -> bool:
    """Returns whether the fight was saved to a new file."""
    path = _ask_for_path(screen, "Save the fight as", "Fights (*.fight)", ".fight")
    if path is None:
        return False
    try:
        screen.session.save_as(path)
    except BadFile as error:
        report_unwritten(screen, path, error)
        return False
    return True


def export_log(screen: GmScreen) -> None:
    path = _ask_for_path(screen, "Export the log", "Markdown (*.md)", ".md")
    if path is None or not may_write(screen, path):
        return
    fight = screen.session.fight
    text = markdown_of(fight.loaded.scenario.name, fight.log).encode("utf-8", "replace")
    try:
        write_atomically(path, text)
    except OSError as error:
        warn(screen, f"{path.name} cannot be written: {error.strerror}.")


def may_leave(screen: GmScreen) -> bool:
    """Ask first if the fight could not be saved, or its file is gone."""
    file = screen.session.file
    if not screen.session.goes_unsaved and (file is None or file.holds_the_fight):
        return True
    box = warn(screen, "This fight is not being saved, and would be lost.", opens=False)
    buttons = QMessageBox.StandardButton
    box.setStandardButtons(buttons.Save | buttons.Discard | buttons.Cancel)
    answer = box.exec()
    return answer == buttons.Discard or (answer == buttons.Save and save_as(screen))


def _ask_for_path(screen: GmScreen, title: str, kinds: str, suffix: str) -> Path | None:
    """The dialog cannot ask about replacing a file, as the suffix may be added after it closes."""
    suggestion = user_documents_path() / (file_name(screen.session.fight.loaded.scenario.name) + suffix)
    name, _ = QFileDialog.getSaveFileName(
        screen, title, os.fspath(suggestion), kinds, options=QFileDialog.Option.DontConfirmOverwrite
    )
    return Path(name if name.lower().endswith(suffix) else name + suffix) if name else None
