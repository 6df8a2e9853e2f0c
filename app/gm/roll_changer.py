"""A keypad with which the GM changes a roll of the last action."""

from PySide6.QtWidgets import QVBoxLayout, QWidget

from app.play.gm_session import GmSession
from app.play.keypad import Keypad
from app.ui.widgets import Floating, button, clear, label
from engine.fight.state.questions import Answer


class RollChanger(Floating):
    def __init__(self, parent: QWidget, session: GmSession) -> None:
        super().__init__(parent, "question")
        self.setAccessibleName("Change a roll")
        self.setFixedWidth(300)
        self._parent, self._session = parent, session
        self._column = QVBoxLayout(self)
        session.changed.connect(self.hide)

    def ask(self, number: int) -> None:
        fight = self._session.fight
        roll = fight.rolls[number].roll
        assert roll
        clear(self._column)

        def change(answer: Answer) -> None:
            self._session.run_step(lambda: fight.change_roll(number, answer))

        keypad, leave = Keypad(roll), button("Roll for me", "", lambda: change(None))
        keypad.entered.connect(change)
        for part in (label("Change the roll", "title"), keypad, leave, button("Cancel", "", self.hide)):
            self._column.addWidget(part)
        self.reveal()
        self.move(
            self._parent.width() - self.width() - 10, max(self._parent.height() - self.height() - 10, 0)
        )
        keypad.setFocus()
