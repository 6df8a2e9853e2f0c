"""Asks who is in a combat, who is surprised, and any initiative that was rolled at the table."""

from PySide6.QtCore import QRegularExpression, Qt
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from app.gm.command_dialog import CommandDialog
from app.play.gm_session import GmSession
from app.ui.theme import icon
from engine.fight.gm.combats import StartCombat
from engine.fight.mechanics.exploring import foes_in_sight
from engine.fight.state.commands import Command
from engine.fight.state.situation import Situation
from engine.fight.state.token import Token
from engine.scenario.model import NEUTRAL, PLAYERS
from engine.scenario.wording import sentence

IN, SURPRISED, SCORE = range(3)
_CHECKED, _UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class StartCombatDialog(CommandDialog):
    def __init__(self, parent: QWidget, session: GmSession, picked: tuple[str, ...] = ()) -> None:
        """The `picked` tokens are ticked with the party, in place of the foes in sight."""
        super().__init__(parent, session, "Start a combat", "Roll initiative")
        self.tree = QTreeWidget()
        self.tree.setAccessibleName("Combatants")
        self.tree.setHeaderLabels(["In the combat", "Surprised", "Initiative"])
        self.tree.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.tree.header().setSectionResizeMode(IN, QHeaderView.ResizeMode.Stretch)
        self.tree.header().setStretchLastSection(False)
        self.rows: dict[str, QTreeWidgetItem] = {}
        situation, group_rows = session.situation, dict[str, QTreeWidgetItem]()
        ticked = _default_combatants(situation, picked)
        for token in (each for each in situation.tokens if not situation.rules.is_gone(each)):
            title = sentence(token.side) + f": {token.group}" * bool(token.group)
            group_row = group_rows[title] = group_rows.get(title) or self._row(self.tree, title)
            group_row.setFlags(group_row.flags() | Qt.ItemFlag.ItemIsAutoTristate)
            row = self.rows[token.id] = self._row(group_row, token.name + " (asleep)" * token.asleep)
            row.setIcon(IN, icon(token.icon))
            row.setCheckState(IN, _CHECKED if token in ticked else _UNCHECKED)
        for group_row in group_rows.values():
            group_row.setExpanded(group_row.checkState(IN) != _UNCHECKED)
        self.column.insertWidget(0, self.tree, 1)
        self.resize(520, min(560, parent.height()))

    def command(self) -> Command:
        rows = {id: row for id, row in self.rows.items() if row.checkState(IN) == _CHECKED}
        typed = {id: self._typed(row) or self._typed(row.parent()) for id, row in rows.items()}
        arguments = {
            "targets": tuple(rows),
            "surprised": tuple(id for id, row in rows.items() if row.checkState(SURPRISED) == _CHECKED),
            "initiative": {id: float(text.replace(",", ".")) for id, text in typed.items() if text},
        }
        return Command(StartCombat.id, None, arguments)

    def _row(self, parent: QTreeWidget | QTreeWidgetItem, name: str) -> QTreeWidgetItem:
        row = QTreeWidgetItem(parent, [name])
        field = QLineEdit(placeholderText="for all" if parent is self.tree else "rolled")
        for column in (IN, SURPRISED):
            row.setCheckState(column, _UNCHECKED)
        field.setAccessibleName(f"Initiative: {name}")
        field.setValidator(
            QRegularExpressionValidator(QRegularExpression(r"-?(\d{1,3}([.,]\d{0,2})?)?"), field)
        )
        self.tree.setItemWidget(row, SCORE, field)
        return row

    def _typed(self, row: QTreeWidgetItem | None) -> str:
        field = self.tree.itemWidget(row, SCORE) if row else None
        return field.text().rstrip("-") if isinstance(field, QLineEdit) else ""


def _default_combatants(situation: Situation, picked: tuple[str, ...]) -> list[Token]:
    """By default: all who are awake, and the groups of the foes in sight, but no fallen foes."""
    if picked:
        return [token for token in situation.tokens if token.id in picked or token.side == PLAYERS]
    seen = {name for foe in foes_in_sight(situation, PLAYERS) for name in (foe.id, foe.group) if name}
    return [
        token
        for token in situation.tokens
        if (token.id in seen or token.group in seen or not (token.asleep or token.side == NEUTRAL))
        and (token.side == PLAYERS or not situation.rules.is_down(token))
    ]
