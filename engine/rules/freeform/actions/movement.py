"""Moving, climbing and jumping down."""

from dataclasses import replace

from engine.rules import api
from engine.rules.common.targets import distance_beyond
from engine.rules.freeform.status import Figure


class Move(api.Travel):
    id, label, icon, slot = "move", "Move", "walk", "any"
    help = "Move along a route. Speed is shown, but not enforced."
    is_common = is_plain = has_band = True
    is_limited = False

    def allowance(self, situation: api.Situation, actor: Figure) -> float:
        best = max(actor.status.speed, situation.rules.flying_speed(actor))
        return max(best - actor.pace.spent, 0.0)

    def plan(self, situation: api.Situation, actor: Figure, arguments: api.Arguments) -> api.MovePlan:
        plan = super().plan(situation, actor, arguments)
        over = distance_beyond(
            plan.route.cost, self.distance_left(situation, actor, arguments.get("altitude"))
        )
        row = ("Over its speed by", situation.rules.length(over))
        return replace(plan, rows=(row, *plan.rows)) if over else plan


class Climb(api.Climbing, Move):
    pass


class JumpDown(api.JumpingDown, Move):
    pass
