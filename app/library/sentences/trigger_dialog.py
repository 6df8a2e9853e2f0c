"""The dialog for one of a scenario's triggers."""

from PySide6.QtWidgets import QWidget

from app.library.sentences.cards import SentenceDialog
from app.library.sentences.clauses import ClauseList, Data
from app.library.sentences.vocabulary import Vocabulary
from app.ui.form_fields import Field, LineField, MenuField
from app.ui.layouts import STRETCH, hbox
from app.ui.widgets import label
from engine.fight.state.situation import Situation
from engine.scenario.triggers import TriggerSpec

_HOW_OFTEN = {True: "only the first time", False: "every time"}


class TriggerDialog(SentenceDialog):
    def __init__(self, parent: QWidget, situation: Situation, trigger: Data) -> None:
        self._vocabulary = Vocabulary(situation, has_bearer=False)
        super().__init__(parent, "Trigger", TriggerSpec, self._vocabulary.wording)
        self.resize(760, min(560, parent.height()))
        self.show_form(_TriggerForm(self._vocabulary, trigger))

    def checked(self, data: Data) -> Data:
        if not data["when"]:
            raise ValueError("add an event that sets it off")
        self._vocabulary.check_effects(data["do"])
        return super().checked(data)


class _TriggerForm(Field):
    def __init__(self, vocabulary: Vocabulary, trigger: Data) -> None:
        super().__init__()
        self._name = LineField("Name", trigger.get("name"), is_text=True, is_optional=True)
        self._name.set_look(14, "for your log")
        self._once = MenuField("How often", [*_HOW_OFTEN], trigger.get("once", True), _HOW_OFTEN.__getitem__)
        self._events, self._if = (
            vocabulary.events(trigger.get("when", {})),
            vocabulary.conditions(trigger.get("if", ())),
        )
        self._do = ClauseList(
            "an effect", trigger.get("do", ()), vocabulary.effect_row, vocabulary.effect_choices
        )
        self.column.addLayout(
            hbox(label("Name", "muted"), self._name, 12, label("It fires", "muted"), self._once, STRETCH)
        )
        for heading, field in (("When any of these comes", self._events), ("If", self._if), ("Do", self._do)):
            self.add_section(heading, field)

    def value(self) -> Data:
        when = {key: value for event in self._events.value() for key, value in event.items()}
        return {
            "name": self._name.value(),
            "when": when,
            "if": self._if.value(),
            "do": self._do.value(),
            "once": self._once.value(),
        }
