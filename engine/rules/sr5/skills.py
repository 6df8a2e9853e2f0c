"""Observing, skill tests and abilities, whose outcomes are the GM's to give."""

from dataclasses import replace

from engine.fight.actions import Row
from engine.fight.arguments import Arguments
from engine.fight.commands import TARGET, Need
from engine.fight.context import Context
from engine.fight.odds import Odds
from engine.fight.situation import Situation
from engine.fight.state import Budget
from engine.rules.common import abilities
from engine.rules.common.deeds import Deed, Errand, option_need, record
from engine.rules.common.pools import Pool
from engine.rules.common.targets import check_sees
from engine.rules.sr5.economy import priced
from engine.rules.sr5.forecasts import monitor_toll
from engine.rules.sr5.rolls import after_a_test, haste, limit_for, pool, roll, skill_dice
from engine.rules.sr5.sheet import ATTRIBUTES
from engine.rules.sr5.status import Runner, armour_of, arms_of
from engine.scenario.wording import counted

_USUAL = "usual"
_LINKED_ATTRIBUTES = {
    "perception": "intuition",
    **dict.fromkeys(("sneaking", "gymnastics", "locksmith", "palming"), "agility"),
    **dict.fromkeys(("firearms", "melee", "unarmed", "archery", "throwing"), "agility"),
    **dict.fromkeys(("running", "swimming"), "strength"),
    **dict.fromkeys(("first aid", "hardware", "demolitions"), "logic"),
    "piloting": "reaction",
    "survival": "willpower",
}


class Observe(Deed):
    id, label, icon, slot, intent = "observe", "Observe", "eye", "simple", "interact"
    help = "Study someone in sight, or every such enemy: the log gives their weapons, armour and wounds."

    def needs(self, situation: Situation, actor: Runner) -> tuple[Need, ...]:
        return (replace(TARGET, label="Whom to study, or confirm for all", optional=True),)

    def foresee(self, situation: Situation, actor: Runner, arguments: Arguments) -> tuple[Row, ...]:
        for target in map(situation.token, arguments.get("targets", ())):
            check_sees(situation, actor, target)
        return ()

    def do(self, context: Context, actor: Runner, arguments: Arguments) -> None:
        seen = [context.token(id) for id in arguments.get("targets", ())] or [
            foe for foe in context.foes_of(actor) if context.knows_of(actor, foe) and context.sees(actor, foe)
        ]
        findings = (
            f"{other.name}: {other.status.kit.in_hand}, armour {armour_of(other)}, "
            f"{other.status.physical} Physical, {other.status.stun} Stun"
            for other in seen
        )
        record(context, actor, "observes in detail", *findings)


class UseSkill(Deed):
    id, label, icon, slot, intent = "use-skill", "Use skill", "dice-multiple", "complex", "interact"
    help = "Roll a skill with its attribute, against a threshold if the GM sets one."

    def needs(self, situation: Situation, actor: Runner) -> tuple[Need, ...]:
        return (
            option_need("skill", "Skill", [*actor.sheet.skills, *_LINKED_ATTRIBUTES]),
            option_need("attribute", "Attribute", [_USUAL, *ATTRIBUTES]),
            Need("threshold", "whole", "Threshold", optional=True, bounds=(1, 100), if_absent="none"),
        )

    def plan(self, situation: Situation, actor: Runner, arguments: Arguments) -> Errand:
        test = self._test(situation, actor, arguments)
        chance = test.chance_of(arguments["threshold"]) if "threshold" in arguments else None
        return replace(super().plan(situation, actor, arguments), rows=test.rows, chance=chance)

    def do(self, context: Context, actor: Runner, arguments: Arguments) -> None:
        hits = roll(context, self._test(context, actor, arguments), f"uses {arguments['skill']}").successes
        context.put(after_a_test(actor))
        if threshold := arguments.get("threshold"):
            outcome = "succeeds" if hits >= threshold else "fails"
            record(context, context.token(actor.id), outcome, f"it takes {counted(threshold, 'hit')}")

    def _test(self, situation: Situation, actor: Runner, arguments: Arguments) -> Pool:
        skill, attribute = arguments["skill"], arguments["attribute"]
        if attribute == _USUAL:
            is_for_a_weapon = any(arm.spec.skill_name == skill for arm in arms_of(actor))
            attribute = _LINKED_ATTRIBUTES.get(skill, "agility" if is_for_a_weapon else "logic")
        dice = [*skill_dice(actor, skill, attribute), *haste(situation, actor)]
        return pool(actor, skill, dice, limit_for(actor, attribute))


class UseAbility(abilities.UseAbility):
    slot, reaction_slot = "simple", "banked"

    def toll(self, situation: Situation, victim: Runner, harm: Odds[int]) -> tuple[float, float, float]:
        return monitor_toll(situation, victim, harm.map(lambda amount: (max(amount, 0), False)))

    def price(self, situation: Situation, ability: abilities.Ability) -> Budget:
        cost, actor = super().price(situation, ability), situation.active
        # A Free ability is only ever the active token's.
        return priced(situation, actor, cost) if actor else cost
