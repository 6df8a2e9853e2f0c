"""The form for a tool's or an action's arguments. It covers the action bar, to keep the map clear."""

from PySide6.QtCore import QRegularExpression, Qt
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLayout,
    QLineEdit,
    QSlider,
    QStyledItemDelegate,
    QWidget,
)

from app.play.clicking.form_tool import Button, FormTool, Slider
from app.ui.layouts import hbox, vbox
from app.ui.theme import icon
from app.ui.widgets import ElidedLabel, Floating, button, clear, label, suggest, tooltip
from engine.fight.state.commands import Parameter

_MOST_BUTTON_TEXT = 30
"""Options with more text than this in all go in a drop-down list."""
_FIELDS_A_ROW = 4
_TEXT_KINDS = ("text", "dice")


class ArgumentsStrip(Floating):
    def __init__(self, parent: QWidget, over: QWidget) -> None:
        super().__init__(parent)
        self.setAccessibleName("Options")
        self._over = over
        self._rows = vbox(on=self, margins=(14, 6, 8, 6), spacing=4)

    def show_form(self, tool: FormTool) -> None:
        clear(self._rows)
        self.ensurePolished()
        if not tool.title:
            self.hide()
            return
        self._rows.addLayout(_heading(tool))
        fields = [(each, editors) for each in tool.shown_needs if (editors := _editors(tool, each, self))]
        buttons = [*map(_push_button, tool.buttons), *(_slider(tool.slider, self) if tool.slider else ())]
        for start in range(0, len(fields) or bool(buttons), _FIELDS_A_ROW):
            row = hbox(spacing=self.fontMetrics().height() * 2 // 5)
            for parameter, editors in fields[start : start + _FIELDS_A_ROW]:
                for widget in (label(parameter.label, "muted"), *editors):
                    row.addWidget(widget, 9 if parameter.kind == "text" and widget in editors else 0)
                row.addSpacing(10)
            for each in buttons if start == 0 else ():
                row.addWidget(each)
            row.addStretch(1)
            self._rows.addLayout(row)
        self.reveal()
        self.reposition()
        for editor in [editors[0] for parameter, editors in fields if parameter.kind in _TEXT_KINDS][:1]:
            editor.setFocus()

    def reposition(self) -> None:
        place = self._over.geometry().adjusted(6, 3, -6, -4)
        place.setTop(min(place.top(), place.bottom() + 1 - self.sizeHint().height()))
        self.setGeometry(place)


def _heading(tool: FormTool) -> QLayout:
    heading = hbox(label(tool.title, "title"), 8, (ElidedLabel(tool.hint, "muted"), 1))
    if tool.picks_several is not None:
        several = button("Several targets")
        several.setCheckable(True)
        several.setChecked(tool.picks_several)
        several.clicked.connect(tool.set_picks_several)
        heading.addWidget(several)
    if tool.can_confirm:
        heading.addWidget(button(tool.confirm_label, "primary", tool.confirm))
    heading.addWidget(button(tool.close_label, "", tool.close))
    return heading


def _push_button(spec: Button) -> QWidget:
    result = button(spec.text, "small")
    result.setIcon(icon(spec.icon))
    result.clicked.connect(lambda: spec.press())
    return result


def _slider(spec: Slider, over: QWidget) -> list[QWidget]:
    slider = QSlider(Qt.Orientation.Horizontal)
    slider.setRange(spec.values[0], spec.values[-1])
    slider.setPageStep(1)
    slider.setAccessibleName(f"{spec.low_label} or {spec.high_label.lower()}")
    slider.setFixedWidth(over.fontMetrics().height() * 7)
    slider.setValue(spec.value)
    slider.valueChanged.connect(spec.move)
    low = label(spec.low_label, "muted")
    low.setIndent(10)
    return [low, slider, label(spec.high_label, "muted")]


def _editors(tool: FormTool, parameter: Parameter, over: QWidget) -> list[QWidget]:
    if parameter.kind in _TEXT_KINDS:
        return [_text_field(tool, parameter)]
    if parameter.kind in ("number", "whole"):
        return [_number_field(tool, parameter, over)]
    if parameter.kind == "flag":
        return [_check_box(tool, parameter)] if parameter.optional else []
    if len(parameter.options) < 2:
        return [label(option.label) for option in parameter.options]
    if sum(len(option.label) + 3 for option in parameter.options) > _MOST_BUTTON_TEXT:
        return [_drop_down(tool, parameter, over)]
    chips: list[QWidget] = []
    for option in parameter.options:
        chip = button(option.label)
        chip.setCheckable(True)
        chip.setChecked(tool.arguments.get(parameter.key) == option.id)
        chip.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        if option.note:
            chip.setToolTip(tooltip(option.label, option.note))
        if option.icon:
            chip.setIcon(icon(option.icon))
        chip.clicked.connect(lambda _=False, id=option.id: tool.set_argument(parameter.key, id))
        chips.append(chip)
    return chips


def _check_box(tool: FormTool, parameter: Parameter) -> QWidget:
    box = QCheckBox()
    box.setAccessibleName(parameter.label)
    box.setChecked(bool(tool.arguments.get(parameter.key)))
    box.clicked.connect(lambda is_on: tool.set_argument(parameter.key, is_on))
    return box


def _text_field(tool: FormTool, parameter: Parameter) -> QWidget:
    field = QLineEdit(tool.arguments.get(parameter.key) or "")
    field.setAccessibleName(parameter.label)
    field.setPlaceholderText(parameter.if_absent)
    if parameter.kind == "dice":
        field.setMaximumWidth(field.fontMetrics().height() * 7)
    if parameter.options:
        suggest(field, [option.label for option in parameter.options])
    field.textChanged.connect(lambda text: tool.arguments.update({parameter.key: text or None}))
    field.returnPressed.connect(tool.confirm)
    return field


def _number_field(tool: FormTool, parameter: Parameter, over: QWidget) -> QWidget:
    """An empty field gives no argument."""
    value = tool.arguments.get(parameter.key)
    field = QLineEdit("" if value is None else f"{value:g}")
    field.setAccessibleName(parameter.label)
    field.setPlaceholderText(parameter.if_absent)
    field.setFixedWidth(round(over.fontMetrics().height() * 4.6))
    pattern = r"\d{0,5}" if parameter.kind == "whole" else r"(\d{1,5}([.,]\d{0,3})?)?"
    pattern = "-?" * (parameter.bounds[0] < 0) + pattern
    field.setValidator(QRegularExpressionValidator(QRegularExpression(pattern), field))
    field.returnPressed.connect(tool.confirm)
    field.textChanged.connect(
        lambda text: tool.arguments.update(
            {parameter.key: float(text.replace(",", ".")) if text.strip("-") else None}
        )
    )
    return field


def _drop_down(tool: FormTool, parameter: Parameter, over: QWidget) -> QWidget:
    box = QComboBox()
    # Only this delegate heeds a style sheet's height for rows.
    box.setItemDelegate(QStyledItemDelegate(box))
    box.setAccessibleName(parameter.label)
    box.setMaximumWidth(over.fontMetrics().height() * 15)
    for option in parameter.options:
        box.addItem(option.label, option.id)
        if option.note:
            box.setItemData(box.count() - 1, tooltip(option.label, option.note), Qt.ItemDataRole.ToolTipRole)
    box.setCurrentIndex(max(box.findData(tool.arguments.get(parameter.key)), 0))
    box.activated.connect(lambda index: tool.set_argument(parameter.key, box.itemData(index)))
    return box
