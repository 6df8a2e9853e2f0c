"""How doors, objects and devices are broken, forced and picked."""

from dataclasses import replace

from engine.fight.actions.action import Plan
from engine.fight.actions.context import Context
from engine.fight.actions.scenery_rules import Blast
from engine.fight.dice.rolls import Modifier
from engine.fight.state.log import Entry, Result
from engine.fight.state.situation import Situation
from engine.fight.state.words import if_known, say
from engine.rules.common.inventory import UNARMED, with_item
from engine.rules.common.scenery.rules import PURPOSES, Attempt, Blow, CommonScenery, Task
from engine.rules.uesrpg import action_costs
from engine.rules.uesrpg.actions.spells import SpellPlan, spell_blast
from engine.rules.uesrpg.checks import plain_check, skill_of
from engine.rules.uesrpg.reactions import Shooting
from engine.rules.uesrpg.status import Fighter, has_hands_for, weapon_named


class UesrpgScenery(CommonScenery):
    """A door's DC is a modifier to the test, so a lower one is harder."""

    main_slot, door_dc, bar_dc = "primary", 0, -20

    def blows(self, situation: Situation, actor: Fighter) -> list[Blow]:
        names = dict.fromkeys((actor.status.inventory.in_hand, UNARMED))
        weapons = (weapon_named(actor, name) for name in names)
        return [
            Blow.of_dice(
                each.name,
                each.spec.ranges[-1] if each.spec.ranges and not each.spec.can_strike else each.spec.reach,
                each.spec.can_strike,
                each.spec.damage.formula,
            )
            for each in weapons
            if has_hands_for(actor, each) and not each.to_reload
        ]

    def attack_obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        return action_costs.attack_obstacle(actor)

    def provoke(self, context: Context, actor: Fighter, blow: Blow) -> None:
        if not blow.is_melee:
            context.announce(Shooting(actor.id, "attack"))

    def spend(self, context: Context, actor: Fighter, blow: Blow) -> None:
        weapon = weapon_named(actor, blow.weapon)
        fighter = actor if blow.is_melee else with_item(actor, replace(weapon, to_reload=weapon.spec.reload))
        context.put(action_costs.after_attack(fighter, None, uses_aim=not blow.is_melee))

    def attempt(
        self, situation: Situation, actor: Fighter, task: Task, dc: int, owner: str | None
    ) -> Attempt:
        purpose = PURPOSES[task]
        skill = skill_of(actor, "athletics" if task == "force" else "subterfuge")
        check = plain_check(actor, f"the test to {purpose}", skill, Modifier("Difficulty", dc))

        def succeeds(context: Context) -> bool:
            outcome = context.attempt(check)
            text = say("{} {} to {}", actor, "manages" if outcome.rank else "fails", purpose)
            details = (if_known(actor if owner is None else owner, check.explain(outcome)),)
            result: Result = "success" if outcome.rank else "failure"
            context.log(Entry(text, details, (outcome.die,), (actor.id,), outcome=result))
            return bool(outcome.rank)

        return Attempt(plain_check(actor, purpose, skill).rows, check.chance, succeeds)

    def blast_of(self, situation: Situation, actor: Fighter, plan: Plan) -> Blast | None:
        return spell_blast(plan) if isinstance(plan, SpellPlan) else super().blast_of(situation, actor, plan)


SCENERY = UesrpgScenery()
