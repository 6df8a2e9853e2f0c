"""How doors, objects and devices are broken, forced and picked."""

from dataclasses import replace
from typing import ClassVar

from engine.fight.actions.action import Plan
from engine.fight.actions.context import Context
from engine.fight.actions.scenery_rules import Blast, Harm
from engine.fight.dice.formulas import Formula
from engine.fight.state.questions import Refusal
from engine.fight.state.situation import Situation
from engine.fight.state.toughness import Toughness
from engine.fight.state.words import if_known
from engine.rules.common.inventory import UNARMED
from engine.rules.common.scenery.rules import PURPOSES, Attempt, Blow, CommonScenery, Task
from engine.rules.common.simple_actions import put_and_log
from engine.rules.sr5 import checks
from engine.rules.sr5.actions.grenades import GrenadePlan, grenade_blast
from engine.rules.sr5.actions.inventory import SR5Belongings
from engine.rules.sr5.attack_plan import DeclaredAttack, check_weapon
from engine.rules.sr5.attack_resolution import spend_without_rolling
from engine.rules.sr5.equipment import FIRE_MODES
from engine.rules.sr5.status import Runner, WeaponState, melee_range, weapon_named
from engine.scenario.wording import counted

_NO_TARGET = ("",)


def _declared(actor: Runner, weapon: WeaponState) -> DeclaredAttack:
    """One attack, in the mode that the gun is set to."""
    return DeclaredAttack(actor.id, weapon.name, _NO_TARGET, FIRE_MODES.get(weapon.mode or ""))


class SR5Scenery(CommonScenery):
    belongings = SR5Belongings()
    main_slot, bar_dc = "complex", 2
    usual: ClassVar = {"door": Toughness(12, 5), "thing": Toughness(8, 3), "device": Toughness(4, 3)}

    def after_armour(self, amount: int, harm: Harm, armour: int) -> int:
        """An ability's type has its AP after the monitor. Stun damage does nothing to an object."""
        monitor, _, ap = harm.type.partition(" ")
        harm = replace(harm, pierces=-int(ap)) if ap else harm
        return 0 if monitor == "stun" else super().after_armour(amount, harm, armour)

    def blows(self, situation: Situation, actor: Runner) -> list[Blow]:
        blows = []
        for name in dict.fromkeys((actor.status.inventory.in_hand, UNARMED)):
            weapon, strength = weapon_named(actor, name), actor.sheet.strength
            try:
                check_weapon(situation, actor, _declared(actor, weapon))
            except Refusal:
                continue
            spec, damage = weapon.spec, weapon.spec.damage.with_strength(strength)
            reach = melee_range(weapon) if weapon.is_melee else spec.range_bounds(strength)[-1]
            # A fist or a club only stuns a person, but it still dents a door.
            monitor = "stun" if damage.is_stun and not weapon.is_melee else "physical"
            harm = Harm(Formula(bonus=damage.value), monitor, -spec.ap)
            blows += [Blow(name, reach, weapon.is_melee, (harm,))] * (not spec.comes_in_bundles)
        return blows

    def spend(self, context: Context, actor: Runner, blow: Blow) -> None:
        spend_without_rolling(context, actor, _declared(actor, weapon_named(actor, blow.weapon)))

    def usual_dc(self, situation: Situation) -> int:
        return int(situation.rules.settings.lock_threshold)

    def attempt(self, situation: Situation, actor: Runner, task: Task, dc: int, owner: str | None) -> Attempt:
        running = checks.running_modifier(situation, actor)
        if task != "force":
            test = checks.skill_pool(actor, checks.LOCKSMITH if task == "pick" else "hardware", *running)
        else:
            dice = (checks.attribute(actor, "strength"), checks.attribute(actor, "body"))
            test = checks.make_pool(actor, "forcing a door", (*dice, *checks.wound_modifier(actor), *running))

        def succeeds(context: Context) -> bool:
            phrase = f"tries to {PURPOSES[task]}"
            is_enough = checks.roll_test(context, test, phrase).successes >= dc
            threshold = if_known(actor if owner is None else owner, f"it takes {counted(dc, 'hit')}")
            runner = checks.after_test(context.token(actor.id))
            put_and_log(context, runner, "succeeds" if is_enough else "fails", threshold)
            return is_enough

        return Attempt(test.rows, test.chance_of(dc), succeeds)

    def blast_of(self, situation: Situation, actor: Runner, plan: Plan) -> Blast | None:
        if isinstance(plan, GrenadePlan):
            return grenade_blast(situation, weapon_named(actor, plan.weapon).spec, plan.to)
        return super().blast_of(situation, actor, plan)


SCENERY = SR5Scenery()
