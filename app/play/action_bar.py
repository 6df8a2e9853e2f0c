"""The actions of the token whose turn it is, grouped by slot. It is built from their own descriptions."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QMenu, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from app.play.command_tool import CommandTool
from app.play.session import Session
from app.theme import FAINT, GOOD, TEXT, font, icon
from app.widgets import ElidedLabel, add_item, button, clear, label, tooltip, without_mnemonics
from engine.fight.actions import Action
from engine.fight.march import MARCH
from engine.fight.resolution import why_unavailable
from engine.fight.ruleset import Slot
from engine.fight.situation import Situation
from engine.fight.state import Token

_BUTTON = QSize(74, 62)
_MORE_WIDTH = 36
_SPACING = 4
_GROUP_SPACING = 12
_END_TURN_WIDTH = 112
_MARGIN = 12


class ActionBar(QFrame):
    resized = Signal()

    def __init__(self, session: Session, tool: CommandTool, scale: float = 1.0) -> None:
        super().__init__()
        self._scale = scale
        self.setObjectName("panel")
        self.setAccessibleName("Actions")
        self._session, self._tool = session, tool
        self._shown: list[Action[Any]] = []
        self._built: Sequence[object] = []
        """What each group shows. Widgets are slow to make, so only those that change are made anew."""
        self._groups = QHBoxLayout()
        self._groups.setSpacing(_GROUP_SPACING)
        self._end_turn = button("End turn", "primary")
        self._end_turn.setFixedSize(QSize(_END_TURN_WIDTH, _BUTTON.height()) * scale)
        self._end_turn.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._end_turn.setToolTip(tooltip("End turn (E)"))
        self._end_turn.clicked.connect(self.end_turn)
        self._together = _tool_button("Together", MARCH.icon, _BUTTON.width(), True, scale)
        self._together.setText("Together")
        self._together.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        self._together.setToolTip(tooltip(MARCH.label, MARCH.help))
        self._together.setCheckable(True)
        self._together.clicked.connect(session.move_together)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(_MARGIN, 6, _MARGIN, 10)
        layout.addLayout(self._groups)
        layout.addStretch()
        layout.addWidget(self._together, alignment=Qt.AlignmentFlag.AlignBottom)
        layout.addWidget(self._end_turn, alignment=Qt.AlignmentFlag.AlignBottom)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(round((_BUTTON.height() + 38) * scale))
        tool.form_changed.connect(self._rebuild)

    def end_turn(self) -> None:
        self._tool.choose(
            next(action for action in self._session.situation.rules.actions if action.intent == "pass")
        )

    def press(self, number: int) -> None:
        """Take the button at this place, counted from 1."""
        if number <= len(self._shown):
            self._tool.choose(self._shown[number - 1])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._rebuild()
        self.resized.emit()

    def _rebuild(self) -> None:
        situation, actor = self._session.situation, self._session.acting
        self._end_turn.setEnabled(self._tool.actor is not None and actor is not None)
        self._end_turn.setText("Let a round\npass" if situation.is_at_peace else "End turn")
        self._together.setVisible(situation.is_at_peace)
        self._together.setChecked(self._session.moves_together)
        self._shown = []
        if actor is None:
            clear(self._groups)
            self._built = []
            return
        reasons = {
            action: why_unavailable(situation, actor, action) if self._tool.actor else "A question is waiting"
            for action in situation.rules.actions
        }
        # Ranked by whether they apply, not by whether they can be paid for, so that buttons stay put.
        ranks = {a: 0 if a.is_common else 2 if a.obstacle(situation, actor) else 1 for a in reasons}
        groups = {
            slot.id: sorted(members, key=ranks.__getitem__)
            for slot in situation.rules.slots
            if (members := [action for action in reasons if action.slot == slot.id])
        }
        applying = {id: [ranks[action] < 2 for action in actions] for id, actions in groups.items()}
        built = []
        for place, (id, count) in enumerate(self._share_out(applying).items()):
            slot, actions = situation.rules.slot(id), groups[id]
            is_left = situation.can_afford(actor, slot.cost)
            built.append((is_left, count, len(self._shown), [(each, reasons[each]) for each in actions]))
            if self._built[place : place + 1] == built[-1:]:
                self._shown += actions[:count]
            else:
                self._replace_group(place, self._group(slot, is_left, actions, count, reasons))
        self._built = built

    def _replace_group(self, place: int, group: QWidget) -> None:
        if (item := self._groups.takeAt(place)) and (old := item.widget()):
            old.hide()
            old.deleteLater()
        self._groups.insertWidget(place, group)
        group.show()

    def _share_out(self, applying: dict[str, list[bool]]) -> dict[str, int]:
        """How many buttons each group gets: one each, then those that apply, in turn, while there is room."""
        room = (
            int(self.width() / self._scale)
            - 2 * _MARGIN
            - _END_TURN_WIDTH
            - (_BUTTON.width() + _SPACING) * self._session.situation.is_at_peace
            - len(applying) * (_GROUP_SPACING + _MORE_WIDTH)
        )
        turns = sorted(
            (place > 0 and not applies, place, number, id)
            for number, (id, flags) in enumerate(applying.items())
            for place, applies in enumerate(flags)
        )
        counts = dict.fromkeys(applying, 0)
        for *_, id in turns[: max(room // (_BUTTON.width() + _SPACING), 0)]:
            counts[id] += 1
        return counts

    def _group(
        self,
        slot: Slot,
        is_left: bool,
        actions: list[Action[Any]],
        count: int,
        reasons: dict[Action[Any], str | None],
    ) -> QWidget:
        has_remainder = any(action.is_common and not reasons[action] for action in actions)
        shape = "circle" if is_left else "circle-half-full" if has_remainder else "circle-outline"
        pip = label()
        pip.setPixmap(
            icon(shape, GOOD if is_left or has_remainder else FAINT).pixmap(QSize(11, 11) * self._scale)
        )
        heading = QHBoxLayout()
        heading.setSpacing(_SPACING)
        heading.addWidget(pip)
        name = ElidedLabel(slot.label.upper(), "heading")
        name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        heading.addWidget(name, 1)
        buttons = QHBoxLayout()
        for action in actions[:count]:
            self._shown.append(action)
            buttons.addWidget(self._button(action, reasons[action]))
        if actions[count:]:
            buttons.addWidget(self._more(slot, actions[count:], reasons))
        group = QWidget()
        group.setAccessibleName(f"{slot.label}: {'available' if is_left else 'spent'}")
        column = QVBoxLayout(group)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(_SPACING)
        column.addLayout(heading)
        column.addLayout(buttons)
        return group

    def _button(self, action: Action[Any], reason: str | None) -> QToolButton:
        """One that is unavailable stays clickable, so that it can say why."""
        result = _tool_button(action.label, action.icon, _BUTTON.width(), not reason, self._scale)
        fitted = QFontMetrics(font(11)).elidedText(
            action.label, Qt.TextElideMode.ElideRight, _BUTTON.width() - 4
        )
        result.setText(without_mnemonics(fitted))
        result.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        key = f" ({len(self._shown)})" if len(self._shown) < 10 else ""
        result.setToolTip(
            tooltip(action.label + key, action.help, f"Unavailable: {reason}" if reason else "")
        )
        result.setAccessibleDescription(reason or action.help)
        result.clicked.connect(lambda: self._tool.choose(action))
        return result

    def _more(
        self, slot: Slot, actions: list[Action[Any]], reasons: dict[Action[Any], str | None]
    ) -> QToolButton:
        is_available = not all(reasons[action] for action in actions)
        result = _tool_button(
            f"More {slot.label} actions", "dots-vertical", _MORE_WIDTH, is_available, self._scale
        )
        result.setToolTip(tooltip(result.accessibleName()))
        menu = QMenu(result)
        menu.setToolTipsVisible(True)

        def fill() -> None:
            menu.clear()
            for action in actions:
                text = f"{action.label}\t{reasons[action] or ''}"
                item = menu.addAction(
                    icon(action.icon, FAINT if reasons[action] else TEXT), without_mnemonics(text)
                )
                item.setEnabled(not reasons[action] or not self._session.situation.viewer)
                item.setToolTip(tooltip(action.label, action.help))
                item.triggered.connect(lambda _=False, action=action: self._tool.choose(action))

        def pop_up() -> None:
            fill()
            corner = result.mapToGlobal(result.rect().topLeft())
            corner.setY(corner.y() - menu.sizeHint().height() - _SPACING)
            menu.popup(corner)

        result.clicked.connect(pop_up)
        return result


def _tool_button(name: str, icon_name: str, width: int, is_available: bool, scale: float) -> QToolButton:
    result = QToolButton()
    result.setAccessibleName(name)
    result.setProperty("role", "action")
    result.setProperty("available", is_available)
    result.setIcon(icon(icon_name, TEXT if is_available else FAINT))
    result.setIconSize(QSize(26, 26) * scale)
    result.setFixedSize(QSize(width, _BUTTON.height()) * scale)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return result


def fill_with_free_actions(menu: QMenu, tool: CommandTool, situation: Situation, token: Token) -> None:
    """Those that a token can take on anyone's turn."""
    for action in situation.rules.actions:
        if action.at_any_time and not why_unavailable(situation, token, action):
            add_item(
                menu, f"{action.label}: {token.name}", action.icon, partial(tool.choose, action, token.id)
            )
