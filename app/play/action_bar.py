"""The acting token's actions, grouped by slot and built from their own descriptions."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar, cast

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QHBoxLayout, QMenu, QSizePolicy, QToolButton, QWidget

from app.play.action_tool import ActionTool
from app.play.session import Session
from app.ui.layouts import STRETCH, hbox, vbox
from app.ui.theme import FAINT, GOOD, TEXT, font, icon
from app.ui.widgets import ElidedLabel, add_item, button, clear, label, popup, tooltip, without_mnemonics
from engine.fight.actions.action import Action
from engine.fight.actions.ruleset import rule_set_of
from engine.fight.mechanics.group_move import GROUP_MOVE
from engine.fight.session.resolution import why_unavailable
from engine.fight.state.situation import Situation
from engine.fight.state.state import State, Token
from engine.fight.state.summary import Slot

WidgetT = TypeVar("WidgetT", bound=QWidget)
_Offer = tuple[Action[Any], str | None]
"""An action, and why it is unavailable if it is."""

_BUTTON = QSize(74, 62)
_MORE_WIDTH = 36
_SPACING = 4
_GROUP_SPACING = 12
_END_TURN_WIDTH = 112
_MARGIN = 12


class ActionBar(QFrame):
    resized = Signal()

    def __init__(self, session: Session, tool: ActionTool, scale: float = 1.0) -> None:
        super().__init__()
        self._scale = scale
        self.setObjectName("panel")
        self.setAccessibleName("Actions")
        self._session, self._tool = session, tool
        self._shown: list[Action[Any]] = []
        self._built_for: tuple[State, tuple[int, bool, bool]] | None = None
        self._is_sized = False
        self._groups = hbox(spacing=_GROUP_SPACING)
        self._end_turn = button("End turn", "primary")
        self._end_turn.setFixedSize(QSize(_END_TURN_WIDTH, _BUTTON.height()) * scale)
        self._end_turn.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._end_turn.setToolTip(tooltip("End turn (E)"))
        self._end_turn.clicked.connect(self.end_turn)
        self._together = _Button(_BUTTON.width(), scale)
        self._together.set_look("Together", GROUP_MOVE.icon, True)
        self._together.setText("Together")
        self._together.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        self._together.setToolTip(tooltip(GROUP_MOVE.label, GROUP_MOVE.help))
        self._together.setCheckable(True)
        self._together.clicked.connect(session.move_together)
        layout = hbox(self._groups, STRETCH, on=self, margins=(_MARGIN, 6, _MARGIN, 10))
        layout.addWidget(self._together, alignment=Qt.AlignmentFlag.AlignBottom)
        layout.addWidget(self._end_turn, alignment=Qt.AlignmentFlag.AlignBottom)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(round((_BUTTON.height() + 38) * scale))
        tool.form_changed.connect(self._rebuild)

    def end_turn(self) -> None:
        self._tool.choose(
            next(action for action in rule_set_of(self._session.situation).actions if action.intent == "pass")
        )

    def press(self, number: int) -> None:
        """Press a button, counting from 1."""
        if number <= len(self._shown):
            self._tool.choose(self._shown[number - 1])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._is_sized = True
        self._rebuild()
        self.resized.emit()

    def _rebuild(self) -> None:
        situation, actor = self._session.situation, self._session.acting
        built, facts = self._built_for, (self.width(), self._tool.actor is None, self._session.moves_together)
        if not self._is_sized or (built and built[0] is situation.state and built[1] == facts):
            return
        self._built_for = situation.state, facts
        self._end_turn.setEnabled(self._tool.actor is not None and actor is not None)
        self._end_turn.setText("Let a round\npass" if situation.is_exploring else "End turn")
        self._together.setVisible(situation.is_exploring)
        self._together.setChecked(self._session.moves_together)
        self._shown = []
        if actor is None:
            clear(self._groups)
            return
        reasons = {
            action: why_unavailable(situation, actor, action) if self._tool.actor else "A question is waiting"
            for action in rule_set_of(situation).actions
        }
        # Ranked by whether they apply, not by whether they are affordable, so that buttons stay put.
        ranks = {a: 0 if a.is_common else 2 if a.obstacle(situation, actor) else 1 for a in reasons}
        groups = {
            slot.id: sorted(members, key=ranks.__getitem__)
            for slot in situation.rules.slots
            if (members := [action for action in reasons if action.slot == slot.id])
        }
        applying = {id: [ranks[action] < 2 for action in actions] for id, actions in groups.items()}
        counts = self._button_counts(applying)
        boxes = _resize_row(self._groups, len(counts), lambda: _Group(self._session, self._tool, self._scale))
        for box, (id, count) in zip(boxes, counts.items(), strict=True):
            slot, offers = situation.rules.slot(id), [(each, reasons[each]) for each in groups[id]]
            box.offer(slot, situation.can_afford(actor, slot.cost), offers, count, len(self._shown) + 1)
            self._shown += groups[id][:count]

    def _button_counts(self, applying: dict[str, list[bool]]) -> dict[str, int]:
        """How many buttons each group gets. Groups take turns, with the actions that apply going first."""
        room = (
            int(self.width() / self._scale)
            - 2 * _MARGIN
            - _END_TURN_WIDTH
            - (_BUTTON.width() + _SPACING) * self._session.situation.is_exploring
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


class _Group(QWidget):
    """The actions of one slot. Its widgets are reused, because they are slow to make."""

    def __init__(self, session: Session, tool: ActionTool, scale: float) -> None:
        super().__init__()
        self._session, self._tool, self._scale = session, tool, scale
        self._rest: Sequence[_Offer] = ()
        self._pip, self._name = label(), ElidedLabel("", "heading")
        self._name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._more = _Button(_MORE_WIDTH, scale)
        self._more.clicked.connect(self._pop_up)
        heading, self._buttons = hbox(self._pip, (self._name, 1)), QHBoxLayout()
        vbox(heading, hbox(self._buttons, self._more), on=self, margins=0, spacing=_SPACING)

    def offer(self, slot: Slot, is_left: bool, offers: Sequence[_Offer], count: int, first_key: int) -> None:
        """The first `count` actions get a button each, and the rest go in a menu."""
        has_remainder = any(action.is_common and not reason for action, reason in offers)
        shape = "circle" if is_left else "circle-half-full" if has_remainder else "circle-outline"
        self._pip.setPixmap(
            icon(shape, GOOD if is_left or has_remainder else FAINT).pixmap(QSize(11, 11) * self._scale)
        )
        self._name.setText(slot.label.upper())
        self.setAccessibleName(f"{slot.label}: {'available' if is_left else 'spent'}")
        buttons = _resize_row(
            self._buttons, len(offers[:count]), lambda: _ActionButton(self._tool, self._scale)
        )
        for key, (each, offer) in enumerate(zip(buttons, offers, strict=False), first_key):
            each.offer(*offer, key)
        self._rest = offers[count:]
        is_available = not all(reason for _, reason in self._rest)
        self._more.set_look(f"More {slot.label} actions", "dots-vertical", is_available)
        self._more.setToolTip(tooltip(self._more.accessibleName()))
        self._more.setVisible(bool(self._rest))
        for menu in self._more.findChildren(QMenu):
            menu.close()

    def _pop_up(self) -> None:
        menu = popup(self._more)
        menu.setToolTipsVisible(True)
        for action, reason in self._rest:
            text = without_mnemonics(f"{action.label}\t{reason or ''}")
            item = menu.addAction(icon(action.icon, FAINT if reason else TEXT), text)
            item.setEnabled(not reason or not self._session.situation.viewer)
            item.setToolTip(tooltip(action.label, action.help))
            item.triggered.connect(lambda _=False, action=action: self._tool.choose(action))
        corner = self._more.mapToGlobal(self._more.rect().topLeft())
        corner.setY(corner.y() - menu.sizeHint().height() - _SPACING)
        menu.popup(corner)


class _Button(QToolButton):
    def __init__(self, width: int, scale: float) -> None:
        super().__init__()
        self._look: tuple[str, bool] | None = None
        self.setProperty("role", "action")
        self.setProperty("available", True)
        self.setIconSize(QSize(26, 26) * scale)
        self.setFixedSize(QSize(width, _BUTTON.height()) * scale)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def set_look(self, name: str, icon_name: str, is_available: bool) -> None:
        self.setAccessibleName(name)
        if self._look != (icon_name, is_available):
            self._look = (icon_name, is_available)
            self.setIcon(icon(icon_name, TEXT if is_available else FAINT))
        if self.property("available") != is_available:
            self.setProperty("available", is_available)
            # The style sheet does not notice a property change by itself.
            self.style().polish(self)


class _ActionButton(_Button):
    """Stays clickable while unavailable, so that it can say why."""

    _action: Action[Any]
    _offered: tuple[Action[Any], str | None, int] | None = None

    def __init__(self, tool: ActionTool, scale: float) -> None:
        super().__init__(_BUTTON.width(), scale)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        self.clicked.connect(lambda: tool.choose(self._action))

    def offer(self, action: Action[Any], reason: str | None, key: int) -> None:
        if self._offered == (action, reason, key):
            return
        self._action, self._offered = action, (action, reason, key)
        self.set_look(action.label, action.icon, not reason)
        fitted = QFontMetrics(font(11)).elidedText(
            action.label, Qt.TextElideMode.ElideRight, _BUTTON.width() - 4
        )
        self.setText(without_mnemonics(fitted))
        title = action.label + f" ({key})" * (key < 10)
        self.setToolTip(tooltip(title, action.help, f"Unavailable: {reason}" if reason else ""))
        self.setAccessibleDescription(reason or action.help)


def _resize_row(layout: QBoxLayout, count: int, make: Callable[[], WidgetT]) -> list[WidgetT]:
    """Add or remove widgets until the layout has `count`, and return them."""
    while (item := layout.takeAt(count)) and (old := item.widget()):
        old.hide()
        old.deleteLater()
    while layout.count() < count:
        layout.addWidget(new := make())
        new.show()
    return [cast(WidgetT, item.widget()) for item in map(layout.itemAt, range(count)) if item]


def fill_with_free_actions(menu: QMenu, tool: ActionTool, situation: Situation, token: Token) -> None:
    """Add the actions that a token can take on anyone's turn."""
    for action in rule_set_of(situation).actions:
        if not action.at_any_time or why_unavailable(situation, token, action):
            continue
        if not (situation.viewer and any(parameter.gm_only for parameter in action.needs(situation, token))):
            add_item(
                menu, f"{action.label}: {token.name}", action.icon, partial(tool.choose, action, token.id)
            )
