"""One fight on screen: the map, with the turn order, the actions, the sheet and the log around it."""

from collections.abc import Sequence
from typing import get_args

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QHBoxLayout, QMenu, QToolButton, QVBoxLayout, QWidget

from app.canvas.gestures import Gestures
from app.canvas.view import MapView
from app.play.action_bar import ActionBar
from app.play.arguments_strip import ArgumentsStrip
from app.play.command_tool import CommandTool
from app.play.form_tool import FormTool
from app.play.log_view import LogView
from app.play.notices import Outcome, Prompt, Toast
from app.play.proposals import gm_commands_at, token_at
from app.play.push_tool import PushTool
from app.play.ruler import Ruler
from app.play.session import Session
from app.play.sheet import SheetPanel
from app.play.template_tool import TemplateTool
from app.play.turn_order import TurnOrder
from app.theme import icon
from app.widgets import ElidedLabel, label, without_mnemonics
from engine.fight.fight import Fight
from engine.fight.log import Entry
from engine.fight.questions import Choice
from engine.fight.resolution import DIRECTIVES, why_unavailable
from engine.space.areas import AreaShape
from engine.space.units import Point

Toolbar = Sequence[Sequence[QAction]]
"""The top bar's buttons: those on the left, in the middle and on the right."""


class PlayScreen(QWidget):
    tool_changed = Signal()

    def __init__(self, fight: Fight, toolbar: Toolbar) -> None:
        super().__init__()
        self.session = Session(fight, self)
        self.tool = CommandTool(self.session)
        self.tools: dict[str, FormTool] = {
            "command": self.tool,
            "ruler": Ruler(self.session),
            "push": PushTool(self.session),
            **{shape: TemplateTool(self.session, shape) for shape in get_args(AreaShape)},
        }
        self.tool_in_use = "command"
        self.view = MapView(fight.situation, self.tool)
        self.tool.networks = lambda: self.view.networks
        self.gestures = Gestures(self.view)
        self.action_bar = ActionBar(self.session, self.tool)
        self.turn_order = TurnOrder(fight.situation)
        self.sheet = SheetPanel()
        self.log = LogView()
        self.prompt = Prompt(self.view, self.session)
        self.outcome = Outcome(self.view, self.session)
        self.toast = Toast(self.view)
        self.strip = ArgumentsStrip(self, self.action_bar)
        self.left_panel = _panel(216, label("TURN ORDER", "heading"), self.turn_order)
        self.right_panel = _panel(300, self.sheet, label("LOG", "heading"), self.log)
        self._round = label(role="muted")
        self._followed: str | None = None

        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        grid.addWidget(self._top_bar(toolbar), 0, 0, 1, 3)
        grid.addWidget(self.left_panel, 1, 0)
        grid.addWidget(self.view, 1, 1)
        grid.addWidget(self.action_bar, 2, 0, 1, 2)
        grid.addWidget(self.right_panel, 1, 2, 2, 1)
        grid.setColumnStretch(1, 1)
        grid.setRowStretch(1, 1)
        self.setFocusProxy(self.view)

        self.session.changed.connect(self._refresh)
        self.session.refused.connect(self.toast.say)
        self.tool.token_picked.connect(self._show_sheet)
        self.turn_order.token_picked.connect(self._show_token)
        self.gestures.menu_wanted.connect(self._offer_menu)
        self.action_bar.resized.connect(self.strip.take_place)
        for name, tool in self.tools.items():
            tool.form_changed.connect(lambda name=name: self._show_form(name))
            tool.closed.connect(lambda: self.use_tool("command"))
        self._refresh([])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.strip.take_place()

    def use_tool(self, name: str) -> None:
        """Picking the tool that is in use puts it away."""
        name = "command" if name == self.tool_in_use else name
        self.tools[self.tool_in_use].reset()
        self._switch_to(name)

    def _switch_to(self, name: str) -> None:
        self.tool_in_use = name
        self.view.use(self.tools[name])
        self.view.setFocus()
        self.strip.show_form(self.tools[name])
        self.tool_changed.emit()

    def _show_form(self, name: str) -> None:
        if name == self.tool_in_use:
            self.strip.show_form(self.tools[name])
        elif name == "command" and self.tool.armed:
            self.tools[self.tool_in_use].reset()
            self._switch_to(name)

    def press(self, number: int) -> None:
        """A button of the action bar, unless the strip hides it."""
        if not self.strip.isVisible():
            self.action_bar.press(number)

    def end_turn(self) -> None:
        self.use_tool("command")
        self.action_bar.end_turn()

    def escape(self) -> None:
        """Decline a waiting question, or else drop what was being prepared."""
        question = self.session.fight.question
        if isinstance(question, Choice) and question.optional:
            self.session.answer(None)
        else:
            self.view.tool.cancel()
        self.view.setFocus()

    def point_at_next_foe(self) -> None:
        situation, actor = self.session.situation, self.tool.actor
        if actor is None:
            return
        foes = sorted(situation.foes_of(actor), key=lambda foe: situation.distance(actor, foe))
        if not foes:
            self.toast.say(f"{actor.name} has no foe left standing")
            return
        cells = [foe.cell for foe in foes]
        pointer = self.tool.overlay.pointer
        point = situation.grid.centre(
            cells[(cells.index(pointer) + 1) % len(cells) if pointer in cells else 0]
        )
        self.view.bring_into_view(point)
        self.view.setFocus()
        self.gestures.point_at(point)

    def _top_bar(self, toolbar: Toolbar) -> QFrame:
        bar = QFrame()
        bar.setObjectName("panel")
        row = QHBoxLayout(bar)
        row.setContentsMargins(8, 2, 8, 4)
        row.setSpacing(3)
        has_devices = bool(self.session.situation.state.devices)
        for number, actions in enumerate(toolbar):
            for action in (each for each in actions if has_devices or each.objectName() != "networks"):
                tool_button = QToolButton()
                tool_button.setIconSize(QSize(22, 22))
                tool_button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
                tool_button.setProperty("role", "flat")
                tool_button.setDefaultAction(action)
                tool_button.setAccessibleName(action.iconText())
                row.addWidget(tool_button)
            if number == 0:
                row.addSpacing(8)
                row.addWidget(ElidedLabel(self.session.fight.stage.scenario.name, "title"))
                row.addSpacing(10)
                row.addWidget(self._round)
            if number < len(toolbar) - 1:
                row.addStretch()
        return bar

    def _refresh(self, entries: Sequence[Entry]) -> None:
        situation, question = self.session.situation, self.session.fight.question
        combat, active = situation.state.combat, situation.active
        self._round.setText(f"Round {combat.round}" if combat and active else "Nobody is in the fight")
        self.view.show_situation(situation, (cue for entry in entries for cue in entry.cues))
        self.turn_order.show_situation(situation)
        self.log.show_entries(self.session.fight.log)
        self.toast.hide()
        focus = situation.token(question.token) if question else active
        if focus:
            (self._show_sheet if focus.id == self._followed else self._show_token)(focus.id)
            self._followed = focus.id
        self.prompt.refresh()
        self.outcome.refresh()

    def _show_sheet(self, id: str) -> None:
        self.sheet.show_token(self.session.situation, self.session.situation.token(id))

    def _show_token(self, id: str) -> None:
        self._show_sheet(id)
        self.view.bring_into_view(self.session.situation.grid.centre(self.session.situation.token(id).cell))

    def _offer_menu(self, point: Point) -> None:
        situation = self.session.situation
        if self.tools[self.tool_in_use].title:
            self.view.tool.cancel()
            return
        if token := token_at(situation, point):
            self._show_sheet(token.id)
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for text, command in gm_commands_at(situation, point):
            item = menu.addAction(icon(DIRECTIVES[command.action].icon), without_mnemonics(text))
            item.triggered.connect(lambda _=False, command=command: self.session.perform(command))
        for action in situation.rules.actions:
            if token and action.at_any_time and not why_unavailable(situation, token, action):
                item = menu.addAction(icon(action.icon), without_mnemonics(f"{action.label}: {token.name}"))
                item.triggered.connect(
                    lambda _=False, action=action, id=token.id: self.tool.choose(action, id)
                )
        if menu.isEmpty():
            menu.deleteLater()
            self.tool.cancel()
        else:
            menu.popup(self.view.mapToGlobal(self.view.camera.to_view(point)).toPoint())


def _panel(width: int, *parts: QWidget) -> QFrame:
    """The last part takes the spare height."""
    panel = QFrame()
    panel.setObjectName("panel")
    panel.setFixedWidth(width)
    column = QVBoxLayout(panel)
    column.setContentsMargins(10, 8, 8, 8)
    for part in parts:
        column.addWidget(part, 1 if part is parts[-1] else 0)
    return panel
