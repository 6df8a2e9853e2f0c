"""A dialog that edits a token's sheet during a fight."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QLineEdit, QScrollArea, QWidget

from app.gm.command_dialog import CommandDialog
from app.library.portraits import ask_for_picture, keep_portrait, portrait_from
from app.library.sheet_form import sheet_form
from app.play.clicking.proposals import propose
from app.play.gm_session import GmSession
from app.ui.forms import RecordForm, show_forms
from app.ui.layouts import hbox
from app.ui.theme import icon
from app.ui.widgets import dialog_button, named
from engine.editing.library import CREATURE_FIELDS
from engine.fight.gm.edit_sheet import EditSheet, sheet_as_json, token_as_json
from engine.fight.state.commands import Command
from engine.fight.state.token import Token
from engine.scenario.model import TokenSpec
from engine.scenario.problems import BadFile


class SheetEditor(CommandDialog):
    def __init__(self, parent: QWidget, session: GmSession, token: Token) -> None:
        super().__init__(parent, session, "Edit a sheet", "Apply")
        self.resize(560, min(680, parent.height()))
        self._token, self._name = token, named(QLineEdit(token.name), "Name of the token")
        self._portrait = token.portrait
        self._new_picture: bytes | None = None
        self._choose = dialog_button("Portrait…", "small", self._pick_portrait)
        self._choose.setIconSize(QSize(28, 28))
        self._clear = dialog_button("No portrait", "small", lambda: self._set_portrait(None, None))
        self._forms = {
            "token": RecordForm(TokenSpec, token_as_json(token), only=CREATURE_FIELDS),
            "sheet": sheet_form(session, sheet_as_json(token.sheet)),
        }
        page = QScrollArea(widgetResizable=True)
        show_forms(page, self._forms.values(), self.problem.clear)
        self.column.insertLayout(0, hbox((self._name, 1), self._choose, self._clear))
        self.column.insertWidget(1, page, 1)
        self._set_portrait(token.portrait, None)
        self._name.setFocus()

    def command(self) -> Command:
        changes = {part: form.changes for part, form in self._forms.items()}
        if self._portrait != self._token.portrait:
            changes["token"]["portrait"] = self._portrait
        return Command(
            EditSheet.id, None, {"targets": (self._token.id,), "name": self._name.text(), **changes}
        )

    def _pick_portrait(self) -> None:
        if path := ask_for_picture(self, "Choose a portrait"):
            try:
                self._set_portrait(*portrait_from(path))
            except BadFile as error:
                self.problem.setText(str(error))

    def _set_portrait(self, name: str | None, new_picture: bytes | None) -> None:
        self._portrait, self._new_picture, pixmap = name, new_picture, QPixmap()
        data = new_picture or self.session.situation.loaded.pictures.get(name or "")
        self._choose.setIcon(pixmap if data and pixmap.loadFromData(data) else icon(self._token.icon))
        self._clear.setEnabled(name is not None)

    def _perform(self) -> None:
        """Stay open unless the step was taken, so that a failed save does not lose the edits."""
        session, before = self.session, self.session.situation.state
        if self._portrait and self._new_picture:
            self._portrait = keep_portrait(session, self._portrait, self._new_picture)
        proposal = propose(session.situation, self.command())
        self.problem.setText("A question is waiting on the map" if session.is_waiting else proposal.refusal)
        if not self.problem.text():
            session.perform(*proposal.commands)
            if session.situation.state is not before:
                self.accept()
