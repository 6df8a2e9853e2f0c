"""Where the GM bends the next action: a named bonus, an edge, a changed modifier, a declared result."""

from typing import Literal, get_args

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from app.play.command_tool import CommandTool
from app.play.proposals import modifiers_in
from app.widgets import ElidedLabel, Floating, button, clear, label
from engine.fight.arguments import formula_from
from engine.fight.dice import Modifier
from engine.fight.questions import Refusal
from engine.fight.rulings import EDGES, Aspect, Boost, Ruling
from engine.scenario.wording import sentence

_WIDTH = 250
_MOST_MODIFIERS = 9
_RESULTS = ("Rolled", "Hit for", "Miss")


class RulingPanel(Floating):
    closed = Signal()

    def __init__(self, parent: QWidget, tool: CommandTool) -> None:
        super().__init__(parent)
        self.setAccessibleName("Adjustments")
        self.setFixedWidth(_WIDTH)
        self.move(10, 10)
        self._tool = tool
        self._offered: tuple[Modifier, ...] = ()
        self._changes: dict[str, int] = {}
        self._is_resetting = False
        self._name, self._bonus = QLineEdit(placeholderText="GM"), QLineEdit(placeholderText="+2 or 1d4")
        self._edge, self._aspect, self._result = QComboBox(), QComboBox(), QComboBox()
        self._edge.addItems([*map(sentence, EDGES)])
        self._aspect.addItems([*map(sentence, get_args(Aspect))])
        self._result.addItems(_RESULTS)
        self._amount = _number_box(0, 9999)
        self._amount.setEnabled(False)
        self._amount.setAccessibleName("Damage declared")
        self._waives = QCheckBox("Waive any refusal")
        self._waives.setAccessibleName(self._waives.text())
        self._problem = label(role="error", wrap=True)
        self._modifiers = QFormLayout()
        self._lay_out()
        for edited in (
            self._name.textEdited,
            self._bonus.textEdited,
            self._amount.valueChanged,
            self._waives.clicked,
        ):
            edited.connect(self._rule)
        for box in (self._edge, self._aspect, self._result):
            box.activated.connect(self._rule)
        tool.changed.connect(self._offer_modifiers)
        tool.ruling_changed.connect(self._follow_tool)
        tool.finished.connect(self.close_panel)

    def open_panel(self) -> None:
        self._problem.hide()
        self.reveal()
        self._offer_modifiers()

    def close_panel(self) -> None:
        self._is_resetting = True
        self._changes, self._offered = {}, ()
        clear(self._modifiers)
        for field in (self._name, self._bonus):
            field.clear()
        for box in (self._edge, self._aspect, self._result):
            box.setCurrentIndex(0)
        self._amount.setEnabled(False)
        self._is_resetting = False
        self._tool.rule(Ruling())
        self.hide()
        self.closed.emit()

    def _lay_out(self) -> None:
        heading, form, result, column = QHBoxLayout(), QFormLayout(), QHBoxLayout(), QVBoxLayout(self)
        clear_all = button("Clear", "small")
        clear_all.clicked.connect(self.close_panel)
        heading.addWidget(label("Next action", "title"), 1)
        heading.addWidget(clear_all)
        fields = {"Bonus": self._bonus, "Edge": self._edge, "Applies to": self._aspect, "Called": self._name}
        for name, field in fields.items():
            field.setAccessibleName(name)
            form.addRow(label(name, "muted"), field)
        self._result.setAccessibleName("Result")
        result.addWidget(self._result, 1)
        result.addWidget(self._amount)
        form.addRow(label("Result", "muted"), result)
        column.addLayout(heading)
        column.addLayout(form)
        column.addWidget(self._waives)
        column.addWidget(self._problem)
        column.addWidget(label("MODIFIERS OF THE LAST PREVIEW", "heading"))
        column.addLayout(self._modifiers)

    def _follow_tool(self) -> None:
        self._waives.setChecked(self._tool.ruling.waives)
        if self._tool.ruling and not self.isVisible():
            self.open_panel()

    def _offer_modifiers(self) -> None:
        modifiers = modifiers_in(self._tool.proposal)[:_MOST_MODIFIERS] if self.isVisible() else ()
        if modifiers in ((), self._offered):
            return
        self._offered = modifiers
        clear(self._modifiers)
        for modifier in modifiers:
            box = _number_box(-999, 999)
            box.setValue(self._changes.get(modifier.name, modifier.value))
            box.setAccessibleName(modifier.name)
            box.valueChanged.connect(lambda value, modifier=modifier: self._change(modifier, value))
            name = ElidedLabel(modifier.name, "muted")
            name.setFixedWidth(_WIDTH - 100)
            self._modifiers.addRow(name, box)
        self.reveal()

    def _change(self, modifier: Modifier, value: int) -> None:
        self._changes[modifier.name] = value
        if value == modifier.value:
            del self._changes[modifier.name]
        self._rule()

    def _rule(self) -> None:
        if self._is_resetting:
            return
        boosts: tuple[Boost, ...] = ()
        self._problem.hide()
        try:
            amount, edge = (
                formula_from("Bonus", self._bonus.text().strip(" +") or 0),
                EDGES[self._edge.currentText().lower()],
            )
            boost = Boost(
                self._name.text().strip() or "GM", get_args(Aspect)[self._aspect.currentIndex()], amount, edge
            )
            boosts = (boost,) * bool(amount or edge)
        except Refusal as refusal:
            self._problem.setText(str(refusal))
            self._problem.show()
        self._amount.setEnabled(self._result.currentIndex() == 1)
        outcomes: tuple[int | Literal["miss"] | None, ...] = (None, self._amount.value(), "miss")
        changes = tuple(Modifier(name, value) for name, value in self._changes.items())
        self._tool.rule(
            Ruling(boosts, changes, self._waives.isChecked(), outcomes[self._result.currentIndex()])
        )
        self.adjustSize()


def _number_box(least: int, most: int) -> QSpinBox:
    box = QSpinBox(minimum=least, maximum=most)
    box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
    return box
