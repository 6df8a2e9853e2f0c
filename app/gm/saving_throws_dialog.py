"""One dialog for damage to several tokens, and all their saving throws."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QFormLayout,
    QGridLayout,
    QLineEdit,
    QScrollArea,
    QSpinBox,
    QWidget,
)

from app.gm.command_dialog import CommandDialog
from app.play.gm_session import GmSession
from app.ui.widgets import ElidedLabel, button, label, number_box
from engine.fight.gm.health import DamageWithSaves
from engine.fight.state.commands import Command, Parameter
from engine.fight.state.questions import Refusal

_VERDICTS = ("Roll", "Saved", "Failed")


class SavingThrowsDialog(CommandDialog):
    def __init__(self, parent: QWidget, session: GmSession, targets: tuple[str, ...]) -> None:
        super().__init__(parent, session, DamageWithSaves.label, "Deal it")
        situation, form = session.situation, QFormLayout()
        self._fields: dict[str, QWidget] = {}
        self._parameters = [each for each in DamageWithSaves().settings(situation) if each.kind != "tokens"]
        for parameter in self._parameters:
            field = self._fields[parameter.key] = _field_for(parameter)
            field.setAccessibleName(parameter.label)
            form.addRow(label(parameter.label, "muted"), field)
            if isinstance(field, QComboBox):
                field.activated.connect(self._enable_fields)
        page, scroll = QWidget(), QScrollArea(widgetResizable=True)
        grid, self._verdicts = QGridLayout(page), dict[str, QButtonGroup]()
        grid.setColumnStretch(0, 1)
        offered = _VERDICTS[not situation.rules.saves :]
        tokens = [each for each in map(situation.token, targets) if not situation.rules.is_gone(each)]
        for column, verdict in enumerate(offered, 1):
            everyone = button(f"All: {verdict.lower()}", "small")
            everyone.setAutoDefault(False)
            everyone.clicked.connect(partial(lambda number: self._set_all(number), _VERDICTS.index(verdict)))
            grid.addWidget(everyone, 0, column)
        for row, token in enumerate(tokens, 1):
            group = self._verdicts[token.id] = QButtonGroup(self)
            grid.addWidget(ElidedLabel(token.name), row, 0)
            for column, verdict in enumerate(offered, 1):
                chip = button(verdict, "small")
                chip.setAccessibleName(f"{verdict}: {token.name}")
                chip.setCheckable(True)
                chip.setAutoDefault(False)
                group.addButton(chip, _VERDICTS.index(verdict))
                grid.addWidget(chip, row, column)
            is_by_hand = situation.state.table_settings.rolls_real_dice(token) or not situation.rules.saves
            group.button(_VERDICTS.index("Failed" if is_by_hand else "Roll")).setChecked(True)
        grid.setRowStretch(len(tokens) + 1, 1)
        scroll.setWidget(page)
        self.column.insertLayout(0, form)
        self.column.insertWidget(1, scroll, 1)
        self.resize(520, min(300 + 36 * len(tokens), parent.height()))
        self._fields["amount"].setFocus()

    def command(self) -> Command:
        arguments = {key: _value_of(field) for key, field in self._fields.items() if field.isEnabled()}
        if not arguments["amount"]:
            raise Refusal("Fill in the amount first")
        for verdict in _VERDICTS[1:]:
            number = _VERDICTS.index(verdict)
            arguments[verdict.lower()] = tuple(
                id for id, group in self._verdicts.items() if group.checkedId() == number
            )
        return Command(DamageWithSaves.id, None, {**arguments, "targets": tuple(self._verdicts)})

    def _enable_fields(self) -> None:
        values = {key: _value_of(field) for key, field in self._fields.items()}
        for parameter in self._parameters:
            self._fields[parameter.key].setEnabled(parameter.applies(values))

    def _set_all(self, number: int) -> None:
        for group in self._verdicts.values():
            group.button(number).setChecked(True)


def _field_for(parameter: Parameter) -> QWidget:
    if parameter.kind == "option":
        box = QComboBox()
        for option in parameter.options[parameter.key == "save" :]:
            box.addItem(option.label, option.id)
        return box
    if parameter.kind == "whole":
        return number_box(int(parameter.bounds[0]), int(parameter.bounds[1]), int(parameter.if_absent or 0))
    return QLineEdit(placeholderText=parameter.if_absent)


def _value_of(field: QWidget) -> Any:
    if isinstance(field, QComboBox):
        return field.currentData()
    return field.value() if isinstance(field, QSpinBox) else field.property("text")
