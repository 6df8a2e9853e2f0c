"""The first thing a user sees: the scenarios to choose from."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from app.start.card import SIZE, ScenarioCard
from app.theme import icon
from app.widgets import button, label
from engine.files.bundled import bundled_scenarios

_GAP = 20


class StartScreen(QScrollArea):
    scenario_picked = Signal(Path)
    browse_wanted = Signal()

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.cards: list[ScenarioCard] = []
        self._unloaded: list[ScenarioCard] = []
        self._grid = QGridLayout()
        self._grid.setSpacing(_GAP)
        # One at a time, after the screen is up, so that thumbnails never delay it.
        self._loader = QTimer(self, interval=10)
        self._loader.timeout.connect(self._load_next)

        browse = button("Open a scenario file…")
        browse.setIcon(icon("folder-open-outline"))
        browse.clicked.connect(self.browse_wanted)
        titles = QVBoxLayout()
        titles.addWidget(label("Enfilade", "display"))
        titles.addWidget(label("Pick a fight, or drop a scenario file on this window.", "muted"))
        heading = QHBoxLayout()
        heading.addLayout(titles, 1)
        heading.addWidget(browse, alignment=Qt.AlignmentFlag.AlignBottom)
        column = QVBoxLayout()
        column.addStretch(2)
        column.addLayout(heading)
        column.addSpacing(_GAP)
        column.addLayout(self._grid)
        column.addStretch(3)
        page = QWidget()
        row = QHBoxLayout(page)
        row.addStretch()
        row.addLayout(column)
        row.addStretch()
        self.setWidget(page)
        for path in bundled_scenarios().values():
            self._add_card(path)

    def show_progress(self, progress: Mapping[Path, str]) -> None:
        """Mark the scenarios that have a fight under way, adding a card for any that lacks one."""
        for path in progress:
            if all(card.path != path for card in self.cards):
                self._add_card(path)
        for card in self.cards:
            card.progress = progress.get(card.path, "")
            card.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _add_card(self, path: Path) -> None:
        card = ScenarioCard(path)
        card.clicked.connect(lambda: self.scenario_picked.emit(path))
        self.cards.append(card)
        self._unloaded.append(card)
        self._loader.start()
        self._arrange()

    def _arrange(self) -> None:
        columns = max((self.width() - 2 * _GAP) // (SIZE.width() + _GAP), 1)
        for number, card in enumerate(self.cards):
            self._grid.removeWidget(card)
            self._grid.addWidget(card, *divmod(number, columns))

    def _load_next(self) -> None:
        card = self._unloaded.pop(0)
        if not self._unloaded:
            self._loader.stop()
        card.load()
