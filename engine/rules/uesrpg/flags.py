"""Arguments that are true or false, as options that a script may give as JSON's own words."""

from engine.fight.arguments import Arguments
from engine.fight.commands import Need
from engine.fight.questions import Option


class _Truth(str):
    """An option's id that also equals the boolean that it spells."""

    __hash__ = str.__hash__

    def __eq__(self, other: object) -> bool:
        return super().__eq__(str(other).lower() if isinstance(other, bool) else other)


YES, NO = Option(_Truth("true"), "Yes"), Option(_Truth("false"), "No")


def flag_need(key: str, label: str) -> Need:
    return Need(key, "option", label, optional=True, options=(NO, YES))


def is_set(arguments: Arguments, key: str) -> bool:
    return str(arguments.get(key)).lower() == YES.id
