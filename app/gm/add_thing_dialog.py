"""A dialog that puts an item, a trap, a fixture or a device on the map during a fight."""

from typing import Any

from PySide6.QtWidgets import QComboBox, QScrollArea, QWidget

from app.gm.command_dialog import CommandDialog
from app.library.entries import presets_for
from app.play.gm_session import GmSession
from app.ui.forms import RecordForm, show_forms
from app.ui.widgets import named
from engine.editing.devices import device_presets
from engine.editing.library import placement_presets
from engine.fight.actions.ruleset import rule_set_of
from engine.fight.gm.scenery import AddThing, addable_models
from engine.fight.state.commands import Command
from engine.fight.state.questions import Refusal
from engine.scenario.model import NETWORK_KEYS
from engine.scenario.wording import sentence
from engine.space.units import Cell

_NOT_IN_FORM = ("id", "cell", "cells", "base", "carrier", "weapon", "segment")


class AddThingDialog(CommandDialog):
    def __init__(self, parent: QWidget, session: GmSession, kind: str, cell: Cell) -> None:
        super().__init__(parent, session, f"Add {with_article(kind)}", "Add")
        self.resize(520, min(600, parent.height()))
        self._kind, self._cell, rules = kind, cell, rule_set_of(session.situation)
        presets = placement_presets(type(rules), f"{kind}s") if f"{kind}s" in rules.placements else {}
        if kind == "device":
            presets = {
                name: {"name": name, **each} for name, each in device_presets(rules.has_networks).items()
            }
        self._presets = presets or {kind: {"name": kind}}
        self._choice = named(QComboBox(), "Start from")
        for name in self._presets:
            self._choice.addItem(sentence(name), name)
        self._page = QScrollArea(widgetResizable=True)
        self.column.insertWidget(0, self._choice)
        self.column.insertWidget(1, self._page, 1)
        self._choice.setVisible(len(self._presets) > 1)
        self._choice.currentIndexChanged.connect(self._show_form)
        self._show_form()

    def command(self) -> Command:
        try:
            entry = self._form.applied_to(self._start)
        except ValueError as error:
            raise Refusal(str(error)) from None
        entry = {key: value for key, value in entry.items() if key not in ("id", "cell")}
        return Command(AddThing.id, None, {"kind": self._kind, "entry": entry, "to": self._cell})

    @property
    def _start(self) -> dict[str, Any]:
        """The preset, with the keys that the model needs and the command supplies."""
        return {**self._presets[self._choice.currentData()], "id": self._kind, "cell": self._cell}

    def _show_form(self) -> None:
        situation = self.session.situation
        groups = dict.fromkeys(each.group for each in (*situation.tokens, *situation.state.reserves.values()))
        suggestions = {
            "door": list(situation.state.doors),
            "container": list(situation.state.map_objects),
            "test": rule_set_of(situation).tests,
            "save": situation.rules.saves,
            "side": list(situation.sides),
            "calls": [*filter(None, groups), *situation.state.tokens],
        }
        without = [key for key in _NOT_IN_FORM if (key, self._kind) != ("weapon", "item")]
        without += () if situation.rules.has_networks or self._kind != "device" else NETWORK_KEYS
        model = addable_models(situation)[self._kind]
        self._form = RecordForm(model, self._start, without, presets_for(self.session), suggestions)
        show_forms(self._page, [self._form], self.problem.clear)


def with_article(kind: str) -> str:
    return f"{'an' if kind[0] in 'aeiou' else 'a'} {kind}"
