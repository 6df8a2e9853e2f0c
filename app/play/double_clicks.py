"""Drops the second half of a double click, which would spend a second action or end a second turn."""

from collections import deque

from PySide6.QtCore import QEvent, QObject, QPointF
from PySide6.QtGui import QMouseEvent, QWindow

_SAME_SPOT = 30


class DoubleClickGuard(QObject):
    """Install it on the buttons to guard, and on their window's handle, where it sees every press."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._presses = deque([QPointF(), QPointF()], maxlen=2)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent):
            return False
        if isinstance(watched, QWindow):
            if event.type() == QEvent.Type.MouseButtonPress:
                self._presses.append(event.position())
            return False
        # Qt takes any two quick taps for a double click, however far apart they are.
        first, second = self._presses
        return (
            event.type() == QEvent.Type.MouseButtonDblClick
            and (second - first).manhattanLength() < _SAME_SPOT
        )
