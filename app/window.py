"""The main window: the start screen, and the fight that has been opened from it."""

import secrets
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from PySide6.QtCore import QByteArray, QSettings, QSize
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QFileDialog, QMainWindow, QMenu, QStackedWidget

from app import filing
from app.menus import Menus
from app.play.screen import PlayScreen
from app.start.screen import StartScreen
from app.table.display import TableDisplay
from app.table.menu import TableMenu
from app.theme import ACCENT, icon
from app.widgets import without_mnemonics
from engine.fight.fight import Fight
from engine.files.database import is_fight_file
from engine.files.fight_file import FightFile
from engine.files.loading import load
from engine.scenario.problems import BadFile

_FIRST_SIZE = QSize(1600, 900)
_FRAME = QSize(16, 48)
_MOST_RECENT_FILES = 12


class MainWindow(QMainWindow):
    def __init__(self, settings: QSettings, seed: int | None = None) -> None:
        super().__init__()
        self._settings, self._seed = settings, seed
        self._fight: PlayScreen | None = None
        """The one that is open, on screen or not."""
        self.fills_small_screen = False
        self.start = StartScreen()
        self._pages = QStackedWidget()
        self._pages.addWidget(self.start)
        self.setCentralWidget(self._pages)
        self.setAcceptDrops(True)
        self.setWindowIcon(icon("target", ACCENT))
        self.setMinimumSize(900, 560)
        if not self.restoreGeometry(cast(QByteArray, settings.value("window/geometry", QByteArray()))):
            room = self.screen().availableSize() - _FRAME
            self.resize(room.boundedTo(_FIRST_SIZE))
            self.fills_small_screen = room.boundedTo(_FIRST_SIZE) != _FIRST_SIZE

        self.menus = Menus(self, settings, lambda: self.play)
        self.table = TableDisplay(self, settings)
        self.table_menu = TableMenu(self, self.table, lambda: self.play)
        self.menuBar().addMenu(self.table_menu)
        actions = self.menus.actions
        actions["display"] = self.table_menu.switch
        self._recent = QMenu("Open &recent", self)
        self._recent.aboutToShow.connect(self._list_recent_files)
        self.menus.menus["&File"].insertMenu(actions["home"], self._recent)
        actions["open"].triggered.connect(self._browse)
        actions["home"].triggered.connect(self.show_start)
        actions["restart"].triggered.connect(self._restart)
        actions["save-as"].triggered.connect(lambda: self.play and filing.save_as(self.play))
        actions["export-log"].triggered.connect(lambda: filing.export_log(self.play) if self.play else None)
        actions["quit"].triggered.connect(self.close)
        self.table.noticed.connect(self.tell)
        self.start.picked.connect(self.open)
        self.start.browse_wanted.connect(self._browse)
        self.show_start()

    @property
    def play(self) -> PlayScreen | None:
        page = self._pages.currentWidget()
        return page if isinstance(page, PlayScreen) else None

    def open(self, path: Path) -> str | None:
        """A scenario starts a new fight, and a fight goes on. Returns what was wrong with the file."""
        path, file = path.resolve(), self._fight.session.file if self._fight else None
        if self._fight and file and file.path == path:
            self._show(self._fight)
            return None
        try:
            if is_fight_file(path):
                file = FightFile.open(path)
                self._take_up(file.fight, file)
            else:
                setup = load(path, self._new_seed())
                self._take_up(Fight(setup.stage, setup.state), None)
        except BadFile as error:
            filing.report(self, path, error, self.open)
            return str(error)
        self._remember(path)
        return None

    def show_start(self) -> None:
        if self._fight:
            if not filing.may_leave(self._fight):
                return
            filing.keep_thumbnail(self._fight)
        self.table.attach(None)
        file = self._fight.session.file if self._fight else None
        self.start.list_fights([Path(name) for name in self._recent_files()], file.listing if file else None)
        self._pages.setCurrentWidget(self.start)
        self.setWindowTitle("Enfilade")
        self.menus.refresh()

    def tell(self, text: str) -> None:
        if self.play:
            self.play.toast.say(text)
        else:
            filing.warn(self, text)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.open(Path(next(url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile())))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.play and not filing.may_leave(self.play):
            event.ignore()
            return
        self._settings.setValue("window/geometry", self.saveGeometry())
        self.table.close()
        self._put_away()

    def _new_seed(self) -> int:
        return secrets.randbits(48) if self._seed is None else self._seed

    def _take_up(self, fight: Fight, file: FightFile | None) -> None:
        if self.play and not filing.may_leave(self.play):
            if file:
                file.close()
            return
        screen = filing.screen_for(fight, file, self.menus.toolbar)
        self._put_away()
        self._fight = screen
        screen.session.changed.connect(self.menus.refresh)
        screen.session.file_changed.connect(self._note_file)
        screen.tool_changed.connect(self.menus.refresh)
        screen.outcome.restart_wanted.connect(self._restart)
        screen.outcome.leave_wanted.connect(self.show_start)
        screen.table_status.clicked.connect(self.table_menu.press_status)
        self._pages.addWidget(screen)
        self._show(screen)
        if file and file.notice:
            self.tell(file.notice)

    def _put_away(self) -> None:
        self.table.attach(None)
        if self._fight:
            filing.keep_thumbnail(self._fight)
            self._fight.session.close()
            self._pages.removeWidget(self._fight)
            self._fight.deleteLater()
        self._fight = None

    def _show(self, screen: PlayScreen) -> None:
        self.menus.apply_settings(screen)
        self._pages.setCurrentWidget(screen)
        (screen.prompt.refresh if screen.session.question else screen.setFocus)()
        # Qt reads [*] in a title as a placeholder, unless it is doubled.
        self.setWindowTitle(f"{screen.session.fight.stage.scenario.name.replace('[*]', '[*][*]')} – Enfilade")
        self.menus.refresh()
        self.table.attach(screen)

    def _restart(self) -> None:
        if self.play:
            fight = self.play.session.fight
            self._take_up(Fight(fight.stage, replace(fight.records[0].state, seed=self._new_seed())), None)

    def _note_file(self) -> None:
        if self._fight and self._fight.session.file:
            filing.keep_thumbnail(self._fight)
            self._remember(self._fight.session.file.path)

    def _remember(self, path: Path) -> None:
        recent = dict.fromkeys([str(path), *self._recent_files()])
        self._settings.setValue("files/recent", list(recent)[:_MOST_RECENT_FILES])

    def _browse(self) -> None:
        folder = str(Path(next(iter(self._recent_files()), ".")).parent)
        name, _ = QFileDialog.getOpenFileName(
            self, "Open", folder, "Scenarios and fights (*.json *.fight);;All files (*)"
        )
        if name:
            self.open(Path(name))

    def _recent_files(self) -> list[str]:
        stored: Any = self._settings.value("files/recent", [], list)
        return [str(name) for name in stored]

    def _list_recent_files(self) -> None:
        self._recent.clear()
        for name in self._recent_files():
            item = self._recent.addAction(without_mnemonics(Path(name).name))
            item.triggered.connect(lambda _=False, name=name: self.open(Path(name)))
        if self._recent.isEmpty():
            self._recent.addAction("Nothing yet").setEnabled(False)
