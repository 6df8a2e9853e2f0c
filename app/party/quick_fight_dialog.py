"""Sets up a fight that nobody prepared."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QLayout,
    QVBoxLayout,
    QWidget,
)

from app.library.creature_picker import CreaturePicker
from app.library.entries import Creature
from app.party.draft import with_member
from app.party.improvised_form import ImprovisedForm
from app.party.quick_fight_map import QuickMap
from app.ui.dialogs import Dialog, games_box
from app.ui.layouts import STRETCH, hbox, vbox
from app.ui.theme import icon
from app.ui.widgets import (
    ElidedLabel,
    clear,
    dialog_button,
    icon_button,
    label,
    toggle_buttons,
)
from engine.editing.crowds import Crowd
from engine.editing.quick_fight import quick_fight
from engine.fight.gm.add_tokens import MOST_COPIES
from engine.fight.state.questions import Refusal
from engine.files.parties.party import Party, new_party, party_from
from engine.files.scenarios.raw_scenario import RawScenario
from engine.rules import rule_set
from engine.scenario.problems import BadFile
from engine.scenario.wording import listed, sentence

_SIDES = ("Foes", "Party")
_MOST_KINDS = 12


class QuickFightDialog(Dialog):
    started = Signal(object)
    """With its Setup."""

    def __init__(self, parent: QWidget, party: Party | None, seed: int, game: str | None = None) -> None:
        super().__init__(parent, "Quick fight")
        self.resize(min(1080, parent.width()), min(640, parent.height()))
        self._party, self._seed = party, seed
        self._picks: dict[tuple[str, str], tuple[Creature, int]] = {}
        """By side and label."""
        self.game = games_box(party.situation.rules.id if party else game)
        self.game.setEnabled(party is None)
        self.map, self.library = QuickMap(), CreaturePicker()
        self._improvised = ImprovisedForm()
        self._side, self._shared = QButtonGroup(self), QCheckBox("Copies share one initiative")
        self._shared.setChecked(True)
        self._rosters = {side: QVBoxLayout() for side in _SIDES}
        self._problem = label(role="error", wrap=True)

        cancel = dialog_button("Cancel", "", self.reject)
        start = dialog_button("Fight", "primary", self._start)
        top, bottom = hbox(self.game, (self.map, 1)), hbox(STRETCH, cancel, start)
        card = vbox(label("ITS NUMBERS", "heading"), self.library.card, STRETCH)
        middle = hbox((self._picker_column(), 4), (card, 3), (self._roster_column(), 3), spacing=20)
        vbox(top, 8, (middle, 1), self._problem, bottom, on=self)

        QShortcut(QKeySequence.StandardKey.Paste, self, self.map.paste)
        for source in (self.map, self.library, self._improvised):
            source.complained.connect(self._problem.setText)
        self.library.picked.connect(self._pick)
        self._improvised.picked.connect(self._pick)
        self.game.activated.connect(self._change_game)
        self._change_game()

    def _picker_column(self) -> QLayout:
        sides = [(toggle, 1) for toggle in toggle_buttons(self._side, _SIDES)]
        return vbox(hbox(label("A click adds to", "muted"), *sides), self.library, self._improvised)

    def _roster_column(self) -> QLayout:
        party, foes = ((label(side.upper(), "heading"), self._rosters[side], 8) for side in ("Party", "Foes"))
        return vbox(*party, *foes, STRETCH, self._shared)

    def _change_game(self) -> None:
        self._picks = {}
        rules = rule_set(self.game.currentData())
        self.library.show_game(rules, self._party.situation.scenario.settings if self._party else {})
        self._improvised.show_game(rules.id)
        self.map.suggest_shape(rules.grid_shape)
        self._refresh()

    def _pick(self, creature: Creature) -> None:
        key = (_SIDES[self._side.checkedId()], creature.label)
        if key not in self._picks and len(self._picks) == _MOST_KINDS:
            self._problem.setText(f"That is {_MOST_KINDS} kinds already. Add more once the fight has begun")
            return
        self._picks[key] = (creature, self._picks.get(key, (creature, 0))[1])
        self._change_count(key, 1)

    def _change_count(self, key: tuple[str, str], by: int) -> None:
        creature, count = self._picks[key]
        self._picks[key] = (creature, min(count + by, MOST_COPIES))
        self._picks = {each: pick for each, pick in self._picks.items() if pick[1]}
        self._refresh()

    def _refresh(self) -> None:
        self._problem.clear()
        for roster in self._rosters.values():
            clear(roster)
        if self._party:
            names = listed([token.name for token in self._party.situation.tokens])
            self._rosters["Party"].addWidget(label(names, wrap=True))
        for key, (creature, count) in self._picks.items():
            picture = label()
            picture.setPixmap(icon(creature.icon).pixmap(20, 20))
            steppers = (
                icon_button(f"{words}: {creature.name}", name, partial(self._change_count, key, by), 16)
                for words, name, by in (("One fewer", "minus", -1), ("One more", "plus", 1))
            )
            row = hbox(picture, (ElidedLabel(f"{count} × {creature.name}"), 1), *steppers)
            self._rosters[key[0]].addLayout(row)
        for roster in (each for each in self._rosters.values() if not each.count()):
            roster.addWidget(label("Nobody yet", "muted"))

    def _start(self) -> None:
        game = self.game.currentData()
        heroes = self._party.raw if self._party else RawScenario(new_party("The party", game))
        raw, foes = self.map.raw(game), []
        for (side, _), (creature, count) in self._picks.items():
            for _ in range(count if side == "Party" else 0):
                document, pictures = with_member(heroes.document, creature)
                heroes = RawScenario(document, {**heroes.pictures, **pictures})
            if side == "Foes":
                foes.append(Crowd(creature.name, creature.fields, count, self._shared.isChecked()))
                raw = replace(raw, pictures={**raw.pictures, **creature.pictures})
        if "settings" in heroes.document:
            raw = replace(raw, document={**raw.document, "settings": heroes.document["settings"]})
        try:
            if not heroes.document.get("tokens"):
                raise Refusal("The party has nobody in it. Switch to Party, and click a creature")
            setup = quick_fight(raw, party_from(heroes), foes, self._seed)
        except BadFile as error:
            self._problem.setText(sentence(error.problems[0].cause))
        except Refusal as refusal:
            self._problem.setText(str(refusal))
        else:
            self.accept()
            self.started.emit(setup)
