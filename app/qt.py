"""Starting Qt, with or without a display."""

import ctypes
import gc
import os
import sys

from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from app.system import WITHOUT_DISPLAY, advice_on, missing_libraries
from app.theme import apply_theme


def application(needs_screen: bool) -> QApplication:
    running = QApplication.instance()
    if isinstance(running, QApplication):
        return running
    # Windows and macOS always have their own platform, and the offscreen one would find no fonts there.
    is_offscreen = not needs_screen and sys.platform not in ("win32", "darwin")
    previous = qInstallMessageHandler(_explain_failure)
    started = QApplication(["enfilade", *(["-platform", "offscreen"] if is_offscreen else [])])
    qInstallMessageHandler(previous)
    started.setApplicationName("Enfilade")
    started.setOrganizationName("Enfilade")
    if sys.platform == "win32":
        # The task bar would otherwise show Python's icon.
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID("Enfilade")
    apply_theme(started)
    # A full collection goes through every wall of the map, and by default one falls in every few moves.
    gc.set_threshold(5000, 5, 30)
    return started


def _explain_failure(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
    """Qt aborts the process after a fatal message, so this is the last chance to say anything useful."""
    if kind != QtMsgType.QtFatalMsg:
        return
    if missing := missing_libraries("xcb" if os.environ.get("DISPLAY") else "wayland"):
        advice = advice_on(missing)
    else:
        display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY") or ""
        advice = f"the display {display!r} cannot be opened. {WITHOUT_DISPLAY}"
    print(f"enfilade: {advice}", file=sys.stderr, flush=True)
    os._exit(1)
