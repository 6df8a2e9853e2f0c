"""Keeps plain keys from acting as shortcuts while a form has the keyboard."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QComboBox, QWidget

_IS_FORM = "is_form"
_COMMAND_KEYS = (
    Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier
)
_ERASING_KEYS = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)


def mark_as_form(widget: QWidget) -> None:
    widget.setProperty(_IS_FORM, True)


class TypingGuard(QObject):
    """Qt does this for text fields alone. It watches only the focused widget, as a filter on all is slow."""

    def __init__(self, application: QApplication) -> None:
        super().__init__(application)
        application.focusChanged.connect(self._follow)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            is_typed = event.key() < Qt.Key.Key_Escape or event.key() in _ERASING_KEYS
            if is_typed and not event.modifiers() & _COMMAND_KEYS:
                event.accept()
                return True
        return False

    def _follow(self) -> None:
        focused = holder = QApplication.focusWidget()
        while holder and not (isinstance(holder, QComboBox) or holder.property(_IS_FORM)):
            holder = None if holder.isWindow() else holder.parentWidget()
        if focused and holder:
            focused.installEventFilter(self)
