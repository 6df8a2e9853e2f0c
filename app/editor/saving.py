"""Saving a draft, and asking before any of it is thrown away."""

import os
from pathlib import Path

from platformdirs import user_documents_path
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from app.editor.draft import FightDraft
from app.editor.screen import EditorScreen
from app.ui.background_work import Cancelled, run_in_background
from app.ui.folders import file_name
from app.ui.messages import ask, may_write, report_unwritten, warn
from engine.files.scenarios.scenario_files import write_raw_scenario
from engine.scenario.problems import BadFile, Problem
from engine.scenario.wording import counted, sentence

_SCENARIOS = {
    "Scenario, with its pictures beside it (*.json)": ".json",
    "Bundle, in one file (*.enfilade)": ".enfilade",
}
_MOST_NOTES_SHOWN = 10


def save(screen: EditorScreen, asks: bool = False) -> bool:
    screen.inspector.commit()
    screen.view.tool.reset()
    draft, path = screen.draft, screen.draft.path
    if path and not asks and draft.is_changed_on_disk:
        buttons = QMessageBox.StandardButton
        text = f"{path.name} has been changed by something else since you opened it."
        answer = ask(screen, text, {buttons.Save: "Save as…", buttons.Yes: "Replace it"})
        if answer == buttons.Cancel:
            return False
        asks = answer == buttons.Save
    if asks or path is None:
        path = _ask_for_path(screen, path)
    if path is None:
        return False
    try:
        # Half a save is no use to anyone, so it goes on even if the wait is cancelled.
        run_in_background(screen, f"Saving {path.name}", lambda progress: write_raw_scenario(path, draft.raw))
    except BadFile as error:
        report_unwritten(screen, path, error)
        return False
    except Cancelled:
        return False
    draft.mark_saved(path)
    return True


def may_discard(screen: EditorScreen) -> bool:
    screen.inspector.commit()
    screen.view.tool.reset()
    if not screen.draft.is_modified:
        return True
    buttons, is_of_a_fight = QMessageBox.StandardButton, isinstance(screen.draft, FightDraft)
    text = (
        "Your changes to the map have not been applied to the fight."
        if is_of_a_fight
        else f"{screen.draft.situation.scenario.name} has changes that are not saved."
    )
    box = warn(screen, text, opens=False)
    box.setStandardButtons(
        buttons.Discard | buttons.Cancel | (buttons.NoButton if is_of_a_fight else buttons.Save)
    )
    answer = box.exec()
    return answer == buttons.Discard or (answer == buttons.Save and save(screen))


def show_notes(parent: QWidget, lead: str, notes: tuple[Problem, ...]) -> None:
    """Show what an import or an export dropped or approximated."""
    if notes:
        lines = [f"• {sentence(note.cause)}" for note in notes]
        excess = len(lines) - _MOST_NOTES_SHOWN
        more = [f"And {counted(excess, 'more note')}."] if excess > 0 else []
        box = warn(parent, "\n".join([lead, "", *lines[:_MOST_NOTES_SHOWN], *more]))
        box.setIcon(QMessageBox.Icon.Information)
        box.setDetailedText("\n".join(lines) if more else "")


def _ask_for_path(screen: EditorScreen, last: Path | None) -> Path | None:
    own_name = file_name(screen.draft.situation.scenario.name)
    suggestion = os.fspath(last.with_suffix("") if last else user_documents_path() / own_name)
    name, kind = QFileDialog.getSaveFileName(screen, "Save the scenario", suggestion, ";;".join(_SCENARIOS))
    if not name or Path(name).suffix.lower() in _SCENARIOS.values():
        return Path(name) if name else None
    # The dialog has asked only about the name without its suffix.
    path = Path(name + _SCENARIOS.get(kind, ".json"))
    return path if may_write(screen, path) else None
