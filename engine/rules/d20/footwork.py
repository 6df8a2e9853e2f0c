"""Moving, and changes of posture."""

from engine.fight.arguments import Arguments
from engine.fight.context import Context
from engine.fight.situation import Situation
from engine.fight.state import Budget
from engine.fight.travel import Travel
from engine.rules.common.deeds import Deed, record
from engine.rules.common.heights import Climbing, JumpingDown
from engine.rules.d20.economy import MOVEMENT
from engine.rules.d20.sheet import FEET_PER_CELL
from engine.rules.d20.status import Fighter
from engine.space.units import TOUCH

_STANDING_UP = 20 / FEET_PER_CELL


def speed_of(fighter: Fighter) -> float:
    """In cells."""
    return fighter.sheet.speed / FEET_PER_CELL


def movement_left(fighter: Fighter) -> float:
    """All its speed while the Movement action is unspent, and then what that action has left over."""
    return speed_of(fighter) if fighter.budget.get(MOVEMENT.id) else fighter.pace.left


def cost_of_moving(fighter: Fighter) -> Budget:
    return MOVEMENT.cost if fighter.budget.get(MOVEMENT.id) else {}


class Move(Travel):
    id, label, icon, slot = "move", "Move", "walk", "movement"
    help = "Move up to your speed. It may be split around other actions."
    is_common = is_plain = has_band = True

    def cost(self, situation: Situation, actor: Fighter) -> Budget:
        return cost_of_moving(actor)

    def allowance(self, situation: Situation, actor: Fighter) -> float:
        return movement_left(actor)


class Climb(Climbing, Move):
    pass


class JumpDown(JumpingDown, Move):
    pass


class Run(Travel):
    id, label, icon, slot, verb = "run", "Run", "run-fast", "full", "runs"
    help = "Move up to twice your speed, and make no attacks."
    is_common = is_plain = has_band = True

    def allowance(self, situation: Situation, actor: Fighter) -> float:
        return 2 * speed_of(actor)


class Disengage(Travel):
    id, label, icon, slot, verb = "disengage", "Disengage", "exit-run", "full", "withdraws"
    help = "Move up to your speed without provoking opportunity attacks."
    avoids = ("opportunity-attack",)

    def allowance(self, situation: Situation, actor: Fighter) -> float:
        return speed_of(actor)


class Stand(Deed):
    id, label, icon, slot, intent = "stand", "Stand", "human-handsup", "movement", "prepare"
    help = "Rise from prone for 20 ft of movement, or from kneeling for the whole Movement action."

    def cost(self, situation: Situation, actor: Fighter) -> Budget:
        return cost_of_moving(actor) if actor.has("prone") else MOVEMENT.cost

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        if not actor.has("prone", "kneeling"):
            return f"{actor.name} is already standing"
        if actor.has("prone") and movement_left(actor) < _STANDING_UP - TOUCH:
            return (
                f"Standing takes 20 ft, and {actor.name} has {situation.rules.length(movement_left(actor))}"
            )
        return None

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        standing = actor.losing("prone", "kneeling")
        if actor.has("prone"):
            before = actor.pace.left or speed_of(actor)
            record(context, standing.with_pace(left=before - _STANDING_UP), "stands up", "20 ft of movement")
        else:
            record(context, standing, "rises")


class GoProne(Deed):
    id, label, icon, slot, intent = "go-prone", "Go prone", "arrow-collapse-down", "free", "defend"
    help = (
        "Lie down: shots at you have Disadvantage, blows have Advantage, and your own attacks Disadvantage."
    )

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        return f"{actor.name} is already prone" if actor.has("prone") else None

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        record(context, actor.losing("kneeling").gaining("prone"), "goes prone")


class Kneel(Deed):
    id, label, icon, slot, intent = "kneel", "Kneel", "human-handsdown", "free", "defend"
    help = "Kneel: a low wall gives three-quarters cover, but you must rise to move."

    def obstacle(self, situation: Situation, actor: Fighter) -> str | None:
        return f"{actor.name} is not standing" if actor.has("prone", "kneeling") else None

    def do(self, context: Context, actor: Fighter, arguments: Arguments) -> None:
        record(context, actor.gaining("kneeling"), "kneels")
