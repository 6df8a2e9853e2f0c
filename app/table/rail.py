"""A column of tool buttons, which becomes several columns on a low screen."""

import math
from collections.abc import Sequence

from PySide6.QtWidgets import QFrame, QGridLayout, QToolButton

_SPACING, _MARGIN = 3, 4


class Rail(QFrame):
    def __init__(self, top: Sequence[QToolButton], bottom: Sequence[QToolButton] = ()) -> None:
        super().__init__()
        self.setObjectName("panel")
        self._top, self._buttons = top, (*top, *bottom)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(2 * _MARGIN, _MARGIN, 2 * _MARGIN, _MARGIN)
        self._grid.setSpacing(_SPACING)
        self._grid.setRowStretch(len(top), 1)
        self._arrange(1)

    def fit_height(self, height: int) -> None:
        rows = max((height - 2 * _MARGIN) // (self._buttons[0].height() + _SPACING), 1)
        self._arrange(math.ceil(len(self._buttons) / rows))

    def _arrange(self, columns: int) -> None:
        for number, button in enumerate(self._buttons):
            row, column = divmod(number, columns)
            is_bottom = row * columns >= len(self._top)
            self._grid.addWidget(button, row + is_bottom * (len(self._top) + 1), column)
