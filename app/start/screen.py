"""The first thing a user sees: the fights to go on with, and the scenarios to choose from."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QFile, Qt, QTimer, Signal
from PySide6.QtGui import QCursor, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from app.folders import fights_folder
from app.start.card import SIZE, Card, FightCard, ScenarioCard
from app.theme import icon
from app.widgets import add_item, button, clear, label, popup
from engine.files.bundled import bundled_scenarios
from engine.files.fight_file import Listing

_GAP = 20


class StartScreen(QScrollArea):
    picked = Signal(Path)
    browse_wanted = Signal()

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.fights: list[Card] = []
        self.cards: list[Card] = [self._wired(ScenarioCard(path)) for path in bundled_scenarios().values()]
        self._unloaded = list(self.cards)
        self._fights_grid, self._scenarios_grid = QGridLayout(), QGridLayout()
        self._fights_heading, self._more = label("YOUR FIGHTS", "heading"), button("Show all", "small")
        self._more.setCheckable(True)
        self._more.toggled.connect(self._arrange)
        # One at a time, after the screen is up, so that thumbnails never delay it.
        self._loader = QTimer(self, interval=10)
        self._loader.timeout.connect(self._load_next)

        browse = button("Open a file…")
        browse.setIcon(icon("folder-open-outline"))
        browse.clicked.connect(self.browse_wanted)
        titles = QVBoxLayout()
        titles.addWidget(label("Enfilade", "display"))
        titles.addWidget(label("Pick a fight, or drop a file on this window.", "muted"))
        heading, fights_heading = QHBoxLayout(), QHBoxLayout()
        heading.addLayout(titles, 1)
        heading.addWidget(browse, alignment=Qt.AlignmentFlag.AlignBottom)
        fights_heading.addWidget(self._fights_heading, 1)
        fights_heading.addWidget(self._more)
        column = QVBoxLayout()
        column.addStretch(2)
        column.addLayout(heading)
        column.addSpacing(_GAP // 2)
        column.addLayout(fights_heading)
        column.addLayout(self._fights_grid)
        column.addSpacing(_GAP // 2)
        column.addWidget(label("NEW FIGHT", "heading"))
        column.addLayout(self._scenarios_grid)
        column.addStretch(3)
        page = QWidget()
        row = QHBoxLayout(page)
        row.addStretch()
        row.addLayout(column)
        row.addStretch()
        self.setWidget(page)

    def list_fights(self, recent: list[Path], open_one: Listing | None) -> None:
        """Those in Enfilade's own folder and those opened lately, the last played first."""
        dates = {}
        for path in (*fights_folder().glob("*.fight"), *(each for each in recent if each.suffix == ".fight")):
            with suppress(OSError):
                dates[path.resolve()] = path.stat().st_mtime
        clear(self._fights_grid)
        self.fights = [
            self._wired(
                FightCard(path, dates[path], open_one if open_one and open_one.path == path else None)
            )
            for path in sorted(dates, key=lambda path: -dates[path])
        ]
        for card in (card for card in self.fights if not (open_one and open_one.path == card.path)):
            card.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            card.customContextMenuRequested.connect(lambda _, card=card: self._offer_menu(card))
        self._unloaded = self.fights + [card for card in self._unloaded if card in self.cards]
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _wired(self, card: Card) -> Card:
        card.clicked.connect(lambda: self.picked.emit(card.path))
        return card

    def _offer_menu(self, card: Card) -> None:
        def discard() -> None:
            if QFile(card.path).moveToTrash():
                self.fights.remove(card)
                card.hide()
                self._arrange()

        menu = popup(self)
        add_item(menu, "Move to the trash", "delete-outline", discard)
        menu.popup(QCursor.pos())

    def _arrange(self) -> None:
        columns = max((self.width() - 2 * _GAP) // (SIZE.width() + _GAP), 1)
        for grid, cards in ((self._fights_grid, self.fights), (self._scenarios_grid, self.cards)):
            grid.setSpacing(_GAP)
            grid.setAlignment(Qt.AlignmentFlag.AlignLeft)
            for number, card in enumerate(cards):
                grid.removeWidget(card)
                grid.addWidget(card, *divmod(number, columns))
                card.setVisible(cards is self.cards or number < columns or self._more.isChecked())
        self._fights_heading.setVisible(bool(self.fights))
        self._more.setVisible(len(self.fights) > columns)
        self._loader.start()

    def _load_next(self) -> None:
        card = next((card for card in self._unloaded if card.isVisible()), None)
        if card is None:
            self._loader.stop()
        else:
            self._unloaded.remove(card)
            card.load()

    def showEvent(self, event: QShowEvent) -> None:
        self._loader.start()
