"""A series of fights under way beside the window."""

import time

from PySide6.QtCore import QCoreApplication, QObject, QTimer, Signal

from engine.tactics.simulation.pool import Batch, WorkerLost, default_jobs
from engine.tactics.simulation.report import Report, fights_to_settle
from engine.tactics.simulation.series import Series

_POLL = 50
_SECONDS_A_REPORT = 1.0


class Run(QObject):
    advanced = Signal()
    reported = Signal()

    def __init__(self, series: Series, fights: int, stops_early: bool, parent: QObject) -> None:
        super().__init__(parent)
        self.series, self.batch = series, Batch(series.outcome, fights, default_jobs())
        self.report: Report | None = None
        """Of the fights so far."""
        self.trouble = ""
        self.is_settled = False
        """Whether it stopped early, as the win rates were known well enough."""
        self._stops_early = stops_early
        self._reported_at = 0.0
        self._timer = QTimer(self, interval=_POLL)
        self._timer.timeout.connect(self._poll)
        self._timer.start()
        batch = self.batch
        self.destroyed.connect(lambda: batch.close())
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self.stop)

    @property
    def is_running(self) -> bool:
        return self._timer.isActive()

    def stop(self) -> None:
        if self.is_running:
            self._timer.stop()
            self.batch.close()
            self._report()

    def _poll(self) -> None:
        try:
            has_more = self.batch.advance(0)
        except WorkerLost as error:
            self.trouble, has_more = str(error), False
        if not has_more:
            self.stop()
        elif self.report is None or time.monotonic() > self._reported_at + _SECONDS_A_REPORT:
            self._report()
        self.advanced.emit()

    def _report(self) -> None:
        self._reported_at, outcomes = time.monotonic(), self.batch.results
        if self._stops_early and (enough := fights_to_settle(outcomes)):
            outcomes, self.is_settled = outcomes[:enough], True
            self._timer.stop()
            self.batch.close()
        has_new_fights = len(outcomes) > (self.report.fights if self.report else 0)
        if has_new_fights:
            self.report = Report(self.series.start, outcomes)
        if has_new_fights or not self.is_running:
            self.reported.emit()
