"""A member's wounds, ammunition, loot and conditions, and what the party has learned, as lines of text."""

import json
import zlib
from dataclasses import replace
from typing import Any

from engine.fight.actions.ruleset import RuleSet, rule_set_of
from engine.fight.gm.combats import after_combat
from engine.fight.mechanics.sheet_changes import apply_sheet_change
from engine.fight.state.learned import Learned
from engine.fight.state.situation import Situation
from engine.fight.state.token import Token
from engine.files.saves.classes import Unknown
from engine.files.saves.decoding import Decoder
from engine.files.saves.encoding import Encoder
from engine.files.saves.trees import parse
from engine.files.saves.upgrades import VERSION

MEMBER_STATE = "state"
"""The key of that line in a member's entry."""
_TO_START_AFRESH = "Delete it to have this member fresh"


def member_state_of(rules: RuleSet, token: Token) -> str | None:
    """The token's line, or None if it is fresh. Conditions from other tokens are left out."""
    token, fresh = after_combat(rules, token), rules.muster(replace(token, conditions=()))
    conditions = tuple(
        each for each in token.conditions if each.source in (None, token.id) and not each.is_conditional
    )
    if (token.status, conditions) == (fresh.status, fresh.conditions) and not token.used:
        return None
    return _encoded(rules, (token.sheet, token.status, conditions, *filter(None, [token.used])))


def with_member_state(situation: Situation, token: Token, line: object) -> Token:
    """Apply a line to a token, with any edits to its sheet since. Raises ValueError."""
    sheet, status, conditions, *used = _decoded(rule_set_of(situation), line, (3, 4), _TO_START_AFRESH)
    if type(status) is not type(token.status) or type(sheet) is not type(token.sheet):
        raise ValueError(f"it belongs to another rule set. {_TO_START_AFRESH}")
    own = (
        replace(each, duration=each.duration and replace(each.duration, token=token.id))
        for each in conditions
    )
    before = replace(token, sheet=sheet, status=status, conditions=tuple(own), used=dict(*used))
    return apply_sheet_change(situation, before, sheet=token.sheet)


def upgraded_member_state(rules: RuleSet, line: object) -> str:
    """The line as this version writes it, so that equal states compare equal. Raises ValueError."""
    return _encoded(rules, _decoded(rules, line, (3, 4), _TO_START_AFRESH))


def line_of_learned(rules: RuleSet, learned: Learned) -> str:
    """Only kinds of creature go along: the ids of tokens and doors mean nothing on another map."""
    return _encoded(rules, (rules.id, Learned(kinds=learned.kinds)))


def learned_from(rules: RuleSet, line: object) -> Learned:
    """Raises ValueError."""
    remedy = "Delete it to have the party know nothing of its foes"
    game, learned = _decoded(rules, line, (2,), remedy)
    if game != rules.id or not isinstance(learned, Learned):
        raise ValueError(f"it belongs to another rule set. {remedy}")
    return learned


def _encoded(rules: RuleSet, parts: tuple[Any, ...]) -> str:
    data = {"version": VERSION, "parts": Encoder(type(rules)).encode(parts)}
    text = json.dumps(data, separators=(",", ":"))
    return f"{_checksum(text)}{text}"


def _decoded(rules: RuleSet, line: object, counts: tuple[int, ...], remedy: str) -> tuple[Any, ...]:
    if not isinstance(line, str) or line[:8] != _checksum(line[8:]):
        raise ValueError(f"it is damaged, or was edited. {remedy}")
    try:
        data = json.loads(line[8:])
        version, parts = (1, data) if isinstance(data, list) else (data["version"], data["parts"])
        decoded = tuple(Decoder(type(rules)).decode(parse(parts), version))
        if len(decoded) not in counts:
            raise ValueError
    except (Unknown, LookupError, TypeError, ValueError, RecursionError):
        cause = "it belongs to another rule set, or needs a newer Enfilade than this one"
        raise ValueError(f"{cause}. {remedy}") from None
    return decoded


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='backslashreplace')):08x}"
