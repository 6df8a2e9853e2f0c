"""The map of a quick fight: a blank grid, or a picture with a grid over it."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from app.canvas.map_renderer import encoded
from app.library.portraits import ask_for_picture
from app.ui.dialogs import count_box, shapes_box
from app.ui.layouts import STRETCH, hbox
from app.ui.widgets import dialog_button, label, named
from engine.editing.documents import grid_of, new_document, with_picture
from engine.files.disk import read_bytes
from engine.files.importers.picture import cells_in_name
from engine.files.pictures import open_picture, suffix_of, upright_size
from engine.files.scenarios.raw_scenario import Document, RawScenario
from engine.scenario.problems import BadFile
from engine.space.grids import Shape


class QuickMap(QWidget):
    complained = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._picture: tuple[str, bytes, tuple[int, int]] | None = None
        self._shape, self._picture_size = shapes_box(), label(role="muted")
        self._columns, self._rows = named(count_box(24), "Columns"), named(count_box(16), "Rows")
        grid = self._shape, self._columns, label("×", "muted"), self._rows
        paste = dialog_button("Paste a picture", "small", self.paste)
        browse = dialog_button("Picture…", "small", self._browse)
        hbox(*grid, self._picture_size, STRETCH, paste, browse, on=self, margins=0)
        self._columns.valueChanged.connect(self._fit_rows)
        self._shape.activated.connect(self._fit_rows)

    def raw(self, game: str) -> RawScenario:
        document = self._document(game, self._rows.value())
        if self._picture is None:
            return RawScenario({**document, "ground": "sand"})
        name, data, pixels = self._picture
        return RawScenario(with_picture(document, name, pixels, None), {name: data})

    def suggest_shape(self, shape: Shape) -> None:
        self._shape.setCurrentIndex(self._shape.findData(shape))
        self._fit_rows()

    def paste(self) -> None:
        """A picture, or a copied file that holds one."""
        clipboard = QGuiApplication.clipboard()
        urls = clipboard.mimeData().urls() if clipboard.mimeData() else []
        if files := [url.toLocalFile() for url in urls if url.isLocalFile()]:
            self._use_picture(Path(files[0]))
        elif clipboard.image().isNull():
            self.complained.emit("The clipboard holds no picture")
        else:
            self._use_picture(Path("pasted"), encoded(clipboard.image(), "PNG"))

    def _document(self, game: str, rows: int) -> Document:
        return new_document("Quick fight", game, self._shape.currentData(), self._columns.value(), rows)

    def _browse(self) -> None:
        if path := ask_for_picture(self, "Choose the map's picture"):
            self._use_picture(path)

    def _use_picture(self, path: Path, data: bytes | None = None) -> None:
        try:
            data = data or read_bytes(path)
            picture = open_picture(data, path)
        except BadFile as error:
            self.complained.emit(f"{path.name}: {error.problems[0].cause}")
            return
        width, height = size = upright_size(picture)
        self._picture = (f"map{suffix_of(picture)}", data, size)
        self._picture_size.setText(f"{width} × {height} px")
        self.complained.emit("")
        if cells := cells_in_name(path.name, size):
            self._columns.setValue(cells[0])
        self._fit_rows()

    def _fit_rows(self) -> None:
        if self._picture:
            width, height = self._picture[2]
            (across, two_rows), (_, three_rows) = (grid_of(self._document("", n)).extent for n in (2, 3))
            self._rows.setValue(round(2 + (across * height / width - two_rows) / (three_rows - two_rows)))
