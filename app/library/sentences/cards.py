"""A list of abilities or triggers in a form. Each shows its sentence, and opens a dialog."""

from collections.abc import Callable, Sequence

from pydantic import BaseModel, ValidationError
from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from app.library.sentences.clauses import Data
from app.ui.dialogs import Dialog
from app.ui.form_fields import Field, ListField
from app.ui.layouts import STRETCH, hbox, vbox
from app.ui.widgets import closing_buttons, label, replace_page, scroll_area
from engine.fight.state.sentences import Wording
from engine.scenario.problems import validation_problems
from engine.scenario.wording import sentence


class SentenceDialog(Dialog):
    """Shows the sentence that its form makes, and closes only with one that can be used."""

    written = Signal(object)

    def __init__(self, parent: QWidget, title: str, model: type[BaseModel], wording: Wording) -> None:
        super().__init__(parent, title)
        self._model, self._wording = model, wording
        self.sentence, self.problem = label(role="sentence", wrap=True), label(role="error", wrap=True)
        self._scroll = scroll_area()
        buttons = hbox((self.problem, 1), *closing_buttons(self, "Done", self._finish))
        self.body = hbox((vbox(self.sentence, (self._scroll, 1), buttons), 1), on=self, spacing=14)

    def show_form(self, form: Field) -> None:
        self.form, page = form, QWidget()
        vbox(form, STRETCH, on=page, margins=(0, 4, 6, 0))
        replace_page(self._scroll, page)
        form.edited.connect(self._show_sentence)
        self._show_sentence()

    def checked(self, data: Data) -> Data:
        """The record as it should be saved. Raises ValueError."""
        try:
            return self._model.model_validate(data).model_dump(mode="json", exclude_defaults=True)
        except ValidationError as error:
            problem = next(validation_problems(error, self._model))
            raise ValueError(f"{problem.place}: {problem.cause}".removeprefix(": ")) from None

    def _show_sentence(self) -> None:
        self.sentence.setText(self._wording.sentence(self.form.value()))
        self.problem.clear()

    def _finish(self) -> None:
        try:
            data = self.checked(self.form.value())
        except ValueError as error:
            self.problem.setText(sentence(str(error)))
        else:
            self.accept()
            self.written.emit(data)


Editor = Callable[[QWidget, Data | None, Sequence[Data]], SentenceDialog]
"""Makes the dialog from its parent, the record or None for a new one, and the other records."""


class CardList(ListField):
    def __init__(self, name: str, records: Sequence[Data], wording: Wording, editor: Editor) -> None:
        super().__init__(name, records, lambda data: _Card(data, wording, self._open), {})
        self._editor = editor

    def ask_what_to_add(self) -> None:
        self._open(None)

    def _open(self, card: "_Card | None") -> None:
        others = [each.value() for each in self.items if each is not card]
        dialog = self._editor(self.window(), card.value() if card else None, others)
        dialog.written.connect(card.change if card else self.add_by_user)
        dialog.open()


class _Card(Field):
    def __init__(self, data: Data, wording: Wording, on_press: Callable[["_Card"], None]) -> None:
        super().__init__()
        self._data, self._wording = data, wording
        self._name, self._words = label(role="notice", wrap=True), label(wrap=True)
        self._price = label(role="muted", wrap=True)
        self._button = _CardButton(autoDefault=False)
        self._button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._button.clicked.connect(lambda: on_press(self))
        vbox(self._name, self._words, self._price, on=self._button, margins=(9, 6, 9, 7), spacing=2)
        self.column.addWidget(self._button)
        self._show()

    def value(self) -> Data:
        return self._data

    def change(self, data: Data) -> None:
        self._data = data
        self._show()
        self.report_edit()

    def _show(self) -> None:
        texts = (
            sentence(self._data.get("name") or ""),
            self._wording.sentence(self._data),
            self._wording.price(self._data),
        )
        for part, text in zip((self._name, self._words, self._price), texts, strict=True):
            part.setText(text)
            part.setMinimumWidth(1)
            part.setVisible(bool(text))
        self._button.setAccessibleName(texts[0] or texts[1])


class _CardButton(QPushButton):
    """A button that takes its size from the labels in it."""

    def sizeHint(self) -> QSize:
        return QWidget.sizeHint(self)

    def minimumSizeHint(self) -> QSize:
        return QWidget.minimumSizeHint(self)
