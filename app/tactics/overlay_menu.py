"""The Overlays menu of the GM's window."""

from PySide6.QtWidgets import QMainWindow, QMenu

from app.play.screen import PlayScreen


class OverlayMenu(QMenu):
    def __init__(self, window: QMainWindow) -> None:
        super().__init__("&Overlays", window)
        self._screen: PlayScreen | None = None

    def attach(self, screen: PlayScreen | None) -> None:
        """The fight that is on screen, if one is."""
        self._screen = screen
        self.menuAction().setVisible(screen is not None)
