"""Works the real windows with a pointer, and times each gesture until all that it changed is painted."""

import math
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random

from PySide6.QtCore import QEvent, QEventLoop, QPoint, QSettings, Qt, QTimer
from PySide6.QtTest import QTest

from app.ui.folders import fights_folder
from app.ui.qt import application
from app.window.main_window import MainWindow
from engine.fight.state.commands import Command
from engine.scenario.model import PLAYERS
from engine.space.units import GROUND, Cell, places_on

Cost = tuple[float, float]
"""Seconds on the clock, and of CPU in all threads."""

_SIZE = (1920, 1080)
_LEFT, _PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
_PAN_STEP = 20
"""Pixels from one frame to the next: at sixty a second, the map is crossed in little over a second."""
_STROKE = 40


def cost_of(work: Callable[[], object]) -> Cost:
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - wall, time.process_time() - cpu


class Hand:
    def __init__(self, scenario: Path) -> None:
        self._running, self._random = application(needs_screen=True), Random(1)
        self.window = MainWindow(
            QSettings(str(fights_folder().with_suffix(".ini")), QSettings.Format.IniFormat), 1
        )
        self.window.resize(*_SIZE)
        self.window.show()
        problem = self.window.open(scenario)
        assert self.window.play, problem
        self.screen, self.view = self.window.play, self.window.play.view
        self.window.table.switch()
        self.window.table.window.showNormal()
        self.window.table.window.setGeometry(_SIZE[0] + 100, 0, *_SIZE)
        self._settle()
        self._party = [token.id for token in self.view.situation.tokens if token.side == PLAYERS]
        self._pass_turn()

    def hovers(self, count: int) -> Iterator[Cost]:
        """Each on another cell. Of five, three are within reach, one is on a foe, and one is anywhere."""
        situation, pointer = self.view.situation, None
        assert situation.active
        foes = [foe.cell for foe in situation.foes_of(situation.active) if self._is_in_view(foe.cell)]
        anywhere = places_on(situation.grid.cells_near(self.view.box), GROUND)
        kinds = [*[self._destinations()] * 3, foes, list(filter(self._is_in_view, anywhere))]
        for number in range(count):
            pointer = self._random.choice([cell for cell in kinds[number % 5] if cell != pointer] or kinds[0])
            yield self._timed(QTest.mouseMove, self.window.windowHandle(), self._spot(pointer))
            assert self.view.tool.overlay.pointer == pointer

    def pans(self, strokes: int) -> Iterator[Cost]:
        """Every frame uncovers ground, as nothing outside the view is kept."""
        handle, home = self.window.windowHandle(), self.view.camera
        for _ in range(strokes):
            heading = self._random.uniform(0, math.tau)
            step = QPoint(round(_PAN_STEP * math.cos(heading)), round(_PAN_STEP * math.sin(heading)))
            spot = self.view.mapTo(self.window, self.view.rect().center()) - step * (_STROKE // 2)
            QTest.mousePress(handle, _LEFT, _PLAIN, spot)
            for _ in range(_STROKE):
                spot, before = spot + step, self.view.camera
                yield self._timed(QTest.mouseMove, handle, spot)
                assert self.view.camera != before
            QTest.mouseRelease(handle, _LEFT, _PLAIN, spot)
        self.view.look_through(home)
        self._settle()

    def move(self) -> tuple[Cost, list[Cost]]:
        """A click that takes one of the party far, and then each frame of its walk in both windows."""
        actor, table = self.view.situation.active, self.window.table.window.play
        assert actor and table
        grid = self.view.situation.grid
        safe = set(self._destinations(band=0)) - self.view.tool.bands.threatened
        far = sorted(sorted(safe), key=lambda cell: -grid.distance(actor.cell, cell))
        for goal in self._random.sample(far[:20], len(far[:20])) + far[20:]:
            self._timed(QTest.mouseMove, self.window.windowHandle(), self._spot(goal))
            if (plans := self.view.tool.overlay.plans) and not plans[-1].provocations:
                break
        click = self._timed(QTest.mouseClick, self.window.windowHandle(), _LEFT, _PLAIN, self._spot(goal))
        assert table.view.situation.token(actor.id).cell == goal
        frames = []
        while self.view.animation.is_running or table.view.animation.is_running:
            # Long enough for both windows' next frames to fall due.
            time.sleep(0.017)
            frames.append(cost_of(self._settle))
        self._pass_turn()
        return click, frames

    def idle(self, seconds: float) -> Cost:
        self._wait(1)
        return cost_of(lambda: self._wait(seconds))

    def _wait(self, seconds: float) -> None:
        loop = QEventLoop()
        QTimer.singleShot(round(seconds * 1000), loop.quit)
        loop.exec()

    def _pass_turn(self) -> None:
        """To the next of the party, with its movement unspent."""
        self._party.append(self._party.pop(0))
        self.screen.session.perform(Command("give-turn", None, {"targets": (self._party[0],)}))
        self._settle()
        self._wait(0.05)

    def _destinations(self, band: int = -1) -> list[Cell]:
        taken = {token.cell for token in self.view.situation.tokens}
        return sorted(filter(self._is_in_view, self.view.tool.bands.cells[band] - taken))

    def _is_in_view(self, cell: Cell) -> bool:
        return self.view.rect().contains(self.view.mapFrom(self.window, self._spot(cell)))

    def _spot(self, cell: Cell) -> QPoint:
        place = self.view.camera.to_view(self.view.situation.grid.centre(cell))
        return self.view.mapTo(self.window, place.toPoint())

    def _timed(self, gesture: Callable[..., None], *arguments: object) -> Cost:
        return cost_of(lambda: (gesture(*arguments), self._settle()))  # type: ignore[func-returns-value]

    def _settle(self) -> None:
        self._running.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        # Layouts settle in the first pass, and ask for the painting that is done in the second.
        self._running.processEvents()
        self._running.sendPostedEvents()
