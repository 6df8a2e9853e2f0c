"""The rows of a sentence's form: words with fields among them, and lists of such rows."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtWidgets import QGridLayout, QMenu, QWidget

from app.ui.form_fields import Field, ListField, small_button
from app.ui.layouts import hbox
from app.ui.widgets import add_item, label, named, popup

Data = dict[str, Any]
Choices = Mapping[str, "Data | Choices"]
SUBMENU = "More"
"""The one choice that holds further choices."""

_OPTIONS_A_ROW = 3


class Fixed(Field):
    """A value that no menu can express. It is shown in words, and kept."""

    def __init__(self, words: str, value: Any) -> None:
        super().__init__()
        self._value = value
        self.column.addWidget(label(words, wrap=len(words) > 40))

    def value(self) -> Any:
        return self._value


class Clause(Field):
    """A template, with a field in place of each key. `options` are labels by key, and lie behind a button."""

    def __init__(
        self,
        template: str,
        data: Data,
        make: Callable[[str], Field],
        options: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__()
        self._data, self._make, self._options = data, make, options or {}
        self._fields: dict[str, Field] = {}
        self._more: QWidget | None = None
        self.row = hbox(spacing=6)
        self.column.addLayout(self.row)
        for number, part in enumerate(re.split(r"\{(\w+)\}", re.sub(r"[][]", "", template))):
            if number % 2:
                self._fields[part] = make(part)
                self.row.addWidget(self._fields[part])
            elif part.strip(" ,"):
                self.row.addWidget(label(part.strip(" ,")))
        self.row.addStretch(1)
        if self._options:
            self.row.addWidget(named(small_button("", "tune-variant", self._toggle), "More options"))
        if any(key in data for key in self._options):
            self._toggle()

    def value(self) -> Data:
        values = {**self._data, **{key: field.value() for key, field in self._fields.items()}}
        return {
            key: value
            for key, value in values.items()
            if value not in (None, [])
            and (value is not False or key not in self._options or key in self._data)
        }

    def _toggle(self) -> None:
        if self._more:
            self._more.setVisible(self._more.isHidden())
            return
        self._more = QWidget()
        grid = QGridLayout(self._more)
        grid.setContentsMargins(18, 0, 0, 4)
        for number, (key, name) in enumerate(self._options.items()):
            row, column = divmod(number, _OPTIONS_A_ROW)
            self._fields[key] = self._make(key)
            grid.addWidget(label(name, "muted"), row, 2 * column)
            grid.addWidget(self._fields[key], row, 2 * column + 1)
        grid.setColumnStretch(2 * _OPTIONS_A_ROW, 1)
        self.column.addWidget(self._more)


class ClauseList(ListField):
    def __init__(
        self, noun: str, items: Sequence[Data], make: Callable[[Data], Field], choices: Callable[[], Choices]
    ) -> None:
        super().__init__(noun, items, make, {})
        self._choices = choices
        self.add_button.setText(f"Add {noun}")
        self.add_button.setAccessibleName(self.add_button.text())

    def ask_what_to_add(self) -> None:
        menu = popup(self.add_button)
        self._fill(menu, self._choices())
        menu.popup(self.add_button.mapToGlobal(self.add_button.rect().bottomLeft()))

    def _fill(self, menu: QMenu, choices: Choices) -> None:
        for text, choice in choices.items():
            if text == SUBMENU:
                self._fill(menu.addMenu(text), choice)
            else:
                add_item(menu, text, "", partial(self._take, choice))

    def _take(self, choice: Any) -> None:
        self.add_by_user(choice)
        self.items[-1].focus_first_line()
