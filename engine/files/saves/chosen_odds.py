"""Telling an older fight whose GM turned the odds on from one that had them on by default."""

from dataclasses import replace

from engine.fight.gm.table_settings import ShowOdds, odds_asked_for
from engine.fight.session.records import Record


def with_odds_as_chosen(records: list[Record]) -> list[Record]:
    """Both were saved alike, and are read as showing what is learned. Only the GM's command tells."""
    is_chosen, chosen = False, []
    for record in records:
        settings, command = record.state.table_settings, record.command
        if command and command.action == ShowOdds.id:
            is_chosen = odds_asked_for(command.arguments) == "all"
        is_chosen &= settings.odds == "learned"
        state = replace(record.state, table_settings=settings.with_odds("all")) if is_chosen else None
        chosen.append(replace(record, state=state) if state else record)
    return chosen
