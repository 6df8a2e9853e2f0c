"""The small form for a creature that is in no library: a name, its health, a defence and an attack."""

from contextlib import suppress
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from app.library.entries import Creature
from app.ui.dialogs import count_box
from app.ui.layouts import hbox, vbox
from app.ui.widgets import clear, dialog_button, label, named
from engine.fight.actions.arguments import check_arguments
from engine.fight.actions.ruleset import rule_set_of
from engine.fight.gm.add_tokens import improvised_sheet
from engine.fight.gm.edit_sheet import sheet_from
from engine.fight.state.questions import Refusal
from engine.files.parties.party import new_party, party_from
from engine.files.scenarios.raw_scenario import RawScenario
from engine.rules import rule_set


class ImprovisedForm(QWidget):
    picked = Signal(object)
    complained = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._game, self._fields, self._grid = "", dict[str, QLineEdit](), QGridLayout()
        self._name = named(QLineEdit(placeholderText="Or make one up: its name", maxLength=100), "Name")
        self._health = named(count_box(10), "Health")
        self._name.returnPressed.connect(self._pick)
        top = hbox(
            self._name, label("Health", "muted"), self._health, dialog_button("Add", "small", self._pick)
        )
        vbox(top, self._grid, on=self, margins=0)

    def show_game(self, game: str) -> None:
        self._game, self._fields = game, {}
        clear(self._grid)
        previous: QWidget = self._health
        for column, each in enumerate(rule_set(game).improvised_fields):
            field = self._fields[each.key] = named(QLineEdit(placeholderText=each.if_absent), each.label)
            field.returnPressed.connect(self._pick)
            self._grid.addWidget(label(each.label, "muted"), 0, column)
            self._grid.addWidget(field, 1, column)
            self.setTabOrder(previous, previous := field)

    def _pick(self) -> None:
        try:
            self.picked.emit(self._creature())
        except Refusal as refusal:
            self.complained.emit(str(refusal))

    def _creature(self) -> Creature:
        if not (name := " ".join(self._name.text().split())):
            raise Refusal("Type a name first")
        situation = party_from(RawScenario(new_party(name, self._game))).situation
        rules, given = rule_set_of(situation), dict[str, Any]()
        for each in rules.improvised_fields:
            given[each.key] = text = self._fields[each.key].text().strip() or None
            if text and each.kind in ("whole", "number"):
                with suppress(ValueError):
                    given[each.key] = float(text.replace(",", ".").replace("−", "-"))
        numbers = check_arguments(situation, rules.improvised_fields, given)
        sheet = {**rules.sheet_with_health(self._health.value()), **improvised_sheet(situation, numbers)}
        sheet_from(situation, sheet)
        return Creature(name, {"sheet": sheet})
