"""The props to choose from, as pictures, by theme and with a search."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePath

from PySide6.QtCore import QItemSelectionModel, QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QShowEvent
from PySide6.QtWidgets import (
    QComboBox,
    QFileDialog,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from app.canvas.layers.props_and_labels import PropLayer
from app.canvas.painting.drawing import pen, saved
from app.canvas.painting.strip_cache import SMOOTH
from app.editor.tools.props import PropTool
from app.library.portraits import PICTURE_KINDS
from app.ui.background_work import Cancelled, run_in_background
from app.ui.folders import library_folder
from app.ui.layouts import hbox, vbox
from app.ui.messages import report_problems
from app.ui.theme import ACCENT, GOLD, MUTED, TEXT
from app.ui.widgets import button, label, named, tooltip
from engine.editing import own_props
from engine.editing.props import Entry, spec_of
from engine.files.disk import read_bytes
from engine.scenario.model import PropSpec
from engine.scenario.problems import BadFile
from engine.scenario.prop_catalogue import catalogue
from engine.scenario.props import describe, extent_of, name_of
from engine.scenario.wording import counted, sentence

_ALL, _YOURS = "all themes", "your own"
_TILE = QSize(98, 112)
_PICTURE_HEIGHT = 72
_LARGEST_CELL = 58
_BACKDROP = QColor(112, 108, 98)

Index = QModelIndex | QPersistentModelIndex


@dataclass(frozen=True)
class _Offer:
    entry: Entry
    theme: str
    words: str = ""
    data: bytes | None = None
    file: Path | None = None
    """Its copy in the library."""

    @cached_property
    def prop(self) -> PropSpec:
        return spec_of({**self.entry, "point": (0, 0)})

    @property
    def title(self) -> str:
        prop = self.prop
        return own_props.title_of(prop.picture) if prop.picture and not prop.name else name_of(prop)

    @cached_property
    def pictures(self) -> dict[str, bytes]:
        """A file is read only when it is first shown or chosen. It may be gone by then."""
        with suppress(BadFile):
            if data := read_bytes(self.file) if self.file else self.data:
                return {self.entry["picture"]: data}
        return {}

    def matches(self, search: str) -> bool:
        text = f"{self.title} {self.theme} {self.words} {describe(self.prop)}".casefold()
        return all(word.removesuffix("s") in text for word in search.casefold().split())


class PropPicker(QWidget):
    def __init__(self, tool: PropTool) -> None:
        super().__init__()
        self._tool = tool
        self._offers: list[_Offer] = []
        self.search = named(QLineEdit(placeholderText="Search", clearButtonEnabled=True), "Search the props")
        self.themes, self.list = named(QComboBox(), "Theme"), named(QListWidget(), "Props")
        self.list.setViewMode(QListWidget.ViewMode.IconMode)
        self.list.setMovement(QListWidget.Movement.Static)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.setItemDelegate(_Tiles(self.list, self._offers))
        self._nothing = label("No prop matches", "muted")
        self._remove = button("Remove", "small", self._remove_chosen)
        self._remove.setToolTip(tooltip("Remove from your library", "Maps that use it keep it."))
        adders = (
            button("Add pictures…", "small", self._ask_for_files),
            button("Add a folder…", "small", self._ask_for_folder),
        )
        filters = hbox((self.search, 1), self.themes)
        vbox(filters, self._nothing, (self.list, 1), hbox(*adders, self._remove), on=self, margins=0)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._choose_first)
        # Choosing the prop that is in hand changes no selection, but must give the keys back to the map too.
        for chosen in (self.search.returnPressed, self.list.clicked):
            chosen.connect(lambda: tool.form_changed.emit() if self._chosen else None)
        self.themes.currentIndexChanged.connect(self._filter)
        self.list.itemSelectionChanged.connect(self._hand_over)

    @property
    def is_browsed_by_keys(self) -> bool:
        """After a click on a prop the keys go back to the map, but the arrow keys must not lose the list."""
        return self.list.hasFocus() and not self.list.underMouse()

    def showEvent(self, event: QShowEvent) -> None:
        self._fill()

    def add_files(self, files: Sequence[Path]) -> None:
        """Add pictures, and those in folders, to the library. Says which were left out, and why."""
        try:
            found = [
                each for file in files for each in (own_props.pictures_in(file) if file.is_dir() else [file])
            ]
            work = partial(own_props.keep_pictures, _own_folder(), found)
            copies, problems = run_in_background(self, "Adding props", work)
        except BadFile as error:
            report_problems(self, "No props were added.", error.problems)
            return
        except Cancelled:
            copies, problems = [], []
        self._fill()
        if copies:
            self.search.clear()
            self.themes.setCurrentIndex(self.themes.findData(_YOURS))
            self._choose([offer.file for offer in self._offers].index(copies[0]))
        if problems:
            heading = f"{counted(len(copies), 'picture')} added, and {len(problems):,} left out."
            report_problems(self, heading, problems)

    def _fill(self) -> None:
        self.list.blockSignals(True)
        self.list.clear()
        built_in = (_Offer({"kind": id}, kind.theme, kind.words) for id, kind in catalogue().items())
        self._offers[:] = [*built_in, *self._own_offers()]
        for offer in self._offers:
            name, (width, depth) = sentence(offer.title), extent_of(offer.prop)
            item = QListWidgetItem(name, self.list)
            item.setToolTip(tooltip(name, sentence(describe(offer.prop)), f"{width:g} by {depth:g} cells"))
            item.setSelected(offer.entry in self._tool.choices)
        self.list.blockSignals(False)
        if not self.themes.count():
            for theme in dict.fromkeys((_ALL, *(kind.theme for kind in catalogue().values()), _YOURS)):
                self.themes.addItem(sentence(theme), theme)
        self._remove.setVisible(any(offer.file for offer in self._chosen))
        self._filter()

    def _own_offers(self) -> Iterator[_Offer]:
        """The library's pictures, and then any others that this map's props have."""
        draft, files = self._tool.draft, own_props.kept_pictures(_own_folder())
        used = {each["picture"]: each for each in draft.document.get("props", ()) if each.get("picture")}
        for file in files:
            with suppress(BadFile, OSError):
                yield _Offer(own_props.entry_for(file), _YOURS, file=file)
                for name in [name for name in used if PurePath(name).name == file.name]:
                    if draft.pictures.get(name) == read_bytes(file):
                        del used[name]
        for name, entry in used.items():
            if name in draft.pictures:
                kept = {
                    key: entry[key] for key in ("picture", "name", "footprint", "meaning") if key in entry
                }
                yield _Offer(kept, _YOURS, "", draft.pictures[name])

    def _filter(self) -> None:
        """A search looks through every theme."""
        search, theme = self.search.text().strip(), self.themes.currentData()
        shown = [each.matches(search) if search else theme in (_ALL, each.theme) for each in self._offers]
        for row, is_shown in enumerate(shown):
            self.list.setRowHidden(row, not is_shown)
        self.themes.setEnabled(not search)
        self._nothing.setText("No prop matches" if search else "Add pictures of your own, seen from above")
        self._nothing.setVisible(not any(shown))

    @property
    def _chosen(self) -> list[_Offer]:
        return [self._offers[index.row()] for index in self.list.selectionModel().selectedIndexes()]

    def _choose_first(self) -> None:
        if shown := [row for row in range(self.list.count()) if not self.list.isRowHidden(row)]:
            search = self.search.text().strip().casefold()
            self._choose(next((row for row in shown if self._offers[row].title == search), shown[0]))

    def _choose(self, row: int) -> None:
        self.list.setCurrentRow(row, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def _hand_over(self) -> None:
        if chosen := self._chosen:
            pictures = {name: data for offer in chosen for name, data in offer.pictures.items()}
            self._tool.choose([offer.entry for offer in chosen], pictures)
        self._remove.setVisible(any(offer.file for offer in chosen))

    def _ask_for_files(self) -> None:
        if names := QFileDialog.getOpenFileNames(self, "Choose pictures of props", "", PICTURE_KINDS)[0]:
            self.add_files([*map(Path, names)])

    def _ask_for_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "Choose a folder of props"):
            self.add_files([Path(name)])

    def _remove_chosen(self) -> None:
        for file in filter(None, (offer.file for offer in self._chosen)):
            try:
                file.unlink(missing_ok=True)
            except OSError as error:
                self._tool.draft.refuse(f"{file.name} cannot be removed: {error.strerror}")
        self._fill()


class _Tiles(QStyledItemDelegate):
    """Paints each prop with its name and its meaning."""

    def __init__(self, parent: QWidget, offers: list[_Offer]) -> None:
        super().__init__(parent)
        self._offers = offers

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return _TILE

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        offer, tile = self._offers[index.row()], QRectF(option.rect).adjusted(3, 3, -3, -3)
        picture = QRectF(tile.left(), tile.top(), tile.width(), _PICTURE_HEIGHT)
        is_chosen = QStyle.StateFlag.State_Selected in option.state
        with saved(painter):
            painter.setRenderHints(SMOOTH)
            painter.setPen(pen(ACCENT, 4) if is_chosen else Qt.PenStyle.NoPen)
            painter.setBrush(_BACKDROP)
            painter.drawRoundedRect(picture, 6, 6)
            line = QRectF(tile.left(), picture.bottom() + 2, tile.width(), 15)
            font, meaning = painter.font(), describe(offer.prop)
            rows = (
                (index.data(), 12, ACCENT if is_chosen else TEXT),
                (meaning, 11, MUTED if meaning == "no rule" else GOLD),
            )
            for text, size, colour in rows:
                font.setPixelSize(size)
                painter.setFont(font)
                painter.setPen(colour)
                fitted = painter.fontMetrics().elidedText(
                    text, Qt.TextElideMode.ElideRight, int(line.width())
                )
                painter.drawText(line, Qt.AlignmentFlag.AlignCenter, fitted)
                line.translate(0, 14)
            width, depth = extent_of(offer.prop)
            cell = min((picture.width() - 8) / width, (picture.height() - 8) / depth, _LARGEST_CELL)
            painter.setClipRect(picture, Qt.ClipOperation.IntersectClip)
            painter.translate(picture.center())
            painter.scale(cell, cell)
            scale = cell * painter.device().devicePixelRatioF()
            PropLayer([offer.prop], offer.pictures).paint(painter, (0, 0, 0, 0), scale)


def _own_folder() -> Path:
    return library_folder() / "props"
