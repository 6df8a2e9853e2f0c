"""Pings the map on the table display, and drags the part of it that is shown there."""

from PySide6.QtCore import Signal

from app.play.clicking.form_tool import FormTool
from app.play.session import Session
from engine.space.units import Point


class PingTool(FormTool):
    title = "Point for the players"
    hint = "Click to ping. Drag to move the table display's frame"
    pinged = Signal(object)
    dragged = Signal(float, float)
    """Carries the distance in cells, across and down."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._held_at: Point | None = None

    def grabs(self, point: Point) -> bool:
        return True

    def start_drag(self, point: Point) -> None:
        self._held_at = point

    def hover(self, point: Point | None) -> None:
        if point and self._held_at:
            self.dragged.emit(point[0] - self._held_at[0], point[1] - self._held_at[1])
            self._held_at = point

    def click(self, point: Point) -> None:
        if self._held_at is None:
            self.pinged.emit(point)
        self._held_at = None
