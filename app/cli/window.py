"""enfilade [FILE]"""

import signal
import sys
from argparse import Namespace

from app.system import WITHOUT_DISPLAY, Unavailable, has_display, load_qt
from engine.files.bundled import locate


def run(options: Namespace) -> int:
    path = None if options.file is None else locate(options.file)
    if not has_display():
        raise Unavailable(f"there is no display, so the window cannot open. {WITHOUT_DISPLAY}")
    load_qt()
    from PySide6.QtCore import QSettings

    from app.qt import application
    from app.window import MainWindow

    running = application(needs_screen=True)
    # Python handles Ctrl+C only between its own instructions, and an idle window runs none.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = MainWindow(QSettings(), options.seed)
    window.showMaximized() if window.fills_small_screen else window.show()
    if path and (problem := window.open(path)):
        print(problem, file=sys.stderr)
    return running.exec()
