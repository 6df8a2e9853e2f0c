"""A short message at the top of the map."""

from PySide6.QtCore import Qt, QTimer

from app.canvas.view import MapView
from app.play.session import Remedy
from app.ui.layouts import hbox
from app.ui.theme import GOOD
from app.ui.widgets import Floating, button, label

_TOAST_MILLISECONDS = 2500
_MILLISECONDS_A_LETTER = 50


class Toast(Floating):
    """Shows why something was refused, with a button for any remedy."""

    def __init__(self, view: MapView) -> None:
        super().__init__(view, "refusal")
        self._view = view
        self._remedy: Remedy | None = None
        self.message = label(wrap=True)
        self._remedy_button = button("", "small", self._apply_remedy)
        hbox(self.message, self._remedy_button, on=self)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)

    def say(self, text: str, remedy: Remedy | None = None, is_good: bool = False) -> None:
        self._remedy = remedy
        self.setStyleSheet(f"#floating {{ border-color: {GOOD.name()} }}" * is_good)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, remedy is None)
        self._remedy_button.setVisible(remedy is not None)
        self._remedy_button.setText(remedy.label if remedy else "")
        self._remedy_button.setAccessibleName(self._remedy_button.text())
        self.message.setText(text)
        self.message.ensurePolished()
        wanted = self.message.fontMetrics().horizontalAdvance(text) + 8
        self.message.setFixedWidth(min(wanted, self._view.width() - (200 if remedy else 60)))
        self.setAccessibleName(text)
        self.reveal()
        self._view.put_panel(self, (self._view.width() - self.width()) // 2, 14)
        self._timer.start(_TOAST_MILLISECONDS * (2 if remedy else 1) + _MILLISECONDS_A_LETTER * len(text))

    def _apply_remedy(self) -> None:
        self.hide()
        if self._remedy:
            self._remedy.apply()
