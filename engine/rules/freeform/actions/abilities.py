"""Abilities cost nothing here, and the table judges each save against them."""

from dataclasses import replace

from engine.rules import api
from engine.rules.common import abilities
from engine.rules.common.abilities import AbilityPlan
from engine.rules.freeform.status import Figure

_SAVE_LABELS = {"hit": "Fails", "half": "Saves for half", "miss": "Saves"}


class UseAbility(abilities.UseAbility):
    slot = "any"
    help = "Use one of the sheet's abilities, on anyone's turn."

    def price(self, situation: api.Situation, ability: abilities.Ability) -> api.Budget:
        return {}

    def fault_of(self, situation: api.Situation, ability: abilities.Ability) -> None:
        """Any words will do for a save or a type."""

    def plan(self, situation: api.Situation, actor: Figure, arguments: api.Arguments) -> AbilityPlan:
        plan = super().plan(situation, actor, arguments)
        save = _save_against(plan.ability)
        return replace(plan, rows=(("Save", save), *plan.rows)) if save else plan

    def forecast(
        self, situation: api.Situation, actor: Figure, plan: AbilityPlan
    ) -> tuple[api.Forecast, ...]:
        return () if _save_against(plan.ability) else super().forecast(situation, actor, plan)

    def share_of_effect(self, context: api.Context, actor: Figure, plan: AbilityPlan, aim: api.Aim) -> float:
        ability, target = plan.ability, aim.target
        if not (save := _save_against(ability)):
            return 1
        options = tuple(
            api.Option(id, _SAVE_LABELS[id]) for id in _SAVE_LABELS if ability.damage or id != "half"
        )
        name = api.if_seen(actor, api.sentence_case(ability.name), "something")
        prompt = api.say("{} calls for a save: {}.", name, save)
        verdict = context.choose(api.Choice(target, prompt, options, optional=False, about=actor.id))
        share = {"hit": 1, "half": 0.5}.get(verdict or "", 0)
        verb, name = "fails to save" if share == 1 else "saves", api.if_seen(actor, ability.name, "it")
        text = api.say("{} {} against {}", context.token(target), verb, name)
        cues = (api.Callout(target, "Saves"),) * (share < 1)
        context.log(
            api.Entry(text, about=(target,), cues=cues, outcome="failure" if share == 1 else "success")
        )
        return share


def _save_against(ability: abilities.Ability) -> str | None:
    """The save "roll" is not judged, but rolled from the sheet."""
    return None if ability.save == "roll" else ability.save
