import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit

from app.library.sentences.ability_dialog import AbilityDialog, as_written
from app.library.sentences.clauses import SUBMENU
from app.library.sentences.trigger_dialog import TriggerDialog
from app.library.sentences.vocabulary import Vocabulary
from app.ui.form_fields import CollapsedRecord, ListField
from app.ui.forms import RecordForm
from engine.editing.library import nested_model
from engine.rules import rule_set
from tests.engine.gm.games import in_every_game, table_of
from tests.support import Table, wall

PERKS = {
    "mend": [
        ("Name", "mend"),
        ("Cost", "Bonus"),
        ("Uses", "2"),
        ("Add an effect", "Heal"),
        ("Heals", "1d8"),
        ("Range", "5"),
    ],
    "sneak attack": [
        *(("Name", "sneak attack"), ("Moment", "Always"), ("Add a condition", "They are flanked")),
        *(("Add an effect", "Give a bonus or a penalty"), ("Bonus", "1d6"), ("To", "damage")),
    ],
    "lucky": [
        *(
            ("Name", "lucky"),
            ("Moment", "When I miss"),
            ("Ask me first", None),
            ("Uses", "1"),
            ("Per", "combat"),
        ),
        ("Add an effect", "Reroll"),
    ],
    "repel": [
        *(("Name", "repel"), ("Moment", "When I am hit"), ("Cost", "Reaction")),
        *(("Add a condition", "They are within …"), ("Add an effect", "Push")),
    ],
}


def work(dialog, name, text):
    """Type into a field, or pick from a menu, or press a button."""
    kinds = (QLineEdit, QComboBox, QAbstractButton)
    widget = next(
        each
        for kind in kinds
        for each in dialog.findChildren(kind)
        if each.accessibleName() == name and each.isVisibleTo(dialog)
    )
    if isinstance(widget, QLineEdit):
        widget.selectAll()
        QTest.keyClicks(widget, text)
    elif isinstance(widget, QComboBox):
        assert widget.findText(text) >= 0
        widget.setCurrentText(text)
        widget.activated.emit(widget.currentIndex())
    else:
        widget.click()
        if text:
            menu = QApplication.activePopupWidget()
            next(each for each in menu.actions() if each.text() == text).trigger()
            menu.close()


def written_by(dialog, steps):
    results = []
    dialog.written.connect(results.append)
    dialog.show()
    for step in (*steps, ("Done", None)):
        work(dialog, *step)
    return results[0] if results else dialog.problem.text()


@pytest.fixture
def parent(qtbot):
    qtbot.addWidget(widget := QLineEdit())
    return widget


def ability_dialog(parent, situation, ability=None, others=()):
    return AbilityDialog(
        parent, situation, nested_model(situation.rules.sheet_model, "abilities"), ability, others
    )


@pytest.mark.parametrize("perk", PERKS)
def test_a_perk_made_from_nothing_is_the_librarys(parent, perk):
    situation = Table("A").situation
    ready = written_by(ability_dialog(parent, situation), [("Search", perk)])
    assert ready.pop("text")
    assert written_by(ability_dialog(parent, situation), PERKS[perk]) == ready


@in_every_game
def test_the_form_gives_back_what_it_was_given(parent, game):
    situation = table_of(game).situation
    model = nested_model(situation.rules.sheet_model, "abilities")
    odd = {
        "name": "odd",
        "when": "hits",
        "if": [{"not": {"any": [{"flag": "x"}, {"who": "bo", "has": "prone", "within": 3}]}}],
        "do": [{"do": "edit-sheet", "targets": ["self", "bo"], "sheet": {"notes": "{x}"}}],
    }
    for each in ("fiery breath", "leader", "sudden guard", odd):
        ability = as_written(model, each, situation.rules.units_per_cell)
        dialog = ability_dialog(parent, situation, ability)
        assert dialog.checked(dialog.form.value()) == ability


def test_what_is_wrong_is_said_and_the_dialog_stays(parent):
    situation, mend = Table("A").situation, {"name": "mend", "heals": "1d8"}
    assert "another ability" in written_by(ability_dialog(parent, situation, mend, [{"name": "Mend"}]), [])
    assert "Heals" in written_by(ability_dialog(parent, situation, mend), [("Heals", "lots")])
    steps = [("Add an effect", "Set a condition")]
    assert "fill in" in written_by(ability_dialog(parent, situation, mend), steps)


def test_a_trigger_is_built_from_what_is_on_the_map(parent):
    situation = Table("A.b", wall("door", (1, 0), (1, 1), id="gate")).situation
    steps = [("Add an event", "A token or group falls"), ("Down", "b"), ("Add an effect", "Set a door")]
    assert written_by(TriggerDialog(parent, situation, {}), steps) == {
        "when": {"down": "b"},
        "do": [{"do": "set-door", "door": "gate", "state": "open"}],
    }


def test_every_effect_on_offer_has_a_row_that_keeps_it(qapp):
    vocabulary = Vocabulary(Table("A.b", wall("door", (1, 0), (1, 1))).situation, has_bearer=True)
    vocabulary.event = "misses"
    choices = dict(vocabulary.effect_choices())
    for effect in (*choices.pop(SUBMENU).values(), *choices.values()):
        assert vocabulary.effect_row(effect).value() == {
            key: each for key, each in effect.items() if each is not None
        }
        assert "{" not in vocabulary.wording.effect(effect)


@in_every_game
def test_no_blank_record_shows_json(qapp, game):
    rules = rule_set(game)
    for model in (rules.sheet_model, *rules.placements.values()):
        form, opened = RecordForm(model, {}, without=("abilities",)).widget, []
        while new := [
            each
            for kind in (ListField, CollapsedRecord)
            for each in form.findChildren(kind)
            if each not in opened
        ]:
            for each in new:
                each.findChild(QAbstractButton).click()
            opened += new
        texts = [each.text() for kind in (QLineEdit, QAbstractButton) for each in form.findChildren(kind)]
        assert not [each for each in texts if set(each) & set("{[") or each == "Details"]
