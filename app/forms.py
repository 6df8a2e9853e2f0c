"""Forms that are generated from a model. They hold JSON data, and leave checking it to the model."""

import json
from collections.abc import Callable, Collection
from functools import cache
from typing import Any

from pydantic import BaseModel
from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from app.theme import icon
from app.widgets import button, label
from engine.scenario.wording import sentence

Schema = dict[str, Any]


class Field(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(0, 0, 0, 0)
        self.column.setSpacing(4)

    def value(self) -> Any:
        raise NotImplementedError


def form_for(model: type[BaseModel], data: dict[str, Any], without: Collection[str] = ()) -> Field:
    schema = _schema_of(model)
    properties = {key: each for key, each in schema["properties"].items() if key not in without}
    return _Record(_Maker(schema.get("$defs", {})), properties, data)


@cache
def _schema_of(model: type[BaseModel]) -> Schema:
    return model.model_json_schema()


class _Maker:
    def __init__(self, definitions: Schema) -> None:
        self._definitions = definitions

    def field(self, name: str, schema: Schema, value: Any) -> Field:
        branches = [self._plain(each) for each in schema.get("anyOf", [schema])]
        is_optional = any(each.get("type") == "null" for each in branches)
        branches = [each for each in branches if each.get("type") != "null"]
        wanted = "object" if isinstance(value, dict) else "array" if isinstance(value, list) else None
        schema = next((each for each in branches if each.get("type") == wanted), branches[0])
        if "properties" in schema:
            return _Folded(value, lambda data: _Record(self, schema["properties"], data), is_optional)
        if schema.get("type") == "array":
            items = schema.get("items") or schema.get("prefixItems", [{}])[0]
            return _List(
                name, value, lambda item: self.field(name, items, item), self._blank(items), is_optional
            )
        if schema.get("type") == "object":
            values = schema.get("additionalProperties")
            return _Table(
                name,
                value or {},
                lambda item: self.field(name, values if isinstance(values, dict) else {}, item),
            )
        if schema.get("type") == "boolean" and not is_optional:
            return _Switch(name, value)
        if "enum" in schema or schema.get("type") == "boolean":
            return _Menu(name, [None] * is_optional + schema.get("enum", [True, False]), value)
        return _Line(name, value, is_text=schema.get("type") == "string", is_optional=is_optional)

    def _plain(self, schema: Schema) -> Schema:
        return dict(self._definitions[schema["$ref"].rpartition("/")[2]]) if "$ref" in schema else schema

    def _blank(self, schema: Schema) -> Any:
        schema = self._plain(schema)
        return {} if "properties" in schema else next(iter(schema.get("enum", ())), None)


class _Line(Field):
    def __init__(self, name: str, value: Any, is_text: bool, is_optional: bool) -> None:
        super().__init__()
        self._is_text, self._is_optional, self._original = is_text, is_optional, value
        shown = "" if value is None else f"{value:g}" if isinstance(value, float) else str(value)
        self._line = QLineEdit(json.dumps(value) if isinstance(value, list | dict) else shown)
        self._line.setAccessibleName(name)
        self._shown = self._line.text()
        self.column.addWidget(self._line)

    def value(self) -> Any:
        text = self._line.text()
        if text == self._shown:
            return self._original
        if not text.strip() and self._is_optional:
            return None
        try:
            return text if self._is_text else json.loads(text.replace("−", "-").lstrip("+ "))
        except ValueError:
            return text


class _Switch(Field):
    def __init__(self, name: str, value: Any) -> None:
        super().__init__()
        self._box = QCheckBox()
        self._box.setChecked(bool(value))
        self._box.setAccessibleName(name)
        self.column.addWidget(self._box)

    def value(self) -> bool:
        return self._box.isChecked()


class _SteadyBox(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling the form must not change what passes under the pointer."""
        event.ignore()


class _Menu(Field):
    def __init__(self, name: str, choices: list[Any], value: Any) -> None:
        super().__init__()
        self._choices, self._box = choices, _SteadyBox()
        self._box.setAccessibleName(name)
        self._box.addItems(["" if each is None else str(each) for each in choices])
        self._box.setCurrentIndex(choices.index(value) if value in choices else 0)
        self.column.addWidget(self._box)

    def value(self) -> Any:
        return self._choices[self._box.currentIndex()]


class _Record(Field):
    def __init__(self, maker: _Maker, properties: Schema, data: dict[str, Any]) -> None:
        super().__init__()
        self._given, self._fields = data, dict[str, Field]()
        form = QFormLayout()
        form.setLabelAlignment(Qt.AlignmentFlag.AlignLeft)
        for key, schema in properties.items():
            name = sentence(key.replace("_", " "))
            self._fields[key] = field = maker.field(name, schema, data.get(key, schema.get("default")))
            if isinstance(field, _List | _Table):
                form.addRow(label(name.upper(), "heading"))
                form.addRow(field)
            else:
                form.addRow(label(name, "muted"), field)
        self.column.addLayout(form)

    def value(self) -> dict[str, Any]:
        """What was not given and is still empty is left to its default."""
        values = {key: field.value() for key, field in self._fields.items()}
        return {
            key: value for key, value in values.items() if key in self._given or value not in (None, [], {})
        }


class _Folded(Field):
    """A record that is built only when it is opened."""

    def __init__(self, data: Any, make: Callable[[dict[str, Any]], Field], is_optional: bool) -> None:
        super().__init__()
        self._data, self._make, self._inner = data, make, list[Field]()
        self._is_wanted = QCheckBox("Has one")
        self._is_wanted.setChecked(data is not None or not is_optional)
        self._is_wanted.hide()
        title = data.get("name") if isinstance(data, dict) else None
        opener = button(sentence(str(title or "details")), "small")
        opener.setIcon(icon("chevron-down"))
        opener.setAutoDefault(False)
        opener.clicked.connect(lambda: self._toggle(is_optional))
        self.column.addWidget(opener)
        self.column.addWidget(self._is_wanted)

    def _toggle(self, is_optional: bool) -> None:
        if not self._inner:
            self._inner.append(self._make(self._data if isinstance(self._data, dict) else {}))
            self._inner[0].hide()
            self.column.addWidget(self._inner[0])
        self._inner[0].setVisible(self._inner[0].isHidden())
        self._is_wanted.setVisible(is_optional and not self._inner[0].isHidden())

    def value(self) -> Any:
        if not self._inner:
            return self._data
        return self._inner[0].value() if self._is_wanted.isChecked() else None


class _List(Field):
    def __init__(
        self, name: str, items: Any, make: Callable[[Any], Field], blank: Any, is_optional: bool = False
    ) -> None:
        super().__init__()
        self._make, self._is_optional = make, is_optional and not items
        self.items: list[Field] = []
        add = button("Add", "small")
        add.setAccessibleName(f"Add to {name.lower()}")
        add.setAutoDefault(False)
        add.clicked.connect(lambda: self._add(blank))
        self.column.addWidget(add, alignment=Qt.AlignmentFlag.AlignLeft)
        for item in items or ():
            self._add(item)

    def _add(self, item: Any) -> None:
        field, row, remove = self._make(item), QWidget(), button("", "small")
        remove.setIcon(icon("close"))
        remove.setAccessibleName("Remove")
        remove.setAutoDefault(False)
        remove.clicked.connect(lambda: self.items.remove(field))
        remove.clicked.connect(row.deleteLater)
        line = QHBoxLayout(row)
        line.setContentsMargins(0, 0, 0, 0)
        line.addWidget(field, 1)
        line.addWidget(remove, alignment=Qt.AlignmentFlag.AlignTop)
        self.column.insertWidget(self.column.count() - 1, row)
        self.items.append(field)

    def value(self) -> Any:
        return [field.value() for field in self.items] or (None if self._is_optional else [])


class _Pair(Field):
    def __init__(self, key: str, field: Field) -> None:
        super().__init__()
        self._key, self._field = QLineEdit(key, placeholderText="Name"), field
        line = QHBoxLayout()
        line.addWidget(self._key, 1)
        line.addWidget(field, 1)
        self.column.addLayout(line)

    def value(self) -> tuple[str, Any]:
        return self._key.text(), self._field.value()


class _Table(_List):
    def __init__(self, name: str, data: dict[str, Any], make: Callable[[Any], Field]) -> None:
        super().__init__(name, data.items(), lambda pair: _Pair(pair[0], make(pair[1])), ("", 0))

    def value(self) -> dict[str, Any]:
        return dict(super().value())
