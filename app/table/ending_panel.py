"""Victory or defeat, with figures of the fight. It lies under the map, so it hides no token."""

from PySide6.QtCore import QMargins, Qt
from PySide6.QtWidgets import QFrame

from app.ui.layouts import hbox, vbox
from app.ui.widgets import ElidedLabel, button, clear
from engine.fight.session.ending import Ending


class EndingPanel(QFrame):
    def __init__(self, scale: float) -> None:
        super().__init__()
        self.setObjectName("ending")
        self.setAccessibleName("Ending")
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self._ending: Ending | None = None
        self.title, self._reason = ElidedLabel(role="verdict"), ElidedLabel(role="title")
        self._figures = hbox(spacing=round(22 * scale))
        heading = hbox(
            self.title, (self._reason, 1), button("Play on", "", self.hide), spacing=round(20 * scale)
        )
        vbox(heading, self._figures, on=self, margins=QMargins(28, 6, 16, 10) * scale, spacing=0)
        self.hide()

    def show_ending(self, ending: Ending | None) -> None:
        """Once closed, it stays so until the verdict or its reason changes."""
        earlier, self._ending = self._ending, ending
        if ending is None:
            self.hide()
        elif ending != earlier:
            self.title.setText(ending.verdict.upper())
            self._reason.setText(ending.reason)
            clear(self._figures)
            for value, name in ending.figures:
                figure = vbox(ElidedLabel(value, "score"), ElidedLabel(name, "scored"), spacing=0)
                self._figures.addLayout(figure)
            self._figures.addStretch()
            for each in (self, self.title):
                each.setProperty("verdict", ending.verdict)
                each.style().polish(each)
            if earlier is None or (earlier.verdict, earlier.reason) != (ending.verdict, ending.reason):
                self.show()
                self.raise_()
