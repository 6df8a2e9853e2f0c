"""The strip over the map that asks for what the chosen action still needs."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from app.play.command_tool import CommandTool
from app.theme import icon
from app.widgets import Floating, button, clear, label
from engine.fight.commands import Need

_MOST_BUTTONS = 4
_LONGEST_BUTTON_TEXT = 24


class ArgumentsStrip(Floating):
    def __init__(self, parent: QWidget, tool: CommandTool) -> None:
        super().__init__(parent)
        self.setAccessibleName("Options for the chosen action")
        self._tool = tool
        self._rows = QVBoxLayout(self)
        self._rows.setContentsMargins(14, 8, 8, 8)
        self._rows.setSpacing(5)
        tool.armed_changed.connect(self._rebuild)

    def _rebuild(self) -> None:
        clear(self._rows)
        tool = self._tool
        if tool.armed is None:
            self.hide()
            return
        heading = QHBoxLayout()
        heading.addWidget(label(tool.armed.label, "title"))
        wanted = tool.wanted
        heading.addWidget(label(f"Pick on the map: {wanted.label.lower()}" if wanted else "", "muted"), 1)
        if tool.can_confirm:
            confirm = button("Confirm", "primary")
            confirm.clicked.connect(tool.confirm)
            heading.addWidget(confirm)
        cancel = button("Cancel")
        cancel.clicked.connect(tool.cancel)
        heading.addWidget(cancel)
        self._rows.addLayout(heading)
        for need in tool.needs:
            if editors := self._editors(need):
                row = QHBoxLayout()
                row.addWidget(label(need.label, "muted"))
                for editor in editors:
                    row.addWidget(editor, 1 if need.kind == "text" else 0)
                row.addStretch()
                self._rows.addLayout(row)
        self.reveal()
        self.take_place()
        for field in self.findChildren(QLineEdit):
            if field.isVisible():
                field.setFocus()

    def take_place(self) -> None:
        parent = self.parentWidget()
        assert parent
        self.move((parent.width() - self.width()) // 2, parent.height() - self.height() - 10)

    def _editors(self, need: Need) -> list[QWidget]:
        tool = self._tool
        if need.kind == "text":
            field = QLineEdit(tool.arguments.get(need.key, ""))
            field.setAccessibleName(need.label)
            field.setMinimumWidth(280)
            field.textChanged.connect(lambda text: tool.arguments.update({need.key: text}))
            field.returnPressed.connect(tool.confirm)
            return [field]
        if need.kind == "number":
            spinner = QDoubleSpinBox(minimum=-999, maximum=9999, decimals=0)
            spinner.setAccessibleName(need.label)
            spinner.setValue(tool.arguments.setdefault(need.key, 0))
            spinner.valueChanged.connect(lambda value: tool.arguments.update({need.key: value}))
            return [spinner]
        if len(need.options) > _MOST_BUTTONS or any(
            len(each.label) > _LONGEST_BUTTON_TEXT for each in need.options
        ):
            box = QComboBox()
            box.setAccessibleName(need.label)
            box.setMaximumWidth(360)
            for option in need.options:
                box.addItem(option.label, option.id)
            box.setCurrentIndex(max(box.findData(tool.arguments.get(need.key)), 0))
            box.activated.connect(lambda index: tool.set_argument(need.key, box.itemData(index)))
            return [box]
        chips: list[QWidget] = []
        for option in need.options if len(need.options) > 1 else ():
            chip = button(option.label)
            chip.setCheckable(True)
            chip.setChecked(tool.arguments.get(need.key) == option.id)
            chip.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            if option.icon:
                chip.setIcon(icon(option.icon))
            chip.clicked.connect(lambda _=False, id=option.id: tool.set_argument(need.key, id))
            chips.append(chip)
        return chips
