"""The GM's action tool, which also opens the notes that are pinned to the map."""

import math

from PySide6.QtCore import Signal

from app.canvas.layers.props_and_labels import NOTE_RADIUS
from app.canvas.painting.overlay import Card, Overlay
from app.play.clicking.action_tool import ActionTool
from app.play.clicking.proposals import token_at
from engine.scenario.model import NoteSpec
from engine.space.units import Point


class GmActionTool(ActionTool):
    note_opened = Signal(str, str)

    def hover(self, point: Point | None) -> None:
        if note := self._note_at(point):
            super().hover(None)
            self.show(Overlay(card=Card(note.point, note.title, (("Note", "click to read"),))))
        else:
            super().hover(point)

    def click(self, point: Point) -> None:
        if note := self._note_at(point):
            self.note_opened.emit(note.title, note.text)
        else:
            super().click(point)

    def _note_at(self, point: Point | None) -> NoteSpec | None:
        situation = self._session.situation
        if point is None or self.chosen_action or self._is_dragging or self._session.is_waiting:
            return None
        notes = (
            each
            for each in situation.scenario.maps[situation.shown_level].notes
            if math.dist(each.point, point) <= NOTE_RADIUS
        )
        return next((each for each in notes if not token_at(situation, point)), None)
