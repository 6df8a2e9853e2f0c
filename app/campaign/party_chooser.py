"""Which party goes into the next fight: a scenario's own, one from a file, or the one from the last map."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QWidget

from app.folders import parties_folder
from app.widgets import button, label
from engine.files.party import Party, read_party
from engine.scenario.problems import BadFile
from engine.scenario.wording import listed

_CARRIED = "carried"


class PartyChooser(QWidget):
    edit_wanted = Signal(Path)
    new_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._carried: Party | None = None
        self.box, self._edit, new = QComboBox(), button("Edit…", "small"), button("New party…", "small")
        self.box.setAccessibleName("Party")
        self.box.setFixedWidth(340)
        self._edit.setAccessibleName("Edit the party")
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for part in (label("Party", "muted"), self.box, self._edit, new):
            row.addWidget(part)
        self.box.currentIndexChanged.connect(lambda: self._edit.setEnabled(self.path is not None))
        self._edit.clicked.connect(lambda: self.edit_wanted.emit(self.path))
        new.clicked.connect(self.new_wanted)

    @property
    def path(self) -> Path | None:
        data = self.box.currentData()
        return Path(data) if data not in (None, _CARRIED) else None

    @property
    def party(self) -> Party | None:
        """Read afresh. Raises BadFile."""
        return read_party(self.path) if self.path else self._carried if self.is_carrying else None

    @property
    def is_carrying(self) -> bool:
        return bool(self.box.currentData() == _CARRIED)

    @property
    def game(self) -> str | None:
        with suppress(BadFile):
            return party.camp.rules.id if (party := self.party) else None
        return None

    def list_files(self, others: Iterable[Path], chosen: Path | None = None) -> None:
        """Those in Enfilade's own folder, and these."""
        current = str(chosen) if chosen else self.box.currentData()
        self.box.clear()
        self.box.addItem("Each scenario's own")
        if self._carried:
            self.box.addItem(
                f"From the last map: {listed([each.name for each in self._carried.camp.tokens])}", _CARRIED
            )
        for path in dict.fromkeys(
            each.resolve() for each in (*others, *sorted(parties_folder().glob("*.json")))
        ):
            if path.is_file():
                self.box.addItem(path.stem, str(path))
        self.box.setCurrentIndex(max(self.box.findData(current), 0))

    def carry(self, party: Party | None) -> None:
        """It is chosen until it has been taken to a map."""
        self._carried = party
        files = [self.box.itemData(row) for row in range(self.box.count())]
        self.list_files(Path(each) for each in files if each not in (None, _CARRIED))
        if party:
            self.box.setCurrentIndex(self.box.findData(_CARRIED))
