"""The fight that is open in the main window: starting, restarting and closing it."""

import secrets
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QStackedWidget

from app.gm.screen import GmScreen, Toolbar
from app.play.gm_session import GmSession
from app.window import fight_files
from engine.fight.session.fight import Fight
from engine.files.fights.fight_file import FightFile
from engine.files.scenarios.loading import ScenarioSetup


class FightMode(QObject):
    opened = Signal(object)
    """Carries a new GmScreen, to be connected and shown."""
    closing = Signal()
    file_created = Signal(Path)
    file_replaced = Signal(Path, Path, bool)
    """Carries the new file, the previous file, and whether the fight was restarted in between."""

    def __init__(
        self, pages: QStackedWidget, toolbar: Toolbar, close_editor: Callable[[], bool], seed: int | None
    ) -> None:
        super().__init__(pages)
        self._pages, self._toolbar, self._close_editor, self._seed = pages, toolbar, close_editor, seed
        self.screen: GmScreen | None = None
        """The open fight, even while another page is in front."""
        self._previous_file: tuple[Path, bool] | None = None
        """Where the fight was last saved, and whether it has been restarted since."""

    @property
    def session(self) -> GmSession | None:
        return self.screen.session if self.screen else None

    @property
    def file(self) -> FightFile | None:
        return self.session.file if self.session else None

    @property
    def is_play_test(self) -> bool:
        return bool(self.session and self.session.is_play_test)

    def new_seed(self) -> int:
        return secrets.randbits(48) if self._seed is None else self._seed

    def open(
        self, fight: Fight, file: FightFile | None = None, is_play_test: bool = False
    ) -> GmScreen | None:
        """Replace the open fight. Returns None if the user would rather keep what is open."""
        if not self.may_close() or not (is_play_test or self._close_editor()):
            if file:
                file.close()
            return None
        screen = fight_files.screen_for(fight, file, self._toolbar, self._pages)
        self.close()
        self.screen, screen.session.is_play_test = screen, is_play_test
        self._previous_file = (file.path, False) if file else None
        screen.session.file_changed.connect(self._note_file)
        screen.outcome.restart_wanted.connect(self.restart)
        self._pages.addWidget(screen)
        self.opened.emit(screen)
        screen.session.show_file_notice()
        return screen

    def start(self, setup: ScenarioSetup, is_play_test: bool = False) -> GmScreen | None:
        return self.open(Fight(setup.loaded, setup.state), None, is_play_test)

    def start_and_save(self, setup: ScenarioSetup) -> None:
        """Save at once, because no scenario file could start this fight again."""
        if screen := self.start(setup):
            screen.session.save_now()

    def restart(self) -> None:
        if self.session:
            fight, previous = self.session.fight, self._previous_file
            settings = fight.record.state.table_settings
            state = replace(fight.records[0].state, seed=self.new_seed(), table_settings=settings)
            if self.open(Fight(fight.loaded, state), None, self.is_play_test) and previous:
                self._previous_file = (previous[0], True)

    def may_close(self) -> bool:
        return self.screen is None or self.is_play_test or fight_files.may_leave(self.screen)

    def close(self) -> None:
        self.closing.emit()
        if self.screen:
            fight_files.save_thumbnail(self.screen)
            self.screen.session.close()
            self._pages.removeWidget(self.screen)
            self.screen.deleteLater()
        self.screen = None

    def _note_file(self) -> None:
        if self.screen and (file := self.file):
            fight_files.save_thumbnail(self.screen)
            self.file_created.emit(file.path)
            if self._previous_file:
                self.file_replaced.emit(file.path, *self._previous_file)
            self._previous_file = (file.path, False)
