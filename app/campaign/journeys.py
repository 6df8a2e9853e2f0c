"""The ways in which a party sets out: into a scenario, to the next map, or into a quick fight."""

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QWidget

from app.campaign.party_chooser import PartyChooser
from app.campaign.quick_dialog import QuickFightDialog
from app.messages import warn
from app.play.screen import PlayScreen
from engine.files.expedition import with_party
from engine.files.loading import Setup
from engine.files.party import party_of
from engine.scenario.problems import BadFile

_LAST_GAME = "quick/game"


class Journeys(QObject):
    begun = Signal(object)
    """With the Setup of a fight that the party is in."""
    map_wanted = Signal()

    def __init__(self, window: QWidget, settings: QSettings, chooser: PartyChooser) -> None:
        super().__init__(window)
        self._window, self._settings, self._chooser = window, settings, chooser

    def take_party_into(self, setup: Setup) -> bool:
        """Returns whether one is chosen. If it cannot go, the user is told why."""
        try:
            if (party := self._chooser.party) is None:
                return False
            self.begun.emit(with_party(setup, party))
        except BadFile as error:
            self._explain(error)
        return True

    def quick_fight(self, screen: PlayScreen | None, seed: int) -> None:
        """From a fight, it is that fight's party that goes."""
        try:
            party = party_of(screen.session.situation) if screen else self._chooser.party
        except BadFile as error:
            self._explain(error)
            return
        dialog = QuickFightDialog(self._window, party, seed, str(self._settings.value(_LAST_GAME, "")))
        dialog.started.connect(lambda setup: self._settings.setValue(_LAST_GAME, setup.stage.rules.id))
        dialog.started.connect(self.begun)
        dialog.open()

    def next_map(self, screen: PlayScreen | None) -> None:
        if screen and screen.session.is_waiting:
            screen.session.refuse("Answer the question first, or undo the action")
        elif screen:
            try:
                self._chooser.carry(party_of(screen.session.situation))
            except BadFile as error:
                self._explain(error)
            else:
                self.map_wanted.emit()

    def _explain(self, error: BadFile) -> None:
        problem = error.problems[0]
        cause = f"{problem.place}: {problem.cause}".removeprefix(": ")
        advice = "Choose another party or scenario on the start screen."
        warn(self._window, f"The party cannot go there: {cause}.\n\n{advice}")
