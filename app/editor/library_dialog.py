"""Where a designer duplicates and edits creatures and weapons of their own."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QKeySequence, QPixmap, QShortcut
from PySide6.QtWidgets import (
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QScrollArea,
    QWidget,
)

from app.editor.library_history import Change, history_of, redo_change, save_change, undo_change
from app.library.entries import own_library, own_sections
from app.library.portraits import ask_for_picture, portrait_from
from app.library.sheet_form import sheet_form
from app.library.spreadsheet_menu import SpreadsheetMenu
from app.play.session import Session
from app.ui.dialogs import Dialog
from app.ui.forms import RecordForm, show_forms
from app.ui.layouts import hbox, vbox
from app.ui.theme import GOLD, MUTED, icon
from app.ui.widgets import dialog_button, label, named
from engine.editing.library import CREATURE_FIELDS, SECTIONS, UserLibrary, nested_model, with_all_fields
from engine.editing.parts import without_keys
from engine.editing.spreadsheets.creatures import Creatures
from engine.scenario.model import TokenSpec
from engine.scenario.problems import BadFile
from engine.scenario.wording import sentence, unused_name

_KEY = Qt.ItemDataRole.UserRole
_PLACEHOLDER = {"id": "token", "cell": [0, 0]}


class LibraryDialog(Dialog):
    def __init__(self, parent: QWidget, draft: Session) -> None:
        super().__init__(parent, "My library")
        self.resize(820, min(660, parent.height()))
        self._draft, self._library = draft, own_library(draft)
        self._history = history_of(self._library.path)
        self._section, self._name, self._entry, self._is_own = "", "", dict[str, Any](), False
        self._forms: dict[str, RecordForm] = {}
        self.entries, self._scroll = named(QListWidget(), "Entries"), QScrollArea(widgetResizable=True)
        self.entries.setIconSize(QSize(28, 28))
        self.entries.setFixedWidth(240)
        self.entries.currentItemChanged.connect(self._show)
        self._title, self._problem = QLineEdit(maxLength=190), label(role="error", wrap=True)
        self._title.setAccessibleName("Name of the entry")
        self._title.editingFinished.connect(self._save)
        slots = {
            "Duplicate": self._duplicate,
            "Portrait…": self._pick_portrait,
            "Delete": self._delete,
            "Undo": lambda: self._step(undo_change),
            "Redo": lambda: self._step(redo_change),
            "Close": self.accept,
        }
        self._buttons = {text: dialog_button(text, "", slot) for text, slot in slots.items()}
        right = vbox(self._title, self._problem, self._scroll, hbox(*self._buttons.values()))
        self.spreadsheets = SpreadsheetMenu(
            self._library, "Creatures", lambda: self._library.read()["creatures"], self._import
        )
        hbox(vbox(self.entries, self.spreadsheets), (right, 1), on=self)
        QShortcut(QKeySequence.StandardKey.Undo, self, self._buttons["Undo"].click)
        QShortcut(QKeySequence.StandardKey.Redo, self, self._buttons["Redo"].click)
        self._list_entries()
        self._enable_undo()

    def _enable_undo(self) -> None:
        self._buttons["Undo"].setEnabled(bool(self._history.earlier))
        self._buttons["Redo"].setEnabled(bool(self._history.later))

    def _step(self, undo_or_redo: Callable[[UserLibrary], Change]) -> None:
        try:
            change = undo_or_redo(self._library)
        except BadFile as error:
            self._problem.setText(str(error))
            return
        self._show_change(change)

    def _show_change(self, change: Change) -> None:
        # Or the form that is going would save its old entry as it loses the focus.
        self._is_own = False
        name = next((name for name, entry in change.entries.items() if entry is not None), "")
        self._list_entries((change.section, name))
        self._enable_undo()

    def _import(self, creatures: Creatures) -> None:
        save_change(self._library, change := Change("creatures", creatures))
        self._show_change(change)

    def _list_entries(self, current: tuple[str, str] | None = None) -> None:
        own, built_in, chosen = own_sections(self._draft), self._library.rules.library(), None
        self.entries.blockSignals(True)
        self.entries.clear()
        for section in SECTIONS:
            for is_own, entries in ((True, own[section]), (False, built_in.get(section, {}))):
                for name, entry in entries.items():
                    item = QListWidgetItem(self._icon_of(entry, is_own), sentence(name), self.entries)
                    item.setData(_KEY, (section, name, is_own))
                    chosen = item if is_own and (section, name) == current else chosen
        self.entries.blockSignals(False)
        self.entries.setCurrentItem(chosen or self.entries.item(0))

    def _icon_of(self, entry: dict[str, Any], is_own: bool) -> QIcon:
        token, picture = entry.get("token", {"icon": "sword"}), QPixmap()
        if (data := self._library.read_portrait(token.get("portrait", ""))) and picture.loadFromData(data):
            return QIcon(picture)
        return icon(token.get("icon") or "account", GOLD if is_own else MUTED)

    def _show(self, item: QListWidgetItem | None) -> None:
        if item is None:
            return
        self._section, self._name, self._is_own = item.data(_KEY)
        rules = self._library.rules
        sections = own_sections(self._draft) if self._is_own else rules.library()
        self._entry, self._forms = dict(sections[self._section].get(self._name, {})), {}
        if self._section == "creatures":
            token, sheet = self._entry.get("token", {}), self._entry.get("sheet", {})
            token = rules.token_defaults(sheet.get("base")) | token
            self._forms["token"] = RecordForm(TokenSpec, {**_PLACEHOLDER, **token}, only=CREATURE_FIELDS)
            self._forms["sheet"] = sheet_form(self._draft, sheet)
        elif model := nested_model(rules.sheet_model, "weapons"):
            self._entry = with_all_fields(model, {"name": self._name, **self._entry})
            self._forms["weapon"] = RecordForm(model, self._entry, ("name",))
        page = show_forms(self._scroll, self._forms.values(), self._save)
        self._title.setText(self._name if self._is_own else sentence(self._name))
        self._problem.setText(
            "" if self._is_own else "This is the game's own. Duplicate it to make one that you can change."
        )
        for part in (page, self._title, self._buttons["Delete"]):
            part.setEnabled(self._is_own)
        self._buttons["Portrait…"].setEnabled(self._is_own and self._section == "creatures")

    def _save(self) -> None:
        if not self._is_own:
            return
        name, entry = self._title.text().strip() or self._name, dict(self._entry)
        try:
            if name != self._name and name in own_sections(self._draft)[self._section]:
                raise ValueError("You have another of that name")
            if self._section == "creatures":
                token = self._forms["token"].applied_to({**_PLACEHOLDER, **entry.get("token", {})})
                entry["token"] = without_keys(token, *_PLACEHOLDER)
                entry["sheet"] = self._forms["sheet"].applied_to(entry.get("sheet", {}))
            elif self._forms:
                entry = {**self._forms["weapon"].applied_to(entry), "name": name}
        except ValueError as error:
            self._problem.setText(str(error))
            return
        if (name, entry) != (self._name, self._entry) and self._write(name, entry, self._name):
            self._name, self._entry = name, entry
            self.entries.currentItem().setText(sentence(name))
            self.entries.currentItem().setData(_KEY, (self._section, name, True))
            for form in self._forms.values():
                form.accept()

    def _write(self, name: str, entry: dict[str, Any] | None, in_place_of: str | None = None) -> bool:
        try:
            save_change(self._library, Change(self._section, {in_place_of or name: None} | {name: entry}))
        except BadFile as error:
            self._problem.setText(str(error))
            return False
        self._problem.clear()
        self._enable_undo()
        return True

    def _duplicate(self) -> None:
        stem = sentence(self._name)
        name = unused_name(stem, {stem, *own_sections(self._draft)[self._section]})
        if self._section == "creatures":
            entry = {"token": {}, "sheet": {}, **self._entry}
        else:
            entry = {**self._entry, "name": name}
        if self._write(name, entry):
            self._list_entries((self._section, name))
            self._title.setFocus()
            self._title.selectAll()

    def _delete(self) -> None:
        if self._write(self._name, None):
            self._is_own = False
            self._list_entries()

    def _pick_portrait(self) -> None:
        if path := ask_for_picture(self, "Choose a portrait"):
            try:
                name, data = portrait_from(path)
                name = self._library.save_portrait(name, data)
            except BadFile as error:
                self._problem.setText(str(error))
                return
            if self._write(self._name, {**self._entry, "token": {**self._entry["token"], "portrait": name}}):
                self._list_entries((self._section, self._name))
