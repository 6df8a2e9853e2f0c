"""What the players' replies call a token whose id might spell out a secret."""

from collections.abc import Mapping
from typing import Any

from engine.fight.state.situation import Situation
from engine.fight.visibility.known_state import UNSEEN
from engine.fight.visibility.view import View
from engine.scenario.wording import quoted, unused_name
from engine.script.questions import Reply

_KEYED_BY_ID = ("tokens", "devices", "odds", "caught", "dice", "react")
_HOLDING_IDS = (
    *("turn", "token", "provokes", "devices", "weakest", "chain", "compromised_by"),
    *("actor", "targets", "device", "from", "toward", "away_from", "who"),
)


class Disguises:
    """A masked token goes by its alias, and one that is known only by a device on it is "someone"."""

    def __init__(self, real: Situation, view: View) -> None:
        masked = {each.id: each.name for each in view.tokens if real.token(each.id).alias}
        carriers = (each.carrier for each in view.state.devices.values() if each.carrier)
        masked |= {id: UNSEEN for id in carriers if id not in view.state.tokens}
        self._shown: dict[str, str] = {}
        for id, name in masked.items():
            self._shown[id] = unused_name(name, {*view.state.tokens.keys() - masked, *self._shown.values()})
        for id in view.state.devices:
            # A device on a sheet has the id "token/name", and keeps it when it is handed on.
            owner, _, name = id.rpartition("/")
            token = real.state.tokens.get(owner) or real.state.removed.get(owner)
            if token and (owner in masked or owner not in view.state.tokens):
                shown = f"{self._shown.get(owner, UNSEEN)}/{name}"
                self._shown[id] = unused_name(shown, set(self._shown.values()))

    def put_on(self, reply: Reply) -> Reply:
        return _renamed(reply, self._shown)

    def taken_off(self, line: dict[str, Any]) -> dict[str, Any]:
        return _renamed(line, {shown: id for id, shown in self._shown.items()})

    def in_reason(self, reason: str) -> str:
        for id, shown in self._shown.items():
            reason = reason.replace(quoted(id), quoted(shown))
        return reason


def _renamed(record: Mapping[str, Any], names: Mapping[str, str]) -> dict[str, Any]:
    def id(value: Any) -> Any:
        return names.get(value, value) if isinstance(value, str) else value

    def inner(value: Any) -> Any:
        return _renamed(value, names) if isinstance(value, Mapping) else value

    def field(key: str, value: Any) -> Any:
        if isinstance(value, Mapping):
            return {id(k): inner(v) for k, v in value.items()} if key in _KEYED_BY_ID else inner(value)
        each = id if key in _HOLDING_IDS else inner
        return type(value)(map(each, value)) if type(value) in (list, tuple) else each(value)

    return {key: field(key, value) for key, value in record.items()} if names else dict(record)
