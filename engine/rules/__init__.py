"""The rule sets. Each registers in one entry point group, whether it is built in or not."""

from importlib.metadata import entry_points

from engine.fight.ruleset import RuleSet

_GROUP = "enfilade.rules"


def installed_ids() -> list[str]:
    return sorted(entry_points(group=_GROUP).names)


def rule_set(id: str) -> type[RuleSet]:
    """Raises KeyError if none is installed under this id."""
    found: type[RuleSet] = entry_points(group=_GROUP)[id].load()
    return found
