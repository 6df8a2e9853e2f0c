"""The dialog in which the GM writes a note, or picks a picture, to show to the players."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from app.canvas.map_renderer import encoded
from app.canvas.painting.picture_cache import decoded
from app.gm.command_dialog import CommandDialog
from app.library.portraits import ask_for_picture, keep_portrait
from app.play.gm_session import GmSession
from app.ui.layouts import STRETCH, hbox, vbox
from app.ui.widgets import dialog_button, label, named
from engine.fight.gm.story import ShowHandout
from engine.fight.state.commands import Command
from engine.files.disk import read_bytes
from engine.files.pictures import open_picture
from engine.scenario.problems import BadFile, bad_file

_MOST_PIXELS = 2560 * 1440
_PREVIEW = (240, 120)


class HandoutDialog(CommandDialog):
    def __init__(self, parent: QWidget, session: GmSession) -> None:
        super().__init__(parent, session, ShowHandout.label, "Show")
        self.title, self.note = named(QLineEdit(), "Title"), named(QPlainTextEdit(), "Note")
        self.title.setPlaceholderText("Title")
        self.note.setPlaceholderText("A note for the players to read")
        self.note.setTabChangesFocus(True)
        self._picture: tuple[str, bytes] | None = None
        self._preview = label()
        choose = dialog_button("Choose a picture…", "", self._choose_picture)
        self.column.insertLayout(0, vbox(self.title, self.note, hbox(choose, self._preview, STRETCH)))
        self.setMinimumWidth(460)
        self.title.setFocus()

    def command(self) -> Command:
        arguments = {"title": self.title.text(), "text": self.note.toPlainText()}
        if self._picture:
            arguments["picture"] = keep_portrait(self.session, *self._picture)
        return Command(ShowHandout.id, None, {key: value for key, value in arguments.items() if value})

    def _choose_picture(self) -> None:
        if (path := ask_for_picture(self, "Picture to show")) is None:
            return
        try:
            open_picture(data := read_bytes(path), path)
            if (image := decoded(data, _MOST_PIXELS)) is None:
                raise bad_file(path, "the picture is damaged or cut short")
        except BadFile as error:
            self.problem.setText(str(error))
            return
        kind = "png" if image.hasAlphaChannel() else "jpg"
        self._picture = f"handout.{kind}", encoded(image, kind, 90)
        small = image.scaled(
            *_PREVIEW, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        )
        self._preview.setPixmap(QPixmap.fromImage(small))
        self.problem.clear()
