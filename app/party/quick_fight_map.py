"""The map of a quick fight: a blank grid, or a picture with a grid over it."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from app.canvas.map_renderer import encoded
from app.library.portraits import ask_for_picture
from app.party.fit_grid_dialog import FitGridDialog
from app.ui.background_work import Cancelled, run_in_background
from app.ui.dialogs import count_box, shapes_box
from app.ui.layouts import STRETCH, hbox
from app.ui.widgets import dialog_button, label, named
from engine.editing.documents import grid_of, new_document
from engine.editing.grid_fitting import with_picture, with_picture_inside
from engine.fight.state.questions import Refusal
from engine.files.disk import read_bytes
from engine.files.importers.picture import grid_of_picture
from engine.files.pictures import open_picture, suffix_of
from engine.files.scenarios.raw_scenario import Document, RawScenario
from engine.scenario.model import DEFAULT_RULES
from engine.scenario.problems import BadFile
from engine.scenario.wording import sentence
from engine.space.grids import Shape


class QuickMap(QWidget):
    complained = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._picture: tuple[str, bytes, tuple[int, int]] | None = None
        self._fitted: Document | None = None
        """The map whose grid lies on the picture's, until the shape or the counts are changed by hand."""
        self._shape = shapes_box()
        self._columns, self._rows = named(count_box(24), "Columns"), named(count_box(16), "Rows")
        grid = self._shape, self._columns, label("×", "muted"), self._rows
        paste = dialog_button("Paste a picture", "small", self.paste)
        browse = dialog_button("Picture…", "small", self._browse)
        self._fit_button = dialog_button("Fit grid…", "small", lambda: self._fit_by_hand())
        hbox(*grid, self._fit_button, STRETCH, paste, browse, on=self, margins=0)
        self._fit_button.hide()
        self._rows.valueChanged.connect(self._forget_fit)
        self._columns.valueChanged.connect(self._fit_rows)
        self._shape.activated.connect(self._fit_rows)

    def raw(self, game: str) -> RawScenario:
        document = self._document(game, self._rows.value())
        if self._picture is None:
            return RawScenario({**document, "ground": "sand"})
        name, data, pixels = self._picture
        if self._fitted:
            return RawScenario({**self._fitted, "rules": game}, {name: data})
        return RawScenario(with_picture_inside(document, name, pixels), {name: data})

    def suggest_shape(self, shape: Shape) -> None:
        """A picture keeps the grid that it has."""
        if self._picture is None:
            self._shape.setCurrentIndex(self._shape.findData(shape))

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
            content, shape = data or read_bytes(path), self._shape.currentData()
            name = f"map{suffix_of(open_picture(content, path))}"
            found = run_in_background(
                self, "Finding the grid", lambda _: grid_of_picture(content, path, shape)
            )
            document = with_picture(self._document(DEFAULT_RULES, 1), name, found)
        except BadFile as error:
            self.complained.emit(f"{path.name}: {error.problems[0].cause}")
        except Refusal as refusal:
            self.complained.emit(f"{path.name}: {refusal}")
        except Cancelled:
            pass
        else:
            self._picture = (name, content, found.pixels)
            self._fit_button.show()
            self._use_fit(document)
            self.complained.emit(sentence(found.warning) if found.is_sure else "")
            if not found.is_sure:
                self._fit_by_hand(f"{sentence(found.warning)}.")

    def _fit_by_hand(self, notice: str = "") -> None:
        dialog = FitGridDialog(self, self.raw(DEFAULT_RULES), notice)
        dialog.accepted.connect(lambda: self._use_fit(dialog.draft.document))
        dialog.open()

    def _use_fit(self, document: Document) -> None:
        self._shape.setCurrentIndex(self._shape.findData(document["grid"]["shape"]))
        self._columns.setValue(document["grid"]["columns"])
        self._rows.setValue(document["grid"]["rows"])
        self._fitted = document

    def _forget_fit(self) -> None:
        self._fitted = None

    def _fit_rows(self) -> None:
        self._forget_fit()
        if self._picture:
            width, height = self._picture[2]
            (across, two_rows), (_, three_rows) = (grid_of(self._document("", n)).extent for n in (2, 3))
            self._rows.setValue(round(2 + (across * height / width - two_rows) / (three_rows - two_rows)))
