"""The GM's handout, over the players' map."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QScroller

from app.canvas.painting.picture_cache import decoded
from app.table.map_view import TableMap
from app.ui.layouts import hbox, vbox
from app.ui.widgets import ElidedLabel, Floating, button, label, scroll_area
from engine.fight.state.situation import Situation
from engine.fight.state.state import Handout

_MARGIN = 14
_NOTE_WIDTH = 620


class HandoutPage(Floating):
    def __init__(self, view: TableMap) -> None:
        super().__init__(view, "question")
        self.setAccessibleName("Handout")
        self._view = view
        self._handout: Handout | None = None
        self._image: QImage | None = None
        self.title, self.picture, self.note = (
            ElidedLabel(role="title"),
            label(),
            label(role="note", wrap=True),
        )
        self.picture.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._scroll, self._close = scroll_area(), button("Close", "small", self.hide)
        self._scroll.setWidget(self.note)
        QScroller.grabGesture(self._scroll.viewport(), QScroller.ScrollerGestureType.LeftMouseButtonGesture)
        heading = hbox((self.title, 1), self._close)
        vbox(heading, self.picture, self._scroll, on=self, margins=_MARGIN, spacing=_MARGIN // 2)
        view.resized.connect(self._lay_out)

    def show_situation(self, situation: Situation) -> None:
        if (handout := situation.state.handout) == self._handout:
            return
        self._handout = handout
        if handout is None:
            self.hide()
            return
        data = situation.loaded.pictures.get(handout.picture or "")
        self._image = decoded(data) if data else None
        self.title.setText(handout.title or "Handout")
        self.note.setText(handout.text)
        self.open()

    def open(self) -> None:
        self.reveal()
        self._lay_out()

    def _lay_out(self) -> None:
        if self.isHidden():
            return
        view, image, has_note = self._view, self._image, bool(self.note.text())
        room = view.size() - QSize(4 * _MARGIN, 5 * _MARGIN + self._close.sizeHint().height())
        width = min(round(_NOTE_WIDTH * view.scale), room.width())
        wanted = (self.note.heightForWidth(width - _MARGIN) + 4) * has_note
        for_note = min(wanted, room.height() // (3 if image else 1))
        self._scroll.setFixedHeight(max(for_note, 0))
        self._scroll.setVisible(has_note)
        self.picture.setVisible(image is not None)
        if image:
            ratio = self.devicePixelRatioF()
            fitted = image.scaled(
                (room - QSize(0, for_note)) * ratio,
                Qt.AspectRatioMode.KeepAspectRatio,
                Qt.TransformationMode.SmoothTransformation,
            )
            fitted.setDevicePixelRatio(ratio)
            self.picture.setPixmap(QPixmap.fromImage(fitted))
            width = max(round(fitted.width() / ratio), width if has_note else width // 2)
        self.setFixedWidth(width + 2 * _MARGIN + 4)
        self.adjustSize()
        self.move(view.rect().center() - self.rect().center())
