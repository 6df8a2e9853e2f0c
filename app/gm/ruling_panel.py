"""The GM's ruling on the next action: a named bonus, an edge, changed modifiers or a declared result."""

from functools import partial
from itertools import groupby
from typing import Literal, get_args

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QFormLayout,
    QFrame,
    QLayout,
    QLineEdit,
    QSpinBox,
    QWidget,
)

from app.play.clicking.action_tool import ActionTool
from app.play.clicking.proposals import Proposal, modifiers_in
from app.ui.layouts import STRETCH, hbox, vbox
from app.ui.typing_guard import mark_as_form
from app.ui.widgets import ElidedLabel, button, clear, label, named, number_box, scroll_area, tooltip
from engine.fight.actions.arguments import formula_from
from engine.fight.dice.rolls import Modifier
from engine.fight.gm.health import UNTYPED
from engine.fight.state.questions import Refusal
from engine.fight.state.rulings import EDGES, Aspect, Boost, Ruling
from engine.fight.state.token import Token
from engine.scenario.wording import sentence

_RESULTS = ("Rolled", "Hit for", "Miss")


class RulingPanel(QFrame):
    """Takes the place of the turn order, because over the map it would hide the target."""

    closed = Signal()
    left = Signal()
    """The keyboard should go back to the map."""

    def __init__(self, tool: ActionTool, width: int, damage_types: tuple[str, ...]) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setAccessibleName("Adjustments")
        self.setFixedWidth(width)
        mark_as_form(self)
        self.hide()
        self._tool = tool
        self._offered: tuple[tuple[Token, Modifier], ...] = ()
        self._changes: dict[str, int] = {}
        self._is_resetting = False
        self._last_proposal = Proposal()
        self._name, self._bonus = QLineEdit(placeholderText="GM"), QLineEdit(placeholderText="+2 or 1d4")
        self._edge, self._aspect, self._result = QComboBox(), QComboBox(), QComboBox()
        self._edge.addItems([*map(sentence, EDGES)])
        self._aspect.addItems([*map(sentence, get_args(Aspect))])
        self._result.addItems(_RESULTS)
        self._amount = _narrow_box(0, 9999)
        self._amount.hide()
        self._amount.setAccessibleName("Damage declared")
        self._type, self._form = QComboBox(editable=not damage_types), QFormLayout()
        self._type.addItems([*map(sentence, (UNTYPED, *damage_types))])
        self._type.setToolTip(tooltip("Type", "Armour and resistances count only if the damage has a type."))
        self._waives = QCheckBox("Waive any refusal")
        self._waives.setAccessibleName(self._waives.text())
        self._problem = label(role="error", wrap=True)
        self._advice = label("Point at a target to change the numbers of its rolls.", "muted", wrap=True)
        self._modifiers = vbox(spacing=3)
        self.setFocusProxy(self._bonus)
        self._lay_out()
        self._amount.valueChanged.connect(self._send_ruling)
        self._type.currentTextChanged.connect(self._send_ruling)
        self._waives.clicked.connect(self._send_ruling)
        for field in (self._name, self._bonus):
            field.textEdited.connect(self._send_ruling)
            field.returnPressed.connect(self.left)
        for box in (self._edge, self._aspect, self._result):
            box.activated.connect(self._send_ruling)
        self._result.activated.connect(self._ask_for_amount)
        tool.changed.connect(self._offer_modifiers)
        tool.finished.connect(self.close_panel)

    def open_panel(self) -> None:
        self._problem.hide()
        self.show()
        self.raise_()
        self._offer_modifiers()

    def close_panel(self) -> None:
        if self.isAncestorOf(QApplication.focusWidget() or self.window()):
            self.left.emit()
        self._is_resetting = True
        self._advice.show()
        self._changes, self._offered, self._last_proposal = {}, (), Proposal()
        clear(self._modifiers)
        for field in (self._name, self._bonus):
            field.clear()
        for box in (self._edge, self._aspect, self._result, self._type):
            box.setCurrentIndex(0)
        self._form.setRowVisible(self._type, False)
        self._amount.setValue(0)
        self._amount.hide()
        self._is_resetting = False
        self._tool.set_ruling(Ruling())
        self.hide()
        self.closed.emit()

    def _lay_out(self) -> None:
        heading = hbox((label("Next action", "title"), 1), button("Clear", "small", self.close_panel))
        form, page, scroller = self._form, QWidget(), scroll_area()
        fields = {"Bonus": self._bonus, "Edge": self._edge, "To": self._aspect, "Called": self._name}
        for name, field in fields.items():
            form.addRow(label(name, "muted"), named(field, name))
        form.addRow(label("Result", "muted"), hbox((named(self._result, "Result"), 1), self._amount))
        form.addRow(label("Type", "muted"), named(self._type, "Type of the damage"))
        form.setRowVisible(self._type, False)
        vbox(self._advice, self._modifiers, STRETCH, on=page, margins=(0, 4, 0, 0))
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.setWidget(page)
        vbox(heading, form, self._waives, self._problem, (scroller, 1), on=self, margins=(10, 8, 8, 8))

    def follow_tool(self) -> None:
        self._waives.setChecked(self._tool.ruling.waives)
        if self._tool.ruling and not self.isVisible():
            self.open_panel()

    def _ask_for_amount(self) -> None:
        if self._amount.isVisible():
            self._amount.setFocus()
            self._amount.selectAll()

    def _offer_modifiers(self) -> None:
        """List the modifiers of the last preview that had any: the pointer crosses the map to get here."""
        proposal = self._tool.proposal
        if not self.isVisible() or proposal.commands == self._last_proposal.commands:
            return
        self._last_proposal, modifiers = proposal, modifiers_in(proposal)
        if modifiers in ((), self._offered):
            return
        self._offered = modifiers
        self._advice.hide()
        clear(self._modifiers)
        for roller, own in groupby(modifiers, key=lambda each: each[0]):
            self._modifiers.addWidget(ElidedLabel(f"{roller.name} rolls".upper(), "heading"))
            for _, modifier in own:
                self._modifiers.addLayout(self._row(roller, modifier))

    def _row(self, roller: Token, modifier: Modifier) -> QLayout:
        key = f"{roller.id}: {modifier.name}"
        box, name = _narrow_box(-999, 999), ElidedLabel(modifier.name, "muted")
        box.setValue(self._changes.get(key, modifier.value))
        box.setAccessibleName(f"{roller.name}: {modifier.name}")
        box.valueChanged.connect(partial(self._change, key, modifier.value))
        name.setToolTip(tooltip(modifier.name))
        return hbox((name, 1), box)

    def _change(self, key: str, usual: int, value: int) -> None:
        self._changes[key] = value
        if value == usual:
            del self._changes[key]
        self._send_ruling()

    def _send_ruling(self) -> None:
        if self._is_resetting:
            return
        boosts: tuple[Boost, ...] = ()
        self._problem.hide()
        try:
            amount = formula_from("Bonus", self._bonus.text().strip(" +") or 0)
            edge, aspect = (
                EDGES[self._edge.currentText().lower()],
                get_args(Aspect)[self._aspect.currentIndex()],
            )
            boost = Boost(self._name.text().strip() or "GM", aspect, amount, edge)
            boosts = (boost,) * bool(amount or edge)
        except Refusal as refusal:
            self._problem.setText(str(refusal))
            self._problem.show()
        is_hit, type = self._result.currentIndex() == 1, self._type.currentText().strip().lower()[:60]
        self._amount.setVisible(is_hit)
        self._form.setRowVisible(self._type, is_hit)
        damage_type = type if is_hit and type not in ("", UNTYPED) else None
        outcomes: tuple[int | Literal["miss"] | None, ...] = (None, self._amount.value(), "miss")
        changes = tuple(Modifier(name, value) for name, value in self._changes.items())
        self._tool.set_ruling(
            Ruling(
                boosts, changes, self._waives.isChecked(), outcomes[self._result.currentIndex()], damage_type
            )
        )


def _narrow_box(least: int, most: int) -> QSpinBox:
    box = number_box(least, most)
    box.setFixedWidth(52)
    return box
