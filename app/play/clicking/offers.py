"""What a token is offered to do: its game's actions, with each of its abilities as an offer of its own."""

from dataclasses import dataclass, field, replace
from typing import Any

from engine.fight.actions.action import Action
from engine.fight.actions.ruleset import rule_set_of
from engine.fight.mechanics.uses import uses_left
from engine.fight.session.resolution import why_unavailable
from engine.fight.state.commands import Arguments
from engine.fight.state.sentences import Wording
from engine.fight.state.situation import Situation
from engine.fight.state.token import Token
from engine.rules.common.abilities import Ability, UseAbility
from engine.scenario.wording import sentence


@dataclass(frozen=True)
class Offer:
    action: Action[Any]
    label: str
    icon: str
    help: str
    slot: str
    arguments: Arguments = field(default_factory=dict)
    """Those that taking this offer fills in."""
    ability: Ability | None = None
    uses: str = ""
    """How many are left, such as "1/2"."""

    @classmethod
    def of(cls, action: Action[Any]) -> "Offer":
        return cls(action, action.label, action.icon, action.help, action.slot)

    def why_unavailable(self, situation: Situation, actor: Token, is_waived: bool = False) -> str | None:
        if self.ability and uses_left(actor, self.ability) == 0 and not is_waived:
            return f"{actor.name} has no use of {self.ability.name} left"
        if self.ability and self.arguments:
            # The action is available if any ability is, so it is asked about this one alone.
            actor = replace(actor, sheet=actor.sheet.model_copy(update={"abilities": (self.ability,)}))
        return why_unavailable(situation, actor, self.action, is_waived)


def offers_for(situation: Situation, actor: Token) -> list[Offer]:
    actions = {each.id: each for each in rule_set_of(situation).actions}
    offers = [Offer.of(each) for each in actions.values() if not isinstance(each, UseAbility)]
    abilities = actor.sheet.abilities if len(offers) < len(actions) else ()
    return [each for each in offers if each.action.is_listed_for(situation, actor)] + [
        _ability_offer(situation, actor, each, actions[each.action_id])
        for each in abilities
        if each.action_id in actions
    ]


def _ability_offer(situation: Situation, actor: Token, ability: Ability, action: Action[Any]) -> Offer:
    wording, slots = Wording(situation.rules), [each.id for each in situation.rules.slots]
    is_own_action = isinstance(action, UseAbility)
    return Offer(
        action,
        sentence(ability.name),
        _icon_for(ability) if is_own_action else action.icon,
        " ".join(filter(None, (ability.text, wording.sentence(ability), wording.price(ability)))),
        ability.cost if ability.cost in slots else "free" if ability.cost == 0 else action.slot,
        {"ability": ability.name} if is_own_action else {},
        ability,
        f"{uses_left(actor, ability)}/{ability.uses}" if ability.uses else "",
    )


def _icon_for(ability: Ability) -> str:
    if ability.is_attack:
        return "flare" if ability.area else "flash"
    return "heart-plus" if ability.heals else "creation" if ability.modifiers else UseAbility.icon
