"""Makes Enter on the map confirm a complete form, where a click would unpick a target."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent

from app.canvas.view import MapView
from app.play.clicking.form_tool import FormTool


class EnterKey(QObject):
    """Create this after the view's Gestures, so that it sees the key first."""

    def __init__(self, view: MapView) -> None:
        super().__init__(view)
        self._view = view
        view.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.KeyPress or not isinstance(event, QKeyEvent):
            return False
        tool, is_enter = self._view.tool, event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and isinstance(tool, FormTool) and tool.confirms_on_enter:
            tool.confirm()
            return True
        return False
