"""The sheet as it is shown, and what other sides can tell of it."""

from collections.abc import Mapping
from typing import Any, ClassVar

from engine.rules import api
from engine.rules.common.summary import CommonEstimator, ability_rows, flight_figure
from engine.rules.freeform.sheet import Sheet
from engine.rules.freeform.status import Figure


def summarise(rules: api.RuleSet, token: Figure) -> api.Summary:
    sheet, label = token.sheet, api.sentence_case
    figures = (
        *[("Defence", str(sheet.defence))] * (sheet.defence is not None),
        ("Speed", rules.length(token.status.speed)),
        *flight_figure(token).items(),
        ("Reach", rules.length(token.status.reach)),
    )
    sections = (
        ("Attacks", tuple((label(each.name), f"{each.roll}, for {each.damage}") for each in sheet.weapons)),
        ("Abilities", tuple(ability_rows(rules, token))),
        *[("Gear", tuple((label(each.name), "") for each in sheet.gear))] * bool(sheet.gear),
    )
    return api.Summary((rules.health(token),), figures, sections)


class FreeformEstimator(CommonEstimator):
    unknown: ClassVar = {"defence": 12}
    typical: ClassVar = {"base": "ruffian", "hp": 16}
    private: ClassVar = {**CommonEstimator.private, "gear": ()}

    def rough(self, sheet: Sheet, rounded: api.Rounding) -> Mapping[str, Any]:
        return {"defence": None if sheet.defence is None else rounded(sheet.defence, 4)}

    def shown_by_attacking(self, token: Figure) -> Mapping[str, Any]:
        """No weapon is in hand in this game, so each attack tells of its own."""
        return {}
