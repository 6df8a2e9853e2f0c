"""The keys of the table display. They are the GM's keys for the same things."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut

from app.play.screen import FightScreen
from engine.fight.state.questions import Choice


class TableKeys:
    def __init__(self, screen: FightScreen, more: Mapping[str, Callable[[], object]]) -> None:
        self._screen, bar = screen, screen.action_bar
        slots: dict[str, Callable[[], object]] = {
            **{str(number): partial(screen.press, number) for number in range(1, 10)},
            "E": bar.end_turn,
            "Shift+Up": partial(bar.take, "fly-up"),
            "Shift+Down": partial(bar.take, "fly-down"),
            "Shift+L": partial(bar.take, "land"),
            "PgUp": partial(screen.step_level, 1),
            "PgDown": partial(screen.step_level, -1),
            "Esc": self._escape,
            **more,
        }
        self._shortcuts = [QShortcut(QKeySequence(key), screen) for key in slots]
        for shortcut, slot in zip(self._shortcuts, slots.values(), strict=True):
            shortcut.setAutoRepeat(False)
            shortcut.activated.connect(slot)

    def set_enabled(self, is_on: bool) -> None:
        for each in self._shortcuts:
            each.setEnabled(is_on)

    def _escape(self) -> None:
        screen, question = self._screen, self._screen.session.question
        if isinstance(question, Choice) and question.optional:
            screen.session.answer(None)
        else:
            screen.text_page.hide()
            screen.tool.cancel()
