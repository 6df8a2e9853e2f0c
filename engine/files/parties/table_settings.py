"""The table's settings as a party file has them, so that they go from map to map with the party."""

from collections.abc import Collection, Mapping

from pydantic import Field

from engine.fight.state.state import ReactionPolicy, TableSettings
from engine.scenario.fields import Keyword, Model, Name

_Policies = dict[Name, dict[Name, Keyword[ReactionPolicy]]]


class TableSettingsSpec(Model):
    """Who rolls real dice, and which reactions are taken without asking."""

    real_dice: tuple[Keyword[Name], ...] = ()
    token_dice: dict[Name, bool] = Field(default_factory=dict)
    side_reactions: _Policies = Field(default_factory=dict)
    token_reactions: _Policies = Field(default_factory=dict)
    show_odds: bool | None = None
    """None shows the odds that the party has learned."""

    @classmethod
    def of(cls, table_settings: TableSettings, members: Collection[str]) -> "TableSettingsSpec":
        return cls(
            real_dice=table_settings.real_dice,
            token_dice={id: each for id, each in table_settings.token_dice.items() if id in members},
            side_reactions=_nested(table_settings.side_policies),
            token_reactions={
                id: each for id, each in _nested(table_settings.token_policies).items() if id in members
            },
            show_odds=None if table_settings.odds == "learned" else table_settings.odds == "all",
        )

    @property
    def table_settings(self) -> TableSettings:
        policies = _flat(self.side_reactions), _flat(self.token_reactions)
        settings = TableSettings(self.real_dice, *policies, token_dice=self.token_dice)
        return settings if self.show_odds is None else settings.with_odds("all" if self.show_odds else "none")


def _nested(policies: Mapping[tuple[str, str], ReactionPolicy]) -> _Policies:
    nested: _Policies = {}
    for (who, reaction), policy in policies.items():
        nested.setdefault(who, {})[reaction] = policy
    return nested


def _flat(policies: _Policies) -> dict[tuple[str, str], ReactionPolicy]:
    return {(who, reaction): policy for who, each in policies.items() for reaction, policy in each.items()}
