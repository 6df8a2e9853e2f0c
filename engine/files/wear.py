"""What has befallen a member of a party, as one line of its file: wounds, ammunition, loot and conditions."""

import json
import zlib
from dataclasses import replace

from engine.fight.gm.combats import after_combat
from engine.fight.gm.remuster import as_if_mustered
from engine.fight.ruleset import RuleSet
from engine.fight.situation import Situation
from engine.fight.state import Token
from engine.files.codec import Codec
from engine.files.saved_classes import Unknown


def wear_of(rules: RuleSet, token: Token) -> str | None:
    """None if it is as its sheet makes it. What another token was doing to it stays behind."""
    token, fresh = after_combat(rules, token), rules.muster(replace(token, conditions=()))
    conditions = tuple(each for each in token.conditions if each.source in (None, token.id))
    if (token.status, conditions) == (fresh.status, fresh.conditions):
        return None
    text = json.dumps(
        Codec(type(rules)).encode((token.sheet, token.status, conditions)), separators=(",", ":")
    )
    return f"{_checksum(text)}{text}"


def worn(situation: Situation, token: Token, wear: object) -> Token:
    """If its sheet has been edited since, the changes are added. Raises ValueError."""
    if not isinstance(wear, str) or wear[:8] != _checksum(wear[8:]):
        raise ValueError("it is damaged, or was edited. Delete it to have this member fresh")
    try:
        sheet, status, conditions = Codec(type(situation.rules)).decode(json.loads(wear[8:]))
    except (Unknown, TypeError, ValueError, RecursionError):
        raise ValueError("it needs a newer Enfilade than this one") from None
    if type(status) is not type(token.status) or type(sheet) is not type(token.sheet):
        raise ValueError("it belongs to another rule set. Delete it to have this member fresh")
    own = (
        replace(each, duration=each.duration and replace(each.duration, token=token.id))
        for each in conditions
    )
    before = replace(token, sheet=sheet, status=status, conditions=tuple(own))
    return as_if_mustered(situation, before, sheet=token.sheet)


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='backslashreplace')):08x}"
