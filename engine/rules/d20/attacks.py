"""Attack, Full Attack and the opportunity attack."""

from typing import cast

from engine.fight.actions import Action, Reaction
from engine.fight.arguments import Arguments
from engine.fight.commands import TARGET, Need
from engine.fight.context import Context
from engine.fight.moments import Leaving, Moment
from engine.fight.questions import Option, Refusal
from engine.fight.situation import Situation
from engine.fight.state import Budget
from engine.rules.common.deeds import Deed, record
from engine.rules.d20.blows import Blow, land, plan_blow
from engine.rules.d20.economy import after_one_attack, attack_cost, attacks_left
from engine.rules.d20.handling import weapon_need
from engine.rules.d20.sheet import UNARMED
from engine.rules.d20.status import Fighter, Flurry, arm_in_hand, arm_named
from engine.rules.d20.wielding import Wielding, usual_mode
from engine.scenario.wording import counted
from engine.space.units import TOUCH, Cell


def _usual(fighter: Fighter) -> Wielding:
    arm = arm_in_hand(fighter)
    return Wielding(fighter, arm, usual_mode(arm, is_adjacent=False))


class Attack(Action[Blow]):
    id, label, icon, slot, intent = "attack", "Attack", "crosshairs-gps", "standard", "attack"
    help = "One attack roll. The first spends the Standard action and opens the weapon's number of attacks."
    is_common = True

    def needs(self, situation: Situation, actor: Fighter) -> tuple[Need, ...]:
        in_hand = arm_in_hand(actor)
        arms = sorted(actor.status.arms, key=lambda arm: (arm is not in_hand, not arm.is_unarmed))
        return TARGET, weapon_need(arms)

    def cost(self, situation: Situation, actor: Fighter) -> Budget:
        return attack_cost(actor, _usual(actor).rate)

    def plan(self, situation: Situation, actor: Fighter, arguments: Arguments) -> Blow:
        target = situation.token(arguments["targets"][0])
        arm = arm_named(actor, arguments.get("weapon", actor.status.in_hand))
        if arm.name != actor.status.in_hand and not arm.is_unarmed:
            raise Refusal(f"{actor.name} must draw the {arm.name} first")
        is_adjacent = situation.distance(actor, target) <= Wielding(actor, arm, "strike").reach + TOUCH
        wielding = Wielding(actor, arm, usual_mode(arm, is_adjacent))
        if actor.status.flurry.actions and not attacks_left(actor, wielding.rate):
            raise Refusal(f"{actor.name} has no attack left with that weapon")
        return plan_blow(situation, wielding, target)

    def perform(self, context: Context, actor: Fighter, plan: Blow) -> None:
        context.put(after_one_attack(actor, plan.wielding.rate))
        land(context, plan)


class FullAttack(Deed):
    id, label, icon, slot, intent = "full-attack", "Full attack", "sword-cross", "full", "prepare"
    help = "Open twice the weapon's number of attacks, to be made with Attack."

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        weapon = arm_in_hand(actor).weapon
        if weapon.is_gun and weapon.fire_rate == "full-auto":
            return f"The {weapon.name} is full-auto: its Full action is Burst Fire"
        return _usual(actor).obstacle

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        opened = counted(2 * _usual(actor).rate, "attack")
        record(context, actor.with_status(flurry=Flurry(actions=2)), f"goes all out, with {opened}")


class OpportunityAttack(Reaction):
    id, label, icon, slot = "opportunity-attack", "Opportunity attack", "sword", "reaction"
    help = "One melee attack, just before an enemy leaves reach of its own accord. A gun is used to bash."

    def watch_radius(self, situation: Situation, reactor: Fighter) -> float | None:
        wielding = self._wielding(reactor)
        return wielding.reach if wielding else None

    def threatens(self, situation: Situation, reactor: Fighter, cells: tuple[Cell, ...]) -> bool:
        wielding = self._wielding(reactor)
        return wielding is not None and situation.reaches(reactor, cells, wielding.reach)

    def is_triggered(self, situation: Situation, reactor: Fighter, moment: Moment) -> bool:
        if not isinstance(moment, Leaving) or moment.forced:
            return False
        mover = situation.token(moment.token)
        return (
            situation.are_enemies(reactor, mover)
            and not situation.rules.is_down(mover)
            and situation.knows_of(reactor, mover)
            and self.threatens(situation, reactor, situation.cells(mover, moment.origin))
            and not self.threatens(situation, reactor, situation.cells(mover, moment.to))
            and situation.can_make_out(reactor, mover, moment.origin)
        )

    def prompt(self, situation: Situation, reactor: Fighter, moment: Moment) -> str:
        return f"{situation.token(cast(Leaving, moment).token).name} is leaving {reactor.name}'s reach."

    def option(self, situation: Situation, reactor: Fighter, moment: Moment) -> Option:
        blow = self._blow(situation, reactor, moment)
        return Option(self.id, self.label, f"{blow.roll.chance:.0%} to hit · {blow.damage}", self.icon)

    def perform(self, context: Context, reactor: Fighter, moment: Moment) -> None:
        land(context, self._blow(context, reactor, moment), "Opportunity attack: ")

    def _blow(self, situation: Situation, reactor: Fighter, moment: Moment) -> Blow:
        wielding = cast(Wielding, self._wielding(reactor))
        return plan_blow(situation, wielding, situation.token(cast(Leaving, moment).token))

    def _wielding(self, reactor: Fighter) -> Wielding | None:
        for name in (reactor.status.in_hand, UNARMED.name):
            wielding = Wielding(reactor, arm_named(reactor, name), "strike")
            if not wielding.obstacle:
                return wielding
        return None
