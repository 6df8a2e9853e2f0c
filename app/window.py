"""The main window: the start screen, and the fights that have been opened from it."""

import secrets
from pathlib import Path
from typing import Any, cast

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QFileDialog, QMainWindow, QMenu, QMessageBox, QStackedWidget

from app.menus import Menus
from app.play.screen import PlayScreen
from app.start.screen import StartScreen
from app.theme import ACCENT, icon
from app.widgets import without_mnemonics
from engine.fight.fight import Fight
from engine.files.loading import load
from engine.files.problems import BadFile
from engine.scenario.wording import sentence

_FIRST_SIZE = QSize(1600, 900)
_FRAME = QSize(16, 48)
_MOST_RECENT_FILES = 8
_MOST_PROBLEMS_SHOWN = 8


class MainWindow(QMainWindow):
    def __init__(self, settings: QSettings, seed: int | None = None) -> None:
        super().__init__()
        self._settings, self._seed = settings, seed
        self._fights: dict[Path, PlayScreen] = {}
        self._abandoned: dict[Path, PlayScreen] = {}
        self._seeds: dict[Path, int] = {}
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
        actions = self.menus.actions
        self._recent = QMenu("Open &recent", self)
        self._recent.aboutToShow.connect(self._list_recent_files)
        self.menus.menus["&File"].insertMenu(actions["home"], self._recent)
        actions["open"].triggered.connect(self._browse)
        actions["home"].triggered.connect(self.show_start)
        actions["restart"].triggered.connect(self._restart)
        actions["go-back"].triggered.connect(self._go_back)
        actions["quit"].triggered.connect(self.close)
        self.start.scenario_picked.connect(self.open)
        self.start.browse_wanted.connect(self._browse)
        self.show_start()

    @property
    def play(self) -> PlayScreen | None:
        page = self._pages.currentWidget()
        return page if isinstance(page, PlayScreen) else None

    def open(self, path: Path, afresh: bool = False) -> str | None:
        """Go back to the fight on this scenario if one is under way. Returns what was wrong with the file."""
        path = path.resolve()
        earlier = self._fights.get(path)
        if afresh or earlier is None or not _is_under_way(earlier):
            if afresh or path not in self._seeds:
                self._seeds[path] = secrets.randbits(48) if self._seed is None else self._seed
            try:
                setup = load(path, self._seeds[path])
            except BadFile as error:
                self._report(path, error)
                return str(error)
            self._fights[path] = self._add_screen(Fight(setup.stage, setup.state))
            if earlier and _is_under_way(earlier):
                forgotten = self._abandoned.get(path)
                self._abandoned[path], earlier = earlier, forgotten
            if earlier:
                self._pages.removeWidget(earlier)
                earlier.deleteLater()
        screen = self._fights[path]
        self.menus.actions["go-back"].setEnabled(path in self._abandoned)
        self.menus.apply_settings(screen)
        self._pages.setCurrentWidget(screen)
        screen.setFocus()
        # Qt reads [*] in a title as a placeholder, unless it is doubled.
        self.setWindowTitle(f"{screen.session.fight.stage.scenario.name.replace('[*]', '[*][*]')} – Enfilade")
        self.menus.refresh()
        recent = dict.fromkeys([str(path), *self._recent_files()])
        self._settings.setValue("files/recent", list(recent)[:_MOST_RECENT_FILES])
        return None

    def show_start(self) -> None:
        combats = {
            path: screen.session.situation.state.combat
            for path, screen in self._fights.items()
            if _is_under_way(screen)
        }
        self.start.show_progress(
            {path: f"Resume round {combat.round}" for path, combat in combats.items() if combat}
        )
        self._pages.setCurrentWidget(self.start)
        self.setWindowTitle("Enfilade")
        self.menus.actions["go-back"].setEnabled(False)
        self.menus.refresh()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.open(Path(next(url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile())))

    def closeEvent(self, event: QCloseEvent) -> None:
        self._settings.setValue("window/geometry", self.saveGeometry())

    def _add_screen(self, fight: Fight) -> PlayScreen:
        screen = PlayScreen(fight, self.menus.toolbar)
        screen.session.changed.connect(lambda _: self.menus.refresh())
        screen.tool_changed.connect(self.menus.refresh)
        screen.outcome.restart_wanted.connect(self._restart)
        screen.outcome.leave_wanted.connect(self.show_start)
        self._pages.addWidget(screen)
        return screen

    @property
    def _path(self) -> Path:
        return next(path for path, screen in self._fights.items() if screen is self.play)

    def _restart(self) -> None:
        self.open(self._path, afresh=True)

    def _go_back(self) -> None:
        path = self._path
        self._fights[path], self._abandoned[path] = self._abandoned[path], self._fights[path]
        self.open(path)

    def _browse(self) -> None:
        folder = str(Path(next(iter(self._recent_files()), ".")).parent)
        name, _ = QFileDialog.getOpenFileName(
            self, "Open a scenario", folder, "Scenarios (*.json);;All files (*)"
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

    def _report(self, path: Path, error: BadFile) -> None:
        lines = [
            ": ".join(
                filter(None, (problem.place, problem.cause if problem.place else sentence(problem.cause)))
            )
            for problem in error.problems
        ]
        box = QMessageBox(QMessageBox.Icon.Warning, "Enfilade", "", parent=self)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText("\n\n".join([f"{path.name} cannot be opened.", *lines[:_MOST_PROBLEMS_SHOWN]]))
        if len(lines) > _MOST_PROBLEMS_SHOWN:
            box.setDetailedText(str(error))
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()


def _is_under_way(screen: PlayScreen) -> bool:
    return screen.session.fight.can_undo or screen.session.fight.can_redo
