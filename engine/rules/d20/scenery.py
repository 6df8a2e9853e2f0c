"""How doors, objects and devices are broken, forced and picked."""

from dataclasses import replace

from engine.fight.actions.action import Plan
from engine.fight.actions.context import Context
from engine.fight.actions.scenery_rules import Blast, Harm
from engine.fight.state.scenery import Piece, doors_at_hand
from engine.fight.state.situation import Situation
from engine.fight.state.state import MapObject
from engine.fight.state.token import Budget
from engine.rules.common.inventory import with_item
from engine.rules.common.scenery.rules import Attempt, Blow, CommonScenery, Task
from engine.rules.d20 import action_costs
from engine.rules.d20.actions.bursts_and_explosives import BlastPlan
from engine.rules.d20.actions.traps import PlacedTrap, placed_traps
from engine.rules.d20.attack_plan import AttackPlan
from engine.rules.d20.attack_resolution import mark_attack_made
from engine.rules.d20.checks import dc as dc_of
from engine.rules.d20.checks import roll_check, skill_check, tool_check
from engine.rules.d20.inventory import D20Belongings, is_at_hand, is_in_hand, weapon_named, weapons_of
from engine.rules.d20.status import CarriedWeapon, Fighter
from engine.rules.d20.wielding import Wielding, best_rate


def _wielding(fighter: Fighter, weapon: CarriedWeapon) -> Wielding:
    return Wielding(fighter, weapon, "shoot" if weapon.spec.shoots else "strike")


class D20Scenery(CommonScenery):
    belongings = D20Belongings()
    main_slot, door_dc, bar_dc = "standard", 15, 5

    def after_armour(self, amount: int, harm: Harm, armour: int) -> int:
        """Objects are vulnerable to bludgeoning and fire, and poison does nothing to them."""
        factor = {"bludgeoning": 2, "fire": 2, "poison": 0}.get(harm.type, 1)
        return super().after_armour(amount, harm, armour) * factor

    def blows(self, situation: Situation, actor: Fighter) -> list[Blow]:
        weapons = sorted(weapons_of(actor), key=lambda each: not is_in_hand(actor, each))
        ways = (_wielding(actor, each) for each in weapons if is_at_hand(actor, each))
        is_paid = not self.blow_cost(situation, actor)
        return [
            Blow(
                way.weapon.name,
                way.reach if way.is_melee else way.range,
                way.is_melee,
                tuple(each.as_harm() for each in way.damages),
            )
            for way in ways
            if not way.obstacle and (not is_paid or action_costs.attacks_left(actor, way.rate))
        ]

    def blow_cost(self, situation: Situation, actor: Fighter) -> Budget:
        return action_costs.attack_cost(actor, best_rate(actor))

    def attack_obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        return action_costs.attack_obstacle(actor)

    def spend(self, context: Context, actor: Fighter, blow: Blow) -> None:
        fighter = actor
        weapon = weapon_named(fighter, blow.weapon)
        if weapon.rounds and not blow.is_melee:
            fighter = with_item(fighter, replace(weapon, rounds=weapon.rounds - 1))
        context.put(action_costs.after_one_attack(fighter, _wielding(actor, weapon).rate))
        mark_attack_made(context, actor.id)

    def attempt(
        self, situation: Situation, actor: Fighter, task: Task, dc: int, owner: str | None
    ) -> Attempt:
        against = dc_of(dc, owner)
        if task == "force":
            check = skill_check(actor, "athletics", against)
        else:
            check = tool_check(actor, "lockpicking", "agility", against)
        rows = replace(check, against=()).rows
        return Attempt(rows, check.chance, lambda context: roll_check(context, check).succeeded)

    def can_be_smashed(self, map_object: MapObject) -> bool:
        return not isinstance(map_object.content, PlacedTrap)

    def blast_of(self, situation: Situation, actor: Fighter, plan: Plan) -> Blast | None:
        if isinstance(plan, BlastPlan):
            return Blast(plan.area, tuple(each.as_harm() for each in plan.damages))
        if isinstance(plan, AttackPlan) and plan.splash:
            return Blast(plan.splash, tuple(each.as_harm(is_halved=True) for each in plan.damages))
        return super().blast_of(situation, actor, plan)

    def before_breaking(self, context: Context, piece: Piece, breaker: str | None) -> None:
        """A trap on it is wrecked, unless the one who breaks it is near enough to set the trap off."""
        token = context.token(breaker) if breaker else None
        is_near = token and (
            context.reaches(token, (piece.cell,), 1)
            if piece.cell
            else piece.id in doors_at_hand(context, token)
        )
        trigger = {"door": "door", "thing": "container"}.get(piece.kind)
        for trap in () if is_near else placed_traps(context):
            if (trap.content.trap.trigger, trap.content.fixed_to) == (trigger, piece.id):
                context.remove_object(trap.id)
        super().before_breaking(context, piece, breaker)


SCENERY = D20Scenery()
