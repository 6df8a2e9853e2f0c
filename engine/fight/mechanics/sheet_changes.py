"""Apply a sheet edit during a fight. Keep the token's damage, spent ammunition and conditions."""

from dataclasses import dataclass, fields, is_dataclass, replace
from functools import reduce
from typing import Any

from engine.fight.state.situation import Situation
from engine.fight.state.token import Condition, Token


def apply_sheet_change(
    situation: Situation, token: Token, sheet: Any = None, condition: Condition | None = None
) -> Token:
    """The token with a new sheet or one more condition, and its status changed to match."""
    fresh = replace(token, conditions=(), status=None)
    changed = replace(fresh, sheet=sheet or token.sheet, conditions=(condition,) if condition else ())
    before, after = situation.rules.muster(fresh), situation.rules.muster(changed)
    status = _Merger(keeps_losses=condition is None).merged(token.status, before.status, after.status)
    token = replace(token, sheet=after.sheet, status=status)
    token = token.losing(*(each.id for each in before.conditions if each not in after.conditions))
    return reduce(Token.gaining, (each for each in after.conditions if each not in before.conditions), token)


@dataclass(frozen=True)
class _Merger:
    keeps_losses: bool
    """Whether a number, such as hit points, moves by the difference, and is not just set."""

    def merged(self, now: Any, before: Any, after: Any) -> Any:
        """Apply to `now` the change that turned `before` into `after`."""
        values = (now, before, after)
        if before == after:
            return now
        if all(type(each) is int for each in values) and self.keeps_losses:
            return now and max(now + after - before, 1) if before else now + after
        if is_dataclass(now) and type(now) is type(before) is type(after):
            return self._fields(*values)
        if all(isinstance(each, tuple) and all(hasattr(item, "name") for item in each) for each in values):
            return self._items(*values)
        return after

    def _fields(self, now: Any, before: Any, after: Any) -> Any:
        keys = [each.name for each in fields(now)]
        values = {key: self.merged(*(getattr(each, key) for each in (now, before, after))) for key in keys}
        listed = [item.name for value in values.values() for item in _named(value)]
        gone = {item.name for each in (now, after) for key in keys for item in _named(getattr(each, key))} - {
            *listed
        }
        # A field that names what is no longer listed, such as the weapon in hand, names the first that is.
        stale = (key for key, value in values.items() if isinstance(value, str) and value in gone)
        return replace(now, **values | dict.fromkeys(stale, next(iter(listed), "")))

    def _items(self, now: Any, before: Any, after: Any) -> tuple[Any, ...]:
        # A weapon and a piece of gear may share a name.
        own, old, new = ({(type(item), item.name): item for item in each} for each in (now, before, after))
        kept = (
            self.merged(item, old[key], new[key]) if key in old else item
            for key, item in own.items()
            if key in new or key not in old
        )
        return (*kept, *(item for key, item in new.items() if key not in old and key not in own))


def _named(value: Any) -> list[Any]:
    """The named entries of a tuple, apart from gear, which is never in hand."""
    entries = value if isinstance(value, tuple) else ()
    return [item for item in entries if hasattr(item, "name") and getattr(item, "is_weapon", True)]
