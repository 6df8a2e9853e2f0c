"""Moving, and changes of posture."""

from dataclasses import dataclass

from engine.fight.actions.context import Context
from engine.fight.mechanics.movement.travel import MovePlan, Travel
from engine.fight.state.commands import Arguments
from engine.fight.state.situation import Situation
from engine.fight.state.token import Budget
from engine.rules.common.actions.movement import Climbing, DropProne, JumpingDown
from engine.rules.common.simple_actions import SimpleAction, SimplePlan, put_and_log
from engine.rules.d20.action_costs import MOVEMENT, perk_cost
from engine.rules.d20.equipment import FEET_PER_CELL
from engine.rules.d20.status import Fighter
from engine.space.units import TOUCH


def speed_of(situation: Situation, fighter: Fighter) -> float:
    """The best speed in cells of the fighter, or of the mount that it steers."""
    steered: Fighter = situation.steered_by(fighter)
    return max(situation.rules.walking_speed(steered), situation.rules.flying_speed(steered))


def movement_left(situation: Situation, fighter: Fighter) -> float:
    """The movement left from earlier actions, plus the full speed if the Movement action is unspent."""
    return fighter.pace.left + (speed_of(situation, fighter) if fighter.budget.get(MOVEMENT.id) else 0)


def cost_of_moving(fighter: Fighter) -> Budget:
    return MOVEMENT.cost if fighter.budget.get(MOVEMENT.id) else {}


@dataclass(frozen=True, kw_only=True)
class _PartialMovePlan(SimplePlan):
    left: float


class PartialMove(SimpleAction):
    """An action that costs `feet` of movement. A token with a lower speed spends all its movement."""

    slot, intent = "movement", "prepare"
    feet: int

    def cost(self, situation: Situation, actor: Fighter) -> Budget:
        return cost_of_moving(actor)

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        if actor.budget.get(MOVEMENT.id) or perk_cost(situation, actor, self.id) is not None:
            return None
        if actor.pace.left >= self.feet / FEET_PER_CELL - TOUCH:
            return None
        left = situation.rules.length(actor.pace.left)
        return f"That takes {self.feet} ft of movement, and {actor.name} has {left}"

    def plan(self, situation: Situation, actor: Fighter, arguments: Arguments) -> SimplePlan:
        left = movement_left(situation, actor) - self.feet / FEET_PER_CELL
        if perk_cost(situation, actor, self.id) is not None:
            left = actor.pace.left
        return _PartialMovePlan(**vars(super().plan(situation, actor, arguments)), left=max(left, 0.0))

    def perform(self, context: Context, actor: Fighter, plan: SimplePlan) -> None:
        assert isinstance(plan, _PartialMovePlan)
        super().perform(context, actor.with_pace(left=plan.left), plan)


class Move(Travel):
    id, label, icon, slot = "move", "Move", "walk", "movement"
    help = "Move up to your speed. It may be split around other actions."
    is_common = is_plain = has_band = True

    def cost(self, situation: Situation, actor: Fighter) -> Budget:
        return cost_of_moving(actor)

    def allowance(self, situation: Situation, actor: Fighter) -> float:
        if perk_cost(situation, actor, self.id) is not None:
            return actor.pace.left + speed_of(situation, actor)
        return movement_left(situation, actor)


class Climb(Climbing, Move):
    pass


class JumpDown(JumpingDown, Move):
    pass


class Run(Travel):
    id, label, icon, slot, verb = "run", "Run", "run-fast", "full", "runs"
    help = "Move up to twice your speed, and make no attacks."
    is_common = is_plain = has_band = True

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        if actor.status.has_attacked:
            return f"{actor.name} has attacked this turn, and cannot run"
        return super().obstacle(situation, actor)

    def allowance(self, situation: Situation, actor: Fighter) -> float:
        return actor.pace.left + 2 * speed_of(situation, actor)

    def perform(self, context: Context, actor: Fighter, plan: MovePlan) -> None:
        context.put(actor.with_status(has_run=True))
        super().perform(context, context.token(actor.id), plan)


class Disengage(Travel):
    id, label, icon, slot, verb = "disengage", "Disengage", "exit-run", "full", "withdraws"
    help = "Move up to your speed without provoking opportunity attacks."
    avoids = ("opportunity-attack",)

    def allowance(self, situation: Situation, actor: Fighter) -> float:
        return actor.pace.left + speed_of(situation, actor)


class Stand(PartialMove):
    id, label, icon, feet = "stand", "Stand", "human-handsup", 20
    help = "Rise from prone for 20 ft of movement, or from kneeling for the whole Movement action."

    def cost(self, situation: Situation, actor: Fighter) -> Budget:
        return super().cost(situation, actor) if actor.has("prone") else MOVEMENT.cost

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        if not actor.has("prone"):
            return None if actor.has("kneeling") else f"{actor.name} is already standing"
        if actor.has("grappled", "restrained"):
            return f"{actor.name} is held, and has no movement to stand with"
        return super().obstacle(situation, actor)

    def perform(self, context: Context, actor: Fighter, plan: SimplePlan) -> None:
        if actor.has("prone"):
            super().perform(context, actor, plan)
        else:
            put_and_log(context, actor.losing("kneeling"), "rises")

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        put_and_log(context, actor.losing("prone", "kneeling"), "stands up", f"{self.feet} ft of movement")


class GoProne(DropProne):
    id, label = "go-prone", "Go prone"
    help = (
        "Lie down: shots at you have Disadvantage, blows have Advantage, and your own attacks Disadvantage."
    )

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        put_and_log(context, actor.losing("kneeling").gaining("prone"), "goes prone")


class Kneel(SimpleAction):
    id, label, icon, slot, intent = "kneel", "Kneel", "human-handsdown", "free", "defend"
    help = "Kneel: a low wall gives three-quarters cover, but you must rise to move."
    needs_footing = True

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        return f"{actor.name} is not standing" if actor.has("prone", "kneeling") or actor.seat else None

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        put_and_log(context, actor.gaining("kneeling"), "kneels")
