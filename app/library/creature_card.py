"""The numbers of a creature that is not on the map yet."""

from collections.abc import Mapping
from typing import Any

from app.library.entries import Creature
from app.play.sheet import SheetPanel
from engine.files.parties.party import new_party, party_from
from engine.files.scenarios.raw_scenario import RawScenario
from engine.scenario.problems import BadFile


class CreatureCard(SheetPanel):
    def show_creature(self, creature: Creature | None, game: str, settings: Mapping[str, Any]) -> None:
        """With no creature, or one that could not be added, the card is hidden."""
        self.setVisible(creature is not None)
        if creature is None:
            return
        member = {"id": "creature", "name": creature.name, "sheet": creature.fields.get("sheet", {})}
        document = {**new_party("Preview", game), "settings": settings, "tokens": [member]}
        try:
            situation = party_from(RawScenario(document)).situation
        except BadFile:
            self.hide()
        else:
            self.show_token(situation, situation.token("creature"))
