"""Runs long work in a thread, with progress and a Cancel button."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication, QProgressDialog, QWidget

from app.ui.widgets import label
from engine.files.scenarios.raw_scenario import Progress

_T = TypeVar("_T")
_SECONDS_OF_A_FRAME = 0.02
_SECONDS_BEFORE_DIALOG = 0.4
_STEPS = 1000


class Cancelled(BaseException):
    """Not an Exception, so that no reader takes it for a fault in a file."""


def run_in_background(parent: QWidget | None, title: str, work: Callable[[Progress], _T]) -> _T:
    """Return or raise what the work does. On Cancel, raise Cancelled at once; the work stops when it can."""
    result, is_cancelled, latest = Future[_T](), threading.Event(), [(0.0, title)]

    def progress(share: float, doing: str) -> None:
        if is_cancelled.is_set():
            raise Cancelled
        latest[0] = share, doing

    def run() -> None:
        try:
            result.set_result(work(progress))
        except BaseException as error:
            result.set_exception(error)

    worker = threading.Thread(target=run, daemon=True)
    worker.start()
    worker.join(_SECONDS_OF_A_FRAME)
    if not result.done():
        _wait_without_dialog(result.done)
    if not result.done():
        dialog, loop, text = QProgressDialog(parent, maximum=_STEPS + 1), QEventLoop(), label(title)
        dialog.setWindowTitle("Enfilade")
        dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
        dialog.setLabel(text)
        dialog.setMinimumWidth(360)
        dialog.canceled.connect(loop.quit)

        def poll() -> None:
            share, doing = latest[0]
            text.setText(doing)
            dialog.setValue(round(min(share, 1) * _STEPS))
            if result.done():
                loop.quit()

        timer = QTimer(dialog, interval=40)
        timer.timeout.connect(poll)
        timer.start()
        dialog.show()
        loop.exec()
        timer.stop()
        dialog.hide()
        dialog.deleteLater()
    if not result.done():
        is_cancelled.set()
        raise Cancelled
    return result.result()


def _wait_without_dialog(is_done: Callable[[], bool]) -> None:
    """The windows go on painting, under a busy pointer. Clicks and keys wait."""
    loop = QEventLoop()
    poll, limit = QTimer(interval=10), QTimer(interval=round(_SECONDS_BEFORE_DIALOG * 1000))
    poll.timeout.connect(lambda: loop.quit() if is_done() else None)
    limit.timeout.connect(loop.quit)
    QApplication.setOverrideCursor(Qt.CursorShape.BusyCursor)
    for timer in (poll, limit):
        timer.start()
    loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    for timer in (poll, limit):
        timer.stop()
    QApplication.restoreOverrideCursor()
