"""What the players see and touch: the map, the turn order, their actions, a sheet and the last results."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QHBoxLayout, QScroller, QToolButton, QVBoxLayout, QWidget

from app.canvas.gestures import Gestures
from app.play.action_bar import ActionBar, fill_with_free_actions
from app.play.arguments_strip import ArgumentsStrip
from app.play.command_tool import CommandTool
from app.play.log_view import LogView
from app.play.notices import Prompt, Toast
from app.play.sheet import SheetPanel
from app.play.turn_order import TurnOrder
from app.table.map_view import TableMap
from app.table.session import TableSession
from app.theme import FAINT, TEXT, icon, style_sheet
from app.widgets import ElidedLabel, button, icon_button, label, panel_frame, popup
from engine.fight.log import Entry
from engine.fight.state import Token

_ZOOM_STEP = 1.3
_SIDE_WIDTH = 250
_STATUS_WIDTH = 170
_ICON = 26


class TableScreen(QWidget):
    def __init__(self, session: TableSession, scale: float) -> None:
        super().__init__()
        self.setStyleSheet(style_sheet("theme.qss", scale) + style_sheet("table.qss", scale))
        self.session, self.scale = session, scale
        self.tool = CommandTool(session)
        self.view = TableMap(session.situation, self.tool, scale)
        self.tool.networks = lambda: self.view.networks
        self.gestures = Gestures(self.view)
        self.action_bar = ActionBar(session, self.tool, scale)
        self.turn_order = TurnOrder(session.situation, scale)
        self.sheet = SheetPanel(scale)
        self.sheet.buttons = self._sheet_buttons
        self.log = LogView(scale)
        self.prompt = Prompt(self.view, session)
        self.toast = Toast(self.view)
        self.strip = ArgumentsStrip(self, self.action_bar)
        self.status, self._round = ElidedLabel(role="title"), label(role="muted")
        self._side = self._side_panel()
        self._undo = icon_button("Undo", "undo", session.undo, round(_ICON * scale))
        self._waypoints = self._switch("Add waypoints", "map-marker-path")
        self._followed: str | None = None

        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        grid.addWidget(self._top_bar(), 0, 0, 1, 2)
        grid.addWidget(self.view, 1, 0)
        grid.addWidget(self._side, 1, 1)
        grid.addWidget(self.action_bar, 2, 0, 1, 2)
        grid.setColumnStretch(0, 1)
        grid.setRowStretch(1, 1)

        session.changed.connect(self._refresh)
        session.refused.connect(self.toast.say)
        self.tool.token_picked.connect(self._show_sheet)
        self.tool.form_changed.connect(self._show_form)
        self.turn_order.token_picked.connect(self._show_sheet)
        self.gestures.menu_wanted.connect(self.tool.cancel)
        self.action_bar.resized.connect(self.strip.take_place)
        self._waypoints.toggled.connect(lambda is_on: setattr(self.gestures, "adds_waypoints", is_on))
        self._refresh([])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.strip.take_place()

    def _switch(self, name: str, icon_name: str) -> QToolButton:
        switch = icon_button(name, icon_name, lambda: None, round(_ICON * self.scale))
        switch.setCheckable(True)
        return switch

    def _top_bar(self) -> QFrame:
        order, side = self.turn_order, round(_ICON * self.scale)
        order.setFlow(TurnOrder.Flow.LeftToRight)
        order.setHorizontalScrollMode(TurnOrder.ScrollMode.ScrollPerPixel)
        order.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        order.setFixedHeight(round(52 * self.scale))
        for scrolled in (order, self.log):
            QScroller.grabGesture(scrolled.viewport(), QScroller.ScrollerGestureType.LeftMouseButtonGesture)
        self.status.setFixedWidth(round(_STATUS_WIDTH * self.scale))
        folder = self._switch("Sheet and results", "dock-right")
        folder.setChecked(True)
        folder.toggled.connect(self._side.setVisible)
        bar, heading = panel_frame(), QVBoxLayout()
        heading.setSpacing(0)
        heading.addWidget(self.status)
        heading.addWidget(self._round)
        row = QHBoxLayout(bar)
        row.setContentsMargins(14, 6, 8, 4)
        row.addLayout(heading)
        row.addWidget(order, 1)
        zoom_in = icon_button("Zoom in", "magnify-plus-outline", lambda: self.view.zoom(_ZOOM_STEP), side)
        zoom_out = icon_button(
            "Zoom out", "magnify-minus-outline", lambda: self.view.zoom(1 / _ZOOM_STEP), side
        )
        for each in (self._undo, self._waypoints, zoom_in, zoom_out, folder):
            row.addWidget(each)
        return bar

    def _side_panel(self) -> QFrame:
        panel = panel_frame()
        panel.setFixedWidth(round(_SIDE_WIDTH * self.scale))
        column = QVBoxLayout(panel)
        column.addWidget(self.sheet)
        column.addWidget(label("LAST RESULTS", "heading"))
        column.addWidget(self.log, 1)
        self.log.setMinimumHeight(round(150 * self.scale))
        return panel

    def _sheet_buttons(self, token: Token) -> list[QWidget]:
        situation = self.session.situation
        if token.side != situation.viewer or token is situation.active:
            return []
        opener = button("Act out of turn")

        def offer() -> None:
            menu = popup(self)
            fill_with_free_actions(menu, self.tool, situation, token)
            if menu.isEmpty():
                menu.addAction("Nothing can be done out of turn").setEnabled(False)
            menu.popup(opener.mapToGlobal(opener.rect().bottomLeft()))

        opener.clicked.connect(offer)
        return [opener]

    def _refresh(self, entries: Sequence[Entry]) -> None:
        frame, acting = self.session.frame, self.session.acting
        view, question = frame.view, frame.question
        focus = view.token(question.token) if question else acting
        waiting = f"{focus.name} must answer" if focus and question else "Waiting for the GM"
        self.status.setText(
            waiting if frame.is_waiting else f"{view.active.name}'s turn" if view.active else "The GM's turn"
        )
        self._round.setText(f"Round {view.state.combat.round}" if view.state.combat else "")
        self.view.show_situation(view, (cue for entry in entries for cue in entry.cues))
        self.turn_order.show_situation(view)
        self.log.show_lines((0, entry) for entry in frame.lines)
        self._undo.setIcon(icon("undo", TEXT if frame.can_undo else FAINT))
        self._waypoints.setChecked(False)
        self.gestures.forget_tap()
        self.toast.hide()
        own = (token.id for token in view.tokens if token.side == view.viewer)
        candidates = (focus and focus.id != self._followed and focus.id, self.sheet.token, *own)
        if shown := next((id for id in candidates if id in view.state.tokens), None):
            self._show_sheet(str(shown))
        self.sheet.setVisible(shown is not None)
        self._followed = focus.id if focus else None
        self.prompt.refresh()

    def _show_form(self) -> None:
        self.gestures.forget_tap()
        self.strip.show_form(self.tool)

    def _show_sheet(self, id: str) -> None:
        self.sheet.show_token(self.session.situation, self.session.situation.token(id))
