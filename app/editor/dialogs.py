"""The dialogs for a new map, and for its size."""

from typing import get_args

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from app.widgets import button, label
from engine.editing.documents import LARGEST_SIDE, new_document, resized
from engine.files.design import Document
from engine.rules import working_rule_sets
from engine.scenario.model import DEFAULT_RULES
from engine.space.grids import Shape

_SHAPES = ("Squares", "Hexes, pointed tops", "Hexes, flat tops")


class _Asking(QDialog):
    def __init__(self, parent: QWidget, title: str, verb: str, fields: dict[str, QWidget]) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(360)
        form, buttons, column = QFormLayout(), QHBoxLayout(), QVBoxLayout(self)
        for name, field in fields.items():
            field.setAccessibleName(name)
            form.addRow(label(name, "muted"), field)
        buttons.addStretch()
        for text, role, slot in (("Cancel", "", self.reject), (verb, "primary", self.accept)):
            choice = button(text, role)
            choice.setDefault(bool(role))
            choice.clicked.connect(slot)
            buttons.addWidget(choice)
        column.addLayout(form)
        column.addLayout(buttons)


class NewMapDialog(_Asking):
    def __init__(self, parent: QWidget) -> None:
        self._name, self._rules, self._shape = QLineEdit("Untitled", maxLength=200), QComboBox(), QComboBox()
        self._columns, self._rows = _count(30), _count(20)
        for rules in working_rule_sets():
            self._rules.addItem(rules.name, rules.id)
        self._rules.setCurrentIndex(max(self._rules.findData(DEFAULT_RULES), 0))
        self._shape.addItems(_SHAPES)
        self._name.selectAll()
        fields = {
            "Name": self._name,
            "Game": self._rules,
            "Grid": self._shape,
            "Columns": self._columns,
            "Rows": self._rows,
        }
        super().__init__(parent, "New map", "Create", fields)

    @property
    def document(self) -> Document:
        name, shape = self._name.text().strip() or "Untitled", get_args(Shape)[self._shape.currentIndex()]
        return new_document(name, self._rules.currentData(), shape, self._columns.value(), self._rows.value())


class ResizeDialog(_Asking):
    def __init__(self, parent: QWidget, document: Document) -> None:
        self._document = document
        self._counts = [_count(document["grid"][key]) for key in ("columns", "rows")]
        self._counts += [_count(0, -LARGEST_SIDE), _count(0, -LARGEST_SIDE)]
        names = ("Columns", "Rows", "Shift everything right by", "Shift everything down by")
        super().__init__(parent, "Resize the map", "Resize", dict(zip(names, self._counts, strict=True)))

    @property
    def document(self) -> Document:
        return resized(self._document, *(count.value() for count in self._counts))


def _count(value: int, least: int = 1) -> QSpinBox:
    box = QSpinBox(minimum=least, maximum=LARGEST_SIDE)
    box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
    box.setValue(value)
    return box
