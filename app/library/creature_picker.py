"""A game's creatures, and the GM's own, in a list that can be searched."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from app.library.entries import Creature, creatures_for
from app.ui.layouts import vbox
from app.ui.theme import GOLD, TEXT, icon
from app.ui.widgets import named
from engine.fight.actions.ruleset import RuleSet


class CreaturePicker(QWidget):
    picked = Signal(object)
    complained = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._creatures: list[Creature] = []
        self.search = named(QLineEdit(placeholderText="Search the library"), "Search the library")
        self.search.setClearButtonEnabled(True)
        self.entries = named(QListWidget(), "Creatures")
        self.entries.setIconSize(QSize(26, 26))
        self.entries.setCursor(Qt.CursorShape.PointingHandCursor)
        vbox(self.search, self.entries, on=self, margins=0)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._pick_first)
        # A quick second click comes as a double click alone.
        for signal in (self.entries.pressed, self.entries.doubleClicked):
            signal.connect(lambda index: self.picked.emit(self._creatures[index.row()]))

    def show_game(self, rules: type[RuleSet]) -> None:
        self._creatures = creatures_for(rules, self.complained.emit)
        self.entries.clear()
        for each in self._creatures:
            QListWidgetItem(icon(each.icon, GOLD if each.is_own else TEXT), each.label, self.entries)
        self._filter()

    def _filter(self) -> None:
        words = self.search.text().casefold().split()
        for row, creature in enumerate(self._creatures):
            self.entries.setRowHidden(row, not all(word in creature.label.casefold() for word in words))

    def _pick_first(self) -> None:
        for row in [row for row in range(len(self._creatures)) if not self.entries.isRowHidden(row)][:1]:
            self.picked.emit(self._creatures[row])
